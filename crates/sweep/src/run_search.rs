//! Running a search.
//!
//! It has one journal, of every trial from the first. Resuming or extending it replays the
//! scheduler over those rows, which repeats its choices but no simulation.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use rulespace_search::{Role, SearchSpace, Searcher};

use crate::error::{Error, Result, bail, check_stop};
use crate::executor::Executor;
use crate::job::Job;
use crate::journal::{Journal, JournalReader};
use crate::manifest::Tables;
use crate::model::{JobModel, SweepModel};
use crate::results::Results;
use crate::rows::Rows;
use crate::runner::{Phase, Progress};
use crate::search_tables::create_reader;
use crate::spec::{JobSpec, RUNS};
use crate::table::{encode_row, find_table};
use crate::trial_runner::TrialRunner;

/// Does for a search of `space` what [`run_job`](crate::run_job) does for a sweep.
pub fn run_search(
    directory: &Path,
    spec: &JobSpec,
    model: &dyn SweepModel,
    space: &dyn SearchSpace,
    executor: Option<&dyn Executor>,
    stop: &AtomicBool,
    mut on_progress: impl FnMut(Progress) + Send,
) -> Result<Results> {
    let (Some(sweep), Some(search)) = (spec.as_sweep(), spec.get_search()) else {
        bail!("expected a search, got a {}", spec.get_kind_name());
    };
    let (job, reader) =
        (Job::new(directory, spec, JobModel::Sweep(model))?, create_reader(sweep, search)?);
    let mut runner = TrialRunner::new(spec, JobModel::Sweep(model), executor, stop);
    job.complete(stop, &mut on_progress, |locked, stored, table, on_progress| {
        let journal = Journal::open(&locked.claim_search_journal(spec.seed_count)?, stop)?;
        copy_stored_runs(directory, stored, &journal, stop)?;

        let (total, resumed, standing) =
            (spec.seed_count, journal.record_count(), Mutex::default());
        let lock_standing = || standing.lock().unwrap_or_else(PoisonError::into_inner);
        let on_round = |latest| *lock_standing() = Some(latest);
        let mut searcher =
            Searcher::new(space, search, reader, spec.first_seed, total as usize, &on_round);
        let on_save = |done| {
            let standing = *lock_standing();
            on_progress(Progress { phase: Phase::Trials, done, total, resumed, standing });
        };
        journal
            .autosave_during(on_save, || runner.fill_journal(&journal, &mut searcher).map(drop))?;

        let mut records = JournalReader::open(journal.path());
        searcher.roles().iter().try_for_each(|role: &Role| {
            check_stop(stop)?;
            table.write_line([records.require_record()?, role.into()].join(","))
        })
    })
}

/// Appends those rows of a shorter, finished search that `journal` lacks, without their roles.
fn copy_stored_runs(
    directory: &Path,
    stored: &Tables,
    journal: &Journal,
    stop: &AtomicBool,
) -> Result<()> {
    if stored.seed_count == 0 {
        return Ok(());
    }
    let rows = Rows::open(&find_table(directory, RUNS))?;
    let cell_count = rows.columns().len() - 1;
    (0..).zip(rows).skip(journal.record_count() as usize).try_for_each(|(index, row)| {
        check_stop(stop)?;
        journal.write_record(index, &[encode_row(row?.cells().take(cell_count))?])?;
        Ok::<_, Error>(())
    })
}
