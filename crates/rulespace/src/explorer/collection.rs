//! Filtering, searching, sorting and plotting a table of rules or of species.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rulespace_explorer::{Collection, Listing, Point, Query, RuleView};
use rulespace_render::atlas::{Catalog, Summary, normalize_spelling};
use rulespace_render::{Palette, Scene};
use rulespace_sweep::{JobSpec, TAGS_COLUMN};

use crate::atlas::catalog::create_catalog;
use crate::atlas::cells::Cells;
use crate::error::{Result, bail};
use crate::find::Table;

/// What differs between rules and species.
pub(super) trait Entries: Send + Sync {
    fn get_spec(&self) -> &JobSpec;

    fn get_table(&self) -> &Table;

    /// Adds every row to the totals, and returns the index of its outcome, unless it is no entry.
    fn count_rows(&self, catalog: &mut Catalog) -> Result<Vec<Option<u8>>>;

    fn filter_rows(&self, conditions: &[String]) -> Result<Vec<usize>>;

    /// Returns the rows that the normalised `text` names in full.
    fn find_named_rows(&self, text: &str) -> Listing;

    /// Returns the rows whose text or name contains the normalised `text`.
    fn find_partial_matches(&self, text: &str) -> Vec<usize>;

    /// Returns the few of `rows` that are nearest to `rule`, nearest first.
    fn find_similar_rows(&self, rule: &str, rows: Vec<usize>) -> Result<Vec<usize>>;

    /// Names the order of [`Self::order_rows`], unless it needs no name.
    fn get_default_order(&self) -> Option<&str> {
        None
    }

    /// Returns at least the first `limit` of `rows`, in the order that the page opens with.
    fn order_rows(&self, rows: Vec<usize>, _limit: usize) -> Vec<usize> {
        rows
    }

    fn read_summary(&self, row: usize, catalog: &Catalog) -> Result<Summary>;

    fn create_view(&self, row: usize, catalog: &Catalog, stop: &AtomicBool) -> Result<RuleView>;

    fn record_clip(&self, row: usize, catalog: &Catalog, stop: &AtomicBool) -> Option<Vec<Scene>>;
}

/// A row of a table in memory.
pub(super) struct TableRow<'a>(pub &'a Table, pub usize);

impl Cells for TableRow<'_> {
    fn get_text(&self, column: &str) -> Cow<'_, str> {
        self.0.get_column(column).map(|column| column.get_cell(self.1)).unwrap_or_default()
    }
}

pub(super) struct TableCollection<E> {
    entries: Arc<E>,
    catalog: Catalog,
    outcome_indices: Vec<Option<u8>>,
}

impl<E: Entries> TableCollection<E> {
    pub fn new(entries: Arc<E>, title: String, palette: Palette) -> Result<Self> {
        let columns = &entries.get_table().column_names;
        let mut catalog = create_catalog(entries.get_spec(), title, columns, palette)?;
        let outcome_indices = entries.count_rows(&mut catalog)?;
        Ok(Self { entries, catalog, outcome_indices })
    }

    /// Returns the rows that pass the filters of `query`, ascending.
    fn filter_rows(&self, query: &Query) -> Result<Vec<usize>> {
        let (table, catalog) = (self.entries.get_table(), &self.catalog);
        let symmetry = match query.symmetry.as_str() {
            "symmetric" => "symmetric",
            "asymmetric" => "not symmetric",
            _ => "",
        };
        let agreement = match query.agreement.as_str() {
            "all" => "agreement = 1",
            "most" => "agreement >= 0.75",
            "split" => "agreement < 0.75",
            "tie" => "tie",
            _ => "",
        };
        let conditions = [symmetry, agreement, query.condition.trim()].into_iter();
        let conditions = Vec::from_iter(conditions.filter(|it| !it.is_empty()).map(String::from));
        let mut rows = self.entries.filter_rows(&conditions)?;

        let is_selected = |name| query.outcomes.is_empty() || query.outcomes.contains(name);
        let selected: Vec<bool> = catalog.outcomes.iter().map(is_selected).collect();
        rows.retain(|&row| self.outcome_indices[row].is_some_and(|it| selected[usize::from(it)]));
        for tag in &query.tags {
            let column = &table.columns[table.find_column(TAGS_COLUMN)?];
            rows.retain(|&row| column.get_cell(row).split(' ').any(|word| word == tag));
        }
        for (name, value) in &query.varied {
            let column = &table.columns[table.find_column(name)?];
            rows.retain(|&row| column.get_cell(row) == *value);
        }
        for range in &query.ranges {
            let column = &table.columns[table.find_column(&range.name)?];
            let is_inside = |value: f64| (range.min..=range.max).contains(&(value as f32));
            rows.retain(|&row| column.get_number(row).is_some_and(is_inside));
        }
        Ok(rows)
    }

