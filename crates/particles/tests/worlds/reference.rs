//! One step as the manual states it: every pair, in `f64`, with no neighbour lists.

use std::array::from_fn;

use rulespace_particles::{Boundary, Particle, Physics, Weights, World};

fn compute_norm<const D: usize>(vector: [f64; D]) -> f64 {
    vector.iter().map(|x| x * x).sum::<f64>().sqrt()
}

/// Returns the position and velocity after the move and the boundary condition.
fn move_particle<const D: usize>(
    physics: &Physics<D>,
    particle: &Particle<D>,
) -> ([f64; D], [f64; D]) {
    let mut position = from_fn(|axis| particle.position[axis] + f64::from(particle.velocity[axis]));
    let mut velocity = particle.velocity.map(|v| f64::from(v) * physics.friction);
    let speed = compute_norm(velocity);
    if speed > physics.max_speed {
        velocity = velocity.map(|v| v * physics.max_speed / speed);
    }
    for axis in 0..D {
        let (x, v, size) = (&mut position[axis], &mut velocity[axis], physics.size[axis]);
        if physics.boundary == Boundary::Torus {
            *x = x.rem_euclid(size);
            continue;
        }
        if *x < physics.wall_margin {
            *v += physics.wall_push * physics.strength;
        }
        if *x > size - physics.wall_margin {
            *v -= physics.wall_push * physics.strength;
        }
        if *x < 0.0 || *x > size {
            *x = if *x < 0.0 { -*x } else { 2.0 * size - *x };
            *v *= -physics.wall_bounce;
        }
    }
    (position, velocity)
}

/// Computes the minimum image of `a - b`.
pub fn compute_offset<const D: usize>(physics: &Physics<D>, a: [f64; D], b: [f64; D]) -> [f64; D] {
    from_fn(|axis| {
        let (direct, size) = (a[axis] - b[axis], physics.size[axis]);
        match physics.boundary {
            Boundary::Torus => direct - size * (direct / size).round(),
            Boundary::Walls => direct,
        }
    })
}

pub fn compute_distance<const D: usize>(
    physics: &Physics<D>,
    a: &Particle<D>,
    b: &Particle<D>,
) -> f64 {
    compute_norm(compute_offset(physics, a.position, b.position))
}

/// Returns Yashin's force as a function of distance and weight.
pub fn create_yashin_law<const D: usize>(
    physics: &Physics<D>,
    weights: &Weights,
) -> impl Fn(f64, f64) -> f64 + use<D> {
    let (contact_distance, softening, count) =
        (2.0 * physics.radius, physics.softening, weights.colours());
    let entries = (0..count * count).map(|index| weights.get(index / count, index % count));
    let contact_weight = f64::from(entries.map(f32::abs).fold(1.0, f32::max));
    move |distance, weight| {
        let weight = if distance < contact_distance { contact_weight } else { weight };
        weight / distance.max(softening).powi(2)
    }
}

pub struct ForceSum<const D: usize> {
    pub force: [f64; D],
    pub neighbour_count: usize,
    /// The sum of the terms' magnitudes, which bounds the rounding error.
    pub magnitude_sum: f64,
    /// Some pair is so near a discontinuity of the force that rounding decides its side.
    pub is_near_discontinuity: bool,
}

/// Sums the pair forces on particle `id`. `get_weight` takes the id of the other particle.
pub fn sum_forces<const D: usize>(
    physics: &Physics<D>,
    law: impl Fn(f64, f64) -> f64,
    get_weight: impl Fn(usize) -> f32,
    particles: &[Particle<D>],
    id: usize,
) -> ForceSum<D> {
    let mut sum = ForceSum {
        force: [0.0; D],
        neighbour_count: 0,
        magnitude_sum: 0.0,
        is_near_discontinuity: false,
    };
    for (other, particle) in particles.iter().enumerate() {
        let offset = compute_offset(physics, particles[id].position, particle.position);
        let distance = compute_norm(offset);
        sum.is_near_discontinuity |= [physics.range, 2.0 * physics.radius]
            .iter()
            .any(|threshold| (distance - threshold).abs() < 1e-6 * distance);
        if distance == 0.0 || distance >= physics.range {
            continue;
        }
        let force = physics.strength * law(distance, f64::from(get_weight(other)));
        sum.force = from_fn(|axis| sum.force[axis] + force * offset[axis] / distance);
        sum.magnitude_sum += force.abs();
        sum.neighbour_count += 1;
    }
    sum
}

