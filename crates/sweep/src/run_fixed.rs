//! Running a job in which every rule has the same seeds.

use rulespace_core::{Scheduler, Trial};

use crate::directory::LockedDirectory;
use crate::error::{Result, bail, check_stop};
use crate::interleave::{TrialStream, interleave_streams};
use crate::journal::Journal;
use crate::manifest::Tables;
use crate::runner::{OnProgress, Phase, Progress};
use crate::shard::Seeds;
use crate::table::TableWriter;
use crate::trial_runner::{TrialRunner, list_rules, select_groups};

/// Runs the trials that neither the `stored` table nor a journal has, and writes all to `table`.
pub fn write_fixed_trials(
    mut runner: TrialRunner,
    locked: &LockedDirectory,
    stored: &Tables,
    table: &mut TableWriter,
    on_progress: OnProgress,
) -> Result<()> {
    let (spec, stop, group_count) = (runner.spec, runner.stop, runner.spec.count_groups());
    let mut journals = Vec::new();
    for (offsets, path) in locked.list_trial_journals(stored.seed_count..spec.seed_count)? {
        journals.push((Journal::open(&path, stop)?, spec.select_seeds(offsets)));
    }
    let count_seeds = |seed_count| spec.select_seeds(0..seed_count).count;
    let stored_seeds = count_seeds(stored.seed_count);
    let count_journaled =
        || journals.iter().map(|(journal, _)| journal.record_count()).sum::<u64>();
    let count_done = || group_count * stored_seeds + count_journaled();
    let (resumed, total) = (count_done(), group_count * count_seeds(spec.seed_count));
    let get_progress = || Progress::new(Phase::Trials, count_done(), total, resumed);
    let mut streams = Vec::new();
    if stored.seed_count > 0 {
        streams.push(TrialStream::from_table(&locked.staging.target, spec, stored, stored_seeds)?);
    }
    for (journal, seeds) in &journals {
        let on_save = |_| on_progress(get_progress());
        journal.autosave_during(on_save, || run_seeds(&mut runner, journal, *seeds))?;
        streams.push(TrialStream::from_journal(journal.path(), seeds.count));
    }
    let chunk_count = group_count * streams.len() as u64;
    interleave_streams(streams, chunk_count, table, stop)
}

/// Fills `journal` with a trial of every group for each of `seeds`. The seed changes fastest.
fn run_seeds(runner: &mut TrialRunner, journal: &Journal, seeds: Seeds) -> Result<()> {
    let (spec, stop, mut listed_count) = (runner.spec, runner.stop, 0);
    let rules = list_rules(runner.model).take_while(|_| check_stop(stop).is_ok());
    let groups = select_groups(spec, rules.inspect(|_| listed_count += 1));
    let trials = groups.flat_map(|(rule, point)| {
        (0..seeds.count).map(move |index| Trial {
            rule: rule.clone(),
            point,
            seed: seeds.get(index),
        })
    });
    let unasked_count = spec.count_groups() * seeds.count;
    runner.fill_journal(journal, &mut FixedScheduler { trials, unasked_count })?;
    if listed_count != spec.count_rules() {
        bail!("expected {} rules, got {listed_count}", spec.count_rules());
    }
    Ok(())
}

/// A scheduler of one round, whose trials do not depend on any result.
struct FixedScheduler<I> {
    trials: I,
    unasked_count: u64,
}

impl<I: Iterator<Item = Trial> + Send> Scheduler for FixedScheduler<I> {
    fn get_round_size(&self) -> u64 {
        self.unasked_count
    }

    fn ask(&mut self) -> Option<Trial> {
        self.unasked_count = self.unasked_count.saturating_sub(1);
        self.trials.next()
    }

    fn tell(&mut self, _trial_index: u64, _rows: &[&str]) {}
}
