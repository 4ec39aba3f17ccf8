//! `--device` and `devices`. Tests that need an adapter are skipped without one.

use std::io::{self, Write};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, thread};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::sandbox::{Sandbox, TINY_WORLD, assert_failure, assert_success, get_column, get_stderr};

const CPU_ONLY: &str = "name,backend,kind,exact\ncpu,cpu,cpu,true\n";

/// Writes past the test harness's capture.
fn report_skip(cause: &str) {
    let test = thread::current();
    _ = writeln!(io::stderr(), "skipped {}: {cause}", test.name().unwrap_or_default());
}

/// Returns whether there is an exact adapter. `RULESPACE_REQUIRE_GPU` makes its absence a failure.
pub fn check_adapter() -> bool {
    static HAS_ADAPTER: LazyLock<bool> = LazyLock::new(|| {
        get_column(&Sandbox::new().run_with_stderr("devices").0, "exact")[1..].contains(&"true")
    });
    if !*HAS_ADAPTER {
        let is_required = env::var_os("RULESPACE_REQUIRE_GPU").is_some();
        assert!(!is_required, "RULESPACE_REQUIRE_GPU is set, but there is no exact adapter");
        report_skip("there is no exact adapter");
    }
    *HAS_ADAPTER
}

/// Creates a command that has only the Vulkan driver `manifest`.
fn create_command_with_driver(sandbox: &Sandbox, manifest: &str, arguments: &str) -> Command {
    let mut command = sandbox.create_command(arguments);
    command.envs([("VK_DRIVER_FILES", manifest), ("VK_ICD_FILENAMES", manifest)]);
    command
}

/// Checks that both devices write the same files, and returns the outcomes of the runs.
#[track_caller]
fn compare_devices(arguments: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    for device in ["cpu", "gpu"] {
        sandbox.run(&format!("sweep {arguments} --device {device} --out {device}"));
    }
    assert_eq!(sandbox.hash_files("gpu"), sandbox.hash_files("cpu"), "{arguments}");
    sandbox.read_table("gpu/runs.csv").into_iter().map(|row| row["outcome"].clone()).collect()
}

#[test]
fn adaptive_sweep_is_identical_on_the_gpu() {
    if check_adapter() {
        let run_count = compare_devices(&format!("--colours 2 --max-seeds 5 {TINY_WORLD}")).len();
        assert!((31..50).contains(&run_count), "{run_count}");
    }
}

#[test]
fn three_colour_sweep_is_identical_on_the_gpu() {
    if check_adapter() {
        let outcomes = compare_devices(&format!("--colours 3 --seeds 1 {TINY_WORLD}"));
        assert_eq!(outcomes.len(), 104);
        assert!(outcomes.iter().any(|outcome| *outcome != outcomes[0]));
    }
}

#[test]
fn random_settings_are_identical_on_the_gpu() {
    if !check_adapter() {
        return;
    }
    let mut random = ChaCha8Rng::seed_from_u64(16);
    for index in 0..4 {
        let mut arguments = format!("--boundary {}", ["walls", "torus"][index % 2]);
        for (name, values) in [
            ("shares", ["5:1:1", "1:0:3", "2:3:7"]),
            ("particles", ["33", "50", "71"]),
            ("size", ["210", "230x400", "900x300"]),
            ("friction", ["0.7", "0.98", "1"]),
            ("strength", ["0.3", "1", "8"]),
            ("range", ["31", "70", "100"]),
            ("radius", ["0", "2.5", "5"]),
            ("temperature", ["0", "0.01", "0.3"]),
            ("first-seed", ["1", "20", "300"]),
        ] {
            arguments += &format!(" --{name} {}", values[random.next_u32() as usize % 3]);
        }
        // In `n3r0` every colour attracts every other, so its worlds collapse.
        let rules = "n3r0 n3r105 n3w0.5_-0.25_0_1_-2_0.125_0_-1_0.75";
        compare_devices(&format!("{rules} --seeds 2 --steps 200 --window 40 {arguments}"));
    }
}

