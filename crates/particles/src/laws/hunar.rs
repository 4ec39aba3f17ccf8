//! The law of hunar4321's `particle_life.html`. It has no repulsive core.
//!
//! ```text
//! f = w                                                     d < max_radius
//! W = wall_push · (max(m − x, 0) − max(x − size + m, 0))    on each axis, with m = wall_margin
//!
//! v = v · friction + (F + W + (0, gravity)) · strength;   x += v
//! ```
//!
//! Past a wall, the position is mirrored and `v` is negated along that axis. A torus has no `W`.

use fearless_simd::{f32x16, i32x16, prelude::*};

use crate::fixed_point::FixedPointScale;
use crate::kernel::force_sum::VelocityUpdate;
use crate::kernel::integrator::{Integrator, Motion, WallRule, Walls};
use crate::kernel::kernel_law::{KernelForce, KernelLaw};
use crate::kernel::tile_force::{TileForce, TilePairs};
use crate::{Law, PairValues, Physics, Weights};

/// With no core, a cluster vibrates around one point. This share of `max_radius` holds the vibration
/// of the default world's clusters, so that one which stays in place counts as still.
const CLUSTER_RADIUS: f64 = 0.36;

#[derive(Clone, Copy)]
struct Hunar;

/// The coefficient is `max_radius`.
impl TileForce<1> for Hunar {
    #[inline(always)]
    fn evaluate_pairs<S: Simd>(&self, pairs: TilePairs<S, 1>) -> f32x16<S> {
        let TilePairs { distance, weight, coefficients: [radius], .. } = pairs;
        distance.simd_lt(radius).select(1.0 / distance, f32x16::splat(distance.simd, 0.0)) * weight
    }
}

impl WallRule for Hunar {
    #[inline(always)]
    fn add_external_forces<S: Simd, const D: usize>(
        integrator: &Integrator<D>,
        position: i32x16<S>,
        mut velocity: f32x16<S>,
    ) -> f32x16<S> {
        if let Some(walls) = &integrator.walls {
            let high = position - walls.load_size(position.simd) + walls.margin;
            let depth: f32x16<S> = ((walls.margin - position).max(0) - high.max(0)).to_float();
            velocity = depth.mul_add_precise(walls.force, velocity);
        }
        velocity + integrator.load_gravity(position.simd)
    }

    #[inline(always)]
    fn confine<S: Simd, const D: usize>(walls: &Walls<D>, motion: &mut Motion<S>) -> i32x16<S> {
        let Motion { from, displacement, velocity } = *motion;
        let (size, to) = (walls.load_size(from.simd), from + displacement);
        let (is_low, is_high) = (displacement.simd_lt(-from), displacement.simd_ge(size - from));
        motion.velocity = (is_low | is_high).select(-velocity, velocity);
        is_low.select(-to, is_high.select(size + size - to, to))
    }
}

/// The program's radius, friction, strength and density, on a torus.
pub(super) fn create_physics<const D: usize>() -> Physics<D> {
    Physics {
        law: Law::Hunar { max_radius: 80.0.into(), gravity: 0.0 },
        range: 80.0,
        friction: 0.3,
        radius: 3.0,
        max_speed: f64::INFINITY,
        wall_margin: 40.0,
        wall_push: 0.1,
        ..Physics::from_size([if D == 2 { 410.0 } else { 260.0 }; D])
    }
}

pub(super) fn get_contact<const D: usize>(
    physics: &Physics<D>,
    max_radius: &PairValues,
) -> [f64; 2] {
    [CLUSTER_RADIUS * max_radius.get_max(), physics.strength]
}

pub(super) fn create_kernel_law<const D: usize>(
    physics: &Physics<D>,
    weights: &Weights,
    max_radius: &PairValues,
    gravity: f64,
) -> KernelLaw<D> {
    let unit = FixedPointScale::new(physics).units[0];
    let get_pair = |a, b| (weights.get(a, b).into(), [max_radius.get(a, b) / unit]);
    let gravity = (gravity * physics.strength) as f32;
    let mut integrator =
        Integrator { friction: 1.0, gravity, ..Integrator::without_speed_limit(physics) };
    if let Some(walls) = &mut integrator.walls {
        walls.force = (physics.wall_push * physics.strength * unit) as f32;
    }
    let [friction, strength] = [physics.friction, physics.strength].map(|value| value as f32);
    KernelLaw {
        force: KernelForce::new(Hunar, &[], weights.colours(), get_pair),
        update: VelocityUpdate { friction, strength },
        integrator,
        move_chunk: Integrator::move_chunk::<Hunar>,
        is_force_first: true,
        has_skin: false,
    }
}
