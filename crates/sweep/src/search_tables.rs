//! Deriving a search's tables from `runs.csv`. They describe only the elites' held-out runs.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use rulespace_search::{Archive, Candidate, Role, Run, RunReader, SearchParameters};

use crate::error::{Result, bail, check_stop};
use crate::model::RuleDescriber;
use crate::number::{format_number, format_optional};
use crate::rows::{Row, Rows};
use crate::rules_table::RuleTables;
use crate::run_group::RunGroup;
use crate::spec::{ELITES, GROWTH, ROLE_COLUMN, SweepSpec, TAGS_COLUMN};
use crate::table::{TableChecksum, TableWriter};

/// Returns the reader of a search's rows, unless it names a column that is not a measurement.
pub fn create_reader(sweep: &SweepSpec, search: &SearchParameters) -> Result<RunReader> {
    let labels = ["rule", "seed"].into_iter().chain(sweep.label_columns()).map(|_| "");
    let header = Vec::from_iter(labels.chain(sweep.measurements.iter().map(String::as_str)));
    RunReader::new(search, &header).or_else(|name| bail!("{name:?} is not a measurement"))
}

/// A cell's elite, with its held-out runs.
struct Elite<'a> {
    cell: usize,
    candidate: &'a Candidate,
    group: RunGroup,
    /// The objective and seed of each run.
    runs: Vec<(f64, u64)>,
}

/// Writes `rules.csv`, `summary.csv`, `elites.csv` and `growth.csv` into `directory`.
pub fn derive_search_tables(
    runs_path: &Path,
    sweep: &SweepSpec,
    search: &SearchParameters,
    describer: &dyn RuleDescriber,
    directory: &Path,
    stop: &AtomicBool,
) -> Result<Vec<TableChecksum>> {
    let reader = create_reader(sweep, search)?;
    let for_each_run = |visit: &mut dyn FnMut(&Row, Run) -> Result<()>| -> Result<()> {
        let mut rows = Rows::open(runs_path)?;
        while let Some(row) = rows.read_row()? {
            check_stop(stop)?;
            let role = row.text(ROLE_COLUMN)?;
            let role = role.parse().map_err(|_| row.to_error("a role", role))?;
            visit(row, reader.read_run(&Vec::from_iter(row.cells()), role))?;
        }
        Ok(())
    };

    let mut growth = TableWriter::create(directory, GROWTH)?;
    growth.write_row(["evaluations", "cells", "best_objective", "archive_score"])?;
    let (mut archive, mut run_count, mut next_count) = (Archive::new(search), 0, 0);
    for_each_run(&mut |_, run| {
        if run_count == next_count {
            growth.write_row(format_growth(run_count, &archive))?;
            // The next multiple of 10 that has at most two significant digits.
            next_count += 10_u64.pow(run_count.max(100).ilog10() - 1);
        }
        archive.add_run(&run);
        run_count += 1;
        Ok(())
    })?;
    growth.write_row(format_growth(run_count, &archive))?;

    let create_elite = |(cell, candidate)| Elite {
        cell,
        candidate,
        group: RunGroup::new(sweep),
        runs: Vec::new(),
    };
    let mut elites = Vec::from_iter(archive.list_elites().map(create_elite));
    let get_score = |elite: &Elite| archive.compute_score(elite.candidate);
    elites.sort_by(|a, b| get_score(b).total_cmp(&get_score(a)));
    let indices: HashMap<&str, usize> =
        elites.iter().enumerate().map(|(index, elite)| (&*elite.candidate.rule, index)).collect();
    for_each_run(&mut |row, run| {
        let Some(&index) = indices.get(run.rule).filter(|_| run.role == Role::Score) else {
            return Ok(());
        };
        let objective = archive.fill_objective(run.measures.objective);
        elites[index].runs.push((objective, row.parse_integer("seed")?));
        elites[index].group.add_run(row, sweep)
    })?;

    let mut rule_tables = RuleTables::create(sweep, describer, directory)?;
    let mut table = TableWriter::create(directory, ELITES)?;
    let label_columns =
        ["outcome", TAGS_COLUMN][..1 + usize::from(!sweep.tags.is_empty())].to_vec();
    table.write_row(list_columns(search, &label_columns))?;
    for elite in elites {
        let mut labels = rule_tables.write_group(&elite.group, 0)?;
        labels.truncate(label_columns.len());
        table.write_row(format_elite(elite, labels, &archive, sweep, search))?;
    }
    Ok([rule_tables.finish()?, [table.finish()?, growth.finish()?]].concat())
}

fn format_growth(run_count: u64, archive: &Archive) -> [String; 4] {
    let standing = archive.get_standing();
    let [best, total] = [standing.best_score, Some(standing.total_score)].map(format_optional);
    [run_count.to_string(), standing.occupied_count.to_string(), best, total]
}

fn list_columns(search: &SearchParameters, label_columns: &[&str]) -> Vec<String> {
    let descriptors = search.descriptors.iter().map(|descriptor| descriptor.column.as_str());
    let columns = ["rule", "objective", "runs"].into_iter().chain(descriptors.clone());
    let others = ["objective_error", "seed", "selection_objective", "selection_runs"];
    let columns = columns.chain(label_columns.iter().copied()).chain(others).map(String::from);
    let bins = descriptors.flat_map(|name| ["bin", "low", "high"].map(|it| format!("{name}_{it}")));
    columns.chain(bins).collect()
}

fn format_elite(
    Elite { cell, candidate, group, mut runs }: Elite,
    labels: Vec<String>,
    archive: &Archive,
    sweep: &SweepSpec,
    search: &SearchParameters,
) -> Vec<String> {
    let (score, count) = (archive.compute_score(candidate), runs.len() as f64);
    let mut cells = vec![group.rule.clone(), format_number(score), runs.len().to_string()];
    cells.extend(search.descriptors.iter().map(|descriptor| {
        let index = sweep.measurements.iter().position(|name| *name == descriptor.column);
        format_optional(index.and_then(|index| group.get_mean(index)))
    }));
    cells.extend(labels);
    let square_sum: f64 = runs.iter().map(|(value, _)| (value - score) * (value - score)).sum();
    runs.sort_by(|a, b| a.0.total_cmp(&b.0));
    cells.extend([
        // With one run this is not a number, which leaves the cell empty.
        format_number((square_sum / (count * (count - 1.0))).sqrt()),
        runs[runs.len() / 2].1.to_string(),
        format_number(archive.get_mean(candidate)),
        candidate.run_count.to_string(),
    ]);
    for axis in 0..search.descriptors.len() {
        let (bin, [low, high]) = archive.grid().get_bin(cell, axis);
        cells.extend([bin.to_string(), format_number(low), format_number(high)]);
    }
    cells
}
