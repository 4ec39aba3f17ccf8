//! `run` and its state files.

use serde_json::Value;

use crate::sandbox::{Sandbox, TINY_WORLD, get_column, get_stderr, parse_particles, parse_rows};

#[test]
fn steps_match_the_java_program() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../reference/chase-steps.json")).unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let sandbox = Sandbox::new();
        sandbox.write_file("start.json", case["start"].to_string());
        for (steps, expected) in case["after"].as_object().unwrap() {
            sandbox.run(&format!("run --start start.json --steps {steps} --save {steps}"));
            let (actual, expected) =
                (parse_particles(&sandbox.read_json(steps)), parse_particles(expected));
            assert_eq!(actual.len(), expected.len());
            for (a, b) in actual.as_flattened().iter().zip(expected.as_flattened()) {
                assert!((a - b).abs() <= 1e-3, "{} after {steps}: {a} for {b}", case["name"]);
            }
        }
    }
}

#[test]
fn continued_run_equals_uninterrupted_run() {
    for world in ["n3r105", "n2r11 --boundary walls --size 300x220 --friction 1 --temperature 0.1"]
    {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("run {world} --seed 5 --steps 2300 --save whole.json"));
        sandbox.run(&format!("run {world} --seed 5 --steps 1000 --save parts.json"));
        sandbox.run("run --start parts.json --steps 1000 --save parts.json");
        sandbox.run("run --start parts.json --steps 300 --save parts.json");
        assert!(sandbox.read_text("parts.json") == sandbox.read_text("whole.json"), "{world}");
    }
}

#[test]
fn initial_state_is_independent_of_the_rule() {
    let sandbox = Sandbox::new();
    let save_start = |arguments: &str| {
        sandbox.run(&format!("run {arguments} --steps 0 --save start.json --overwrite"));
        parse_particles(&sandbox.read_json("start.json"))
    };
    assert_eq!(save_start("n3r105"), save_start("n3t1234 --friction 0.5"));
    assert_ne!(save_start("n3r105"), save_start("n3r105 --seed 1"));
}

#[test]
fn short_run_has_no_label_and_keeps_its_rule_text() {
    for steps in [0, 1, 999] {
        let row = parse_rows(&Sandbox::new().run(&format!("run n3r201 --steps {steps}"))).remove(0);
        assert_eq!([&row["rule"], &row["seed"], &row["outcome"]], ["n3r201", "0", ""]);
    }
}

#[test]
fn different_result_is_replaced_only_on_request() {
    for flag in ["--save", "--trajectory"] {
        let sandbox = Sandbox::new();
        let run = format!("run n2r2 {TINY_WORLD} {flag} kept");
        sandbox.run(&run);
        let first = sandbox.read_text("kept");
        sandbox.run(&run);
        sandbox.assert_rejected(&format!("{run} --seed 1"), "--overwrite");
        sandbox.run(&format!("{run} --seed 1 --overwrite"));
        assert_ne!(sandbox.read_text("kept"), first);
    }
}

#[test]
fn picture_never_replaces_a_file_of_another_kind() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!(
        "run n2r2 {TINY_WORLD} --save state.json --png a.png --gif a.gif --frames 2"
    ));
    for flag in ["--png", "--gif"] {
        sandbox.assert_rejected(
            &format!("run n2r2 {TINY_WORLD} --frames 2 {flag} state.json"),
            "--overwrite",
        );
    }
    let first = sandbox.read_bytes("a.png");
    sandbox.run(&format!("run n2r5 {TINY_WORLD} --png a.png --gif a.gif --frames 2"));
    assert!(sandbox.read_bytes("a.png") != first);
}

#[test]
fn diverged_world_is_labelled_failed() {
    let sandbox = Sandbox::new();
    let divergent_world = "n1w3e38 --strength 1e38";
    let output =
        sandbox.create_command(&format!("run {divergent_world} {TINY_WORLD}")).output().unwrap();
    assert!(get_stderr(&output).contains("failed"));
    assert_eq!(
        get_column(&parse_rows(&String::from_utf8_lossy(&output.stdout)), "outcome"),
        ["failed"]
    );
    sandbox.assert_rejected(
        &format!("run {divergent_world} {TINY_WORLD} --save state.json"),
        "failed",
    );

    sandbox.run_sweep(&format!("{divergent_world} --seeds 2"), "out");
    assert_eq!(get_column(&sandbox.read_table("out/runs.csv"), "outcome"), ["failed"; 2]);
    assert_eq!(get_column(&sandbox.read_table("out/rules.csv"), "failed_runs"), ["2"]);
    sandbox.run("classify out --threshold frozen_share=0.5 --out again");
    assert_eq!(sandbox.read_text("again/runs.csv"), sandbox.read_text("out/runs.csv"));
    sandbox.run("atlas out");
    assert!(sandbox.read_text("out/atlas/data/index.js").contains(r#""pictures":["failed"]"#));
}

#[test]
fn state_file_continues_exactly_from_any_step() {
    for (world, step_counts) in [
        ("n3r105", [500, 1, 3499]),
        ("n2w0.3_-2_1_0 --particles 60 --range 40 --boundary walls", [1, 998, 302]),
        ("floating-life --particles 60", [333, 668, 500]),
        ("ring-cells --particles 60", [7, 1200, 94]),
    ] {
        let (sandbox, age) = (Sandbox::new(), step_counts.iter().sum::<u64>());
        sandbox.run(&format!("run {world} --seed 2 --steps {age} --save whole.json"));
        sandbox.run(&format!("run {world} --seed 2 --steps {} --save parts.json", step_counts[0]));
        for step_count in &step_counts[1..] {
            sandbox.run(&format!("run --start parts.json --steps {step_count} --save parts.json"));
        }
        assert!(sandbox.read_text("parts.json") == sandbox.read_text("whole.json"), "{world}");
        let state = sandbox.read_json("parts.json");
        assert_eq!([&state["format_version"], &state["age"]], [2, age]);
        assert!(state["origin"].as_str().unwrap().starts_with("--seed=2"));
        assert_eq!(state.get("kernel").is_some(), age % 1000 != 0, "{world}");
    }
}

#[test]
fn new_size_must_contain_the_stored_particles() {
    let sandbox = Sandbox::new();
    sandbox.run("run n2r2 --steps 10 --save state.json");
    for flags in ["--size 250", "--size 400x250", "--size 250 --boundary walls"] {
        sandbox.assert_rejected(
            &format!("run --start state.json {flags}"),
            "outside the world's size",
        );
    }
    sandbox.run("run --start state.json --size 500 --steps 0 --save larger.json");
    let [actual, expected] =
        ["larger.json", "state.json"].map(|path| parse_particles(&sandbox.read_json(path)));
    for (a, b) in actual.as_flattened().iter().zip(expected.as_flattened()) {
        assert!((a - b).abs() < 1e-6, "{a} for {b}");
    }
    sandbox.run("run floating-life --boundary torus --steps 300 --save bonded.json");
    sandbox.assert_rejected("run --start bonded.json --size 2000", "crosses the edge");
}

#[test]
fn zero_share_and_temperature_below_the_speed_cap_are_honoured() {
    let sandbox = Sandbox::new();
    sandbox.run("run n2r2 --shares 1:0 --temperature 100 --max-speed 100 --steps 1 --save a.json");
    let particles = parse_particles(&sandbox.read_json("a.json"));
    assert!(particles.iter().all(|particle| particle[0] == 0.0));
    let variance = particles.iter().map(|particle| particle[3].powi(2)).sum::<f64>() / 200.0;
    assert!((70.0..130.0).contains(&variance), "{variance}");
}
