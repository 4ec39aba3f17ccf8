//! The rule of an ecosystem: the genomes of its founders.

use std::fmt;
use std::str::FromStr;

use strum::VariantArray;

use crate::error::ensure;
use crate::{ChaseRule, Kind, MAX_ECOSYSTEM_COLOURS, RuleError};

/// The ancestors of an ecosystem, which have one colour count and kind.
///
/// The text is `eco-` and chase rules joined by `+`. A rule without its number, such as `eco-n3r`,
/// `eco-n4t` or `eco-n3w`, means that the founders draw their genomes at random.
///
/// ```
/// let ancestors: rulespace_rules::Ancestors = "eco-n3r0+n3r36".parse()?;
/// assert_eq!((ancestors.colours(), ancestors.rules().len()), (3, 2));
/// # Ok::<(), rulespace_rules::RuleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ancestors {
    colours: usize,
    kind: Kind,
    rules: Vec<ChaseRule>,
}

impl Ancestors {
    /// The start of the text.
    pub const PREFIX: &str = "eco-";

    /// Founders that draw random genomes.
    pub fn from_random(colours: usize, kind: Kind) -> Result<Self, RuleError> {
        ensure!(
            (1..=MAX_ECOSYSTEM_COLOURS).contains(&colours),
            "an ecosystem has from 1 to {MAX_ECOSYSTEM_COLOURS} colours, got {colours}"
        );
        Ok(Self { colours, kind, rules: Vec::new() })
    }

    /// Founders in equal shares of `rules`. A rule that is repeated founds several lineages.
    pub fn from_rules(rules: Vec<ChaseRule>) -> Result<Self, RuleError> {
        let first =
            rules.first().ok_or_else(|| RuleError("expected an ancestor, got none".into()))?;
        let (colours, kind) = (first.colours(), first.kind());
        for other in &rules {
            ensure!(
                (other.colours(), other.kind()) == (colours, kind),
                "ancestors must have one colour count and kind, but {first} is a {colours}-colour \
                 {kind} rule and {other} is a {}-colour {} rule",
                other.colours(),
                other.kind()
            );
        }
        Ok(Self { rules, ..Self::from_random(colours, kind)? })
    }

    /// Parses the text after the prefix. The other arguments are those of [`ChaseRule::parse`].
    pub fn parse(text: &str, colours: Option<usize>, bare_kind: Kind) -> Result<Self, RuleError> {
        let text = text.trim().to_ascii_lowercase();
        for &kind in Kind::VARIANTS {
            let count = text.strip_prefix('n').and_then(|it| it.strip_suffix(kind.to_letter()));
            if let Some(count) = count.and_then(|count| count.parse().ok()) {
                return Self::from_random(count, kind);
            }
        }
        // A real weight may have a plus sign, so a rule ends only before the next one's `n`.
        let starts = text.match_indices("+n").map(|(index, _)| index + 1);
        let bounds = Vec::from_iter([0].into_iter().chain(starts).chain([text.len() + 1]));
        let parse_rule = |&[start, next]: &[usize; 2]| {
            ChaseRule::parse(&text[start..next - 1], colours, bare_kind)
        };
        Self::from_rules(bounds.array_windows().map(parse_rule).collect::<Result<_, _>>()?)
    }

    /// The colour count of every genome.
    pub fn colours(&self) -> usize {
        self.colours
    }

    /// The kind of every genome.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The founders' genomes. It is empty if they are random.
    pub fn rules(&self) -> &[ChaseRule] {
        &self.rules
    }

    /// Returns the largest magnitude among the weights of the founders and of any mutant.
    pub fn get_max_weight(&self) -> f32 {
        self.rules
            .iter()
            .flat_map(ChaseRule::weights)
            .fold(1.0, |max, weight| weight.abs().max(max))
    }

    /// Whether `text` is meant as a rule of this family, valid or not.
    pub fn has_family_syntax(text: &str) -> bool {
        text.trim()
            .get(..Self::PREFIX.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(Self::PREFIX))
    }
}

impl FromStr for Ancestors {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let body = if Self::has_family_syntax(text) { &text[Self::PREFIX.len()..] } else { text };
        Self::parse(body, None, Kind::Binary)
    }
}

impl fmt::Display for Ancestors {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = match self.rules.is_empty() {
            true => format!("n{}{}", self.colours, self.kind.to_letter()),
            false => Vec::from_iter(self.rules.iter().map(ToString::to_string)).join("+"),
        };
        formatter.pad(&format!("{}{body}", Self::PREFIX))
    }
}
