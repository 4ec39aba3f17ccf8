//! Running the trials that a directory lacks.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use crate::adaptive::MAX_ADAPTIVE_GROUPS;
use crate::error::{Result, bail};
use crate::executor::Executor;
use crate::job::Job;
use crate::model::JobModel;
use crate::results::Results;
use crate::run_adaptive::write_adaptive_trials;
use crate::run_fixed::write_fixed_trials;
use crate::runner::Progress;
use crate::spec::JobSpec;
use crate::trial_runner::TrialRunner;

/// Runs, resumes or extends the job in `directory`. Without an `executor` the trials run on the
/// current rayon pool, where a census's probes always run.
///
/// `on_progress` is called at the start of a phase and then about ten times a second, but never if
/// the job was finished already. Setting `stop` saves the work and returns `Error::Stopped`.
pub fn run_job(
    directory: &Path,
    spec: &JobSpec,
    model: JobModel,
    executor: Option<&dyn Executor>,
    stop: &AtomicBool,
    mut on_progress: impl FnMut(Progress) + Send,
) -> Result<Results> {
    if spec.get_search().is_some() {
        bail!("expected a sweep or census, got a search; use run_search");
    }
    let job = Job::new(directory, spec, model)?;
    let adaptive = spec.as_sweep().zip(spec.get_stopping_rule());
    if adaptive.is_some() && spec.count_groups() > MAX_ADAPTIVE_GROUPS {
        bail!(
            "with max_seeds, rules times combinations must be at most {MAX_ADAPTIVE_GROUPS} in a \
             shard, not {}; use more shards",
            spec.count_groups()
        );
    }
    let runner = TrialRunner::new(spec, model, executor, stop);
    job.complete(stop, &mut on_progress, |locked, stored, table, on_progress| match adaptive {
        Some((sweep, rule)) => {
            write_adaptive_trials(runner, sweep, rule.lead, locked, stored, table, on_progress)
        }
        None => write_fixed_trials(runner, locked, stored, table, on_progress),
    })
}
