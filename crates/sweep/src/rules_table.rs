//! Deriving `rules.csv` and `summary.csv` in one pass over `runs.csv`.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use crate::certainty::CertaintyCache;
use crate::error::{Error, Result, bail};
use crate::model::{RuleDescriber, RuleFacts};
use crate::rows::Rows;
use crate::run_group::RunGroup;
use crate::spec::{JobSpec, ROLE_COLUMN, RULES, RUNS, SweepSpec, TAGS_COLUMN, find_duplicate};
use crate::summary::{SUMMARY_COLUMNS, SummaryBuilder};
use crate::table::{TableChecksum, TableWriter, encode_row};

/// Refuses a sweep in which two columns of one table would have the same name, in any letter case.
pub fn validate_columns(sweep: &SweepSpec, describer: &dyn RuleDescriber) -> Result<()> {
    let columns = Vec::from_iter(list_columns(sweep, describer).iter().map(|it| it.to_lowercase()));
    encode_row(&columns)?;
    let search_columns = sweep.search.iter().flat_map(|_| [ROLE_COLUMN, "objective"]);
    let duplicate =
        find_duplicate(columns.iter().map(String::as_str).chain(["seed"]).chain(search_columns))
            .or_else(|| find_duplicate(SUMMARY_COLUMNS.into_iter().chain(sweep.axis_names())));
    duplicate.map_or(Ok(()), |name| bail!("two columns would be named {name}"))
}

/// Writes both tables into `directory`.
pub fn derive_sweep_tables(
    mut runs: Rows,
    spec: &JobSpec,
    sweep: &SweepSpec,
    describer: &dyn RuleDescriber,
    directory: &Path,
    stop: &AtomicBool,
) -> Result<[TableChecksum; 2]> {
    let mut tables = RuleTables::create(sweep, describer, directory)?;
    for _ in 0..spec.shard.count_items(sweep.rules.count) {
        for point in 0..sweep.point_count() {
            tables.write_group(&RunGroup::read(&mut runs, spec, sweep, stop)?, point)?;
        }
    }
    if runs.next().is_some() {
        return Err(Error::WrongLength(RUNS.into()));
    }
    tables.finish()
}

/// Writes a row of `rules.csv` for each group of runs, and then `summary.csv`.
pub struct RuleTables<'a> {
    sweep: &'a SweepSpec,
    describer: &'a dyn RuleDescriber,
    directory: &'a Path,
    table: TableWriter,
    summary: SummaryBuilder<'a>,
    /// The numbers of leading and trailing cells, and those of the latest rule.
    fact_counts: (usize, usize),
    facts: RuleFacts,
    certainties: CertaintyCache,
}

impl<'a> RuleTables<'a> {
    pub fn create(
        sweep: &'a SweepSpec,
        describer: &'a dyn RuleDescriber,
        directory: &'a Path,
    ) -> Result<Self> {
        let mut table = TableWriter::create(directory, RULES)?;
        table.write_row(list_columns(sweep, describer))?;
        let fact_counts = (describer.leading_columns().len(), describer.trailing_columns().len());
        let (summary, (facts, certainties)) = (SummaryBuilder::new(sweep), Default::default());
        Ok(Self { sweep, describer, directory, table, summary, fact_counts, facts, certainties })
    }

    /// Takes a rule's groups in the order of their points. Returns the cells from `outcome` on.
    pub fn write_group(&mut self, group: &RunGroup, point: usize) -> Result<Vec<String>> {
        let (sweep, facts, expected, rule) =
            (self.sweep, &mut self.facts, self.fact_counts, &group.rule);
        if point == 0 {
            *facts = self.describer.describe_rule(rule).or_else(|e| bail!("rule {rule}: {e}"))?;
            let actual = (facts.leading.len(), facts.trailing.len());
            if actual != expected {
                bail!("rule {rule}: expected {expected:?} fact cells, got {actual:?}");
            }
        }
        let ranking = group.rank_labels(sweep);
        self.summary.add_rule(point, ranking[0].0, facts.class_size.as_ref());
        let statistics = group.format_statistics(sweep, &ranking, &mut self.certainties);
        let cells = [rule].into_iter().chain(&facts.leading).chain(&statistics);
        let cells = cells.chain(&facts.trailing).map(String::as_str);
        self.table.write_row(cells.chain(sweep.get_point(point)))?;
        Ok(statistics)
    }

    pub fn finish(self) -> Result<[TableChecksum; 2]> {
        Ok([self.table.finish()?, self.summary.write_table(self.directory)?])
    }
}

fn list_columns(sweep: &SweepSpec, describer: &dyn RuleDescriber) -> Vec<String> {
    let mut columns = vec!["rule".to_owned()];
    columns.extend(describer.leading_columns());
    columns.push("outcome".into());
    columns.extend((!sweep.tags.is_empty()).then(|| TAGS_COLUMN.into()));
    columns.push("agreement".into());
    columns.extend(sweep.has_certainty().then(|| "certainty".into()));
    columns.extend(["tie", "second_outcome", "runs"].map(String::from));
    columns.extend(sweep.labels().filter(|label| !label.is_empty()).map(|l| format!("{l}_runs")));
    columns.extend(sweep.tags.iter().map(|tag| format!("{tag}_frequency")));
    columns.extend(sweep.groupings.keys().chain(&sweep.measurements).cloned());
    columns.extend(describer.trailing_columns());
    columns.extend(sweep.axis_names().map(String::from));
    columns
}
