//! Parsing rule strings.

use std::str::FromStr;

use rulespace_input::format_excerpt;

use super::elementary::ElementaryRule;
use super::life::LifeRule;
use crate::grid::{Boundary, Shape};

/// Names, in lower case without spaces or punctuation.
const NAMES: [(&str, &str); 20] = [
    ("life", "b3s23"),
    ("conway", "b3s23"),
    ("conwayslife", "b3s23"),
    ("gameoflife", "b3s23"),
    ("highlife", "b36s23"),
    ("seeds", "b2s"),
    ("replicator", "b1357s1357"),
    ("fredkin", "b1357s02468"),
    ("maze", "b3s12345"),
    ("mazectric", "b3s1234"),
    ("dayandnight", "b3678s34678"),
    ("daynight", "b3678s34678"),
    ("lifewithoutdeath", "b3s012345678"),
    ("34life", "b34s34"),
    ("2x2", "b36s125"),
    ("diamoeba", "b35678s5678"),
    ("morley", "b368s245"),
    ("move", "b368s245"),
    ("anneal", "b4678s35678"),
    ("coral", "b3s45678"),
];

/// A rule of either family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, strum::Display)]
pub enum Rule {
    /// Such as `B3/S23`.
    #[strum(transparent)]
    Life(LifeRule),
    /// Such as `W110`.
    #[strum(transparent)]
    Elementary(ElementaryRule),
}

/// Why a text is not a rule that can be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    /// The text is not recognisable as any automaton's rule.
    #[error("unsupported rule {}: expected a rule such as B3/S23, highlife or W110", format_excerpt(.0))]
    Unknown(String),
    /// The text is an unsupported or malformed rule; the second field says what is wrong.
    #[error("unsupported rule {}: {}", format_excerpt(.0), .1)]
    Unsupported(String, String),
}

impl Rule {
    /// Parses a rule, and the world that a Golly suffix such as `:T100,100` specifies.
    pub fn parse(text: &str) -> Result<(Self, Option<Shape>), RuleError> {
        let normalised = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let (body, suffix) = normalised.split_once(':').unwrap_or((&normalised, ""));
        let rule = if let Some(digits) = get_wolfram_digits(body) {
            let number = digits.parse().map_err(|_| create_error(text, "expected W0 to W255"))?;
            Self::Elementary(ElementaryRule(number))
        } else if let Some(rule) = parse_life(body) {
            Self::Life(rule)
        } else {
            let cause = describe_family(body).map(|cause| create_error(text, cause));
            return Err(cause.unwrap_or_else(|| RuleError::Unknown(text.trim().to_owned())));
        };
        // As in Golly, a suffix without a non-zero size is the unbounded plane.
        let is_bounded = !matches!(suffix.trim_end_matches(['0', ',']), "" | "t" | "p");
        let shape = is_bounded.then(|| rule.parse_suffix(suffix)).transpose();
        Ok((rule, shape.map_err(|cause| create_error(text, &cause.to_string()))?))
    }

    fn parse_suffix(self, suffix: &str) -> Result<Shape, Box<dyn std::error::Error>> {
        let unsupported = |name| Err(format!("the topology of {name} is not supported").into());
        let boundary = match suffix.chars().next() {
            Some('t') if suffix.contains(['+', '-']) => return unsupported("a shifted torus"),
            Some('t') => Boundary::Torus,
            Some('p') => Boundary::Walls,
            Some('k') => return unsupported("a Klein bottle"),
            Some('c') => return unsupported("a cross-surface"),
            Some('s') => return unsupported("a sphere"),
            _ => return Err("expected :T or :P as the suffix, then the width and height".into()),
        };
        let sides = &suffix[1..];
        let default_height = if matches!(self, Self::Life(_)) { sides } else { "1" };
        let (width, height) = sides.split_once([',', 'x']).unwrap_or((sides, default_height));
        match (width.parse(), height.parse()) {
            (Ok(0), Ok(_)) | (Ok(_), Ok(0)) => unsupported("an infinite strip or tube"),
            (Ok(width), Ok(height)) => Ok(Shape::new(width, height, boundary)?),
            _ => Err("expected a width and height in the suffix, as in :T100,100".into()),
        }
    }

