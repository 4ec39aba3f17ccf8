//! The behaviour of specimens in isolation, and their spin in a world.

use std::sync::atomic::AtomicBool;

use rulespace_core::{CpuStepper, Stopped, observe};
use rulespace_math::random::create_generator;
use rulespace_math::vector::{mean, norm, subtract};
use rulespace_molecules::{
    Behaviour, Kind, Molecule, Probe, SpinObserver, create_interactions, find_molecules,
    group_gaits, select_representative,
};
use rulespace_particles::{BondedInteractions, Boundary, Particle, Physics, Scales, World};
use rulespace_rules::BondedRule;

use crate::{
    create_floating_life, create_probe, create_random_world, create_world, load_creatures,
    permute_graph, run_probe,
};

fn probe_molecules(world: &World) -> Vec<Behaviour> {
    let probe = create_probe();
    find_molecules(world).iter().filter_map(|molecule| run_probe(&probe, molecule)).collect()
}

fn create_torus() -> Physics {
    Physics { boundary: Boundary::Torus, ..Physics::bonded() }
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance * expected, "expected {expected}, got {actual}");
}

/// Measurements of a trajectory that share no code with the probe.
#[derive(Debug)]
struct Motion {
    /// The centroid's mean speed over lags of 500 steps.
    speed: f64,
    /// The centroid's largest distance from its initial position.
    max_displacement: f64,
    /// The net angular speed of the vector between the first two particles, tracked every step.
    spin: f64,
}

fn measure_motion(world: &mut World, step_count: usize) -> Motion {
    let (mut centroids, mut previous_axis, mut angle) = (Vec::new(), None, 0.0);
    for _ in 0..=step_count {
        let positions = world.unwrapped_positions();
        let [x, y] = subtract(positions[1], positions[0]);
        if let Some([u, v]) = previous_axis.replace([x, y]) {
            angle += libm::atan2(u * y - v * x, u * x + v * y);
        }
        centroids.push(mean(positions.into_iter()));
        world.advance(1).unwrap();
    }
    let get_distance = |from: usize, to: usize| norm(subtract(centroids[to], centroids[from]));
    let path_length: f64 = (0..step_count).step_by(500).map(|i| get_distance(i, i + 500)).sum();
    Motion {
        speed: path_length / step_count as f64,
        max_displacement: (0..step_count).map(|i| get_distance(0, i)).fold(0.0, f64::max),
        spin: angle.abs() / step_count as f64,
    }
}

/// Measures steps 1,000 to 13,000 of the probe's own initial world. A chaotic specimen can change
/// gait at a random time, so another copy would not be comparable.
fn measure_in_isolation(probe: &Probe, specimen: &Molecule) -> Motion {
    let mut world = probe.create_request(specimen).unwrap().state;
    world.advance(1000).unwrap();
    measure_motion(&mut world, 12_000)
}

/// Returns `floating-life` with lengths multiplied by `length` and durations by `time`.
fn scale_model(length: f64, time: f64) -> (Physics, BondedInteractions, Scales) {
    let (default, mut interactions) = (create_torus(), create_floating_life());
    let physics = Physics {
        size: default.size.map(|side| side * length),
        range: default.range * length,
        radius: default.radius * length,
        softening: default.softening * length,
        max_speed: default.max_speed * length / time,
        strength: default.strength * length * length * length / (time * time),
        friction: libm::pow(default.friction, 1.0 / time),
        ..default.clone()
    };
    interactions.bonding.length *= length;
    interactions.bonding.pull /= length * length;
    let scales = Scales::new(&physics, &default, 1.0);
    (physics, interactions, scales)
}

#[test]
fn creatures_match_the_reference_under_rotation_reflection_and_permutation() {
    let mut rng = create_generator(0);
    for (creature, particles, bonds) in load_creatures() {
        let mut behaviours = Vec::new();
        for copy in 0..12 {
            let (sine, cosine) = libm::sincos(f64::from(copy) * 0.7);
            let (mut particles, bonds) = permute_graph(&particles, &bonds, &mut rng);
            for Particle { position, .. } in &mut particles {
                let (x, y) =
                    (position[0] - 800.0, (position[1] - 600.0) * f64::from(1 - copy % 2 * 2));
                *position = [800.0 + x * cosine - y * sine, 600.0 + x * sine + y * cosine];
            }
            let world = create_world(&Physics::bonded(), &particles, &bonds);
            let actual = probe_molecules(&world)[0];
            assert_eq!(creature["kind"], actual.kind.to_string(), "{}", creature["name"]);
            assert_close(actual.speed, creature["speed"].as_f64().unwrap(), 0.05);
            assert_close(actual.spin, creature["spin"].as_f64().unwrap(), 0.05);
            let species = find_molecules(&world).remove(0).species;
            let names = species.get_names(&BondedRule::floating_life(), Some(actual.kind));
            assert_eq!(names, [creature["name"].as_str().unwrap()]);
            assert!(species.get_names(&"bonded-1-0-0-0".parse().unwrap(), None).is_empty());
            behaviours.push(actual);
        }
        assert_eq!(group_gaits(&behaviours).len(), 1);
    }
}

