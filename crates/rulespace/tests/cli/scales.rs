//! Measuring defaults follow the length and time scales of a world.

use serde_json::json;

use crate::sandbox::{Row, Sandbox, get_column, get_number};

/// Returns the flags of the default chase world with every length multiplied by `factor`.
fn format_length_flags(factor: f64) -> String {
    let lengths = [
        ("size", 400.0),
        ("range", 100.0),
        ("radius", 5.0),
        ("softening", 1.0),
        ("max-speed", 1.0),
    ];
    let flags = lengths.map(|(name, length)| format!("--{name} {}", length * factor));
    format!("{} --strength {}", flags.join(" "), factor.powi(3))
}

fn remove_cells<const N: usize>(row: &mut Row, names: [&str; N]) -> [String; N] {
    names.map(|name| row.remove(name).unwrap())
}

#[test]
fn labels_are_independent_of_units() {
    let sandbox = Sandbox::new();
    let slow = "--max-speed 0.25 --strength 0.0625 --friction 0.994962 --steps 40000";
    for (rule, flags, expected) in [
        ("n3r105", format_length_flags(0.1), "chasing"),
        ("n3r105", format_length_flags(10.0), "chasing"),
        ("n3r105", format_length_flags(0.0025), "chasing"),
        ("n2r9", format_length_flags(10.0), "frozen"),
        ("n4r13141", format_length_flags(2.0), "gliders"),
        ("n2r5", slow.into(), "chasing"),
    ] {
        let row = sandbox.run_world(&format!("{rule} {flags}"));
        assert_eq!(row["outcome"], expected, "{rule} {flags}");
    }
}

#[test]
fn power_of_two_length_scales_change_no_dimensionless_measurement() {
    let sandbox = Sandbox::new();
    let [small, default, large] = [0.125, 1.0, 4.0].map(|factor| {
        let flags = format_length_flags(factor);
        let mut row = sandbox.run_world(&format!("n3r73 --particles 90 --steps 3000 {flags}"));
        let speed = get_number(&row, "drift_speed") / factor;
        row.retain(|name, _| !name.ends_with("speed"));
        remove_cells(&mut row, ["kinetic_energy", "gyration_radius"]);
        (row, speed)
    });
    for (row, speed) in [small, large] {
        assert_eq!(row, default.0);
        assert!((speed / default.1 - 1.0).abs() < 1e-4, "{speed} for {}", default.1);
    }
}

#[test]
fn slow_world_has_no_label_until_it_has_the_reported_step_count() {
    let sandbox = Sandbox::new();
    let (rows, stderr) = sandbox.run_with_stderr("run n3r105 --friction 0.5");
    assert_eq!(rows[0]["outcome"], "");
    assert!(stderr.contains("--steps 75000 "), "{stderr}");
    assert_eq!(sandbox.run_world("n3r105 --friction 0.5 --steps 75000")["outcome"], "chasing");
}

#[test]
fn initial_transient_is_measured_but_not_labelled() {
    let sandbox = Sandbox::new();
    for steps in [1000, 2999] {
        let (rows, stderr) = sandbox.run_with_stderr(&format!("run n2r0 --steps {steps}"));
        assert_eq!(rows[0]["outcome"], "");
        assert!(get_number(&rows[0], "drift_speed") > 0.0);
        assert!(stderr.contains("--steps 3000 "), "{stderr}");
    }
    let (rows, stderr) = sandbox.run_with_stderr("run n2r0 --steps 3000");
    assert_eq!((rows[0]["outcome"].as_str(), stderr.as_str()), ("frozen", ""));

    // The steps before a save count towards the age.
    sandbox.run("run n2r0 --steps 1500 --save state.json");
    let (_, stderr) = sandbox.run_with_stderr("run --start state.json --steps 1000");
    assert!(stderr.contains("--steps 1500 "), "{stderr}");
    assert_eq!(sandbox.run_world("--start state.json --steps 1500")["outcome"], "frozen");

    let (_, stderr) = sandbox.run_with_stderr("sweep n2r0 --steps 1000 --seeds 1 --out out");
    assert!(stderr.contains("--steps 3000 "), "{stderr}");
    sandbox.run("classify out --threshold frozen_share=0 --out relabelled");
    assert_eq!(get_column(&sandbox.read_table("relabelled/runs.csv"), "outcome"), [""]);
}

