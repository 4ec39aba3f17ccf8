//! The commands that find rules: `top`, `similar` and `neighbours`.

use std::iter::once;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::arguments::OneRule;
use super::terminal::{is_stdout_terminal, print_csv, print_message, print_table};
use crate::{DEFAULT_LIMIT, MAX_PUBLISHED_COLOURS, Matches, Result, RuleIndex, TopQuery};

/// Which rows, and how many.
#[derive(Args)]
struct RowFilter {
    /// Keep rows that satisfy this, such as cell, "not frozen" or "drift_speed>0.1"; repeatable
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<String>,
    /// The maximum number of rows
    #[arg(long, value_name = "K", default_value = DEFAULT_LIMIT.to_string())]
    limit: NonZeroUsize,
}

/// List the best rules of a sweep
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace top
  rulespace top --where 'cell and drift_speed > 0.1'
  rulespace top data/sample-5 --where gliders --by glider_speed --limit 5")]
pub(super) struct Top {
    /// A finished sweep [default: the built-in results of the binary rules]
    #[arg(value_name = "DIR")]
    directory: Option<PathBuf>,
    /// The number of colours of the built-in results, from 1 to 4
    #[arg(long, alias = "colors", value_name = "N", conflicts_with = "directory")]
    #[arg(default_value_t = MAX_PUBLISHED_COLOURS)]
    colours: usize,
    /// Sort by this column, highest first [default: a lively and varied selection]
    #[arg(long, value_name = "COLUMN")]
    by: Option<String>,
    /// Sort lowest first
    #[arg(long)]
    ascending: bool,
    #[command(flatten)]
    filter: RowFilter,
}

impl Top {
    pub fn run(self) -> Result<()> {
        let Self { by, ascending, filter: RowFilter { conditions, limit }, .. } = self;
        let index = match &self.directory {
            Some(directory) => RuleIndex::open(directory)?,
            None => RuleIndex::from_published(self.colours)?,
        };
        print_matches(index.top(&TopQuery { by, ascending, conditions, limit: limit.get() })?)
    }
}

/// List the rules whose measurements are nearest to a rule's
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace similar n4r13433
  rulespace similar floating-life --in data/bonded --limit 5")]
pub(super) struct Similar {
    #[command(flatten)]
    rule: OneRule,
    /// A finished sweep that holds the rule [default: the built-in results of the binary rules]
    #[arg(long = "in", value_name = "DIR")]
    directory: Option<PathBuf>,
    #[command(flatten)]
    filter: RowFilter,
}

impl Similar {
    pub fn run(self) -> Result<()> {
        let rule = self.rule.parse_required()?;
        let index = match &self.directory {
            Some(directory) => RuleIndex::open(directory)?,
            None => RuleIndex::from_published_for(&rule)?,
        };
        print_matches(index.similar(&rule, &self.filter.conditions, self.filter.limit.get())?)
    }
}

/// List the rules that differ from a rule in one entry
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace neighbours n3r105 --published
  rulespace neighbours W110 --in data/elementary")]
pub(super) struct Neighbours {
    #[command(flatten)]
    rule: OneRule,
    /// Add each rule's labels in this finished sweep
    #[arg(long = "in", value_name = "DIR")]
    directory: Option<PathBuf>,
    /// Add each rule's labels in the built-in results of the binary rules
    #[arg(long, conflicts_with = "directory")]
    published: bool,
}

impl Neighbours {
    pub fn run(self) -> Result<()> {
        let rule = self.rule.parse_required()?;
        let index = match &self.directory {
            Some(directory) => Some(RuleIndex::open(directory)?),
            None => self.published.then(|| RuleIndex::from_published_for(&rule)).transpose()?,
        };
        print_matches(crate::neighbours(&rule, index.as_ref())?)
    }
}

/// Prints the key columns on a terminal, and otherwise every column as CSV.
fn print_matches(Matches { columns, key_columns, rows, note }: Matches) -> Result<()> {
    let mut rows = once(columns).chain(rows);
    if is_stdout_terminal() {
        let select = |row: Vec<String>| key_columns.iter().map(|&i| row[i].clone()).collect();
        print_table(rows.map(select).collect(), key_columns.len())?;
    } else {
        rows.try_for_each(|row| print_csv(&[row]))?;
    }
    note.into_iter().for_each(print_message);
    Ok(())
}
