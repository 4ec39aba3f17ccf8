//! The instantaneous measurements, and the tags that follow from them.

use std::f64::consts::{PI, TAU};

use rulespace_analysis::Column::{self, *};
use rulespace_analysis::{MeasurementParameters, SeriesSampler, Thresholds, find_behaviours};
use rulespace_particles::{Boundary, InitialConditions, Particle, Physics, Scales, Weights, World};

use crate::support::*;

const SIDE: f64 = 400.0;

struct Sample(Vec<(Column, Option<f64>)>);

impl Sample {
    /// Measures a ballistic world whose particles are these after one lag.
    fn new(particles: &[Particle]) -> Self {
        let rewind = |&Particle { colour, position, velocity }: &Particle| {
            let position =
                [0, 1].map(|i| (position[i] - 200.0 * f64::from(velocity[i])).rem_euclid(SIDE));
            Particle { colour, position, velocity }
        };
        let mut world =
            create_ballistic_world(SIDE, 1.0, &particles.iter().map(rewind).collect::<Vec<_>>());
        let mut sampler = SeriesSampler::new(&get_defaults());
        sampler.add_reference(&world);
        world.advance(200).unwrap();
        Self(SeriesSampler::list_columns().zip(sampler.measure(&world)).collect())
    }

    fn get(&self, column: Column) -> Option<f64> {
        self.0.iter().find(|cell| cell.0 == column).unwrap().1
    }

    fn get_tags(&self) -> String {
        let behaviours = find_behaviours(|it| self.get(it), &Thresholds::new(Scales::UNIT));
        behaviours.into_iter().map(<&str>::from).collect::<Vec<_>>().join(" ")
    }
}

/// A ring about the origin, so that it crosses both boundaries. `velocity` is radial and tangential.
fn create_ring(colour: u8, count: u32, radius: f64, velocity: [f64; 2]) -> Vec<Particle> {
    let create_particle = |index| {
        let (sin, cos) = (TAU * f64::from(index) / f64::from(count)).sin_cos();
        let [radial, tangential] = velocity;
        let velocity = [radial * cos - tangential * sin, radial * sin + tangential * cos];
        Particle {
            colour,
            position: [radius * cos, radius * sin],
            velocity: velocity.map(|v| v as f32),
        }
    };
    (0..count).map(create_particle).collect()
}

/// A dense square of 25 particles of one colour, with a gyration radius of 10.
fn create_blob(colour: u8, corner: [f64; 2], velocity: [f32; 2]) -> Vec<Particle> {
    create_lattice(5, 5.0, corner, velocity)
        .into_iter()
        .map(|it| Particle { colour, ..it })
        .collect()
}

fn create_line(count: u32, spacing: f64) -> Vec<Particle> {
    let create_particle = |index| Particle {
        colour: 0,
        position: [spacing * f64::from(index), 50.0],
        velocity: [0.0; 2],
    };
    (0..count).map(create_particle).collect()
}

#[test]
fn a_rotating_ring_is_a_mill() {
    let sample = Sample::new(&create_ring(0, 24, 30.0, [0.0, 0.6]));
    assert_eq!((sample.get(ClusterSize), sample.get(ClusteredShare)), (Some(24.0), Some(1.0)));
    assert_near(sample.get(GyrationRadius), 30.0, 1e-3);
    assert_near(sample.get(Asphericity), 0.0, 1e-6);
    assert_near(sample.get(Milling), 1.0, 1e-6);
    assert_near(sample.get(Spin), 0.6 / 30.0, 1e-6);
    assert_near(sample.get(Pulsation), 0.0, 1e-6);
    assert_near(sample.get(Polarisation), 0.0, 1e-6);
    assert_near(sample.get(ClusterSpeed), 0.0, 1e-6);
    assert_near(sample.get(InternalSpeed), 0.6, 1e-5);
}

#[test]
fn a_contracting_ring_pulsates_and_forms_its_links() {
    let sample = Sample::new(&create_ring(0, 24, 30.0, [-0.3, 0.0]));
    assert_near(sample.get(Pulsation), 0.3 / 30.0, 1e-6);
    assert_near(sample.get(Milling), 0.0, 1e-5);
    assert_eq!((sample.get(LinkTurnover), sample.get(ChainShare)), (Some(1.0), Some(0.0)));
}

