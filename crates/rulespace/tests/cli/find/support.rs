//! Published and constructed tables to query.

use std::fs;
use std::iter::once;
use std::path::{Path, PathBuf};

use rulespace::{Matches, RuleIndex};
use serde_json::json;

use crate::sandbox::{Row, Sandbox, compute_sha256, parse_rows};

pub fn get_set_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data").join(name)
}

/// Returns the path of a published set, quoted for a command line.
pub fn quote_set_path(name: &str) -> String {
    shlex::try_quote(get_set_path(name).to_str().unwrap()).unwrap().into()
}

/// Returns the index of a published set, and its `rules.csv` as a CSV reader parses it.
pub fn open_set(name: &str) -> (RuleIndex, Vec<Row>) {
    let path = get_set_path(name);
    let rows = parse_rows(&fs::read_to_string(path.join("rules.csv")).unwrap());
    (RuleIndex::open(&path).unwrap(), rows)
}

pub fn collect_rows(Matches { columns, rows, .. }: Matches) -> Vec<Row> {
    rows.map(|cells| columns.iter().cloned().zip(cells).collect()).collect()
}

/// Writes a sweep named `table` with this `rules.csv` and these measurements, and four tags.
pub fn write_sweep(sandbox: &Sandbox, measurements: &[&str], header: &str, rows: &[&str]) {
    let table: String = once(&header).chain(rows).map(|line| format!("{line}\n")).collect();
    let mut manifest =
        Sandbox::new().with_fixtures().read_json("dynamics-2/finished/manifest.json");
    manifest["rules"]["count"] = json!(rows.len());
    manifest["measurements"] = json!(measurements);
    manifest["behaviours"] = json!(["cell", "comet", "chain", "gas"]);
    manifest["tables"]["sha256"]["rules.csv"] = json!(compute_sha256(&table));
    sandbox.write_file("table/manifest.json", manifest.to_string());
    sandbox.write_file("table/rules.csv", table);
}

/// Creates a sandbox with a sweep named `table`, of the rules `n3r0` to `n3r5`.
pub fn create_tagged_sweep() -> Sandbox {
    let sandbox = Sandbox::new();
    let header = "rule,symmetric,outcome,behaviours,drift_speed,glider_speed,cycle_lengths";
    let rows = [
        "n3r0,true,frozen,cell,0.001,,",
        "n3r1,true,chasing,cell chain,0.1,0.3,3x1 4x2",
        "n3r2,false,gliders,cell comet,0.5,0.4,3x1",
        "n3r3,false,gliders,comet,0.25,0.3,",
        "n3r4,false,failed,,,,",
        "n3r5,false,,,0.2,,",
    ];
    write_sweep(&sandbox, &["drift_speed", "glider_speed"], header, &rows);
    sandbox
}
