//! Files stored by earlier releases still open, under any dynamics version.

use std::fs;

use crate::sandbox::{Row, Sandbox, get_column, parse_particles, parse_rows};

const CHASE_SWEEP: &str = "sweep --colours 2 --config tiny.toml";
const BONDED_CENSUS: &str = "census floating-life --particles 16 --steps 1000";
const ELEMENTARY_SWEEP: &str = "sweep W30 W110 --size 41 --steps 2000";
const TABLES: [&str; 3] = ["runs.csv", "rules.csv", "summary.csv"];

/// Each finished sweep, and whether this release replays its worlds.
const FINISHED_SWEEPS: [(&str, bool); 7] = [
    ("finished", false),
    ("dynamics-2/finished", true),
    ("release-0.2.0/scan", false),
    ("release-0.2.0/bonded", true),
    ("release-0.2.0/life", false),
    ("release-0.2.0/elementary", true),
    ("release-0.4.0/adaptive", true),
];

/// Checks that every stored cell is still there, whatever columns have been added.
#[track_caller]
fn assert_cells_kept(actual: &[Row], stored: &[Row]) {
    for name in stored[0].keys() {
        assert_eq!(get_column(actual, name), get_column(stored, name), "{name}");
    }
}

#[track_caller]
fn assert_tables_kept(sandbox: &Sandbox, actual: &str, stored: &str) {
    for table in TABLES {
        let [actual, stored] =
            [actual, stored].map(|directory| sandbox.read_table(&format!("{directory}/{table}")));
        assert_cells_kept(&actual, &stored);
    }
}

