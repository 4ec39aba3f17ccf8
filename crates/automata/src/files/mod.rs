//! Pattern files.

mod pattern;
mod read;
mod runs;
mod write;

pub use pattern::Pattern;
pub use read::PatternError;
