//! The labels of a table, whose rows and columns are each unlabelled, numbered or named.

use std::collections::HashSet;

use rulespace_input::{Row, format_excerpt};

use super::cells::{check_shape, is_number, is_title, join_cells, report_unexpected};
use super::error::{FileError, bail};
use crate::limits::MAX_COLOURS;

const AMBIGUOUS: &str = "cannot tell whether the numbers along the edge are labels or entries: \
    name the colours along both edges, or add the missing entries";

/// Returns the line of the header, if it determines the column order, and the entries in the order
/// of the colours. `columns` are the indices of the numbers in each row of `body`.
pub(super) fn remove_labels(
    above: &[Row],
    body: &[Row],
    mut columns: Vec<usize>,
    weights: bool,
) -> Result<(Option<usize>, Vec<Row>), FileError> {
    let mut rows: Vec<&Row> = body.iter().collect();
    let is_ascending = |labels: &[&str]| sort_indices(labels).is_some_and(|i| i.is_sorted());
    let are_not_entries = |labels: &[&str]| !weights && labels.contains(&"2");

    // Column numbers are a surplus first row of the body. Any other header is above the body.
    let top = select_cells(&body[0], &columns);
    let has_corner = body[0].iter_values().all(|cell| is_number(cell) || is_index_name(cell));
    let is_index =
        is_ascending(&top) && has_corner || sort_indices(&top).is_some() && are_not_entries(&top);
    let header = match is_index && top.len() > 1 && rows.len() == top.len() + 1 {
        true => Some(rows.remove(0)),
        false => above.iter().rfind(|row| row.iter_values().count() >= rows.len()),
    };

    // Row numbers are a surplus first column.
    let side: Vec<&str> = rows.iter().map(|row| row.get_cell(columns[0])).collect();
    let row_order = sort_indices(&side).filter(|_| columns.len() == side.len() + 1);
    let label_column = row_order.as_ref().map(|_| columns.remove(0));
    let names = header.map(|header| select_names(header, &columns)).unwrap_or_default();
    if let Some((order, column)) = row_order.zip(label_column) {
        // A matrix without its last row or its first entry has the same shape.
        let is_numbered = sort_indices(&names).is_some();
        let has_header = header.is_some_and(|header| match header.get_cell(column) {
            "" if header.iter_values().count() != names.len() => false,
            "" if is_numbered => side.len() > 2 || (names == side && order.is_sorted()),
            "" => !names.iter().any(|name| is_number(name)),
            corner => is_numbered && is_index_name(corner),
        });
        if !has_header && !are_not_entries(&side) {
            bail!(header.filter(|_| is_numbered).unwrap_or(&body[0]).line, "{AMBIGUOUS}");
        }
        rows = order.into_iter().map(|index| rows[index]).collect();
    } else if header.is_none()
        && top.len() > 2
        && top[1..] == side[1..]
        && top[1..].contains(&"2")
        && is_ascending(&top[1..])
    {
        bail!(body[0].line, "{AMBIGUOUS}");
    }

    // A header with a corner of several words is longer than the rows.
    let last_names = header.map(|header| select_last_values(header, columns.len()));
    let matched_order = match_names(&names, &rows).or_else(|| match_names(&last_names?, &rows));
    if matched_order.is_none() {
        check_text_cells(&rows, columns[0])?;
    }
    check_shape(rows[rows.len() - 1].line, rows.len(), columns.len())?;
    let column_order = matched_order.or_else(|| sort_indices(&names));
    match &column_order {
        Some(order) => columns = order.iter().map(|&index| columns[index]).collect(),
        None => check_unmatched_names(above, header, &rows, columns[0])?,
    }
    let extract_entries = |row: &Row| Row {
        line: row.line,
        cells: columns.iter().map(|&column| row.cells[column].clone()).collect(),
    };
    let header_line = column_order.and(header).map(|header| header.line);
    Ok((header_line, rows.into_iter().map(extract_entries).collect()))
}

fn select_cells<'a>(row: &'a Row, columns: &[usize]) -> Vec<&'a str> {
    columns.iter().map(|&column| row.get_cell(column)).collect()
}

fn select_last_values(row: &Row, count: usize) -> Vec<&str> {
    row.iter_values().skip(row.iter_values().count().saturating_sub(count)).collect()
}

