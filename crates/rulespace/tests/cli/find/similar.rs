//! `similar`.

use super::support::{collect_rows, create_tagged_sweep, open_set, quote_set_path, write_sweep};
use crate::sandbox::{Row, Sandbox, get_column, get_number, parse_rows};

/// The documented formula in `f64`: each row's squared distance from row `get_target(row)`.
fn compute_squares(
    rows: &[Row],
    names: &[String],
    get_target: impl Fn(usize) -> usize,
) -> Vec<f64> {
    let (mut sums, mut column_count) = (vec![0.0; rows.len()], 0.0);
    for name in names.iter().filter(|&name| rows.iter().any(|row| row[name] != rows[0][name])) {
        let get_root = |row: &Row| row[name].parse().ok().map(|x: f64| x.signum() * x.abs().sqrt());
        let roots: Vec<f64> = rows.iter().filter_map(get_root).collect();
        let mean = roots.iter().sum::<f64>() / roots.len() as f64;
        let variance = roots.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / roots.len() as f64;
        let get_score = |row| {
            get_root(&rows[row]).map(|x| ((x - mean) / variance.sqrt().max(1e-9)).clamp(-3.0, 3.0))
        };
        for (row, sum) in sums.iter_mut().enumerate() {
            *sum += match (get_score(row), get_score(get_target(row))) {
                (Some(a), Some(b)) => (a - b).powi(2),
                (None, None) => 0.0,
                _ => 1.0,
            };
        }
        column_count += 1.0;
    }
    sums.iter().map(|sum| sum / column_count).collect()
}

#[test]
fn distances_follow_the_documented_formula() {
    for (set, rule) in [("binary-3", "n3r105"), ("phases", "n3r105"), ("elementary", "W110")] {
        let (index, rows) = open_set(set);
        let sweep = index.manifest().spec.as_sweep().unwrap();
        let find_row = |rule: &str| rows.iter().position(|row| row["rule"] == rule).unwrap();
        let (target, point_count) = (find_row(rule), sweep.point_count());
        let squares = compute_squares(&rows, &sweep.measurements, |row| target + row % point_count);

        let nearest = collect_rows(index.similar(&rule.parse().unwrap(), &[], 999).unwrap());
        assert_eq!(nearest.len(), rows.len() / point_count - 1);
        assert!(nearest.is_sorted_by_key(|row| get_number(row, "distance")));
        for row in nearest {
            let sum: f64 = squares[find_row(&row["rule"])..][..point_count].iter().sum();
            let expected = (sum / point_count as f64).sqrt();
            assert!((get_number(&row, "distance") - expected).abs() < 1e-4, "{set}: {row:?}");
        }
    }
}

#[test]
fn renamings_that_were_run_separately_are_near_each_other() {
    let (index, rows) = open_set("robustness/renamed");
    let targets: Vec<_> = (rows.iter())
        .filter(|row| row["class_size"] == "6" && row["outcome"] != "frozen")
        .collect();
    let has_near_renaming = |target: &&&Row| {
        let nearest = index.find_nearest_rows(&target["rule"].parse().unwrap(), &[], 5).unwrap();
        nearest.iter().any(|&(row, _)| rows[row]["canonical"] == target["canonical"])
    };
    // By chance, 5 of the 511 others would include a renaming for 5% of the rules.
    let count = targets.iter().filter(has_near_renaming).count();
    assert!(count * 10 > targets.len() * 9, "{count} of {}", targets.len());
}

#[test]
fn units_do_not_matter_and_an_empty_cell_is_not_zero() {
    let outputs = ["", "e6"].map(|unit| {
        let sandbox = Sandbox::new();
        let rows = ["n3r0,1U,", "n3r1,1U,0", "n3r2,1U,", "n3r3,9U,4", "n3r4,,"];
        let rows = rows.map(|row| row.replace('U', unit));
        write_sweep(&sandbox, &["a", "b"], "rule,a,b", &rows.each_ref().map(String::as_str));
        sandbox.run("similar n3r0 --in table")
    });
    // The roots 1, 1, 1 and 3 have variance 3/4, so n3r3 is at sqrt((16/3 + 1) / 2).
    assert_eq!(outputs, ["rule,distance\nn3r2,0\nn3r1,0.707107\nn3r3,1.77951\n"; 2]);
}

#[test]
fn any_spelling_or_renaming_gives_the_same_rules() {
    let sandbox = Sandbox::new();
    sandbox.write_file("matrix.csv", "1,0,0\n1,0,0\n1,1,0\n");
    let in_set = |rule: &str, set| format!("{rule} --in {}", quote_set_path(set));
    let chase = ["N3R201", "201 --colours 3", "n3w1_-1_-1_1_-1_-1_1_1_-1", "--matrix matrix.csv"];
    for (arguments, others) in [
        (in_set("n3r105", "binary-3"), chase.map(String::from).to_vec()),
        (in_set("n2t6", "ternary-2"), vec![in_set("n2r4", "ternary-2")]),
        (in_set("W110", "elementary"), vec![in_set("W137", "elementary")]),
        (in_set("B25/S", "life-sample"), vec![in_set("/25:T50,50", "life-sample")]),
    ] {
        let expected = sandbox.run(&format!("similar {arguments}"));
        assert!(expected.starts_with("rule,distance,outcome,") && expected.lines().count() == 21);
        for other in others {
            assert_eq!(sandbox.run(&format!("similar {other}")), expected, "{other}");
        }
    }
}

#[test]
fn conditions_restrict_the_results_but_not_the_rule() {
    let sandbox = create_tagged_sweep();
    let rows = parse_rows(&sandbox.run("similar n3r1 --in table --where comet"));
    assert_eq!(get_column(&rows, "rule"), ["n3r3", "n3r2"]);
    assert_eq!(get_column(&rows, "behaviours"), ["comet", "cell comet"]);
}

#[test]
fn a_rule_without_results_is_an_error() {
    let sandbox = create_tagged_sweep();
    for (arguments, cause) in [
        ("n3r105 --in table", "table does not hold n3r105, or a rule that is equivalent to it"),
        ("n3r4 --in table", "n3r4 has no measurements in table"),
        ("W110 --in table", "table holds chase rules, and W110 is not one"),
        ("n5r1", "the built-in results are for 1 to 4 colours, not 5"),
        ("n2t1", "the built-in binary-2 does not hold n2t1"),
        ("W110", "the built-in results hold only chase rules"),
    ] {
        sandbox.assert_rejected(&format!("similar {arguments}"), cause);
    }
}
