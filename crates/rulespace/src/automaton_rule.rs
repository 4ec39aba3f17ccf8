//! An automaton's rule, and the world that its Golly suffix asks for.

use std::fmt;

use rulespace_automata::{Boundary, ElementaryRule, Rule as CellRule, RuleError, Shape};

use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::settings::{Options, Value};

/// A Life-like or elementary rule. A suffix such as `:T100,100` sets the world of its runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AutomatonRule {
    pub(crate) rule: CellRule,
    shape: Option<Shape>,
}

impl AutomatonRule {
    /// Parses text that is, or resembles, an automaton's rule. Returns `None` for any other.
    pub(crate) fn parse(text: &str, family: Family) -> Option<Result<Self>> {
        let text = text.trim();
        if let (Family::Elementary, Ok(number)) = (family, text.parse()) {
            return Some(Ok(CellRule::Elementary(ElementaryRule(number)).into()));
        }
        let parsed = CellRule::parse(text);
        let is_automaton = match text.to_ascii_lowercase().as_bytes() {
            _ if text.contains('/') || matches!(family, Family::Life | Family::Elementary) => true,
            [b'b' | b's' | b'w', b'0'..=b'9', ..] => true,
            [b'n', b'0'..=b'9', ..] => false,
            other if !other.iter().any(u8::is_ascii_alphabetic) => false,
            _ => !matches!(parsed, Err(RuleError::Unknown(_))),
        };
        is_automaton
            .then(|| parsed.map(|(rule, shape)| Self { rule, shape }).map_err(Error::invalid))
    }

    pub(crate) fn family(self) -> Family {
        match self.rule {
            CellRule::Life(_) => Family::Life,
            CellRule::Elementary(_) => Family::Elementary,
        }
    }

    pub(crate) fn name(self) -> Option<&'static str> {
        if let CellRule::Life(rule) = self.rule { rule.get_name() } else { None }
    }

    /// Moves the suffix into `options`, which must not contradict it.
    pub(crate) fn split_suffix(self, options: &mut Options) -> Result<Self> {
        let Some(shape) = self.shape else { return Ok(self) };
        for (name, value) in convert_shape(shape) {
            let is_consistent = |given: &Value| match (given, &value, self.rule) {
                // A ring's size is usually given as its width alone.
                (Value::Size([a, b]), Value::Size([width, _]), CellRule::Elementary(_)) => {
                    a == width && (a == b || *b == 1.0)
                }
                _ => *given == value,
            };
            if let Some(given) = options.values.get(name).filter(|given| !is_consistent(given)) {
                bail!("{self} asks for {name} {value}, but {name} is set to {given}");
            }
            options.set(name, &value.to_string())?;
        }
        Ok(self.rule.into())
    }
}

impl From<CellRule> for AutomatonRule {
    fn from(rule: CellRule) -> Self {
        Self { rule, shape: None }
    }
}

impl fmt::Display for AutomatonRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.rule)?;
        let Some(shape) = self.shape else { return Ok(()) };
        let [width, height] = shape.get_size();
        let letter = if shape.boundary() == Boundary::Torus { 'T' } else { 'P' };
        write!(formatter, ":{letter}{width},{height}")
    }
}

/// Returns the settings that give `shape`.
pub(crate) fn convert_shape(shape: Shape) -> [(&'static str, Value); 2] {
    let boundary = if shape.boundary() == Boundary::Torus { "torus" } else { "walls" };
    [
        ("size", Value::Size(shape.get_size().map(|side| side as f64))),
        ("boundary", Value::Keyword(boundary)),
    ]
}
