//! However a sweep is interrupted, it ends with the bytes of an uninterrupted one.

use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rayon::ThreadPoolBuilder;
use rulespace_sweep::{JobModel, Outcome, Phase, Progress, Results, restore_tables, run_job};

use crate::support::{
    MockSweep, NO_STOP, Snapshot, assert_refused, create_directory, read_text, restore_snapshot,
    take_snapshot,
};

#[test]
fn thread_counts_agree_over_several_windows() {
    let run_on_threads = |threads| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| MockSweep::new(1100, 4).compute_snapshot())
    };
    let one = run_on_threads(1);
    assert!(one == run_on_threads(2) && one == run_on_threads(7));
}

#[test]
fn damaged_journals_and_growing_seeds_end_with_the_same_bytes() {
    let expected = MockSweep::new(10, 9).compute_snapshot();
    for seed in 0..24 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut below = |limit: usize| random.next_u32() as usize % limit;
        let directory = if seed % 2 == 0 {
            create_directory()
        } else {
            MockSweep::new(10, 1).run_to_completion()
        };
        for seeds in [4, 4, 7, 9] {
            MockSweep::new(10, seeds).interrupt(directory.path(), 1 + below(59) as u64);
            for entry in fs::read_dir(directory.path().join("unfinished")).unwrap() {
                let path = entry.unwrap().path();
                let mut bytes = fs::read(&path).unwrap();
                let index = below(bytes.len() + 1);
                match below(4) {
                    0 => bytes.truncate(index),
                    1 => bytes[index..].fill(0),
                    2 => bytes.iter_mut().skip(index).take(3).for_each(|byte| *byte = b'7'),
                    _ => {}
                }
                fs::write(path, bytes).unwrap();
            }
        }
        MockSweep::new(10, 9).run_in(directory.path()).unwrap();
        assert_eq!(take_snapshot(directory.path()), expected, "seed {seed}");
    }
}

#[test]
fn stored_runs_are_counted_and_never_run_again() {
    let directory = MockSweep::new(10, 2).run_to_completion();
    let one_thread = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_thread.install(|| MockSweep::new(10, 3).interrupt(directory.path(), 15));

    let (model, mut reports) = (MockSweep::new(10, 5), Vec::new());
    run_job(directory.path(), &model.spec, JobModel::Sweep(&model), None, &NO_STOP, |report| {
        reports.push(report)
    })
    .unwrap();
    assert_eq!(reports[0], Progress::new(Phase::Trials, 95, 200, 95));
    assert_eq!(reports.last(), Some(&Progress::new(Phase::Trials, 200, 200, 95)));
    assert!(reports.is_sorted_by_key(|report| report.done));
    assert_eq!(model.trial_count.load(Relaxed), 105);
}

/// The directory as a kill would leave it at each step from the last run to the last cleanup step.
fn list_crash_states(start: &Snapshot, seeds: u64, end: &Snapshot) -> Vec<Snapshot> {
    let directory = restore_snapshot(start);
    let (path, seen) = (directory.path().to_owned(), Arc::new(Mutex::new(Snapshot::new())));
    let captured = seen.clone();
    let on_describe = Box::new(move || *captured.lock().unwrap() = take_snapshot(&path));
    MockSweep { on_describe, ..MockSweep::new(6, seeds) }.run_in(directory.path()).unwrap();

    let mut state = seen.lock().unwrap().clone();
    let mut states = vec![state.clone()];
    let staged = Path::new("unfinished/staged");
    let names = ["runs.csv", "rules.csv", "summary.csv", "manifest.json"].map(Path::new);
    let half_manifest = staged.join(".manifest.json.new");
    for name in names {
        if name.ends_with("manifest.json") {
            let torn = [(half_manifest.clone(), Some(b"{".into()))];
            states.push(state.clone().into_iter().chain(torn).collect());
        }
        state.insert(staged.join(name), end[name].clone());
        states.push(state.clone());
    }
    for name in names {
        let bytes = state.remove(&staged.join(name)).unwrap();
        state.insert(name.into(), bytes);
        states.push(state.clone());
    }
    state.remove(staged);
    states.push(state);
    states
}

#[test]
fn a_kill_while_finishing_or_extending_loses_nothing() {
    let (four, six) =
        (MockSweep::new(6, 4).compute_snapshot(), MockSweep::new(6, 6).compute_snapshot());
    for start in [Snapshot::new(), MockSweep::new(6, 2).compute_snapshot()] {
        for state in list_crash_states(&start, 4, &four) {
            if let Ok(results) = Results::open(restore_snapshot(&state).path()) {
                assert_eq!(results.manifest().spec.seed_count, 4);
                assert!(four.iter().all(|(name, bytes)| state[name] == *bytes));
            }
            for (seeds, expected, new_runs) in [(4, &four, 0), (6, &six, 48)] {
                let (directory, model) = (restore_snapshot(&state), MockSweep::new(6, seeds));
                assert_refused(directory.path(), "has 4 seeds", || {
                    MockSweep::new(6, 3).run_in(directory.path())
                });
                model.run_in(directory.path()).unwrap();
                assert_eq!(&take_snapshot(directory.path()), expected);
                assert_eq!(model.trial_count.load(Relaxed), new_runs);
            }
        }
    }
}

