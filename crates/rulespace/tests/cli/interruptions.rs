//! Signals, full disks, concurrent processes and closed pipes.

use std::fs::{self, File};
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::devices::check_adapter;
use crate::ecosystems::SMALL_ECOSYSTEM;
use crate::sandbox::{Sandbox, TINY_WORLD, assert_failure, assert_success, get_stderr};

/// A process that does not outlive its test.
struct BackgroundProcess(Child);

impl BackgroundProcess {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self(
            sandbox
                .create_command(arguments)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    }

    /// Polls `condition`, and returns whether it held before the process exited.
    fn wait_until(&mut self, condition: impl Fn() -> bool) -> bool {
        let start = Instant::now();
        while !condition() {
            assert!(start.elapsed().as_secs() < 120, "timeout after 120 s");
            if self.0.try_wait().unwrap().is_some() {
                return false;
            }
            sleep(Duration::from_millis(2));
        }
        true
    }

    /// Sends `signal` and returns the exit code.
    fn send_signal(mut self, sandbox: &Sandbox, signal: &str) -> Option<i32> {
        assert_success(
            &mut sandbox.create_shell_command(&format!("kill -{signal} {}", self.0.id())),
        );
        self.0.wait().unwrap().code()
    }
}

impl Drop for BackgroundProcess {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn killed_evolution_resumes_to_identical_files() {
    let sandbox = Sandbox::new();
    let evolve = format!("evolve --seeds 12 --steps 2000 {SMALL_ECOSYSTEM} --threads 1 --out");
    sandbox.run(&format!("{evolve} whole"));
    let mut interruption_count = 0;
    for (signal, name) in
        [("KILL", "1/history.csv"), ("INT", "3"), ("KILL", "5"), ("KILL", "staged/worlds/1")]
    {
        let mut process = BackgroundProcess::start(&sandbox, &format!("{evolve} out"));
        if process.wait_until(|| sandbox.get_path(&format!("out/unfinished/{name}")).exists()) {
            interruption_count += usize::from(process.send_signal(&sandbox, signal) != Some(0));
        }
    }
    sandbox.run(&format!("{evolve} out"));
    assert!(interruption_count > 0);
    assert_eq!(sandbox.hash_files("out"), sandbox.hash_files("whole"));
}

#[test]
fn randomly_interrupted_sweep_resumes_to_identical_files() {
    let sandbox = Sandbox::new();
    let arguments = "--colours 3 --seeds 16";
    let whole = sandbox.run_sweep(arguments, "whole");
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for (signal, code) in [("KILL", None), ("TERM", Some(130)), ("INT", Some(130))] {
        let sweep = format!("sweep {arguments} {TINY_WORLD} --out {signal}");
        let journal = sandbox.get_path(&format!("{signal}/unfinished/seeds-0-16.log"));
        let get_length = || fs::metadata(&journal).map_or(0, |metadata| metadata.len());
        let mut interruption_count = 0;
        while interruption_count < 3 {
            let initial = get_length();
            let mut process = BackgroundProcess::start(&sandbox, &format!("{sweep} --threads 1"));
            if !process.wait_until(|| get_length() > initial) {
                break;
            }
            sleep(Duration::from_millis(random.next_u64() % 60));
            let exit_code = process.send_signal(&sandbox, signal);
            // A fast machine may have finished the sweep.
            if sandbox.get_path(&format!("{signal}/runs.csv")).exists() {
                break;
            }
            assert_eq!(exit_code, code);
            assert_eq!(
                sandbox.read_json(&format!("{signal}/manifest.json"))["status"],
                "unfinished"
            );
            let truncated_length = get_length() - 1 - random.next_u64() % 30;
            File::options().write(true).open(&journal).unwrap().set_len(truncated_length).unwrap();
            interruption_count += 1;
        }
        assert!(interruption_count > 0, "the sweep was too quick to interrupt");
        sandbox.run(&sweep);
        assert_eq!(sandbox.hash_files(signal), whole, "{signal}");
    }
}

#[test]
fn full_disk_is_reported_and_loses_no_data() {
    let sandbox = Sandbox::new();
    let limit_file_size = |blocks: u32, arguments: &str| {
        sandbox.create_shell_command(&format!(
            "trap '' XFSZ; ulimit -f {blocks}; rulespace {arguments}"
        ))
    };
    let whole = sandbox.run_sweep("--colours 2 --seeds 16", "whole");
    let sweep = format!("sweep --colours 2 --seeds 16 {TINY_WORLD}");
    // Space for nothing, for part of the manifest, and for part of the journal.
    for blocks in [0, 1, 8] {
        let sweep = format!("{sweep} --out {blocks}");
        assert_failure(&mut limit_file_size(blocks, &sweep), "cannot write");
        sandbox.run(&sweep);
        assert_eq!(sandbox.hash_files(&blocks.to_string()), whole);
    }

    // Space for the journal of one more seed, but not for the new tables.
    sandbox.run_sweep("--colours 2 --seeds 15", "extended");
    let stored_runs = sandbox.read_text("extended/runs.csv");
    let output = limit_file_size(8, &format!("{sweep} --out extended")).output().unwrap();
    assert!(output.status.code() == Some(1) && get_stderr(&output).contains("cannot write"));
    assert_eq!(sandbox.read_text("extended/runs.csv"), stored_runs);
    assert_eq!(sandbox.run_sweep("--colours 2 --seeds 16", "extended"), whole);

    let initial = sandbox.hash_files("");
    for flag in ["--save", "--png", "--gif", "--trajectory"] {
        let run = format!("run n2r2 --steps 20 {flag} output");
        assert_failure(&mut limit_file_size(1, &run), "cannot write output");
        assert_eq!(sandbox.hash_files(""), initial);
    }
}

#[test]
fn directory_lock_rejects_a_second_process() {
    let sandbox = Sandbox::new();
    let endless_sweep = "sweep n2r2 --particles 2 --steps 1e12 --threads 1 --out out";
    let mut first = BackgroundProcess::start(&sandbox, endless_sweep);
    assert!(first.wait_until(|| sandbox.get_path("out/unfinished/seeds-0-8.log").exists()));
    sandbox.assert_rejected(endless_sweep, "in use by another process");
    assert_eq!(first.send_signal(&sandbox, "INT"), Some(130));
}

#[test]
fn interrupted_run_leaves_no_file() {
    let sandbox = Sandbox::new();
    let mut run = BackgroundProcess::start(&sandbox, "run n2r2 --steps 1e12 --save state.json");
    assert!(run.wait_until(|| !sandbox.hash_files("").is_empty()));
    assert_eq!(run.send_signal(&sandbox, "TERM"), Some(130));
    assert!(sandbox.hash_files("").is_empty());
}

#[test]
fn closed_pipe_is_not_an_error() {
    let is_remark =
        |line: &str| line.starts_with("results are in") || line.starts_with("too short");
    let sandbox = Sandbox::new();
    for arguments in [
        "--help",
        "--version",
        "completions bash",
        "count",
        "list --colours 7",
        "list --colours 7 --sample 5",
        "show n3r105",
        "show n3r105 --dot",
        "run n2r2 --steps 0",
        "run n2r2 --steps 500 --trajectory /dev/stdout",
        "run n2r2 --steps 0 --save /dev/stdout",
        "sweep n2r2 --steps 0 --out out",
        "merge out --out merged",
        "classify out --out again",
        "atlas out",
    ] {
        let create_closed_pipe = || std::io::pipe().unwrap().1;
        let output =
            sandbox.create_command(arguments).stdout(create_closed_pipe()).output().unwrap();
        let stderr = get_stderr(&output);
        assert!(output.status.success(), "{arguments}: {stderr}");
        assert!(stderr.lines().all(is_remark), "{arguments}: {stderr}");
        assert_success(
            sandbox
                .create_command(arguments)
                .stdout(create_closed_pipe())
                .stderr(create_closed_pipe()),
        );
    }
}

#[test]
fn sweep_interrupted_on_one_device_resumes_on_the_other() {
    if !check_adapter() {
        return;
    }
    let sandbox = Sandbox::new();
    let arguments = "--colours 3 --seeds 16";
    let whole = sandbox.run_sweep(arguments, "whole");
    let journal = sandbox.get_path("mixed/unfinished/seeds-0-16.log");
    let get_length = || fs::metadata(&journal).map_or(0, |metadata| metadata.len());
    for (device, signal, code) in
        [("gpu", "KILL", None), ("cpu", "KILL", None), ("gpu", "INT", Some(130))]
    {
        let initial = get_length();
        let sweep = format!("sweep {arguments} {TINY_WORLD} --threads 1 --out mixed");
        let mut process = BackgroundProcess::start(&sandbox, &format!("{sweep} --device {device}"));
        assert!(process.wait_until(|| get_length() > initial), "{device} stored no run");
        assert_eq!(process.send_signal(&sandbox, signal), code, "{device}");
    }
    assert_eq!(sandbox.run_sweep(&format!("{arguments} --device cpu"), "mixed"), whole);
}

#[test]
fn killed_search_resumes_and_extends_to_identical_files() {
    let sandbox = Sandbox::new();
    let search = |count: u64, out: &str| {
        format!(
            "search --colours 5 --descriptors speed --evaluations {count} {TINY_WORLD} --out {out}"
        )
    };
    sandbox.run(&search(1500, "whole"));
    sandbox.run(&search(100, "parts"));
    for (count, min_length) in [(1400, 60_000), (1450, 120_000)] {
        let journal = sandbox.get_path(&format!("parts/unfinished/seeds-0-{count}.log"));
        let mut process =
            BackgroundProcess::start(&sandbox, &(search(count, "parts") + " --threads 1"));
        assert!(
            process.wait_until(|| fs::metadata(&journal).is_ok_and(|it| it.len() > min_length))
        );
        assert_eq!(process.send_signal(&sandbox, "KILL"), None);
    }
    sandbox.run(&search(1500, "parts"));
    assert_eq!(sandbox.hash_files("parts"), sandbox.hash_files("whole"));
}
