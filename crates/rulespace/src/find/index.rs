//! A sweep's `rules.csv` in memory, and looking rules up in it by class.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::Hash;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rulespace_rules::{BigUint, ChaseRule, Kind};
use rulespace_sweep::{Manifest, Results, SweepSpec, TAGS_COLUMN};
use strum::VariantArray;

use super::column::Column;
use super::features::Features;
use super::table::Table;
use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::jobs::{BatchModel, Job};
use crate::query::Query;
use crate::rule::Rule;
use crate::settings::Options;

/// A sweep's `rules.csv` in memory, for any number of queries. Rows are numbered from 0.
///
/// ```
/// use rulespace::{RuleIndex, TopQuery};
///
/// let index = RuleIndex::from_published(3)?;
/// let query = TopQuery { conditions: vec!["not frozen".into()], limit: 5, ..Default::default() };
/// assert_eq!(index.top(&query)?.rows.count(), 5);
/// assert_eq!(index.find_rows(&"n3r201".parse()?)?, index.find_rows(&"n3r105".parse()?)?);
/// # Ok::<(), rulespace::Error>(())
/// ```
pub struct RuleIndex {
    pub(crate) table: Table,
    manifest: Manifest,
    model: Arc<dyn BatchModel>,
    /// Both are built at their first use, since a query by one column needs neither.
    features: OnceLock<Features>,
    groups: OnceLock<RowGroups>,
}

pub(super) struct RowGroups {
    /// For each row, a number below `row_count` that identifies its rule's class.
    pub class_ids: Vec<usize>,
    /// The same for its combination of outcome and tags.
    pub label_ids: Vec<usize>,
}

impl RuleIndex {
    /// Loads the finished sweep in `directory`. It needs no `runs.csv`.
    pub fn open(directory: &Path) -> Result<Self> {
        Self::from_results(&Results::open(directory)?)
    }

    /// Loads the `rules.csv` of `results`.
    pub fn from_results(results: &Results) -> Result<Self> {
        let name = results.directory().display().to_string();
        Self::read_csv(name, results.manifest().clone(), results.open_text("rules.csv")?)
    }

    pub(super) fn read_csv(name: String, manifest: Manifest, table: impl Read) -> Result<Self> {
        let spec = &manifest.spec;
        let (Some(sweep), Job::Sweep(model)) = (spec.as_sweep(), Job::new(spec)?) else {
            bail!("{name} is not a sweep")
        };
        let table = Table::read_rules(name, sweep, table)?;
        let (name, row_count, point_count) = (&table.name, table.row_count, sweep.point_count());
        if !row_count.is_multiple_of(point_count) {
            bail!("{name}: expected {point_count} rows for each rule, got {row_count} in all");
        }

        let (features, groups) = Default::default();
        Ok(Self { table, manifest, model, features, groups })
    }

    pub(super) fn get_features(&self) -> &Features {
        self.features.get_or_init(|| {
            let names = self.get_sweep().measurements.iter();
            Features::new(names.filter_map(|name| self.get_column(name)), self.row_count())
        })
    }

    pub(super) fn get_groups(&self) -> &RowGroups {
        self.groups.get_or_init(|| {
            let [classes, rules, outcomes, tags] =
                ["canonical", "rule", "outcome", TAGS_COLUMN].map(|name| self.get_column(name));
            let get_class = |row| {
                let mut cells = [classes, rules].into_iter().flatten().map(|c| c.get_cell(row));
                cells.find(|cell| !cell.is_empty())
            };
            let get_labels = |row| [outcomes, tags].map(|column| Some(column?.get_cell(row)));
            RowGroups {
                class_ids: assign_ids((0..self.row_count()).map(get_class)),
                label_ids: assign_ids((0..self.row_count()).map(get_labels)),
            }
        })
    }

    /// The sweep's manifest.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The names of the columns.
    pub fn column_names(&self) -> &[String] {
        &self.table.column_names
    }

    /// The number of rows: one for each rule at each combination of the varied settings.
    pub fn row_count(&self) -> usize {
        self.table.row_count
    }

