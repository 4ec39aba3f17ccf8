//! The commands stored in pictures, and atlases of stored results.

use crate::sandbox::{Sandbox, TINY_WORLD, assert_success};

fn split_at_marker<'a>(bytes: &'a [u8], marker: &[u8]) -> (&'a [u8], &'a [u8]) {
    let index = bytes.windows(marker.len()).position(|window| window == marker).unwrap();
    (&bytes[..index], &bytes[index + marker.len()..])
}

/// The text of the `iTXt` chunk, which follows a keyword and five bytes of flags and terminators.
fn read_png_comment(png: &[u8]) -> String {
    let (before, chunk) = split_at_marker(png, b"iTXt");
    let length = u32::from_be_bytes(*before.last_chunk().unwrap()) as usize;
    String::from_utf8(split_at_marker(&chunk[..length], b"Comment\0\0\0\0\0").1.into()).unwrap()
}

/// The comment extension: blocks that each start with their length, down to an empty one.
fn read_gif_comment(gif: &[u8]) -> String {
    let (mut blocks, mut text) = (split_at_marker(gif, b"\x21\xfe").1, Vec::new());
    while let [length @ 1..=255, rest @ ..] = blocks {
        text.extend(&rest[..usize::from(*length)]);
        blocks = &rest[usize::from(*length)..];
    }
    String::from_utf8(text).unwrap()
}

#[test]
fn command_in_a_picture_reproduces_it() {
    let (png, gif) = ("it's $(é).png", "-a b.gif");
    let files = format!("--png \"{png}\" '--gif={gif}' --pixels 48 --frames 4 --every 3");
    for world in [
        "n2w-1_0.5_1_-0.25 --seed 3 --config tiny.toml --shares 2:1 --palette colour-blind",
        "n3r105 --steps 40 --particles 50 --size 400 --threshold frozen_share=0.5",
        "n3r105 --steps 40 --particles 200 --range 250",
        "--start state.json --steps 40 --friction 0.9",
        "--start state.json --steps 40 --particles 12",
        "--start walls.json --steps 40 --friction 0.98 --boundary torus --size 400",
    ] {
        let [first, second] = [(); 2].map(|()| Sandbox::new().with_fixtures());
        for sandbox in [&first, &second] {
            sandbox.run("run n2r2 --steps 0 --friction 0.5 --boundary walls --save walls.json");
        }
        let row = first.run(&format!("run {world} {files}"));
        let command = read_png_comment(&first.read_bytes(png));
        assert_eq!(read_gif_comment(&first.read_bytes(gif)), command);
        assert_eq!(assert_success(&mut second.create_shell_command(&command)), row, "{command}");
        assert_eq!(second.hash_files(""), first.hash_files(""), "{command}");
    }
}

#[test]
fn atlas_flags_a_different_dynamics_version() {
    let sandbox = Sandbox::new();
    sandbox.run_sweep("n2r2 n2r9 --seeds 2", "out");
    assert!(sandbox.run("atlas out").trim_end().ends_with("index.html"));
    let recorded = sandbox.read_text("out/atlas/data/index.js");

    let mut manifest = sandbox.read_json("out/manifest.json");
    manifest["dynamics_version"] = 0.into();
    sandbox.write_file("out/manifest.json", manifest.to_string());
    sandbox.run("atlas out");
    let (same, other) = (r#""hasOtherDynamics":false"#, r#""hasOtherDynamics":true"#);
    assert!(recorded.contains(same));
    assert_eq!(sandbox.read_text("out/atlas/data/index.js"), recorded.replace(same, other));
    sandbox.assert_rejected(
        &format!("sweep n2r2 n2r9 --seeds 3 {TINY_WORLD} --out out"),
        "dynamics_version is 0",
    );
}
