//! `sweep --max-seeds`.

use crate::sandbox::{Sandbox, TINY_WORLD, get_number};

#[test]
fn threads_shards_and_extension_give_the_same_files() {
    let sandbox = Sandbox::new();
    let sweep = "--colours 3 --sample 12 --vary friction=0.9,0.98";
    let expected = sandbox.run_sweep(&format!("{sweep} --max-seeds 12"), "whole");
    sandbox.run_sweep(&format!("{sweep} --max-seeds 4"), "extended");
    assert_eq!(
        sandbox.run_sweep(&format!("{sweep} --max-seeds 12 --threads 1"), "extended"),
        expected
    );
    for index in 1..=2 {
        sandbox
            .run_sweep(&format!("{sweep} --max-seeds 12 --shard {index}/2"), &format!("{index}"));
    }
    sandbox.run("merge 2 1 --out merged");
    assert_eq!(sandbox.hash_files("merged"), expected);

    let rules = sandbox.read_table("whole/rules.csv");
    let run_counts = Vec::from_iter(rules.iter().map(|rule| get_number(rule, "runs")));
    assert!(run_counts.contains(&3.0) && run_counts.iter().any(|&count| count > 4.0));
    assert_eq!(run_counts.iter().sum::<f64>(), sandbox.read_table("whole/runs.csv").len() as f64);
    for rule in rules.iter().filter(|rule| rule["runs"] == "3") {
        assert_eq!(
            (get_number(rule, "agreement"), get_number(rule, "certainty") > 0.97),
            (1.0, true)
        );
    }
}

#[test]
fn automata_have_adaptive_seeds() {
    let sandbox = Sandbox::new();
    sandbox.run("sweep W0 W30 --size 41 --steps 2000 --max-seeds 9 --out cells");
    let rule = &sandbox.read_table("cells/rules.csv")[0];
    assert_eq!([&rule["rule"], &rule["runs"], &rule["agreement"]], ["W0", "3", "1"]);
    assert!(get_number(rule, "certainty") > 0.95);
}

#[test]
fn fixed_and_adaptive_seeds_exclude_each_other() {
    let sandbox = Sandbox::new();
    sandbox.run_sweep("n2r2 --max-seeds 4", "out");
    sandbox.run("classify out --threshold frozen_share=0.5 --out relabelled");
    for (arguments, cause) in [
        ("--max-seeds 4 --seeds 4", "cannot be used with"),
        ("--max-seeds 0", "max_seeds must be from 1 to 10000, not 0"),
        ("--seeds 4 --out out", "its seeds are adaptive (--max-seeds), not fixed"),
        ("--max-seeds 8 --threshold frozen_share=0.5 --out relabelled", "it was relabelled"),
    ] {
        sandbox.assert_rejected(&format!("sweep n2r2 {TINY_WORLD} {arguments}"), cause);
    }
}
