//! Chase worlds under the default law against the reference.

use rulespace_math::random::{Generator, Rng, create_generator};
use rulespace_particles::{
    Boundary, Failure, InitialConditions, Law, Particle, Physics, Weights, World,
};

use crate::reference::{check_chase_steps, create_yashin_law};
use crate::{BOUNDARIES, create_binary_rule, create_conditions, run_world};

fn check_steps<const D: usize>(
    world: World<D>,
    weights: &Weights,
    step_count: usize,
    stride: usize,
) -> usize {
    let law = create_yashin_law(world.physics(), weights);
    check_chase_steps(world, law, weights, step_count, stride)
}

fn create_world(
    physics: &Physics,
    weights: &Weights,
    conditions: InitialConditions,
    seed: u64,
) -> World {
    World::new(physics, weights, &conditions.generate_particles(physics, weights.colours(), seed))
}

fn draw_uniform(generator: &mut Generator, low: f64, high: f64) -> f64 {
    low + (high - low) * f64::from(generator.next_u32()) / 4.3e9
}

/// Checks worlds with random parameters, and returns the number of pairs that were in range.
fn check_random_worlds<const D: usize>(max_size_in_ranges: f64) -> usize {
    let mut generator = create_generator(1);
    let mut draw = |low, high| draw_uniform(&mut generator, low, high);
    let mut pair_count = 0;
    for seed in 0..60 {
        let range = draw(20.0, 150.0);
        let physics = Physics {
            law: Law::Yashin,
            size: [0; D].map(|_| range * draw(2.0, max_size_in_ranges)),
            boundary: BOUNDARIES[seed % 2],
            friction: draw(0.9, 1.0),
            max_speed: draw(0.5, 4.0),
            strength: draw(0.5, 5.0),
            range,
            radius: draw(0.0, 8.0),
            softening: draw(0.5, 3.0),
            wall_margin: draw(0.0, 50.0),
            wall_push: draw(0.0, 0.05),
            wall_bounce: draw(0.0, 1.0),
        };
        let colours = [1, 2, 3, 5, 10, 32][seed / 2 % 6];
        let to_weight = |x: f64| [x.signum(), (1.5 * x).round(), 2.0 * x][seed / 12 % 3] as f32;
        let entries: Vec<f32> =
            (0..colours * colours).map(|_| to_weight(draw(-1.0, 1.0))).collect();
        let weights = Weights::from_fn(colours, |a, b| entries[a * colours + b]);
        let conditions = create_conditions(draw(0.0, 5.8).exp() as usize, draw(0.0, 1.0));
        let particles = conditions.generate_particles(&physics, colours, seed as u64);
        pair_count += check_steps(World::new(&physics, &weights, &particles), &weights, 120, 1);
    }
    pair_count
}

#[test]
fn random_parameters_in_2d() {
    assert!(check_random_worlds::<2>(9.0) > 1_000_000);
}

#[test]
fn random_parameters_in_3d() {
    assert!(check_random_worlds::<3>(5.0) > 1_000_000);
}

#[test]
fn a_flat_3d_world_moves_as_the_2d_world_does() {
    let (physics, weights) = (Physics::default(), create_binary_rule(3, 105));
    let particles = create_conditions(201, 0.5).generate_particles(&physics, 3, 0);
    let embed = |Particle { colour, position: [x, y], velocity: [u, v] }| Particle {
        colour,
        position: [x, y, 200.0],
        velocity: [u, v, 0.0],
    };
    let flat: Vec<_> = particles.iter().copied().map(embed).collect();
    let mut world = World::new(&Physics::from_size([400.0; 3]), &weights, &flat);
    world.advance(1200).unwrap();
    let (expected, _) = run_world(World::new(&physics, &weights, &particles), 1200);
    assert_eq!(world.particles(), expected.into_iter().map(embed).collect::<Vec<_>>());
}

/// The weight lookup changes once a row exceeds 16 bytes, which each of these value sets does.
#[test]
fn every_colour_count_with_each_set_of_weights() {
    let (physics, mut generator) = (Physics::from_size([200.0; 2]), create_generator(2));
    for values in [&[-1.0][..], &[-1.0, 1.0], &[-1.0, 0.0, 1.0], &[-1.3, 0.7, 0.9, 1.1]] {
        for colours in 1..=18 {
            let entries: Vec<f32> = (0..colours * colours)
                .map(|_| values[generator.next_u32() as usize % values.len()])
                .collect();
            let weights = Weights::from_fn(colours, |a, b| entries[a * colours + b]);
            let world = create_world(&physics, &weights, create_conditions(50, 0.0), 1);
            assert!(check_steps(world, &weights, 5, 1) > 1000);
        }
    }
}

