//! The bonded rule type and its classes.

use std::cmp::Ordering;

use crate::error::ensure;
use crate::{ChaseRule, Class, Kind, MAX_BONDED_COLOURS, PermutationGroup, RuleError, SpaceError};

/// Limits, and every digit of the text, are below this.
pub(super) const BASE: u8 = 4;

/// An interaction matrix, with bond limits for each colour and for each ordered pair of colours.
///
/// Rules are ordered by colours and then entry by entry from the last, where an entry is compared
/// by its colour's limit (on the diagonal), its pair limit and its matrix digit. Under the same
/// limits, that is the order of the matrices.
///
/// ```
/// let rule: rulespace_rules::BondedRule = "floating-life".parse()?;
/// assert_eq!(rule.to_string(), "bonded-3-45-10-42-42-20-25-37");
/// assert_eq!(rule.limits(), [1, 3, 2]);
/// # Ok::<(), rulespace_rules::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BondedRule {
    /// Always ternary.
    matrix: ChaseRule,
    limits: Box<[u8]>,
    pair_limits: Box<[u8]>,
}

pub(super) fn check_colour_count(colours: usize) -> Result<(), RuleError> {
    let is_valid = (1..=MAX_BONDED_COLOURS).contains(&colours);
    ensure!(is_valid, "a bonded rule has from 1 to {MAX_BONDED_COLOURS} colours, got {colours}");
    Ok(())
}

impl BondedRule {
    /// The rule with a matrix of −1, 0 and +1, a limit for each colour, and pair limits row by row.
    pub fn new(matrix: &ChaseRule, limits: &[u8], pair_limits: &[u8]) -> Result<Self, RuleError> {
        let colours = matrix.colours();
        check_colour_count(colours)?;
        for weight in matrix.weights() {
            let is_ternary = [-1.0, 0.0, 1.0].contains(weight);
            ensure!(is_ternary, "a bonded rule's weights must be -1, 0 or 1, got {weight}");
        }
        let (actual, expected) = ((limits.len(), pair_limits.len()), (colours, colours * colours));
        ensure!(actual == expected, "expected {expected:?} limits and pair limits, got {actual:?}");
        let largest = limits.iter().chain(pair_limits).copied().max().unwrap_or(0);
        ensure!(largest < BASE, "a bond limit must be from 0 to 3, got {largest}");
        let matrix = ChaseRule::from_fn(colours, Kind::Ternary, |i, j| matrix.weight(i, j));
        Ok(Self { matrix, limits: limits.into(), pair_limits: pair_limits.into() })
    }

    /// The colour count.
    pub fn colours(&self) -> usize {
        self.limits.len()
    }

    /// The interaction matrix, as a ternary rule.
    pub fn matrix(&self) -> &ChaseRule {
        &self.matrix
    }

    /// The maximum number of bonds of a particle of each colour.
    pub fn limits(&self) -> &[u8] {
        &self.limits
    }

    /// Row by row, the maximum number of bonds from a particle of the row's colour to the column's.
    pub fn pair_limits(&self) -> &[u8] {
        &self.pair_limits
    }

    /// Returns the rule with `matrix` and the same limits.
    pub fn with_matrix(&self, matrix: &ChaseRule) -> Result<Self, RuleError> {
        Self::new(matrix, &self.limits, &self.pair_limits)
    }

    /// Finds the permutations that preserve the limits and `shares`, which may be empty.
    ///
    /// A [`Space`](crate::Space) under them holds the matrices for [`Self::with_matrix`]:
    ///
    /// ```
    /// use rulespace_rules::{BondedRule, Filters, Kind, Space};
    ///
    /// let group = BondedRule::floating_life().find_symmetry_group(&[])?;
    /// assert_eq!(Space::with_group(group, Kind::Binary, Filters::default())?.list_rules()?.count(), 512);
    /// # Ok::<(), rulespace_rules::SpaceError>(())
    /// ```
    pub fn find_symmetry_group(&self, shares: &[f64]) -> Result<PermutationGroup, SpaceError> {
        let colours = self.colours();
        PermutationGroup::from_invariant(colours, |i, j| {
            (self.limits[i], self.pair_limits[i * colours + j], shares.get(i))
        })
    }

    /// Finds the rule's class, permuting the limits together with the matrix.
    pub fn find_class(&self) -> Result<Class<Self>, SpaceError> {
        let colours = self.colours();
        let encoded =
            ChaseRule::from_fn(colours, Kind::Real, |i, j| self.encode_entry(i, j).into());
        let Class { canonical, size } = encoded.find_class()?;
        let get_digit =
            |i, j, exponent: u32| canonical.weight(i, j) as u8 / BASE.pow(exponent) % BASE;
        let weight = |i, j| f32::from(get_digit(i, j, 0)) - 1.0;
        let pairs =
            (0..colours * colours).map(|index| get_digit(index / colours, index % colours, 1));
        let canonical = Self {
            matrix: ChaseRule::from_fn(colours, Kind::Ternary, weight),
            limits: (0..colours).map(|i| get_digit(i, i, 2)).collect(),
            pair_limits: pairs.collect(),
        };
        Ok(Class { canonical, size })
    }

    /// Encodes the limit, pair limit and weight of an ordered pair of colours as three digits.
    fn encode_entry(&self, i: usize, j: usize) -> u8 {
        let limit = if i == j { self.limits[i] } else { 0 };
        let pair_limit = self.pair_limits[i * self.colours() + j];
        (limit * BASE + pair_limit) * BASE + (self.matrix.weight(i, j) + 1.0) as u8
    }

    fn iter_entries_reversed(&self) -> impl Iterator<Item = u8> {
        let colours = (0..self.colours()).rev();
        colours.clone().flat_map(move |i| colours.clone().map(move |j| self.encode_entry(i, j)))
    }
}

impl Ord for BondedRule {
    fn cmp(&self, other: &Self) -> Ordering {
        let compare_entries = || self.iter_entries_reversed().cmp(other.iter_entries_reversed());
        self.colours().cmp(&other.colours()).then_with(compare_entries)
    }
}

impl PartialOrd for BondedRule {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
