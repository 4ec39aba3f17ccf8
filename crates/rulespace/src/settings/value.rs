//! The values that a setting may take, and their canonical text.

use std::fmt;

use rulespace_particles::PairValues;
use serde_json::json;

pub(crate) const MAX_SIDE: f64 = 200_000.0;
pub(super) const MIN_LENGTH: f64 = 1e-6;
/// Speeds and forces are `f32`.
pub(super) const MAX_F32: f64 = 1e38;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Domain {
    Count(u64, u64),
    Between(f64, f64),
    NonNegative(f64),
    /// Above zero, and at most this.
    Positive(f64),
    Size,
    Choice(&'static [&'static str]),
    Shares,
    /// A number in this range for each pair of colours.
    Pairs(f64, f64),
}

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(crate) enum Value {
    Count(u64),
    Number(f64),
    Size([f64; 2]),
    /// A size with a depth.
    Volume([f64; 3]),
    Pairs(PairValues),
    Keyword(&'static str),
    /// Empty for equal shares.
    Shares(Vec<f64>),
}

impl Domain {
    pub fn parse(self, text: &str) -> Option<Value> {
        let text = text.trim().to_ascii_lowercase();
        // Adding zero turns -0 into 0.
        let parse_between = |text: &str, low: f64, high: f64| {
            text.trim().parse::<f64>().ok().filter(|x| (low..=high).contains(x)).map(|x| x + 0.0)
        };
        match self {
            Self::Count(low, high) => {
                let count = parse_between(&text.replace('_', ""), low as f64, high as f64)?;
                (count.fract() == 0.0).then_some(Value::Count(count as u64))
            }
            Self::Between(low, high) => parse_between(&text, low, high).map(Value::Number),
            Self::NonNegative(high) => parse_between(&text, 0.0, high).map(Value::Number),
            Self::Positive(high) => {
                parse_between(&text, f64::MIN_POSITIVE, high).map(Value::Number)
            }
            Self::Size => {
                let sides = text
                    .split(['x', '×', ':'])
                    .map(|side| parse_between(side, MIN_LENGTH, MAX_SIDE));
                match sides.collect::<Option<Vec<_>>>()?[..] {
                    [side] => Some(Value::Size([side; 2])),
                    [width, height] => Some(Value::Size([width, height])),
                    [width, height, depth] => Some(Value::Volume([width, height, depth])),
                    _ => None,
                }
            }
            Self::Pairs(low, high) => {
                let parse_row = |row: &str| -> Option<Vec<f64>> {
                    row.split([':', '_']).map(|entry| parse_between(entry, low, high)).collect()
                };
                let mut rows = text.split(['/', ';']).map(parse_row).collect::<Option<Vec<_>>>()?;
                if let [row] = &rows[..] {
                    rows = row.iter().map(|&entry| vec![entry]).collect();
                }
                PairValues::from_rows(rows).map(Value::Pairs)
            }
            Self::Choice(_) if text == "dead" => self.parse("walls"),
            Self::Choice(words) => {
                words.iter().find(|word| **word == text).map(|w| Value::Keyword(w))
            }
            Self::Shares if text == "equal" => Some(Value::Shares(Vec::new())),
            Self::Shares => {
                let shares =
                    text.split([':', '_', ',']).map(|share| parse_between(share, 0.0, 1e12));
                let shares: Vec<f64> = shares.collect::<Option<_>>()?;
                shares.iter().any(|&share| share > 0.0).then_some(Value::Shares(shares))
            }
        }
    }
}

/// Completes "must be …".
impl fmt::Display for Domain {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let format_bound = |x: f64| if x > 1e9 { format!("{x:e}") } else { x.to_string() };
        match *self {
            Self::Count(low, high) => write!(formatter, "a whole number from {low} to {high}"),
            Self::Between(low, high) => {
                write!(formatter, "a number from {low} to {}", format_bound(high))
            }
            Self::NonNegative(high) => {
                write!(formatter, "a number from 0 to {}", format_bound(high))
            }
            Self::Positive(high) => {
                write!(formatter, "a number above 0 and at most {}", format_bound(high))
            }
            Self::Size => {
                write!(formatter, "W, WxH or WxHxD, each from {MIN_LENGTH} to {MAX_SIDE}")
            }
            Self::Pairs(low, high) => write!(
                formatter,
                "a number from {low} to {high}, or one for each colour that moves (A:B), or a \
                 square matrix of them (A:B/C:D)"
            ),
            Self::Choice(words) => formatter.write_str(&words.join(" or ")),
            Self::Shares => {
                formatter.write_str("equal, or an amount for each colour, such as 2:1:1")
            }
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count(count) => count.fmt(formatter),
            Self::Number(number) => number.fmt(formatter),
            Self::Size([width, height]) if width == height => width.fmt(formatter),
            Self::Size([width, height]) => write!(formatter, "{width}x{height}"),
            Self::Volume([width, height, depth]) => write!(formatter, "{width}x{height}x{depth}"),
            Self::Pairs(values) => {
                let rows: Vec<_> = values.rows().iter().map(|row| join_numbers(row)).collect();
                formatter.write_str(&rows.join(if values.rows()[0].len() > 1 { "/" } else { "_" }))
            }
            Self::Keyword(word) => word.fmt(formatter),
            Self::Shares(shares) if shares.is_empty() => formatter.write_str("equal"),
            Self::Shares(shares) => formatter.write_str(&join_numbers(shares)),
        }
    }
}

/// A spreadsheet would take 2:1:1 for a time of day.
fn join_numbers(numbers: &[f64]) -> String {
    numbers.iter().map(f64::to_string).collect::<Vec<_>>().join("_")
}

impl Value {
    /// Returns the size with two or three `sides`.
    pub fn from_sides(sides: &[f64]) -> Self {
        sides.try_into().map_or_else(|_| Self::Size([sides[0], sides[1]]), Self::Volume)
    }

    /// Returns the sides of a size, and none for another value.
    pub fn get_sides(&self) -> &[f64] {
        match self {
            Self::Size(sides) => sides,
            Self::Volume(sides) => sides,
            _ => &[],
        }
    }

    pub fn to_json(&self) -> serde_json::Value {
        match self {
            Self::Count(count) => json!(count),
            Self::Number(number) => json!(number),
            Self::Size(size) => json!(size),
            Self::Volume(size) => json!(size),
            Self::Pairs(values) => match values.rows() {
                [row] => json!(row[0]),
                rows if rows[0].len() == 1 => json!(rows.concat()),
                rows => json!(rows),
            },
            Self::Shares(shares) if !shares.is_empty() => json!(shares),
            Self::Keyword(word @ ("true" | "false")) => json!(*word == "true"),
            Self::Keyword(_) | Self::Shares(_) => json!(self.to_string()),
        }
    }
}

/// Returns a JSON value as it would be typed after a flag.
pub(crate) fn to_argument(value: &serde_json::Value) -> String {
    match value {
        serde_json::Value::String(text) => text.clone(),
        serde_json::Value::Array(items) => {
            let separator = if items.iter().any(|item| item.is_array()) { "/" } else { ":" };
            items.iter().map(to_argument).collect::<Vec<_>>().join(separator)
        }
        other => other.to_string(),
    }
}
