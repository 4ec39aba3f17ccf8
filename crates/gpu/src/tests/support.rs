//! The device and the worlds that the tests share.

use std::io::Write;
use std::sync::LazyLock;
use std::sync::atomic::AtomicBool;

use rulespace_core::{BatchStepper, CpuStepper, Simulation, StepRequest};
use rulespace_math::random::{Rng, create_generator};
use rulespace_particles::{Failure, InitialConditions, Physics, Weights, World};

use crate::{Gpu, GpuStepper, OpenError, StepCounts, StepperOptions};

pub static NEVER_STOP: AtomicBool = AtomicBool::new(false);

/// Writes past the test harness's capture.
pub fn report_skip(cause: &str) {
    let test = std::thread::current();
    let name = test.name().unwrap_or_default();
    writeln!(std::io::stderr(), "skipped {name}: {cause}").unwrap();
}

/// Returns the shared device. Without one the test is skipped, unless `RULESPACE_REQUIRE_GPU` is set.
pub fn get_gpu() -> Option<&'static Gpu> {
    static GPU: LazyLock<Result<Gpu, OpenError>> = LazyLock::new(|| Gpu::open(true));
    if let Err(error) = &*GPU {
        let is_required = std::env::var_os("RULESPACE_REQUIRE_GPU").is_some();
        assert!(!is_required, "RULESPACE_REQUIRE_GPU is set, but {error}");
        report_skip(&error.to_string());
    }
    GPU.as_ref().ok()
}

/// Creates a stepper that sends worlds of every size to the GPU.
pub fn create_stepper(gpu: &Gpu) -> GpuStepper<'_> {
    let options = StepperOptions { min_particle_count: 1, ..StepperOptions::default() };
    GpuStepper::with_options(gpu, &NEVER_STOP, options)
}

/// Draws each weight from `values`.
pub fn create_weights(colour_count: usize, values: &[f32], seed: u64) -> Weights {
    let mut generator = create_generator(seed);
    let entries: Vec<f32> = (0..colour_count * colour_count)
        .map(|_| values[generator.next_u32() as usize % values.len()])
        .collect();
    Weights::from_fn(colour_count, |row, column| entries[row * colour_count + column])
}

pub fn create_world(physics: &Physics, weights: &Weights, particles: usize, seed: u64) -> World {
    let start = InitialConditions { particles, ..InitialConditions::default() };
    World::new(physics, weights, &start.generate_particles(physics, weights.colours(), seed))
}

/// Creates a world with the default settings and a random binary rule of five colours.
pub fn create_default_world(particle_count: usize, seed: u64) -> World {
    create_world(&Physics::default(), &create_weights(5, &[-1.0, 1.0], seed), particle_count, seed)
}

/// Advances each world by `get_step_count` of its index.
pub fn advance_worlds<B: BatchStepper<World>>(
    stepper: &mut B,
    worlds: &mut [World],
    get_step_count: impl Fn(usize) -> u64,
) -> Result<Vec<Option<Failure>>, B::Error> {
    let mut batch = Vec::new();
    for (index, state) in worlds.iter_mut().enumerate() {
        let target_step = state.get_step() + get_step_count(index);
        batch.push(StepRequest { state, target_step, failure: None });
    }
    stepper.advance_batch(&mut batch)?;
    Ok(batch.into_iter().map(|request| request.failure).collect())
}

/// Compares through `Debug`, which tells any two finite floats apart, and the two zeros.
pub fn assert_same_state(actual: &World, expected: &World, index: usize) {
    let context = format!("world {index}: {:?}", expected.physics());
    let describe_world = |world: &World| {
        format!("{:?}", (world.steps(), world.get_age(), world.get_sort_schedule()))
    };
    let pairs = actual.get_raw_particles().zip(expected.get_raw_particles());
    for (id, (actual, expected)) in pairs.enumerate() {
        assert_eq!(format!("{actual:?}"), format!("{expected:?}"), "particle {id} of {context}");
    }
    assert_eq!(describe_world(actual), describe_world(expected), "{context}");
    assert_eq!(actual.get_kernel_state(), expected.get_kernel_state(), "{context}");
}

/// Advances `worlds` on the GPU and copies of them on the CPU, and compares the two. Each then takes
/// more steps on the CPU, to compare what else was set.
pub fn compare_with_cpu(
    gpu: &Gpu,
    worlds: &mut [World],
    get_step_count: impl Fn(usize) -> u64,
) -> (StepCounts, Vec<Option<Failure>>) {
    let (mut stepper, mut expected) = (create_stepper(gpu), worlds.to_vec());
    let failures = advance_worlds(&mut stepper, worlds, &get_step_count).unwrap();
    let expected_failures =
        advance_worlds(&mut CpuStepper::default(), &mut expected, get_step_count);
    assert_eq!(failures, expected_failures.unwrap());
    for (index, (actual, mut expected)) in worlds.iter().zip(expected).enumerate() {
        assert_same_state(actual, &expected, index);
        let mut actual = actual.clone();
        assert_eq!(actual.advance(12), expected.advance(12));
        assert_same_state(&actual, &expected, index);
    }
    (stepper.step_counts(), failures)
}

/// The same, for worlds that must take every step on the GPU.
pub fn assert_exact_on_gpu(gpu: &Gpu, worlds: &mut [World], get_step_count: impl Fn(usize) -> u64) {
    let (counts, _) = compare_with_cpu(gpu, worlds, &get_step_count);
    assert_eq!((counts.gpu, counts.cpu), ((0..worlds.len()).map(get_step_count).sum(), 0));
}
