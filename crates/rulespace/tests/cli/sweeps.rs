//! Extending, splitting, sampling, scanning and relabelling sweeps.

use std::collections::BTreeSet;

use crate::sandbox::{Sandbox, TINY_WORLD, get_column, get_number, parse_rows};

#[test]
fn tables_agree_with_each_other() {
    let sandbox = Sandbox::new();
    let printed = sandbox.run(&format!("sweep --colours 2 {TINY_WORLD} --out out"));
    assert_eq!(printed, sandbox.read_text("out/summary.csv"));
    let (runs, rules) = (sandbox.read_table("out/runs.csv"), sandbox.read_table("out/rules.csv"));
    assert_eq!(get_column(&rules, "number").join(" "), "0 1 2 3 5 6 7 9 11 15");
    assert_eq!(rules.iter().map(|rule| get_number(rule, "class_size")).sum::<f64>(), 16.0);
    for (rule, runs) in rules.iter().zip(runs.chunks(8)) {
        assert_eq!(get_column(runs, "seed").join(" "), "0 1 2 3 4 5 6 7");
        let agreeing = runs.iter().filter(|run| run["outcome"] == rule["outcome"]).count();
        assert_eq!(get_number(rule, "agreement"), agreeing as f64 / 8.0);
    }
    for total in parse_rows(&printed) {
        let matching = rules.iter().filter(|rule| rule["outcome"] == total["outcome"]);
        let sizes: Vec<f64> = matching.map(|rule| get_number(rule, "class_size")).collect();
        assert_eq!(get_number(&total, "rules"), sizes.len() as f64);
        assert_eq!(get_number(&total, "weighted_share"), sizes.iter().sum::<f64>() / 16.0);
    }
}

#[test]
fn default_directory_depends_on_everything_but_the_seed_count() {
    let sandbox = Sandbox::new();
    let count_directories = |arguments: &str| {
        sandbox.run(&format!("sweep --colours 1 {TINY_WORLD} {arguments}"));
        sandbox.get_path("results").read_dir().unwrap().count()
    };
    assert_eq!(
        ["--seeds 1", "--seeds 2", "--friction 0.9", "--shard 1/2"].map(count_directories),
        [1, 1, 2, 3]
    );
}

#[test]
fn different_sweep_never_overwrites_a_directory() {
    let sandbox = Sandbox::new();
    let first = sandbox.run_sweep("--colours 2 --seeds 2", "out");
    assert_eq!(sandbox.run_sweep("--colours 2 --seeds 2 --threads 1", "out"), first);
    for (change, cause) in [
        ("--colours 2 --friction 0.9", "friction is 0.98, not 0.9"),
        ("--colours 2 --threshold frozen_share=0.5", "frozen_share"),
        ("--colours 2 --first-seed 1", "first_seed"),
        ("--colours 2 --seeds 1", "2 seeds"),
        ("--colours 3", "colours"),
    ] {
        sandbox.assert_rejected(&format!("sweep {change} {TINY_WORLD} --out out"), cause);
    }
    sandbox.write_file("user/runs.csv", "user data");
    sandbox.assert_rejected(&format!("sweep --colours 2 {TINY_WORLD} --out user"), "runs.csv");
}

#[test]
fn more_seeds_extend_a_sweep() {
    let sandbox = Sandbox::new();
    let sweep = |seeds, out| {
        sandbox.run_sweep(&format!("n2r2 n2r5 --vary range=50,80 --seeds {seeds}"), out)
    };
    sweep(2, "extended");
    assert_eq!(sweep(5, "extended"), sweep(5, "direct"));
}

#[test]
fn shards_merge_in_any_order_into_the_unsplit_sweep() {
    let sandbox = Sandbox::new();
    let sweep = "--colours 2 --seeds 2 --vary friction=0.9,1";
    for shard in 1..=3 {
        sandbox.run_sweep(&format!("{sweep} --shard {shard}/3"), &shard.to_string());
    }
    assert_eq!(
        get_column(&sandbox.read_table("2/rules.csv"), "number"),
        ["1", "1", "5", "5", "9", "9"]
    );
    sandbox.run_sweep(&format!("{sweep} --shard 2/3 --range 50"), "other");
    sandbox.assert_rejected("merge 3 1 --out merged", "missing 1 of 3 shards: 2");
    sandbox.assert_rejected("merge 3 1 2 1 --out merged", "1/3 is given twice");
    sandbox.assert_rejected("merge 3 1 other --out merged", "range");
    sandbox.run("merge 3 1 2 --out merged");
    assert_eq!(sandbox.hash_files("merged"), sandbox.run_sweep(sweep, "whole"));
}

