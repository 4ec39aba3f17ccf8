//! Each refusal names its cause and changes nothing.

use std::fs;

use rulespace_sweep::{GridAxis, JobModel, JobSpec, Outcome, Results, run_job};
use serde_json::json;

use crate::support::{
    MockSweep, NO_STOP, assert_refused, create_directory, edit_file, get_sweep, take_snapshot,
};

type Case = (fn(&mut JobSpec), &'static str);

#[test]
fn a_different_sweep_is_refused() {
    let cases: [Case; 10] = [
        (|spec| spec.settings["range"] = json!(0.2), "settings.range is 0.1, not 0.2"),
        (|spec| spec.settings.clear(), "settings.range is 0.1, not unset"),
        (|spec| get_sweep(spec).thresholds["fast"] = json!(0.7), "thresholds.fast is 0.5, not 0.7"),
        (
            |spec| get_sweep(spec).rules.selection = json!({"colours": 4}),
            "rules.selection.colours is 3, not 4",
        ),
        (|spec| spec.dynamics_version = 2, "dynamics_version is 1, not 2"),
        (|spec| spec.shard = "1/2".parse().unwrap(), "shard is \"1/1\", not \"1/2\""),
        (|spec| spec.first_seed = 0, "first_seed is 5, not 0"),
        (|spec| get_sweep(spec).varied.reverse(), "varied is"),
        (|spec| get_sweep(spec).measurements.reverse(), "measurements is"),
        (|spec| spec.seed_count = 2, "has 3 seeds, more than the 2"),
    ];
    let unfinished = create_directory();
    MockSweep::new(4, 3).interrupt(unfinished.path(), 9);
    for directory in [unfinished, MockSweep::new(4, 3).run_to_completion()] {
        for (change, expected) in cases {
            let other = MockSweep::new(4, 3).with_spec(change);
            assert_refused(directory.path(), expected, || other.run_in(directory.path()));
        }
    }
}

#[test]
fn an_impossible_sweep_makes_no_directory() {
    let cases: [Case; 9] = [
        (|spec| spec.seed_count = 0, "seeds must be from 1"),
        (|spec| spec.seed_count = u64::MAX, "seeds must be from 1"),
        (|spec| spec.first_seed = u64::MAX, "the last seed"),
        (|spec| get_sweep(spec).rules.count = u64::MAX, "has more than"),
        (|spec| get_sweep(spec).varied[0].values.clear(), "friction is varied over no values"),
        (|spec| get_sweep(spec).varied[0].values[0] = "1".into(), "over \"1\" twice"),
        (|spec| get_sweep(spec).varied[0].name = "shares".into(), "shares is varied twice"),
        (
            |spec| get_sweep(spec).varied[0].name = "speed".into(),
            "two columns would be named speed",
        ),
        (
            |spec| {
                let values = get_sweep(spec).varied[0].values.clone();
                get_sweep(spec).varied.extend(
                    (0..70)
                        .map(|axis| GridAxis { name: format!("a{axis}"), values: values.clone() }),
                );
            },
            "more than 100000 combinations",
        ),
    ];
    let parent = create_directory();
    for (change, expected) in cases {
        let model = MockSweep::new(4, 3).with_spec(change);
        assert_refused(parent.path(), expected, || model.run_in(&parent.path().join("out")));
    }
}

#[test]
fn a_second_writer_is_refused() {
    let (directory, model) = (create_directory(), MockSweep::new(2, 2));
    let mut tried = false;
    let start_second_writer = |_| {
        if !std::mem::replace(&mut tried, true) {
            assert_refused(directory.path(), "in use", || {
                MockSweep::new(2, 3).run_in(directory.path())
            });
        }
    };
    run_job(
        directory.path(),
        &model.spec,
        JobModel::Sweep(&model),
        None,
        &NO_STOP,
        start_second_writer,
    )
    .unwrap();
    assert!(tried);
    assert_eq!(take_snapshot(directory.path()), model.compute_snapshot());
}

#[test]
fn unrelated_files_are_never_overwritten() {
    for name in ["runs.csv", "rules.csv", "summary.csv", "manifest.json", "unfinished"] {
        let directory = create_directory();
        fs::write(directory.path().join(name), "{}").unwrap();
        assert_refused(directory.path(), name, || MockSweep::new(2, 2).run_in(directory.path()));
    }
    let directory = create_directory();
    MockSweep::new(2, 2).interrupt(directory.path(), 1);
    let notes = directory.path().join("unfinished/notes.txt");
    fs::write(&notes, "mine").unwrap();
    MockSweep::new(2, 2).run_in(directory.path()).unwrap();
    assert!(notes.exists());
}

#[test]
fn a_directory_that_cannot_be_made_fails_before_any_run() {
    let parent = create_directory();
    fs::write(parent.path().join("file"), "").unwrap();
    let model = MockSweep { stop_after: 0, ..MockSweep::new(2, 2) };
    assert_refused(parent.path(), "cannot ", || model.run_in(&parent.path().join("file/out")));
}

#[test]
fn changed_tables_are_named() {
    let changes: [fn(String) -> String; 4] = [
        |text| text.replacen("0.9", "0.90", 1),
        |text| text.replace(',', ";"),
        |text| text[..=text.trim_end().rfind('\n').unwrap()].into(),
        |_| String::new(),
    ];
    for change in changes {
        for name in ["runs.csv", "rules.csv", "summary.csv"] {
            let directory = MockSweep::new(3, 2).run_to_completion();
            edit_file(&directory, name, change);
            for seeds in [2, 3] {
                assert_refused(directory.path(), name, || {
                    MockSweep::new(3, seeds).run_in(directory.path())
                });
            }
            let results = Results::open(directory.path()).unwrap();
            assert_refused(directory.path(), name, || {
                results.runs().and(results.rules()).and(results.summary())
            });
        }
    }
}

#[test]
fn line_ends_a_byte_order_mark_and_the_program_version_are_harmless() {
    let directory = MockSweep::new(3, 2).run_to_completion();
    let summary = MockSweep::new(3, 2).run_in(directory.path()).unwrap();
    edit_file(&directory, "manifest.json", |text| text.replace(env!("CARGO_PKG_VERSION"), "0.0.0"));
    for name in ["runs.csv", "rules.csv", "summary.csv", "manifest.json"] {
        edit_file(&directory, name, |text| format!("\u{feff}{}\r\n", text.replace('\n', "\r\n")));
    }
    assert_eq!(MockSweep::new(3, 2).run_in(directory.path()).unwrap(), summary);
    MockSweep::new(3, 4).run_in(directory.path()).unwrap();
    assert_eq!(take_snapshot(directory.path()), MockSweep::new(3, 4).compute_snapshot());
}

#[test]
fn a_newer_format_is_refused() {
    let directory = MockSweep::new(3, 2).run_to_completion();
    edit_file(&directory, "manifest.json", |_| "{\"format_version\": 999}".into());
    assert_refused(directory.path(), "format version 999", || Results::open(directory.path()));
    assert_refused(directory.path(), "format version 999", || {
        MockSweep::new(3, 2).run_in(directory.path())
    });
}

#[test]
fn a_run_that_does_not_fit_the_columns_ends_the_sweep() {
    let message = |script| {
        let model = MockSweep { script: Some(script), ..MockSweep::new(1, 1) };
        model.run_in(create_directory().path()).unwrap_err().to_string()
    };
    assert_eq!(
        message(|_, _| (Outcome::Named("x"), ["", ""])),
        r#"rule r0: expected an outcome in ["slow", "fast"], got "x""#
    );
    assert!(message(|_, _| (Outcome::Failed, ["NaN", ""])).contains("not a finite number"));
}

#[test]
fn a_table_edited_while_the_job_runs_is_not_replaced() {
    let (directory, model) = (MockSweep::new(3, 2).run_to_completion(), MockSweep::new(3, 4));
    let path = directory.path().join("rules.csv");
    let edit_table = |_| fs::write(&path, "mine").unwrap();
    let result =
        run_job(directory.path(), &model.spec, JobModel::Sweep(&model), None, &NO_STOP, edit_table);
    assert!(result.unwrap_err().to_string().contains("rules.csv has been edited"));
    assert_refused(directory.path(), "move it away", || model.run_in(directory.path()));

    fs::remove_file(&path).unwrap();
    MockSweep { stop_after: 0, ..MockSweep::new(3, 4) }.run_in(directory.path()).unwrap();
    assert_eq!(take_snapshot(directory.path()), model.compute_snapshot());
}
