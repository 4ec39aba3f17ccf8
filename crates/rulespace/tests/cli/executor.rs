//! Plans run through the library: locally, and by an in-process executor with a `Worker`.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rulespace::{
    Batch, Census, Executor, Finished, Options, Phase, Plan, Progress, Query, Reply, Rules, Sweep,
    Trial, Worker,
};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

static STOP: AtomicBool = AtomicBool::new(false);

/// Finishes one batch in each exchange, the latest first.
struct StackExecutor {
    worker: Worker,
    pending: Mutex<Vec<Batch>>,
    trial_count: Mutex<usize>,
}

impl Executor for StackExecutor {
    fn exchange(&self, batches: Vec<Batch>) -> Result<Reply, rulespace_sweep::Error> {
        let mut pending = self.pending.lock().unwrap();
        pending.extend(batches);
        let finished = pending.pop().map(|Batch { batch_id, trials }| {
            *self.trial_count.lock().unwrap() += trials.len();
            let rows = trials.iter().map(|trial| self.worker.rows(trial, &STOP).unwrap());
            Finished { batch_id, rows: rows.collect(), seconds: 0.01 }
        });
        Ok(Reply { finished: Vec::from_iter(finished), slots: 2 })
    }
}

fn parse_options(config: &str) -> Options {
    Options::from_toml(config, "config").unwrap()
}

fn plan_sweep(rules: &[&str], config: &str, vary: &[(&str, [&str; 2])]) -> Plan {
    let rules = Rules::List(rules.iter().map(|rule| rule.parse().unwrap()).collect());
    let vary = vary.iter().map(|(name, values)| ((*name).into(), values.map(String::from).into()));
    let (options, vary) = (parse_options(config), vary.collect());
    Sweep { options, vary, seeds: 2, ..Sweep::new(rules) }.plan().unwrap()
}

fn plan_census(rule: &str, config: &str) -> Plan {
    let census = Census::new(rule.parse().unwrap(), 3);
    Census { options: parse_options(config), ..census }.plan().unwrap()
}

/// Returns the JSON of `plan` with the value at `pointer` replaced.
fn edit_plan(plan: &Plan, pointer: &str, value: Value) -> String {
    let mut spec: Value = serde_json::from_str(&plan.to_json()).unwrap();
    *spec.pointer_mut(pointer).unwrap() = value;
    spec.to_string()
}

#[test]
fn executor_gives_the_files_of_a_local_run() {
    let options = parse_options(include_str!("../fixtures/tiny.toml"));
    let space = Sweep { options, ..Sweep::new(Rules::Space(Query::colours(2))) };
    let (rules, config) = (["n2r2", "n2w0.5_-0.5_0.5_0"], "particles = 12\nsteps = 6000");
    for (plan, trial_count) in [
        (space.plan().unwrap(), 80),
        (plan_sweep(&rules, config, &[("radius", ["2.5", "5"])]), 8),
        (plan_sweep(&["life:T20", "seeds:T20"], "steps = 300", &[("density", ["0.2", "0.5"])]), 8),
        (plan_census("floating-life", "particles = 16\nsteps = 1000\nradius = 4"), 3),
        (plan_census("life:T64", ""), 3),
    ] {
        let sandbox = Sandbox::new();
        let worker = Worker::new(&plan.to_json()).unwrap();
        let executor = StackExecutor { worker, pending: <_>::default(), trial_count: 0.into() };
        plan.run(&sandbox.get_path("local"), &STOP, |_| ()).unwrap();
        plan.run_on(Some(&executor), &sandbox.get_path("remote"), &STOP, |_| ()).unwrap();
        assert_eq!(executor.trial_count.into_inner().unwrap(), trial_count);
        assert_eq!(sandbox.hash_files("remote"), sandbox.hash_files("local"), "{}", plan.to_json());
    }
}

#[test]
fn worker_rejects_another_dynamics_version() {
    for (plan, version, expected) in [
        (plan_sweep(&["n2r2"], "", &[]), 3, "chase rules have dynamics version 4, not 3"),
        (plan_sweep(&["n2r2"], "", &[]), 5, "chase rules have dynamics version 4, not 5"),
        (plan_sweep(&["floating-life"], "", &[]), 2, "bonded rules have dynamics version 4, not 2"),
        (plan_sweep(&["life"], "", &[]), 1, "life rules have dynamics version 2, not 1"),
        (plan_census("floating-life", "radius = 4"), 1, "dynamics version 2, not 1"),
    ] {
        let error = Worker::new(&edit_plan(&plan, "/dynamics_version", json!(version))).err();
        let message = error.unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn worker_rejects_a_trial_that_is_not_of_its_plan() {
    let worker = Worker::new(&plan_sweep(&["n2r2"], "steps = 0", &[]).to_json()).unwrap();
    for (rule, point, expected) in
        [("n2r2", 1, "point must be below 1, not 1"), ("life", 0, "is not a chase rule")]
    {
        let trial = Trial { rule: rule.into(), point, seed: 0 };
        let message = worker.rows(&trial, &STOP).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn worker_rejects_an_invalid_plan() {
    let plan = plan_sweep(&["n2r2"], "", &[("friction", ["0.98", "1"])]);
    let error = Worker::new(&edit_plan(&plan, "/varied/0/values", json!([]))).err();
    let message = error.unwrap().to_string();
    assert!(message.contains("friction"), "{message}");
}

#[test]
fn stopped_probing_resumes() {
    let sandbox = Sandbox::new();
    let plan = plan_census("floating-life", "particles = 300\nsteps = 1500");
    let (directory, stop) = (sandbox.get_path("resumed"), AtomicBool::new(false));
    let mut stored_count = 0;
    let stop_after_a_probe = |Progress { phase, done, .. }| {
        if phase == Phase::Probes && done > 0 && !stop.swap(true, Relaxed) {
            stored_count = done;
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let error = pool.install(|| plan.run(&directory, &stop, stop_after_a_probe)).err().unwrap();
    assert!(error.is_stop(), "{error}");

    let mut resumed_count = 0;
    let record_resumed = |Progress { phase, resumed, .. }| {
        if phase == Phase::Probes {
            resumed_count = resumed;
        }
    };
    plan.run(&directory, &STOP, record_resumed).unwrap();
    assert!((1..=resumed_count).contains(&stored_count), "{resumed_count} of {stored_count}");
    plan.run(&sandbox.get_path("direct"), &STOP, |_| ()).unwrap();
    assert_eq!(sandbox.hash_files("resumed"), sandbox.hash_files("direct"));
}
