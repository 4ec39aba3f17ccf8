//! The terminals of the matrix grammars: numbers, and titles, which are the only text ignored.

use rulespace_input::{Row, format_excerpt};

use super::error::{FileError, bail};
use crate::limits::MAX_COLOURS;
use crate::text::parse_real;

/// Words that describe an operation on the entries.
const OPERATIONS: &str =
    "transpose transposed times multiply multiplied divide divided scale scaled minus negated";

/// Parses a number. A comma between digits is a decimal comma.
pub(super) fn parse_number(cell: &str) -> Option<f32> {
    let is_decimal = cell.split_once(',').is_none_or(|(whole, fraction)| {
        whole.ends_with(char::is_numeric) && fraction.starts_with(char::is_numeric)
    });
    parse_real(&cell.replace(',', ".")).filter(|_| is_decimal)
}

pub(super) fn is_number(cell: &str) -> bool {
    parse_number(cell).is_some()
}

/// Whether two consecutive cells are numbers, which distinguishes data from prose.
pub(super) fn has_adjacent_numbers<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut previous = false;
    cells.map(is_number).any(|current| std::mem::replace(&mut previous, current) && current)
}

/// Checks that a matrix is square and has at most [`MAX_COLOURS`] rows.
pub(super) fn check_shape(line: usize, height: usize, width: usize) -> Result<(), FileError> {
    if height != width {
        bail!(line, "the matrix is not square: its height is {height} and its width is {width}");
    } else if height > MAX_COLOURS {
        bail!(line, "expected at most {MAX_COLOURS} rows, got {height}");
    }
    Ok(())
}

/// Whether `text` is words and whole numbers with ordinary punctuation, as opposed to code, a scale
/// factor or a row of entries. An interpreter's prompt and `name =` count as titles.
pub(super) fn is_title(text: &str) -> bool {
    let text =
        text.trim().strip_circumfix("**", "**").unwrap_or(text).trim_start_matches(['>', '%']);
    let tokens: Vec<&str> = text.split_whitespace().collect();
    let is_plain = |(index, &token): (usize, &&str)| match token {
        "=" | ":" => index > 0,
        "-" | "–" | "/" | "\\" | "&" => index > 0 && index + 1 < tokens.len(),
        _ => is_word(token),
    };
    text.contains(char::is_alphabetic)
        && !(text.contains('=') && text.contains(['-', '/']))
        && !has_adjacent_numbers(tokens.iter().copied())
        && tokens.iter().enumerate().all(is_plain)
}

fn is_word(token: &str) -> bool {
    let is_symbol = |c: char| c.is_ascii_punctuation() || "×·÷−–ᵀ".contains(c);
    let word = token.trim_start_matches(['(', '[', '"']);
    let word = word.trim_end_matches(|c| ")]}\",.:;!?=".contains(c));
    let word = word.strip_prefix("Out[").unwrap_or(word);
    !word.is_empty()
        && !(word.starts_with(is_symbol) || word.ends_with(is_symbol) || word.ends_with(".T"))
        && !word.contains(['(', '[', '*', '^'])
        && !OPERATIONS.split(' ').any(|operation| word.eq_ignore_ascii_case(operation))
        && (!is_number(word) || word.chars().all(char::is_alphanumeric) && !word.contains('e'))
}

/// Creates the error for text that is neither part of the matrix nor a title.
pub(super) fn report_unexpected(line: usize, text: &str) -> FileError {
    let advice = "write the final entries alone, and start any note with #";
    let text = format_excerpt(text.trim());
    FileError::new(line, format!("unexpected {text}, which could change the matrix: {advice}"))
}

/// Joins the non-empty cells of `row` with spaces.
pub(super) fn join_cells(row: &Row) -> String {
    row.iter_values().collect::<Vec<_>>().join(" ")
}