#[test]
fn a_rod_is_a_chain_even_if_it_is_longer_than_half_the_torus() {
    let sample = Sample::new(&create_line(30, 10.0));
    assert_near(sample.get(GyrationRadius), 10.0 * ((30.0 * 30.0 - 1.0) / 12.0_f64).sqrt(), 1e-4);
    assert_near(sample.get(Asphericity), 1.0, 1e-9);
    assert_near(sample.get(ChainShare), 28.0 / 30.0, 1e-12);
    assert_eq!(sample.get_tags(), "chain");
}

#[test]
fn a_cluster_that_spans_the_torus_has_a_size_but_no_shape() {
    let sample = Sample::new(&create_line(40, 10.0));
    assert_eq!((sample.get(ClusterSize), sample.get(ChainShare)), (Some(40.0), Some(1.0)));
    assert_eq!((sample.get(GyrationRadius), sample.get(Milling)), (None, None));
}

#[test]
fn walls_separate_what_a_torus_would_join() {
    let physics = Physics { boundary: Boundary::Walls, ..Physics::default() };
    let world = World::new(&physics, &Weights::from_fn(1, |_, _| 0.0), &create_line(40, 10.0));
    let values = SeriesSampler::new(&get_defaults()).measure(&world);
    let sample = Sample(SeriesSampler::list_columns().zip(values).collect());
    assert_near(sample.get(GyrationRadius), 10.0 * ((40.0 * 40.0 - 1.0) / 12.0_f64).sqrt(), 1e-4);
    // There is no reference, and so no drift.
    assert_eq!([Speed, ChainShare, GasShare].map(|it| sample.get(it)), [None; 3]);
}

#[test]
fn a_ring_around_a_core_is_a_cell_and_a_cap_is_not() {
    let [core, shell] =
        [(0, 8.0), (1, 20.0)].map(|(colour, r)| create_ring(colour, 24, r, [0.0; 2]));
    let sample = Sample::new(&[&core[..], &shell].concat());
    assert_near(sample.get(CoreShell), 1.0 - 8.0 / 20.0, 1e-6);
    assert_eq!((sample.get(CellShare), &*sample.get_tags()), (Some(1.0), "cell droplet"));

    // The mean of 12 unit vectors over half a circle has length 1 / (12 sin(π / 24)).
    let sample = Sample::new(&[&core[..], &shell[..12]].concat());
    let coverage = 1.0 - 1.0 / (12.0 * (PI / 24.0).sin());
    assert_near(sample.get(CoreShell), coverage * 0.6, 1e-6);
    assert_eq!(sample.get(CellShare), Some(0.0));
}

#[test]
fn a_rigid_body_is_a_droplet_or_a_comet_by_its_speed() {
    for (speed, expected) in [(0.09, "droplet sorted"), (0.39, "sorted"), (0.41, "comet sorted")] {
        let sample = Sample::new(&create_blob(0, [-10.0; 2], [0.0, speed]));
        assert_near(sample.get(ClusterSpeed), speed.into(), 1e-5);
        assert_near(sample.get(InternalSpeed), 0.0, 1e-6);
        assert_near(sample.get(Polarisation), 1.0, 1e-9);
        assert_near(sample.get(GyrationRadius), 10.0, 1e-4);
        assert_eq!(sample.get_tags(), expected);
    }
}

#[test]
fn a_sheared_body_is_a_swarm_or_turbulent_by_its_speed() {
    for (speed, expected) in [(0.1, "swarm sorted"), (0.3, "turbulent sorted")] {
        let mut particles = create_lattice(6, 6.0, [0.0; 2], [speed, 0.0]);
        for (index, particle) in particles.iter_mut().enumerate() {
            particle.colour = 0;
            particle.velocity[0] += if index / 6 % 2 == 0 { 0.1 } else { -0.1 };
        }
        let sample = Sample::new(&particles);
        assert_near(sample.get(InternalSpeed), 0.1, 1e-5);
        assert_eq!(sample.get_tags(), expected);
    }
}

