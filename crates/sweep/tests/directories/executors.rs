//! Trials that run on an executor, and return late and out of order.

use std::path::Path;
use std::sync::Mutex;

use rulespace_sweep::{
    Batch, Error, Executor, Finished, JobModel, Reply, Trial, run_job, run_trials,
};

use crate::support::{MockSweep, NO_STOP, create_directory, take_snapshot};

const SLOTS: usize = 2;

/// Returns the newest batch first, so that the oldest waits for as long as it is allowed to.
struct ReversingExecutor<'a> {
    model: &'a MockSweep,
    seconds_per_trial: f64,
    fail_at: u64,
    log: Mutex<ExecutorLog>,
}

#[derive(Default)]
struct ExecutorLog {
    in_flight: Vec<Batch>,
    max_in_flight: usize,
    max_lead: u64,
    max_batch_size: usize,
    batch_ids: Vec<u64>,
}

impl Executor for ReversingExecutor<'_> {
    fn exchange(&self, batches: Vec<Batch>) -> Result<Reply, Error> {
        let log = &mut *self.log.lock().unwrap();
        log.batch_ids.extend(batches.iter().map(|batch| batch.batch_id));
        log.in_flight.extend(batches);
        log.max_in_flight = log.max_in_flight.max(log.in_flight.len());
        let oldest = log.in_flight[0].batch_id;
        let Batch { batch_id, trials } = log.in_flight.pop().unwrap();
        log.max_lead = log.max_lead.max(batch_id - oldest);
        log.max_batch_size = log.max_batch_size.max(trials.len());
        if batch_id >= self.fail_at {
            return Err(Error::Invalid("the cluster is unreachable".into()));
        }
        let rows = run_trials(&self.model.spec, JobModel::Sweep(self.model), &trials, &NO_STOP)?;
        let seconds = self.seconds_per_trial * trials.len() as f64;
        Ok(Reply { finished: vec![Finished { batch_id, rows, seconds }], slots: SLOTS })
    }
}

fn run_on_executor(
    directory: &Path,
    seconds_per_trial: f64,
    fail_at: u64,
) -> Result<ExecutorLog, Error> {
    let model = &MockSweep::new(50, 10);
    let executor = ReversingExecutor { model, seconds_per_trial, fail_at, log: Mutex::default() };
    run_job(directory, &model.spec, JobModel::Sweep(model), Some(&executor), &NO_STOP, |_| ())?;
    Ok(executor.log.into_inner().unwrap())
}

#[test]
fn batches_hold_about_a_second_of_work_and_give_the_local_bytes() {
    for (seconds_per_trial, sizes) in [(0.05, 19..=20), (5.0, 1..=1), (0.0, 21..=2000)] {
        let directory = create_directory();
        let log = run_on_executor(directory.path(), seconds_per_trial, u64::MAX).unwrap();
        assert!(
            sizes.contains(&log.max_batch_size),
            "{} of {seconds_per_trial} s",
            log.max_batch_size
        );
        assert_eq!(take_snapshot(directory.path()), MockSweep::new(50, 10).compute_snapshot());
    }
}

#[test]
fn batches_in_flight_and_their_lead_are_bounded() {
    let log = run_on_executor(create_directory().path(), 5.0, u64::MAX).unwrap();
    assert_eq!((log.max_in_flight, log.max_lead), (3 * SLOTS, 32 * SLOTS as u64 - 1));
}

#[test]
fn batches_returned_before_a_failure_are_kept() {
    let directory = create_directory();
    let error = run_on_executor(directory.path(), 5.0, 500).err().unwrap();
    assert_eq!(error.to_string(), "the cluster is unreachable");
    let model = MockSweep::new(50, 10);
    model.run_in(directory.path()).unwrap();
    assert!(model.trial_count.into_inner() < 2000 - 400);
    assert_eq!(take_snapshot(directory.path()), MockSweep::new(50, 10).compute_snapshot());
}

#[test]
fn adaptive_rounds_give_the_local_bytes_and_never_repeat_a_batch_id() {
    let (model, directory) = (&MockSweep::new(20, 12).with_lead(3), create_directory());
    let executor = ReversingExecutor {
        model,
        seconds_per_trial: 0.1,
        fail_at: u64::MAX,
        log: Mutex::default(),
    };
    let job_model = JobModel::Sweep(model);
    run_job(directory.path(), &model.spec, job_model, Some(&executor), &NO_STOP, |_| ()).unwrap();
    assert!(executor.log.into_inner().unwrap().batch_ids.is_sorted_by(|a, b| a < b));
    assert_eq!(take_snapshot(directory.path()), model.compute_snapshot());
}

struct FixedReply(Finished);

impl Executor for FixedReply {
    fn exchange(&self, _: Vec<Batch>) -> Result<Reply, Error> {
        Ok(Reply { finished: vec![self.0.clone()], slots: 1 })
    }
}

#[test]
fn a_reply_that_does_not_match_its_batch_is_refused() {
    for (batch_id, expected) in [
        (0, "batch 0: expected the rows of 1 trials, got 0"),
        (9, "batch 9: got a result, but the batch is not in flight"),
    ] {
        let (directory, model) = (create_directory(), MockSweep::new(2, 2));
        let executor = FixedReply(Finished { batch_id, rows: vec![], seconds: 1.0 });
        let result = run_job(
            directory.path(),
            &model.spec,
            JobModel::Sweep(&model),
            Some(&executor),
            &NO_STOP,
            |_| (),
        );
        assert_eq!(result.unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_trial_outside_the_grid_is_refused() {
    let (model, trial) = (MockSweep::new(2, 2), Trial { rule: "r0".into(), point: 4, seed: 0 });
    let error = run_trials(&model.spec, JobModel::Sweep(&model), &[trial], &NO_STOP).unwrap_err();
    assert_eq!(error.to_string(), "point must be below 4, not 4");
}
