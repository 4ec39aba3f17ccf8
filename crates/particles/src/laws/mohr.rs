//! The law of Tom Mohr's particle-life-app. With `r = d / range` below 1 and `β = core_radius`:
//!
//! ```text
//! f = 1 − r / β                            r < β
//! f = w · (1 − |2r − 1 − β| / (1 − β))     otherwise
//!
//! v = v · friction + F · range · strength · dt;   x += v · dt
//! ```
//!
//! Walls clamp the position and leave the velocity unchanged.

use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::fixed_point::FixedPointScale;
use crate::kernel::force_sum::VelocityUpdate;
use crate::kernel::integrator::{Integrator, Motion, WallRule, Walls};
use crate::kernel::kernel_law::{KernelForce, KernelLaw};
use crate::kernel::tile_force::{TileForce, TilePairs};
use crate::simd::is_below;
use crate::{Law, PairValues, Physics, Weights};

/// The factor on one pair's force that gives the default world the pace of Yashin's. The core is
/// soft, so many neighbours pull at once.
const EFFECTIVE_NEIGHBOURS: f64 = 8.0 / 3.0;

#[derive(Clone, Copy)]
struct Mohr {
    range: f32,
}

/// The weight includes the slope of the triangle. The coefficients are the core's radius and slope.
impl TileForce<2> for Mohr {
    #[inline(always)]
    fn evaluate_pairs<S: Simd>(&self, pairs: TilePairs<S, 2>) -> f32x16<S> {
        let TilePairs { distance, weight, coefficients: [core, core_slope], .. } = pairs;
        let zero = f32x16::splat(distance.simd, 0.0);
        let inverse = is_below(distance, self.range).select(1.0 / distance, zero);
        let gap = distance - core;
        let shape = gap.min(self.range - distance) * inverse;
        shape * gap.simd_lt(0.0).select(core_slope, weight)
    }
}

impl WallRule for Mohr {
    #[inline(always)]
    fn confine<S: Simd, const D: usize>(walls: &Walls<D>, motion: &mut Motion<S>) -> i32x16<S> {
        let Motion { from, displacement, .. } = *motion;
        from + displacement.max(-from).min(walls.load_size(from.simd) - from)
    }
}

/// The app's range, time step, friction and density. Its friction of 0.85 is for 1/60 s. Its
/// strength of 1 gives the same structures, but too slowly for a run of 10,000 steps.
pub(super) fn create_physics<const D: usize>() -> Physics<D> {
    Physics {
        law: Law::Mohr { core_radius: 0.3.into(), dt: 0.02 },
        range: 0.02,
        strength: 2.5,
        radius: 0.0015,
        friction: 0.822_815_967_3,
        max_speed: f64::INFINITY,
        ..Physics::from_size([if D == 2 { 0.14 } else { 0.08 }; D])
    }
}

pub(super) fn get_contact<const D: usize>(
    physics: &Physics<D>,
    core_radius: &PairValues,
    dt: f64,
) -> [f64; 2] {
    let distance = core_radius.get_max().max(0.1) * physics.range;
    [distance, EFFECTIVE_NEIGHBOURS * physics.range * physics.strength * dt * dt]
}

pub(super) fn create_kernel_law<const D: usize>(
    physics: &Physics<D>,
    weights: &Weights,
    core_radius: &PairValues,
    dt: f64,
) -> KernelLaw<D> {
    let range = physics.range / FixedPointScale::new(physics).units[0];
    let get_pair = |a, b| {
        // A core within one fixed-point unit of either limit would make a slope infinite.
        let core = core_radius.get(a, b) * range;
        let slope = 2.0 / (range - core).max(1.0);
        (f64::from(weights.get(a, b)) * slope, [core, -1.0 / core.max(1.0)])
    };
    let force = Mohr { range: range as f32 };
    let strength = (physics.range * physics.strength * dt) as f32;
    KernelLaw {
        force: KernelForce::new(force, &[force.range], weights.colours(), get_pair),
        update: VelocityUpdate { friction: physics.friction as f32, strength },
        integrator: Integrator { friction: 1.0, ..Integrator::without_speed_limit(physics) },
        move_chunk: Integrator::move_chunk::<Mohr>,
        is_force_first: true,
        has_skin: true,
    }
}