#[test]
fn explicit_values_override_scaled_defaults() {
    let sandbox = Sandbox::new();
    let sweep = format!("sweep n2r2 --seeds 1 --steps 0 {}", format_length_flags(2.0));
    let read_values = |directory: &str| {
        let manifest = sandbox.read_json(&format!("{directory}/manifest.json"));
        let settings = &manifest["settings"];
        let speed = &manifest["thresholds"]["frozen_speed"];
        json!([settings["still_distance"], settings["link_distance"], settings["window"], speed])
    };
    sandbox.run("sweep n2r2 --seeds 1 --steps 0 --out default");
    let speed = read_values("default")[3].as_f64().unwrap();
    sandbox.run(&format!("{sweep} --out scaled"));
    assert_eq!(read_values("scaled"), json!([50.0, 30.0, 1000, 2.0 * speed]));
    sandbox
        .run(&format!("{sweep} --still-distance 25 --threshold frozen_speed={speed} --out given"));
    assert_eq!(read_values("given"), json!([25.0, 30.0, 1000, speed]));
}

#[test]
fn each_point_and_real_valued_rule_has_its_own_scales() {
    // With the weights of 0.5, the two strengths give time scales of 1 and 2 instead of 1 and 1.
    let world = "--particles 30 --steps 6000";
    let sweep = format!("sweep n2r5 n2w0.5_-0.5_0.5_-0.5 {world} --seeds 1 --vary strength=1,2");
    for (flags, threshold) in [("", "frozen_share=0.3"), ("--window 500", "frozen_speed=0.05")] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("{sweep} {flags} --out out"));
        for mut row in sandbox.read_table("out/runs.csv") {
            let [strength] = remove_cells(&mut row, ["strength"]);
            let run = format!("{} {world} {flags} --strength {strength}", row["rule"]);
            assert_eq!(sandbox.run_world(&run), row);
            assert_ne!(row["outcome"], "");
        }
        sandbox.run(&format!("classify out --threshold {threshold} --out relabelled"));
        sandbox.run(&format!("{sweep} {flags} --threshold {threshold} --out direct"));
        assert_eq!(sandbox.hash_files("relabelled"), sandbox.hash_files("direct"));
    }
}

#[test]
fn classify_and_atlas_use_the_frozen_speed_of_each_point() {
    let sandbox = Sandbox::new();
    // With frozen_share at 1 only the speed can give the label frozen.
    let sweep =
        "sweep n2r2 --particles 30 --steps 3000 --window 100 --seeds 1 --vary friction=0.5,0.98";
    sandbox.run(&format!("{sweep} --still-distance 1e-9 --out out"));
    sandbox.run("classify out --threshold frozen_share=1 --out relabelled");
    let runs = sandbox.read_table("relabelled/runs.csv");
    assert!(get_number(&runs[0], "drift_speed") < 0.01, "{runs:?}");
    assert!(!["frozen", ""].contains(&runs[0]["outcome"].as_str()), "{runs:?}");

    sandbox.run("atlas relabelled");
    let index = sandbox.read_text("relabelled/atlas/data/index.js");
    assert!(index.contains(r#""hasOtherDynamics":false"#));
    let paths = sandbox.hash_files("relabelled/atlas/data").into_keys();
    let paths = paths.map(|path| sandbox.get_path("relabelled/atlas/data").join(path));
    let text: String = paths.filter_map(|path| std::fs::read_to_string(path).ok()).collect();
    let commands =
        text.split("\"rulespace run ").skip(1).map(|rest| rest.split('"').next().unwrap());
    let rows: Vec<_> = commands.map(|arguments| sandbox.run_world(arguments)).collect();
    assert_eq!(rows.len(), 2);
    for mut run in runs {
        remove_cells(&mut run, ["friction"]);
        assert!(rows.contains(&run), "{run:?} is not in {rows:?}");
    }
}

#[test]
fn contact_repels_at_least_as_strongly_as_the_rule() {
    let sandbox = Sandbox::new();
    for world in ["n1w100", "n1w3", "n1r1 --strength 100"] {
        let row = sandbox.run_world(&format!("{world} --steps 3000"));
        assert_eq!(row["cluster_count"], "0", "{world}");
    }
}
