//! Adaptive seeds.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use rulespace_sweep::{
    Error, JobModel, MAX_ADAPTIVE_GROUPS, Progress, Results, Row, RuleDescriber,
};
use rulespace_sweep::{RunResult, SweepModel, Trial, classify, merge, run_job};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{MockSweep, NO_STOP, assert_refused, create_directory, label_speed};
use crate::support::{read_text, take_snapshot, to_object};

fn create_model(max_seeds: u64) -> MockSweep {
    MockSweep::new(7, max_seeds).with_lead(3)
}

fn count_runs(directory: &TempDir) -> u64 {
    read_text(directory, "runs.csv").lines().count() as u64 - 1
}

/// Returns the runs up to the first after which one outcome has the lead.
fn truncate_runs<'a>(runs: &'a [&'a str], lead: usize) -> &'a [&'a str] {
    let has_lead = |&length: &usize| {
        let mut counts = BTreeMap::from([(None, 0)]);
        runs[..length]
            .iter()
            .for_each(|run| *counts.entry(run.split(',').nth(2)).or_default() += 1);
        let mut counts = Vec::from_iter(counts.into_values());
        counts.sort_by(|a, b| b.cmp(a));
        counts[0] >= counts[1] + lead
    };
    &runs[..(1..runs.len()).find(has_lead).unwrap_or(runs.len())]
}

#[test]
fn runs_are_those_of_a_sequential_test_on_fixed_seeds() {
    for (lead, max_seeds) in [(3, 16), (1, 4), (2, 40), (3, 2)] {
        let fixed = read_text(&MockSweep::new(25, max_seeds).run_to_completion(), "runs.csv");
        let fixed = Vec::from_iter(fixed.lines().skip(1));
        let groups = fixed.chunks(max_seeds as usize).map(|runs| truncate_runs(runs, lead));
        let groups = Vec::from_iter(groups);

        let model = MockSweep::new(25, max_seeds).with_lead(lead as u64);
        let directory = model.run_to_completion();
        assert_eq!(
            Vec::from_iter(read_text(&directory, "runs.csv").lines().skip(1)),
            groups.concat()
        );
        assert_eq!(model.trial_count.into_inner(), count_runs(&directory));
        let rules = Results::open(directory.path()).unwrap().rules().unwrap();
        let run_counts = rules.map(|row| row.unwrap().number("runs").unwrap().unwrap() as usize);
        assert!(run_counts.eq(groups.iter().map(|runs| runs.len())));
    }
}

#[test]
fn interrupted_and_extended_sweeps_give_the_same_bytes_and_repeat_no_run() {
    let expected = create_model(12).run_to_completion();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    // The first round of the 28 groups ends after 84 runs.
    for stages in [
        &[(12, 0)][..],
        &[(12, 84)],
        &[(12, 50), (12, 70)],
        &[(2, u64::MAX), (5, u64::MAX)],
        &[(4, 90), (7, 30)],
        &[(4, u64::MAX), (6, 10), (9, 25)],
    ] {
        let (directory, mut run_count) = (create_directory(), 0);
        for &(max_seeds, stop_after) in stages.iter().chain(&[(12, u64::MAX)]) {
            let model = MockSweep { stop_after, ..create_model(max_seeds) };
            let result = pool.install(|| model.run_in(directory.path()));
            assert_eq!(result.is_ok(), stop_after == u64::MAX, "{stages:?}: {result:?}");
            run_count += model.trial_count.into_inner().min(stop_after);
        }
        assert_eq!(take_snapshot(directory.path()), take_snapshot(expected.path()), "{stages:?}");
        assert_eq!(run_count, count_runs(&expected), "{stages:?}");
    }
}

/// Lists every rule twice in succession, and runs trials in batches.
struct RepeatingSweep(MockSweep);

impl SweepModel for RepeatingSweep {
    fn list_rules(&self) -> Box<dyn Iterator<Item = String> + Send + '_> {
        Box::new((0..6).map(|index| format!("r{}", index / 2)))
    }

    fn choose_batch_size(&self, trial_count: u64, _: usize) -> usize {
        trial_count.div_ceil(3).max(1) as usize
    }

    fn run_trials(&self, trials: &[Trial], stop: &AtomicBool) -> Result<Vec<RunResult>, Error> {
        self.0.run_trials(trials, stop)
    }

    fn rule_describer(&self) -> &dyn RuleDescriber {
        &self.0
    }
}

