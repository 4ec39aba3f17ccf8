//! Merging and relabelling give the bytes of a direct sweep.

use rulespace_sweep::{JobModel, Results, Row, classify, merge};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{
    MockSweep, NO_STOP, assert_refused, create_directory, edit_file, label_speed, read_text,
    take_snapshot, to_object,
};

fn run_three_shards(rules: u64, seeds: u64) -> [TempDir; 3] {
    ["3/3", "1/3", "2/3"]
        .map(|shard| MockSweep::new(rules, seeds).with_shard(shard).run_to_completion())
}

#[test]
fn three_shards_merge_out_of_order_even_if_some_are_empty() {
    for rules in [0, 1, 2, 3, 10, 11] {
        let output = create_directory();
        // The second round merges extended shards over the first round's result.
        for seeds in [2, 3] {
            let whole = MockSweep::new(rules, seeds);
            merge(
                &run_three_shards(rules, seeds),
                output.path(),
                JobModel::Sweep(&whole),
                &NO_STOP,
                |_| (),
            )
            .unwrap();
            assert_eq!(take_snapshot(output.path()), whole.compute_snapshot());
        }
    }
}

#[test]
fn a_shard_holds_every_nth_rule() {
    let directory = MockSweep::new(8, 1)
        .with_sweep(|sweep| sweep.varied.clear())
        .with_shard("2/3")
        .run_to_completion();
    let rows = Results::open(directory.path()).unwrap().rules().unwrap();
    let rules: Vec<_> = rows.map(|row| row.unwrap().text("rule").unwrap().to_owned()).collect();
    assert_eq!(rules, ["r1", "r4", "r7"]);
}

#[test]
fn a_bad_set_of_shards_is_named() {
    let [third, first, second] = run_three_shards(7, 2);
    let (output, model) = (create_directory(), MockSweep::new(7, 2));
    let refused = |shards: &[&TempDir], expected: &str| {
        assert_refused(output.path(), expected, || {
            merge(shards, output.path(), JobModel::Sweep(&model), &NO_STOP, |_| ())
        });
    };
    refused(&[], "no shards");
    refused(&[&second], "missing 2 of 3 shards: 1/3, 3/3");
    refused(&[&first, &second, &third, &second], "shard 2/3 is given twice");
    refused(&[&first, &second, &create_directory()], "has no manifest.json");
    refused(
        &[&first, &second, &MockSweep::new(7, 3).with_shard("3/3").run_to_completion()],
        "seeds is 3, not 2",
    );
    refused(
        &[&first, &second, &MockSweep::new(7, 2).with_shard("4/4").run_to_completion()],
        "one of 4 shards, not 3",
    );

    let unfinished = create_directory();
    MockSweep::new(7, 2).with_shard("3/3").interrupt(unfinished.path(), 3);
    let expected = format!("{} is unfinished", unfinished.path().display());
    refused(&[&first, &second, &unfinished], &expected);

    let all = [&first, &second, &third];
    assert_refused(first.path(), "both read and written", || {
        merge(&all, first.path(), JobModel::Sweep(&model), &NO_STOP, |_| ())
    });
    let other = MockSweep::new(8, 2).run_to_completion();
    assert_refused(other.path(), "count is 8, not 7", || {
        merge(&all, other.path(), JobModel::Sweep(&model), &NO_STOP, |_| ())
    });
    edit_file(&third, "runs.csv", |text| text.replace("r2", "r9"));
    refused(&all, "runs.csv has been edited");
}

#[test]
fn relabelling_equals_a_sweep_with_the_new_thresholds() {
    let (model, output) = (MockSweep::new(9, 4), create_directory());
    let directory = model.run_to_completion();
    // Relabelling needs no derived table.
    std::fs::remove_file(directory.path().join("rules.csv")).unwrap();
    let before = take_snapshot(directory.path());
    let source = Results::open(directory.path()).unwrap();
    let relabel = |output: &TempDir, fast: f64| {
        let label = |row: &Row| Ok((label_speed(row.number("speed")?.unwrap(), fast), vec![]));
        classify(&source, output.path(), to_object(json!({"fast": fast})), &model, &NO_STOP, label)
    };
    relabel(&output, 0.8).unwrap();
    let direct = MockSweep::new(9, 4).with_sweep(|sweep| sweep.thresholds["fast"] = json!(0.8));
    assert_eq!(take_snapshot(output.path()), direct.compute_snapshot());
    assert_ne!(read_text(&output, "runs.csv"), read_text(&directory, "runs.csv"));
    assert_eq!(take_snapshot(directory.path()), before);
    assert_refused(output.path(), "thresholds.fast is 0.8, not 0.3", || relabel(&output, 0.3));
    assert_refused(directory.path(), "both read and written", || relabel(&directory, 0.3));
}

#[test]
fn relabelling_updates_the_grouping_columns() {
    let create_model = |fast: f64| {
        MockSweep::new(9, 4).with_sweep(|sweep| {
            sweep.groupings.insert("gear".into(), vec!["low".into(), "high".into()]);
            sweep.thresholds["fast"] = json!(fast);
        })
    };
    let (directory, output) = (create_model(0.5).run_to_completion(), create_directory());
    let (source, model) = (Results::open(directory.path()).unwrap(), create_model(0.8));
    let label = |row: &Row| Ok((label_speed(row.number("speed")?.unwrap(), 0.8), vec![]));
    classify(&source, output.path(), to_object(json!({"fast": 0.8})), &model, &NO_STOP, label)
        .unwrap();
    assert_eq!(take_snapshot(output.path()), model.compute_snapshot());
}