#[test]
fn sample_is_the_listed_one_and_has_wilson_intervals() {
    let sandbox = Sandbox::new();
    for (space, out) in [("--colours 8", "binary"), ("--colours 8 --ternary", "ternary")] {
        let sample = format!("{space} --sample 30 --sample-seed 4");
        sandbox.run_sweep(&format!("{sample} --seeds 1"), out);
        let listed = sandbox.run(&format!("list {sample}"));
        assert_eq!(listed.lines().collect::<BTreeSet<_>>().len(), 30);
        assert_ne!(listed, sandbox.run(&format!("list {space} --sample 30")));
        assert!(
            listed.lines().eq(get_column(&sandbox.read_table(&format!("{out}/rules.csv")), "rule"))
        );

        // Each end of the interval is 1.96 of its own standard errors from the observed share.
        for total in sandbox.read_table(&format!("{out}/summary.csv")) {
            let share = get_number(&total, "rules") / 30.0;
            for (end, sign) in [("share_low", 1.0), ("share_high", -1.0)] {
                let end = get_number(&total, end);
                let error = (end * (1.0 - end) / 30.0).sqrt();
                assert!((end + sign * 1.96 * error - share).abs() < 1e-4, "{total:?}");
            }
        }
    }
}

#[test]
fn each_point_of_a_scan_is_the_run_with_those_settings() {
    let sandbox = Sandbox::new();
    let world = "n2r5 --steps 200 --window 40";
    sandbox.run(&format!(
        "sweep {world} --seeds 1 --vary friction=1,0.9 --vary particles=20,60 --out out"
    ));
    for table in ["out/runs.csv", "out/rules.csv"].map(|name| sandbox.read_table(name)) {
        assert_eq!(get_column(&table, "friction"), ["0.9", "0.9", "1", "1"]);
        assert_eq!(get_column(&table, "particles"), ["20", "60", "20", "60"]);
    }
    assert_eq!(sandbox.read_table("out/summary.csv")[0]["particles"], "20");
    for mut row in sandbox.read_table("out/runs.csv") {
        let flags =
            ["friction", "particles"].map(|name| format!("--{name} {}", row.remove(name).unwrap()));
        assert_eq!(parse_rows(&sandbox.run(&format!("run {world} {}", flags.join(" ")))), [row]);
    }
}

#[test]
fn unequal_shares_keep_renamed_rules_apart() {
    let sandbox = Sandbox::new();
    // Exchanging two of three colours leaves 32 of the 512 matrices alone: (512 + 32) / 2 classes.
    for (flags, rows, matrices) in [
        ("--colours 3 --shares 2:1:1", 272, 512.0),
        ("--colours 2 --shares 3:1", 16, 16.0),
        ("--colours 2 --shares 5:5", 10, 16.0),
        ("--colours 2 --vary shares=equal,3:1", 32, 32.0),
    ] {
        sandbox.run(&format!("sweep {flags} --particles 24 --steps 0 --seeds 1 --out {rows}"));
        let rules = sandbox.read_table(&format!("{rows}/rules.csv"));
        assert_eq!(rules.len(), rows, "{flags}");
        assert_eq!(rules.iter().map(|rule| get_number(rule, "class_size")).sum::<f64>(), matrices);
    }
}

#[test]
fn classify_equals_a_sweep_under_its_thresholds_and_keeps_the_original() {
    let sandbox = Sandbox::new();
    let original = sandbox.run_sweep("--colours 2 --seeds 3", "out");
    sandbox.run("classify out --threshold frozen_share=0.1 --out lax");
    assert_eq!(sandbox.hash_files("out"), original);
    assert_ne!(sandbox.read_text("lax/runs.csv"), sandbox.read_text("out/runs.csv"));
    let direct = sandbox.run_sweep("--colours 2 --seeds 3 --threshold frozen_share=0.1", "direct");
    assert_eq!(sandbox.hash_files("lax"), direct);

    sandbox.run("classify out --threshold frozen_share=0.1");
    assert_eq!(sandbox.hash_files("out/relabelled-frozen_share-0.1"), direct);
    sandbox.assert_rejected(
        "classify out --threshold frozen_share=0.1 --out out",
        "both read and written",
    );
    sandbox.assert_rejected("classify out --threshold frozen_share=0.2 --out lax", "frozen_share");
    sandbox.assert_rejected("classify out --threshold still_distance=9", "needs a new run");
    sandbox.assert_rejected("classify out --still-distance 9", "needs a new sweep");
}
