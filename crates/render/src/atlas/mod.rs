//! A static site for browsing results, which opens from disk with no server and no network.
//!
//! Stream the results through a [`RowSampler`], put the selected rows in an [`Atlas`], and call
//! [`Atlas::build`] with a closure that simulates an entry as the [`ClipSettings`] specify.

mod assets;
mod build;
mod catalog;
mod clip;
mod clip_settings;
mod directory;
mod entry_loop;
mod map;
mod page;
mod sampler;
mod spellings;
mod tables;

pub use assets::{MODULES, STYLE_SHEETS, format_page};
pub use catalog::{Catalog, Totals};
pub use clip::{encode_clip, encode_clip_thumbnail};
pub use clip_settings::ClipSettings;
pub use map::{ArchiveMap, MapAxis, MapEntry};
pub use sampler::RowSampler;
pub use spellings::{Abbreviation, Spelling, normalize_spelling};
pub use tables::{Atlas, Details, Entry, Gait, MAX_ENTRIES, MAX_RUNS, Matrix, Run, Summary};
