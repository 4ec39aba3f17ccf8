//! A temporary working directory for the command, and helpers that read its output.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_rulespace");

/// Worlds that take about a millisecond and still get several different labels.
pub const TINY_WORLD: &str = "--particles 24 --steps 200 --window 40 --still-distance 4";

/// A row of a CSV file, by column name.
pub type Row = BTreeMap<String, String>;

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn create_process(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).stdin(Stdio::null());
        for name in ["RULESPACE_SIMD", "RULESPACE_DEVICE", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"]
        {
            command.env_remove(name);
        }
        command
    }

    /// Creates the command with `arguments`, split as a shell would.
    pub fn create_command(&self, arguments: &str) -> Command {
        let mut command = self.create_process(PROGRAM);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    /// Creates a shell command in which `rulespace` is the binary under test.
    pub fn create_shell_command(&self, script: &str) -> Command {
        let mut command = self.create_process("sh");
        command.args(["-c", &format!("rulespace() {{ \"$0\" \"$@\"; }}; {script}"), PROGRAM]);
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        assert_success(&mut self.create_command(arguments))
    }

    /// Runs a command that must succeed, and returns its rows of CSV and its standard error.
    #[track_caller]
    pub fn run_with_stderr(&self, arguments: &str) -> (Vec<Row>, String) {
        let output = self.create_command(arguments).output().unwrap();
        assert!(output.status.success(), "{arguments}: {}", get_stderr(&output));
        (parse_rows(str::from_utf8(&output.stdout).unwrap()), get_stderr(&output))
    }

    /// Returns the row of `rulespace run` with these arguments.
    #[track_caller]
    pub fn run_world(&self, arguments: &str) -> Row {
        parse_rows(&self.run(&format!("run {arguments}"))).remove(0)
    }

    /// Checks that the command fails with one line that contains `cause`, and changes no file.
    #[track_caller]
    pub fn assert_rejected(&self, arguments: &str, cause: &str) {
        let before = self.hash_files("");
        assert_failure(&mut self.create_command(arguments), cause);
        assert!(self.hash_files("") == before, "{arguments} changed some files");
    }

    /// Sweeps tiny worlds into `out`, and returns the hashes of its files.
    #[track_caller]
    pub fn run_sweep(&self, arguments: &str, out: &str) -> FileHashes {
        self.run(&format!("sweep {arguments} {TINY_WORLD} --out {out}"));
        self.hash_files(out)
    }

    pub fn write_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.get_path(name).parent().unwrap()).unwrap();
        fs::write(self.get_path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read_bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.get_path(name)).unwrap()
    }

    #[track_caller]
    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read_bytes(name)).unwrap()
    }

    #[track_caller]
    pub fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read_text(name)).unwrap()
    }

    #[track_caller]
    pub fn read_table(&self, name: &str) -> Vec<Row> {
        parse_rows(&self.read_text(name))
    }

    pub fn hash_files(&self, directory: &str) -> FileHashes {
        let root = self.get_path(directory);
        let hash_file = |path: &Path| fs::read(path).map(compute_sha256).unwrap_or_default();
        list_paths(&root)
            .into_iter()
            .map(|name| (name.clone(), hash_file(&root.join(name))))
            .collect()
    }

    /// Copies everything in `tests/fixtures` into the sandbox.
    pub fn with_fixtures(self) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        for name in list_paths(&root).into_iter().filter(|name| root.join(name).is_file()) {
            self.write_file(name.to_str().unwrap(), fs::read(root.join(&name)).unwrap());
        }
        self
    }
}

/// The SHA-256 of each file under a directory, by relative path.
pub type FileHashes = BTreeMap<PathBuf, String>;

pub fn list_paths(directory: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            paths.extend(list_paths(&entry.path()).iter().map(|inner| name.join(inner)));
        }
        paths.push(name);
    }
    paths
}

#[track_caller]
pub fn assert_success(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", get_stderr(&output));
    String::from_utf8(output.stdout).unwrap()
}

/// Checks for an error's exit code, no data, and one line that contains `cause`.
#[track_caller]
pub fn assert_failure(command: &mut Command, cause: &str) {
    let output = command.output().unwrap();
    let stderr = get_stderr(&output);
    assert!(
        matches!(output.status.code(), Some(1 | 2)),
        "{command:?}: {}: {stderr}",
        output.status
    );
    assert!(output.stdout.is_empty(), "{command:?} printed data");
    let is_one_line = stderr.starts_with("error: ") && stderr.lines().count() == 1;
    assert!(is_one_line && stderr.contains(cause), "{command:?}: expected {cause:?} in {stderr:?}");
}

pub fn get_stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

pub fn parse_rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn get_column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[track_caller]
pub fn get_number(row: &Row, name: &str) -> f64 {
    row[name].parse().unwrap()
}

pub fn compute_sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Returns the rows `[colour, x, y, vx, vy]` of a state file.
pub fn parse_particles(state: &Value) -> Vec<[f64; 5]> {
    serde_json::from_value(state["particles"].clone()).unwrap()
}
