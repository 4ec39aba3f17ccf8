//! The text form of a chase rule: `n3r105`, `n3t1234` or `n2w-1_0.5_1_-0.25`.

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;
use rulespace_input::format_excerpt;
use strum::VariantArray;

use crate::error::ensure;
use crate::rule::check_colour_count;
use crate::{ChaseRule, Kind, RuleError};

/// More digits than any rule number has. Longer text is too large whatever follows, so the rest
/// is ignored: parsing a big integer takes quadratic time.
const MAX_DIGITS: usize = 500;

impl ChaseRule {
    /// Parses rule text in any letter case. Given `colours`, it also parses a bare number as a rule
    /// of `bare_kind`, and rejects text with another colour count.
    pub fn parse(text: &str, colours: Option<usize>, bare_kind: Kind) -> Result<Self, RuleError> {
        let text = text.trim();
        if let Some(number) = parse_integer(text) {
            let advice = "add --colours N or write it like n3r105";
            let message =
                || format!("rule {} needs a number of colours: {advice}", format_excerpt(text));
            let colours = colours.ok_or_else(|| RuleError(message()))?;
            return Self::from_number(colours, bare_kind, &number);
        }
        let create_error = || report_syntax(text, "chase", "n3r105, n3t1234 or n2w-1_0.5_1_0");
        let (actual, kind, body) = split_rule_text(text).ok_or_else(create_error)?;
        check_colour_count(actual)?;
        let expected = colours.unwrap_or(actual);
        ensure!(actual == expected, "the rule has {actual} colours but --colours is {expected}");
        if kind != Kind::Real {
            return Self::from_number(actual, kind, &parse_integer(body).ok_or_else(create_error)?);
        }
        Self::from_weights(actual, &parse_reals(body, "weight")?)
    }
}

/// Returns the colour count, the kind and the text after the kind's letter.
fn split_rule_text(text: &str) -> Option<(usize, Kind, &str)> {
    let rest = text.strip_prefix(['n', 'N'])?;
    let (count, rest) =
        rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).filter(|&index| index > 0)?);
    let letter = rest.chars().next()?.to_ascii_lowercase();
    let kind = *Kind::VARIANTS.iter().find(|kind| kind.to_letter() == letter)?;
    Some((count.parse().ok()?, kind, &rest[1..]))
}

fn parse_integer(text: &str) -> Option<BigUint> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits = text.trim_start_matches('0');
    Some(digits[..digits.len().min(MAX_DIGITS)].parse().unwrap_or_default())
}

/// Parses a decimal number, whose sign may be a Unicode minus or an en dash.
pub(crate) fn parse_real(text: &str) -> Option<f32> {
    text.replace(['\u{2212}', '\u{2013}'], "-").parse().ok()
}

/// Parses finite numbers separated by underscores. Errors refer to each as `name`.
pub(crate) fn parse_reals(text: &str, name: &str) -> Result<Vec<f32>, RuleError> {
    let parse_finite = |token| {
        let message = || format!("{name} {} is not a finite 32-bit number", format_excerpt(token));
        parse_real(token).filter(|number| number.is_finite()).ok_or_else(|| RuleError(message()))
    };
    text.split('_').map(parse_finite).collect()
}

/// Creates the error for text that has none of the forms of a family's rules.
pub(crate) fn report_syntax(text: &str, family: &str, examples: &str) -> RuleError {
    RuleError(format!("{} is not a {family} rule such as {examples}", format_excerpt(text.trim())))
}

pub(crate) fn join_reals(numbers: &[f32]) -> String {
    numbers.iter().map(f32::to_string).collect::<Vec<_>>().join("_")
}

impl FromStr for ChaseRule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse(text, None, Kind::Binary)
    }
}

impl fmt::Display for ChaseRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = match self.to_number() {
            Some(number) => number.to_string(),
            None => join_reals(self.weights()),
        };
        formatter.pad(&format!("n{}{}{body}", self.colours(), self.kind().to_letter()))
    }
}

impl fmt::Debug for ChaseRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
