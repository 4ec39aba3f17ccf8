//! A matrix in brackets, as in Python, NumPy, JSON, MATLAB and Julia: `file = title* literal`.

use std::sync::LazyLock;

use regex_lite::Regex;
use rulespace_input::Row;

use super::cells::{is_title, parse_number, report_unexpected};
use super::error::FileError;

/// Outside nested lists the first list needs two numbers, unlike a citation or R's `[1,]`.
const GRAMMAR: &str = r#"(?x)
    (?: \b (?: \w+ \. )* (?: array | asarray | [Mm]atrix | tensor | DataFrame ) \( \s* )?
    (?: \[ \s* (?<nested> (?: \[ [^\[\]]* \] [\s,;]* )+ ) \]
      | (?<flat> \[ \s* [-+−–\d.] [-+\d.eE]* [\s,;]+ [-+−–\d.] [^\[\]]* \]
          (?: [\s,;]* \[ [^\[\]]* \] )* ) )
    (?: \s* , \s* (?<dtype> dtype \s* = \s* [\w.'"]+ ) )? (?: [\s,]* \) )? [\s;]*"#;

static LITERAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(GRAMMAR).expect("a valid regex"));

/// Parses the rows of the literal in `text`, if there is one. Lines must end in LF.
pub(super) fn parse_literal(text: &str) -> Result<Option<Vec<Row>>, FileError> {
    let Some(captures) = LITERAL.captures(text) else { return Ok(None) };
    let [literal, lists] = [captures.get(0), captures.name("nested").or(captures.name("flat"))]
        .map(|group| group.expect("the group is part of every match"));
    let find_line = |offset: usize| text[..offset].matches('\n').count() + 1;
    let titles = text[..literal.start()].split_inclusive('\n');
    for ((title, source), line) in titles.zip(text.lines()).zip(1..) {
        // On the literal's own line, only `name =` or `name:` may precede it.
        let is_complete = title.ends_with('\n') || title.trim_end().ends_with(['=', ':']);
        if !(title.trim_start_matches('>').trim().is_empty() || is_complete && is_title(title)) {
            return Err(report_unexpected(line, source));
        }
    }
    if let Some(suffix) = text[literal.end()..].lines().next() {
        return Err(report_unexpected(find_line(literal.end()), suffix));
    }
    // MATLAB's single list has a row for each line or semicolon.
    let is_matlab =
        captures.name("flat").is_some_and(|flat| flat.as_str().matches('[').count() == 1);
    let row_ends: &[char] = if is_matlab { &[';', '\n', ']'] } else { &[']'] };
    let (mut rows, mut line) = (Vec::new(), find_line(lists.start()));
    for piece in lists.as_str().split_inclusive(row_ends) {
        let (gap, list) = piece.split_once('[').unwrap_or(("", piece));
        let list = list.trim_end_matches(|c| ",;] \t\n".contains(c));
        if !list.is_empty() || (!is_matlab && piece.ends_with(']')) {
            rows.push(Row { line: line + gap.matches('\n').count(), cells: split_cells(list) });
        }
        line += piece.matches('\n').count();
    }
    if let Some(dtype) = captures.name("dtype") {
        let mut values = rows.iter().flat_map(Row::iter_values).filter_map(parse_number);
        if !values.all(|value| is_representable(value, dtype.as_str())) {
            return Err(report_unexpected(find_line(dtype.start()), dtype.as_str()));
        }
    }
    Ok(Some(rows))
}

/// Whether conversion to the NumPy type `dtype` preserves `value`.
fn is_representable(value: f32, dtype: &str) -> bool {
    let is_signed_integer = dtype.contains("int") && !dtype.contains("uint");
    let is_float = dtype.contains("float") || dtype.contains("double");
    is_float || [0.0, 1.0].contains(&value) || (is_signed_integer && value == value.trunc())
}

/// Splits at commas and white space. Two consecutive commas enclose an empty cell.
fn split_cells(list: &str) -> Vec<String> {
    let cells = list.split(',').flat_map(|part| {
        let mut words = part.split_whitespace();
        std::iter::once(words.next().unwrap_or_default()).chain(words)
    });
    cells.map(str::to_owned).collect()
}
