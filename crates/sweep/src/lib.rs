//! Sweeps, searches and censuses to CSV: ordering, resume, shards and the manifest.
//!
//! This crate knows no model: rules are text and measurements are columns. Describe a job in a
//! [`JobSpec`], implement [`SweepModel`] or [`CensusModel`], and call [`run_job`], or
//! [`run_search`] for a search. [`merge`] joins shards,
//! [`classify`] relabels a sweep, [`compact`] makes a small copy of one, and
//! [`Results`] reads a finished directory.
//!
//! The same specification gives the same bytes on any number of threads, however often the job was
//! interrupted, extended or split.

mod adaptive;
mod certainty;
mod classify;
mod compact;
mod difference;
mod directory;
mod error;
mod executor;
mod interleave;
mod job;
mod journal;
mod manifest;
mod merge;
mod model;
mod number;
mod results;
mod rows;
mod rules_table;
mod run;
mod run_adaptive;
mod run_fixed;
mod run_group;
mod run_search;
mod runner;
mod search_tables;
mod shard;
mod spec;
mod species_table;
mod specimens;
mod stored_spec;
mod summary;
mod table;
mod tag_summary;
mod trial_runner;

pub use adaptive::MAX_ADAPTIVE_GROUPS;
pub use certainty::compute_certainty;
pub use classify::classify;
pub use compact::compact;
pub use difference::diff_json;
pub use error::Error;
pub use executor::{Batch, Executor, Finished, Reply};
pub use job::{restore_tables, run_trials};
pub use manifest::{FORMAT_VERSION, Manifest, Status};
pub use merge::merge;
pub use model::{CensusModel, JobModel, Outcome, RuleDescriber, RuleFacts, RunResult};
pub use model::{SpeciesCount, SpeciesReport, Specimen, SweepModel, THREADS_PER_CORE};
pub use number::format_number;
pub use results::Results;
pub use rows::{Row, Rows};
pub use rules_table::validate_columns;
pub use rulespace_core::Trial;
pub use run::run_job;
pub use run_search::run_search;
pub use runner::{Phase, Progress};
pub use shard::{MAX_SHARDS, Shard};
pub use spec::{
    CensusSpec, GridAxis, JobKind, JobSpec, RuleSelection, StoppingRule, SweepSpec, UserColumns,
};
pub use spec::{MAX_ADAPTIVE_SEEDS, MAX_POINTS, MAX_SEEDS, TAGS_COLUMN};
pub use summary::SummaryRow;
pub use tag_summary::TagSummaryRow;
