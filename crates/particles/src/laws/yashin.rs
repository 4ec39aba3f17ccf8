//! Artem Yashin's inverse-square law, which is the default. For `d < range`:
//!
//! ```text
//! f = s / max(d², softening²)
//!
//! x += v;   v *= friction;   limit |v| to max_speed;   boundary;   v += F · strength
//! ```
//!
//! `s` is `w`, except in contact (`d < 2 · radius`), where it is the larger of 1 and the largest
//! magnitude among the rule's weights. Within `wall_margin` of a wall, `v` gains
//! `wall_push · strength` inward. Past it, the position is mirrored and `v *= −wall_bounce`.

use std::sync::Arc;

use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::kernel::force_sum::VelocityUpdate;
use crate::kernel::integrator::{Integrator, Motion, WallRule, Walls};
use crate::kernel::kernel_law::{KernelForce, KernelLaw, SumChunk};
use crate::kernel::tile_force::{ForcePass, TileForce, TilePairs};
use crate::pair_force::{ForceParameters, KernelConstants, PairForce, Pairs};
use crate::simd::{clamp_min, is_below};
use crate::{Physics, Weights};

/// The force of [this law](self), as a [`PairForce`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Yashin;

impl PairForce for Yashin {
    #[inline(always)]
    fn compute_force<S: Simd>(&self, pairs: Pairs<S>, parameters: &ForceParameters) -> f32x16<S> {
        let Pairs { distance, weight } = pairs;
        let contact_weight = f32x16::splat(distance.simd, parameters.max_weight.max(1.0));
        let softened = distance.max(parameters.softening);
        let is_contact = distance.simd_lt(parameters.contact_distance);
        is_contact.select(contact_weight, weight) / (softened * softened)
    }

    /// One division serves both particles. The weights are relative to the contact weight.
    #[inline(always)]
    fn evaluate_pairs<S: Simd>(
        &self,
        constants: &KernelConstants,
        [squared, distance]: [f32x16<S>; 2],
        weight: f32x16<S>,
    ) -> f32x16<S> {
        let one = f32x16::splat(squared.simd, 1.0);
        let softened = clamp_min(squared, constants.softening_squared);
        let falloff = constants.apply_cutoff(squared, one / (softened * distance));
        falloff * is_below(squared, constants.contact_squared).select(one, weight)
    }

    fn get_divisors(max_weight: f32, length_unit: f64) -> (f32, f64) {
        (max_weight.max(1.0), length_unit * length_unit)
    }
}

/// A [`PairForce`] with the constants of one world.
pub(crate) struct BoundForce<'a, F>(pub &'a F, pub KernelConstants);

impl<F> Clone for BoundForce<'_, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<F> Copy for BoundForce<'_, F> {}

impl<F: PairForce> TileForce<0> for BoundForce<'_, F> {
    #[inline(always)]
    fn evaluate_pairs<S: Simd>(&self, pairs: TilePairs<S, 0>) -> f32x16<S> {
        self.0.evaluate_pairs(&self.1, [pairs.squared, pairs.distance], pairs.weight)
    }
}

impl WallRule for Yashin {
    #[inline(always)]
    fn confine<S: Simd, const D: usize>(walls: &Walls<D>, motion: &mut Motion<S>) -> i32x16<S> {
        let Motion { from, displacement, .. } = *motion;
        let size = walls.load_size(from.simd);
        let is_near_low = displacement.simd_lt(walls.margin - from);
        let is_near_high = displacement.simd_gt(size - from - walls.margin);
        let (force, zero) = (f32x16::splat(from.simd, walls.force), f32x16::splat(from.simd, 0.0));
        let velocity =
            motion.velocity + (is_near_low.select(force, zero) - is_near_high.select(force, zero));

        let (is_low, is_high) = (displacement.simd_lt(-from), displacement.simd_gt(size - from));
        motion.velocity = (is_low | is_high).select(velocity * -walls.restitution, velocity);
        let to = from + displacement;
        is_low.select(-to, is_high.select(size + size - to, to))
    }
}

/// In the 3-D box a particle starts with about as many near neighbours as in the 2-D one. With
/// fewer, a gas would seem aligned.
pub(super) fn create_physics<const D: usize>() -> Physics<D> {
    Physics::from_size([if D == 2 { 400.0 } else { 210.0 }; D])
}

pub(super) fn get_contact<const D: usize>(physics: &Physics<D>) -> [f64; 2] {
    let distance = (2.0 * physics.radius).clamp(physics.range / 20.0, physics.range);
    [distance, physics.strength / distance.max(physics.softening).powi(2)]
}

pub(super) fn create_kernel_law<const D: usize>(
    physics: &Physics<D>,
    weights: &Weights,
) -> KernelLaw<D> {
    let constants = KernelConstants::new::<Yashin, D>(physics, weights.get_max_magnitude());
    let sum_chunk = move |pass: ForcePass<D>| {
        if const { D == 2 } {
            pass.run_on_every_level(BoundForce(&Yashin, constants));
        } else {
            pass.run(BoundForce(&Yashin, constants), []);
        }
    };
    create_step(physics, weights, constants, Arc::new(sum_chunk))
}

/// Returns this law's step around another force sum.
pub(crate) fn create_step<const D: usize>(
    physics: &Physics<D>,
    weights: &Weights,
    constants: KernelConstants,
    sum_chunk: SumChunk<D>,
) -> KernelLaw<D> {
    let KernelConstants { range_squared, contact_squared, softening_squared, .. } = constants;
    let get_weight = |a, b| weights.get(a, b) / constants.weight_divisor;
    KernelLaw {
        force: KernelForce {
            sum_chunk,
            weights: Weights::from_fn(weights.colours(), get_weight),
            coefficients: Vec::new(),
            constants: vec![range_squared, contact_squared, softening_squared],
        },
        update: VelocityUpdate { friction: 1.0, strength: constants.strength },
        integrator: Integrator::new(physics),
        move_chunk: Integrator::move_chunk::<Yashin>,
        is_force_first: false,
        has_skin: true,
    }
}
