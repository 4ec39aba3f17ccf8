//! A job's model, joined with its device and with the function of its user columns.

use std::sync::atomic::AtomicBool;

use rulespace_core::Trial;
use rulespace_sweep::{JobModel, JobSpec, RuleDescriber, RunResult, SweepModel};

use super::gpu_sweep::GpuSweep;
use super::job::{ColumnModel, Job};
use super::snapshots::{BoundColumns, ColumnFunction};
use crate::error::{Error, Result, bail};

/// Calls `run` with the model that runs the trials of `job`.
pub(super) fn with_bound_model<T>(
    spec: &JobSpec,
    job: &Job,
    gpu_sweep: Option<&GpuSweep>,
    function: Option<ColumnFunction>,
    run: impl FnOnce(JobModel) -> Result<T, rulespace_sweep::Error>,
) -> Result<T> {
    let columns = match (spec.get_user_columns(), function) {
        (Some(columns), Some(function)) => Some(BoundColumns { columns, function }),
        (None, None) => None,
        (Some(_), None) => {
            bail!("the job has user columns; pass their function to run_with_columns")
        }
        (None, Some(_)) => bail!("the job has no user columns; add them with Plan::with_columns"),
    };
    let Job::Sweep(model) = job else { return Ok(run(job.as_model())?) };
    let model = gpu_sweep.map_or::<&dyn ColumnModel, _>(&**model, |gpu_sweep| gpu_sweep);
    Ok(run(JobModel::Sweep(&BoundSweep { model, columns }))?)
}

struct BoundSweep<'a> {
    model: &'a dyn ColumnModel,
    columns: Option<BoundColumns<'a>>,
}

impl SweepModel for BoundSweep<'_> {
    fn list_rules(&self) -> Box<dyn Iterator<Item = String> + Send + '_> {
        self.model.list_rules()
    }

    fn choose_batch_size(&self, trial_count: u64, core_count: usize) -> usize {
        self.model.choose_batch_size(trial_count, core_count)
    }

    fn run_trials(
        &self,
        trials: &[Trial],
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>, rulespace_sweep::Error> {
        self.model.run_batches(trials, self.columns, stop).map_err(Error::into_job_error)
    }

    fn rule_describer(&self) -> &dyn RuleDescriber {
        self.model.rule_describer()
    }
}