/// Returns the header's cells above `columns`, or its last cells if it omits the corner, as R does.
fn select_names<'a>(header: &'a Row, columns: &[usize]) -> Vec<&'a str> {
    let names = select_cells(header, columns);
    if names.contains(&"") { select_last_values(header, columns.len()) } else { names }
}

/// Whether a corner cell is long enough to be a name rather than a mistyped entry such as `n/a`.
fn is_index_name(cell: &str) -> bool {
    cell.chars().filter(|c| c.is_alphabetic()).count() > 3
}

/// Returns the indices that sort `labels`, if they are two or more integers counting from 0 or 1.
pub(super) fn sort_indices(labels: &[&str]) -> Option<Vec<usize>> {
    let first = usize::from(!labels.contains(&"0"));
    let find_label = |number: usize| labels.iter().position(|label| label.parse() == Ok(number));
    let size = Some(labels.len()).filter(|size| (2..=MAX_COLOURS).contains(size))?;
    (first..first + size).map(find_label).collect()
}

fn normalise_name(name: &str) -> String {
    name.trim_end_matches(':').to_lowercase()
}

/// Returns the index in `names` of each row's name, if some column of `rows` holds all the names.
/// A name matches itself in any letter case, or else its only abbreviation or extension.
fn match_names(names: &[&str], rows: &[&Row]) -> Option<Vec<usize>> {
    if names.len() != rows.len() || names.len() > MAX_COLOURS {
        return None;
    }
    let names: Vec<String> = names.iter().copied().map(normalise_name).collect();
    let find_name = |label: &str| {
        let label =
            Some(normalise_name(label)).filter(|label| !label.is_empty() && !is_number(label))?;
        let mut similar = (0..names.len())
            .filter(|&index| label.starts_with(&names[index]) || names[index].starts_with(&label));
        let exact = names.iter().position(|name| *name == label);
        exact.or_else(|| similar.next().filter(|_| similar.next().is_none()))
    };
    (0..rows[0].cells.len()).find_map(|column| {
        let order: Vec<usize> =
            rows.iter().map(|row| find_name(row.get_cell(column))).collect::<Option<_>>()?;
        (0..names.len()).all(|index| order.contains(&index)).then_some(order)
    })
}

/// Checks that the text beside the entries is plain, and that all rows are named or none is.
fn check_text_cells(rows: &[&Row], first_column: usize) -> Result<(), FileError> {
    let is_plain = |cell: &str| is_number(cell) || (rows.len() > 1 && is_title(cell));
    let is_named = |row: &Row| row.cells[..first_column].iter().any(|cell| !cell.is_empty());
    let is_valid =
        |row: &Row| row.iter_values().all(is_plain) && is_named(row) == is_named(rows[0]);
    let invalid_row = rows.iter().find(|row| !is_valid(row));
    invalid_row.map_or(Ok(()), |row| Err(report_unexpected(row.line, &join_cells(row))))
}

/// Fails if the rows are named and a row above them appears to name the columns differently.
fn check_unmatched_names(
    above: &[Row],
    header: Option<&Row>,
    rows: &[&Row],
    first_column: usize,
) -> Result<(), FileError> {
    let text_cells = rows.iter().flat_map(|row| row.iter_values()).filter(|cell| !is_number(cell));
    let labels: HashSet<String> = text_cells.map(normalise_name).collect();
    let is_label = |cell: &&str| labels.contains(&normalise_name(cell));
    let repeats_labels = |row: &&Row| row.iter_values().filter(is_label).count() > 1;
    // Row names precede the entries or have no heading. Other text is a column of notes.
    let is_aligned = |header: &&Row| {
        let mut columns = (0..rows[0].cells.len()).filter(|&i| is_label(&rows[0].get_cell(i)));
        columns.any(|column| column < first_column || header.get_cell(column).is_empty())
            && header.iter_values().count() <= rows[0].iter_values().count()
            && is_title(&join_cells(header))
    };
    if let Some(row) = above.iter().rfind(repeats_labels).or(header.filter(is_aligned)) {
        let (text, hint) =
            (format_excerpt(&join_cells(row)), "if this line is a title, start it with #");
        bail!(row.line, "the column names {text} do not match the row names one to one ({hint})");
    }
    Ok(())
}
