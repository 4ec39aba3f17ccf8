//! One half of a step: move, apply friction and the speed limit, and apply the boundary.
//!
//! A vector holds the first two axes of one group and the last two of another. In 2-D those are
//! consecutive groups, `x y x y`. In 3-D they are the same group, `x y y z`.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*, u32x16};

use super::layout::{GROUP_SIZE, Group, TILE_SIZE};
use crate::fixed_point::{FixedPointScale, PERIOD};
use crate::{Boundary, Failure, Physics};

/// The largest `f32` that converts to an `i32`.
pub const MAX_DISPLACEMENT: f32 = 2_147_483_520.0;
/// Beyond this many periods in one step, a velocity no longer determines a position.
const MAX_PERIODS: f32 = 1e6;

/// The constants of motion. Lengths are in fixed-point units.
#[derive(Clone, Copy, Debug)]
pub struct Integrator<const D: usize> {
    /// The fixed-point units that a velocity of 1 covers in a step.
    pub inverse_units: [f32; D],
    /// Each axis's fixed-point unit, divided by that of x.
    pub aspect: [f32; D],
    /// The share of velocity kept after the move.
    pub friction: f32,
    /// The speed limit, in world units per step.
    pub max_speed: f32,
    /// The velocity along y that a step adds, under a law that has gravity.
    pub gravity: f32,
    /// The walls, or `None` on a torus.
    pub walls: Option<Walls<D>>,
}

/// The walls of a world. Lengths are in fixed-point units.
#[derive(Clone, Copy, Debug)]
pub struct Walls<const D: usize> {
    /// The coordinates of the walls opposite the origin.
    pub size: [i32; D],
    /// The distance within which a wall pushes.
    pub margin: i32,
    /// The velocity that a wall adds in a step. A law may multiply it by the depth in the margin.
    pub force: f32,
    /// The share of speed kept in a bounce.
    pub restitution: f32,
}

/// Sixteen coordinates in the middle of a move.
#[derive(Clone, Copy)]
pub(crate) struct Motion<S: Simd> {
    pub from: i32x16<S>,
    /// At most the size. Its sum with `from` may overflow, so compare it with differences instead.
    pub displacement: i32x16<S>,
    pub velocity: f32x16<S>,
}

/// What a law's walls and external forces do.
pub(crate) trait WallRule {
    /// Returns the velocity with which to move.
    #[inline(always)]
    fn add_external_forces<S: Simd, const D: usize>(
        _: &Integrator<D>,
        _position: i32x16<S>,
        velocity: f32x16<S>,
    ) -> f32x16<S> {
        velocity
    }

    /// Updates the velocity, and returns the new position, from 0 to the size.
    fn confine<S: Simd, const D: usize>(walls: &Walls<D>, motion: &mut Motion<S>) -> i32x16<S>;
}

/// A chunk's positions and velocities.
type State<'a, const D: usize> = (&'a mut [Group<u32, D>], &'a mut [Group<f32, D>]);
/// A chunk's reference positions and image flags.
type History<'a, const D: usize> = (&'a [Group<u32, D>], &'a mut [Group<i32, D>]);
/// [`Integrator::move_chunk`] for some [`WallRule`].
pub(crate) type MoveChunk<const D: usize> =
    fn(&Integrator<D>, Level, State<D>, History<D>) -> Result<f32, Failure>;

impl<const D: usize> Integrator<D> {
    pub(crate) fn new(physics: &Physics<D>) -> Self {
        let (scale, time_step) = (FixedPointScale::new(physics), physics.law.get_time_step());
        const { assert!(D == 2 || D == 3, "the dimension D must be 2 or 3") };
        let to_fixed = |length: f64| (length / scale.units[0]).round() as i32;
        Self {
            inverse_units: scale.units.map(|unit| (time_step / unit) as f32),
            aspect: scale.aspect,
            friction: physics.friction as f32,
            max_speed: physics.max_speed as f32,
            gravity: 0.0,
            walls: (physics.boundary == Boundary::Walls).then(|| Walls {
                size: physics.size.map(to_fixed),
                margin: to_fixed(physics.wall_margin),
                force: (physics.wall_push * physics.strength) as f32,
                restitution: physics.wall_bounce as f32,
            }),
        }
    }

    pub(crate) fn without_speed_limit(physics: &Physics<D>) -> Self {
        Self { max_speed: f32::INFINITY, ..Self::new(physics) }
    }

    /// Returns `gravity` in the lanes of y, and zero in the others.
    #[inline(always)]
    pub(crate) fn load_gravity<S: Simd>(&self, simd: S) -> f32x16<S> {
        let mut gravity = [0.0; D];
        gravity[1] = self.gravity;
        f32x16::load_array(simd, repeat_axes(gravity))
    }

    /// Returns the largest squared distance of a particle from its reference, in kernel units.
    pub(crate) fn move_chunk<R: WallRule>(
        &self,
        level: Level,
        state: State<D>,
        history: History<D>,
    ) -> Result<f32, Failure> {
        dispatch!(level, simd => self.move_groups::<_, R>(simd, state, history))
    }

