//! The species of a census, for browsing.

use std::sync::atomic::AtomicBool;

use rulespace_explorer::{Listing, RuleView, WorldSpec};
use rulespace_render::Scene;
use rulespace_render::atlas::{Catalog, Summary, normalize_spelling};
use rulespace_sweep::{JobSpec, Results};

use super::collection::{Entries, TableRow, convert_outcome_index};
use crate::atlas::cells::Cells;
use crate::atlas::census::{Specimen, count_species, read_details, read_summary};
use crate::error::{Result, bail};
use crate::find::Table;
use crate::settings::Options;

pub(super) struct CensusEntries {
    results: Results,
    table: Table,
}

impl CensusEntries {
    pub fn new(results: Results) -> Result<Self> {
        let name = results.directory().display().to_string();
        let mut table = Table::read_csv(name, results.open_text("species.csv")?)?;
        table.outcome_column = "kind";
        for row in 0..table.row_count {
            let kind = TableRow(&table, row).get_text("kind").into_owned();
            if !kind.is_empty() && !table.outcomes.contains(&kind) {
                table.outcomes.push(kind);
            }
        }
        Ok(Self { results, table })
    }

    pub fn find_specimen(&self, species: &str) -> Result<Specimen> {
        match self.find_named_rows(&normalize_spelling(species)).ids.first() {
            Some(&row) => self.read_specimen(row),
            None => bail!("the census has no species {}", rulespace_input::format_excerpt(species)),
        }
    }

    fn read_specimen(&self, row: usize) -> Result<Specimen> {
        Specimen::read(self.results.directory(), &TableRow(&self.table, row))
    }

    /// Returns the rows whose normalised code or name satisfies `is_match`.
    fn find_rows(&self, is_match: impl Fn(&str) -> bool) -> Vec<usize> {
        let columns = ["species", "name"].map(|name| self.table.get_column(name));
        let has_match = |&row: &usize| {
            columns
                .iter()
                .flatten()
                .any(|column| is_match(&normalize_spelling(&column.get_cell(row))))
        };
        (0..self.table.row_count).filter(has_match).collect()
    }
}

impl Entries for CensusEntries {
    fn get_spec(&self) -> &JobSpec {
        &self.results.manifest().spec
    }

    fn get_table(&self) -> &Table {
        &self.table
    }

    fn count_rows(&self, catalog: &mut Catalog) -> Result<Vec<Option<u8>>> {
        let count_row = |row| count_species(&TableRow(&self.table, row), catalog);
        let indices = (0..self.table.row_count).map(count_row);
        indices.map(|index| index.map(convert_outcome_index).transpose()).collect()
    }

    fn filter_rows(&self, conditions: &[String]) -> Result<Vec<usize>> {
        self.table.filter_rows(conditions, &|_| bail!("a census has species, and no rules"))
    }

    fn find_named_rows(&self, text: &str) -> Listing {
        let ids = self.find_rows(|name| !name.is_empty() && name == text);
        Listing { ids, ..Listing::default() }
    }

    fn find_partial_matches(&self, text: &str) -> Vec<usize> {
        self.find_rows(|name| name.contains(text))
    }

    fn find_similar_rows(&self, _: &str, _: Vec<usize>) -> Result<Vec<usize>> {
        bail!("a census has no measure of similarity")
    }

    fn read_summary(&self, row: usize, catalog: &Catalog) -> Result<Summary> {
        Ok(read_summary(&TableRow(&self.table, row), catalog))
    }

    fn create_view(&self, row: usize, _: &Catalog, _: &AtomicBool) -> Result<RuleView> {
        let (cells, specimen) = (TableRow(&self.table, row), self.read_specimen(row).ok());
        let world = specimen.as_ref().and_then(|it| it.load_world(None, &Options::default()).ok());
        let world = world.map(|world| WorldSpec {
            rule: world.rule().to_string(),
            specimen: cells.get_text("species").into(),
            ..WorldSpec::default()
        });
        // The text of a file that is not a specimen stays on the server.
        let details = read_details(&cells, specimen.as_ref().filter(|_| world.is_some()))?;
        Ok(RuleView { details, world, neighbours: Vec::new() })
    }

    fn record_clip(&self, row: usize, _: &Catalog, stop: &AtomicBool) -> Option<Vec<Scene>> {
        self.read_specimen(row).ok()?.record_clip(stop)
    }
}
