//! A sweep whose steps may be taken on a GPU: whether to open one, the batch size, and faults.

use std::io::{self, Write};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once, OnceLock};

use rulespace_core::Trial;
use rulespace_gpu::{AdapterKind, Gpu, GpuStepper, MAX_PARTICLE_COUNT, OpenError, StepperOptions};
use rulespace_sweep::{RuleDescriber, RunResult, SweepModel, THREADS_PER_CORE};

use super::job::{BatchModel, ColumnModel, Job, Workload};
use super::snapshots::{BYTES_PER_PARTICLE, BoundColumns};
use crate::device::Device;
use crate::error::{Error, Result, bail};
use crate::family::Family;

/// `auto` opens a GPU for this many particle steps a core, which take the CPU two to four seconds.
const MIN_PARTICLE_STEPS_PER_CORE: f64 = 1e8;
/// A single world is faster on the CPU, so `auto` leaves smaller batches there.
const MIN_AUTO_BATCH_SIZE: usize = 8;
const MAX_BATCH_SIZE: usize = 320;
/// A few worlds fill a software adapter, and an interruption loses the batches in progress.
const MAX_SOFTWARE_BATCH_SIZE: usize = 16;
/// Limits the sum of a batch's squared particle counts, which bounds its observers' memory.
const MAX_BATCH_PAIRS: usize = 1 << 24;
/// Limits the memory of a batch's snapshots for user columns, unless it has only one world.
const MAX_BATCH_SNAPSHOT_BYTES: u64 = 128 << 20;

pub(super) struct GpuSweep {
    model: Arc<dyn BatchModel>,
    workload: Workload,
    /// Whether the CPU takes over if there is no GPU or it fails.
    pub is_auto: bool,
    /// Set once opening one has been tried.
    pub gpu: OnceLock<Option<Gpu>>,
    pub fallback_warning: Once,
}

impl GpuSweep {
    /// Returns `None` if `job` is to run on the CPU. Only [`Device::Gpu`] loads a driver here.
    pub fn new(job: &Job, device: Device) -> Result<Option<Self>> {
        let Job::Sweep(model) = job else {
            return device.check_allows_cpu("a census").map(|()| None);
        };
        let Some(workload) = model.get_workload() else {
            let work = match model.get_family() {
                Family::Chase => "3-D worlds".into(),
                family => format!("{family} rules"),
            };
            return device.check_allows_cpu(&work).map(|()| None);
        };
        let (model, is_auto) = (Arc::clone(model), device == Device::Auto);
        let sweep =
            Self { model, workload, is_auto, gpu: OnceLock::new(), fallback_warning: Once::new() };
        Ok(match device {
            Device::Cpu => None,
            Device::Auto => sweep.check_particle_count(MAX_PARTICLE_COUNT).is_ok().then_some(sweep),
            Device::Gpu => {
                sweep.check_particle_count(MAX_PARTICLE_COUNT)?;
                let gpu = Gpu::open(true).map_err(|cause| Error::Device(cause.to_string()))?;
                sweep.check_particle_count(gpu.get_max_particle_count())?;
                Some(Self { gpu: Some(gpu).into(), ..sweep })
            }
        })
    }

    /// Opens a hardware GPU, if `trial_count` trials on `core_count` cores would gain from one.
    pub fn open_if_faster(&self, trial_count: u64, core_count: usize) {
        if is_gpu_faster(self.workload, trial_count, core_count) {
            self.gpu.get_or_init(|| {
                if !has_gpu_device_file() {
                    return None;
                }
                let opened = Gpu::open(false).inspect_err(|cause| {
                    if let OpenError::Rejected { .. } = cause {
                        self.warn_of_fallback(cause);
                    }
                });
                let is_covered =
                    |gpu: &Gpu| self.check_particle_count(gpu.get_max_particle_count());
                opened.ok().filter(|gpu| is_covered(gpu).is_ok())
            });
        }
    }

    fn check_particle_count(&self, limit: usize) -> Result<()> {
        let count = self.workload.max_particle_count;
        if count > limit {
            bail!(
                "particles must be at most {limit} on the GPU, not {count}; use --device auto or cpu"
            );
        }
        Ok(())
    }

    pub fn get_gpu(&self) -> Option<&Gpu> {
        self.gpu.get()?.as_ref()
    }