#[test]
fn every_small_particle_count() {
    let (physics, weights) = (Physics::from_size([200.0; 2]), create_binary_rule(3, 105));
    for count in (1..=20).chain(61..=69) {
        let world = create_world(&physics, &weights, create_conditions(count, 0.3), 3);
        assert!(check_steps(world, &weights, 60, 1) > 0 || count < 3);
    }
}

#[test]
fn collapsed_and_streaming_worlds_across_a_checkpoint() {
    for (rule, boundary) in [(73, Boundary::Torus), (20, Boundary::Walls), (105, Boundary::Torus)] {
        let physics = Physics { boundary, ..Physics::default() };
        let weights = create_binary_rule(3, rule);
        let mut world = create_world(&physics, &weights, InitialConditions::default(), 5);
        world.advance(3850).unwrap();
        assert!(check_steps(world, &weights, 300, 1) > 1_000_000);
    }
}

#[test]
fn fast_particles() {
    let weights = create_binary_rule(2, 11);
    for (boundary, temperature) in
        [(Boundary::Walls, 900.0), (Boundary::Torus, 900.0), (Boundary::Torus, 1e6)]
    {
        let physics = Physics { boundary, friction: 1.0, max_speed: 1e4, ..Physics::default() };
        let world = create_world(&physics, &weights, create_conditions(150, temperature), 7);
        assert!(check_steps(world, &weights, 60, 1) > 100_000);
    }
}

#[test]
fn a_dense_cluster_on_the_periodic_boundary_with_coincident_particles() {
    let (physics, weights) = (Physics::default(), create_binary_rule(2, 9));
    let mut particles = create_conditions(123, 0.0).generate_particles(&physics, 2, 2);
    for particle in &mut particles {
        particle.position = particle.position.map(|x| ((x / 40.0).floor() + 395.0) % 400.0);
    }
    assert!(check_steps(World::new(&physics, &weights, &particles), &weights, 100, 1) > 500_000);
}

#[test]
fn worlds_of_several_chunks() {
    let (weights, conditions) = (create_binary_rule(3, 105), create_conditions(21_003, 1.0));
    for (boundary, size) in [(Boundary::Torus, [4200.0; 2]), (Boundary::Walls, [40_000.0, 450.0])] {
        let physics = Physics { size, boundary, ..Physics::default() };
        let world = create_world(&physics, &weights, conditions.clone(), 9);
        assert!(check_steps(world, &weights, 30, 100) > 100_000);
    }
    for boundary in BOUNDARIES {
        let physics = Physics { boundary, ..Physics::from_size([1000.0, 1200.0, 1400.0]) };
        let particles = conditions.generate_particles(&physics, 3, 9);
        let world = World::new(&physics, &weights, &particles);
        assert!(check_steps(world, &weights, 15, 100) > 100_000);
    }
}

#[test]
fn small_worlds() {
    let weights = create_binary_rule(3, 105);
    for (side, range, count) in [(1.0, 0.02, 5000), (1.0, 0.25, 200), (4e-6, 1e-6, 200)] {
        for boundary in BOUNDARIES {
            let physics = Physics {
                boundary,
                size: [side; 2],
                ..crate::scaling::scale_physics(range / 100.0)
            };
            let conditions = create_conditions(count, physics.max_speed.powi(2) / 4.0);
            let world = create_world(&physics, &weights, conditions, 4);
            assert!(check_steps(world, &weights, 100, count / 100) > 40_000);
        }
    }
}

#[test]
fn a_uniform_weight_above_one_acts_as_strength() {
    let run = |weight: f32, strength| {
        let (physics, weights) =
            (Physics { strength, ..Physics::default() }, Weights::from_fn(1, |_, _| weight));
        run_world(create_world(&physics, &weights, InitialConditions::default(), 0), 300)
    };
    assert_eq!(run(100.0, 1.0), run(1.0, 100.0));
    assert_eq!(run(-3.0, 1.0), run(-1.0, 3.0));
    assert_eq!(Weights::from_fn(2, |a, b| a as f32 - 2.5 * b as f32).get_max_magnitude(), 2.5);
}

#[test]
fn an_unbounded_velocity_fails_the_run() {
    let pair = [0.0, 20.0].map(|x| Particle { colour: 0, position: [x, 9.0], velocity: [0.0; 2] });
    for (boundary, strength) in [(Boundary::Torus, 1e38), (Boundary::Walls, 1e7)] {
        let physics = Physics { boundary, strength, ..Physics::default() };
        let mut world = World::new(&physics, &create_binary_rule(1, 1), &pair);
        assert_eq!(world.advance(5), Err(Failure::Diverged));
    }
}
