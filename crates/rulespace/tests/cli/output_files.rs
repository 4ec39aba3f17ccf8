//! No command replaces or drops data that the user may need.

use serde_json::json;

use crate::sandbox::{Sandbox, TINY_WORLD, assert_failure, parse_particles};

/// A run of this length never ends, so a rejection must come before its first step.
const ENDLESS: &str = "--steps 1e12";

/// A complete 1x1 PNG and GIF with no comment.
const FOREIGN_IMAGES: [(&str, &str); 2] = [
    (
        "--png",
        "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489\
         0000000a49444154789c63000100000500010d0a2db40000000049454e44ae426082",
    ),
    ("--gif", "47494638396101000100800000000000ffffff2c00000000010001000002024401003b"),
];

#[test]
fn foreign_image_is_rejected_before_the_run() {
    for (flag, image) in FOREIGN_IMAGES {
        let sandbox = Sandbox::new();
        let image = hex::decode(image).unwrap();
        sandbox.write_file("photo", &image);
        sandbox.assert_rejected(&format!("run n2r2 {ENDLESS} {flag} photo"), "--overwrite");
        sandbox.assert_rejected(&format!("run life --steps 1e7 {flag} photo"), "--overwrite");
        sandbox.run(&format!("run n2r2 --steps 5 --pixels 16 {flag} photo --overwrite"));
        assert_ne!(sandbox.read_bytes("photo"), image);
    }
}

#[test]
fn conflicting_result_is_rejected_before_the_run() {
    for flag in ["--save", "--trajectory"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("run n2r2 --steps 10 {flag} result"));
        sandbox.write_file("notes", "user data");
        for name in ["result", "notes"] {
            let run = format!("run n2r2 {ENDLESS} {flag} {name} --png new.png");
            sandbox.assert_rejected(&run, &format!("{name} holds a different result"));
        }
        for change in ["n2r5", "n2r2 --friction 0.9", "n2r2 --particles 9", "n2r2 --shares 2:1"] {
            let run = format!("run {change} --steps 10 {flag} result");
            sandbox.assert_rejected(&run, "result holds a different result");
        }
    }
}

#[test]
fn repeating_a_run_is_not_a_conflict() {
    let sandbox = Sandbox::new().with_fixtures();
    sandbox.write_file("glider.cells", "!Name: glider\n.O\n..O\nOOO\n");
    for (index, world) in [
        "n2w0.1_1_0_-3 --particles 30 --window 20 --temperature 0.1",
        "floating-life --particles 30 --radius 4",
        "ring-cells --particles 30",
        "life:P20,10 --density 0.3 --second-order",
        "W110 --size 30",
        "--start state.json --friction 0.9",
        "--start glider.cells",
    ]
    .into_iter()
    .enumerate()
    {
        let run = format!("run {world} --steps 31 --save {index}");
        assert_eq!(sandbox.run(&run), sandbox.run(&run));
    }
}

#[test]
fn conflict_found_after_the_run_keeps_both_files() {
    for flag in ["--save", "--trajectory"] {
        let sandbox = Sandbox::new();
        let run = format!("run n2r2 {TINY_WORLD} {flag} result");
        sandbox.run(&run);
        let original = sandbox.read_text("result");
        let edited = original.clone() + "\n";
        sandbox.write_file("result", &edited);
        assert_failure(&mut sandbox.create_command(&run), "which is in result.new");
        assert_eq!(sandbox.read_text("result"), edited);
        assert_eq!(sandbox.read_text("result.new"), original);
    }
}

#[test]
fn name_and_comment_survive_saving() {
    let sandbox = Sandbox::new();
    let (name, comment) = (json!("pair \"é\""), json!(["two", {"lines": 2}]));
    let state = json!({"rule": "n2r2", "name": name, "comment": comment, "particles": [[0, 1, 1]]});
    sandbox.write_file("a.json", state.to_string());
    sandbox.run("run --start a.json --steps 7 --save a.json");
    sandbox.run("run n2r5 --start a.json --steps 7 --save b.json");
    let saved = sandbox.read_json("b.json");
    assert_eq!([&saved["name"], &saved["comment"], &saved["age"]], [&name, &comment, &json!(14)]);
}

#[test]
fn pattern_comments_survive_saving() {
    let sandbox = Sandbox::new();
    let comments = "#N Glider\n#O Richard K. Guy\n#C x = 3 is its width\n";
    sandbox.write_file("a.rle", format!("{comments}x = 3, y = 3\nbo$2bo$3o!\n"));
    sandbox.write_file("a.cells", "!Name: Glider\n.O\n..O\nOOO\n");
    for (start, expected) in [("a.rle", comments), ("a.cells", "Name: Glider\n")] {
        sandbox.run(&format!("run --start {start} --steps 8 --save whole.rle --overwrite"));
        sandbox.run(&format!("run --start {start} --steps 3 --save parts.rle --overwrite"));
        sandbox.run("run --start parts.rle --steps 5 --save parts.rle");
        assert_eq!(sandbox.read_text("parts.rle").matches(expected).count(), 1);
        assert_eq!(sandbox.read_text("parts.rle"), sandbox.read_text("whole.rle"));
    }
}

#[test]
fn edited_specimen_survives_extending_a_census() {
    let sandbox = Sandbox::new();
    let census = "census floating-life --particles 16 --steps 1000 --out out";
    sandbox.run(&format!("{census} --worlds 1"));
    let path = format!("out/{}", sandbox.read_table("out/species.csv")[0]["specimen"]);
    let edited = sandbox.read_text(&path).replacen('{', "{\"name\": \"edited\",", 1);
    sandbox.write_file(&path, &edited);
    for world_count in [2, 3] {
        sandbox.run(&format!("{census} --worlds {world_count}"));
        assert_eq!(sandbox.read_text(&path), edited);
    }
}

#[test]
fn point_particles_have_images_and_a_trajectory() {
    let sandbox = Sandbox::new();
    let files = "--png a.png --gif a.gif --trajectory a.xyz --save a.json --pixels 64 --frames 2";
    sandbox.run(&format!("run n2r2 {TINY_WORLD} --radius 0 {files}"));
    assert!(sandbox.read_bytes("a.png").starts_with(b"\x89PNG"));
    assert!(sandbox.read_bytes("a.gif").starts_with(b"GIF8"));
    assert_eq!(sandbox.read_text("a.xyz").lines().count(), 2 * (24 + 2));
    assert_eq!(parse_particles(&sandbox.read_json("a.json")).len(), 24);
    sandbox.run_sweep("n2r2 --radius 0 --seeds 1", "out");
    sandbox.run("atlas out");
    assert!(sandbox.read_text("out/atlas/data/index.js").contains(r#""pictures":["shown"]"#));
}
