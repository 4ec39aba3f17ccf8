//! Running a sweep with adaptive seeds.
//!
//! Each seed limit that has been requested has a journal, which continues the groups from the
//! previous limit and holds their runs round by round. The table orders them by group instead.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::adaptive::{AdaptiveScheduler, AdaptiveSweep, Groups, LabelCounts};
use crate::directory::LockedDirectory;
use crate::error::{Error, Result, bail, check_stop};
use crate::interleave::GroupReader;
use crate::journal::{Journal, JournalReader};
use crate::manifest::Tables;
use crate::runner::{OnProgress, Phase, Progress};
use crate::spec::SweepSpec;
use crate::table::{TableWriter, choose_buffer_size};
use crate::trial_runner::{TrialRunner, list_rules, select_groups};

/// Runs the trials that neither the `stored` table nor a journal has, and writes all to `table`.
pub fn write_adaptive_trials(
    mut runner: TrialRunner,
    sweep: &SweepSpec,
    lead: u64,
    locked: &LockedDirectory,
    stored: &Tables,
    table: &mut TableWriter,
    on_progress: OnProgress,
) -> Result<()> {
    let TrialRunner { spec, model, stop, .. } = runner;
    let list_groups = || -> Groups {
        Box::new(select_groups(spec, list_rules(model).take_while(|_| check_stop(stop).is_ok())))
    };
    let group_count = spec.count_groups() as usize;
    let open_stored = || {
        let open = || GroupReader::open(&locked.staging.target, spec, stored);
        (stored.seed_count > 0).then(open).transpose()
    };
    let (mut counts, mut stored_count) = (LabelCounts::new(sweep, lead, group_count), 0);
    if let Some(mut groups) = open_stored()? {
        for group in 0..group_count {
            let has_group = groups.read_group(|line| {
                stored_count += 1;
                counts.add_run(group, line);
                check_stop(stop)
            })?;
            if !has_group {
                return Err(Error::WrongLength(groups.path));
            }
        }
        if groups.read_group(|_| Ok(()))? {
            return Err(Error::WrongLength(groups.path));
        }
    }

    let mut journals = Vec::new();
    for (offsets, path) in locked.list_trial_journals(stored.seed_count..spec.seed_count)? {
        journals.push((Journal::open(&path, stop)?, offsets.end));
    }
    let count_done =
        || stored_count + journals.iter().map(|(journal, _)| journal.record_count()).sum::<u64>();
    let (resumed, estimated_total) = (count_done(), &AtomicU64::new(0));
    let (first_seed, max_seed_count) = (spec.first_seed, spec.seed_count);
    let adaptive =
        AdaptiveSweep { list_groups: &list_groups, first_seed, max_seed_count, estimated_total };
    let mut report_progress =
        |done, total| on_progress(Progress::new(Phase::Trials, done, total, resumed));
    let mut rounds_by_limit = Vec::new();
    for (journal, max_run_count) in &journals {
        let mut scheduler = AdaptiveScheduler::new(&adaptive, &mut counts, *max_run_count);
        let on_save = |_| {
            let done = count_done();
            report_progress(done, estimated_total.load(Ordering::Relaxed).max(done + 1));
        };
        let mut round_starts = Vec::new();
        journal.autosave_during(on_save, || {
            runner.fill_journal(journal, &mut scheduler).map(|starts| round_starts = starts)
        })?;
        if !scheduler.is_finished() {
            bail!("expected {} rules, got {}", spec.count_rules(), list_rules(model).count());
        }
        let buffer_size = choose_buffer_size(round_starts.len().max(1) * journals.len());
        let open_round = |start| JournalReader::open_at(journal.path(), start, buffer_size);
        rounds_by_limit.push((round_starts.into_iter().map(open_round).collect(), *max_run_count));
    }
    report_progress(count_done(), count_done());

    let (mut groups, mut counts) = (open_stored()?, LabelCounts::new(sweep, lead, 1));
    (0..group_count).try_for_each(|_| {
        check_stop(stop)?;
        copy_group(groups.as_mut(), &mut rounds_by_limit, &mut counts, table)
    })
}

/// Copies the next group's runs from the `stored` table, and then from each round that it was in.
/// Applying the stopping rule again tells how many runs it has in each.
fn copy_group(
    stored: Option<&mut GroupReader>,
    rounds_by_limit: &mut [(Vec<JournalReader>, u64)],
    counts: &mut LabelCounts,
    table: &mut TableWriter,
) -> Result<()> {
    counts.clear();
    let mut copy_run = |counts: &mut LabelCounts, line: &[u8]| {
        counts.add_run(0, line);
        table.write_line(line)
    };
    stored.map(|groups| groups.read_group(|line| copy_run(counts, line))).transpose()?;
    for (rounds, max_run_count) in rounds_by_limit {
        for round in rounds {
            let mut offsets = counts.get_next_offsets(0, *max_run_count);
            if offsets.is_empty() {
                break;
            }
            offsets.try_for_each(|_| copy_run(counts, round.require_record()?.as_bytes()))?;
        }
    }
    Ok(())
}
