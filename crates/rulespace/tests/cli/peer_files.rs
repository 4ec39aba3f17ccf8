//! The files of the Particle Life programs.

use std::io::{Cursor, Read, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::sandbox::{Sandbox, parse_particles};

const MOHR_RULE: &str = "n4w-0.251_-0.387_-0.043_0.382_0.209_-0.882_0.598_-0.976_\
    -0.517_0.28_-0.283_0.238_0.237_-0.008_0.967_0.013";
const MATRIX: (&str, &str) = ("matrix.tsv", "0.5\t-1\n1\t0.25\n");
const PARTICLES: (&str, &str) =
    ("particles.tsv", "x\ty\tvx\tvy\tcolor\r\n0.5\t0.25\t5.0E-1\t0\t1\r\n0.125\t1.0\t0\t-2\t0\r\n");

/// Returns the state file of a run's start, and the messages.
fn load_state(sandbox: &Sandbox, arguments: &str) -> (Value, String) {
    let command = format!("run {arguments} --steps 0 --save state.json --overwrite");
    let (_, stderr) = sandbox.run_with_stderr(&command);
    (sandbox.read_json("state.json"), stderr)
}

#[track_caller]
fn assert_has_keys(state: &Value, expected: Value) {
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(state[key], *value, "{key}");
    }
}

