//! The measurements of a run, and the outcomes derived from them.

mod families;
mod observer;
mod outcome;
mod window;

pub use families::{ELEMENTARY_COLUMNS, ElementaryObserver, LIFE_COLUMNS, LifeObserver};
pub use observer::Measurements;
pub use outcome::{ElementaryThresholds, LifeThresholds, Outcome};
