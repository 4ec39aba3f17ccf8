//! Chase rules: the interaction matrix between colours.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use num_bigint::BigUint;

use crate::error::ensure;
use crate::{Kind, MAX_COLOURS, RuleError};

/// An N×N matrix whose entry `[i][j]` is the force on colour `i` from colour `j`.
///
/// Rules are ordered by colours, then kind, then number. Real-valued rules compare as if their
/// weights were digits, the last entry being the most significant.
///
/// ```
/// let rule: rulespace_rules::ChaseRule = "n2r2".parse()?;
/// assert_eq!((rule.weight(0, 1), rule.weight(1, 0)), (1.0, -1.0));
/// # Ok::<(), rulespace_rules::RuleError>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct ChaseRule {
    colours: usize,
    kind: Kind,
    /// Finite and never negative zero, so that equal weights have equal bits.
    weights: Box<[f32]>,
}

pub(crate) fn check_colour_count(colours: usize) -> Result<(), RuleError> {
    ensure!(
        (1..=MAX_COLOURS).contains(&colours),
        "a rule has from 1 to {MAX_COLOURS} colours, got {colours}"
    );
    Ok(())
}

impl ChaseRule {
    /// The binary or ternary rule in whose number entry `[i][j]` is digit `i * colours + j`.
    pub fn from_number(colours: usize, kind: Kind, number: &BigUint) -> Result<Self, RuleError> {
        check_colour_count(colours)?;
        let values = kind.get_digit_weights()?;
        let entry_count = colours * colours;
        let mut digits = number.to_radix_le(values.len() as u32);
        ensure!(
            digits.len() <= entry_count,
            "rule number too large: the largest {colours}-colour {kind} rule is {}",
            BigUint::from(values.len()).pow(entry_count as u32) - 1u8
        );
        digits.resize(entry_count, 0);
        Ok(Self::from_fn(colours, kind, |i, j| values[usize::from(digits[i * colours + j])]))
    }

    /// The real-valued rule with these weights, row by row.
    pub fn from_weights(colours: usize, weights: &[f32]) -> Result<Self, RuleError> {
        check_colour_count(colours)?;
        let (actual, expected) = (weights.len(), colours * colours);
        ensure!(
            actual == expected,
            "a {colours}-colour rule needs {expected} weights, got {actual}"
        );
        for weight in weights {
            ensure!(weight.is_finite(), "expected a finite weight, got {weight}");
        }
        // Adding zero turns negative zero into zero.
        Ok(Self::from_fn(colours, Kind::Real, |i, j| weights[i * colours + j] + 0.0))
    }

    /// Returns the rule of `kind` with the same weights, each of which must be one that it allows.
    pub fn convert_kind(self, kind: Kind) -> Result<Self, RuleError> {
        let is_allowed = |weight| kind.get_digit_weights().map_or(true, |it| it.contains(weight));
        ensure!(self.weights.iter().all(is_allowed), "{self} has weights that no {kind} rule has");
        Ok(Self { kind, ..self })
    }

    /// Requires a valid colour count, and weights that are valid for `kind`.
    pub(crate) fn from_fn(
        colours: usize,
        kind: Kind,
        weight: impl Fn(usize, usize) -> f32,
    ) -> Self {
        let mut weights = Vec::with_capacity(colours * colours);
        for i in 0..colours {
            weights.extend((0..colours).map(|j| weight(i, j)));
        }
        Self { colours, kind, weights: weights.into() }
    }

    /// The colour count.
    pub fn colours(&self) -> usize {
        self.colours
    }

    /// Binary, ternary or real-valued.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The force on colour `i` from colour `j`: negative attracts and positive repels.
    ///
    /// # Panics
    /// If `i` or `j` is out of range.
    pub fn weight(&self, i: usize, j: usize) -> f32 {
        self.weights[i * self.colours..][..self.colours][j]
    }

    /// Every weight, row by row.
    pub fn weights(&self) -> &[f32] {
        &self.weights
    }

    /// The rule's number, unless it is real-valued.
    pub fn to_number(&self) -> Option<BigUint> {
        let values = self.kind.get_digit_weights().ok()?;
        let to_digit = |weight: &f32| values.partition_point(|value| value < weight) as u8;
        let digits: Vec<u8> = self.weights.iter().map(to_digit).collect();
        BigUint::from_radix_le(&digits, values.len() as u32)
    }

    /// Whether the matrix equals its transpose.
    pub fn is_symmetric(&self) -> bool {
        (0..self.colours).all(|i| (0..i).all(|j| self.weight(i, j) == self.weight(j, i)))
    }

    /// The groups of two or more colours with equal rows and equal columns, ascending.
    pub fn find_twins(&self) -> Vec<Vec<usize>> {
        let colours = 0..self.colours;
        let are_twins = |a, b| {
            colours.clone().all(|other| {
                self.weight(a, other) == self.weight(b, other)
                    && self.weight(other, a) == self.weight(other, b)
            })
        };
        let is_first_twin = |&a: &usize| {
            !(0..a).any(|b| are_twins(a, b)) && (a + 1..self.colours).any(|b| are_twins(a, b))
        };
        let collect_twins = |a| colours.clone().filter(|&b| are_twins(a, b)).collect();
        colours.clone().filter(is_first_twin).map(collect_twins).collect()
    }

    /// Returns the rule whose colour `i` is this rule's colour `permutation[i]`.
    pub fn permute_colours(&self, permutation: &[usize]) -> Result<Self, RuleError> {
        let colours = self.colours;
        let is_valid =
            permutation.len() == colours && (0..colours).all(|i| permutation.contains(&i));
        ensure!(is_valid, "expected a permutation of {colours} colours, got {permutation:?}");
        Ok(Self::from_fn(colours, self.kind, |i, j| self.weight(permutation[i], permutation[j])))
    }
}

impl Eq for ChaseRule {}

impl Hash for ChaseRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.colours, self.kind).hash(state);
        self.weights.iter().for_each(|weight| weight.to_bits().hash(state));
    }
}

impl Ord for ChaseRule {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.colours, self.kind).cmp(&(other.colours, other.kind)).then_with(|| {
            let pairs = self.weights.iter().zip(&other.weights).rev();
            pairs
                .map(|(a, b)| a.total_cmp(b))
                .find(|ordering| ordering.is_ne())
                .unwrap_or(Ordering::Equal)
        })
    }
}

impl PartialOrd for ChaseRule {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
