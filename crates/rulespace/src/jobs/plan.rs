//! A sweep, search or census that has been checked and is ready to run.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rulespace_search::SearchSpace;
use rulespace_sweep::{Executor, JobModel, JobSpec, Progress, Results, Shard, run_job, run_search};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::bound_model::with_bound_model;
use super::gpu_sweep::GpuSweep;
use super::job::Job;
use super::snapshots::ColumnFunction;
use crate::device::Device;
use crate::error::Result;

/// A sweep, search or census that has been checked and is ready to run.
pub struct Plan {
    pub(super) spec: JobSpec,
    pub(super) job: Job,
    pub(super) remark: Option<String>,
    pub(super) search_space: Option<Box<dyn SearchSpace>>,
}

impl Plan {
    /// Runs, resumes or extends the job in `directory`, on rayon's current pool and [`Device::Auto`].
    ///
    /// Setting `stop` saves the work so far and gives an error for which
    /// [`is_stop`](crate::Error::is_stop) holds.
    pub fn run(
        &self,
        directory: &Path,
        stop: &AtomicBool,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Results> {
        self.run_on_device(Device::Auto, directory, stop, progress)
    }

    /// The same, on `device`. If [`Device::Auto`] leaves a GPU, it says why on standard error.
    pub fn run_on_device(
        &self,
        device: Device,
        directory: &Path,
        stop: &AtomicBool,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Results> {
        self.run_with_columns(None, device, directory, stop, progress)
    }

    /// The same, with the `function` of the sweep's [user columns](Self::with_columns), if it has any.
    pub fn run_with_columns(
        &self,
        function: Option<ColumnFunction>,
        device: Device,
        directory: &Path,
        stop: &AtomicBool,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Results> {
        let gpu_sweep = GpuSweep::new(&self.job, device)?;
        with_bound_model(&self.spec, &self.job, gpu_sweep.as_ref(), function, |model| {
            self.run_model(model, None, directory, stop, progress)
        })
    }

    /// Like [`run`](Self::run), with the worlds run by an `executor`, if there is one, on its [`Worker`](crate::Worker)s.
    pub fn run_on(
        &self,
        executor: Option<&dyn Executor>,
        directory: &Path,
        stop: &AtomicBool,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Results> {
        if executor.is_none() {
            return self.run(directory, stop, progress);
        }
        Ok(self.run_model(self.job.as_model(), executor, directory, stop, progress)?)
    }

    fn run_model(
        &self,
        model: JobModel,
        executor: Option<&dyn Executor>,
        directory: &Path,
        stop: &AtomicBool,
        progress: impl FnMut(Progress) + Send,
    ) -> Result<Results, rulespace_sweep::Error> {
        match (model, &self.search_space) {
            (JobModel::Sweep(model), Some(space)) => {
                run_search(directory, &self.spec, model, &**space, executor, stop, progress)
            }
            _ => run_job(directory, &self.spec, model, executor, stop, progress),
        }
    }

    /// If some runs are too short to label, a message that says how many steps they need.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    /// Whether the seeds are adaptive, so that the total of a [`Progress`] is an estimate.
    pub fn is_adaptive(&self) -> bool {
        self.spec.get_stopping_rule().is_some()
    }

    /// The job as its manifest describes it, which is all that a [`Worker`](crate::Worker) needs.
    pub fn to_json(&self) -> String {
        json!(self.spec).to_string()
    }

    /// A directory under `results` that only this job, with any number of seeds, would choose.
    pub fn default_folder(&self) -> PathBuf {
        let JobSpec { family, shard, .. } = &self.spec;
        let mut identity = JobSpec { seed_count: 0, shard: Shard::WHOLE, ..self.spec.clone() };
        let mut name =
            self.spec.get_search().map_or(family.clone(), |_| format!("search-{family}"));
        if let Job::Census(model) = &self.job {
            // The directory of an older census is found for as long as its worlds are valid.
            identity.dynamics_version = *model.valid_dynamics_versions().start();
            name = format!("census-{family}");
        }
        if let Some(colours) =
            self.spec.as_sweep().and_then(|sweep| sweep.rules.selection["colours"].as_u64())
        {
            name += &format!("-{colours}");
        }
        name += &format!("-{}", hex::encode(&Sha256::digest(json!(identity).to_string())[..4]));
        if *shard != Shard::WHOLE {
            name += &format!("-shard-{}-of-{}", shard.index(), shard.count());
        }
        Path::new("results").join(name)
    }
}
