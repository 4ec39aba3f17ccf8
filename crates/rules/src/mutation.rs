//! Random rules, and random changes to one entry of a rule.
//!
//! Published results cite their seeds, so the random words drawn and their use must never change.

use rulespace_math::random::{Generator, draw_below};

use crate::real_sample::{REAL_WEIGHT_COUNT, get_real_weight};
use crate::rule::check_colour_count;
use crate::{ChaseRule, Kind, RuleError};

impl ChaseRule {
    /// Draws a matrix with independent, uniform entries. Real weights are those of
    /// [`Self::sample_real`].
    pub fn draw(colours: usize, kind: Kind, generator: &mut Generator) -> Result<Self, RuleError> {
        check_colour_count(colours)?;
        let weights: Vec<_> =
            (0..colours * colours).map(|_| draw_weight(kind, generator)).collect();
        Ok(Self::from_fn(colours, kind, |i, j| weights[i * colours + j]))
    }

    /// Returns this rule with one entry, chosen uniformly, drawn uniformly from its other values.
    pub fn mutate(&self, generator: &mut Generator) -> Self {
        let (colours, mut weights) = (self.colours(), self.weights().to_vec());
        let index = draw_below(weights.len() as u32, generator) as usize;
        while weights[index] == self.weights()[index] {
            weights[index] = draw_weight(self.kind(), generator);
        }
        Self::from_fn(colours, self.kind(), |i, j| weights[i * colours + j])
    }
}

fn draw_weight(kind: Kind, generator: &mut Generator) -> f32 {
    match kind.get_digit_weights() {
        Ok(weights) => weights[draw_below(weights.len() as u32, generator) as usize],
        Err(_) => get_real_weight(draw_below(REAL_WEIGHT_COUNT, generator)),
    }
}