#[test]
fn creatures_match_the_reference_at_other_length_and_time_scales() {
    for (creature, particles, bonds) in load_creatures() {
        let specimen = find_molecules(&create_world(&create_torus(), &particles, &bonds)).remove(0);
        let fold = specimen.encode_fold(50.0).unwrap();
        for (length, time) in [(2.0, 1.0), (0.125, 1.0), (0.1, 1.0), (10.0, 1.0), (1.0, 4.0)] {
            let (physics, interactions, scales) = scale_model(length, time);
            let specimen = Molecule::from_fold(&specimen.species, &fold, 50.0 * length).unwrap();
            assert_eq!(specimen.encode_fold(50.0 * length).as_ref(), Some(&fold));
            let actual =
                run_probe(&Probe::new(&physics, &interactions, scales), &specimen).unwrap();
            assert_eq!(
                creature["kind"],
                actual.kind.to_string(),
                "{} {scales:?}",
                creature["name"]
            );
            assert_close(actual.speed * time / length, creature["speed"].as_f64().unwrap(), 0.05);
            // The reference gives spins to four decimals.
            let expected = creature["spin"].as_f64().unwrap();
            assert!((actual.spin * time - expected).abs() < 0.05 * expected + 1e-4, "{actual:?}");
        }
    }
}

#[test]
fn a_rigid_body_on_a_wide_circle_is_a_glider() {
    let species = "m13-abbb2c0b2a0b2a0b2a0ca".parse().unwrap();
    let fold = "p_-103_-5_-222_-2_-347_64_-316_158_-527_87_-583_-1_-680_166_-771_103_-713_316\
                _-663_415_-813_348_-898_392";
    let specimen = Molecule::from_fold(&species, fold, 50.0).unwrap();
    let expected = measure_in_isolation(&create_probe(), &specimen);
    let actual = run_probe(&create_probe(), &specimen).unwrap();
    assert_eq!(actual.kind, Kind::Glider);
    assert_close(actual.speed, 0.15, 0.01);
    assert_close(actual.speed, expected.speed, 0.02);
    assert_close(actual.spin, expected.spin, 0.03);
}

#[test]
fn a_fast_body_with_an_erratic_heading_is_a_glider() {
    let rule = "bonded-3-45-34-42-2-20-25-37".parse().unwrap();
    let interactions = create_interactions(&rule, Default::default());
    let specimen = Molecule::from_fold(
        &"m6-abbccb-045085".parse().unwrap(),
        "p_-46_87_-79_184_-164_241_-225_162_-145_98",
        50.0,
    )
    .unwrap();
    let probe = Probe::new(&create_torus(), &interactions, Scales::UNIT);
    let expected = measure_in_isolation(&probe, &specimen);
    let actual = run_probe(&probe, &specimen).unwrap();
    assert_eq!(actual.kind, Kind::Glider);
    assert_close(actual.speed, expected.speed, 0.15);
}

#[test]
fn kinds_agree_with_long_trajectories() {
    let mut world = create_random_world(&[], 16);
    world.advance(10_000).unwrap();
    let mut specimens = find_molecules(&world);
    specimens.sort_by(|a, b| a.species.cmp(&b.species));
    specimens.dedup_by(|a, b| a.species == b.species);
    specimens.retain(|specimen| specimen.ids.len() > 1);
    let mut kinds = Vec::new();
    for specimen in &specimens {
        let kind = run_probe(&create_probe(), specimen).unwrap().kind;
        let motion = measure_in_isolation(&create_probe(), specimen);
        let is_consistent = match kind {
            Kind::Still => motion.max_displacement < 5.0 && motion.spin < 1e-4,
            Kind::Glider => motion.max_displacement > 40.0,
            Kind::Gear => motion.spin > 2e-4 && motion.speed < 0.2,
            Kind::Oscillator | Kind::Unstable => motion.speed < 0.1,
        };
        assert!(is_consistent, "{} is {kind}, with {motion:?}", specimen.species);
        kinds.push(kind);
    }
    assert!([Kind::Still, Kind::Glider, Kind::Gear].iter().all(|kind| kinds.contains(kind)));
}

#[test]
fn spin_of_over_half_a_revolution_per_sample_is_not_aliased() {
    // A frictionless dimer in a circular orbit, at about 0.5 radians per step.
    let physics = Physics { friction: 1.0, strength: 0.001, radius: 0.1, ..create_torus() };
    let mut interactions = create_floating_life();
    interactions.bonding.pull = 250.0;
    let particles = [-1.0f32, 1.0].map(|x| Particle {
        colour: 1,
        position: [500.0 + f64::from(x), 500.0],
        velocity: [-0.125 * x, 0.484 * x],
    });
    let mut world = World::bonded(&physics, &interactions, &particles, &[[0, 1]]).unwrap();
    let expected = measure_motion(&mut world.clone(), 4000).spin;
    assert_close(expected, 0.5, 0.05);

    let probe = Probe::new(&physics, &interactions, Scales::UNIT);
    let actual = run_probe(&probe, &find_molecules(&world)[0]).unwrap();
    assert_eq!(actual.kind, Kind::Gear);
    assert_close(actual.spin, expected, 0.01);
    let observer = SpinObserver::new(1000, Scales::UNIT);
    let molecules = observe(&mut CpuStepper::default(), &mut world, observer).unwrap().unwrap();
    assert_close(molecules[0].1.unwrap(), expected, 0.01);
}