    /// Returns the background state at `generation` under a B0 rule, or `None` under any other.
    ///
    /// Golly stores the cells that differ from it. It is always live with S8, and else alternates.
    pub(crate) fn get_golly_background(self, generation: u64) -> Option<bool> {
        let Self::Life(rule) = self else { return None };
        rule.apply(false, 0).then(|| rule.apply(true, 8) || generation % 2 == 1)
    }
}

fn create_error(text: &str, cause: &str) -> RuleError {
    RuleError::Unsupported(text.trim().to_owned(), cause.to_owned())
}

fn get_wolfram_digits(body: &str) -> Option<&str> {
    let digits = body.strip_prefix('w').or_else(|| body.strip_prefix("rule"))?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

fn parse_life(body: &str) -> Option<LifeRule> {
    let name = body.replace(['-', '_', '&', '\'', '’'], "");
    let body = NAMES.iter().find(|(known, _)| *known == name).map_or(body, |(_, rule)| rule);
    let (first, second) = match body.split_once(['/', '_']) {
        Some(halves) => halves,
        None if body.starts_with('b') => body.split_at(body.find('s').unwrap_or(body.len())),
        None if body.starts_with('s') => body.split_at(body.find('b').unwrap_or(body.len())),
        None => return None,
    };
    // Without letters, survivals come first.
    let births_first = first.starts_with('b') || second.starts_with('s');
    let (births, survivals) = if births_first { (first, second) } else { (second, first) };
    let counts = |half: &str, letter| {
        let mut digits = half.strip_prefix(letter).unwrap_or(half).chars();
        digits.try_fold(0, |counts, digit| Some(counts | 1 << digit.to_digit(9)?))
    };
    LifeRule::from_number(counts(births, 'b')? | counts(survivals, 's')? << 9)
}

/// Names the unsupported family that a rule belongs to.
fn describe_family(body: &str) -> Option<&'static str> {
    let parses_without = |set: &str| parse_life(&body.replace(|c| set.contains(c), "")).is_some();
    let has_field = |c| body.strip_prefix(c).is_some_and(|n| n.starts_with(char::is_numeric));
    let two_fields = body.rsplit_once('/').filter(|(rule, _)| rule.contains('/'));
    Some(if body.starts_with("map") {
        "MAP rules are not Life-like"
    } else if ["lifehistory", "lifesuper", "wireworld"].contains(&body) {
        "rules with more than two states are not Life-like"
    } else if !body.contains(char::is_numeric) {
        return None;
    } else if has_field('r') && body.contains(",c") {
        "Larger than Life rules are not Life-like"
    } else if has_field('g') || two_fields.and_then(|(rule, _)| parse_life(rule)).is_some() {
        "Generations rules are not Life-like"
    } else if body.ends_with('h') && parses_without("h") {
        "hexagonal rules are not Life-like"
    } else if body.ends_with('v') && parses_without("v") {
        "von Neumann rules are not Life-like"
    } else if parses_without("9") {
        "a cell has at most 8 neighbours"
    } else if parses_without("-cekainyqjrtwz") {
        "non-totalistic (Hensel) rules are not Life-like"
    } else {
        return None;
    })
}

impl LifeRule {
    /// Returns the rule's common name, such as "highlife".
    pub fn get_name(self) -> Option<&'static str> {
        self.iter_names().next()
    }

    /// Iterates over every name that parses as the rule, the common one first.
    pub fn iter_names(self) -> impl Iterator<Item = &'static str> {
        NAMES.iter().filter(move |(_, rule)| parse_life(rule) == Some(self)).map(|(name, _)| *name)
    }
}

impl FromStr for LifeRule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        match Rule::parse(text)? {
            (Rule::Life(rule), None) => Ok(rule),
            _ => Err(create_error(text, "expected a Life-like rule without a suffix")),
        }
    }
}
