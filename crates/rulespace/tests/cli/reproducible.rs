//! The same rule, seed and settings give the same bytes.

use crate::sandbox::{Sandbox, TINY_WORLD, compute_sha256, get_stderr};

/// A dynamics version, and the hash of the `runs.csv` below. They change together or not at all.
const PINNED: (u64, &str) = (4, "51434df593af9627879cae9630f68d8e84ccc6936154673b96d9fc6ca32dc8b5");

#[test]
fn tables_are_independent_of_thread_count_and_instruction_set() {
    let sandbox = Sandbox::new();
    let sweep = "sweep n2r2 n3r73 n3t1234 n2w-1_0.5_1_-0.25 --seeds 2 --particles 70 --steps 1200 \
                 --window 200 --temperature 0.01 --vary boundary=torus,walls";
    sandbox.run(&format!("{sweep} --threads 1 --out one"));
    let version = sandbox.read_json("one/manifest.json")["dynamics_version"].as_u64().unwrap();
    assert_eq!((version, compute_sha256(sandbox.read_bytes("one/runs.csv")).as_str()), PINNED);

    for set in ["avx512", "avx2", "sse4", "scalar"] {
        let mut command =
            sandbox.create_command(&format!("{sweep} --threads 2 --simd {set} --out {set}"));
        let stderr = get_stderr(&command.output().unwrap());
        if set == "scalar" || !stderr.contains("this processor does not support") {
            assert_eq!(sandbox.hash_files(set), sandbox.hash_files("one"), "{set}: {stderr}");
        }
    }
}

#[test]
fn large_world_is_independent_of_thread_count() {
    let sandbox = Sandbox::new();
    let run = "run n3r105 --particles 20000 --steps 30 --window 10";
    let rows = [1, 2].map(|count| sandbox.run(&format!("{run} --threads {count} --save {count}")));
    assert_eq!(rows[0], rows[1]);
    assert!(sandbox.read_bytes("1") == sandbox.read_bytes("2"));
}

#[test]
fn run_replays_any_row_of_a_sweep() {
    let sandbox = Sandbox::new();
    sandbox.run_sweep("--colours 2 --first-seed 7 --seeds 2", "out");
    let runs = sandbox.read_text("out/runs.csv");
    let (header, lines) = runs.split_once('\n').unwrap();
    assert_eq!(lines.lines().count(), 20);
    for (row, line) in sandbox.read_table("out/runs.csv").iter().zip(lines.lines()) {
        let replayed =
            sandbox.run(&format!("run {} --seed {} {TINY_WORLD}", row["rule"], row["seed"]));
        assert_eq!(replayed, format!("{header}\n{line}\n"));
    }
}

#[test]
fn image_outputs_do_not_change_the_result() {
    let sandbox = Sandbox::new();
    let run = "run n3r105 --particles 80 --steps 2503";
    let files = "--png a.png --gif a.gif --trajectory a.xyz --pixels 32 --every 37";
    assert_eq!(
        sandbox.run(&format!("{run} --save drawn.json {files}")),
        sandbox.run(&format!("{run} --save plain.json"))
    );
    assert!(sandbox.read_text("drawn.json") == sandbox.read_text("plain.json"));
}
