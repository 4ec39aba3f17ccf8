//! Uniform sampling of real-valued matrices.
//!
//! Published results cite their seeds, so the random words drawn and their use must never change.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use rulespace_math::random::{create_generator, draw_below};

use crate::rule::check_colour_count;
use crate::sample::{check_sample_size, draw_fixed_entries};
use crate::{ChaseRule, SpaceError};

/// Weights are multiples of the reciprocal of this, which keeps a rule's text short.
const STEPS_PER_UNIT: u32 = 1000;
/// The number of weights from −1 to 1.
pub(crate) const REAL_WEIGHT_COUNT: u32 = 2 * STEPS_PER_UNIT + 1;

/// Returns the `index`-th of those weights.
pub(crate) fn get_real_weight(index: u32) -> f32 {
    (index as f32 - STEPS_PER_UNIT as f32) / STEPS_PER_UNIT as f32
}

impl ChaseRule {
    /// Draws `size` different matrices, ascending, with each weight uniform from −1 to 1 in steps
    /// of 0.001. A smaller sample with the same seed is a subset.
    pub fn sample_real(
        colours: usize,
        symmetric: bool,
        size: usize,
        seed: u64,
    ) -> Result<Vec<Self>, SpaceError> {
        check_colour_count(colours)?;
        let entry_count = if symmetric { colours * (colours + 1) / 2 } else { colours * colours };
        check_sample_size(size, BigUint::from(REAL_WEIGHT_COUNT).pow(entry_count as u32))?;
        let (mut generator, mut rules) = (create_generator(seed), BTreeSet::new());
        let identity: Vec<u8> = (0..colours as u8).collect();
        while rules.len() < size {
            let draw_weight = || get_real_weight(draw_below(REAL_WEIGHT_COUNT, &mut generator));
            let weights = draw_fixed_entries(&identity, symmetric, draw_weight);
            rules.insert(Self::from_weights(colours, &weights)?);
        }
        Ok(rules.into_iter().collect())
    }
}
