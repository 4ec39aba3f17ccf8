//! Choosing which trials to run.

use std::sync::Arc;

/// One world to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trial {
    /// The text of its rule. It is empty in a census, whose specification names the rule.
    pub rule: Arc<str>,
    /// Its index in the grid of varied settings.
    pub point: usize,
    /// Its seed.
    pub seed: u64,
}

/// Chooses the trials of a job, in rounds.
///
/// The runner calls [`ask`](Self::ask) until it returns `None`, runs those trials, and passes every
/// result to [`tell`](Self::tell) in the order asked. Then the next round starts. An empty round
/// ends the job.
///
/// # Determinism
///
/// No result is told during a round, so the sequence of calls does not depend on the thread count,
/// the executor or the order in which trials finish. An implementation must depend only on its
/// constructor's arguments and on the rows that it is told.
///
/// # Resuming
///
/// A scheduler is never stored. A resumed job makes the same calls on a new scheduler, from the
/// first round: trials that the journal holds are asked for but not run, and their rows are told
/// from the journal.
pub trait Scheduler: Send {
    /// Returns the number of trials in the round that is about to start, by which batches are sized.
    fn get_round_size(&self) -> u64;

    /// Returns the next trial, or `None` at the end of the round.
    fn ask(&mut self) -> Option<Trial>;

    /// Receives the CSV rows of a trial. `trial_index` counts the trials asked for, from 0, over
    /// all rounds.
    fn tell(&mut self, trial_index: u64, rows: &[&str]);
}