    fn get_max_batch_size(&self) -> usize {
        let limit = match self.get_gpu().map(|gpu| gpu.info().kind) {
            None => 1,
            Some(AdapterKind::Software) => MAX_SOFTWARE_BATCH_SIZE,
            Some(_) => MAX_BATCH_SIZE,
        };
        limit.min(MAX_BATCH_PAIRS / self.workload.max_particle_count.pow(2))
    }

    fn run_batch(
        &self,
        trials: &[Trial],
        columns: Option<BoundColumns>,
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>> {
        if let Some(gpu) = self.get_gpu()
            && (!self.is_auto || trials.len() >= MIN_AUTO_BATCH_SIZE)
        {
            let mut options = StepperOptions::default();
            if !self.is_auto {
                options.min_particle_count =
                    options.min_particle_count.min(self.workload.min_particle_count);
            }
            let stepper = GpuStepper::with_options(gpu, stop, options);
            let results = self.model.run_on_gpu(trials, stepper, columns, stop);
            // A fault that any thread has found makes every unstored result suspect.
            match gpu.check_health() {
                Ok(()) => return results,
                Err(cause) if self.is_auto => self.warn_of_fallback(cause),
                Err(cause) => {
                    let advice = "the finished runs are saved, and resume on any device";
                    return Err(Error::Device(format!("{cause}; {advice}")));
                }
            }
        }
        self.model.run_batches(trials, columns, stop)
    }

    fn warn_of_fallback(&self, cause: impl ToString) {
        let cause = cause.to_string().replace(char::is_control, " ");
        self.fallback_warning
            .call_once(|| _ = writeln!(io::stderr(), "warning: {cause}; continuing on the CPU"));
    }
}

/// Linux reaches hardware through these files. Without one, loading the drivers would only take
/// time, and some of them print errors on a machine with no display.
fn has_gpu_device_file() -> bool {
    let paths = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];
    !cfg!(target_os = "linux") || paths.iter().any(|path| Path::new(path).exists())
}

fn is_gpu_faster(workload: Workload, trial_count: u64, core_count: usize) -> bool {
    let trials_per_core = trial_count as f64 / core_count as f64;
    workload.max_particle_count >= StepperOptions::default().min_particle_count
        && trials_per_core >= (THREADS_PER_CORE * MIN_AUTO_BATCH_SIZE) as f64
        && trials_per_core * workload.mean_particle_steps >= MIN_PARTICLE_STEPS_PER_CORE
}

impl ColumnModel for GpuSweep {
    fn run_batches(
        &self,
        trials: &[Trial],
        columns: Option<BoundColumns>,
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>> {
        let Workload { max_particle_count, max_step_count, .. } = self.workload;
        let max_size = columns.map_or(u64::MAX, |columns| {
            let snapshot_bytes = max_particle_count as u64 * BYTES_PER_PARTICLE;
            MAX_BATCH_SNAPSHOT_BYTES / snapshot_bytes / columns.count_snapshots(max_step_count)
        });
        let batch_size = max_size.clamp(1, self.get_max_batch_size() as u64) as usize;
        let mut results = Vec::new();
        for batch in trials.chunks(batch_size) {
            results.extend(self.run_batch(batch, columns, stop)?);
        }
        Ok(results)
    }
}

impl SweepModel for GpuSweep {
    fn list_rules(&self) -> Box<dyn Iterator<Item = String> + Send + '_> {
        self.model.list_rules()
    }

    fn choose_batch_size(&self, trial_count: u64, core_count: usize) -> usize {
        self.open_if_faster(trial_count, core_count);
        // Every thread gets the same number of batches.
        let trials_per_thread = trial_count.div_ceil((THREADS_PER_CORE * core_count) as u64).max(1);
        let batch_count = trials_per_thread.div_ceil(self.get_max_batch_size() as u64);
        trials_per_thread.div_ceil(batch_count) as usize
    }

    fn run_trials(
        &self,
        trials: &[Trial],
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>, rulespace_sweep::Error> {
        self.run_batches(trials, None, stop).map_err(Error::into_job_error)
    }

    fn rule_describer(&self) -> &dyn RuleDescriber {
        self.model.rule_describer()
    }
}
