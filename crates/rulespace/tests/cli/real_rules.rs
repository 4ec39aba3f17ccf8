//! Samples of real-valued rules.

use crate::sandbox::{Sandbox, get_column};

fn parse_weights(rule: &str) -> Vec<f64> {
    rule[3..].split('_').map(|weight| weight.parse().unwrap()).collect()
}

#[test]
fn weights_are_uniform_and_a_smaller_sample_is_a_subset() {
    let sandbox = Sandbox::new();
    let list = |flags: &str| sandbox.run(&format!("list --colours 4 --real {flags}"));
    let sample = list("--sample 500");
    let mut weights: Vec<f64> = sample.lines().flat_map(parse_weights).collect();
    weights.sort_by(f64::total_cmp);
    assert_eq!((weights.len(), weights[0], weights[7999]), (8000, -1.0, 1.0));
    // The 99% point of the Kolmogorov-Smirnov statistic is 1.63 / √8000.
    let get_gap = |(index, x): (usize, &f64)| ((x + 1.0) / 2.0 - index as f64 / 8000.0).abs();
    assert!(weights.iter().enumerate().map(get_gap).all(|gap| gap < 0.0182));

    assert!(list("--sample 20").lines().all(|rule| sample.contains(rule)));
    assert!(!list("--sample 20 --sample-seed 1").lines().any(|rule| sample.contains(rule)));
    let weights = parse_weights(list("--sample 1 --symmetric").trim());
    assert!((0..16).all(|index| weights[index] == weights[index % 4 * 4 + index / 4]));
}

#[test]
fn each_row_replays_although_defaults_follow_the_largest_weight() {
    let (sandbox, world) = (Sandbox::new(), "--particles 12 --steps 2000");
    sandbox.run(&format!("sweep --colours 1 --real --sample 6 --seeds 1 {world} --out out"));
    let rows = sandbox.read_table("out/runs.csv");
    let listed = sandbox.run("list --colours 1 --real --sample 6");
    assert_eq!(get_column(&rows, "rule"), listed.lines().collect::<Vec<_>>());
    assert_eq!(sandbox.read_json("out/manifest.json")["settings"].get("window"), None);
    for row in rows {
        assert_eq!(sandbox.run_world(&format!("{} {world}", row["rule"])), row);
    }
}

#[test]
fn only_a_sample_of_chase_rules_can_be_real() {
    for (arguments, cause) in [
        ("list --colours 3 --real", "can only be sampled"),
        ("sweep --colours 3 --real", "can only be sampled"),
        ("list --colours 3 --real --ternary --sample 2", "--ternary does not apply"),
        ("list --family life --real --sample 2", "--real does not apply"),
        ("list --colours 1 --real --sample 2002", "from only 2001"),
    ] {
        Sandbox::new().assert_rejected(arguments, cause);
    }
}
