//! Reading a table by column name.

use std::fmt;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::sync::Arc;

use csv::StringRecord;

use crate::error::{Error, IoContext, Result, bail};
use crate::number::parse_number;
use crate::spec::TAGS_COLUMN;
use crate::table::{BUFFER_SIZE, decode_table};

/// The rows of a table, streamed in order.
pub struct Rows {
    reader: csv::Reader<Box<dyn BufRead + Send + Sync>>,
    current: Row,
    /// Whether `current` is still to be returned.
    is_pending: bool,
}

impl Rows {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::new(path, File::open(path).read_context(path)?)
    }

    pub(crate) fn new(path: &Path, file: File) -> Result<Self> {
        let text = decode_table(path, BufReader::new(file));
        let mut reader = csv::ReaderBuilder::new().buffer_capacity(BUFFER_SIZE).from_reader(text);
        let columns = reader.headers().read_context(path)?.iter().map(Into::into).collect();
        let current = Row { path: path.into(), columns, cells: StringRecord::new() };
        Ok(Self { reader, current, is_pending: false })
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.current.columns
    }

    /// Returns the next row without allocating.
    pub(crate) fn read_row(&mut self) -> Result<Option<&Row>> {
        self.read_row_if(|_| true)
    }

    /// The same, but a row that fails `predicate` gives `None` and is left for the next call.
    pub(crate) fn read_row_if(&mut self, predicate: impl Fn(&Row) -> bool) -> Result<Option<&Row>> {
        let Self { reader, current, is_pending } = self;
        let has_row =
            *is_pending || reader.read_record(&mut current.cells).read_context(&current.path)?;
        *is_pending = has_row && !predicate(current);
        Ok((has_row && !*is_pending).then_some(current))
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Rows").field("current", &self.current).finish_non_exhaustive()
    }
}

impl Iterator for Rows {
    type Item = Result<Row>;

    fn next(&mut self) -> Option<Result<Row>> {
        self.read_row().map(Option::<&Row>::cloned).transpose()
    }
}

/// One row of a table.
#[derive(Clone, Debug)]
pub struct Row {
    path: Arc<Path>,
    columns: Arc<[String]>,
    cells: StringRecord,
}

impl Row {
    /// The cell in `column`.
    pub fn text(&self, column: &str) -> Result<&str> {
        let index = self.columns.iter().position(|name| name == column);
        let cell = index.map(|index| &self.cells[index]);
        cell.map_or_else(|| bail!("{} has no column {column:?}", self.path.display()), Ok)
    }

    /// The number in `column`, or `None` if the cell is empty.
    pub fn number(&self, column: &str) -> Result<Option<f64>> {
        self.parse_cell(self.text(column)?)
    }

    /// The tags in the `behaviours` column. A table without that column has none.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        let index = self.columns.iter().position(|name| name == TAGS_COLUMN);
        index.map_or("", |index| &self.cells[index]).split_ascii_whitespace()
    }

    /// Every cell, in the order of [`Rows::columns`].
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter()
    }

    pub(crate) fn parse_cell(&self, cell: &str) -> Result<Option<f64>> {
        let parse = || parse_number(cell).ok_or_else(|| self.to_error("a number", cell));
        (!cell.is_empty()).then(parse).transpose()
    }

    pub(crate) fn parse_integer(&self, column: &str) -> Result<u64> {
        let cell = self.text(column)?;
        cell.parse().map_err(|_| self.to_error("an integer", cell))
    }

    pub(crate) fn to_error(&self, expected: &str, cell: &str) -> Error {
        let (path, line) = (self.path.display(), self.cells.position().map_or(0, |p| p.line()));
        Error::Invalid(format!("{path}, line {line}: expected {expected}, got {cell:?}"))
    }
}
