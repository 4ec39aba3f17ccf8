//! Force laws and dimensions as settings.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, get_column, get_number};

const LAWS: [&str; 5] = ["yashin", "mohr", "codeparade", "hunar", "wave"];
const SHORT_RUN: &str = "--particles 24 --steps 120 --window 40";

#[test]
fn the_states_of_the_original_programs_continue_as_they_do_there() {
    let text = include_str!("../../../particles/tests/data/law-steps.json");
    let sandbox = Sandbox::new();
    for (index, case) in serde_json::from_str::<Vec<Value>>(text).unwrap().iter().enumerate() {
        sandbox.write_file("start.json", case["start"].to_string());
        sandbox.run(&format!("run --start start.json --steps 10 --save {index}.json"));
        let [actual, expected] =
            [&sandbox.read_json(&format!("{index}.json")), &case["after"]["10"]]
                .map(crate::sandbox::parse_particles);
        // Every case of the other two programs has a radius of 60 or more.
        let tolerance = 2e-4 * case["start"]["range"].as_f64().unwrap_or(60.0);
        assert_eq!(actual.len(), expected.len());
        for (actual, expected) in actual.as_flattened().iter().zip(expected.as_flattened()) {
            assert!((actual - expected).abs() < tolerance, "{}: {actual}", case["name"]);
        }
    }
}

#[test]
fn a_saved_world_continues_exactly() {
    let radii =
        ["", "--core-radius 0.2:0.3:0.4", "--max-radius 30_40_50/35_45_25/20_30_40", "", ""];
    for (law, radii) in LAWS.into_iter().zip(radii) {
        for dimensions in [2, 3] {
            let sandbox = Sandbox::new();
            let world = format!("run n3r105 --law {law} --dimensions {dimensions} {radii}");
            sandbox.run(&format!("{world} --particles 30 --steps 90 --save whole.json"));
            sandbox.run(&format!("{world} --particles 30 --steps 37 --save half.json"));
            sandbox.run("run --start half.json --steps 53 --save continued.json");
            let state = sandbox.read_json("whole.json");
            assert_eq!(sandbox.read_json("continued.json"), state);
            assert_eq!(state["particles"][0].as_array().unwrap().len(), 1 + 2 * dimensions);
            assert_eq!(state.get("law").is_some(), law != "yashin");
            assert_eq!(state.get("dimensions").is_some(), dimensions == 3);
            assert_eq!(state.get("depth").is_some(), dimensions == 3);
        }
    }
}

#[test]
fn every_row_of_a_scan_replays() {
    let sandbox = Sandbox::new();
    sandbox.write_file("rules.txt", "n3r105");
    let scans = [("yashin,mohr,codeparade,hunar,wave", ""), ("yashin,hunar", "--size 250")];
    for (index, (laws, size)) in scans.into_iter().enumerate() {
        let vary = format!("--vary law={laws} --vary dimensions=2,3");
        sandbox.run(&format!(
            "sweep --rules rules.txt --seeds 1 {vary} {size} {SHORT_RUN} --out {index}"
        ));
        let rows = sandbox.read_table(&format!("{index}/runs.csv"));
        assert_eq!(rows.len(), 2 * laws.split(',').count());
        for mut row in rows {
            let [law, dimensions] = ["law", "dimensions"].map(|name| row.remove(name).unwrap());
            let flags = format!("--law {law} --dimensions {dimensions} {size} {SHORT_RUN}");
            assert_eq!(sandbox.run_world(&format!("n3r105 {flags}")), row, "{flags}");
        }
    }
}

#[test]
fn naming_the_default_law_and_dimension_changes_no_file() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run_sweep("--colours 1 --seeds 1", "a");
    let named = sandbox.run_sweep("--colours 1 --seeds 1 --law yashin --dimensions 2", "b");
    assert_eq!(named, expected);
    let settings = &sandbox.read_json("a/manifest.json")["settings"];
    assert!(settings["friction"] == 0.98 && settings.get("law").is_none());
}

#[test]
fn every_default_world_has_the_default_window() {
    let sandbox = Sandbox::new();
    for law in LAWS {
        sandbox.run(&format!("sweep --colours 1 --seeds 1 --steps 0 --law {law} --out {law}"));
        assert_eq!(sandbox.read_json(&format!("{law}/manifest.json"))["settings"]["window"], 1000);
    }
}

#[test]
fn radii_break_the_symmetry_of_colours() {
    let sandbox = Sandbox::new();
    // Burnside's lemma: 16 matrices, of which exchanging the colours fixes 4.
    for (index, (radii, class_count)) in
        [("50", 10), ("50_30/30_50", 10), ("50:30", 16), ("50_30/40_50", 16)].iter().enumerate()
    {
        let world = format!("--law hunar --max-radius {radii} --particles 4 --steps 0");
        sandbox.run(&format!("sweep --colours 2 --seeds 1 {world} --out {index}"));
        let rules = sandbox.read_table(&format!("{index}/rules.csv"));
        assert_eq!(rules.len(), *class_count, "{radii}");
        assert_eq!(rules.iter().map(|row| get_number(row, "class_size")).sum::<f64>(), 16.0);
    }
}