    /// Selects the rows of `query`. Without a text or a similar rule, they are ascending.
    fn select_rows(&self, query: &Query) -> Result<Listing> {
        let (rows, text) = (self.filter_rows(query)?, normalize_spelling(&query.text));
        let mut listing = if text.is_empty() {
            Listing { ids: rows, ..Listing::default() }
        } else {
            let mut listing = self.entries.find_named_rows(&text);
            if listing.ids.is_empty() {
                listing.ids = self.entries.find_partial_matches(&text);
            }
            let match_count = listing.ids.len();
            listing.ids.retain(|row| rows.binary_search(row).is_ok());
            Listing { hidden_count: match_count - listing.ids.len(), ..listing }
        };
        if !query.similar.is_empty() {
            listing.ids.sort_unstable();
            listing.ids = self.entries.find_similar_rows(&query.similar, listing.ids)?;
        }
        Ok(Listing { total: listing.ids.len(), ..listing })
    }

    fn list_points(&self, query: &Query, axes: [usize; 2]) -> Result<Vec<Point>> {
        let (table, names) = (self.entries.get_table(), &self.catalog.measurements);
        let [Some(x), Some(y)] = axes.map(|axis| table.get_column(names.get(axis)?)) else {
            bail!("axes: expected indices below {}, got {axes:?}", names.len())
        };
        let create_point = |row: usize| {
            let position = [x.get_number(row)? as f32, y.get_number(row)? as f32];
            Some(Point {
                id: row as u32,
                outcome_index: self.outcome_indices[row]?.into(),
                position,
            })
        };
        Ok(self.select_rows(query)?.ids.into_iter().filter_map(create_point).collect())
    }
}

impl<E: Entries> Collection for TableCollection<E> {
    fn get_catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn get_default_order(&self) -> Option<&str> {
        self.entries.get_default_order()
    }

    fn count_entries(&self) -> usize {
        self.outcome_indices.len()
    }

    fn list_entries(&self, query: &Query, limit: usize) -> rulespace_explorer::Result<Listing> {
        let (mut listing, table) = (self.select_rows(query)?, self.entries.get_table());
        match query.sort.as_str() {
            "" if query.text.trim().is_empty() && query.similar.is_empty() => {
                listing.ids = self.entries.order_rows(listing.ids, limit);
            }
            "" => {}
            "rule" if query.is_descending => listing.ids.sort_unstable_by(|a, b| b.cmp(a)),
            "rule" => listing.ids.sort_unstable(),
            name => table.columns[table.find_column(name)?]
                .sort_rows(&mut listing.ids, !query.is_descending),
        }
        Ok(listing)
    }

    fn list_points(
        &self,
        query: &Query,
        axes: [usize; 2],
    ) -> rulespace_explorer::Result<Vec<Point>> {
        Ok(self.list_points(query, axes)?)
    }

    fn find_entry(&self, text: &str, varied: &[String]) -> Option<(usize, bool)> {
        let listing = self.entries.find_named_rows(&normalize_spelling(text));
        let has_values = |&row: &usize| {
            let cells = TableRow(self.entries.get_table(), row);
            self.catalog
                .varied
                .iter()
                .zip(varied)
                .all(|(name, value)| cells.get_text(name) == *value)
        };
        let row = listing.ids.iter().copied().find(has_values)?;
        Some((row, listing.equivalent_ids.contains(&row)))
    }

    fn get_summary(&self, id: usize) -> rulespace_explorer::Result<Summary> {
        Ok(self.entries.read_summary(id, &self.catalog)?)
    }

    fn create_view(&self, id: usize, stop: &AtomicBool) -> rulespace_explorer::Result<RuleView> {
        Ok(self.entries.create_view(id, &self.catalog, stop)?)
    }

    fn record_clip(&self, id: usize, stop: &AtomicBool) -> Option<Vec<Scene>> {
        self.entries.record_clip(id, &self.catalog, stop)
    }
}

/// Converts an index into a catalog's outcomes, which only a damaged table has hundreds of.
pub(super) fn convert_outcome_index(index: usize) -> Result<u8> {
    u8::try_from(index).or_else(|_| bail!("expected at most 256 outcomes in the table"))
}
