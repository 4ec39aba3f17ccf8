//! States, gliders and the other measurements over whole windows.

use std::f64::consts::PI;

use rulespace_analysis::Column::{self, *};
use rulespace_analysis::{MeasurementParameters, Measurements, MotionObserver};
use rulespace_core::{CpuStepper, Simulation, observe_batch};
use rulespace_particles::{Boundary, InitialConditions, Particle, Physics, Weights, World};

use crate::support::*;

#[test]
fn a_rigid_drifting_cluster_is_aligned_and_not_self_propelled() {
    // It crosses the torus several times in a window.
    let measured = measure(
        create_ballistic_world(400.0, 1.0, &create_lattice(5, 11.0, [0.0; 2], [1.2, -0.9])),
        5000,
    );
    assert_near(measured.get(DriftSpeed), 1.5, 1e-5);
    assert_near(measured.get(KineticEnergy), 1.125, 1e-5);
    assert_near(measured.get(Alignment), 1.0, 1e-6);
    assert_eq!(measured.get(NeighbourTurnover), Some(0.0));
    assert_eq!(
        (measured.get(ClusterCount), measured.get(LargestClusterShare)),
        (Some(1.0), Some(1.0))
    );
    assert_eq!(measured.get(SettlingTime), None);
    // It moves ballistically, and is not self-propelled.
    assert_eq!((measured.get(GliderCount), measured.get(GliderSpeed)), (Some(0.0), None));
    assert_eq!(Column::STATE_SHARES.map(|it| measured.get(it).unwrap()), [0.0, 1.0, 0.0, 0.0]);
}

#[test]
fn a_cluster_across_the_periodic_boundary_counts_once() {
    let mut particles = create_lattice(6, 12.0, [-30.0; 2], [0.0; 2]);
    particles.extend(create_lattice(2, 12.0, [200.0; 2], [0.0; 2]));
    particles.extend(create_lattice(2, 60.0, [100.0; 2], [0.0; 2]));
    let measured = measure(create_ballistic_world(400.0, 1.0, &particles), 1000);
    assert_eq!(measured.get(ClusterCount), Some(2.0));
    assert_near(measured.get(LargestClusterShare), 36.0 / 44.0, 1e-12);
}

#[test]
fn a_still_lattice_is_frozen() {
    let physics = Physics { size: [500.0; 2], range: 90.0, ..Physics::default() };
    let lattice = create_lattice(20, 25.0, [3.0; 2], [0.0; 2]);
    let opposites_attract = Weights::from_fn(2, |a, b| if a == b { 1e-6 } else { -1e-6 });
    let measured = measure(World::new(&physics, &opposites_attract, &lattice), 3000);
    assert_eq!(get_outcome(&measured), "frozen");
    assert_eq!(measured.get(StillShare), Some(1.0));
    assert_near(measured.get(DriftSpeed), 0.0, 1e-9);
    assert_near(measured.get(KineticEnergy), 0.0, 1e-12);
    assert_eq!(
        (measured.get(SettlingTime), measured.get(NeighbourTurnover)),
        (Some(0.0), Some(0.0))
    );
    assert_eq!(
        (measured.get(ClusterCount), measured.get(LargestClusterShare)),
        (Some(0.0), Some(0.0025))
    );
    // Every neighbour is unlike, against 200 of the other 399 by chance.
    assert_near(measured.get(ColourMixing), 399.0 / 200.0, 1e-9);
}

#[test]
fn an_ideal_gas_is_chaotic() {
    let (side, count, temperature) = (2000.0, 5000, 0.09);
    let start = InitialConditions { particles: count, temperature, ..InitialConditions::default() };
    let gas = start.generate_particles(&Physics { size: [side; 2], ..Physics::default() }, 2, 0);
    let measured = measure(create_ballistic_world(side, 1.0, &gas), 1000);
    assert_eq!(get_outcome(&measured), "chaotic");
    assert_near(measured.get(KineticEnergy), temperature, 0.004);
    assert_near(measured.get(DriftSpeed), (PI * temperature / 2.0).sqrt(), 0.008);
    assert_near(measured.get(Alignment), 0.0, 0.03);
    assert_near(measured.get(NeighbourTurnover), 1.0, 0.01);
    assert_near(measured.get(ColourMixing), 1.0, 0.04);
}

