//! A matrix file as a chase rule.

use rulespace_input::{Row, format_excerpt, is_comment, split_lines, strip_comment};

use super::cells::{check_shape, parse_number};
use super::error::{FileError, bail};
use super::literal::parse_literal;
use super::table::parse_table;
use crate::{ChaseRule, Kind};

/// Far more than the largest matrix needs, with labels and comments.
const MAX_BYTES: usize = 1 << 20;

/// Parses a square matrix of 0 and 1 as a binary rule or, with `weights`, of any numbers as a
/// real-valued one. Errors refer to `text` as `file`.
///
/// ```
/// let rule = rulespace_rules::parse_matrix(",red,blue\nred,0,1\nblue,0,0\n", "mine.csv", false)?;
/// assert_eq!(rule.to_string(), "n2r2");
/// # Ok::<(), rulespace_rules::FileError>(())
/// ```
pub fn parse_matrix(text: &str, file: &str, weights: bool) -> Result<ChaseRule, FileError> {
    parse_text(text, weights).map_err(|error| FileError { file: file.to_owned(), ..error })
}

/// Parses a square matrix of real numbers in which positive attracts, as the Particle Life programs
/// write it. The rule's weights are the negated entries.
pub fn parse_attractions(text: &str, file: &str) -> Result<ChaseRule, FileError> {
    let entries = parse_matrix(text, file, true)?;
    Ok(ChaseRule::from_fn(entries.colours(), Kind::Real, |i, j| 0.0 - entries.weight(i, j)))
}

fn parse_text(text: &str, weights: bool) -> Result<ChaseRule, FileError> {
    if text.len() > MAX_BYTES {
        bail!(None, "expected a matrix of at most {MAX_BYTES} bytes, got {}", text.len());
    }
    // `#` directly before a separator is a header's first cell.
    let is_ignored = |line: &str| {
        line.starts_with("```") || (is_comment(line) && !line[1..].starts_with([',', ';', '\t']))
    };
    let lines =
        split_lines(text).map(|line| if is_ignored(line) { "" } else { strip_comment(line) });
    let text = lines.collect::<Vec<_>>().join("\n").replace(['\u{a0}', '\u{202f}'], " ");
    let rows = parse_literal(&text)?.map_or_else(|| parse_table(&text, weights), Ok)?;
    let (colours, values) = (rows.len(), parse_entries(&rows, weights)?);
    rows.iter().try_for_each(|row| check_shape(row.line, colours, row.cells.len()))?;
    let rule =
        ChaseRule::from_weights(colours, &values).map_err(|error| FileError::new(None, error))?;
    let to_binary = |i, j| 2.0 * rule.weight(i, j) - 1.0;
    Ok(if weights { rule } else { ChaseRule::from_fn(colours, Kind::Binary, to_binary) })
}

/// Parses every cell, row by row. Without `weights`, each must be 0 or 1.
fn parse_entries(rows: &[Row], weights: bool) -> Result<Vec<f32>, FileError> {
    let cells = rows.iter().flat_map(|row| row.cells.iter().map(|cell| (row.line, cell)));
    let has_decimal_commas = !cells.clone().any(|(_, cell)| cell.contains('.'))
        && cells.clone().any(|(_, cell)| cell.contains(',') && !may_group_thousands(cell));
    let parse_entry = |(line, cell): (usize, &String)| {
        let text = format_excerpt(cell);
        match parse_number(cell).filter(|value| value.is_finite()) {
            None if cell.is_empty() => bail!(line, "a cell is empty"),
            None => bail!(line, "{text} is not a finite number"),
            Some(value) if !weights && value != 0.0 && value != 1.0 => bail!(
                line,
                "{text} is neither 0 (attracted) nor 1 (repelled): for real numbers add --attraction \
                 if positive attracts, as in Particle Life, or --weights if positive repels"
            ),
            Some(_) if weights && cell.contains(',') && !has_decimal_commas => bail!(
                line,
                "the comma in {text} is ambiguous: use a decimal point and no thousands separator"
            ),
            Some(value) => Ok(value),
        }
    };
    cells.map(parse_entry).collect()
}

fn may_group_thousands(cell: &str) -> bool {
    let parts = cell.trim_start_matches(|c: char| !c.is_ascii_digit()).split_once(',');
    parts.is_some_and(|(high, low)| !high.starts_with('0') && high.len() <= 3 && low.len() == 3)
}
