//! From a result directory to a static site. The explorer shows the same catalog and entries.

mod build;
pub(crate) mod catalog;
pub(crate) mod cells;
pub(crate) mod census;
mod clip;
pub(crate) mod resolved_rule;
mod search;
pub(crate) mod spellings;
pub(crate) mod sweep;

pub use build::build_atlas;
