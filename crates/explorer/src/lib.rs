//! The local web server of `rulespace serve`. It knows no model.
//!
//! Implement [`Backend`] with the results to browse, as [`Collection`]s, and the worlds to watch,
//! as [`LiveWorld`]s. Then [`Server::bind`] and [`Server::run`].

mod browse;
mod collection;
mod guard;
mod packet;
mod page;
mod runner;
mod server;
mod socket;
mod world;

pub use collection::{Collection, Listing, Neighbour, Point, Query, Range, RuleView};
pub use server::{Backend, Server};
pub use world::{Description, Edit, ExportFormat, Label, LiveWorld, Sample, Signs, Task};
pub use world::{EditResult, MatrixEditor, SettingField, WorldOpener, WorldSpec};

/// Why a request was refused. Its text is shown to the user.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
