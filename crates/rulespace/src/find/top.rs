//! `top`: the best rows of a table.

use super::condition::Condition;
use super::index::RuleIndex;
use super::matches::{DEFAULT_LIMIT, Matches};
use crate::error::{Result, bail};

/// The arguments of [`RuleIndex::top`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TopQuery {
    /// The column to sort by, highest first. With none, the selection is lively and varied.
    pub by: Option<String>,
    /// Sort lowest first.
    pub ascending: bool,
    /// Conditions in the syntax of `--where`, all of which a row must satisfy.
    pub conditions: Vec<String>,
    /// The maximum number of rows.
    pub limit: usize,
}

impl Default for TopQuery {
    fn default() -> Self {
        Self { by: None, ascending: false, conditions: Vec::new(), limit: DEFAULT_LIMIT }
    }
}

impl RuleIndex {
    /// Returns the best rows, with every column of `rules.csv`.
    pub fn top(&self, query: &TopQuery) -> Result<Matches<'_>> {
        let rows = self.rank_rows(query)?;
        let note = rows.is_empty().then(|| format!("no row of {} matches", self.table.name));
        let format_row = |row| self.table.columns.iter().map(|c| c.get_cell(row).into()).collect();
        let names = self.column_names().iter().map(String::as_str);
        let mut matches = Matches::new(names, rows.into_iter().map(format_row), note);

        let mut operands = Vec::from_iter(query.by.as_deref());
        for text in &query.conditions {
            operands.extend(Condition::parse(text)?.list_operands());
        }
        let named_columns = operands.into_iter().filter_map(|name| self.find_column(name).ok());
        matches.key_columns = Vec::from_iter(self.get_column_index("rule"));
        for column in self.list_label_columns().into_iter().chain(named_columns) {
            if !matches.key_columns.contains(&column) {
                matches.key_columns.push(column);
            }
        }
        Ok(matches)
    }

    /// Returns the indices of the rows of [`Self::top`]. Ties keep the order of the table.
    pub fn rank_rows(&self, query: &TopQuery) -> Result<Vec<usize>> {
        let mut rows = self.filter_rows(&query.conditions)?;
        match &query.by {
            Some(by) => {
                self.table.columns[self.find_column(by)?].sort_rows(&mut rows, query.ascending)
            }
            None if query.ascending => bail!("--ascending needs a column to sort by: add --by"),
            None => rows = self.select_lively_rows(&rows, query.limit),
        }
        rows.truncate(query.limit);
        Ok(rows)
    }
}
