//! The families of particle worlds: chase, bonded and soup.

mod bonded;
mod bonded_space;
mod census;
mod chase;
mod family;
mod identify;
mod law_settings;
mod load;
mod matrix;
mod model;
mod parameters;
mod search_space;
mod soup;
mod space;
mod state_file;

pub(crate) use bonded::Bonded;
pub(crate) use chase::Chase;
pub(crate) use identify::identify_molecules;
pub(crate) use load::load_state;
pub(crate) use model::Particles;
pub(crate) use parameters::Parameters;
pub(crate) use soup::Soup;
pub(crate) use state_file::{StateFile, StoredParticles};
