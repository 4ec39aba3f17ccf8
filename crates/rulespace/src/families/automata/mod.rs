//! The families of cellular automata: Life-like and elementary.

mod census;
mod elementary;
mod life;
mod load;
mod model;
mod parameters;
mod space;

pub(crate) use census::{describe_uncounted, identify_objects};
pub(crate) use elementary::Elementary;
pub(crate) use life::Life;
pub(crate) use load::{is_pattern, load_pattern};
pub(crate) use model::Automata;
