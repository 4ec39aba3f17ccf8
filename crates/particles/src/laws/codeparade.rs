//! The law of CodeParade's Particle-Life. With `lo = min_radius` and `hi = max_radius`, for
//! `0.1 ≤ d ≤ hi`:
//!
//! ```text
//! f = 2·lo · (1 / (d + 2) − 1 / (lo + 2))                       d ≤ lo
//! f = strength · w · (1 − 2·|d − (lo + hi) / 2| / (hi − lo))    otherwise
//! f = strength · w                                              otherwise, under flat_force
//!
//! v += F;   x += v;   v *= friction;   boundary
//! ```
//!
//! A particle within `wall_margin` of a wall is put at that distance from it, and `v` is negated
//! along that axis. The program has no `strength`: its weights are about ±0.06.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*};

use crate::fixed_point::FixedPointScale;
use crate::kernel::force_sum::VelocityUpdate;
use crate::kernel::integrator::{Integrator, Motion, WallRule, Walls};
use crate::kernel::kernel_law::{KernelForce, KernelLaw};
use crate::kernel::tile_force::{TileForce, TilePairs};
use crate::{Law, PairValues, Physics, Weights};

const MIN_DISTANCE: f64 = 0.1;
const SMOOTHING: f64 = 2.0;
/// The factor on one pair's peak force that gives the default world the pace of Yashin's.
const EFFECTIVE_NEIGHBOURS: f64 = 0.625;

#[derive(Clone, Copy)]
struct CodeParade {
    min_distance: f32,
    smoothing: f32,
    is_flat: bool,
}

/// The weight includes the slope of the triangle. The coefficients are `lo`, `hi` and
/// `−2·lo / (lo + 2)`, whose product with `(d − lo) / (d + 2)` is the force in the core.
impl TileForce<3> for CodeParade {
    #[inline(always)]
    fn evaluate_pairs<S: Simd>(&self, pairs: TilePairs<S, 3>) -> f32x16<S> {
        let TilePairs { distance, weight, coefficients: [low, high, core_scale], .. } = pairs;
        let (simd, smoothed) = (distance.simd, distance + self.smoothing);
        let is_in_range = distance.simd_ge(self.min_distance) & distance.simd_le(high);
        let inverse = is_in_range.select(1.0 / (distance * smoothed), f32x16::splat(simd, 0.0));
        let gap = distance - low;
        let triangle = gap.min(high - distance);
        let shape = mask32x16::splat(simd, self.is_flat).select(f32x16::splat(simd, 1.0), triangle);
        let is_core = gap.simd_le(0.0);
        is_core.select(gap, shape * smoothed) * inverse * is_core.select(core_scale, weight)
    }
}

impl WallRule for CodeParade {
    #[inline(always)]
    fn confine<S: Simd, const D: usize>(walls: &Walls<D>, motion: &mut Motion<S>) -> i32x16<S> {
        let Motion { from, displacement, velocity } = *motion;
        let size = walls.load_size(from.simd);
        let margin = (size >> 1).min(walls.margin);
        let (low, high) = (margin - from, size - margin - from);
        let is_outside = displacement.simd_le(low) | displacement.simd_ge(high);
        motion.velocity = is_outside.select(-velocity, velocity);
        from + displacement.max(low).min(high)
    }
}

/// The program's friction, its mean radii and the size of its weights. The density is higher, since
/// in the program most particles of a small world would be out of range of all others.
pub(super) fn create_physics<const D: usize>() -> Physics<D> {
    let (min_radius, max_radius) = (15.0.into(), 45.0.into());
    Physics {
        law: Law::CodeParade { min_radius, max_radius, flat_force: false },
        range: 45.0,
        friction: 0.95,
        strength: 0.06,
        max_speed: f64::INFINITY,
        wall_margin: 10.0,
        ..Physics::from_size([if D == 2 { 400.0 } else { 210.0 }; D])
    }
}

pub(super) fn get_contact<const D: usize>(
    physics: &Physics<D>,
    [min_radius, max_radius]: [&PairValues; 2],
) -> [f64; 2] {
    let range = max_radius.get_max();
    [min_radius.get_max().clamp(range / 10.0, range), EFFECTIVE_NEIGHBOURS * physics.strength]
}

pub(super) fn create_kernel_law<const D: usize>(
    physics: &Physics<D>,
    weights: &Weights,
    [min_radius, max_radius]: [&PairValues; 2],
    is_flat: bool,
) -> KernelLaw<D> {
    let unit = FixedPointScale::new(physics).units[0];
    let get_pair = |a, b| {
        let (low, high) = (min_radius.get(a, b), max_radius.get(a, b));
        let slope = if is_flat { 1.0 } else { 2.0 / ((high - low) / unit).max(1.0) };
        let weight = f64::from(weights.get(a, b)) * physics.strength * slope;
        (weight, [low / unit, high / unit, -2.0 * low / (low + SMOOTHING)])
    };
    let [min_distance, smoothing] = [MIN_DISTANCE, SMOOTHING].map(|length| (length / unit) as f32);
    let force = CodeParade { min_distance, smoothing, is_flat };
    let constants = [min_distance, smoothing, is_flat.into()];
    KernelLaw {
        force: KernelForce::new(force, &constants, weights.colours(), get_pair),
        update: VelocityUpdate { friction: 1.0, strength: 1.0 },
        integrator: Integrator::without_speed_limit(physics),
        move_chunk: Integrator::move_chunk::<CodeParade>,
        is_force_first: true,
        has_skin: true,
    }
}
