//! Sweeps, searches and censuses: many worlds, into a directory of CSV files.

mod bound_model;
mod census;
mod columns;
mod gpu_sweep;
#[cfg(test)]
mod gpu_tests;
mod grid;
mod job;
mod plan;
mod rules;
mod search;
mod snapshots;
mod stored;
mod sweep;
mod worker;

pub use census::Census;
pub use columns::Columns;
pub(crate) use grid::read_grid;
pub(crate) use job::{BatchModel, Job};
pub use plan::Plan;
pub use rules::Rules;
pub use search::Search;
pub use snapshots::{ColumnFunction, Snapshot, Snapshots};
pub use stored::{classify, merge};
pub use sweep::Sweep;
pub use worker::Worker;
