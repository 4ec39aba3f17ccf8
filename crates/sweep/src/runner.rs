//! Running the trials of a scheduler into a journal.

use std::iter;
use std::sync::atomic::AtomicBool;

use rayon::iter::{ParallelBridge, ParallelIterator};
use rulespace_core::{Scheduler, Trial};
use rulespace_search::Standing;

use crate::error::{Result, check_stop};
use crate::journal::{Journal, JournalPosition, JournalReader, split_rows};

/// Threads synchronize after this many trials each. That bounds the results buffered behind a slow
/// trial without blocking any thread, so trials may use rayon themselves.
const WINDOW_PER_THREAD: usize = 4096;
/// A window has at least this many batches for each thread, since threads idle during its last.
const MIN_BATCHES_PER_WINDOW: usize = 32;

/// The progress of one phase of a job.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// What the other fields count.
    pub phase: Phase,
    /// The number finished, `resumed` included.
    pub done: u64,
    /// The number in all. With adaptive seeds it is an estimate, above `done` until the last run.
    pub total: u64,
    /// The number that the directory held already.
    pub resumed: u64,
    /// In a search, how its archive does.
    pub standing: Option<Standing>,
}

impl Progress {
    /// Creates the progress of a job that is not a search.
    pub fn new(phase: Phase, done: u64, total: u64, resumed: u64) -> Self {
        Self { phase, done, total, resumed, standing: None }
    }
}

/// A phase of a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Running worlds.
    Trials,
    /// Probing the species of a census, after its last world.
    Probes,
}

pub type OnProgress<'a> = &'a mut (dyn FnMut(Progress) + Send);

/// Drives `scheduler` as its documentation describes. `run_round` records the trials that it is
/// given, which continue from the end of `journal` up to the given record count. Returns the
/// position at which each round starts.
pub fn run_scheduler(
    scheduler: &mut dyn Scheduler,
    journal: &Journal,
    mut run_round: impl FnMut(&mut (dyn Iterator<Item = Trial> + Send), u64) -> Result<()>,
    stop: &AtomicBool,
) -> Result<Vec<JournalPosition>> {
    let (mut reader, mut asked_count) = (JournalReader::open(journal.path()), 0);
    let mut round_starts = Vec::new();
    loop {
        let (round_start, round_end) = (asked_count, asked_count + scheduler.get_round_size());
        let round = iter::from_fn(|| scheduler.ask()).fuse().inspect(|_| asked_count += 1);
        run_round(&mut round.skip((journal.record_count() - round_start) as usize), round_end)?;
        if asked_count == round_start {
            return check_stop(stop).map(|()| round_starts);
        }
        round_starts.push(reader.position());
        journal.flush()?;
        for trial_index in round_start..asked_count {
            check_stop(stop)?;
            scheduler.tell(trial_index, &Vec::from_iter(split_rows(reader.require_record()?)));
        }
    }
}

/// Runs `tasks` on the current rayon pool, and appends their rows to `journal`.
pub fn run_locally<T: Send>(
    journal: &Journal,
    tasks: impl Iterator<Item = T> + Send,
    run_task: impl Fn(T) -> Result<Vec<String>> + Sync,
    stop: &AtomicBool,
) -> Result<()> {
    run_in_batches(journal, tasks, 1, |batch| batch.into_iter().map(&run_task).collect(), stop)
}

/// The same, with `batch_size` consecutive tasks in each call of `run_batch`.
pub fn run_in_batches<T: Send>(
    journal: &Journal,
    mut tasks: impl Iterator<Item = T> + Send,
    batch_size: usize,
    run_batch: impl Fn(Vec<T>) -> Result<Vec<Vec<String>>> + Sync,
    stop: &AtomicBool,
) -> Result<()> {
    let batches = iter::repeat_with(|| Vec::from_iter(tasks.by_ref().take(batch_size)));
    let batches = batches.take_while(|batch| !batch.is_empty());
    let mut batches = (journal.record_count()..).step_by(batch_size).zip(batches).peekable();
    let window_size = (WINDOW_PER_THREAD / batch_size).max(MIN_BATCHES_PER_WINDOW);
    while batches.peek().is_some() {
        let window = batches.by_ref().take(window_size * rayon::current_num_threads());
        window.par_bridge().try_for_each(|(first_index, batch)| {
            check_stop(stop)?;
            let mut records = (first_index..).zip(run_batch(batch)?);
            records.try_for_each(|(index, rows)| journal.write_record(index, &rows))
        })?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;
    use crate::error::Error;

    /// Asks for three rounds of four trials, with seeds that depend on all earlier results.
    #[derive(Default)]
    struct AdaptiveScheduler {
        asked_count: u64,
        results: Vec<u64>,
    }

    impl Scheduler for AdaptiveScheduler {
        fn get_round_size(&self) -> u64 {
            (12 - self.asked_count).min(4)
        }

        fn ask(&mut self) -> Option<Trial> {
            let round_end = (self.results.len() as u64 + 4).min(12);
            (self.asked_count < round_end).then(|| {
                self.asked_count += 1;
                let seed = self.results.iter().sum::<u64>() + self.asked_count;
                Trial { rule: "".into(), point: 0, seed }
            })
        }

        fn tell(&mut self, trial_index: u64, rows: &[&str]) {
            assert_eq!((trial_index, rows.len()), (self.results.len() as u64, 1));
            self.results.push(rows[0].parse().unwrap());
        }
    }

    #[test]
    fn an_adaptive_scheduler_resumes_from_any_trial() {
        // Each result is twice its seed. The first two rounds sum to 20 and 212.
        let expected = [2, 4, 6, 8, 50, 52, 54, 56, 482, 484, 486, 488];
        let stop = AtomicBool::new(false);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        for stop_after in 0..12 {
            let directory = tempfile::tempdir().unwrap();
            let run_with_limit = |limit: u64| {
                let journal = Journal::open(&directory.path().join("journal"), &stop).unwrap();
                let (mut scheduler, call_count) = (AdaptiveScheduler::default(), AtomicU64::new(0));
                let run = |trial: Trial| match call_count.fetch_add(1, Relaxed) < limit {
                    true => Ok(vec![(2 * trial.seed).to_string()]),
                    false => Err(Error::Stopped),
                };
                run_scheduler(
                    &mut scheduler,
                    &journal,
                    |trials, _| run_locally(&journal, trials, run, &stop),
                    &stop,
                )
                .map(|_| (scheduler.results, call_count.load(Relaxed)))
            };
            assert!(matches!(pool.install(|| run_with_limit(stop_after)), Err(Error::Stopped)));
            assert_eq!(run_with_limit(u64::MAX).unwrap(), (expected.to_vec(), 12 - stop_after));
        }
    }
}
