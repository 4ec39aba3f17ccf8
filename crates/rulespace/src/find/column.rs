//! One column of a table, stored compactly and without loss.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::io::Read;

/// The number of significant digits that survive any conversion to `f32` and back.
const MAX_FLOAT_DIGITS: usize = f32::DIGITS as usize;

pub(crate) enum Column {
    /// Every cell is the shortest text of an `f32`, or is empty and stored as NaN.
    Floats(Vec<f32>),
    /// The concatenated cells, and the offset at which each one ends.
    Text { text: String, ends: Vec<usize>, is_numeric: bool },
}

impl Column {
    fn new() -> Self {
        Self::Floats(Vec::new())
    }

    fn push_cell(&mut self, cell: &str) {
        match self {
            Self::Floats(values) => {
                if let Some(value) = parse_lossless_float(cell) {
                    return values.push(value);
                }
                let row_count = values.len();
                let text = Self::Text { text: String::new(), ends: Vec::new(), is_numeric: true };
                let floats = std::mem::replace(self, text);
                (0..row_count).for_each(|row| self.push_cell(&floats.get_cell(row)));
                self.push_cell(cell);
            }
            Self::Text { text, ends, is_numeric } => {
                *is_numeric = *is_numeric && (cell.is_empty() || parse_number(cell).is_some());
                text.push_str(cell);
                ends.push(text.len());
            }
        }
    }

    pub fn get_cell(&self, row: usize) -> Cow<'_, str> {
        match self {
            Self::Floats(values) if values[row].is_nan() => "".into(),
            Self::Floats(values) => values[row].to_string().into(),
            Self::Text { text, ends, .. } => {
                text[row.checked_sub(1).map_or(0, |previous| ends[previous])..ends[row]].into()
            }
        }
    }

    /// Returns the cell's value, rounded to `f32` if the column is stored so.
    pub fn get_number(&self, row: usize) -> Option<f64> {
        match self {
            Self::Floats(values) => (!values[row].is_nan()).then(|| values[row].into()),
            Self::Text { .. } => parse_number(&self.get_cell(row)),
        }
    }

    pub fn is_empty_at(&self, row: usize) -> bool {
        match self {
            Self::Floats(values) => values[row].is_nan(),
            Self::Text { .. } => self.get_cell(row).is_empty(),
        }
    }

    /// Whether every cell is a number or empty.
    pub fn is_numeric(&self) -> bool {
        !matches!(self, Self::Text { is_numeric: false, .. })
    }

    /// Returns a function that compares a row's cell with the number `literal`, as decimals.
    pub fn create_comparator(&self, literal: &str) -> impl Fn(usize) -> Option<Ordering> {
        let rounded: f32 = literal.parse().unwrap_or(f32::NAN);
        // A cell that equals the rounded literal may still differ from the literal.
        let tie = compare_numbers(&rounded.to_string(), literal).unwrap_or(Ordering::Equal);
        move |row| match self {
            Self::Floats(values) => Some(values[row].partial_cmp(&rounded)?.then(tie)),
            Self::Text { .. } => compare_numbers(&self.get_cell(row), literal),
        }
    }

    /// Compares a row's cells in two numeric columns. Returns `None` if either is empty.
    pub fn compare_cells(&self, other: &Self, row: usize) -> Option<Ordering> {
        match (self, other) {
            (Self::Floats(left), Self::Floats(right)) => left[row].partial_cmp(&right[row]),
            _ => compare_numbers(&self.get_cell(row), &other.get_cell(row)),
        }
    }

    /// Sorts `rows` stably by their cells, with empty cells last in either direction.
    pub fn sort_rows(&self, rows: &mut [usize], is_ascending: bool) {
        let get_key = |row| self.is_numeric().then(|| self.get_number(row)).flatten();
        let mut keyed: Vec<_> = (rows.iter())
            .map(|&row| (self.is_empty_at(row), get_key(row).unwrap_or(0.0), row))
            .collect();
        let compare_text = |a, b| match self {
            Self::Floats(_) => Ordering::Equal,
            Self::Text { is_numeric: false, .. } => self.get_cell(a).cmp(&self.get_cell(b)),
            Self::Text { .. } => {
                compare_numbers(&self.get_cell(a), &self.get_cell(b)).unwrap_or(Ordering::Equal)
            }
        };
        keyed.sort_by(|a, b| {
            let ordering = a.1.total_cmp(&b.1).then_with(|| compare_text(a.2, b.2));
            a.0.cmp(&b.0).then(if is_ascending { ordering } else { ordering.reverse() })
        });
        rows.iter_mut().zip(keyed).for_each(|(slot, (_, _, row))| *slot = row);
    }
}

