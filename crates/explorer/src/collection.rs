//! What the server needs in order to browse results.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use rulespace_render::Scene;
use rulespace_render::atlas::{Catalog, Details, Summary};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::world::WorldSpec;

/// One table of results. Its entries are numbered from 0, and an `id` is below
/// [`Self::count_entries`]. Any method may block, and those with a `stop` flag may simulate.
pub trait Collection: Send + Sync {
    /// Returns the heading, the totals and the columns.
    fn get_catalog(&self) -> &Catalog;

    /// Returns the name of the default order, unless it is that of the table.
    fn get_default_order(&self) -> Option<&str>;

    /// Returns the number of entries.
    fn count_entries(&self) -> usize;

    /// Selects and orders entries. Only the first `limit` need be in order, or present.
    fn list_entries(&self, query: &Query, limit: usize) -> Result<Listing>;

    /// Returns the selected entries that have both measurements, given by index.
    fn list_points(&self, query: &Query, axes: [usize; 2]) -> Result<Vec<Point>>;

    /// Returns the entry that `text` names at these values of the varied settings, and whether
    /// `text` is another rule of its class.
    fn find_entry(&self, text: &str, varied: &[String]) -> Option<(usize, bool)>;

    /// Returns an entry's row.
    fn get_summary(&self, id: usize) -> Result<Summary>;

    /// Returns what only the entry's own view shows.
    fn create_view(&self, id: usize, stop: &AtomicBool) -> Result<RuleView>;

    /// Simulates the entry's animation. Returns `None` if it has no run, or if the run fails.
    fn record_clip(&self, id: usize, stop: &AtomicBool) -> Option<Vec<Scene>>;
}

/// The filters and the order of a listing.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Query {
    /// A rule, or part of a name.
    pub text: String,
    /// An entry must have one of these outcomes, unless there are none.
    pub outcomes: Vec<String>,
    /// An entry must have all of these tags.
    pub tags: Vec<String>,
    /// `symmetric`, `asymmetric` or empty.
    pub symmetry: String,
    /// `all`, `most`, `split`, `tie` or empty.
    pub agreement: String,
    /// The required value of some varied settings.
    pub varied: BTreeMap<String, String>,
    /// The required intervals of some measurements.
    pub ranges: Vec<Range>,
    /// A condition in the syntax of `--where`, or empty.
    pub condition: String,
    /// A rule whose nearest others to list, or empty.
    pub similar: String,
    /// The measurement to sort by, `rule` for the table's order, or empty for the default order.
    pub sort: String,
    /// Whether the highest value comes first.
    pub is_descending: bool,
}

/// A closed interval of a measurement, whose values are compared as `f32`.
#[derive(Clone, Debug, Deserialize)]
pub struct Range {
    /// The measurement.
    pub name: String,
    /// The least value.
    pub min: f32,
    /// The greatest value.
    pub max: f32,
}

/// The result of a [`Query`].
#[derive(Debug, Default)]
pub struct Listing {
    /// The selected entries, in order.
    pub ids: Vec<usize>,
    /// The number of selected entries.
    pub total: usize,
    /// The number of entries that match the text but not the filters.
    pub hidden_count: usize,
    /// The entries whose rule is not the text, but is in its class.
    pub equivalent_ids: Vec<usize>,
    /// The full text of the rule that was searched for, if it is one.
    pub searched_rule: Option<String>,
}

/// An entry in the scatter plot.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    /// The entry.
    pub id: u32,
    /// The index of its outcome in the catalog.
    pub outcome_index: u32,
    /// Its two measurements.
    pub position: [f32; 2],
}

/// An entry's details, and what only a server can add to them.
#[derive(Debug, Serialize)]
pub struct RuleView {
    /// The same as in the atlas.
    #[serde(flatten)]
    pub details: Details,
    /// The animated world, to watch live.
    pub world: Option<WorldSpec>,
    /// The rules that differ from it in one entry.
    pub neighbours: Vec<Neighbour>,
}

/// A rule that differs from another in one entry.
#[derive(Debug, Serialize)]
pub struct Neighbour {
    /// Its text.
    pub rule: String,
    /// The entry's row.
    pub row: usize,
    /// The entry's column.
    pub column: usize,
    /// Its outcome, if the collection holds its class.
    pub outcome: Option<String>,
}
