//! The batch stepper: which worlds go to the GPU, and for how many steps at a time.

use std::sync::atomic::{AtomicBool, Ordering};

use rulespace_core::{BatchStepper, CpuStepper, Simulation, StepRequest, Stopped};
use rulespace_particles::World;

use crate::error::{GpuError, StepError};
use crate::gpu::{Gpu, PIPELINE_COUNT, find_pipeline, verify_record};
use crate::queue::Job;
use crate::records::{Records, STATUS_ADVANCED, STATUS_OUT_OF_RANGE};

/// A world runs on one compute unit, which gets at most this share of a dispatch.
const MAX_WORLD_TIME_SHARE: f64 = 1.0 / 8.0;
/// The same limit as a number of pair evaluations, for a device with many compute units. A world's
/// steps are sequential, so with longer jobs a dispatch's time is their latency. The queue then
/// measures no higher rate, and never makes its dispatches large enough to fill the device.
const MAX_WORLD_PAIRS: f64 = (1 << 25) as f64;

/// Choices that affect only speed, on a device that works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StepperOptions {
    /// Worlds with fewer particles are advanced on the CPU, where they cost less.
    pub min_particle_count: usize,
    /// One in this many of the GPU's results is recomputed on the CPU and compared.
    pub verification_interval: u64,
}

impl Default for StepperOptions {
    fn default() -> Self {
        Self { min_particle_count: 32, verification_interval: 499 }
    }
}

/// The steps that a stepper has taken, summed over its worlds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StepCounts {
    /// Steps on the GPU.
    pub gpu: u64,
    /// Steps of the worlds that were left to the CPU.
    pub cpu: u64,
    /// The GPU's steps that were recomputed on the CPU.
    pub verified: u64,
}

/// Advances worlds on a [`Gpu`]. Those that it does not cover, and those that reach extreme values
/// or fail, are advanced on the calling thread.
pub struct GpuStepper<'a> {
    gpu: &'a Gpu,
    stop: &'a AtomicBool,
    options: StepperOptions,
    step_counts: StepCounts,
    result_count: u64,
    /// Kept between jobs for its allocations.
    records: Records,
}

impl<'a> GpuStepper<'a> {
    /// Creates a stepper that abandons its batch when `stop` is set.
    pub fn new(gpu: &'a Gpu, stop: &'a AtomicBool) -> Self {
        Self::with_options(gpu, stop, StepperOptions::default())
    }

    /// Creates a stepper with other than the default options.
    pub fn with_options(gpu: &'a Gpu, stop: &'a AtomicBool, options: StepperOptions) -> Self {
        let (step_counts, records) = Default::default();
        Self { gpu, stop, options, step_counts, result_count: 0, records }
    }

    /// Returns where the steps so far were taken.
    pub fn step_counts(&self) -> StepCounts {
        self.step_counts
    }

    /// Runs one job of the worlds at the end of `remaining`, and returns to that list those that
    /// need another.
    fn run_job(
        &mut self,
        pipeline: wgpu::ComputePipeline,
        remaining: &mut Vec<&mut StepRequest<'_, World>>,
    ) -> Result<(), StepError> {
        let budget = self.gpu.queue.get_pairs_per_dispatch();
        let mut job = Job { pipeline, records: std::mem::take(&mut self.records), time_share: 0.0 };
        job.records.clear();
        let mut members = Vec::new();
        while job.get_load() < 0.5
            && let Some(request) = remaining.pop()
        {
            // The 32 accounts for the rest of a step, which dominates in a small world.
            let pairs_per_step = (request.state.colours().len() + 32).pow(2) as f64;
            let max_steps = (budget * MAX_WORLD_TIME_SHARE).min(MAX_WORLD_PAIRS) / pairs_per_step;
            let step_count = count_remaining_steps(request).min((max_steps as u64).max(1));
            if job.records.add_world(request.state, step_count as u32) {
                job.time_share += step_count as f64 * pairs_per_step / budget;
                members.push(request);
            }
        }
        if members.is_empty() {
            return Ok(());
        }
        let check_stop = || {
            if self.stop.load(Ordering::Relaxed) {
                Err(StepError::Stopped(Stopped))
            } else {
                Ok(())
            }
        };
        self.records = self.gpu.queue.run_job(&self.gpu.device, job, check_stop)?;
        self.verify_results(&members).map_err(|error| self.gpu.device.record_error(error))?;
        for (index, request) in members.into_iter().enumerate() {
            let record = &self.records.worlds[index];
            if record.status == STATUS_ADVANCED {
                self.records.copy_to_world(index, request.state);
                self.step_counts.gpu += u64::from(record.step_count);
                remaining.extend((count_remaining_steps(request) > 0).then_some(request));
            }
        }
        Ok(())
    }

    fn verify_results(&mut self, members: &[&mut StepRequest<'_, World>]) -> Result<(), GpuError> {
        for (index, (record, request)) in self.records.worlds.iter().zip(members).enumerate() {
            if record.status == STATUS_OUT_OF_RANGE {
                continue;
            }
            let is_sampled = self.result_count.is_multiple_of(self.options.verification_interval);
            self.result_count += 1;
            if is_sampled || record.status != STATUS_ADVANCED {
                verify_record(&self.records, index, &mut request.state.clone())?;
                self.step_counts.verified += u64::from(record.step_count);
            }
        }
        Ok(())
    }
}

impl BatchStepper<World> for GpuStepper<'_> {
    type Error = StepError;

    fn advance_batch(&mut self, batch: &mut [StepRequest<'_, World>]) -> Result<(), StepError> {
        self.gpu.device.check_health()?;
        let particle_counts = self.options.min_particle_count..=self.gpu.get_max_particle_count();
        let mut by_pipeline: [Vec<_>; PIPELINE_COUNT] = Default::default();
        for request in batch.iter_mut().filter(|request| count_remaining_steps(request) > 0) {
            if particle_counts.contains(&request.state.colours().len()) {
                by_pipeline[find_pipeline(request.state)].push(request);
            }
        }
        for (index, mut remaining) in by_pipeline.into_iter().enumerate() {
            while !remaining.is_empty() {
                self.run_job(self.gpu.get_pipeline(index)?, &mut remaining)?;
            }
        }

        let sum_steps = |batch: &[StepRequest<'_, World>]| {
            batch.iter().fold(0, |sum: u64, request| sum.wrapping_add(request.state.get_step()))
        };
        let steps_before = sum_steps(batch);
        let result = CpuStepper::new(self.stop).advance_batch(batch);
        self.step_counts.cpu += sum_steps(batch).wrapping_sub(steps_before);
        Ok(result?)
    }
}

fn count_remaining_steps(request: &StepRequest<'_, World>) -> u64 {
    if request.failure.is_some() { 0 } else { request.target_step - request.state.get_step() }
}
