//! The commands that need no simulation: `count`, `list` and `show`.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use clap::Args;
use rulespace_rules::MAX_COLOURS;

use super::arguments::{Filters, OneRule, Space};
use super::terminal::{is_stdout_terminal, print_csv, print_message, print_table};
use crate::error::bail;
use crate::{Family, Palette, Result};

/// Count the rules exactly
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace count
  rulespace count --colours 1..5 --ternary --verify")]
pub(super) struct Count {
    /// A number of colours, or a range that includes both ends [default for chase rules: 1..8]
    #[arg(long, alias = "colors", value_name = "N|A..B", value_parser = parse_colour_range)]
    colours: Option<RangeInclusive<usize>>,
    #[command(flatten)]
    filters: Filters,
    /// Check each count by listing the rules, where that is feasible
    #[arg(long)]
    verify: bool,
}

fn parse_colour_range(text: &str) -> Result<RangeInclusive<usize>, &'static str> {
    let ends = ["..=", "..", "-"].into_iter().find_map(|between| text.split_once(between));
    let (low, high) = ends.unwrap_or((text, text));
    let range = low.trim().parse().and_then(|low| Ok(low..=high.trim().parse()?));
    range
        .ok()
        .filter(|range| !range.is_empty())
        .ok_or("expected a number such as 4 or a range such as 1..8")
}

impl Count {
    pub fn run(self) -> Result<()> {
        let family = self.filters.family.unwrap_or_default();
        let queries: Vec<_> = match self.colours.or((family == Family::Chase).then_some(1..=8)) {
            Some(range) => range
                .take(MAX_COLOURS + 1)
                .map(|colours| self.filters.to_query(Some(colours)))
                .collect(),
            None => vec![self.filters.to_query(None)],
        };
        let mut rows = vec![["colours", "matrices", "classes"].map(String::from).to_vec()];
        for query in &queries {
            let count = query.count()?;
            rows.push(vec![
                count.colours.to_string(),
                count.matrices.to_string(),
                count.classes.to_string(),
            ]);
        }
        if is_stdout_terminal() {
            print_table(rows.clone(), 0)?;
        } else {
            print_csv(&rows)?;
        }
        for (query, row) in queries.iter().zip(&rows[1..]).filter(|_| self.verify) {
            let verdict = match query.verify()? {
                true => "verified, the listing agrees with the count",
                false => "not checked, too many rules to list",
            };
            print_message(format_args!("colours = {}: {verdict}", row[0]));
        }
        Ok(())
    }
}

/// List one rule from each class, ascending
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace list --colours 3
  rulespace list --colours 8 --sample 100 --sample-seed 1")]
pub(super) struct List {
    #[command(flatten)]
    space: Space,
}

impl List {
    pub fn run(self) -> Result<()> {
        self.space.to_query().write_list(&mut io::stdout().lock())
    }
}

/// Explain a rule
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace show n3r105
  rulespace show 105 --colours 3 --dot | dot -Tsvg > chase.svg")]
pub(super) struct Show {
    #[command(flatten)]
    rule: OneRule,
    /// Print only the chase graph, for Graphviz
    #[arg(long)]
    dot: bool,
    /// The colours: default or colour-blind
    #[arg(long, value_name = "NAME", default_value = "default")]
    palette: Palette,
}

impl Show {
    pub fn run(self) -> Result<()> {
        let rule = self.rule.parse_required()?;
        let description = rule.describe(self.palette)?;
        // This stream drops the colours for a pipe, and under NO_COLOR.
        let mut out = anstream::stdout().lock();
        match (self.dot, &description.dot) {
            (false, _) => write!(out, "{description}")?,
            (true, Some(dot)) => write!(out, "{dot}")?,
            (true, None) => bail!("{rule} has no chase graph"),
        }
        Ok(out.flush()?)
    }
}
