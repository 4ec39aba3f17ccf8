//! Settings: as the user gave them ([`Options`]), and complete for one world ([`Settings`]).

mod config;
mod options;
mod resolver;
mod table;
mod value;

pub use options::Options;
pub(crate) use resolver::{Resolver, Settings};
pub(crate) use table::{MAX_PARTICLES, Role, SETTINGS, Setting, normalize_name, to_flag};
#[cfg(feature = "cli")]
pub(crate) use value::Domain;
pub(crate) use value::{MAX_SIDE, Value, to_argument};
