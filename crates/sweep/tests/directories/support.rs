//! A sweep model with pseudorandom results, and helpers that inspect a directory.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rulespace_sweep::{
    Error, GridAxis, JobKind, JobModel, JobSpec, Outcome, RuleDescriber, RuleFacts, RuleSelection,
    RunResult, Shard, StoppingRule, SummaryRow, SweepModel, SweepSpec, Trial, format_number,
    run_job,
};
use serde_json::{Map, Value, json};
use tempfile::TempDir;

pub static NO_STOP: AtomicBool = AtomicBool::new(false);

pub type Snapshot = BTreeMap<PathBuf, Option<Vec<u8>>>;
type Script = fn(u64, u64) -> (Outcome, [&'static str; 2]);

pub struct MockSweep {
    pub spec: JobSpec,
    pub trial_count: AtomicU64,
    /// Sets the stop flag once this many trials have started.
    pub stop_after: u64,
    /// Determines each result from its rule's number and its seed.
    pub script: Option<Script>,
    /// Called by `describe_rule`, which is while the tables are being staged.
    pub on_describe: Box<dyn Fn() + Sync>,
}

pub fn to_object(value: Value) -> Map<String, Value> {
    value.as_object().unwrap().clone()
}

pub fn label_speed(speed: f64, threshold: f64) -> Outcome {
    Outcome::Named(if speed < threshold { "slow" } else { "fast" })
}

/// Lists the tags of a spin, in the reverse of the sweep's order.
pub fn find_tags(spin: f64, threshold: f64) -> Vec<&'static str> {
    let tags = [("odd", spin % 2.0 == 1.0), ("spinning", spin > threshold)];
    tags.into_iter().filter_map(|(tag, is_present)| is_present.then_some(tag)).collect()
}

pub fn create_spec(kind: JobKind, seed_count: u64) -> JobSpec {
    JobSpec {
        family: "mock".into(),
        dynamics_version: 1,
        settings: to_object(json!({"range": 0.1})),
        first_seed: 5,
        seed_count,
        shard: Shard::WHOLE,
        kind,
    }
}

pub fn get_sweep(spec: &mut JobSpec) -> &mut SweepSpec {
    let JobKind::Sweep(sweep) = &mut spec.kind else { panic!("expected a sweep") };
    sweep
}

impl MockSweep {
    /// A sweep of `rules` rules over a grid of four points.
    pub fn new(rules: u64, seeds: u64) -> Self {
        let axis = |name: &str, values: [&str; 2]| GridAxis {
            name: name.into(),
            values: values.map(String::from).into(),
        };
        let sweep = SweepSpec {
            rules: RuleSelection {
                selection: json!({"colours": 3}),
                count: rules,
                sampled_from: None,
            },
            thresholds: to_object(json!({"fast": 0.5})),
            varied: vec![axis("friction", ["0.9", "1"]), axis("shares", ["1,2", "\"even\""])],
            outcomes: vec!["slow".into(), "fast".into()],
            measurements: vec!["speed".into(), "spin".into()],
            ..SweepSpec::default()
        };
        let spec = create_spec(JobKind::Sweep(sweep), seeds);
        let (trial_count, on_describe) = (0.into(), Box::new(|| ()));
        Self { spec, trial_count, stop_after: u64::MAX, script: None, on_describe }
    }

    pub fn with_spec(mut self, change: impl FnOnce(&mut JobSpec)) -> Self {
        change(&mut self.spec);
        self
    }

    pub fn with_sweep(self, change: impl FnOnce(&mut SweepSpec)) -> Self {
        self.with_spec(|spec| change(get_sweep(spec)))
    }

    /// Makes the seed count a maximum.
    pub fn with_lead(self, lead: u64) -> Self {
        self.with_sweep(|sweep| sweep.stopping = Some(StoppingRule { lead, thresholds: None }))
    }

    /// Adds the tags of [`find_tags`].
    pub fn with_tags(self, threshold: f64) -> Self {
        self.with_sweep(|sweep| {
            sweep.tags = vec!["spinning".into(), "odd".into()];
            sweep.thresholds.insert("spinning".into(), threshold.into());
        })
    }

    pub fn with_shard(self, text: &str) -> Self {
        self.with_spec(|spec| spec.shard = text.parse().unwrap())
    }

    pub fn run_in(&self, directory: &Path) -> Result<Vec<SummaryRow>, Error> {
        let stop = AtomicBool::new(false);
        run_job(directory, &self.spec, JobModel::Sweep(self), None, &stop, |_| ())?.summary()
    }

    pub fn run_to_completion(&self) -> TempDir {
        let directory = create_directory();
        self.run_in(directory.path()).unwrap();
        directory
    }

    pub fn compute_snapshot(&self) -> Snapshot {
        take_snapshot(self.run_to_completion().path())
    }

    pub fn interrupt(self, directory: &Path, stop_after: u64) {
        let result = Self { stop_after, ..self }.run_in(directory);
        assert!(matches!(result, Err(Error::Stopped)), "{result:?}");
    }
}

fn parse_rule(rule: &str) -> u64 {
    rule[1..].parse().unwrap()
}

impl SweepModel for MockSweep {
    fn list_rules(&self) -> Box<dyn Iterator<Item = String> + Send + '_> {
        Box::new((0..self.spec.as_sweep().unwrap().rules.count).map(|number| format!("r{number}")))
    }

    fn rule_describer(&self) -> &dyn RuleDescriber {
        self
    }

    fn run_trials(&self, trials: &[Trial], stop: &AtomicBool) -> Result<Vec<RunResult>, Error> {
        trials.iter().map(|trial| self.run_trial(trial, stop)).collect()
    }
}

