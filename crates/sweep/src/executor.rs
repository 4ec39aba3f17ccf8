//! Running trials remotely: batches are sent in order, and their rows return in any order.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use rulespace_core::Trial;

use crate::error::{Result, bail, check_stop};
use crate::journal::Journal;

/// Batches in flight for each slot, so that a worker always has its next one queued.
const IN_FLIGHT_PER_SLOT: usize = 3;
/// Batches for each slot that may be sent after an unfinished one. Their rows wait in memory.
const MAX_LEAD_PER_SLOT: u64 = 32;
/// The target duration of a batch: much more than it costs to send, and cheap to repeat.
const BATCH_SECONDS: f64 = 1.0;
/// On a large cluster batches grow, so that no more than this many finish in a second.
const MAX_BATCHES_PER_SECOND: f64 = 100.0;
const MAX_BATCH_SIZE: u64 = 4096;

/// Runs batches of trials elsewhere, such as on a cluster. It is responsible for any retries.
pub trait Executor: Sync {
    /// Starts `batches`, of which there may be none, and returns those that have finished. If none
    /// has, it waits for one, with a timeout of about a tenth of a second.
    fn exchange(&self, batches: Vec<Batch>) -> Result<Reply>;
}

/// Trials for one worker to run in sequence.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Identifies the batch. Lower values are needed sooner.
    pub batch_id: u64,
    /// The trials.
    pub trials: Vec<Trial>,
}

/// The result of [`Executor::exchange`].
#[derive(Clone, Debug)]
pub struct Reply {
    /// Batches that have finished since the last reply, in any order.
    pub finished: Vec<Finished>,
    /// The number of batches that the executor can currently run at once.
    pub slots: usize,
}

/// The result of a [`Batch`].
#[derive(Clone, Debug)]
pub struct Finished {
    /// The batch's identifier.
    pub batch_id: u64,
    /// Each trial's lines of CSV.
    pub rows: Vec<Vec<String>>,
    /// The worker's elapsed time, by which later batches are sized.
    pub seconds: f64,
}

/// Sends the trials of one job to an executor. Batch identifiers and timings carry over between
/// rounds, so that no identifier is used twice.
pub struct RemoteRunner<'a> {
    executor: &'a dyn Executor,
    next_id: u64,
    slots: usize,
    /// Exponentially weighted sums over the finished batches.
    timed_trials: f64,
    timed_seconds: f64,
}

impl<'a> RemoteRunner<'a> {
    pub fn new(executor: &'a dyn Executor) -> Self {
        Self { executor, next_id: 0, slots: 1, timed_trials: 0.0, timed_seconds: 0.0 }
    }

    /// Runs `trials`, and appends their rows to `journal`, which will then hold `total`.
    pub fn run_trials(
        &mut self,
        journal: &Journal,
        mut trials: impl Iterator<Item = Trial>,
        total: u64,
        stop: &AtomicBool,
    ) -> Result<()> {
        let Self { executor, next_id, slots, timed_trials, timed_seconds } = self;
        // The journal index and trial count of each batch in flight.
        let (mut in_flight, mut next_index) = (BTreeMap::new(), journal.record_count());
        loop {
            check_stop(stop)?;
            let mut batches = Vec::new();
            let id_limit =
                in_flight.keys().next().unwrap_or(next_id) + MAX_LEAD_PER_SLOT * *slots as u64;
            while in_flight.len() < IN_FLIGHT_PER_SLOT * *slots && *next_id < id_limit {
                let remaining = total.saturating_sub(next_index);
                let size = choose_batch_size(*timed_trials, *timed_seconds, remaining, *slots);
                let trials: Vec<Trial> = trials.by_ref().take(size).collect();
                if trials.is_empty() {
                    break;
                }
                in_flight.insert(*next_id, (next_index, trials.len()));
                next_index += trials.len() as u64;
                batches.push(Batch { batch_id: *next_id, trials });
                *next_id += 1;
            }
            if in_flight.is_empty() {
                return Ok(());
            }
            let reply = executor.exchange(batches)?;
            *slots = reply.slots.max(1);
            for Finished { batch_id, rows, seconds } in reply.finished {
                let Some((start, count)) = in_flight.remove(&batch_id) else {
                    bail!("batch {batch_id}: got a result, but the batch is not in flight");
                };
                if rows.len() != count {
                    let actual = rows.len();
                    bail!("batch {batch_id}: expected the rows of {count} trials, got {actual}");
                }
                let mut records = (start..).zip(&rows);
                records.try_for_each(|(index, rows)| journal.write_record(index, rows))?;
                *timed_trials = 0.9 * *timed_trials + count as f64;
                *timed_seconds = 0.9 * *timed_seconds + seconds;
            }
        }
    }
}

/// Batches start at one trial, grow to at most twice the trials timed, and shrink towards the end
/// so that the workers finish together.
fn choose_batch_size(timed_trials: f64, timed_seconds: f64, remaining: u64, slots: usize) -> usize {
    let seconds = BATCH_SECONDS.max(slots as f64 / MAX_BATCHES_PER_SECOND);
    let by_time = (seconds * timed_trials / timed_seconds).min(2.0 * timed_trials) as u64;
    by_time.min(remaining / (IN_FLIGHT_PER_SLOT * slots) as u64).clamp(1, MAX_BATCH_SIZE) as usize
}
