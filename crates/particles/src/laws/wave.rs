//! An oscillating force: [Yashin's law](super::yashin), with outside contact
//!
//! ```text
//! s = w · sin(2π · d / wavelength + phase)
//! ```
//!
//! The sine is a polynomial, so it has the same bits on every device. Its error is below 10⁻⁶.

use std::f64::consts::TAU;
use std::sync::Arc;

use fearless_simd::{f32x16, prelude::*};

use super::yashin::{self, Yashin};
use crate::fixed_point::FixedPointScale;
use crate::kernel::kernel_law::KernelLaw;
use crate::kernel::tile_force::{ForcePass, TileForce, TilePairs};
use crate::pair_force::{KernelConstants, PairForce};
use crate::simd::is_below;
use crate::{Law, Physics, Weights};

/// The minimax coefficients of `y`, `y³`, `y⁵` and `y⁷` in `sin(2π·y)`, for `|y| ≤ 1/4`.
pub const SINE_COEFFICIENTS: [f32; 4] = [6.283_164, -41.337_143, 81.340_77, -70.993_43];

/// The factor on every force, by which the strength is divided. It keeps the force next to a zero
/// of the sine as far from underflow as Yashin's is.
pub const SINE_SCALE: f32 = (1 << 24) as f32;

/// The strength that gives the pace of Yashin's law, since the forces of successive shells cancel.
const CANCELLATION: f64 = 4.0;

#[derive(Clone, Copy)]
struct Force {
    yashin: KernelConstants,
    /// Turns in a kernel unit.
    frequency: f32,
    /// The phase of the equal cosine, in turns.
    phase: f32,
}

impl TileForce<0> for Force {
    #[inline(always)]
    fn evaluate_pairs<S: Simd>(&self, pairs: TilePairs<S, 0>) -> f32x16<S> {
        let TilePairs { squared, distance, weight, .. } = pairs;
        let turns = distance.mul_add_precise(self.frequency, self.phase);
        let y = 0.25 - (turns - turns.round_ties_even()).abs();
        let ([a, b, c, d], square) = (const { scale_coefficients() }, y * y);
        let sum = square.mul_add_precise(d, c).mul_add_precise(square, b);
        let sine = sum.mul_add_precise(square, a) * y;
        let [one, contact]: [f32x16<S>; 2] = [1.0.simd_into(y.simd), SINE_SCALE.simd_into(y.simd)];
        let falloff = Yashin.evaluate_pairs(&self.yashin, [squared, distance], one);
        falloff * is_below(squared, self.yashin.contact_squared).select(contact, weight * sine)
    }
}

const fn scale_coefficients() -> [f32; 4] {
    let [a, b, c, d] = SINE_COEFFICIENTS;
    [a * SINE_SCALE, b * SINE_SCALE, c * SINE_SCALE, d * SINE_SCALE]
}

/// Two periods end at the range, so the force is continuous there. Colours that repel at short
/// distances then form lattices with a spacing near half a wavelength.
pub(super) fn create_physics<const D: usize>() -> Physics<D> {
    let law = Law::Wave { wavelength: 50.0, phase: 0.0 };
    Physics { law, strength: CANCELLATION, ..yashin::create_physics() }
}

pub(super) fn get_contact<const D: usize>(physics: &Physics<D>) -> [f64; 2] {
    let [distance, force] = yashin::get_contact(physics);
    [distance, force / CANCELLATION]
}

pub(super) fn create_kernel_law<const D: usize>(
    physics: &Physics<D>,
    weights: &Weights,
    wavelength: f64,
    phase: f64,
) -> KernelLaw<D> {
    let force = Force {
        yashin: KernelConstants::new::<Yashin, D>(physics, weights.get_max_magnitude()),
        frequency: (FixedPointScale::new(physics).units[0] / wavelength) as f32,
        phase: (phase / TAU - 0.25).rem_euclid(1.0) as f32,
    };
    let sum_chunk = Arc::new(move |pass: ForcePass<D>| pass.run(force, []));
    let mut law = yashin::create_step(physics, weights, force.yashin, sum_chunk);
    law.force.constants.extend([force.frequency, force.phase]);
    law.update.strength /= SINE_SCALE;
    law
}
