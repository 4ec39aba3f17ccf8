//! A list of rules: `file = entry* | title* header row*`, where the header has a cell `rule`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Display;

use rulespace_input::{Row, Separator, parse_rows, strip_comment};

use super::cells::join_cells;
use super::error::{FileError, bail};

/// The header must be among this many first rows.
const MAX_HEADER_ROW: usize = 100;

/// What surrounds the entry on a line of a plain list: quotes, and the separators of empty columns.
const PADDING: [char; 6] = [',', ';', '|', '"', ' ', '\t'];

/// The contents of a rule list.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleList<T> {
    /// The rules in file order, including duplicates.
    pub rules: Vec<T>,
    /// The selected columns from left to right. The `rule` column is never among them.
    pub columns: Vec<Column>,
}

/// A column of a rule table.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Column {
    /// The header cell, unquoted and trimmed.
    pub header: String,
    /// The distinct non-empty cells, unquoted and trimmed. A decimal comma is not converted.
    pub values: BTreeSet<String>,
}

/// Parses a plain list of rules, or a table with a `rule` column. Errors refer to `text` as `file`.
///
/// `parse_rule` parses one entry, and is also called on possible titles. `is_selected` receives
/// the header of each other column, and chooses those to return.
///
/// ```
/// use rulespace_rules::{ChaseRule, parse_rule_list};
///
/// let text = "seed;Rule;friction\n0;n3r105;0.9\n";
/// let list = parse_rule_list(text, "runs.csv", str::parse::<ChaseRule>, |name| name != "seed")?;
/// assert_eq!(list.rules[0].to_string(), "n3r105");
/// assert!(list.columns[0].header == "friction" && list.columns[0].values.contains("0.9"));
/// # Ok::<(), rulespace_rules::FileError>(())
/// ```
pub fn parse_rule_list<T, E: Display>(
    text: &str,
    file: &str,
    parse_rule: impl Fn(&str) -> Result<T, E>,
    is_selected: impl Fn(&str) -> bool,
) -> Result<RuleList<T>, FileError> {
    parse_text(text, parse_rule, is_selected)
        .map_err(|error| FileError { file: file.to_owned(), ..error })
}

fn parse_text<T, E: Display>(
    text: &str,
    parse_rule: impl Fn(&str) -> Result<T, E>,
    is_selected: impl Fn(&str) -> bool,
) -> Result<RuleList<T>, FileError> {
    let header = Header::find(text, |entry| parse_rule(entry).is_ok());
    let header_line = header.as_ref().map_or(0, |header| header.row.line);
    // A table of one column is a plain list, whose entries may contain commas.
    let table = header.filter(|header| header.row.cells.len() > 1);
    let names = table.as_ref().map_or(&[][..], |table| &table.row.cells);
    let is_kept = |name: &String| !is_rule_header(name) && is_selected(name);
    let mut values: Vec<_> = names.iter().map(|name| is_kept(name).then(BTreeSet::new)).collect();
    let mut rules = Vec::new();
    for row in parse_rows(text, table.as_ref().map_or(Separator::Tab, |table| table.separator)) {
        let row = row?;
        let entry = table.as_ref().map_or_else(|| Ok(extract_entry(&row)), |t| t.get_entry(&row));
        if row.line < header_line {
            // Above a header, digits alone are a year or a count rather than a rule number.
            let is_rule =
                |entry: String| entry.parse::<u64>().is_err() && parse_rule(&entry).is_ok();
            if is_rule(extract_entry(&row)) || entry.is_ok_and(is_rule) {
                bail!(row.line, "a rule is above the header on line {header_line}");
            }
            continue;
        }
        let entry = entry?;
        if row.iter_values().filter(|cell| is_rule_header(cell)).count() > 1 {
            bail!(row.line, "more than one column is named rule");
        } else if table.is_some() && is_rule_header(&entry) && row.cells != names {
            bail!(row.line, "this header differs from the header on line {header_line}");
        } else if row.line == header_line || is_rule_header(&entry) || entry.is_empty() {
            // Concatenated files repeat their header.
            continue;
        }
        let has_cells = table.is_none() && entry.contains([',', ';', '|', '\t']);
        let hint = match header_line == 0 && rules.is_empty() && entry.contains(' ') {
            true => " (if this line is a title, start it with #)",
            false if has_cells => " (expected one rule a line, or a column named rule)",
            false => "",
        };
        rules.push(parse_rule(&entry).or_else(|error| bail!(row.line, "{error}{hint}"))?);
        for (values, cell) in values.iter_mut().zip(row.cells) {
            if let Some(values) = values.as_mut().filter(|_| !cell.is_empty()) {
                values.insert(cell);
            }
        }
    }
    if rules.is_empty() {
        bail!(None, "no rules found");
    }
    let to_column = |(name, values): (&String, Option<_>)| {
        Some(Column { header: name.clone(), values: values? })
    };
    Ok(RuleList { rules, columns: names.iter().zip(values).filter_map(to_column).collect() })
}

fn is_rule_header(cell: &str) -> bool {
    cell.eq_ignore_ascii_case("rule")
}

/// Returns a whole line as one entry, without its padding and comment.
fn extract_entry(row: &Row) -> String {
    let line = row.cells.join("\t").replace(",#", ", #").replace(";#", "; #");
    strip_comment(&line).trim_matches(PADDING).to_owned()
}

struct Header {
    row: Row,
    rule_column: usize,
    separator: Separator,
}

impl Header {
    /// Finds the first row with a `rule` cell, under the separator that gives it the most cells.
    fn find(text: &str, is_rule: impl Fn(&str) -> bool) -> Option<Self> {
        let headers = Separator::list_candidates(text).into_iter().filter_map(|separator| {
            let rows: Vec<_> = parse_rows(text, separator).take(MAX_HEADER_ROW).flatten().collect();
            rows.iter().enumerate().find_map(|(index, row)| {
                let is_plural = join_cells(row).eq_ignore_ascii_case("rules");
                let is_name = |cell: &String| is_rule_header(cell) || is_plural && !cell.is_empty();
                let rule_column = row.cells.iter().position(is_name)?;
                let header = Self { row: row.clone(), rule_column, separator };
                // "Rule list" and "Rules" are titles unless a rule follows.
                let may_be_title = is_plural || separator == Separator::Spaces;
                let has_rule = |next| header.get_entry(next).is_ok_and(|entry| is_rule(&entry));
                (!may_be_title || rows.get(index + 1).is_some_and(has_rule)).then_some(header)
            })
        });
        headers.min_by_key(|Self { row, separator, .. }| {
            (row.line, *separator == Separator::Spaces, Reverse(row.cells.len()))
        })
    }

    fn get_entry(&self, row: &Row) -> Result<String, FileError> {
        let (actual, expected, line) = (row.cells.len(), self.row.cells.len(), self.row.line);
        if actual > expected || (actual < expected && self.separator == Separator::Spaces) {
            bail!(
                row.line,
                "expected {expected} cells as in the header on line {line}, got {actual}"
            );
        }
        match row.get_cell(self.rule_column) {
            "" => bail!(row.line, "the rule column is empty"),
            cell => Ok(strip_comment(cell).to_owned()),
        }
    }
}
