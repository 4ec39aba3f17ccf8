//! One step of each law as the manual states it: every pair, in `f64`, with no neighbour lists.

use std::array::from_fn;
use std::f64::consts::TAU;

use rulespace_particles::{Boundary, Law, Particle, Physics, Weights, World};

use crate::reference::{check_modulated_steps, compute_offset, create_yashin_law};

/// Returns the force, and the distances at which it jumps.
fn compute_force<const D: usize>(
    physics: &Physics<D>,
    [row, column]: [usize; 2],
    weight: f64,
    distance: f64,
) -> (f64, Vec<f64>) {
    match &physics.law {
        Law::Mohr { core_radius, .. } => {
            let (r, beta) = (distance / physics.range, core_radius.get(row, column));
            let triangle = 1.0 - (2.0 * r - 1.0 - beta).abs() / (1.0 - beta);
            let force = if r < beta { 1.0 - r / beta } else { weight * triangle };
            (if r <= 1.0 { force } else { 0.0 }, Vec::new())
        }
        Law::CodeParade { min_radius, max_radius, flat_force } => {
            let (low, high) = (min_radius.get(row, column), max_radius.get(row, column));
            let force = if distance < 0.1 || distance > high {
                0.0
            } else if distance <= low {
                2.0 * low * (1.0 / (distance + 2.0) - 1.0 / (low + 2.0))
            } else if *flat_force {
                physics.strength * weight
            } else {
                let triangle = 1.0 - 2.0 * (distance - (low + high) / 2.0).abs() / (high - low);
                physics.strength * weight * triangle
            };
            (force, vec![0.1, low, high])
        }
        Law::Hunar { max_radius, .. } => {
            let radius = max_radius.get(row, column);
            (if distance < radius { weight } else { 0.0 }, vec![radius])
        }
        Law::Yashin | Law::Wave { .. } => unreachable!("these laws move first"),
    }
}

/// Returns the coordinate and the velocity along `axis` after a step with this `force`, and the
/// factor from a force to a velocity.
fn move_along_axis<const D: usize>(
    physics: &Physics<D>,
    axis: usize,
    [mut x, mut v]: [f64; 2],
    force: f64,
) -> [f64; 3] {
    let Physics { friction, strength, range, wall_margin: margin, .. } = *physics;
    let (size, has_walls) = (physics.size[axis], physics.boundary == Boundary::Walls);
    match physics.law {
        Law::Mohr { dt, .. } => {
            v = v * friction + force * range * strength * dt;
            x += v * dt;
            [if has_walls { x.clamp(0.0, size) } else { x }, v, range * strength * dt]
        }
        Law::CodeParade { .. } => {
            v += force;
            x += v;
            v *= friction;
            if has_walls && (x <= margin || x >= size - margin) {
                (x, v) = (x.clamp(margin, size - margin), -v);
            }
            [x, v, 1.0]
        }
        Law::Hunar { gravity, .. } => {
            let depth = (margin - x).max(0.0) - (x - size + margin).max(0.0);
            let wall_force = if has_walls { physics.wall_push * depth } else { 0.0 };
            v = v * friction + (force + wall_force + [0.0, gravity, 0.0][axis]) * strength;
            x += v;
            if has_walls && x < 0.0 {
                (x, v) = (-x, -v);
            }
            if has_walls && x >= size {
                (x, v) = (2.0 * size - x, -v);
            }
            [x, v, strength]
        }
        Law::Yashin | Law::Wave { .. } => unreachable!("these laws move first"),
    }
}

/// Compares particle `id` after a step with the reference, and returns the pairs that acted on it.
fn check_particle<const D: usize>(
    physics: &Physics<D>,
    weights: &Weights,
    (before, id): (&[Particle<D>], usize),
    after: &Particle<D>,
) -> usize {
    let (particle, mut sum, mut magnitude_sum, mut pair_count) = (before[id], [0.0; D], 0.0, 0);
    for other in before {
        let offset = compute_offset(physics, particle.position, other.position);
        let distance = offset.iter().map(|x| x * x).sum::<f64>().sqrt();
        if distance == 0.0 || distance > 1.001 * physics.range {
            continue;
        }
        let colours = [particle.colour, other.colour].map(usize::from);
        let weight = weights.get(colours[0], colours[1]).into();
        let (force, jumps) = compute_force(physics, colours, weight, distance);
        if jumps.iter().any(|jump| (distance - jump).abs() < 1e-6 * distance) {
            return 0;
        }
        sum = from_fn(|axis| sum[axis] + force * offset[axis] / distance);
        // The rounding of a distance moves the force by a share of its slope, not of its value.
        magnitude_sum += 1.0 + force.abs();
        pair_count += usize::from(force != 0.0);
    }
    let moved: [_; D] = from_fn(|axis| {
        let state = [particle.position[axis], particle.velocity[axis].into()];
        move_along_axis(physics, axis, state, sum[axis])
    });
    let error = compute_offset(physics, moved.map(|[x, ..]| x), after.position);
    for (axis, [_, velocity, factor]) in moved.into_iter().enumerate() {
        let speed = velocity.abs() + f64::from(particle.velocity[axis]).abs();
        let tolerance = 5e-7 * (speed + 2.0 * factor * (magnitude_sum + 1.0));
        let actual = f64::from(after.velocity[axis]);
        assert!((actual - velocity).abs() <= tolerance, "{id}: {actual} for {velocity}");
        let tolerance = tolerance * physics.law.get_time_step() + 1e-8 * physics.size[axis];
        assert!(error[axis].abs() <= tolerance, "{id}: {error:?} in {physics:?}");
    }
    pair_count
}

/// Compares each step of `world` with the reference step from the same state. Returns the number
/// of pairs that acted.
pub fn check_law_steps<const D: usize>(
    mut world: World<D>,
    weights: &Weights,
    step_count: usize,
) -> usize {
    let physics = world.physics().clone();
    if let Law::Wave { wavelength, phase } = physics.law {
        let yashin = create_yashin_law(&physics, weights);
        let law = |distance: f64, weight: f64| {
            yashin(distance, weight * (TAU * distance / wavelength + phase).sin())
        };
        // The rounding of the distance shifts the phase in proportion to the turns.
        let envelope =
            |distance: f64, weight| yashin(distance, weight) * (2.0 + 2.0 * distance / wavelength);
        return check_modulated_steps(world, law, Some(envelope), weights, step_count, 1);
    }
    let check_step = |_| {
        let before = world.particles();
        world.advance(1).unwrap();
        let after = world.particles().into_iter().enumerate();
        after.map(|(id, it)| check_particle(&physics, weights, (&before, id), &it)).sum::<usize>()
    };
    (0..step_count).map(check_step).sum()
}