#[test]
fn sorted_colours_do_not_mix() {
    let mut particles = create_lattice(8, 12.0, [0.0; 2], [0.0; 2]);
    for particle in &mut particles {
        particle.position[0] += 200.0 * f64::from(particle.colour);
    }
    assert_eq!(
        measure(create_ballistic_world(400.0, 1.0, &particles), 1000).get(ColourMixing),
        Some(0.0)
    );
}

#[test]
fn settling_time_follows_the_decay_of_speed() {
    // From step t a particle covers 0.999^t · 632 in a window, which is under 25 from t = 3228.
    let measured = measure(
        create_ballistic_world(400.0, 0.999, &create_lattice(2, 50.0, [0.0; 2], [1.0, 0.0])),
        8000,
    );
    assert_eq!(measured.get(SettlingTime), Some(3500.0));
}

/// A hunter and its prey, which both gain `1/d²` a step and so travel at `1/(0.02·d²)`.
fn create_chasing_pair(gap: f64, corner: [f64; 2]) -> [Particle; 2] {
    [0, 1].map(|colour| Particle {
        colour,
        position: [corner[0] - gap * f64::from(colour), corner[1]],
        velocity: [0.0; 2],
    })
}

fn create_chase_world(physics: &Physics, particles: &[Particle]) -> World {
    World::new(
        physics,
        &Weights::from_fn(2, |a, b| if (a, b) == (0, 1) { 1.0 } else { -1.0 }),
        particles,
    )
}

#[test]
fn pairs_that_travel_as_one_are_gliders_also_across_the_periodic_boundary() {
    // Each circuit takes 1,000 steps, so the first pair is on the boundary whenever it is probed.
    let physics = Physics { size: [320.0, 450.0], ..Physics::default() };
    let pairs = [
        create_chasing_pair(12.5, [22.0, 0.0]),
        create_chasing_pair(12.5, [150.0, 150.0]),
        create_chasing_pair(12.5, [90.0, 300.0]),
    ];
    let measured = measure(create_chase_world(&physics, pairs.as_flattened()), 10_000);
    assert_eq!(get_outcome(&measured), "gliders");
    assert_eq!((measured.get(GliderCount), measured.get(GliderSize)), (Some(3.0), Some(2.0)));
    assert_near(measured.get(GliderSpeed), 1.0 / (0.02 * 12.5 * 12.5), 1e-4);
}

#[test]
fn a_pushed_cluster_is_not_a_glider() {
    // Two like particles side by side, and two hunters 25 behind: neither pair moves alone.
    let rows =
        [create_chasing_pair(25.0, [100.0, 100.0]), create_chasing_pair(25.0, [100.0, 110.0])];
    let measured = measure(create_chase_world(&Physics::default(), rows.as_flattened()), 3000);
    assert!(measured.get(DriftSpeed).unwrap() > 0.1);
    assert_eq!((measured.get(ClusterCount), measured.get(GliderCount)), (Some(2.0), Some(0.0)));
    assert_eq!((get_outcome(&measured), measured.get(PushedShare)), ("chasing", Some(1.0)));
}

#[test]
fn a_glider_keeps_enough_of_its_speed_when_alone() {
    // From rest, its mean speed over steps 100 to 200 is 1 − (0.98¹⁰⁰ − 0.98²⁰⁰) / 2 = 0.94 of the full.
    for (own_power, gliding) in [(0.93, 1.0), (0.95, 0.0)] {
        let mut world =
            create_chase_world(&Physics::default(), &create_chasing_pair(12.5, [200.0; 2]));
        let parameters = MeasurementParameters { own_power, ..get_defaults() };
        let measured = measure_with(&mut world, 3000, &parameters);
        assert_eq!(measured.get(GlidingShare), Some(gliding));
        assert_eq!(measured.get(PushedShare), Some(1.0 - gliding));
    }
}