impl MockSweep {
    fn run_trial(&self, trial: &Trial, stop: &AtomicBool) -> Result<RunResult, Error> {
        let &Trial { ref rule, point, seed } = trial;
        if self.trial_count.fetch_add(1, Relaxed) >= self.stop_after {
            stop.store(true, Relaxed);
            return Err(Error::Stopped);
        }
        if let Some(script) = self.script {
            let (outcome, cells) = script(parse_rule(rule), seed);
            return Ok(self.create_result(outcome, cells.map(String::from).into()));
        }
        let key = parse_rule(rule) << 40 ^ (point as u64) << 20 ^ seed;
        let word = ChaCha8Rng::seed_from_u64(key).next_u32();
        let speed = format_number(f64::from(word) / f64::from(u32::MAX));
        let threshold = self.spec.as_sweep().unwrap().thresholds["fast"].as_f64().unwrap();
        let (outcome, speed) = match word % 16 {
            0 => (Outcome::Failed, String::new()),
            1 => (Outcome::Unlabelled, speed),
            _ => (label_speed(speed.parse().unwrap(), threshold), speed),
        };
        Ok(self.create_result(outcome, vec![speed, (word % 7).to_string()]))
    }

    fn create_result(&self, outcome: Outcome, measurements: Vec<String>) -> RunResult {
        let limit = self.spec.as_sweep().unwrap().thresholds.get("spinning");
        let limit = limit.and_then(Value::as_f64).filter(|_| matches!(outcome, Outcome::Named(_)));
        let tags = limit.map(|limit| find_tags(measurements[1].parse().unwrap(), limit));
        RunResult { outcome, tags: tags.unwrap_or_default(), measurements }
    }
}

impl RuleDescriber for MockSweep {
    fn leading_columns(&self) -> Vec<String> {
        vec!["number".into()]
    }

    fn trailing_columns(&self) -> Vec<String> {
        vec!["odd".into()]
    }

    fn describe_rule(&self, rule: &str) -> Result<RuleFacts, String> {
        (self.on_describe)();
        let number = parse_rule(rule);
        Ok(RuleFacts {
            leading: vec![number.to_string()],
            trailing: vec![(number % 2 == 1).to_string()],
            // Sizes beyond any float, in the ratio 1 : 2 : 3 and so on.
            class_size: (number < 100).then(|| num_bigint::BigUint::from(number + 1) << 2000),
        })
    }
}

pub fn create_directory() -> TempDir {
    tempfile::tempdir().unwrap()
}

/// Reads every file and directory under `directory`.
pub fn take_snapshot(directory: &Path) -> Snapshot {
    let mut files = Snapshot::new();
    for entry in fs::read_dir(directory).unwrap() {
        let path = entry.unwrap().path();
        let name = PathBuf::from(path.file_name().unwrap());
        if path.is_dir() {
            files.extend(
                take_snapshot(&path).into_iter().map(|(file, bytes)| (name.join(file), bytes)),
            );
        }
        files.insert(name, fs::read(path).ok());
    }
    files
}

pub fn restore_snapshot(files: &Snapshot) -> TempDir {
    let directory = create_directory();
    for (name, bytes) in files {
        match bytes {
            Some(bytes) => fs::write(directory.path().join(name), bytes).unwrap(),
            None => fs::create_dir(directory.path().join(name)).unwrap(),
        }
    }
    directory
}

pub fn read_text(directory: &TempDir, name: &str) -> String {
    fs::read_to_string(directory.path().join(name)).unwrap()
}

pub fn edit_file(directory: &TempDir, name: &str, change: impl Fn(String) -> String) {
    fs::write(directory.path().join(name), change(read_text(directory, name))).unwrap();
}

/// Asserts that `action` fails with one line containing `expected`, and leaves `directory` as it was.
#[track_caller]
pub fn assert_refused<T>(
    directory: &Path,
    expected: &str,
    action: impl FnOnce() -> Result<T, Error>,
) {
    let before = take_snapshot(directory);
    let message = action().err().expect("a refusal").to_string();
    assert!(message.contains(expected) && !message.contains('\n'), "{message}");
    assert_eq!(take_snapshot(directory), before);
}
