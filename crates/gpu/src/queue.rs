//! Merges the jobs of several threads into dispatches.
//!
//! A device runs its dispatches one after another, so each must be large enough to fill it. There is
//! no background thread: a waiting thread that finds free buffers runs the pending jobs of all.

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::device::{Binding, Buffers, Device};
use crate::error::GpuError;
use crate::records::Records;

/// One dispatch runs while the next is uploaded and the last is read back.
const CONCURRENT_DISPATCH_COUNT: usize = 2;
const STOP_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A dispatch ends with the job that reaches any of these three limits. The time is that which it
/// takes if every pair is in range. A desktop driver resets the device after about two seconds.
const DISPATCH_TIME: Duration = Duration::from_millis(200);
const MAX_DISPATCH_BYTES: usize = 30 << 20;
const MAX_DISPATCH_WORLDS: usize = 16_384;
/// What a software adapter evaluates in about [`DISPATCH_TIME`].
const INITIAL_PAIRS_PER_DISPATCH: u64 = 1 << 23;

/// Worlds for one pipeline.
pub(crate) struct Job {
    pub pipeline: wgpu::ComputePipeline,
    pub records: Records,
    /// The share of a dispatch's time that they take if every pair is in range.
    pub time_share: f64,
}

impl Job {
    /// Returns the share of a dispatch that this job fills.
    pub fn get_load(&self) -> f64 {
        let byte_share = self.records.get_byte_count() as f64 / MAX_DISPATCH_BYTES as f64;
        let world_share = self.records.worlds.len() as f64 / MAX_DISPATCH_WORLDS as f64;
        self.time_share.max(byte_share).max(world_share)
    }
}

pub(crate) struct JobQueue {
    state: Mutex<QueueState>,
    changed: Condvar,
    pairs_per_dispatch: AtomicU64,
}

#[derive(Default)]
struct QueueState {
    next_job_id: u64,
    pending: VecDeque<(u64, Job)>,
    finished: HashMap<u64, Result<Records, GpuError>>,
    free_buffers: Vec<Buffers>,
}

impl JobQueue {
    pub fn new() -> Self {
        let free_buffers = (0..CONCURRENT_DISPATCH_COUNT).map(|_| Buffers::default()).collect();
        let state = Mutex::new(QueueState { free_buffers, ..QueueState::default() });
        Self {
            state,
            changed: Condvar::new(),
            pairs_per_dispatch: INITIAL_PAIRS_PER_DISPATCH.into(),
        }
    }

    /// Returns how many pair evaluations the device has been seen to make in [`DISPATCH_TIME`].
    pub fn get_pairs_per_dispatch(&self) -> f64 {
        self.pairs_per_dispatch.load(Ordering::Relaxed) as f64
    }

    /// Returns the job's records after a dispatch. An error from `check_stop` withdraws a job that
    /// has not started.
    pub fn run_job<E: From<GpuError>>(
        &self,
        device: &Device,
        job: Job,
        check_stop: impl Fn() -> Result<(), E>,
    ) -> Result<Records, E> {
        let mut state = self.lock_state();
        let job_id = state.next_job_id;
        state.next_job_id += 1;
        state.pending.push_back((job_id, job));
        loop {
            if let Some(result) = state.finished.remove(&job_id) {
                return Ok(result?);
            }
            if let Some(index) = state.pending.iter().position(|&(id, _)| id == job_id) {
                if let Err(error) = check_stop() {
                    state.pending.remove(index);
                    return Err(error);
                }
                if let Some(mut buffers) = state.free_buffers.pop() {
                    let (ids, mut jobs) = state.take_jobs();
                    drop(state);
                    self.changed.notify_all();
                    let start = Instant::now();
                    let result = dispatch_jobs(device, &mut buffers, &mut jobs);
                    self.record_pair_rate(&jobs, start.elapsed());
                    state = self.lock_state();
                    state.free_buffers.push(buffers);
                    let results = jobs.into_iter().map(|job| result.clone().map(|()| job.records));
                    state.finished.extend(ids.into_iter().zip(results));
                    self.changed.notify_all();
                    continue;
                }
            }
            let woken = self.changed.wait_timeout(state, STOP_POLL_INTERVAL);
            state = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// `elapsed` includes transfers and waiting, so the rate is never overestimated.
    fn record_pair_rate(&self, jobs: &[Job], elapsed: Duration) {
        let worlds = jobs.iter().flat_map(|job| &job.records.worlds);
        let pair_count: f64 = worlds.map(|world| f64::from(world.pair_count)).sum();
        let pairs_per_dispatch = pair_count * DISPATCH_TIME.div_duration_f64(elapsed);
        self.pairs_per_dispatch.fetch_max(pairs_per_dispatch as u64, Ordering::Relaxed);
    }

    fn lock_state(&self) -> MutexGuard<'_, QueueState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl QueueState {
    /// Takes the oldest job, and the later ones that fit in its dispatch.
    fn take_jobs(&mut self) -> (Vec<u64>, Vec<Job>) {
        let (mut ids, mut jobs, mut load) = (Vec::new(), Vec::<Job>::new(), 0.0);
        for (id, job) in std::mem::take(&mut self.pending) {
            if load < 1.0 && jobs.first().is_none_or(|first| first.pipeline == job.pipeline) {
                load += job.get_load();
                ids.push(id);
                jobs.push(job);
            } else {
                self.pending.push_back((id, job));
            }
        }
        (ids, jobs)
    }
}

/// Runs jobs that have the same pipeline in one dispatch.
fn dispatch_jobs(device: &Device, buffers: &mut Buffers, jobs: &mut [Job]) -> Result<(), GpuError> {
    // Workgroups start in order, so the short ones fill the end of the dispatch.
    let pipeline = jobs[0].pipeline.clone();
    let mut order: Vec<&mut Records> = jobs.iter_mut().map(|job| &mut job.records).collect();
    order.sort_by_key(|records| std::cmp::Reverse(records.worlds[0].step_count));

    let mut bindings =
        [true, true, false].map(|is_output| Binding { parts: Vec::new(), is_output });
    let (mut offsets, mut world_count) = ([0; 2], 0);
    for records in order {
        offsets = records.set_offsets(offsets);
        world_count += records.worlds.len();
        bindings[0].parts.push(bytemuck::cast_slice_mut(&mut records.worlds));
        bindings[1].parts.push(bytemuck::cast_slice_mut(&mut records.particles));
        bindings[2].parts.push(bytemuck::cast_slice_mut(&mut records.weights));
    }
    device.dispatch(&pipeline, world_count, buffers, &mut bindings)?;
    for job in jobs {
        job.records.set_offsets([0; 2]);
    }
    Ok(())
}
