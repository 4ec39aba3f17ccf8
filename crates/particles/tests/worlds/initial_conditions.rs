//! Random initial states.

use rulespace_particles::{InitialConditions, Particle, Physics, count_colours};

use crate::create_conditions;

fn generate_particles(conditions: &InitialConditions, colours: usize, seed: u64) -> Vec<Particle> {
    conditions.generate_particles(&Physics::from_size([600.0, 300.0]), colours, seed)
}

#[test]
fn colours_are_interleaved_and_follow_their_shares() {
    let particles = generate_particles(&InitialConditions::default(), 3, 0);
    assert!(particles.iter().enumerate().all(|(id, p)| usize::from(p.colour) == id % 3));
    assert_eq!(count_colours(200, 3, &[]), [67, 67, 66]);
    assert_eq!(count_colours(2, 3, &[]), [1, 1, 0]);
    assert_eq!(count_colours(10, 3, &[0.1, 0.0, 0.2]), [3, 0, 7]);
    let conditions = InitialConditions { shares: vec![3.0, 1.0], ..InitialConditions::default() };
    let particles = generate_particles(&conditions, 2, 0);
    assert_eq!(particles.iter().filter(|particle| particle.colour == 1).count(), 50);
}

#[test]
fn positions_depend_on_the_seed_but_not_on_colours_or_temperature() {
    let generate_positions = |temperature, colours, seed| {
        let particles = generate_particles(&create_conditions(200, temperature), colours, seed);
        particles.iter().map(|particle| particle.position).collect::<Vec<_>>()
    };
    assert_eq!(generate_positions(0.0, 2, 5), generate_positions(2.0, 4, 5));
    assert_ne!(generate_positions(0.0, 2, 5), generate_positions(0.0, 2, 6));
    let particles = generate_particles(&InitialConditions::default(), 2, 5);
    assert!(particles.iter().all(|particle| particle.velocity == [0.0; 2]));
}

fn check_moments<const D: usize>(size: [f64; D]) {
    let particles =
        create_conditions(100_000, 0.25).generate_particles(&Physics::from_size(size), 2, 1);
    let compute_mean = |f: &dyn Fn(&Particle<D>) -> f64| particles.iter().map(f).sum::<f64>() / 1e5;
    for (axis, side) in size.into_iter().enumerate() {
        assert!((compute_mean(&|p| p.position[axis] / side) - 0.5).abs() < 0.004);
        assert!((compute_mean(&|p| (p.position[axis] / side).powi(2)) - 1.0 / 3.0).abs() < 0.004);
        assert!((compute_mean(&|p| f64::from(p.velocity[axis]).powi(2)) - 0.25).abs() < 0.005);
        assert!(
            (compute_mean(&|p| f64::from(p.velocity[axis]).powi(4)) - 3.0 / 16.0).abs() < 0.008
        );
        assert!(
            compute_mean(&|p| f64::from(p.velocity[axis] * p.velocity[(axis + 1) % D])).abs()
                < 0.004
        );
    }
}

#[test]
fn positions_are_uniform_and_velocities_gaussian() {
    check_moments([600.0, 300.0]);
    check_moments([600.0, 300.0, 200.0]);
}
