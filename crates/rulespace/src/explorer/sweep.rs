//! The rules of a sweep or the elites of a search, for browsing.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use rulespace_explorer::{Listing, Neighbour, RuleView};
use rulespace_render::Scene;
use rulespace_render::atlas::{
    Abbreviation, Catalog, MAX_ENTRIES, Run, Summary, normalize_spelling,
};
use rulespace_sweep::{JobSpec, Results, TAGS_COLUMN};

use super::collection::{Entries, TableRow, convert_outcome_index};
use super::run_index::RunIndex;
use super::spec::create_spec;
use crate::atlas::catalog::OBJECTIVE_COLUMN;
use crate::atlas::cells::Cells;
use crate::atlas::resolved_rule::{ResolvedRule, create_stored_instance};
use crate::atlas::spellings::list_abbreviations;
use crate::atlas::sweep::{create_details, read_runs, read_summary, record_run_clip};
use crate::configuration::name_outcome;
use crate::error::Result;
use crate::family::Family;
use crate::find::{RuleIndex, Table, list_neighbours};
use crate::jobs::read_grid;
use crate::recorder::Recorder;
use crate::rule::Rule;
use crate::settings::Options;

const SIMILAR_RULE_COUNT: usize = 48;
/// Without stored runs, this many seeds are tried for one that has the rule's outcome.
const MAX_TRIED_SEEDS: u64 = 8;
/// Classifying the neighbours of a larger matrix would delay its view.
const MAX_NEIGHBOURS: usize = 128;

pub(super) struct SweepEntries {
    index: RuleIndex,
    grid: Vec<Options>,
    abbreviations: Vec<Abbreviation>,
    /// The built-in results have no directory.
    results: Option<Results>,
    /// Both are built at their first use.
    run_index: OnceLock<Option<RunIndex>>,
    named_rows: OnceLock<Vec<(usize, &'static str)>>,
}

impl SweepEntries {
    pub fn new(mut index: RuleIndex, results: Option<Results>) -> Result<Self> {
        if let Some(results) = results.as_ref().filter(|_| index.get_sweep().search.is_some()) {
            let elites =
                Table::read_csv(index.table.name.clone(), results.open_text("elites.csv")?)?;
            index.table.append_column(elites, OBJECTIVE_COLUMN)?;
        }
        let (grid, rules) = (read_grid(&index.manifest().spec)?, index.find_column("rule")?);
        let abbreviations =
            list_abbreviations((0..index.row_count()).map(|row| index.get_cell(row, rules)));
        let (run_index, named_rows) = Default::default();
        Ok(Self { index, grid, abbreviations, results, run_index, named_rows })
    }

    fn get_row(&self, row: usize) -> TableRow<'_> {
        TableRow(&self.index.table, row)
    }

    fn get_options(&self, row: usize) -> &Options {
        &self.grid[row % self.grid.len()]
    }

    fn parse_rule(&self, row: usize) -> Result<Rule> {
        self.get_row(row).get_text("rule").parse()
    }

    /// Returns the row's rule, its stored runs, and the seed to animate.
    fn choose_run(
        &self,
        row: usize,
        catalog: &Catalog,
        stop: &AtomicBool,
    ) -> Result<(Rule, Vec<Run>, u64)> {
        let (rule, summary) = read_summary(&self.get_row(row), catalog)?;
        let run_count = self.get_row(row).get_integer("runs")?;
        let first_seed = self.get_spec().first_seed;
        let build_index = || RunIndex::build(self.results.as_ref()?, &self.index.table);
        if let Some(index) = self.run_index.get_or_init(build_index) {
            let rows = index.read_runs(self.get_row(row))?;
            let (runs, seed) = read_runs(rows, &summary, catalog)?;
            return Ok((rule, runs, seed.unwrap_or(first_seed)));
        }
        let has_outcome = |&seed: &u64| {
            let instance = create_stored_instance(&rule, self.get_options(row), seed);
            let result = instance.and_then(|mut it| it.run(Recorder::new(None), None, stop));
            result.is_ok_and(|result| result.outcome.name() == summary.outcome)
        };
        let seed_count = if summary.agreement == Some(1.0) { 0 } else { run_count };
        let seeds = (0..seed_count.min(MAX_TRIED_SEEDS)).map(|it| first_seed.saturating_add(it));
        let seed = seeds.into_iter().find(has_outcome);
        Ok((rule, Vec::new(), seed.unwrap_or(first_seed)))
    }

    /// Lists the neighbours with their outcomes at the settings of `row`.
    fn list_neighbours(&self, rule: &Rule, row: usize) -> Result<Vec<Neighbour>> {
        let neighbours = list_neighbours(rule).ok().filter(|it| it.len() <= MAX_NEIGHBOURS);
        let neighbours = neighbours.unwrap_or_default();
        let rules: Vec<Rule> = neighbours.iter().map(|other| other.rule.clone()).collect();
        let outcomes = self.index.find_rows_of_each(&rules)?.into_iter().map(|rows| {
            let cells = self.get_row(rows?.start + row % self.grid.len());
            Some(name_outcome(&cells.get_text("outcome")).to_owned())
        });
        let neighbours = neighbours.into_iter().zip(outcomes).map(|(other, outcome)| Neighbour {
            rule: other.rule.to_string(),
            row: other.row,
            column: other.column,
            outcome,
        });
        Ok(neighbours.collect())
    }
}

