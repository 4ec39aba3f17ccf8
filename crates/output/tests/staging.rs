//! Publishing a staging directory, including from the states that a killed process leaves.

use std::fs;
use std::path::Path;

use rulespace_output::{StagingDirectory, WriteError, with_path, write_atomically};
use tempfile::{TempDir, tempdir};

const NAMES: [&str; 3] = ["table", "data", "manifest"];
const NEW_FILES: [&str; 4] = ["table", "data/a", "data/b", "manifest"];

fn write_files(directory: &Path, names: &[&str], text: &str) {
    for path in names.iter().map(|name| directory.join(name)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

/// Lists every file under `directory` as `path=contents`, sorted.
fn list_files(directory: &Path) -> Vec<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            files.extend(list_files(&entry.path()).iter().map(|file| format!("{name}/{file}")));
        } else {
            files.push(format!("{name}={}", fs::read_to_string(entry.path()).unwrap()));
        }
    }
    files.sort();
    files
}

/// Creates a target with old output and a user's file, and stages new output over stale files.
fn stage_over_old_output() -> (TempDir, StagingDirectory) {
    let root = tempdir().unwrap();
    write_files(root.path(), &["table", "data/a", "data/c", "manifest", "staged/data/d"], "old");
    write_files(root.path(), &["notes"], "user");
    let staging = StagingDirectory { path: root.path().join("staged"), target: root.path().into() };
    let write = |directory: &Path| {
        write_files(directory, &NEW_FILES[..3], "new");
        write_atomically(directory, "manifest", b"new")
    };
    staging.stage(write).unwrap();
    (root, staging)
}

#[test]
fn merging_completes_from_any_interruption_and_keeps_other_files() {
    for moved_count in 0..=NEW_FILES.len() {
        let (root, staging) = stage_over_old_output();
        for name in &NEW_FILES[..moved_count] {
            fs::rename(staging.path.join(name), root.path().join(name)).unwrap();
        }
        staging.publish_merging(&NAMES).unwrap();
        let expected = "data/a=new data/b=new data/c=old manifest=new notes=user table=new";
        assert_eq!(list_files(root.path()).join(" "), expected);
        assert!(!staging.path.exists());
    }
}

#[test]
fn replacing_removes_stale_output_and_keeps_other_files() {
    let (root, staging) = stage_over_old_output();
    staging.publish_replacing(&NAMES).unwrap();
    let expected = "data/a=new data/b=new manifest=new notes=user table=new";
    assert_eq!(list_files(root.path()).join(" "), expected);
    assert!(!staging.path.exists());
}

#[test]
fn a_failed_rename_names_its_path_and_leaves_the_last_entry_staged() {
    let (root, staging) = stage_over_old_output();
    fs::create_dir(root.path().join("data/b")).unwrap();
    let message = staging.publish_merging(&NAMES).unwrap_err().to_string();
    let expected = format!("cannot write {}: ", root.path().join("data").display());
    assert!(message.starts_with(&expected), "{message}");
    assert_eq!(fs::read(root.path().join("manifest")).unwrap(), b"old");
    assert_eq!(fs::read(staging.path.join("manifest")).unwrap(), b"new");
}

#[test]
fn a_failed_write_leaves_the_target_unchanged() {
    let (root, staging) = stage_over_old_output();
    let result: Result<(), WriteError> = staging.stage(|directory| {
        write_files(directory, &["table"], "new");
        Err(with_path(Path::new("table"))(std::io::Error::other("disk full")))
    });
    assert_eq!(result.unwrap_err().to_string(), "cannot write table: disk full");
    let expected = "data/a=old data/c=old manifest=old notes=user table=old";
    assert_eq!(list_files(root.path()).join(" "), expected);
}

#[test]
fn an_atomic_write_replaces_a_stale_temporary_file() {
    let root = tempdir().unwrap();
    write_files(root.path(), &["manifest", ".manifest.new"], "old and longer");
    write_atomically(root.path(), "manifest", b"new").unwrap();
    assert_eq!(list_files(root.path()), ["manifest=new"]);
}
