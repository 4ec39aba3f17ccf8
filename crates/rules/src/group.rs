//! Groups of colour permutations.

use std::sync::Arc;

use crate::rule::check_colour_count;
use crate::{MAX_RESTRICTED_COLOURS, SpaceError};

/// The group of colour permutations under which rules are equivalent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PermutationGroup {
    colours: usize,
    /// The elements of a subgroup, concatenated, or `None` for the full symmetric group.
    subgroup: Option<Arc<[u8]>>,
}

impl PermutationGroup {
    /// Creates the full symmetric group.
    pub fn all(colours: usize) -> Result<Self, SpaceError> {
        check_colour_count(colours)?;
        Ok(Self { colours, subgroup: None })
    }

    /// Creates the subgroup that preserves `property(i, j)` for every pair of colours.
    ///
    /// A property of single colours ignores `j`:
    ///
    /// ```
    /// let shares = [2, 1, 1];
    /// let group = rulespace_rules::PermutationGroup::from_invariant(3, |i, _| shares[i])?;
    /// assert_eq!(group.count_elements(), 2);
    /// # Ok::<(), rulespace_rules::SpaceError>(())
    /// ```
    pub fn from_invariant<T: PartialEq>(
        colours: usize,
        property: impl Fn(usize, usize) -> T,
    ) -> Result<Self, SpaceError> {
        let all = Self::all(colours)?;
        if (1..colours).all(|colour| is_swap_invariant(colours, &property, 0, colour)) {
            return Ok(all);
        }
        if colours > MAX_RESTRICTED_COLOURS {
            return Err(SpaceError::RestrictedColours(colours));
        }
        let mut permutations = Vec::new();
        complete_permutation(colours, &property, &mut Vec::new(), &mut permutations);
        Ok(Self { colours, subgroup: Some(permutations.into()) })
    }

    /// The colour count.
    pub fn colours(&self) -> usize {
        self.colours
    }

    /// Counts the permutations, including the identity.
    pub fn count_elements(&self) -> u128 {
        self.iter_subgroup().map_or_else(
            || compute_factorial(self.colours),
            |permutations| permutations.len() as u128,
        )
    }

    /// Iterates over the elements, or returns `None` for the full symmetric group.
    pub(crate) fn iter_subgroup(&self) -> Option<impl ExactSizeIterator<Item = &[u8]>> {
        Some(self.subgroup.as_ref()?.chunks_exact(self.colours))
    }
}

/// Cannot overflow for a valid colour count: 32! is below 2^118.
pub(crate) fn compute_factorial(number: usize) -> u128 {
    (1..=number as u128).product()
}

/// Whether swapping colours `a` and `b` preserves a matrix.
pub(crate) fn is_swap_invariant<T: PartialEq>(
    colours: usize,
    entry: impl Fn(usize, usize) -> T,
    a: usize,
    b: usize,
) -> bool {
    entry(a, a) == entry(b, b)
        && entry(a, b) == entry(b, a)
        && (0..colours)
            .filter(|&other| other != a && other != b)
            .all(|other| entry(a, other) == entry(b, other) && entry(other, a) == entry(other, b))
}

/// Appends to `permutations` every completion of `permutation` that preserves `property`.
fn complete_permutation<T: PartialEq>(
    colours: usize,
    property: &impl Fn(usize, usize) -> T,
    permutation: &mut Vec<usize>,
    permutations: &mut Vec<u8>,
) {
    let position = permutation.len();
    if position == colours {
        return permutations.extend(permutation.iter().map(|&colour| colour as u8));
    }
    for colour in 0..colours {
        if permutation.contains(&colour) {
            continue;
        }
        permutation.push(colour);
        // A value that is unequal to itself, such as NaN, must not exclude the identity.
        let is_preserved = |i: usize, j: usize| {
            (permutation[i], permutation[j]) == (i, j)
                || property(permutation[i], permutation[j]) == property(i, j)
        };
        if (0..=position)
            .all(|other| is_preserved(position, other) && is_preserved(other, position))
        {
            complete_permutation(colours, property, permutation, permutations);
        }
        permutation.pop();
    }
}