#[test]
fn a_kill_while_writing_a_manifest_leaves_no_temporary_file() {
    let expected = MockSweep::new(3, 2).compute_snapshot();
    for mut state in [Snapshot::new(), expected.clone()] {
        state.insert(".manifest.json.new".into(), Some(b"{\"sta".into()));
        let directory = restore_snapshot(&state);
        MockSweep::new(3, 2).run_in(directory.path()).unwrap();
        assert_eq!(take_snapshot(directory.path()), expected);
    }
}

#[test]
fn an_unfinished_directory_is_marked_and_refused() {
    let directory = create_directory();
    MockSweep::new(3, 2).interrupt(directory.path(), 5);
    assert!(read_text(&directory, "manifest.json").contains("\"status\": \"unfinished\""));
    assert!(!directory.path().join("runs.csv").exists());
    assert_refused(directory.path(), "is unfinished", || Results::open(directory.path()));
}

#[test]
fn an_extension_can_be_abandoned() {
    let directory = MockSweep::new(3, 2).run_to_completion();
    let before = take_snapshot(directory.path());
    MockSweep::new(3, 2000).interrupt(directory.path(), 5);
    fs::remove_dir_all(directory.path().join("unfinished")).unwrap();
    MockSweep { stop_after: 0, ..MockSweep::new(3, 2) }.run_in(directory.path()).unwrap();
    assert_eq!(take_snapshot(directory.path()), before);
}

#[test]
fn a_finished_sweep_runs_nothing_and_derives_missing_tables() {
    let directory = create_directory();
    let summary = MockSweep::new(3, 2).run_in(directory.path()).unwrap();
    let before = take_snapshot(directory.path());
    let idle = MockSweep { stop_after: 0, ..MockSweep::new(3, 2) };
    assert_eq!(idle.run_in(directory.path()).unwrap(), summary);
    for name in ["rules.csv", "summary.csv"] {
        fs::remove_file(directory.path().join(name)).unwrap();
        assert_eq!(idle.run_in(directory.path()).unwrap(), summary);
        assert_eq!(take_snapshot(directory.path()), before);
    }
}

#[test]
fn rows_reach_the_file_while_a_later_run_is_still_running() {
    static SEEN: Mutex<bool> = Mutex::new(false);
    let wait_on_last = |rule, _| {
        let start = Instant::now();
        while rule == 1 && !*SEEN.lock().unwrap() {
            assert!(start.elapsed() < Duration::from_secs(20), "no row was written");
            std::thread::sleep(Duration::from_millis(5));
        }
        (Outcome::Failed, ["", ""])
    };
    let model = MockSweep { script: Some(wait_on_last), ..MockSweep::new(2, 1) };
    let directory = create_directory();
    let count_rows = |_| {
        let lines = read_text(&directory, "unfinished/seeds-0-1.log").lines().count();
        *SEEN.lock().unwrap() |= lines == 4;
    };
    let pool = ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    pool.install(|| {
        run_job(directory.path(), &model.spec, JobModel::Sweep(&model), None, &NO_STOP, count_rows)
    })
    .unwrap();
}

#[test]
fn missing_tables_are_restored_under_any_dynamics_version() {
    let directory = MockSweep::new(3, 2).run_to_completion();
    let (path, expected) = (directory.path(), take_snapshot(directory.path()));
    let newer = MockSweep { stop_after: 0, ..MockSweep::new(3, 2) }
        .with_spec(|spec| spec.dynamics_version = 9);
    let restore = || restore_tables(path, JobModel::Sweep(&newer), &NO_STOP, |_| ());
    for name in ["rules.csv", "summary.csv"] {
        fs::remove_file(path.join(name)).unwrap();
        assert_refused(path, "is missing; `rulespace atlas ", || {
            Results::open(path)?.verify_table(name)
        });
        restore().unwrap();
        assert_eq!(take_snapshot(path), expected);
    }

    // A published set has neither runs.csv nor a lock file.
    ["runs.csv", ".lock"].iter().for_each(|name| fs::remove_file(path.join(name)).unwrap());
    assert_eq!(restore().unwrap().rules().unwrap().count(), 12);
    fs::remove_file(path.join("rules.csv")).unwrap();
    assert_refused(path, "runs.csv is missing and cannot be derived", restore);
    assert_refused(path, "again into a new directory", || Results::open(path)?.rules());
}
