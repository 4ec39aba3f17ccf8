//! `compact`, and what other commands make of a compact directory.

use std::fs;
use std::io::read_to_string;

use flate2::read::GzDecoder;

use crate::sandbox::{Row, Sandbox, TINY_WORLD, get_number, parse_rows};

const SCAN: &str = "--colours 2 --max-seeds 4 --vary shares=equal,2:1";
const COLUMNS: &str = "--columns drift_speed,Color-Mixing";

fn read_compact_rules(sandbox: &Sandbox, directory: &str) -> Vec<Row> {
    let bytes = sandbox.read_bytes(&format!("{directory}/rules.csv.gz"));
    parse_rows(&read_to_string(GzDecoder::new(&bytes[..])).unwrap())
}

#[test]
fn a_copy_keeps_the_labels_and_rounds_the_chosen_measurements() {
    let sandbox = Sandbox::new();
    let original_files = sandbox.run_sweep(SCAN, "full");
    sandbox.run(&format!("compact full {COLUMNS} --digits 2 --out small"));
    assert_eq!(sandbox.hash_files("full"), original_files);
    assert_eq!(sandbox.read_text("small/summary.csv"), sandbox.read_text("full/summary.csv"));

    let (full, small) =
        (sandbox.read_table("full/rules.csv"), read_compact_rules(&sandbox, "small"));
    assert_eq!((small.len(), small[0].len()), (full.len(), 13));
    for (full, small) in full.iter().zip(&small) {
        for (name, cell) in small {
            if ["drift_speed", "colour_mixing"].contains(&name.as_str()) && !cell.is_empty() {
                let (exact, rounded) = (get_number(full, name), get_number(small, name));
                assert!((exact - rounded).abs() <= 0.05 * exact, "{exact} became {rounded}");
                assert!(cell.replace('.', "").trim_matches('0').len() <= 2, "{cell}");
            } else {
                assert_eq!(*cell, full[name], "{name}");
            }
        }
    }
}

#[test]
fn six_digits_of_every_column_lose_nothing_in_any_family() {
    let sandbox = Sandbox::new().with_fixtures();
    for name in ["scan", "bonded", "life", "elementary"] {
        let source = format!("release-0.2.0/{name}");
        sandbox.run(&format!("compact {source} --digits 6 --out {name}-small"));
        let rules = read_compact_rules(&sandbox, &format!("{name}-small"));
        assert_eq!(rules, sandbox.read_table(&format!("{source}/rules.csv")));
        let summary = sandbox.read_text(&format!("{name}-small/summary.csv"));
        assert_eq!(summary, sandbox.read_text(&format!("{source}/summary.csv")));
        assert_eq!(
            sandbox.run(&format!("top {name}-small")),
            sandbox.run(&format!("top {source}"))
        );
    }
}

#[test]
fn compact_shards_merge_into_the_copy_of_the_whole() {
    let sandbox = Sandbox::new();
    sandbox.run_sweep(SCAN, "full");
    sandbox.run(&format!("compact full {COLUMNS} --out expected"));
    for index in 1..=3 {
        sandbox.run_sweep(&format!("{SCAN} --shard {index}/3"), &format!("full-{index}"));
        sandbox.run(&format!("compact full-{index} {COLUMNS} --out small-{index}"));
    }
    sandbox.run("merge small-3 small-1 small-2 --out merged");
    assert_eq!(sandbox.hash_files("merged"), sandbox.hash_files("expected"));

    sandbox.run(&format!("compact full-2 {COLUMNS} --digits 4 --out longer-2"));
    sandbox.assert_rejected("merge small-1 longer-2 small-3 --out out", "digits is 4, not 3");
    sandbox.assert_rejected("merge small-1 full-2 small-3 --out out", "it is not compact");
    sandbox.assert_rejected("merge full-1 small-2 full-3 --out out", "it is compact");
    sandbox.assert_rejected("merge small-1 small-3 --out out", "missing 1 of 3 shards: 2/3");
}

#[test]
fn the_same_command_finishes_an_interrupted_copy_and_keeps_a_finished_one() {
    let sandbox = Sandbox::new();
    sandbox.run_sweep(SCAN, "full");
    let summary = sandbox.run("compact full --out small");
    let expected = sandbox.hash_files("small");
    assert_eq!(sandbox.run("compact full --out small"), summary);

    let manifest = sandbox.read_text("small/manifest.json");
    sandbox.write_file("small/manifest.json", manifest.replace("\"finished", "\"unfinished"));
    sandbox.write_file("small/unfinished/staged/rules.csv", "rule,class");
    fs::remove_file(sandbox.get_path("small/summary.csv")).unwrap();
    sandbox.assert_rejected("top small", "is unfinished");
    sandbox.run("compact full --out small");
    assert_eq!(sandbox.hash_files("small"), expected);
}

#[test]
fn nothing_is_overwritten_and_commands_that_need_runs_say_so() {
    let sandbox = Sandbox::new().with_fixtures();
    sandbox.run_sweep(SCAN, "full");
    sandbox.run(&format!("compact full {COLUMNS} --out small"));
    sandbox.write_file("notes/rules.csv.gz", "a user's file");
    for (arguments, cause) in [
        ("compact full --out full", "it is not compact"),
        ("compact full --out small", "holds a different result"),
        ("compact full --out notes", "no manifest lists it"),
        ("compact full --digits 0 --out out", "from 1 to 6, not 0"),
        ("compact full --digits 7 --out out", "from 1 to 6, not 7"),
        ("compact full --columns drift_sped --out out", "drift_speed"),
        ("compact small --columns alignment --out out", "alignment"),
        ("compact release-0.2.0/census --out out", "holds a census"),
        ("atlas small", "is compact"),
        ("classify small --threshold frozen_share=0.5 --out out", "is compact"),
        (&format!("sweep {SCAN} {TINY_WORLD} --out small"), "it is compact"),
    ] {
        sandbox.assert_rejected(arguments, cause);
    }
}