    /// Returns a cell as `rules.csv` has it.
    ///
    /// # Panics
    /// If `row` or `column` is out of range.
    pub fn get_cell(&self, row: usize, column: usize) -> Cow<'_, str> {
        self.table.columns[column].get_cell(row)
    }

    /// Returns the index of the column `name`, in any letter case and with `-` or a space for `_`.
    pub fn find_column(&self, name: &str) -> Result<usize> {
        self.table.find_column(name)
    }

    /// Returns the rows that satisfy all `conditions`, which have the syntax of `--where`.
    pub fn filter_rows(&self, conditions: &[String]) -> Result<Vec<usize>> {
        let query = Query { family: self.get_family(), ..Query::default() };
        self.table
            .filter_rows(conditions, &|text| Ok(self.find_rows(&Rule::parse(text, &query)?)?.start))
    }

    /// Returns the rows of `rule`, one for each combination of the varied settings.
    ///
    /// If the sweep lacks the rule itself, they are those of the first rule in its class. Classes
    /// are the sweep's own: under unequal shares, only colours with the same share are exchanged.
    pub fn find_rows(&self, rule: &Rule) -> Result<Range<usize>> {
        match self.find_rows_of_each(std::slice::from_ref(rule))?.remove(0) {
            Some(rows) => Ok(rows),
            None => bail!(
                "{} does not hold {rule}, or a rule that is equivalent to it under that sweep's \
                 settings",
                self.table.name
            ),
        }
    }

    /// Does what [`Self::find_rows`] does for several rules, in one pass over the table.
    pub(crate) fn find_rows_of_each(&self, rules: &[Rule]) -> Result<Vec<Option<Range<usize>>>> {
        let (mut spellings, mut classes) = (Vec::new(), Vec::new());
        for rule in rules {
            let texts = self.list_spellings(rule)?;
            classes
                .push(texts.iter().map(|text| self.find_canonical(text)).collect::<Result<_>>()?);
            spellings.push(texts);
        }
        let exact = self.find_first_rows("rule", &spellings);
        let equivalent = self.find_first_rows("canonical", &classes);
        let point_count = self.get_sweep().point_count();
        let starts = exact.into_iter().zip(equivalent).map(|(exact, other)| exact.or(other));
        Ok(starts.map(|start| start.map(|start| start..start + point_count)).collect())
    }

    /// For each list of keys, finds the first row whose cell in `column` is the earliest key.
    fn find_first_rows(&self, column: &str, key_lists: &[Vec<String>]) -> Vec<Option<usize>> {
        let keys = key_lists.iter().flatten().filter(|key| !key.is_empty());
        let mut first_rows: HashMap<&str, Option<usize>> = keys.map(|key| (&**key, None)).collect();
        if let Some(column) = self.get_column(column) {
            for row in (0..self.row_count()).step_by(self.get_sweep().point_count()) {
                if let Some(first_row) = first_rows.get_mut(&*column.get_cell(row)) {
                    first_row.get_or_insert(row);
                }
            }
        }
        key_lists.iter().map(|keys| keys.iter().find_map(|key| *first_rows.get(&**key)?)).collect()
    }

    /// Lists the rule's text, then that of the same matrix as each other kind of rule.
    pub(crate) fn list_spellings(&self, rule: &Rule) -> Result<Vec<String>> {
        let (rule, family) = (rule.split_suffix(&mut Options::default())?, self.get_family());
        if rule.family() != family {
            bail!("{} holds {family} rules, and {rule} is not one", self.table.name);
        }
        let mut spellings = vec![rule.to_string()];
        if let Rule::Chase(rule) = &rule {
            spellings.extend(iter_other_notations(rule));
        }
        Ok(spellings)
    }

    /// Returns the `canonical` cell that the sweep would give `rule`, which may be empty.
    pub(super) fn find_canonical(&self, rule: &str) -> Result<String> {
        let mut facts = self.model.rule_describer().describe_rule(rule).map_err(Error::Invalid)?;
        Ok(facts.trailing.pop().unwrap_or_default())
    }

    pub(crate) fn get_family(&self) -> Family {
        self.model.get_family()
    }

    pub(crate) fn get_sweep(&self) -> &SweepSpec {
        self.manifest.spec.as_sweep().expect("the constructor rejects other jobs")
    }

    pub(super) fn get_column_index(&self, name: &str) -> Option<usize> {
        self.table.get_column_index(name)
    }

    pub(super) fn get_column(&self, name: &str) -> Option<&Column> {
        self.table.get_column(name)
    }

    /// Lists the indices of the columns that label a row, then of the varied settings.
    pub(super) fn list_label_columns(&self) -> Vec<usize> {
        let sweep = self.get_sweep();
        let names = (["outcome", TAGS_COLUMN].into_iter())
            .chain(sweep.groupings.keys().map(String::as_str))
            .chain(["agreement", "certainty"])
            .chain(sweep.varied.iter().map(|axis| axis.name.as_str()));
        names.filter_map(|name| self.get_column_index(name)).collect()
    }
}

/// Numbers the distinct `keys` from 0, in order of first appearance.
fn assign_ids(keys: impl Iterator<Item = impl Hash + Eq>) -> Vec<usize> {
    let mut ids = HashMap::new();
    keys.map(|key| {
        let next_id = ids.len();
        *ids.entry(key).or_insert(next_id)
    })
    .collect()
}

/// Iterates over the text of the same matrix as each other kind of rule that allows it.
pub(crate) fn iter_other_notations(rule: &ChaseRule) -> impl Iterator<Item = String> {
    let kinds = Kind::VARIANTS.iter().filter(|&&kind| kind != rule.kind());
    kinds.filter_map(|&kind| Some(create_matrix(kind, rule.weights())?.to_string()))
}

/// Returns the rule of `kind` with these `weights`, row by row, if that kind allows them.
pub(crate) fn create_matrix(kind: Kind, weights: &[f32]) -> Option<ChaseRule> {
    let colour_count = weights.len().isqrt();
    let Ok(values) = kind.get_digit_weights() else {
        return ChaseRule::from_weights(colour_count, weights).ok();
    };
    let to_digit = |weight| values.iter().position(|value| value == weight).map(|d| d as u8);
    let digits: Vec<u8> = weights.iter().map(to_digit).collect::<Option<_>>()?;
    let number = BigUint::from_radix_le(&digits, values.len() as u32)?;
    ChaseRule::from_number(colour_count, kind, &number).ok()
}
