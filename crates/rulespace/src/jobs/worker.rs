//! The remote side of an executor: a sweep or census rebuilt from its specification alone.

use std::sync::atomic::AtomicBool;
use std::{slice, thread};

use rulespace_core::Trial;
use rulespace_sweep::{JobSpec, run_trials};

use super::bound_model::with_bound_model;
use super::gpu_sweep::GpuSweep;
use super::job::Job;
use super::snapshots::ColumnFunction;
use crate::device::Device;
use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::model::Model;
use crate::registry::with_model;

/// Turns trials into the rows that the [`Plan`](crate::Plan) itself would write. It needs no files.
pub struct Worker {
    spec: JobSpec,
    job: Job,
    gpu_sweep: Option<GpuSweep>,
}

impl Worker {
    /// Reads [`Plan::to_json`](crate::Plan::to_json), and rejects a job for which this program
    /// would give other rows than the one that planned it.
    pub fn new(plan: &str) -> Result<Self> {
        let spec: JobSpec = serde_json::from_str(plan).map_err(Error::invalid)?;
        spec.validate()?;
        let (family, job): (Family, _) = (spec.family.parse()?, Job::new(&spec)?);
        let versions = match &job {
            Job::Sweep(_) => with_model!(family, M => M::DYNAMICS_VERSION..=M::DYNAMICS_VERSION),
            Job::Census(model) => model.valid_dynamics_versions(),
        };
        if !versions.contains(&spec.dynamics_version) {
            bail!(
                "its {family} rules have dynamics version {}, not {}; install the same rulespace everywhere",
                versions.end(),
                spec.dynamics_version
            );
        }
        Ok(Self { spec, job, gpu_sweep: None })
    }

    /// Moves the worker from the CPU to `device`, which the threads that share it share too.
    pub fn with_device(self, device: Device) -> Result<Self> {
        let gpu_sweep = GpuSweep::new(&self.job, device)?;
        if let Some(gpu_sweep) = &gpu_sweep {
            let lead = self.spec.get_stopping_rule().map_or(u64::MAX, |rule| rule.lead);
            let min_trial_count = self.spec.count_groups() * self.spec.seed_count.min(lead);
            let core_count = thread::available_parallelism().map_or(1, usize::from);
            gpu_sweep.open_if_faster(min_trial_count, core_count);
        }
        Ok(Self { gpu_sweep, ..self })
    }

    /// Runs one world, and returns its lines of CSV.
    pub fn rows(&self, trial: &Trial, stop: &AtomicBool) -> Result<Vec<String>> {
        Ok(self.run_trials(slice::from_ref(trial), stop)?.concat())
    }

    /// Runs a world for each trial, and returns the lines of each. A GPU needs many in one call.
    pub fn run_trials(&self, trials: &[Trial], stop: &AtomicBool) -> Result<Vec<Vec<String>>> {
        self.run_with_columns(None, trials, stop)
    }

    /// The same, with the `function` of the sweep's user columns, if it has any.
    pub fn run_with_columns(
        &self,
        function: Option<ColumnFunction>,
        trials: &[Trial],
        stop: &AtomicBool,
    ) -> Result<Vec<Vec<String>>> {
        with_bound_model(&self.spec, &self.job, self.gpu_sweep.as_ref(), function, |model| {
            run_trials(&self.spec, model, trials, stop)
        })
    }
}
