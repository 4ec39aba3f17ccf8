//! Momentum and energy of symmetric rules with no damping and no speed limit.

use rulespace_particles::{InitialConditions, Physics, Weights, World};

use crate::create_binary_rule;
use crate::reference::compute_distance;

fn create_undamped_world(weights: &Weights, seed: u64) -> World {
    let physics = Physics { friction: 1.0, max_speed: 1000.0, ..Physics::default() };
    let particles =
        InitialConditions::default().generate_particles(&physics, weights.colours(), seed);
    World::new(&physics, weights, &particles)
}

/// Computes the energy per particle of a one-colour world with the default force parameters.
fn compute_energy(world: &World, weight: f64) -> f64 {
    let particles = world.particles();
    let mut energy = 0.0;
    for (id, particle) in particles.iter().enumerate() {
        energy += particle.velocity.iter().map(|&v| f64::from(v).powi(2) / 2.0).sum::<f64>();
        for other in &particles[..id] {
            // The integral of the force from `distance` to the range, in its three pieces.
            let distance = compute_distance(world.physics(), particle, other);
            energy += weight * (1.0 / distance.clamp(10.0, 100.0) - 0.01);
            energy += 1.0 / distance.clamp(1.0, 10.0) - 0.1 + (1.0 - distance).max(0.0);
        }
    }
    energy / particles.len() as f64
}

#[test]
fn momentum_is_conserved() {
    let mut world = create_undamped_world(&create_binary_rule(2, 9), 4);
    world.advance(2000).unwrap();
    assert!(world.velocities().map(|[vx, _]| vx.abs()).sum::<f32>() > 10.0);
    assert!(world.velocities().map(|[vx, _]| vx).sum::<f32>().abs() < 1e-3);
}

/// An attractive rule heats quickly. A repulsive one is continuous at contact, and heats slowly.
#[test]
fn the_discrete_step_gains_energy() {
    for (weight, initial, expected_gain) in [(-1.0, -0.148, 20.0..24.0), (1.0, 0.202, 0.001..0.003)]
    {
        let mut world = create_undamped_world(&Weights::from_fn(1, |_, _| weight), 0);
        let before = compute_energy(&world, weight.into());
        world.advance(10_000).unwrap();
        let gain = compute_energy(&world, weight.into()) - before;
        assert!((before - initial).abs() < 1e-3, "{before}");
        assert!(expected_gain.contains(&gain), "{gain}");
    }
}