/// Reads CSV, and returns its header, its columns and its number of rows.
pub(super) fn read_columns(table: impl Read) -> csv::Result<(Vec<String>, Vec<Column>, usize)> {
    let mut reader = csv::Reader::from_reader(table);
    let names: Vec<String> = reader.headers()?.iter().map(Into::into).collect();
    let mut columns: Vec<_> = names.iter().map(|_| Column::new()).collect();
    let (mut record, mut row_count) = (csv::StringRecord::new(), 0);
    while reader.read_record(&mut record)? {
        columns.iter_mut().zip(&record).for_each(|(column, cell)| column.push_cell(cell));
        row_count += 1;
    }
    Ok((names, columns, row_count))
}

/// Parses a decimal number. `inf` and `nan` are text, and a number past `f64` is infinite.
pub(super) fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| text.bytes().any(|byte| byte.is_ascii_digit()))
}

/// Compares two numbers. Natural numbers, such as rule numbers, are exact at any length.
fn compare_numbers(left: &str, right: &str) -> Option<Ordering> {
    let is_natural = |text: &str| !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit());
    if is_natural(left) && is_natural(right) {
        let [left, right] = [left, right].map(|text| text.trim_start_matches('0'));
        return Some((left.len(), left).cmp(&(right.len(), right)));
    }
    parse_number(left)?.partial_cmp(&parse_number(right)?)
}

/// Returns the `f32` that prints as `cell`, or NaN for an empty cell.
fn parse_lossless_float(cell: &str) -> Option<f32> {
    if cell.is_empty() {
        return Some(f32::NAN);
    }
    let digits = cell.strip_prefix('-').unwrap_or(cell).as_bytes();
    let has_point = digits.contains(&b'.');
    let is_plain = !matches!(digits, [] | [b'.', ..] | [b'0', b'0'..=b'9', ..])
        && !(has_point && matches!(digits, [.., b'0' | b'.']))
        && digits.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
    let significant = digits.iter().skip_while(|byte| matches!(byte, b'0' | b'.'));
    let digit_count = significant.filter(|&&byte| byte != b'.').count();
    let value: f32 = cell.parse().ok()?;
    (is_plain && digit_count <= MAX_FLOAT_DIGITS && (value.is_normal() || digit_count == 0))
        .then_some(value)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn create_column(cells: &[impl AsRef<str>]) -> Column {
        let mut column = Column::new();
        cells.iter().for_each(|cell| column.push_cell(cell.as_ref()));
        column
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::with_cases(2000)
        })]

        #[test]
        fn cells_read_back_unchanged(
            cells in prop::collection::vec(r"[-+]?[0-9]{0,8}(\.(0{0,50})[0-9]{0,7})?(e1)?", 1..3),
        ) {
            let column = create_column(&cells);
            for (row, cell) in cells.iter().enumerate() {
                prop_assert_eq!(&column.get_cell(row), cell);
            }
        }
    }

    #[test]
    fn comparisons_are_not_rounded_to_the_storage_type() {
        let column = create_column(&["0.1", ""]);
        assert!(matches!(column, Column::Floats(_)));
        let orderings = ["0.0999999999", "1e-1", "0.1000000001"]
            .map(|literal| column.create_comparator(literal)(0).map(|ordering| ordering as i8));
        assert_eq!(orderings, [Some(1), Some(0), Some(-1)]);
        assert_eq!(column.create_comparator("0")(1), None);

        let column = create_column(&["", "18446744073709551617", "9", "18446744073709551616"]);
        assert_eq!(column.create_comparator("18446744073709551616")(1), Some(Ordering::Greater));
        let mut rows = [0, 1, 2, 3];
        column.sort_rows(&mut rows, true);
        assert_eq!(rows, [2, 3, 1, 0]);
    }
}