#[test]
fn isolated_particles_are_identical_on_the_gpu() {
    if check_adapter() {
        // Their velocities decay through the subnormal range.
        let settings = "--particles 6 --size 20000 --temperature 0.3 --friction 0.6 --window 100";
        compare_devices(&format!("n2r9 --seeds 2 --steps 400 {settings}"));
    }
}

#[test]
fn failed_runs_are_identical_on_the_gpu() {
    if check_adapter() {
        let settings = "--max-speed 1e30 --vary strength=1,1e20";
        let outcomes = compare_devices(&format!("n3r105 --seeds 2 {TINY_WORLD} {settings}"));
        let is_failed = Vec::from_iter(outcomes.iter().map(|outcome| outcome == "failed"));
        assert_eq!(is_failed, [false, false, true, true]);
    }
}

#[test]
fn shards_and_extensions_mix_devices() {
    if !check_adapter() {
        return;
    }
    let sandbox = Sandbox::new();
    for (shard, devices) in [(1, ["gpu", "cpu"]), (2, ["cpu", "gpu"])] {
        for (seeds, device) in (1..).zip(devices) {
            let arguments =
                format!("--colours 2 --shard {shard}/2 --seeds {seeds} --device {device}");
            sandbox.run_sweep(&arguments, &format!("part{shard}"));
        }
    }
    sandbox.run("merge part1 part2 --out merged");
    assert_eq!(sandbox.hash_files("merged"), sandbox.run_sweep("--colours 2 --seeds 2", "whole"));
}

#[test]
fn inexact_adapter_is_rejected_with_its_cause() {
    let Ok(manifest) = env::var("RULESPACE_INEXACT_DRIVER") else {
        return report_skip("RULESPACE_INEXACT_DRIVER does not name the manifest of lavapipe 22");
    };
    let (sandbox, cause) = (Sandbox::new(), "the GPU is not exact: fma is not fused");
    let output = create_command_with_driver(&sandbox, &manifest, "devices").output().unwrap();
    assert!(get_stderr(&output).contains(cause), "{output:?}");
    let table = String::from_utf8(output.stdout).unwrap();
    assert!(table.starts_with(CPU_ONLY) && table.ends_with(",vulkan,software,false\n"), "{table}");
    let sweep = "sweep n2r9 --device gpu";
    let output = create_command_with_driver(&sandbox, &manifest, sweep).output().unwrap();
    // The driver may write lines of its own before the error.
    assert!(get_stderr(&output).ends_with(&format!("{cause}\n")), "{output:?}");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(sandbox.hash_files("").len(), 0);
}

#[test]
#[cfg_attr(target_vendor = "apple", ignore = "Metal is always present")]
fn without_a_driver_only_the_gpu_device_is_an_error() {
    let sandbox = Sandbox::new();
    let create_command =
        |arguments: &str| create_command_with_driver(&sandbox, "none.json", arguments);
    assert_eq!(assert_success(&mut create_command("devices")), CPU_ONLY);
    let (sweep, cause) = (format!("sweep n2r9 {TINY_WORLD}"), "no Vulkan or Metal adapter");
    assert_failure(create_command(&sweep).env("RULESPACE_DEVICE", "gpu"), cause);
    assert_eq!(sandbox.hash_files("").len(), 0);
    for device in ["auto", "cpu"] {
        let mut command = create_command(&format!("{sweep} --device {device}"));
        assert_success(command.env("RULESPACE_DEVICE", "gpu"));
    }
}

#[test]
fn work_that_the_gpu_does_not_cover_is_rejected() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("run n2r9", "only sweeps of chase rules, not run;"),
        ("census floating-life", "not a census;"),
        ("identify world.json", "not identify;"),
        ("atlas out", "not atlas;"),
        ("sweep life", "not life rules;"),
        ("sweep floating-life", "not bonded rules;"),
        ("sweep n2r9 --vary particles=200,1025", "at most 1024 on the GPU, not 1025"),
    ] {
        sandbox.assert_rejected(&format!("{arguments} --device gpu"), cause);
    }
    sandbox.assert_rejected("sweep n2r9 --device tensor", "unknown device");
}
