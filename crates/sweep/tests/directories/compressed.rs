//! Tables that have been compressed with gzip.

use std::fs::{self, File};
use std::io::{Write, read_to_string};

use flate2::Compression;
use flate2::write::GzEncoder;
use rulespace_sweep::{JobModel, Results, merge};
use tempfile::TempDir;

use crate::support::{MockSweep, NO_STOP, create_directory, edit_file, read_text, take_snapshot};

const TABLES: [&str; 3] = ["runs.csv", "rules.csv", "summary.csv"];

fn compress_table(directory: &TempDir, name: &str) {
    let file = File::create(directory.path().join(format!("{name}.gz"))).unwrap();
    let mut encoder = GzEncoder::new(file, Compression::default());
    encoder.write_all(read_text(directory, name).as_bytes()).unwrap();
    encoder.finish().unwrap();
    fs::remove_file(directory.path().join(name)).unwrap();
}

#[test]
fn compressed_tables_are_read_merged_and_extended() {
    let model = MockSweep::new(5, 2);
    let (plain, directory) = (model.run_to_completion(), model.run_to_completion());
    TABLES.iter().for_each(|name| compress_table(&directory, name));
    let (results, before) =
        (Results::open(directory.path()).unwrap(), take_snapshot(directory.path()));
    for name in TABLES {
        assert_eq!(
            read_to_string(results.open_text(name).unwrap()).unwrap(),
            read_text(&plain, name)
        );
    }
    assert_eq!(model.run_in(directory.path()).unwrap(), model.run_in(plain.path()).unwrap());
    assert_eq!(take_snapshot(directory.path()), before);

    let merged = create_directory();
    merge(&[directory.path()], merged.path(), JobModel::Sweep(&model), &NO_STOP, |_| ()).unwrap();
    assert_eq!(take_snapshot(merged.path()), take_snapshot(plain.path()));
    let extended = MockSweep::new(5, 3);
    extended.run_in(directory.path()).unwrap();
    let expected = read_text(&extended.run_to_completion(), "runs.csv");
    assert_eq!(read_text(&directory, "runs.csv"), expected);
}

#[test]
fn an_edited_or_truncated_compressed_table_is_refused() {
    let directory = MockSweep::new(5, 2).run_to_completion();
    edit_file(&directory, "rules.csv", |text| text.replace("r1,", "r7,"));
    compress_table(&directory, "rules.csv");
    let read_error = || Results::open(directory.path()).unwrap().rules().unwrap_err().to_string();
    assert!(read_error().contains("rules.csv.gz has been edited"), "{}", read_error());

    let path = directory.path().join("rules.csv.gz");
    File::options().write(true).open(&path).unwrap().set_len(100).unwrap();
    assert!(read_error().starts_with(&format!("cannot read {}", path.display())));
}