impl Entries for SweepEntries {
    fn get_spec(&self) -> &JobSpec {
        &self.index.manifest().spec
    }

    fn get_table(&self) -> &Table {
        &self.index.table
    }

    fn count_rows(&self, catalog: &mut Catalog) -> Result<Vec<Option<u8>>> {
        let (table, version) = (&self.index.table, self.get_spec().dynamics_version);
        let (outcomes, tags) = (self.index.find_column("outcome")?, table.get_column(TAGS_COLUMN));
        let mut indices = Vec::with_capacity(table.row_count);
        for row in 0..table.row_count {
            let tags = tags.map(|column| column.get_cell(row)).unwrap_or_default();
            let outcome = self.index.get_cell(row, outcomes);
            let point_index = row % self.grid.len();
            let index = catalog.count_entry(point_index, name_outcome(&outcome), tags.split(' '));
            indices.push(Some(convert_outcome_index(index)?));
        }
        for row in 0..table.row_count.min(MAX_ENTRIES) {
            let resolved = ResolvedRule::new(&self.parse_rule(row)?, self.get_options(row))?;
            catalog.other_dynamics = !resolved.motion_versions.contains(&version);
            if catalog.other_dynamics || *resolved.motion_versions.end() == version {
                break;
            }
        }
        Ok(indices)
    }

    fn filter_rows(&self, conditions: &[String]) -> Result<Vec<usize>> {
        self.index.filter_rows(conditions)
    }

    fn find_named_rows(&self, text: &str) -> Listing {
        let mut texts =
            Vec::from_iter(self.abbreviations.iter().filter_map(|it| it.expand_text(text)));
        texts.extend(texts.is_empty().then(|| text.into()));
        let mut listing = Listing::default();
        let mut exact_rows = Vec::new();
        for rule in texts.iter().filter_map(|text| text.parse::<Rule>().ok()) {
            listing.searched_rule.get_or_insert_with(|| rule.to_string());
            let Ok(rows) = self.index.find_rows(&rule) else { continue };
            let stored = self.get_row(rows.start).get_text("rule").into_owned();
            match self.index.list_spellings(&rule).is_ok_and(|texts| texts.contains(&stored)) {
                true => exact_rows.extend(rows),
                false => listing.equivalent_ids.extend(rows),
            }
        }
        listing.equivalent_ids.retain(|row| !exact_rows.contains(row));
        listing.ids = [&exact_rows[..], &listing.equivalent_ids].concat();
        listing
    }

    /// Text that ends in a digit is taken for a whole rule, so `n3r1` does not find `n3r105`.
    fn find_partial_matches(&self, text: &str) -> Vec<usize> {
        let table = &self.index.table;
        let Some(rules) = table.get_column("rule") else { return Vec::new() };
        if text.ends_with(|c: char| c.is_ascii_digit()) {
            return Vec::new();
        }
        let named_rows = self.named_rows.get_or_init(|| {
            let rows = (0..table.row_count).filter(|_| self.index.get_family() != Family::Chase);
            rows.filter_map(|row| Some((row, self.parse_rule(row).ok()?.name()?))).collect()
        });
        let has_name = |row| {
            let index = named_rows.binary_search_by_key(&row, |named| named.0);
            index.is_ok_and(|index| normalize_spelling(named_rows[index].1).contains(text))
        };
        let is_match =
            |&row: &usize| rules.get_cell(row).to_lowercase().contains(text) || has_name(row);
        (0..table.row_count).filter(is_match).collect()
    }

    fn find_similar_rows(&self, rule: &str, rows: Vec<usize>) -> Result<Vec<usize>> {
        let nearest = self.index.find_nearest_among(&rule.parse()?, rows, SIMILAR_RULE_COUNT)?;
        Ok(nearest.into_iter().map(|(row, _)| row).collect())
    }

    fn get_default_order(&self) -> Option<&str> {
        Some(self.get_spec().get_search().map_or("lively and varied", |_| "best first"))
    }

    fn order_rows(&self, rows: Vec<usize>, limit: usize) -> Vec<usize> {
        match self.get_spec().get_search() {
            Some(_) => rows,
            None => self.index.select_lively_rows(&rows, limit),
        }
    }

    fn read_summary(&self, row: usize, catalog: &Catalog) -> Result<Summary> {
        Ok(read_summary(&self.get_row(row), catalog)?.1)
    }

    fn create_view(&self, row: usize, catalog: &Catalog, stop: &AtomicBool) -> Result<RuleView> {
        let (rule, runs, seed) = self.choose_run(row, catalog, stop)?;
        let resolved = ResolvedRule::new(&rule, self.get_options(row))?;
        let world = create_spec(&rule, &resolved.settings.changed, seed);
        let run_count = self.get_row(row).get_integer("runs")?;
        Ok(RuleView {
            details: create_details(&rule, resolved, runs, run_count, seed),
            world: Some(world),
            neighbours: self.list_neighbours(&rule, row)?,
        })
    }

    fn record_clip(&self, row: usize, catalog: &Catalog, stop: &AtomicBool) -> Option<Vec<Scene>> {
        let ((rule, _, seed), options) =
            (self.choose_run(row, catalog, stop).ok()?, self.get_options(row));
        let clip = ResolvedRule::new(&rule, options).ok()?.clip_settings;
        record_run_clip(&rule, options, seed, clip, stop)
    }
}
