//! The `behaviours` column.

use rulespace_sweep::Outcome::{Failed, Named};
use rulespace_sweep::{Results, Row, classify};

use crate::support::{MockSweep, NO_STOP, create_directory, find_tags, label_speed};
use crate::support::{read_text, take_snapshot};

#[test]
fn a_rule_has_the_tags_of_more_than_half_of_its_runs() {
    let script = |rule, seed| match (rule, seed) {
        (0, 5) => (Named("slow"), ["1", "4"]),
        (0, _) => (Named("slow"), ["1", "5"]),
        (1, 5 | 6) => (Named("fast"), ["1", "1"]),
        _ => (Failed, ["", ""]),
    };
    let model = MockSweep { script: Some(script), ..MockSweep::new(2, 4) }.with_tags(3.0);
    let directory = model.with_sweep(|sweep| sweep.varied.clear()).run_to_completion();
    let runs = read_text(&directory, "runs.csv");
    let expected = "rule,seed,outcome,behaviours,speed,spin\n\
                    r0,5,slow,spinning,1,4\nr0,6,slow,spinning odd,1,5\n";
    assert!(runs.starts_with(expected) && runs.ends_with("r1,8,failed,,,\n"), "{runs}");

    let results = Results::open(directory.path()).unwrap();
    let columns = ["behaviours", "spinning_frequency", "odd_frequency", "spin"];
    let format_row = |row: Row| columns.map(|name| row.text(name).unwrap()).join(",");
    let rules = Vec::from_iter(results.rules().unwrap().flatten().map(format_row));
    assert_eq!(rules, ["spinning odd,1,0.75,4.75", ",0,0.5,1"]);
    let summary = results.summarize_tags().unwrap();
    let summary = Vec::from_iter(summary.iter().map(|row| (&*row.tag, row.rules, row.share)));
    assert_eq!(summary, ["spinning", "odd", ""].map(|tag| (tag, 1, Some(0.5))));
}

#[test]
fn only_a_sweep_with_tags_needs_format_version_2() {
    for (model, version) in [(MockSweep::new(1, 1), 1), (MockSweep::new(1, 1).with_tags(3.0), 2)] {
        let manifest = read_text(&model.run_to_completion(), "manifest.json");
        assert!(manifest.contains(&format!(r#""format_version": {version}"#)), "{manifest}");
        assert_eq!(manifest.contains("behaviours"), version == 2);
    }
}

#[test]
fn retagging_gives_the_bytes_of_a_sweep_with_those_thresholds() {
    let source = MockSweep::new(9, 3).with_tags(3.0).run_to_completion();
    let (model, directory) = (MockSweep::new(9, 3).with_tags(1.0), create_directory());
    let thresholds = model.spec.as_sweep().unwrap().thresholds.clone();
    let label = |row: &Row| {
        let (speed, spin) = (row.number("speed")?.unwrap(), row.number("spin")?.unwrap());
        Ok((label_speed(speed, 0.5), find_tags(spin, 1.0)))
    };
    let results = Results::open(source.path()).unwrap();
    classify(&results, directory.path(), thresholds, &model, &NO_STOP, label).unwrap();
    assert_ne!(read_text(&directory, "runs.csv"), read_text(&source, "runs.csv"));
    assert_eq!(take_snapshot(directory.path()), model.compute_snapshot());
}
