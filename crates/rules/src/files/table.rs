//! A matrix as a table: `file = title* [header] body title*`.
//!
//! The body is the largest run of rows that have their numbers in the same columns.

use rulespace_input::{Row, Separator, format_excerpt, parse_rows};

use super::cells::{has_adjacent_numbers, is_number, is_title, join_cells, report_unexpected};
use super::error::{FileError, bail};
use super::labels::{remove_labels, sort_indices};

/// Parses the entries of the table in `text`, with rows and columns in the order of the colours.
pub(super) fn parse_table(text: &str, weights: bool) -> Result<Vec<Row>, FileError> {
    let rows = split_table(text)?;
    let runs = rows.chunk_by(|a, b| find_numeric_columns(a).eq(find_numeric_columns(b)));
    let largest = runs.max_by_key(|run| run.len() * count_numbers(&run[0]));
    let Some(body) = largest.filter(|run| count_numbers(&run[0]) > 0) else {
        let text = format_excerpt(&rows.first().map(join_cells).unwrap_or_default());
        bail!(rows.first().map(|row| row.line), "expected a table of numbers, got {text}");
    };
    let (above, rest) = rows.split_at(rows.partition_point(|row| row.line < body[0].line));
    let below = &rest[body.len()..];
    let columns = find_numeric_columns(&body[0]).collect();
    below.first().map_or(Ok(()), |row| check_neighbour(row, &body[0]))?;
    let (header_line, entries) = remove_labels(above, body, columns, weights).or_else(|error| {
        // A malformed row ends the run, so it is the likelier cause.
        above.last().map_or(Ok(()), |row| check_neighbour(row, &body[0])).and(Err(error))
    })?;
    for row in above.iter().chain(below).filter(|row| Some(row.line) != header_line) {
        if !is_title(&join_cells(row)) || (entries.len() == 1 && count_numbers(row) > 0) {
            return Err(report_unexpected(row.line, &join_cells(row)));
        }
    }
    Ok(entries)
}

/// Splits `text` with the first of the separators that give the most rows of numbers.
fn split_table(text: &str) -> Result<Vec<Row>, FileError> {
    let spaced = text.replace('\t', " ");
    let split_rows = |separator| match separator {
        Separator::Spaces => parse_rows(&spaced, separator),
        _ => parse_rows(text, separator),
    };
    let separator = Separator::list_candidates(text).into_iter().rev().max_by_key(|&separator| {
        split_rows(separator).flatten().fold((0, 0), |(row_count, width), row| {
            let is_data = has_adjacent_numbers(row.iter_values());
            (row_count + usize::from(is_data), count_numbers(&row).clamp(width, 2))
        })
    });
    let mut rows: Vec<Row> =
        split_rows(separator.unwrap_or(Separator::Comma)).collect::<Result<_, _>>()?;
    if separator == Some(Separator::Spaces) {
        // The header's empty corner cell shows only as a deeper indentation above a longer row.
        let indents: Vec<_> =
            text.lines().map(|line| line.find(|c| c != ' ' && c != '\t')).collect();
        for index in 1..rows.len() {
            let (row, next) = (&rows[index - 1], &rows[index]);
            if row.cells.len() < next.cells.len() && indents[row.line - 1] > indents[next.line - 1]
            {
                rows[index - 1].cells.insert(0, String::new());
            }
        }
    }
    // R's `[1,]` and `[,1]` label the rows and columns that have no names.
    for cell in rows.iter_mut().flat_map(|row| &mut row.cells) {
        let index = cell.strip_circumfix("[,", "]").or(cell.strip_circumfix("[", ",]"));
        if index.is_some_and(is_number) {
            cell.clear();
        }
    }
    rows.retain(|row| row.iter_values().next().is_some());
    Ok(rows)
}

fn find_numeric_columns(row: &Row) -> impl Iterator<Item = usize> {
    (0..row.cells.len()).filter(|&column| is_number(&row.cells[column]))
}

fn count_numbers(row: &Row) -> usize {
    find_numeric_columns(row).count()
}

/// Fails if `row` is neither text nor a header but a malformed row like `body_row`.
fn check_neighbour(row: &Row, body_row: &Row) -> Result<(), FileError> {
    let (actual, expected) = (row.iter_values().count(), body_row.iter_values().count());
    let is_header =
        row.cells[0].is_empty() && sort_indices(&Vec::from_iter(row.iter_values())).is_some();
    let is_above = row.line < body_row.line;
    let is_text = actual > count_numbers(row) + 1 || (is_above && is_title(&join_cells(row)));
    if count_numbers(row) == 0 || (is_above && is_header) || (is_text && actual != expected) {
        return Ok(());
    }
    let mut cells = find_numeric_columns(body_row).map(|column| row.get_cell(column));
    match cells.find(|cell| !is_number(cell)) {
        Some(cell) if !cell.is_empty() => {
            bail!(row.line, "{} is not a finite number", format_excerpt(cell))
        }
        Some(_) if row.cells.len() >= body_row.cells.len() => bail!(row.line, "a cell is empty"),
        _ => {
            bail!(row.line, "expected {expected} cells as on line {}, got {actual}", body_row.line)
        }
    }
}