    #[inline(always)]
    fn move_groups<S: Simd, R: WallRule>(
        self,
        simd: S,
        (positions, velocities): State<D>,
        (references, image_flags): History<D>,
    ) -> Result<f32, Failure> {
        let limits = self.walls.map_or([MAX_DISPLACEMENT; D], |walls| walls.size.map(|x| x as f32));
        let (mut max_squared, count) = (f32x16::splat(simd, 0.0), positions.len());
        // Equal lengths remove the bounds checks.
        let (velocities, image_flags) = (&mut velocities[..count], &mut image_flags[..count]);
        let references = &references[..count];
        let inverse_units = f32x16::load_array(simd, repeat_axes(self.inverse_units));
        let aspect = f32x16::load_array(simd, repeat_axes(self.aspect));
        for first in (0..count).step_by(4 / D) {
            let pair = [first, if D == 2 && first + 1 < count { first + 1 } else { first }];
            let from = u32x16::load_array(simd, load_pair(positions, pair));
            let velocity = f32x16::load_array(simd, load_pair(velocities, pair));
            let mut velocity = R::add_external_forces(&self, from.bitcast(), velocity);
            let mut images = i32x16::splat(simd, 0);
            let mut displacement = (velocity * inverse_units).round_ties_even();
            if displacement.abs().simd_le(repeat_axes(limits)).any_false() {
                // On a torus, remove the whole periods. Between walls the particle would escape.
                let periods = (displacement / PERIOD as f32).round_ties_even();
                if self.walls.is_some() || periods.abs().simd_le(MAX_PERIODS).any_false() {
                    return Err(Failure::Diverged);
                }
                images = periods.to_int();
                displacement = (displacement - periods * PERIOD as f32).min(MAX_DISPLACEMENT);
            }
            let displacement: i32x16<S> = displacement.to_int();

            velocity *= self.friction;
            let squared = compute_norm_squared::<S, D>(velocity);
            let is_fast = squared.simd_gt(self.max_speed * self.max_speed);
            if is_fast.any_true() {
                velocity = is_fast.select(velocity * (self.max_speed / squared.sqrt()), velocity);
            }

            let mut to = from + displacement.bitcast::<u32x16<S>>();
            if let Some(walls) = self.walls {
                let mut motion = Motion { from: from.bitcast(), displacement, velocity };
                to = R::confine(&walls, &mut motion).bitcast();
                velocity = motion.velocity;
            } else {
                // A true mask is −1: the flag gains the carry, less one for a negative displacement.
                images += displacement.simd_lt(0).to_vector() - to.simd_lt(from).to_vector();
                images += i32x16::load_array(simd, load_pair(image_flags, pair));
                store_pair(image_flags, pair, *images);
            }
            store_pair(positions, pair, *to);
            store_pair(velocities, pair, *velocity);

            let drift = to - u32x16::load_array(simd, load_pair(references, pair));
            let drift = drift.bitcast::<i32x16<S>>().to_float::<f32x16<S>>() * aspect;
            max_squared = max_squared.max(compute_norm_squared::<S, D>(drift));
        }
        Ok(max_squared.reduce_max())
    }
}

impl<const D: usize> Walls<D> {
    /// Returns the size along each lane's axis.
    #[inline(always)]
    pub(crate) fn load_size<S: Simd>(&self, simd: S) -> i32x16<S> {
        i32x16::load_array(simd, repeat_axes(self.size))
    }
}

#[inline(always)]
fn load_pair<T: Copy, const D: usize>(groups: &[Group<T, D>], [a, b]: [usize; 2]) -> [T; 16] {
    let blocks = [groups[a].0[0], groups[a].0[1], groups[b].0[D - 2], groups[b].0[D - 1]];
    std::array::from_fn(|lane| blocks[lane / GROUP_SIZE][lane % GROUP_SIZE])
}

#[inline(always)]
fn store_pair<T: Copy, const D: usize>(
    groups: &mut [Group<T, D>],
    pair: [usize; 2],
    lanes: [T; 16],
) {
    groups[pair[0]].0[..2].as_flattened_mut().copy_from_slice(&lanes[..8]);
    groups[pair[1]].0[D - 2..].as_flattened_mut().copy_from_slice(&lanes[8..]);
}

/// Gives each lane the value for its axis.
#[inline(always)]
fn repeat_axes<T: Copy, const D: usize>(values: [T; D]) -> [T; TILE_SIZE] {
    let [a, b, c, d] = [values[0], values[1], values[D - 2], values[D - 1]];
    [a, a, a, a, b, b, b, b, c, c, c, c, d, d, d, d]
}

/// Computes each particle's squared norm, in all of its lanes.
#[inline(always)]
fn compute_norm_squared<S: Simd, const D: usize>(vectors: f32x16<S>) -> f32x16<S> {
    let (low, high) = (vectors * vectors).split();
    let swapped = (low.rotate_elements_left::<4>(), high.rotate_elements_left::<4>());
    let (sum, z) = (low + swapped.0, high.split().1);
    if D == 2 {
        low.combine(high) + swapped.0.combine(swapped.1)
    } else {
        sum.combine(sum) + f32x16::block_splat(z)
    }
}
