//! What a command says of the directory that it has written.

use std::io::{self, Write};

use rulespace_search::SearchParameters;
use rulespace_sweep::{Rows, SweepSpec};

use super::terminal::{is_stdout_terminal, print_message, print_table};
use crate::configuration::name_outcome;
use crate::families::automata::describe_uncounted;
use crate::space::to_strings;
use crate::{Result, Results};

const MAX_PRINTED_ROWS: usize = 10;

/// Prints a table on a terminal, and otherwise `summary.csv`, `elites.csv` or `species.csv` itself.
pub(super) fn print_summary(results: &Results) -> Result<()> {
    print_message(format_args!("results are in {}", results.directory().display()));
    if let Some(search) = results.manifest().spec.get_search() {
        return print_elites(results, search);
    }
    let sweep = results.manifest().spec.as_sweep();
    if sweep.is_none() {
        results
            .species()?
            .flatten()
            .filter_map(|row| {
                describe_uncounted(row.text("species").ok()?, row.text("count").ok()?)
            })
            .for_each(print_message);
    }
    if is_stdout_terminal() {
        return sweep.map_or_else(|| print_species(results), |sweep| print_labels(results, sweep));
    }
    let mut table = results.open_text(sweep.map_or("species.csv", |_| "summary.csv"))?;
    Ok(io::copy(&mut table, &mut io::stdout()).map(drop)?)
}

fn print_elites(results: &Results, search: &SearchParameters) -> Result<()> {
    if results.elites()?.next().is_none() {
        print_message(
            "no rule has been confirmed: raise --evaluations, or check that the descriptors are not empty in runs.csv",
        );
    }
    if !is_stdout_terminal() {
        return Ok(io::copy(&mut results.open_text("elites.csv")?, &mut io::stdout()).map(drop)?);
    }
    let descriptors = search.descriptors.iter().map(|descriptor| descriptor.column.as_str());
    let columns = ["outcome", "behaviours", "objective", "runs"].into_iter().chain(descriptors);
    let columns = Vec::from_iter(columns.chain(["rule"]));
    print_first_rows(results.elites()?, &columns, columns.len(), "more elites")
}

fn print_species(results: &Results) -> Result<()> {
    let columns = ["species", "name", "kind", "size", "count", "per_world"];
    print_first_rows(results.species()?, &columns, 3, "rarer species")
}

/// Prints the start of `table`, and counts the other rows in `unit`.
fn print_first_rows(
    mut table: Rows,
    columns: &[&str],
    left_count: usize,
    unit: &str,
) -> Result<()> {
    let mut rows = vec![to_strings(columns.iter().copied())];
    for row in table.by_ref().take(MAX_PRINTED_ROWS) {
        let row = row?;
        rows.push(to_strings(columns.iter().map(|name| row.text(name).unwrap_or_default())));
    }
    print_table(rows, left_count)?;
    if let rest @ 1.. = table.count() {
        print_message(format_args!("and {rest} {unit}"));
    }
    Ok(())
}

/// A name, its number of rules, their share and its interval, and the values of the varied settings.
type ShareRow = (String, u64, Option<f64>, Option<(f64, f64)>, Vec<String>);

/// Prints the share of each outcome, and then of each tag that some rule has.
fn print_labels(results: &Results, sweep: &SweepSpec) -> Result<()> {
    let outcomes = results.summary()?.into_iter().map(|row| {
        (name_outcome(&row.outcome).into(), row.rules, row.share, row.interval, row.varied)
    });
    print_shares("outcome", outcomes.collect(), sweep)?;
    let tags = results.summarize_tags()?.into_iter().filter(|row| row.rules > 0).map(|row| {
        let tag = if row.tag.is_empty() { "none".into() } else { row.tag };
        (tag, row.rules, row.share, row.interval, row.varied)
    });
    let tags: Vec<ShareRow> = tags.collect();
    if tags.is_empty() {
        return Ok(());
    }
    writeln!(io::stdout())?;
    print_shares("behaviour", tags, sweep)
}

fn print_shares(title: &str, shares: Vec<ShareRow>, sweep: &SweepSpec) -> Result<()> {
    let is_sample = shares.iter().any(|(_, _, _, interval, _)| interval.is_some());
    let names = [title, "rules", "share"].into_iter().chain(is_sample.then_some("95% interval"));
    let header = sweep.varied.iter().map(|axis| axis.name.as_str()).chain(names);
    let mut rows = vec![header.map(String::from).collect::<Vec<_>>()];
    let format_percent = |share: f64| format!("{:.1}%", 100.0 * share);
    for (name, rule_count, share, interval, varied) in shares {
        let interval = interval
            .map(|(low, high)| format!("{} to {}", format_percent(low), format_percent(high)));
        let cells = [name, rule_count.to_string(), share.map(format_percent).unwrap_or_default()];
        rows.push(varied.into_iter().chain(cells).chain(interval).collect());
    }
    Ok(print_table(rows, sweep.varied.len() + 1)?)
}