fn create_archive(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        archive.start_file(*name, SimpleFileOptions::DEFAULT).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn read_entry(archive: &[u8], name: &str) -> Vec<u8> {
    let (mut archive, mut bytes) = (ZipArchive::new(Cursor::new(archive)).unwrap(), Vec::new());
    archive.by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

fn read_numbers(archive: &[u8], name: &str) -> Vec<f64> {
    let text = String::from_utf8(read_entry(archive, name)).unwrap();
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn mohr_save_and_clipboard_have_the_apps_law_and_sign() {
    let sandbox = Sandbox::new().with_fixtures();
    let expected = json!({
        "rule": MOHR_RULE, "law": "mohr", "width": 1, "range": 0.02, "strength": 1.0, "dt": 0.02,
        "boundary": "torus", "friction": 0.8228159673,
    });
    let (state, stderr) = load_state(&sandbox, "--start peers/mohr-save.zip");
    assert_has_keys(&state, expected.clone());
    assert_eq!(state["particles"][0], json!([0, 0.000591, 0.022523, -0.017833, 0.031013]));
    assert!(stderr.contains("with dt 0.02 for what it does not store"), "{stderr}");

    let (state, _) = load_state(&sandbox, "--start peers/mohr-clipboard.txt");
    assert_has_keys(&state, expected);
    assert_eq!(parse_particles(&state).len(), 10_000);
    let (state, _) = load_state(&sandbox, "--matrix peers/mohr-clipboard.txt --attraction");
    assert_eq!(state["rule"], MOHR_RULE);
    for flag in ["--attraction", "--weights"] {
        sandbox.assert_rejected("run --matrix peers/mohr-clipboard.txt", flag);
    }

    let (state, _) = load_state(&sandbox, "--start peers/mohr-save.zip --dt 0.05");
    assert!((state["friction"].as_f64().unwrap() - 0.85_f64.powi(3)).abs() < 1e-9);
}

#[test]
fn mohr_save_survives_a_round_trip() {
    let sandbox = Sandbox::new().with_fixtures();
    for name in ["copy.zip", "copy.zip", "copy.tsv"] {
        sandbox.run(&format!("run --start peers/mohr-save.zip --steps 0 --save {name}"));
    }
    assert_eq!(sandbox.read_text("copy.tsv"), sandbox.read_text("peers/mohr-clipboard.txt"));
    let [original, copy] = ["peers/mohr-save.zip", "copy.zip"].map(|it| sandbox.read_bytes(it));
    for name in ["particles.tsv", "matrix.tsv", "physics.toml"] {
        let [expected, actual] = [&original, &copy].map(|archive| read_numbers(archive, name));
        assert_eq!(expected.len(), actual.len());
        assert!(expected.iter().zip(actual).all(|(a, b)| (a - b).abs() < 1e-8), "{name}");
    }
    assert_eq!(read_entry(&copy, "img.png")[16..24], [0, 0, 1, 0, 0, 0, 1, 0]);
    let [expected, actual] = ["peers/mohr-save.zip", "copy.zip"]
        .map(|path| load_state(&sandbox, &format!("--start {path}")).0);
    assert_eq!(actual, expected);
}

#[test]
fn an_exported_world_moves_as_the_original_scaled_to_the_unit_square() {
    let sandbox = Sandbox::new();
    let world = "n3r105 --law mohr --particles 60 --size 0.07 --dt 0.01 --boundary walls";
    sandbox.run(&format!("run {world} --steps 20 --save app.zip"));
    sandbox.run(&format!("run {world} --steps 40 --save direct.json"));
    sandbox.run("run --start app.zip --steps 20 --save continued.json");
    let [direct, continued] =
        ["direct.json", "continued.json"].map(|it| parse_particles(&sandbox.read_json(it)));
    for (expected, actual) in direct.iter().zip(continued) {
        assert!((1..3).all(|i| (expected[i] / 0.07 - actual[i]).abs() < 1e-5), "{actual:?}");
    }
}

#[test]
fn worlds_that_the_app_cannot_express_are_rejected_before_the_run() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("n3r105 --save a.zip", "only runs --law mohr"),
        ("n3r105 --law hunar --save a.TSV", "only runs --law mohr"),
        ("life --save a.zip", "only runs --law mohr"),
        ("n3r105 --law mohr --dimensions 3 --save a.zip", "has only 2 dimensions"),
        ("n3r105 --law mohr --core-radius 0.2 --save a.zip", "core_radius of 0.3, not 0.2"),
        ("n3r105 --law mohr --size 0.2x0.1 --save a.zip", "square world, not 0.2x0.1"),
        ("n3r105 --law mohr --size 0.05 --save a.zip", "counts pairs twice"),
    ] {
        sandbox.assert_rejected(&format!("run {arguments} --steps 100000000"), cause);
    }
}

#[test]
fn missing_entries_of_a_save_take_stated_defaults() {
    let sandbox = Sandbox::new();
    let physics = ("save/Physics.TOML", "boundaries = \"clamped\"\nradius = 0.4\n");
    sandbox.write_file("all.zip", create_archive(&[MATRIX, PARTICLES, physics]));
    let (state, stderr) = load_state(&sandbox, "--start all.zip");
    assert_has_keys(&state, json!({ "rule": "n2w-0.5_1_-1_-0.25", "boundary": "walls" }));
    assert_eq!(parse_particles(&state), [[1.0, 0.5, 0.25, 0.5, 0.0], [0.0, 0.125, 1.0, 0.0, -2.0]]);
    assert!(stderr.contains("force 1, friction 0.85") && stderr.contains("twice"), "{stderr}");
    sandbox.assert_rejected("run --start all.zip --seed 1", "--seed 1 does not apply");

    sandbox.write_file("matrix.zip", create_archive(&[MATRIX]));
    let (state, stderr) = load_state(&sandbox, "--start matrix.zip --seed 3 --particles 9");
    assert_eq!(parse_particles(&state).len(), 9);
    assert!(state["origin"].as_str().unwrap().starts_with("--seed=3"));
    assert!(stderr.contains("random particles"), "{stderr}");

    sandbox.write_file("particles.zip", create_archive(&[PARTICLES]));
    sandbox.assert_rejected("run --start particles.zip", "it has no matrix");
    assert_eq!(load_state(&sandbox, "n2r2 --start particles.zip").0["law"], "mohr");
}

#[test]
fn invalid_saves_are_rejected() {
    let header = "x\ty\tvx\tvy\tcolor\n";
    for (entry, cause) in [
        (("physics.toml", "raduis = 0.1"), "did you mean radius"),
        (("physics.toml", "boundaries = \"open\""), "periodic or clamped"),
        (("physics.toml", "friction = 2"), "friction must be a number from 0 to 1"),
        (("other/matrix.tsv", "1"), "expected one matrix.tsv in the archive, got 2"),
        (("particles.tsv", "0.5\t0.5\t0\t0\t0"), "expected a header"),
        (("particles.tsv", header), "needs from 1 to"),
        (("particles.tsv", &format!("{header}-0.5\t0\t0\t0\t0")), "line 2: x must be"),
        (("particles.tsv", &format!("{header}0.5\t0\t0\t0")), "line 2: color must be"),
        (("particles.tsv", &format!("{header}0.5\t0\t0\t0\t2")), "has colour 2"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write_file("save.zip", create_archive(&[MATRIX, entry]));
        sandbox.assert_rejected("run --start save.zip", cause);
    }
}

#[test]
fn an_archive_is_not_inflated_past_its_limit_or_its_declared_size() {
    let sandbox = Sandbox::new();
    let mut archive = create_archive(&[("matrix.tsv", &"\n".repeat(2 << 20))]);
    sandbox.write_file("large.zip", &archive);
    sandbox.assert_rejected("run --start large.zip", "would inflate to 2097152 bytes");

    let directory = archive.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[directory + 24..][..4].copy_from_slice(&100_u32.to_le_bytes());
    sandbox.write_file("false.zip", &archive);
    sandbox.assert_rejected("run --start false.zip", "matrix.tsv");
    sandbox.write_file("cut.zip", &archive[..directory]);
    sandbox.assert_rejected("run --start cut.zip", "invalid Zip archive");
}

#[test]
fn codeparade_dump_gives_the_matrix_and_radii() {
    let sandbox = Sandbox::new().with_fixtures();
    let (state, stderr) = load_state(&sandbox, "--start peers/codeparade-console.txt");
    assert!(state["rule"].as_str().unwrap().starts_with("n4w0.0446_-0.0231_-0.043_0.018_-0.0327_"));
    assert_has_keys(&state, json!({ "law": "codeparade", "strength": 1.0, "width": 1600 }));
    assert_eq!(state["min_radius"][1], json!([14.99, 10.0, 10.7, 11.3]));
    assert_eq!(state["max_radius"][3], json!([49.71, 46.76, 61.1, 37.47]));
    assert!(stderr.contains("friction 0.95 and no flat_force"), "{stderr}");

    let dump = sandbox.read_text("peers/codeparade-console.txt");
    let saved = format!("\u{feff}Welcome\n{}", dump.to_uppercase()).replace('\n', "\r\n");
    sandbox.write_file("saved.txt", saved);
    assert_eq!(load_state(&sandbox, "--start saved.txt").0, state);
    for (text, cause) in [
        (dump.repeat(2), "one \"Attract:\" heading, got 2"),
        (dump.split("MaxR").next().unwrap().into(), "one \"MaxR:\" heading, got 0"),
        (dump.replace("37.4700", "x"), "MaxR, line 16"),
    ] {
        sandbox.write_file("invalid.txt", text);
        sandbox.assert_rejected("run --start invalid.txt", cause);
    }
}

#[test]
fn hunar_link_gives_the_matrix_that_the_page_prints() {
    let sandbox = Sandbox::new().with_fixtures();
    let (expected, _) = load_state(&sandbox, "--start peers/hunar-link-console.json");
    assert!(expected["rule"].as_str().unwrap().starts_with("n4w-0.72931653_0.77510786_"));
    assert_has_keys(&expected, json!({ "law": "hunar", "width": 1728, "boundary": "walls" }));
    let mut sorted = sandbox.read_json("peers/hunar-link-console.json");
    sorted.sort_all_objects();
    sandbox.write_file("sorted.json", sorted.to_string());
    assert_eq!(load_state(&sandbox, "--start sorted.json").0, expected);
    let link = sandbox.read_text("peers/hunar-link.txt");
    let link = link.trim();
    for arguments in ["--start peers/hunar-link.txt", link] {
        assert_eq!(load_state(&sandbox, arguments).0, expected);
    }

    let world = "--particles 20 --steps 0";
    sandbox.run(&format!("sweep {link} {world} --seeds 1 --out out"));
    assert_eq!(sandbox.read_json("out/manifest.json")["settings"]["law"], "hunar");
    assert_eq!(sandbox.read_table("out/runs.csv"), [sandbox.run_world(&format!("{link} {world}"))]);
    sandbox.assert_rejected(&format!("run {link} --law mohr"), "is a rule for --law hunar");
    sandbox.assert_rejected(&format!("sweep {link} n4r0"), "ask for different worlds");
    sandbox.assert_rejected("run particle_life.html#12.5", "a seed from 0 to");
}

#[test]
fn a_matrix_of_unknown_sign_is_not_a_start() {
    let sandbox = Sandbox::new();
    sandbox.write_file("mine.tsv", "0.5\t-1\n1\t0.25\n");
    sandbox.assert_rejected("run --start mine.tsv", "--attraction or --weights");
    sandbox.write_file("damaged.txt", "0.500000\tNaN\n1.000000\t0.250000\n");
    sandbox.assert_rejected("run --start damaged.txt", "line 1: \"NaN\" is not a finite number");
}
