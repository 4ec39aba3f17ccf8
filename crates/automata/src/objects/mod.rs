//! Objects: their motion in isolation, their names, and how a settled world splits into them.

mod apgcode;
mod bitmap;
mod census;
mod components;
mod plane;
mod spaceships;
mod species;

pub use census::{CensusResult, check_census, take_census};
pub use spaceships::SpaceshipSearch;
pub use species::{ObjectKind, Species};