#[test]
fn equal_consecutive_rules_stay_separate() {
    let create = |rules, max_seeds| {
        MockSweep::new(rules, max_seeds).with_lead(3).with_sweep(|sweep| sweep.varied.clear())
    };
    let run = |model: MockSweep, directory: &Path| {
        let model = RepeatingSweep(model);
        run_job(directory, &model.0.spec, JobModel::Sweep(&model), None, &NO_STOP, |_| ())
    };
    let directory = create_directory();
    run(create(6, 4), directory.path()).unwrap();
    run(create(6, 20), directory.path()).unwrap();
    let single = read_text(&create(3, 20).run_to_completion(), "rules.csv");
    let expected = single.lines().flat_map(|line| [line; 2]).skip(1);
    assert_eq!(
        Vec::from_iter(read_text(&directory, "rules.csv").lines()),
        Vec::from_iter(expected)
    );

    let error = run(create(7, 4), create_directory().path()).unwrap_err();
    assert_eq!(error.to_string(), "expected 7 rules, got 6");
}

fn relabel(source: &TempDir, threshold: f64) -> TempDir {
    let (results, output) = (Results::open(source.path()).unwrap(), create_directory());
    let label = |row: &Row| Ok((label_speed(row.number("speed")?.unwrap(), threshold), vec![]));
    let thresholds = to_object(json!({"fast": threshold}));
    classify(&results, output.path(), thresholds, &create_model(1), &NO_STOP, label).unwrap();
    output
}

fn merge_shards(shards: &[TempDir]) -> Result<TempDir, Error> {
    let output = create_directory();
    merge(shards, output.path(), JobModel::Sweep(&create_model(1)), &NO_STOP, |_| ())?;
    Ok(output)
}

#[test]
fn shards_merge_before_or_after_relabelling() {
    let whole = create_model(9).run_to_completion();
    // With eight shards, one has no rules.
    for count in [3, 8] {
        let run_shard = |index| create_model(9).with_shard(&format!("{index}/{count}"));
        let shards = Vec::from_iter((1..=count).map(|index| run_shard(index).run_to_completion()));
        assert_eq!(
            take_snapshot(merge_shards(&shards).unwrap().path()),
            take_snapshot(whole.path())
        );
        let relabelled = Vec::from_iter(shards.iter().map(|shard| relabel(shard, 0.8)));
        let merged = merge_shards(&relabelled).unwrap();
        assert_eq!(take_snapshot(merged.path()), take_snapshot(relabel(&whole, 0.8).path()));
    }
}

#[test]
fn a_relabelled_sweep_keeps_its_runs_and_is_not_mixed_with_a_direct_one() {
    let source = create_model(9).run_to_completion();
    let relabelled = relabel(&source, 0.8);
    assert_eq!(count_runs(&relabelled), count_runs(&source));
    assert_ne!(read_text(&relabelled, "runs.csv"), read_text(&source, "runs.csv"));
    assert_eq!(take_snapshot(relabel(&relabelled, 0.5).path()), take_snapshot(source.path()));

    let direct =
        |max_seeds| create_model(max_seeds).with_sweep(|it| it.thresholds["fast"] = json!(0.8));
    let (path, cause) = (relabelled.path(), "it was relabelled, so its seeds were chosen under");
    assert_refused(path, cause, || direct(12).run_in(path));
    let first = direct(9).with_shard("1/2").run_to_completion();
    let second = relabel(&create_model(9).with_shard("2/2").run_to_completion(), 0.8);
    assert!(merge_shards(&[first, second]).unwrap_err().to_string().contains(cause));
}

#[test]
fn other_seed_policies_and_limits_are_refused() {
    let (adaptive, fixed) =
        (create_model(4).run_to_completion(), MockSweep::new(7, 4).run_to_completion());
    assert!(read_text(&adaptive, "manifest.json").contains(r#""format_version": 2"#));
    for (directory, model, expected) in [
        (&adaptive, MockSweep::new(7, 4), "its seeds are adaptive (--max-seeds), not fixed"),
        (&fixed, create_model(4), "its seeds are fixed (--seeds), not adaptive"),
        (&adaptive, create_model(4).with_lead(2), "stopping.lead is 3, not 2"),
        (&adaptive, create_model(3), "has 4 seeds, more than the 3 requested"),
        (&adaptive, create_model(10_001), "max_seeds must be from 1 to 10000, not 10001"),
        (&adaptive, create_model(4).with_lead(0), "stopping.lead must be from 1"),
        (&adaptive, MockSweep::new(MAX_ADAPTIVE_GROUPS, 4).with_lead(3), "use more shards"),
    ] {
        assert_refused(directory.path(), expected, || model.run_in(directory.path()));
    }
}

#[test]
fn the_estimated_total_is_reached_only_at_the_end() {
    let (model, directory, mut reports) = (create_model(12), create_directory(), Vec::new());
    let on_progress = |Progress { done, total, .. }| reports.push((done, total));
    run_job(directory.path(), &model.spec, JobModel::Sweep(&model), None, &NO_STOP, on_progress)
        .unwrap();
    assert_eq!(reports.pop(), Some((count_runs(&directory), count_runs(&directory))));
    assert_eq!(reports[0], (0, 4 * 28));
    assert!(reports.iter().all(|(done, total)| done < total), "{reports:?}");
}
