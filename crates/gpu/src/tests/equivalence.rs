//! The GPU's states against the CPU's.

use rulespace_analysis::{MeasurementParameters, Measurements, MotionObserver};
use rulespace_core::{BatchStepper, CpuStepper, observe_batch};
use rulespace_math::random::{Generator, Rng, create_generator};
use rulespace_particles::{
    Boundary, CrowdingParameters, Failure, InitialConditions, Particle, Physics, Scales, Weights,
    World,
};

use super::support::{
    NEVER_STOP, assert_exact_on_gpu, compare_with_cpu, create_default_world, create_stepper,
    create_weights, create_world, get_gpu,
};
use crate::{GpuStepper, MAX_COLOUR_COUNT, MAX_PARTICLE_COUNT};

fn choose_value<T: Copy>(generator: &mut Generator, values: &[T]) -> T {
    values[generator.next_u32() as usize % values.len()]
}

fn create_random_world(seed: u64) -> World {
    let generator = &mut create_generator(seed);
    let range = choose_value(generator, &[0.02, 31.7, 100.0, 4321.0]);
    let mut choose_length = |multiples| range * choose_value::<f64>(generator, multiples);
    let unit = range / 100.0;
    let physics = Physics {
        law: Default::default(),
        size: [0; 2].map(|_| choose_length(&[2.0, 2.3, 4.0, 7.1])),
        radius: choose_length(&[0.0, 0.02, 0.05, 0.7]),
        softening: choose_length(&[0.001, 0.01, 0.2, 2.0]),
        wall_margin: choose_length(&[0.0, 0.3, 1.7]),
        max_speed: choose_length(&[0.003, 0.01, 0.137, 0.9]),
        range,
        boundary: choose_value(generator, &[Boundary::Torus, Boundary::Walls]),
        friction: choose_value(generator, &[0.0, 0.3, 0.98, 1.0]),
        strength: unit * unit * unit * choose_value(generator, &[0.1, 1.0, 7.3]),
        wall_push: choose_value(generator, &[0.0, 0.005, 0.4]) / unit / unit,
        wall_bounce: choose_value(generator, &[0.0, 0.5, 0.77, 1.0]),
    };
    let colour_count = choose_value(generator, &[1, 2, 3, 5, 8, 9, 17, MAX_COLOUR_COUNT]);
    let values: [&[f32]; 3] = [&[-1.0, 1.0], &[-1.0, 0.0, 1.0], &[-2.7, -0.31, -0.0, 0.113, 0.9]];
    let weights = create_weights(colour_count, choose_value(generator, &values), seed);
    let start = InitialConditions {
        particles: 1 + generator.next_u32() as usize % 90,
        temperature: unit * unit * choose_value(generator, &[0.0, 0.5]),
        shares: (0..colour_count).map(|_| choose_value(generator, &[1.0, 1.0, 6.5])).collect(),
    };
    World::new(&physics, &weights, &start.generate_particles(&physics, colour_count, seed))
}

#[test]
fn default_worlds_match_across_a_checkpoint() {
    let Some(gpu) = get_gpu() else { return };
    let mut worlds = [0, 1].map(|seed| create_default_world(200, seed));
    assert_exact_on_gpu(gpu, &mut worlds, |_| 1100);
    let has_crossed = |world: &World| world.get_raw_particles().any(|p| p.image_flags != [0; 2]);
    assert!(worlds.iter().all(has_crossed));
}

#[test]
fn random_settings_match_from_any_step_to_any_step() {
    let Some(gpu) = get_gpu() else { return };
    let mut worlds: Vec<World> = (0..96).map(create_random_world).collect();
    for round in 0..3 {
        let get_step_count = |index| (index as u64 * 7 + round * 31) % 83;
        let (counts, _) = compare_with_cpu(gpu, &mut worlds, get_step_count);
        assert!(counts.gpu > 20 * counts.cpu, "{counts:?}");
        // The next round starts at other steps, some of them just before a checkpoint.
        let mut step_counts = [0, 1, 950].into_iter().cycle();
        worlds.retain_mut(|world| world.advance(step_counts.next().unwrap()).is_ok());
    }
}