#[test]
fn butterfly_period_is_that_of_its_middle_bond() {
    let (_, particles, bonds) = load_creatures().remove(0);
    let mut world = create_world(&create_torus(), &particles, &bonds);
    let period = probe_molecules(&world)[0].period.unwrap();
    let is_stretched = |_| {
        world.advance(1).unwrap();
        let positions = world.unwrapped_positions();
        norm(subtract(positions[2], positions[3])) > 17.0
    };
    let states: Vec<bool> = (0..10_000).map(is_stretched).collect();
    let cycle_count = states.windows(2).filter(|pair| *pair == [false, true]).count();
    assert_close(period, 10_000.0 / cycle_count as f64, 0.03);
}

#[test]
fn spin_is_measured_across_a_periodic_boundary_at_any_time_scale() {
    let (_, mut particles, bonds) = load_creatures().remove(3);
    particles.iter_mut().for_each(|particle| particle.position[0] -= 800.0);
    let measure_spin = |time: f64, final_step| {
        let (physics, interactions, scales) = scale_model(1.0, time);
        let mut world = World::bonded(&physics, &interactions, &particles, &bonds).unwrap();
        let observer = SpinObserver::new(final_step, scales);
        let molecules = observe(&mut CpuStepper::default(), &mut world, observer).unwrap().unwrap();
        assert_eq!(world.steps(), final_step);
        molecules[0].1
    };
    assert_close(measure_spin(1.0, 3007).unwrap(), 0.0102, 0.05);
    assert_close(measure_spin(4.0, 12_000).unwrap(), 0.0102 / 4.0, 0.05);
    assert_eq!([measure_spin(1.0, 0), measure_spin(1.0, 19), measure_spin(4.0, 79)], [None; 3]);
}

/// Only red and blue interact non-reciprocally, so other molecules conserve momentum.
#[test]
fn molecules_without_red_or_without_blue_never_glide() {
    for shares in [[0.0, 1.0, 1.0], [1.0, 1.0, 0.0]] {
        let mut world = create_random_world(&shares, 0);
        world.advance(300).unwrap();
        let behaviours = probe_molecules(&world);
        assert!(behaviours.len() > 50);
        assert!(behaviours.iter().all(|behaviour| behaviour.kind != Kind::Glider));
    }
}

#[test]
fn a_single_particle_is_still_and_a_chain_that_closes_is_unstable() {
    let particles = [[100.0, 100.0], [400.0, 400.0], [440.0, 400.0], [480.0, 405.0]]
        .map(|position| Particle { colour: 2, position, velocity: [0.5, 0.0] });
    let actual = probe_molecules(&create_world(&Physics::bonded(), &particles, &[[1, 2], [2, 3]]));
    assert_eq!([actual[0].kind, actual[1].kind], [Kind::Still, Kind::Unstable]);
}

#[test]
fn the_stop_flag_interrupts_a_probe() {
    let specimen = find_molecules(&create_random_world(&[], 0)).remove(0);
    let stop = AtomicBool::new(true);
    assert_eq!(create_probe().run(&mut CpuStepper::new(&stop), &specimen), Err(Stopped));
}

#[test]
fn the_representative_is_the_commonest_gait_of_the_first_kind_with_a_fifth() {
    let create_glider = |speed| Behaviour { kind: Kind::Glider, speed, spin: 0.0, period: None };
    let mut behaviours = vec![Behaviour { kind: Kind::Gear, spin: 0.01, ..create_glider(0.0) }; 12];
    behaviours.extend([0.3, 0.6, 0.62].map(create_glider));
    let gaits = group_gaits(&behaviours).into_iter().map(|g| (g.first_index, g.specimen_count));
    assert_eq!(gaits.collect::<Vec<_>>(), [(0, 12), (13, 2), (12, 1)]);
    assert_eq!(select_representative(&behaviours), Some(13));
    assert_eq!(select_representative(&behaviours[..14]), Some(0));
    assert_eq!(select_representative(&[]), None);
}

#[test]
fn scaling_lengths_by_a_power_of_two_changes_no_bit() {
    let mut world = create_random_world(&[], 1);
    world.advance(2000).unwrap();
    for molecule in find_molecules(&world).iter().take(40) {
        let fold = molecule.encode_fold(50.0).unwrap();
        let [expected, larger, smaller] = [1.0, 2.0, 1.0 / 1024.0].map(|length| {
            let (physics, interactions, scales) = scale_model(length, 1.0);
            let specimen = Molecule::from_fold(&molecule.species, &fold, 50.0 * length).unwrap();
            let actual =
                run_probe(&Probe::new(&physics, &interactions, scales), &specimen).unwrap();
            Behaviour { speed: actual.speed / length, ..actual }
        });
        assert_eq!([larger, smaller], [expected; 2], "{}", molecule.species);
    }
}