/// Builds the atlas of `directory`, and returns its image count and its `hasOtherDynamics` flag.
fn build_atlas(sandbox: &Sandbox, directory: &str) -> (usize, bool) {
    sandbox.run(&format!("atlas {directory}"));
    let index = sandbox.read_text(&format!("{directory}/atlas/data/index.js"));
    (index.matches(r#""shown""#).count(), index.contains(r#""hasOtherDynamics":true"#))
}

#[test]
fn finished_sweeps_merge_and_keep_their_labels_under_their_own_thresholds() {
    for (directory, _) in FINISHED_SWEEPS {
        let sandbox = Sandbox::new().with_fixtures();
        for command in ["merge", "classify"] {
            sandbox.run(&format!("{command} {directory} --out {command}"));
            assert_tables_kept(&sandbox, command, directory);
        }
    }
}

#[test]
fn finished_sweep_is_relabelled() {
    let sandbox = Sandbox::new().with_fixtures();
    sandbox.run("classify finished --threshold frozen_speed=100 --out frozen");
    let mut expected = sandbox.read_table("finished/runs.csv");
    assert_ne!(get_column(&expected, "outcome"), ["frozen"; 20]);
    for row in &mut expected {
        row.insert("outcome".into(), "frozen".into());
    }
    assert_cells_kept(&sandbox.read_table("frozen/runs.csv"), &expected);
}

#[test]
fn finished_sweeps_have_an_atlas() {
    let sandbox = Sandbox::new().with_fixtures();
    for (directory, is_current) in FINISHED_SWEEPS {
        let rule_count = sandbox.read_table(&format!("{directory}/rules.csv")).len();
        assert_eq!(build_atlas(&sandbox, directory), (rule_count, !is_current), "{directory}");
    }
}

#[test]
fn missing_table_of_a_first_release_sweep_is_derived_again() {
    for table in &TABLES[1..] {
        let (sandbox, path) = (Sandbox::new().with_fixtures(), format!("finished/{table}"));
        let stored = sandbox.read_table(&path);
        fs::remove_file(sandbox.get_path(&path)).unwrap();
        sandbox.run("classify finished --out relabelled");
        assert_cells_kept(&sandbox.read_table(&format!("relabelled/{table}")), &stored);
        assert_eq!(build_atlas(&sandbox, "finished"), (10, true));
        assert_cells_kept(&sandbox.read_table(&path), &stored);
    }
}

#[test]
fn sweeps_with_unchanged_dynamics_resume_and_extend() {
    for (sweep, directory) in [
        (format!("{CHASE_SWEEP} --max-seeds 6"), "release-0.4.0/adaptive"),
        (format!("{ELEMENTARY_SWEEP} --seeds 3"), "release-0.2.0/elementary"),
    ] {
        let sandbox = Sandbox::new().with_fixtures();
        let stored = sandbox.read_table(&format!("{directory}/runs.csv"));
        let (_, stderr) = sandbox.run_with_stderr(&format!("{sweep} --out {directory}"));
        assert!(stderr.contains("resuming"), "{directory}: {stderr}");
        sandbox.run(&format!("{sweep} --out direct"));
        assert_eq!(sandbox.hash_files(directory), sandbox.hash_files("direct"));
        let runs = sandbox.read_table("direct/runs.csv");
        assert!(runs.len() > stored.len() && stored.iter().all(|run| runs.contains(run)));
    }
}

#[test]
fn sweeps_with_changed_dynamics_are_rejected_untouched() {
    let sandbox = Sandbox::new().with_fixtures();
    let scan = "sweep n2r2 n2r5 --config tiny.toml --vary friction=0.9,0.98";
    for (sweep, directory, versions) in [
        (CHASE_SWEEP, "unfinished", "1, not 4"),
        (CHASE_SWEEP, "finished", "1, not 4"),
        (CHASE_SWEEP, "dynamics-2/unfinished", "2, not 4"),
        (CHASE_SWEEP, "dynamics-2/finished", "2, not 4"),
        (scan, "release-0.2.0/scan", "2, not 4"),
        ("sweep floating-life --config tiny.toml", "release-0.2.0/bonded", "2, not 4"),
        ("sweep life seeds --size 24 --steps 300", "release-0.2.0/life", "1, not 2"),
    ] {
        let cause = format!("dynamics_version is {versions}");
        sandbox.assert_rejected(&format!("{sweep} --seeds 3 --out {directory}"), &cause);
    }
}

#[test]
fn unchanged_jobs_have_the_default_directories_of_release_0_2_0() {
    let sandbox = Sandbox::new().with_fixtures();
    for (job, expected) in [
        (format!("{ELEMENTARY_SWEEP} --seeds 1"), "elementary-bba15497"),
        (format!("{BONDED_CENSUS} --worlds 1"), "census-bonded-c316ec92"),
        ("census life:T64 --worlds 1".into(), "census-life-5fcbf648"),
    ] {
        let (_, stderr) = sandbox.run_with_stderr(&job);
        assert!(stderr.contains(expected), "{job}: {stderr}");
    }
}

#[test]
fn state_files_continue_as_the_uninterrupted_run() {
    let sandbox = Sandbox::new().with_fixtures();
    for (path, world, age) in [
        ("state.json", "n3r105 --particles 12", 1000),
        ("release-0.2.0/bonded.json", "floating-life --particles 16", 1000),
        ("format-2/chase.json", "n3r105 --particles 12", 137),
        ("format-2/bonded.json", "floating-life --particles 16", 537),
        ("format-2/soup.json", "ring-cells --particles 12", 137),
    ] {
        let save_state = |arguments: String| {
            sandbox.run(&format!("run {arguments} --save out.json --overwrite"));
            let state = sandbox.read_json("out.json");
            (parse_particles(&state), state["bonds"].clone())
        };
        let stored = parse_particles(&sandbox.read_json(path));
        assert_eq!(save_state(format!("--start {path} --steps 0")).0, stored, "{path}");
        let expected = save_state(format!("{world} --steps {}", age + 300));
        assert_eq!(save_state(format!("--start {path} --steps 300")), expected, "{path}");
    }
}

#[test]
fn fixed_measuring_defaults_of_format_version_1_are_dropped() {
    let sandbox = Sandbox::new().with_fixtures();
    let stored = sandbox.read_text("release-0.2.0/small.json");
    sandbox.write_file("edited.json", stored.replace(r#""window": 1000"#, r#""window": 500"#));
    assert_eq!(sandbox.run_world("--start release-0.2.0/small.json")["outcome"], "chasing");

    sandbox.run("run --start edited.json --steps 0 --save saved.json");
    let saved = sandbox.read_json("saved.json");
    assert_eq!([&saved["format_version"], &saved["window"], &saved["width"]], [2, 500, 40]);
    assert_eq!(saved.get("still_distance"), None);
    assert_eq!(parse_particles(&saved), parse_particles(&sandbox.read_json("edited.json")));
}

#[test]
fn pattern_continues_as_the_uninterrupted_run() {
    let sandbox = Sandbox::new().with_fixtures();
    sandbox.run("run --start release-0.2.0/life.rle --steps 50 --save continued.rle");
    sandbox.run("run life --size 24 --steps 151 --save direct.rle");
    let [continued, direct] = ["continued.rle", "direct.rle"].map(|path| sandbox.read_text(path));
    let is_data = |line: &&str| !line.starts_with("#C ");
    assert!(continued.lines().filter(is_data).eq(direct.lines().filter(is_data)), "{continued}");
}

#[test]
fn bonded_census_keeps_its_worlds_and_is_probed_again() {
    for (directory, world_count) in [("census", 3), ("release-0.2.0/census", 2)] {
        let sandbox = Sandbox::new().with_fixtures();
        let census = format!("{BONDED_CENSUS} --worlds {world_count}");
        let stored = sandbox.read_text(&format!("{directory}/worlds.csv"));
        sandbox
            .assert_rejected(&format!("{census} --bond-pull 0.1 --out {directory}"), "bond_pull");
        sandbox.run(&format!("merge {directory} --out merged"));
        assert_eq!(sandbox.read_text("merged/worlds.csv"), stored);
        sandbox.run(&format!("{census} --out {directory}"));
        sandbox.run(&format!("{census} --window 500 --out direct"));
        assert!(sandbox.read_text("direct/worlds.csv").starts_with(&stored));
        assert_eq!(sandbox.read_json("direct/manifest.json")["dynamics_version"], 2);

        // These releases wrote no checksums, so their specimens may be edited and are backed up.
        let mut files = sandbox.hash_files(directory);
        let backups = files.extract_if(.., |path, _| path.starts_with("specimens/previous"));
        assert_eq!(backups.filter(|(_, hash)| !hash.is_empty()).count(), 5);
        assert_eq!(files, sandbox.hash_files("direct"));
    }
}

#[test]
fn search_is_extended() {
    let sandbox = Sandbox::new().with_fixtures();
    let stored = sandbox.read_text("release-0.5.0/search/runs.csv");
    let search = "search --colours 4 --config tiny.toml --min-cluster-size 3 --evaluations 150";
    for directory in ["release-0.5.0/search", "direct"] {
        sandbox.run(&format!("{search} --out {directory}"));
    }
    assert!(sandbox.read_text("direct/runs.csv").starts_with(&stored));
    assert_eq!(sandbox.hash_files("release-0.5.0/search"), sandbox.hash_files("direct"));
}

#[test]
fn compact_shard_is_merged() {
    let sandbox = Sandbox::new().with_fixtures();
    let columns = "--columns drift_speed,twins";
    for (shard, name) in [("2/2", "second"), ("1/1", "whole")] {
        let sweep = "sweep --colours 2 --max-seeds 4 --config tiny.toml";
        sandbox.run(&format!("{sweep} --shard {shard} --out {name}-full"));
        sandbox.run(&format!("compact {name}-full {columns} --out {name}"));
    }
    sandbox.run("merge release-0.6.0/compact second --out merged");
    assert_eq!(sandbox.hash_files("merged"), sandbox.hash_files("whole"));
}

#[test]
fn life_census_is_extended() {
    let sandbox = Sandbox::new().with_fixtures();
    let stored = sandbox.read_text("release-0.2.0/life-census/worlds.csv");
    for directory in ["release-0.2.0/life-census", "direct"] {
        sandbox.run(&format!("census life:T64 --worlds 3 --out {directory}"));
    }
    assert!(sandbox.read_text("direct/worlds.csv").starts_with(&stored));
    assert_eq!(sandbox.hash_files("release-0.2.0/life-census"), sandbox.hash_files("direct"));
}

#[test]
fn censuses_keep_their_species_and_have_an_atlas() {
    let sandbox = Sandbox::new().with_fixtures();
    for (directory, is_current) in
        [("census", false), ("release-0.2.0/census", false), ("release-0.2.0/life-census", true)]
    {
        let species = sandbox.read_table(&format!("{directory}/species.csv"));
        for row in &species {
            let rows =
                parse_rows(&sandbox.run(&format!("identify {directory}/{}", row["specimen"])));
            assert_eq!(get_column(&rows, "species"), [&row["species"]]);
        }
        assert_eq!(build_atlas(&sandbox, directory), (species.len(), !is_current), "{directory}");
    }
}

#[test]
fn life_like_measurements_are_those_of_release_0_2_0() {
    let sandbox = Sandbox::new().with_fixtures();
    sandbox.run("sweep life seeds --size 24 --steps 300 --seeds 2 --out direct");
    let mut stored = sandbox.read_table("release-0.2.0/life/runs.csv");
    for row in &mut stored {
        row.remove("outcome");
    }
    assert_cells_kept(&sandbox.read_table("direct/runs.csv"), &stored);
}
