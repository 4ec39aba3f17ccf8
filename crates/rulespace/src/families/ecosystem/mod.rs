//! The ecosystem family, whose rule is a list of ancestors.

mod measure;
mod model;
mod parameters;
mod scene;
mod space;
mod state_file;

pub(crate) use measure::{SERIES_COLUMNS, get_outcome, measure_population};
pub(crate) use model::Ecosystems;
pub(crate) use scene::create_scene;
pub use scene::{Colouring, FOOD_COLOUR, get_lineage_colour};
pub(crate) use state_file::{LoadedEcosystem, is_state, read_state};
