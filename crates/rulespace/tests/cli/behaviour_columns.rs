//! The `behaviours` column in runs, sweeps and sweeps that were stored without it.

use std::fs;

use crate::sandbox::{Sandbox, TINY_WORLD, get_column, get_number};

#[test]
fn run_and_sweep_agree_on_tags_and_classify_changes_them() {
    let sandbox = Sandbox::new();
    sandbox.run_sweep("--colours 2 --seeds 2", "out");
    let runs = sandbox.read_table("out/runs.csv");
    let tagged = runs.iter().find(|run| !run["behaviours"].is_empty()).unwrap();
    let arguments = format!("{} --seed {} {TINY_WORLD}", tagged["rule"], tagged["seed"]);
    assert_eq!(&sandbox.run_world(&arguments), tagged);
    for rule in sandbox.read_table("out/rules.csv") {
        for tag in rule["behaviours"].split_whitespace() {
            assert_eq!(get_number(&rule, &format!("{tag}_frequency")), 1.0);
        }
    }

    let thresholds = "--threshold gas_share=0 --threshold mixed_share=0";
    sandbox.run(&format!("classify out {thresholds} --out relabelled"));
    let expected = sandbox.run_sweep(&format!("--colours 2 --seeds 2 {thresholds}"), "direct");
    assert_eq!(sandbox.hash_files("relabelled"), expected);
    let relabelled = sandbox.read_table("relabelled/runs.csv");
    assert_ne!(get_column(&relabelled, "behaviours"), get_column(&runs, "behaviours"));
}

#[test]
fn a_sweep_without_tags_keeps_its_tables_and_thresholds() {
    let sandbox = Sandbox::new().with_fixtures();
    for directory in ["dynamics-2/finished", "release-0.2.0/scan", "release-0.2.0/bonded"] {
        let path = format!("{directory}/rules.csv");
        let (rules, manifest) =
            (sandbox.read_text(&path), sandbox.read_json(&format!("{directory}/manifest.json")));
        fs::remove_file(sandbox.get_path(&path)).unwrap();
        sandbox.run(&format!("classify {directory} --out {directory}/same"));
        assert_eq!(sandbox.read_text(&format!("{directory}/same/rules.csv")), rules);
        let relabelled = sandbox.read_json(&format!("{directory}/same/manifest.json"));
        for key in ["format_version", "thresholds", "behaviours", "measurements", "tables"] {
            assert_eq!(relabelled[key], manifest[key], "{directory}: {key}");
        }
        let command = format!("classify {directory} --threshold cell_share=0.5");
        sandbox.assert_rejected(&command, "cell_share acts on measurements that");
    }
}