#[test]
fn every_shape_of_the_sort_tree_matches() {
    let Some(gpu) = get_gpu() else { return };
    let counts = [1, 2, 4, 5, 63, 64, 65, 129, 187, 255, 256, 257, 509, 512, 513, 956, 1023, 1024];
    let weights = create_weights(MAX_COLOUR_COUNT, &[-1.0, -0.3, 0.0, 0.7], 0);
    let create_sized_world = |count: usize| {
        let size = [200.0 + count as f64; 2];
        let physics = Physics { size, strength: 100.0, max_speed: 9.0, ..Physics::default() };
        create_world(&physics, &weights, count, 0)
    };
    let counts = counts.into_iter().filter(|&count| count <= gpu.get_max_particle_count());
    assert_exact_on_gpu(gpu, &mut counts.map(create_sized_world).collect::<Vec<_>>(), |_| 30);
}

#[test]
fn collapsing_and_coincident_particles_match() {
    let Some(gpu) = get_gpu() else { return };
    let attraction = Weights::from_fn(1, |_, _| -1.0);
    let physics = Physics { size: [200.0; 2], radius: 0.0, ..Physics::default() };
    // A lattice half a torus wide, with each site taken several times.
    let create_particle = |id: u32| {
        let position = [id % 3 * 50, id % 2 * 100].map(f64::from);
        Particle { colour: 0, position, velocity: [0.0; 2] }
    };
    let lattice: Vec<Particle> = (0..41).map(create_particle).collect();
    let mut worlds = [
        create_world(&physics, &attraction, 90, 0),
        World::new(&physics, &attraction, &lattice),
        World::new(&Physics { size: [290.0, 200.0], ..physics.clone() }, &attraction, &lattice),
    ];
    assert_exact_on_gpu(gpu, &mut worlds, |_| 400);
}

#[test]
fn isolated_particles_keep_subnormal_velocities_and_signed_zeros() {
    let Some(gpu) = get_gpu() else { return };
    let velocities = [[0.7, -0.3], [-0.0, 0.0], [-1e-36, 3e-38], [9.0, -1e-44], [-2e-40, -9.0]];
    let particles: Vec<Particle> = (0..)
        .zip(velocities)
        .map(|(id, velocity)| Particle {
            colour: 0,
            position: [f64::from(id) * 900.0, 0.5],
            velocity,
        })
        .collect();
    let mut worlds = Vec::new();
    for boundary in [Boundary::Torus, Boundary::Walls] {
        for (friction, wall_push) in [(0.0, 0.0), (0.4, 0.0), (0.6, 0.0), (0.98, 0.005), (1.0, 0.0)]
        {
            let size = [5000.0; 2];
            let physics = Physics { size, boundary, friction, wall_push, ..Physics::default() };
            worlds.push(World::new(&physics, &Weights::from_fn(1, |_, _| 1.0), &particles));
        }
    }
    for step_count in [1, 1, 1, 20, 250] {
        assert_exact_on_gpu(gpu, &mut worlds, |_| step_count);
    }
    assert!(worlds[2].velocities().next().unwrap().iter().all(|speed| speed.is_subnormal()));
}

