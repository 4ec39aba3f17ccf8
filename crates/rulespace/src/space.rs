//! Sets of rules, and the columns of `rules.csv` that need no run.

use std::io::{BufWriter, Write};

use rulespace_rules::BigUint;
use rulespace_sweep::{RuleDescriber, RuleFacts};

use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::query::Sample;

/// Rule texts in ascending order.
pub(crate) type RuleTexts = Box<dyn Iterator<Item = String> + Send>;

/// A set of rules, divided into equivalence classes.
pub(crate) trait RuleSpace: Send + Sync {
    fn get_colour_count(&self) -> usize;

    fn count_rules(&self) -> BigUint;

    fn count_classes(&self) -> BigUint;

    /// Lists one rule from each class.
    fn list_classes(&self) -> Result<RuleTexts>;

    /// Writes the same, one rule to a line.
    fn write_classes(&self, output: &mut dyn Write) -> Result<()> {
        write_lines(self.list_classes()?, output)
    }

    /// Lists one rule from each of some classes, drawn uniformly.
    fn sample_classes(&self, sample: Sample) -> Result<RuleTexts>;

    /// Returns the number of classes that a sample is drawn from, as the manifest records it.
    fn format_population_size(&self) -> String {
        self.count_classes().to_string()
    }

    /// Compares the count with a listing. False means too many to list, and a mismatch is an error.
    fn verify_count(&self) -> Result<bool> {
        match (self.count_classes(), self.list_classes()?.count()) {
            (counted, listed) if counted == listed.into() => Ok(true),
            (counted, listed) => bail!("counted {counted} classes but listed {listed}"),
        }
    }
}

pub(crate) fn report_unsearchable(family: Family) -> Error {
    Error::Invalid(format!("search covers chase and bonded rules, not {family} rules; use sweep"))
}

pub(crate) fn to_texts(
    rules: impl IntoIterator<Item: ToString, IntoIter: Send + 'static>,
) -> RuleTexts {
    Box::new(rules.into_iter().map(|rule| rule.to_string()))
}

pub(crate) fn write_lines(mut rules: RuleTexts, output: &mut dyn Write) -> Result<()> {
    let mut output = BufWriter::new(output);
    rules.try_for_each(|rule| writeln!(output, "{rule}"))?;
    Ok(output.flush()?)
}

/// Returns a table's cell, which is empty for no value.
pub(crate) fn to_cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(crate) fn to_strings<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    texts.into_iter().map(String::from).collect()
}

/// A rule's cells in `rules.csv`: those that every family has, and its family's own.
pub(crate) struct RuleRow {
    pub colour_count: usize,
    pub number: Option<BigUint>,
    pub is_symmetric: bool,
    /// The canonical rule and the size of its class, unless they are unknown.
    pub class: Option<(String, u128)>,
    pub family_cells: Vec<String>,
}

/// Describes rules from their text.
pub(crate) struct RuleTable {
    family_columns: Vec<String>,
    create_row: CreateRow,
}

type CreateRow = Box<dyn Fn(&str) -> Result<RuleRow> + Send + Sync>;

impl RuleTable {
    pub fn new<'a>(
        family_columns: impl IntoIterator<Item = &'a str>,
        create_row: impl Fn(&str) -> Result<RuleRow> + Send + Sync + 'static,
    ) -> Self {
        Self { family_columns: to_strings(family_columns), create_row: Box::new(create_row) }
    }
}

impl RuleDescriber for RuleTable {
    fn leading_columns(&self) -> Vec<String> {
        to_strings(["colours", "number", "class_size", "symmetric"])
    }

    fn trailing_columns(&self) -> Vec<String> {
        [&self.family_columns[..], &["canonical".into()]].concat()
    }

    fn describe_rule(&self, rule: &str) -> Result<RuleFacts, String> {
        let row = (self.create_row)(rule).map_err(|error| error.to_string())?;
        let (canonical, class_size) = row.class.unzip();
        let (colours, symmetric) = (row.colour_count.to_string(), row.is_symmetric.to_string());
        Ok(RuleFacts {
            leading: vec![colours, to_cell(row.number), to_cell(class_size), symmetric],
            trailing: [row.family_cells, vec![to_cell(canonical)]].concat(),
            class_size: class_size.map(BigUint::from),
        })
    }
}