impl<const D: usize> ForceSum<D> {
    /// Whether a particle gained this force in its step, to within rounding.
    pub fn matches_step(
        &self,
        physics: &Physics<D>,
        before: &Particle<D>,
        after: &Particle<D>,
    ) -> bool {
        let (_, velocity) = move_particle(physics, before);
        let is_close = |axis: usize| {
            let error = f64::from(after.velocity[axis]) - velocity[axis] - self.force[axis];
            let speed = f64::from(before.velocity[axis]).abs().max(velocity[axis].abs());
            // The rounding error follows the terms of a sum, which may cancel.
            error.abs() < 1e-11 * physics.range + 5e-7 * (speed + 2.0 * self.magnitude_sum)
        };
        self.is_near_discontinuity || (0..D).all(is_close)
    }
}

/// Compares each step of a chase world with the reference step from the same state, for every
/// `stride`-th particle. Returns the number of pairs that were in range.
///
/// The tolerance is `f32` rounding, which at speeds under 100 is below the weakest pair force of a
/// binary rule, so a pair missing from the neighbour lists fails the test.
pub fn check_chase_steps<const D: usize>(
    world: World<D>,
    law: impl Fn(f64, f64) -> f64,
    weights: &Weights,
    step_count: usize,
    stride: usize,
) -> usize {
    check_modulated_steps(world, law, None::<fn(f64, f64) -> f64>, weights, step_count, stride)
}

/// The same for a force whose rounding error follows an `envelope`, and not its own value.
pub fn check_modulated_steps<const D: usize>(
    mut world: World<D>,
    law: impl Fn(f64, f64) -> f64,
    envelope: Option<impl Fn(f64, f64) -> f64>,
    weights: &Weights,
    step_count: usize,
    stride: usize,
) -> usize {
    let (physics, mut pair_count) = (world.physics().clone(), 0);
    let max_length = physics.size.into_iter().fold(0.0, f64::max);
    for step in 0..step_count {
        let (before, unwrapped_before) = (world.particles(), world.unwrapped_positions());
        world.advance(1).unwrap();
        let (after, unwrapped_after) = (world.particles(), world.unwrapped_positions());
        for id in (step % stride..after.len()).step_by(stride) {
            let (position, _) = move_particle(&physics, &before[id]);
            let error = compute_offset(&physics, position, after[id].position);
            for axis in 0..D {
                let displacement = f64::from(before[id].velocity[axis]);
                let tolerance =
                    1e-9 * max_length + 1e-8 * physics.range + 1e-6 * displacement.abs();
                assert!(error[axis].abs() < tolerance, "step {step}, particle {id}: {error:?}");
                if physics.boundary == Boundary::Torus {
                    let actual = unwrapped_after[id][axis] - unwrapped_before[id][axis];
                    assert!((actual - displacement).abs() < tolerance);
                }
            }
            let get_weight =
                |b: usize| weights.get(after[id].colour.into(), after[b].colour.into());
            let mut sum = sum_forces(&physics, &law, get_weight, &after, id);
            if let Some(envelope) = &envelope {
                sum.magnitude_sum =
                    sum_forces(&physics, envelope, get_weight, &after, id).magnitude_sum;
            }
            assert!(sum.matches_step(&physics, &before[id], &after[id]), "step {step}, {id}");
            pair_count += sum.neighbour_count;
        }
    }
    pair_count
}