#[test]
fn failed_and_extreme_worlds_are_redone_on_the_cpu() {
    let Some(gpu) = get_gpu() else { return };
    let weights = create_weights(3, &[-1.0, 1.0], 0);
    let uncapped = Physics { max_speed: 1e30, ..Physics::default() };
    let mut worlds = [
        Physics { strength: 1e4, boundary: Boundary::Walls, ..uncapped.clone() },
        Physics { strength: 1e20, ..uncapped.clone() },
        Physics { strength: 1e5, ..uncapped.clone() },
        uncapped,
    ]
    .map(|physics| create_world(&physics, &weights, 40, 0))
    .to_vec();
    for speed in [f32::NAN, f32::INFINITY] {
        let particle = Particle { colour: 0, position: [1.0; 2], velocity: [0.0, speed] };
        worlds.push(World::new(&Physics::default(), &weights, &[particle]));
    }
    let (counts, failures) = compare_with_cpu(gpu, &mut worlds, |_| 50);
    let diverged = Some(Failure::Diverged);
    assert_eq!(failures, [diverged, diverged, None, None, diverged, diverged]);
    assert!(counts.gpu >= 50 && counts.cpu >= 50, "{counts:?}");
}

#[test]
fn worlds_that_are_not_covered_run_on_the_cpu() {
    let Some(gpu) = get_gpu() else { return };
    let (physics, binary) = (Physics::default(), create_weights(2, &[-1.0, 1.0], 0));
    let particles = InitialConditions::default().generate_particles(&physics, 1, 0);
    let mut worlds = [
        create_default_world(50, 0),
        create_default_world(MAX_PARTICLE_COUNT + 1, 0),
        create_world(&physics, &create_weights(MAX_COLOUR_COUNT + 1, &[-1.0, 1.0], 0), 50, 0),
        create_world(&physics, &Weights::from_fn(1, |_, _| 1e-20), 50, 0),
        create_world(&Physics { friction: 1e-30, ..physics.clone() }, &binary, 50, 0),
        create_world(&Physics { strength: 0.0, ..physics.clone() }, &binary, 50, 0),
        World::soup(&physics, &[CrowdingParameters { threshold: 0.1, weight: 1.0 }], &particles),
    ];
    let (counts, _) = compare_with_cpu(gpu, &mut worlds, |_| 10);
    assert_eq!((counts.gpu, counts.cpu), (10, 60));
}

#[test]
fn restored_worlds_match() {
    let Some(gpu) = get_gpu() else { return };
    let mut saved = [create_default_world(70, 3)];
    assert_exact_on_gpu(gpu, &mut saved, |_| 37);
    let [saved] = saved;
    let weights = create_weights(5, &[-1.0, 1.0], 3);
    let mut worlds = [saved.get_kernel_state(), None].map(|kernel_state| {
        let mut world = World::new(saved.physics(), &weights, &saved.particles());
        world.restore(987, kernel_state.as_ref());
        world
    });
    assert_exact_on_gpu(gpu, &mut worlds, |_| 40);
}

fn measure_worlds(
    stepper: &mut impl BatchStepper<World, Error: std::fmt::Debug>,
    first_seed: u64,
) -> Vec<Result<Measurements, Failure>> {
    let parameters = MeasurementParameters {
        window: 100,
        still_distance: 2.5,
        ..MeasurementParameters::new(Scales::UNIT)
    };
    let mut worlds = [0, 1].map(|index| create_default_world(60, 2 * first_seed + index));
    let runs = worlds.iter_mut().map(|world| {
        let observer = MotionObserver::new(world, 400, &parameters);
        (world, observer)
    });
    observe_batch(stepper, runs).unwrap()
}

#[test]
fn threads_that_share_a_device_measure_as_the_cpu_does() {
    let Some(gpu) = get_gpu() else { return };
    std::thread::scope(|scope| {
        for seed in 0..6 {
            scope.spawn(move || {
                let is_default = seed % 2 == 0;
                let mut stepper = if is_default {
                    GpuStepper::new(gpu, &NEVER_STOP)
                } else {
                    create_stepper(gpu)
                };
                let expected = measure_worlds(&mut CpuStepper::default(), seed);
                assert_eq!(measure_worlds(&mut stepper, seed), expected);
                // The excess over the two worlds' steps is that of the glider probes.
                let counts = stepper.step_counts();
                assert!(counts.gpu + counts.cpu > 800 && counts.gpu >= 800, "{counts:?}");
                assert_eq!(counts.cpu > 0, is_default);
            });
        }
    });
}
