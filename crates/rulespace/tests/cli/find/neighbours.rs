//! `neighbours`, against brute force on the digits of rule numbers.

use std::collections::BTreeSet;

use rulespace::{Rule, neighbours};

use super::support::{collect_rows, open_set, quote_set_path};
use crate::sandbox::{Row, Sandbox, get_column, parse_rows};

const PERMUTATIONS: [[u32; 3]; 6] =
    [[0, 1, 2], [1, 0, 2], [0, 2, 1], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

fn list_rows(rule: &str) -> Vec<Row> {
    collect_rows(neighbours(&rule.parse().unwrap(), None).unwrap())
}

/// Lists each number that differs from `number` in one digit, with the index of that digit.
fn search_numbers(number: u32, base: u32, digit_count: u32) -> Vec<(u32, u32)> {
    let find_only_difference = |other: u32| {
        let mut indices =
            (0..digit_count).filter(|&i| number / base.pow(i) % base != other / base.pow(i) % base);
        indices.next().filter(|_| indices.next().is_none()).map(|index| (other, index))
    };
    (0..base.pow(digit_count)).filter_map(find_only_difference).collect()
}

/// Returns the smallest number of a three-colour rule under `permutations`.
fn find_smallest(number: u32, base: u32, permutations: &[[u32; 3]]) -> u32 {
    let permute = |order: &[u32; 3]| -> u32 {
        let get_index = |i: u32| 3 * order[i as usize / 3] + order[i as usize % 3];
        (0..9).map(|i| number / base.pow(i) % base * base.pow(get_index(i))).sum()
    };
    permutations.iter().map(permute).min().unwrap()
}

#[track_caller]
fn assert_same_lines(rows: &[Row], names: &[&str], expected: impl Iterator<Item = String>) {
    let format_row = |row: &Row| names.iter().map(|&n| &*row[n]).collect::<Vec<_>>().join(",");
    let mut lines = [rows.iter().map(format_row).collect::<Vec<_>>(), expected.collect()];
    lines.iter_mut().for_each(|lines| lines.sort());
    assert_eq!(lines[0], lines[1]);
}

#[test]
fn binary_and_ternary_rules_match_brute_force() {
    for (prefix, base, step) in [("n3r", 2u32, 1), ("n3t", 3, 757)] {
        for number in (0..base.pow(9)).step_by(step) {
            let expected = search_numbers(number, base, 9).into_iter().map(|(other, index)| {
                let canonical = find_smallest(other, base, &PERMUTATIONS);
                format!("{prefix}{other},{prefix}{canonical},{},{}", index / 3, index % 3)
            });
            let rows = list_rows(&format!("{prefix}{number}"));
            assert_same_lines(&rows, &["rule", "canonical", "row", "column"], expected);
        }
    }
}

#[test]
fn automata_differ_in_one_transition() {
    for number in 0..256 {
        let expected = search_numbers(number, 2, 8).into_iter().map(|(other, bit)| {
            let (left, centre, right) = (bit >> 2, bit >> 1 & 1, bit & 1);
            format!("W{other},{centre},{}", 2 * left + right)
        });
        assert_same_lines(&list_rows(&format!("W{number}")), &["rule", "row", "column"], expected);
    }
    let expected = "B03/S23 B13/S23 B23/S23 B/S23 B34/S23 B35/S23 B36/S23 B37/S23 B38/S23 \
                    B3/S023 B3/S123 B3/S3 B3/S2 B3/S234 B3/S235 B3/S236 B3/S237 B3/S238";
    let expected =
        expected.split(' ').zip(0..).map(|(rule, i)| format!("{rule},{},{}", i / 9, i % 9));
    assert_same_lines(&list_rows("B3/S23"), &["rule", "row", "column"], expected);
}

#[test]
fn a_bonded_rule_changes_its_matrix_and_keeps_its_limits() {
    let parse = |text: &str| match text.parse().unwrap() {
        Rule::Bonded(rule) => rule,
        other => panic!("expected a bonded rule, got {other}"),
    };
    let original = parse("floating-life");
    let (actual, expected) =
        (list_rows("floating-life"), list_rows(&original.matrix().to_string()));
    assert_eq!((actual.len(), expected.len()), (18, 18));
    for (actual, expected) in actual.iter().zip(expected) {
        let rule = parse(&actual["rule"]);
        assert_eq!(rule.matrix().to_string(), expected["rule"]);
        assert_eq!((&actual["row"], &actual["column"]), (&expected["row"], &expected["column"]));
        assert_eq!(rule.with_matrix(original.matrix()).unwrap(), original);
    }
}

#[test]
fn labels_are_those_of_the_class_under_the_sweeps_shares() {
    let sandbox = Sandbox::new();
    for (shares, permutation_count) in [("equal", 6), ("1:1:2", 2), ("1:2:3", 1)] {
        let out = permutation_count.to_string();
        sandbox.run_sweep(&format!("--colours 3 --seeds 1 --shares {shares}"), &out);
        let stored = sandbox.read_table(&format!("{out}/rules.csv"));
        let expected = search_numbers(201, 2, 9).into_iter().map(|(other, _)| {
            let canonical = find_smallest(other, 2, &PERMUTATIONS[..permutation_count]);
            let row = stored.iter().find(|row| row["number"] == canonical.to_string()).unwrap();
            format!("n3r{other},n3r{canonical},{}", row["outcome"])
        });
        let rows = parse_rows(&sandbox.run(&format!("neighbours n3r201 --in {out}")));
        assert_same_lines(&rows, &["rule", "canonical", "outcome"], expected);
    }
    sandbox.run_sweep("n2r2 n2r5 --seeds 1 --shares 1:2", "list");
    sandbox.assert_rejected("similar n2r4 --in list", "list does not hold n2r4");
}

#[test]
fn a_list_is_searched_for_the_rule_itself_and_then_for_its_class() {
    let (index, rows) = open_set("robustness/renamed");
    assert_eq!(rows[index.find_rows(&"n3r201".parse().unwrap()).unwrap().start]["rule"], "n3r201");

    let sandbox = Sandbox::new();
    sandbox.run_sweep("n2r4 --seeds 1 --vary friction=0.98,0.99", "scan");
    let (rows, message) = sandbox.run_with_stderr("neighbours n2r0 --in scan");
    assert_eq!(get_column(&rows, "rule"), ["n2r1", "n2r2", "n2r2", "n2r4", "n2r4", "n2r8"]);
    assert_eq!(get_column(&rows, "friction"), ["", "0.98", "0.99", "0.98", "0.99", ""]);
    assert_eq!(message, "scan does not hold 2 of the 4 neighbours; their labels are empty\n");
}

#[test]
fn the_command_prints_the_documented_columns() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("neighbors n1r0"), "rule,canonical,row,column\nn1r1,n1r1,0,0\n");
    let built_in = sandbox.run("neighbours n3r105 --published");
    let arguments = format!("neighbours n3r105 --in {}", quote_set_path("binary-3"));
    assert_eq!(built_in, sandbox.run(&arguments));
    assert!(!BTreeSet::from_iter(get_column(&parse_rows(&built_in), "outcome")).contains(""));
    for rule in ["n1w0.5", "ring-cells"] {
        sandbox.assert_rejected(&format!("neighbours {rule}"), "has real-valued entries");
    }
}
