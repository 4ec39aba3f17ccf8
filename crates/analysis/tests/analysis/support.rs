use rulespace_analysis::{
    MeasurementParameters, Measurements, MotionObserver, Thresholds, classify,
};
use rulespace_core::{CpuStepper, observe};
use rulespace_particles::{Particle, Physics, Scales, Weights, World};

pub fn get_defaults() -> MeasurementParameters {
    MeasurementParameters::new(Scales::UNIT)
}

pub fn measure_with(
    world: &mut World,
    steps: u64,
    parameters: &MeasurementParameters,
) -> Measurements {
    let observer = MotionObserver::new(world, steps, parameters);
    observe(&mut CpuStepper::default(), world, observer).unwrap().unwrap()
}

pub fn measure(mut world: World, steps: u64) -> Measurements {
    measure_with(&mut world, steps, &get_defaults())
}

/// Particles that feel nothing and so keep their velocities.
pub fn create_ballistic_world(side: f64, friction: f64, particles: &[Particle]) -> World {
    let physics =
        Physics { size: [side; 2], friction, radius: 0.0, max_speed: 10.0, ..Physics::default() };
    World::new(&physics, &Weights::from_fn(2, |_, _| 0.0), particles)
}

/// A square of `side` by `side` particles, coloured like a chessboard.
pub fn create_lattice(
    side: usize,
    spacing: f64,
    corner: [f64; 2],
    velocity: [f32; 2],
) -> Vec<Particle> {
    let particle = |index: usize| Particle {
        colour: ((index % side + index / side) % 2) as u8,
        position: [
            corner[0] + (index % side) as f64 * spacing,
            corner[1] + (index / side) as f64 * spacing,
        ],
        velocity,
    };
    (0..side * side).map(particle).collect()
}

pub fn get_outcome(measured: &Measurements) -> &'static str {
    classify(|column| measured.get(column), &Thresholds::new(Scales::UNIT)).unwrap().into()
}

#[track_caller]
pub fn assert_near(value: Option<f64>, expected: f64, tolerance: f64) {
    assert!((value.unwrap() - expected).abs() <= tolerance, "{value:?} is not {expected}");
}
