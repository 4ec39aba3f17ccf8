//! A set of rules with its equivalence relation.

use num_bigint::BigUint;

use crate::{ChaseRule, Kind, PermutationGroup, SpaceError};

/// Conditions on the matrices of a space. The default keeps every matrix.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Filters {
    /// Keep only matrices that equal their transpose.
    pub symmetric: bool,
    /// Keep only matrices in which no two colours have equal rows and equal columns.
    pub twin_free: bool,
}

/// The binary or ternary rules of one colour count, partitioned into classes by permutations.
#[derive(Debug, Clone, PartialEq)]
pub struct Space {
    pub(crate) kind: Kind,
    /// The weight of each digit.
    pub(crate) weights: &'static [f32],
    pub(crate) filters: Filters,
    pub(crate) group: PermutationGroup,
}

impl Space {
    /// Creates the space under all colour permutations.
    pub fn new(colours: usize, kind: Kind, filters: Filters) -> Result<Self, SpaceError> {
        Self::with_group(PermutationGroup::all(colours)?, kind, filters)
    }

    /// Creates the space under the permutations of `group`.
    pub fn with_group(
        group: PermutationGroup,
        kind: Kind,
        filters: Filters,
    ) -> Result<Self, SpaceError> {
        if filters.twin_free && group.iter_subgroup().is_some() {
            return Err(SpaceError::RestrictedTwinFree);
        }
        Ok(Self { kind, weights: kind.get_digit_weights()?, filters, group })
    }

    /// The colour count of every rule.
    pub fn colours(&self) -> usize {
        self.group.colours()
    }

    /// The permutation group that defines the classes.
    pub fn group(&self) -> &PermutationGroup {
        &self.group
    }

    /// Returns the rule with `number`, which must be in range.
    pub(crate) fn decode_rule(&self, number: &BigUint) -> ChaseRule {
        ChaseRule::from_number(self.colours(), self.kind, number).expect("the number is in range")
    }

    /// Returns the number of values that an entry may take.
    pub(crate) fn get_base(&self) -> usize {
        self.weights.len()
    }
}
