//! Listing the rules of a job, and running its trials in this process or on an executor.

use std::iter;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rayon::ThreadPoolBuilder;
use rulespace_core::{Scheduler, Trial};

use crate::error::{Error, Result};
use crate::executor::{Executor, RemoteRunner};
use crate::job::run_trials;
use crate::journal::{Journal, JournalPosition};
use crate::model::{JobModel, THREADS_PER_CORE};
use crate::runner::{run_in_batches, run_scheduler};
use crate::spec::JobSpec;

pub struct TrialRunner<'a> {
    pub spec: &'a JobSpec,
    pub model: JobModel<'a>,
    pub stop: &'a AtomicBool,
    remote: Option<RemoteRunner<'a>>,
}

impl<'a> TrialRunner<'a> {
    pub fn new(
        spec: &'a JobSpec,
        model: JobModel<'a>,
        executor: Option<&'a dyn Executor>,
        stop: &'a AtomicBool,
    ) -> Self {
        Self { spec, model, stop, remote: executor.map(RemoteRunner::new) }
    }

    /// Runs the trials of `scheduler` that `journal` lacks, and returns where each round starts.
    pub fn fill_journal(
        &mut self,
        journal: &Journal,
        scheduler: &mut dyn Scheduler,
    ) -> Result<Vec<JournalPosition>> {
        let Self { spec, model, stop, remote } = self;
        let run_round = |trials: &mut (dyn Iterator<Item = Trial> + Send), total| match remote {
            Some(remote) => remote.run_trials(journal, trials, total, stop),
            None => run_on_threads(journal, trials, total, spec, *model, stop),
        };
        run_scheduler(scheduler, journal, run_round, stop)
    }
}

/// Lists every rule of the unsplit job. A census has one, whose text is empty.
pub fn list_rules(model: JobModel<'_>) -> Box<dyn Iterator<Item = String> + Send + '_> {
    match model {
        JobModel::Sweep(model) => model.list_rules(),
        JobModel::Census(_) => Box::new(iter::once(String::new())),
    }
}

/// Lists those of the unsplit job's `rules` that are in this shard, each with every grid point.
pub fn select_groups<I: Iterator<Item = String>>(
    spec: &JobSpec,
    rules: I,
) -> impl Iterator<Item = (Arc<str>, usize)> + use<I> {
    let (shard, point_count) = (spec.get_rule_shard(), spec.count_points());
    let rules = rules.skip(shard.index() as usize - 1).step_by(shard.count() as usize);
    rules.flat_map(move |rule| iter::repeat(Arc::from(rule)).zip(0..point_count))
}

/// Runs `trials` in this process, and appends their rows to `journal`, which will then hold `total`.
fn run_on_threads(
    journal: &Journal,
    trials: impl Iterator<Item = Trial> + Send,
    total: u64,
    spec: &JobSpec,
    model: JobModel,
    stop: &AtomicBool,
) -> Result<()> {
    let (remaining, core_count) =
        (total.saturating_sub(journal.record_count()), rayon::current_num_threads());
    let batch_size = match model {
        JobModel::Sweep(model) => model.choose_batch_size(remaining, core_count),
        JobModel::Census(_) => 1,
    };
    let run_batch = |batch: Vec<Trial>| run_trials(spec, model, &batch, stop);
    let run = || run_in_batches(journal, trials, batch_size, run_batch, stop);
    if batch_size == 1 {
        return run();
    }
    let pool = ThreadPoolBuilder::new().num_threads(THREADS_PER_CORE * core_count).build();
    pool.map_err(|cause| Error::Invalid(cause.to_string()))?.install(run)
}
