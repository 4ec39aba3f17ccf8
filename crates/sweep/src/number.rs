//! The number format of result files.

use std::borrow::Cow;

/// Formats `value` to six significant digits, with no exponent, trailing zeros or `-0`.
/// NaN and the infinities give an empty cell.
///
/// ```
/// use rulespace_sweep::format_number;
///
/// assert_eq!(format_number(2.0 / 3.0), "0.666667");
/// assert_eq!(format_number(1.5e-7), "0.00000015");
/// assert_eq!(format_number(12_345_678.0), "12345700");
/// assert_eq!(format_number(0.9999996), "1");
/// assert_eq!(format_number(-0.0), "0");
/// assert_eq!(format_number(f64::NAN), "");
/// ```
pub fn format_number(value: f64) -> String {
    format_digits(value, 6)
}

/// Rounds a number's text to `digit_count` significant digits, but never beyond the decimal point.
pub fn round_cell(cell: &str, digit_count: usize) -> Cow<'_, str> {
    match (cell.trim_start_matches('-').find('.'), parse_number(cell)) {
        (Some(integer_length), Some(value)) => {
            format_digits(value, digit_count.max(integer_length)).into()
        }
        _ => cell.into(),
    }
}

fn format_digits(value: f64, digit_count: usize) -> String {
    match parse_number(&format!("{value:.*e}", digit_count - 1)) {
        // Adding zero turns -0 into 0.
        Some(rounded) => (rounded + 0.0).to_string(),
        None => String::new(),
    }
}

pub fn format_optional(value: Option<f64>) -> String {
    value.map(format_number).unwrap_or_default()
}

pub fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_keeps_the_integer_part_and_empty_cells() {
        let cells = ["0.000254452", "-1.23456", "0.99971", "1234.56", "-1234.4", "123456", ""];
        let expected = ["0.000254", "-1.23", "1", "1235", "-1234", "123456", ""];
        assert_eq!(cells.map(|cell| round_cell(cell, 3)), expected);
    }
}
