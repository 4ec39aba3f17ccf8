//! Finding rules in a finished sweep: `top`, `similar` and `neighbours`.

mod column;
mod condition;
mod features;
mod filter;
mod index;
mod matches;
mod neighbours;
mod published;
mod selection;
mod similar;
mod table;
mod top;

pub use index::RuleIndex;
pub(crate) use index::iter_other_notations;
pub use matches::{DEFAULT_LIMIT, Matches};
pub use neighbours::{Neighbour, list_neighbours, neighbours};
pub use published::MAX_PUBLISHED_COLOURS;
pub(crate) use table::find_column_index;
pub use top::TopQuery;
#[cfg(feature = "cli")]
pub(crate) use {index::create_matrix, table::Table};
