//! `bonded-3-45-10-42-42-20-25-37`, and the ParticleAutomataJS link that ends in those numbers.

use std::fmt;
use std::str::FromStr;

use super::rule::{BASE, BondedRule, check_colour_count};
use crate::error::ensure;
use crate::text::report_syntax;
use crate::{ChaseRule, RuleError};

/// The article's rule: its name and its text.
const FLOATING_LIFE: (&str, &str) = ("floating-life", "bonded-3-45-10-42-42-20-25-37");

const PAGE_URL: &str = "https://artemonigiri.github.io/ParticleAutomataJS/";
/// The number of colours in the page's palette.
const MAX_PAGE_COLOURS: usize = 9;

impl BondedRule {
    /// The article's rule, whose colours are red, beige and blue.
    pub fn floating_life() -> Self {
        FLOATING_LIFE.1.parse().expect("the text is a rule")
    }

    /// Whether `text` has a bonded rule's prefix or a link's `#`, even if it fails to parse.
    pub fn has_family_syntax(text: &str) -> bool {
        let text = text.trim().to_ascii_lowercase();
        ["bonded", "floating"].iter().any(|prefix| text.starts_with(prefix)) || text.contains('#')
    }

    /// Returns the rule's name, if it has one.
    pub fn find_name(&self) -> Option<&'static str> {
        (*self == Self::floating_life()).then_some(FLOATING_LIFE.0)
    }

    /// The rule's ParticleAutomataJS link, if it has at most 9 colours.
    pub fn to_link(&self) -> Option<String> {
        (self.colours() <= MAX_PAGE_COLOURS)
            .then(|| format!("{PAGE_URL}#{}", self.format_numbers()))
    }

    fn format_numbers(&self) -> String {
        let colours = self.colours();
        let matrix: Vec<u8> = self.matrix().weights().iter().map(|w| (w + 1.0) as u8).collect();
        let digits = [self.limits(), &matrix, self.pair_limits()].concat();
        let append_digit = |number: u64, &digit: &u8| number * u64::from(BASE) + u64::from(digit);
        let rows = digits
            .chunks(colours)
            .map(|row| format!("-{}", row.iter().rev().fold(0, append_digit)));
        std::iter::once(colours.to_string()).chain(rows).collect()
    }
}

impl ChaseRule {
    /// The rule's ParticleAutomataJS link, if it has at most 9 colours and only −1, 0 and +1.
    pub fn to_link(&self) -> Option<String> {
        // Limits of 0 would make everything repel, so it is the pair limits that forbid bonds.
        let (limits, pair_limits) = (vec![1; self.colours()], vec![0; self.weights().len()]);
        BondedRule::new(self, &limits, &pair_limits).ok()?.to_link()
    }
}

impl FromStr for BondedRule {
    type Err = RuleError;

    /// Parses rule text or a name in any letter case, or any link that ends in the numbers.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        let examples = "floating-life, bonded-3-45-10-42-42-20-25-37 or a link to those numbers";
        let create_error = || report_syntax(text, "bonded", examples);
        let lowercase = text.trim().to_ascii_lowercase();
        let expanded = if lowercase == FLOATING_LIFE.0 { FLOATING_LIFE.1 } else { &lowercase };
        // A separator before the `#` means several cells of a table, not one link.
        let link = expanded.split_once('#').filter(|(url, _)| !url.contains([',', ';', '|', '\t']));
        let fragment = link.map(|(_, fragment)| fragment);
        let numbers = fragment.or(expanded.strip_prefix("bonded-")).ok_or_else(create_error)?;
        let numbers: Vec<u64> = numbers
            .split('-')
            .map(str::parse)
            .collect::<Result<_, _>>()
            .map_err(|_| create_error())?;

        let colours = usize::try_from(numbers[0]).unwrap_or(usize::MAX);
        check_colour_count(colours)?;
        let (actual, expected) = (numbers.len(), 2 + 2 * colours);
        ensure!(actual == expected, "a {colours}-colour rule has {expected} numbers, got {actual}");
        let mut digits = Vec::new();
        for (row, &number) in numbers[1..].iter().enumerate() {
            let mut rest = number;
            for _ in 0..colours {
                digits.push((rest % u64::from(BASE)) as u8);
                rest /= u64::from(BASE);
            }
            ensure!(rest == 0, "{number} is too large: expected at most {colours} base-4 digits");
            let is_valid = !(1..=colours).contains(&row) || !digits[row * colours..].contains(&3);
            ensure!(is_valid, "matrix row {number} has a base-4 digit of 3, expected 0, 1 or 2");
        }
        let (limits, rest) = digits.split_at(colours);
        let (matrix, pair_limits) = rest.split_at(colours * colours);
        let weights: Vec<f32> = matrix.iter().map(|&digit| f32::from(digit) - 1.0).collect();
        Self::new(&ChaseRule::from_weights(colours, &weights)?, limits, pair_limits)
    }
}

impl fmt::Display for BondedRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("bonded-{}", self.format_numbers()))
    }
}

impl fmt::Debug for BondedRule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
