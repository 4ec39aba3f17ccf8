//! Advances batches of chase worlds on a GPU, with the same bits as the CPU.
//!
//! [`Gpu::open`] returns a device only after a self-check has shown that it is exact. Each thread
//! then passes its own [`GpuStepper`] to [`rulespace_core::observe_batch`]. The device merges the
//! threads' worlds into large dispatches, which run while other threads observe.
//!
//! ```no_run
//! use std::sync::atomic::AtomicBool;
//!
//! use rulespace_core::{BatchStepper, StepRequest};
//! use rulespace_gpu::{Gpu, GpuStepper};
//! use rulespace_particles::{InitialConditions, Physics, Weights, World};
//!
//! let physics = Physics::default();
//! let particles = InitialConditions::default().generate_particles(&physics, 1, 0);
//! let mut world = World::new(&physics, &Weights::from_fn(1, |_, _| -1.0), &particles);
//!
//! let (gpu, stop) = (Gpu::open(false)?, AtomicBool::new(false));
//! let request = StepRequest { state: &mut world, target_step: 1000, failure: None };
//! GpuStepper::new(&gpu, &stop).advance_batch(&mut [request])?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adapters;
mod arithmetic_check;
mod coverage;
mod device;
mod error;
mod gpu;
mod queue;
mod records;
mod shaders;
mod stepper;
#[cfg(test)]
mod tests;

pub use adapters::{AdapterInfo, AdapterKind};
pub use error::{GpuError, OpenError, StepError};
pub use gpu::{AdapterReport, Gpu};
pub use records::{MAX_COLOUR_COUNT, MAX_PARTICLE_COUNT};
pub use stepper::{GpuStepper, StepCounts, StepperOptions};