#[test]
fn bodies_of_two_colours_in_file_are_a_pursuit_whether_or_not_they_touch() {
    for (colour, offset, velocity, expected) in [
        (1, [60.0, 0.0], [0.3, 0.0], 1.0),
        (1, [-25.0, 0.0], [0.3, 0.0], 1.0),
        (1, [23.0, 0.0], [0.3, 0.0], 0.0),
        (1, [110.0, 0.0], [0.3, 0.0], 0.0),
        (1, [0.0, 60.0], [0.3, 0.0], 0.0),
        (1, [60.0, 0.0], [-0.3, 0.0], 0.0),
        (1, [60.0, 0.0], [0.19, 0.0], 0.0),
        (0, [60.0, 0.0], [0.3, 0.0], 0.0),
    ] {
        let bodies = [create_blob(0, [0.0; 2], [0.3, 0.0]), create_blob(colour, offset, velocity)];
        assert_eq!(Sample::new(&bodies.concat()).get(PursuitShare), Some(expected), "{offset:?}");
    }
}

#[test]
fn a_chessboard_is_a_lattice_a_crystal_or_a_mixed_droplet_by_its_spacing() {
    for (spacing, column, expected) in [
        (20.0, LatticeShare, "lattice"),
        (12.0, CrystalShare, "crystal"),
        (5.0, MixedShare, "droplet mixed"),
    ] {
        let sample = Sample::new(&create_lattice(8, spacing, [-20.0; 2], [0.0; 2]));
        assert_eq!((sample.get(column), &*sample.get_tags()), (Some(1.0), expected));
    }
}

#[test]
fn a_dilute_ideal_gas_has_the_tail_of_a_rayleigh_distribution() {
    let (physics, temperature) = (Physics::from_size([20_000.0; 2]), 0.005);
    let start = InitialConditions { particles: 4000, temperature, ..InitialConditions::default() };
    let world = create_ballistic_world(20_000.0, 1.0, &start.generate_particles(&physics, 2, 0));
    let measured = measure(world, 1000);
    let fast_share = (-0.05 * 0.05 / (2.0 * temperature)).exp();
    assert_near(measured.get(GasShare), fast_share, 0.02);
    assert_near(measured.get(LatticeShare), 1.0 - fast_share, 0.02);
    assert_eq!((measured.get(ClusteredShare), measured.get(ClusterSize)), (Some(0.0), None));
}

#[test]
fn means_over_clusters_are_weighted_by_size_and_skip_small_ones() {
    let bodies = [(6, 0.0), (4, 100.0), (3, 200.0)]
        .map(|(side, y)| create_lattice(side, 5.0, [y; 2], [0.0; 2]));
    let sample = Sample::new(&bodies.concat());
    assert_near(sample.get(ClusterSize), (36.0 * 36.0 + 16.0 * 16.0) / 52.0, 1e-12);
    assert_near(sample.get(ClusteredShare), 52.0 / 61.0, 1e-12);
}

#[test]
fn the_samples_of_a_series_average_to_the_measurements_of_the_run() {
    let (physics, weights) = (Physics::default(), Weights::from_fn(2, |_, b| 1.0 - 2.0 * b as f32));
    let particles = InitialConditions::default().generate_particles(&physics, 2, 0);
    let mut world = World::new(&physics, &weights, &particles);
    let parameters = MeasurementParameters { watched_share: 1.0, ..get_defaults() };
    let measured = measure_with(&mut world.clone(), 1000, &parameters);

    let (mut sampler, mut rows) = (SeriesSampler::new(&parameters), Vec::new());
    for _ in 0..10 {
        sampler.add_reference(&world);
        world.advance(sampler.get_reference_interval()).unwrap();
        rows.push(sampler.measure(&world));
    }
    let columns = SeriesSampler::list_columns().enumerate();
    let is_per_particle = |it: Column| it >= CellShare || [Speed, KineticEnergy].contains(&it);
    for (index, column) in columns.filter(|&(_, it)| is_per_particle(it)) {
        let sum: f64 = rows.iter().skip(1).step_by(2).map(|row| row[index].unwrap()).sum();
        assert_near(measured.get(column), sum / 5.0, 1e-12);
    }
    assert!(measured.get(Speed).unwrap() > 0.05);
}
