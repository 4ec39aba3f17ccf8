//! `evolve`: ecosystems recorded in full, into a directory of tables, trees and plots.

mod animation;
mod directory;
mod handle;
mod labels;
mod muller;
mod plan;
mod recording;
mod tables;

pub use animation::Animation;
pub use handle::Ecosystem;
pub use labels::GenomeLabels;
pub use plan::{Evolution, EvolutionPlan, Founders};
#[cfg(feature = "cli")]
pub(crate) use tables::{GENOMES, WORLDS};
