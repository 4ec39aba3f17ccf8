//! The interface between a force law and the kernel.

use fearless_simd::{f32x16, prelude::*};

use crate::Physics;
use crate::fixed_point::FixedPointScale;
use crate::simd::is_below;

/// Added to every squared distance, so that coincident particles cause no division by zero.
pub const MIN_DISTANCE_SQUARED: f32 = 1e-9;

/// A central force between two particles, as a function of their distance and weight.
///
/// The kernel applies the cutoff at `range`, skips coincident particles and multiplies by
/// `strength`. Lanes that it skips may evaluate to anything, including NaN.
pub trait PairForce: Send + Sync {
    /// Computes the force on the first particle of each pair, in world units. Positive repels.
    ///
    /// Mark it `#[inline(always)]`, so that it is compiled for each instruction set. To get the
    /// same bits on all of them, use `mul_add_precise` and no approximate operation.
    fn compute_force<S: Simd>(&self, pairs: Pairs<S>, parameters: &ForceParameters) -> f32x16<S>;

    /// Computes force / distance on the first particle of each pair, with lengths in kernel units.
    /// A law of this crate may override it, with the next method, to save the conversions.
    #[doc(hidden)]
    #[inline(always)]
    fn evaluate_pairs<S: Simd>(
        &self,
        constants: &KernelConstants,
        [squared, distance]: [f32x16<S>; 2],
        weight: f32x16<S>,
    ) -> f32x16<S> {
        let is_skipped = squared.simd_le(MIN_DISTANCE_SQUARED);
        let pairs = Pairs { distance: distance * constants.length_unit, weight };
        let force = self.compute_force(pairs, &constants.parameters) * (1.0 / distance);
        constants.apply_cutoff(squared, is_skipped.select(f32x16::splat(force.simd, 0.0), force))
    }

    /// Returns the divisor of the weights that `evaluate_pairs` takes, and that of its result.
    #[doc(hidden)]
    fn get_divisors(_max_weight: f32, _length_unit: f64) -> (f32, f64) {
        (1.0, 1.0)
    }
}

/// Sixteen ordered pairs of particles, one in each SIMD lane.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pairs<S: Simd> {
    /// The distance between the two particles.
    pub distance: f32x16<S>,
    /// The rule's weight for the force on the first particle from the second.
    pub weight: f32x16<S>,
}

/// The parameters of the world that a force law may depend on, in world units.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ForceParameters {
    /// [`Physics::range`].
    pub range: f32,
    /// Twice [`Physics::radius`].
    pub contact_distance: f32,
    /// [`Physics::softening`].
    pub softening: f32,
    /// The largest magnitude among the rule's weights.
    pub max_weight: f32,
}

/// The same in kernel units. It is not exported, which keeps the hidden methods to this crate.
#[derive(Clone, Copy, Debug)]
pub struct KernelConstants {
    parameters: ForceParameters,
    length_unit: f32,
    pub(crate) range_squared: f32,
    pub(crate) contact_squared: f32,
    pub(crate) softening_squared: f32,
    pub(crate) weight_divisor: f32,
    /// Converts a result of `evaluate_pairs`, times the pair's offset, to a change of velocity.
    pub(crate) strength: f32,
}

impl KernelConstants {
    pub(crate) fn new<F: PairForce, const D: usize>(physics: &Physics<D>, max_weight: f32) -> Self {
        let (scale, contact) = (FixedPointScale::new(physics), 2.0 * physics.radius);
        let (weight_divisor, force_divisor) = F::get_divisors(max_weight, scale.units[0]);
        let [range, contact_distance, softening] =
            [physics.range, contact, physics.softening].map(|length| length as f32);
        Self {
            parameters: ForceParameters { range, contact_distance, softening, max_weight },
            length_unit: scale.units[0] as f32,
            range_squared: scale.to_squared(physics.range),
            contact_squared: scale.to_squared(contact),
            softening_squared: scale.to_squared(physics.softening),
            weight_divisor,
            strength: (physics.strength * f64::from(weight_divisor) / force_divisor) as f32,
        }
    }

    /// Zeroes the `values` of the pairs whose `squared` distance is out of range.
    #[inline(always)]
    pub(crate) fn apply_cutoff<S: Simd>(&self, squared: f32x16<S>, values: f32x16<S>) -> f32x16<S> {
        is_below(squared, self.range_squared).select(values, f32x16::splat(squared.simd, 0.0))
    }
}