#[test]
fn a_config_file_holds_a_matrix_of_radii_and_a_volume() {
    let sandbox = Sandbox::new();
    let config = "law = 'CodeParade'\nsize = [200, 150, 180]\nmax_radius = [[30, 40], [50, 60]]\n\
        min_radius = [10, 12]\nflat_force = true";
    sandbox.write_file("world.toml", config);
    sandbox.run("run n2r2 --config world.toml --steps 0 --save state.json");
    let state = sandbox.read_json("state.json");
    let keys = ["law", "dimensions", "depth", "max_radius", "min_radius", "flat_force"];
    let expected = json!(["codeparade", 3, 180, [[30.0, 40.0], [50.0, 60.0]], [10.0, 12.0], true]);
    assert_eq!(json!(keys.map(|key| &state[key])), expected);
}

#[test]
fn another_law_replaces_the_stored_settings_but_not_the_box() {
    let sandbox = Sandbox::new();
    sandbox.run("run n2r2 --radius 3 --size 300 --boundary walls --steps 5 --save old.json");
    sandbox.run("run --start old.json --law hunar --gravity 0.5 --steps 5 --save new.json");
    let state = sandbox.read_json("new.json");
    let values = ["law", "width", "boundary", "friction", "gravity", "radius"].map(|it| &state[it]);
    assert_eq!(json!(values), json!(["hunar", 300, "walls", 0.3, 0.5, null]));
}

/// Two particles out of range keep their speed, which is 0.5 · dt in a step.
#[test]
fn speeds_are_measured_per_step_and_a_fall_is_not_a_glider() {
    let sandbox = Sandbox::new();
    let particles = [[0.0, 0.1, 0.1, 0.5, 0.0], [0.0, 0.1, 0.6, 0.5, 0.0]];
    let state =
        json!({"rule": "n1r0", "law": "mohr", "size": 1, "friction": 1, "particles": particles});
    sandbox.write_file("mohr.json", state.to_string());
    let row = sandbox.run_world("--start mohr.json --steps 300 --window 100");
    assert_eq!([&row["drift_speed"], &row["kinetic_energy"]], ["0.01", "0.00005"]);

    let rows = [sandbox.run_world(&format!("n1r0 --law hunar --gravity 3 {SHORT_RUN}"))];
    assert!(get_number(&rows[0], "pushed_share") > 0.5);
    assert_eq!(get_column(&rows, "glider_count"), ["0"]);
}

#[test]
fn settings_that_do_not_apply_are_rejected() {
    let sandbox = Sandbox::new();
    sandbox.write_file("flat.json", r#"{"rule": "n1r0", "particles": [[0, 1, 2]]}"#);
    sandbox.write_file("deep.json", r#"{"rule": "n1r0", "particles": [[0, 1, 2, 300, 0, 0, 0]]}"#);
    sandbox.write_file(
        "mixed.json",
        r#"{"rule": "n1r0", "particles": [[0, 1, 2, 3, 0, 0, 0], [0, 1, 2]]}"#,
    );
    sandbox.write_file("depth.json", r#"{"rule": "n1r0", "depth": 300, "particles": [[0, 1, 2]]}"#);
    for (arguments, cause) in [
        ("run n2r2 --law newton", "law must be yashin or mohr or codeparade or hunar or wave"),
        ("run n2r2 --dt 0.1", "dt is a setting of --law mohr, and yashin ignores it"),
        ("run n2r2 --law hunar --range 9", "the settings of hunar are max_radius, gravity,"),
        ("run n2r2 --law mohr --max-speed 2", "max_speed is a setting of --law yashin or wave"),
        ("sweep --colours 2 --vary law=mohr,wave --radius 1", "and mohr ignores it"),
        ("run floating-life --law mohr", "bonded rules have only the yashin law, not mohr"),
        ("run ring-cells --dimensions 3", "soup rules have only 2 dimensions, not 3"),
        ("run B3/S23 --law mohr", "law is not a setting of life rules"),
        ("run B3/S23 --size 9x9x9", "life rules have no depth, but size is 9x9x9"),
        ("run n2r2 --dimensions 4", "dimensions must be a whole number from 2 to 3"),
        ("run n2r2 --dimensions 2 --size 300x300x300", "has a depth, but dimensions is 2"),
        ("run n2r2 --dimensions 3 --size 300x400", "size must be W or WxHxD in 3 dimensions"),
        ("run n2r2 --size 300x300x150", "a torus of 300x300x150 is narrower than twice the range"),
        ("run n2r2 --law hunar --max-radius 300", "lower --max-radius"),
        (
            "run n2r2 --law hunar --max-radius 1:2:3",
            "max_radius is for 3 colours, but the rule has 2",
        ),
        ("sweep --colours 3 --law hunar --max-radius 1:2", "max_radius is for 2 colours"),
        ("run n2r2 --law hunar --max-radius 1:2/3", "or a square matrix of them"),
        ("run n2r2 --law codeparade --boundary walls --size 20", "leave no room in 20x20"),
        ("sweep --colours 2 --dimensions 3 --device gpu", "not 3-D worlds"),
        ("run --start flat.json --dimensions 3", "dimensions is 3, but the particles have 2"),
        ("run --start deep.json", "at 1, 2, 300 is outside the world's size of 210x210x210"),
        ("run --start mixed.json", "a particle is [colour, x, y, z, vx, vy, vz], not 3 numbers"),
        ("run --start depth.json", "it has a depth, but its particles have 2 coordinates"),
    ] {
        sandbox.assert_rejected(arguments, cause);
    }
}

#[test]
fn a_gas_is_tagged_as_one_under_every_law() {
    for law in ["mohr", "codeparade", "hunar", "wave"] {
        let row = Sandbox::new().run_world(&format!("n3r371 --law {law}"));
        assert_eq!([&row["outcome"], &row["behaviours"]], ["chaotic", "gas"], "{law}");
    }
}
