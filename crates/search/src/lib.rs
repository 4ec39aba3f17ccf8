//! Quality-diversity search: MAP-Elites, with a surrogate model and repeated runs against noise.
//!
//! This crate knows no model. A [`SearchSpace`] turns matrices of numbers into rule text, and a
//! [`Searcher`] is the [`Scheduler`](rulespace_core::Scheduler) that chooses which to run. Its
//! [`Archive`] is a function of the runs alone, so it can be rebuilt from a table.
//!
//! All arithmetic is exactly rounded and in a fixed order, so a search is reproducible.

mod archive;
mod features;
mod genome;
mod grid;
mod mutation;
mod parameters;
mod proposer;
mod repeats;
mod run;
mod searcher;
mod surrogate;

pub use archive::{Archive, Candidate, Standing};
pub use genome::{Channel, Layout, SearchSpace, Shape, draw_rules};
pub use grid::Grid;
pub use parameters::{ALGORITHM_VERSION, Descriptor, MAX_EVALUATIONS, SearchParameters, Strategy};
pub use run::{Measures, Role, Run, RunReader};
pub use searcher::Searcher;
