//! Counts and samples bonded rules by class. Seeded samples must never change.

use num_bigint::BigUint;
use rulespace_math::random::{create_generator, draw_below};

use super::rule::{BASE, BondedRule, check_colour_count};
use crate::count::{count_entry_orbits, find_cycle_lengths};
use crate::sample::{check_sample_size, draw_classes, draw_fixed_entries};
use crate::{Filters, Kind, Space, SpaceError};

/// Every binary or ternary matrix of some number of colours, under every choice of limits.
#[derive(Debug, Clone, PartialEq)]
pub struct BondedSpace {
    matrices: Space,
}

impl BondedSpace {
    /// Creates the space under all colour permutations.
    pub fn new(colours: usize, kind: Kind) -> Result<Self, SpaceError> {
        check_colour_count(colours)?;
        Ok(Self { matrices: Space::new(colours, kind, Filters::default())? })
    }

    /// Counts the rules, including every member of each class.
    pub fn count_rules(&self) -> BigUint {
        let colours = self.matrices.colours() as u32;
        self.matrices.count_matrices() * BigUint::from(BASE).pow(colours * (colours + 1))
    }

    /// Counts the classes.
    pub fn count_classes(&self) -> BigUint {
        let total: BigUint = self.compute_terms().into_iter().map(|(_, weight)| weight).sum();
        total / self.matrices.group.count_elements()
    }

    /// The canonical rules of `size` different classes, ascending. Every such set is equally likely.
    pub fn sample_rules(&self, size: usize, seed: u64) -> Result<Vec<BondedRule>, SpaceError> {
        check_sample_size(size, self.count_classes())?;
        draw_classes(
            self.compute_terms(),
            size,
            &mut create_generator(seed),
            |permutation, generator| {
                let matrix = self.matrices.draw_fixed_rule(permutation, generator);
                let mut draw_table = || {
                    draw_fixed_entries(permutation, false, || {
                        draw_below(BASE.into(), generator) as u8
                    })
                };
                let pair_limits = draw_table();
                // The diagonal of a fixed table is a fixed list.
                let limits: Vec<u8> =
                    draw_table().into_iter().step_by(permutation.len() + 1).collect();
                Ok(Some(BondedRule::new(&matrix, &limits, &pair_limits)?.find_class()?.canonical))
            },
        )
    }

    /// Burnside's terms for the matrices, times the limits that each permutation fixes.
    fn compute_terms(&self) -> Vec<(Vec<u8>, BigUint)> {
        let mut terms = self.matrices.compute_terms();
        for (permutation, weight) in &mut terms {
            let lengths = find_cycle_lengths(permutation);
            *weight *=
                BigUint::from(BASE).pow(count_entry_orbits(&lengths, false) + lengths.len() as u32);
        }
        terms
    }
}
