//! A row of any table, whether it is streamed or in memory.

use std::borrow::Cow;

use rulespace_sweep::{Row, TAGS_COLUMN};

use crate::error::{Result, bail};

pub(crate) trait Cells {
    /// Returns the cell in `column`. It is empty if the table, which may be old, lacks the column.
    fn get_text(&self, column: &str) -> Cow<'_, str>;

    fn get_number(&self, column: &str) -> Option<f64> {
        self.get_text(column).parse().ok()
    }

    fn get_integer(&self, column: &str) -> Result<u64> {
        let cell = self.get_text(column);
        cell.parse().or_else(|_| bail!("{column}: expected an integer, got {cell:?}"))
    }

    /// Returns the number in each of `columns`, or NaN.
    fn list_numbers(&self, columns: &[String]) -> Vec<f64> {
        columns.iter().map(|column| self.get_number(column).unwrap_or(f64::NAN)).collect()
    }

    fn list_tags(&self) -> Vec<String> {
        self.get_text(TAGS_COLUMN).split_ascii_whitespace().map(String::from).collect()
    }
}

impl Cells for Row {
    fn get_text(&self, column: &str) -> Cow<'_, str> {
        self.text(column).unwrap_or_default().into()
    }
}
