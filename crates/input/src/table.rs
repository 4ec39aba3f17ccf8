//! Splits delimited text into rows of cells.

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use strum::{FromRepr, VariantArray};

use crate::lines::is_comment;

const LINE_ENDS: [char; 2] = ['\r', '\n'];

/// The delimiter between the cells of a row, the least likely to occur inside a cell first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, FromRepr, VariantArray)]
#[repr(u8)]
pub enum Separator {
    /// As pasted from a spreadsheet.
    Tab = b'\t',
    /// As saved in locales with a decimal comma.
    Semicolon = b';',
    /// As in Markdown.
    Pipe = b'|',
    /// Plain CSV.
    Comma = b',',
    /// Any run of spaces.
    Spaces = b' ',
}

impl Separator {
    /// Returns the separator that a leading `sep=;` line declares, or else all separators.
    pub fn list_candidates(text: &str) -> Vec<Self> {
        Self::parse_declaration(text).map_or(Self::VARIANTS.to_vec(), |declared| vec![declared])
    }

    fn parse_declaration(text: &str) -> Option<Self> {
        let (key, rest) = text.trim_start_matches('"').split_at_checked(4)?;
        Self::from_repr(rest.bytes().next()?).filter(|_| key.eq_ignore_ascii_case("sep="))
    }
}

/// A row with at least one non-empty cell.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row {
    /// The number of the line on which the row starts, from 1.
    pub line: usize,
    /// The cells, unquoted and trimmed. Only trailing empty cells are dropped.
    pub cells: Vec<String>,
}

impl Row {
    /// Returns the cell in `column`, which is empty beyond the end of the row.
    pub fn get_cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// Iterates over the non-empty cells.
    pub fn iter_values(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// Whether the row is empty, a Markdown rule or fence, or a comment that a spreadsheet quoted.
    fn is_ignored(&self) -> bool {
        let is_rule = |cell: &str| cell.len() >= 2 && cell.chars().all(|c| "-=:+| ".contains(c));
        let first = self.get_cell(0);
        self.iter_values().all(is_rule)
            || (self.cells.len() == 1 && first.starts_with("```"))
            || (is_comment(first) && (first != "#" || self.cells.len() == 1))
    }
}

/// A quoted cell has no closing quote.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("a quote is opened and never closed")]
pub struct UnclosedQuote {
    /// The number of the line on which the cell's row starts.
    pub line: usize,
}

/// Parses a table, skipping empty rows, `#` comments, Markdown rules and fences, and a `sep=` line.
pub fn parse_rows(
    text: &str,
    separator: Separator,
) -> impl Iterator<Item = Result<Row, UnclosedQuote>> {
    let reader = ReaderBuilder::new().delimiter(separator as u8).build();
    let mut parser = RowParser { rest: text, line: 1, delimiter: separator as u8 as char, reader };
    if Separator::parse_declaration(text).is_some() {
        parser.skip_line();
    }
    std::iter::from_fn(move || parser.parse_row().transpose())
}

/// Calls the CSV parser once per cell, which keeps line numbers exact for every kind of line end
/// and allows spaces before an opening quote.
struct RowParser<'a> {
    rest: &'a str,
    line: usize,
    delimiter: char,
    reader: Reader,
}

impl RowParser<'_> {
    fn parse_row(&mut self) -> Result<Option<Row>, UnclosedQuote> {
        while !self.rest.is_empty() {
            self.skip_padding();
            // A cell that is only `#` is the header of a column of row numbers.
            let is_header = self.rest.get(1..).is_some_and(|rest| rest.starts_with(self.delimiter))
                && ",;\t".contains(self.delimiter);
            if self.rest.starts_with(LINE_ENDS) || (is_comment(self.rest) && !is_header) {
                self.skip_line();
                continue;
            }
            let mut row = Row { line: self.line, cells: Vec::new() };
            while !self.parse_cell(&mut row)? {}
            while row.cells.pop_if(|cell| cell.is_empty()).is_some() {}
            if !row.is_ignored() {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// Appends the next cell to `row`, and returns whether it is the row's last.
    fn parse_cell(&mut self, row: &mut Row) -> Result<bool, UnclosedQuote> {
        self.skip_padding();
        let (mut cell, mut buffer, mut length) = (Vec::new(), [0; 64], 0);
        let is_last = loop {
            let input = &self.rest.as_bytes()[length..];
            let (result, read_count, written_count) = self.reader.read_field(input, &mut buffer);
            cell.extend_from_slice(&buffer[..written_count]);
            length += read_count;
            match result {
                ReadFieldResult::Field { record_end } => break record_end,
                ReadFieldResult::End => break true,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            }
        };
        let source = self.consume_bytes(length);
        if source.starts_with('"') && source.matches('"').count() % 2 == 1 {
            return Err(UnclosedQuote { line: row.line });
        }
        row.cells.push(String::from_utf8_lossy(&cell).trim().to_owned());
        Ok(is_last)
    }

    /// Skips white space, and the byte order mark that concatenating two files leaves.
    fn skip_padding(&mut self) {
        let is_padding = |c| c == ' ' || c == '\u{feff}' || (c == '\t' && c != self.delimiter);
        self.rest = self.rest.trim_start_matches(is_padding);
    }

    fn skip_line(&mut self) {
        self.consume_bytes(self.rest.find(LINE_ENDS).map_or(self.rest.len(), |end| end + 1));
    }

    fn consume_bytes(&mut self, length: usize) -> &str {
        let (consumed, rest) = self.rest.split_at(length);
        let ends_line = |&(index, _): &(usize, &str)| !self.rest[index..].starts_with("\r\n");
        self.line += consumed.match_indices(LINE_ENDS).filter(ends_line).count();
        self.rest = rest;
        consumed
    }
}
