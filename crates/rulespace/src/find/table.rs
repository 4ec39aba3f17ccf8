//! A table of results in memory, and the names that conditions on it may use.

use std::io::Read;

use rulespace_sweep::{GridAxis, Outcome, SweepSpec, TAGS_COLUMN};

use super::column::{Column, read_columns};
use crate::configuration::name_outcome;
use crate::error::{Error, Result, bail};

pub(crate) struct Table {
    /// What messages call the results.
    pub name: String,
    pub column_names: Vec<String>,
    pub columns: Vec<Column>,
    pub row_count: usize,
    /// The column that holds one of `outcomes`.
    pub outcome_column: &'static str,
    /// The outcomes that a row can have, whether or not one has them.
    pub outcomes: Vec<String>,
    /// The same for tags.
    pub tags: Vec<String>,
    pub varied: Vec<GridAxis>,
}

impl Table {
    /// Reads CSV that has no outcomes, tags or varied settings.
    pub fn read_csv(name: String, text: impl Read) -> Result<Self> {
        let (column_names, columns, row_count) = read_columns(text)
            .or_else(|cause| bail!("cannot read the table of {name}: {cause}"))?;
        let (outcomes, tags, varied) = Default::default();
        let outcome_column = "outcome";
        Ok(Self { name, column_names, columns, row_count, outcome_column, outcomes, tags, varied })
    }

    /// Reads the `rules.csv` of `sweep`.
    pub fn read_rules(name: String, sweep: &SweepSpec, text: impl Read) -> Result<Self> {
        let special = [Outcome::Failed.name(), name_outcome(Outcome::Unlabelled.name())];
        Ok(Self {
            outcomes: sweep.outcomes.iter().cloned().chain(special.map(String::from)).collect(),
            tags: sweep.tags.clone(),
            varied: sweep.varied.clone(),
            ..Self::read_csv(name, text)?
        })
    }

    /// Moves the column `name` here from `other`, whose rows must be in the same order.
    #[cfg(feature = "cli")]
    pub fn append_column(&mut self, mut other: Self, name: &str) -> Result<()> {
        let (expected, actual) = (self.row_count, other.row_count);
        if actual != expected {
            bail!("{}: expected {expected} rows of {name}, got {actual}", self.name);
        }
        let index = other.find_column(name)?;
        self.columns.push(other.columns.swap_remove(index));
        self.column_names.push(name.into());
        Ok(())
    }

    /// Returns the index of the column `name`, in any letter case and with `-` or a space for `_`.
    pub fn find_column(&self, name: &str) -> Result<usize> {
        match find_column_index(&self.column_names, name) {
            Err(_) if is_tags_alias(name) => bail!("{}", self.describe_missing_tags()),
            result => result,
        }
    }

    pub fn get_column_index(&self, name: &str) -> Option<usize> {
        self.column_names.iter().position(|other| other == name)
    }

    pub fn get_column(&self, name: &str) -> Option<&Column> {
        self.get_column_index(name).map(|index| &self.columns[index])
    }

    pub(super) fn describe_missing_tags(&self) -> String {
        format!("{} has no {TAGS_COLUMN} column: its family or its release has no tags", self.name)
    }
}

/// Does what [`Table::find_column`] does, for any header.
pub(crate) fn find_column_index(header: &[String], name: &str) -> Result<usize> {
    let key = normalise_name(name);
    (header.iter().position(|other| other == name))
        .or_else(|| header.iter().position(|other| normalise_name(other) == key))
        .or_else(|| header.iter().position(|other| other == TAGS_COLUMN && is_tags_alias(name)))
        .ok_or_else(|| Error::unknown("column", &key, header.iter().map(String::as_str)))
}

fn normalise_name(name: &str) -> String {
    let name = name.trim().to_lowercase().replace(['-', ' '], "_");
    name.replace("color", "colour").replace("neighbor", "neighbour")
}

fn is_tags_alias(name: &str) -> bool {
    let aliases = [TAGS_COLUMN, "behaviour", "behaviors", "behavior", "tags", "tag"];
    aliases.contains(&&*normalise_name(name))
}