#[test]
fn a_run_shorter_than_a_window_has_no_measurements_but_takes_its_steps() {
    for steps in [0, 1, 999] {
        let physics = Physics { boundary: Boundary::Walls, ..Physics::default() };
        let mut world = create_chase_world(&physics, &create_chasing_pair(20.0, [200.0; 2]));
        let measured = measure_with(&mut world, steps, &get_defaults());
        assert_eq!((measured, world.get_step()), (Measurements::default(), steps));
    }
}

#[test]
fn measuring_does_not_change_the_trajectory() {
    let physics = Physics::default();
    let mut observed = create_chase_world(
        &physics,
        &InitialConditions::default().generate_particles(&physics, 2, 0),
    );
    let mut unobserved = observed.clone();
    measure_with(&mut observed, 2345, &get_defaults());
    unobserved.advance(2345).unwrap();
    assert_eq!(observed.particles(), unobserved.particles());
}

#[test]
fn more_gliders_than_one_batch_of_probes_are_all_counted() {
    let physics = Physics { size: [3000.0; 2], ..Physics::default() };
    let corners =
        (0..400).map(|index| [index % 20, index / 20].map(|cell| 150.0 * f64::from(cell)));
    let particles: Vec<_> = corners.flat_map(|corner| create_chasing_pair(12.5, corner)).collect();
    let measured = measure(create_chase_world(&physics, &particles), 2000);
    assert_eq!((measured.get(GliderCount), measured.get(GliderSize)), (Some(400.0), Some(2.0)));
}

#[test]
fn a_batch_measures_each_world_as_it_would_alone() {
    let physics = Physics::default();
    let create_world = |seed| {
        create_chase_world(
            &physics,
            &InitialConditions::default().generate_particles(&physics, 2, seed),
        )
    };
    let step_counts = [2000, 0, 3100, 1000];
    let mut worlds: Vec<_> = (0..4).map(create_world).collect();
    let runs = worlds.iter_mut().zip(step_counts).map(|(world, step_count)| {
        let observer = MotionObserver::new(world, step_count, &get_defaults());
        (world, observer)
    });
    let batched = observe_batch(&mut CpuStepper::default(), runs).unwrap();
    for ((seed, step_count), batched) in (0..).zip(step_counts).zip(batched) {
        assert_eq!(batched.unwrap(), measure(create_world(seed), step_count));
    }
}

#[test]
fn a_label_needs_three_windows_of_age_and_one_of_the_run() {
    let step_counts = [0, 1500, 2500, 9000].map(|age| get_defaults().get_min_step_count(age));
    assert_eq!(step_counts, [3000, 1500, 1000, 1000]);
}

#[test]
fn motion_shares_weigh_each_state_by_its_displacement() {
    // In lanes that never meet: 4 aligned particles at 0.5, a single one at 1 and 4 at 0.01.
    let particles = [
        create_lattice(2, 20.0, [0.0, 0.0], [0.5, 0.0]),
        create_lattice(1, 0.0, [0.0, 150.0], [1.0, 0.0]),
        create_lattice(2, 20.0, [0.0, 250.0], [0.01, 0.0]),
    ];
    let measured = measure(create_ballistic_world(400.0, 1.0, &particles.concat()), 2000);
    assert_near(measured.get(StillShare), 4.0 / 9.0, 1e-12);
    assert_near(measured.get(ChasingMotion), 2.0 / 3.04, 1e-5);
    assert_near(measured.get(ChaoticMotion), 1.0 / 3.04, 1e-5);
    assert_near(measured.get(Speed), 3.04 / 9.0, 1e-5);
    assert_eq!(measured.get(GlidingMotion), Some(0.0));
}

#[test]
fn a_fast_cluster_may_exchange_more_members_than_a_slow_one() {
    // A ballistic body is pushed if it counts as the same cluster. It sheds 4 of its 20 members.
    for (speed, expected) in [(0.1, 0.0), (0.3, 16.0 / 20.0)] {
        let mut particles = create_lattice(4, 8.0, [0.0; 2], [speed, 0.0]);
        particles.extend((0..4).map(|index| Particle {
            colour: 0,
            position: [8.0 * f64::from(index), 32.0],
            velocity: [speed, 0.05 + 0.03 * index as f32],
        }));
        let measured = measure(create_ballistic_world(400.0, 1.0, &particles), 1000);
        assert_eq!(measured.get(PushedShare), Some(expected));
    }
}
