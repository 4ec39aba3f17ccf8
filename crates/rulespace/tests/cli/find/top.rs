//! `top`, and the built-in results.

use std::collections::BTreeSet;
use std::fs;

use rulespace::{MAX_PUBLISHED_COLOURS, RuleIndex, TopQuery};

use super::support::{collect_rows, create_tagged_sweep, get_set_path, open_set, write_sweep};
use crate::sandbox::{Row, Sandbox, get_column, get_number, parse_rows};

#[test]
fn the_built_in_results_equal_the_published_ones() {
    for colours in 1..=MAX_PUBLISHED_COLOURS {
        let (name, hint) = (format!("binary-{colours}"), "run `just data-embed`");
        let ((stored, _), built_in) =
            (open_set(&name), RuleIndex::from_published(colours).unwrap());
        assert!(built_in.manifest() == stored.manifest(), "{name}: {hint}");
        let arguments = format!("top --colours {colours} --by number --ascending --limit 9999");
        let expected = fs::read_to_string(get_set_path(&name).join("rules.csv")).unwrap();
        assert!(Sandbox::new().run(&arguments) == expected, "{name}: {hint}");
    }
}

#[test]
fn sorting_is_stable_with_empty_cells_last() {
    let sandbox = create_tagged_sweep();
    for (flags, expected) in [
        ("--by glider_speed", "2 1 3 0 4 5"),
        ("--by Glider-Speed --ascending", "1 3 2 0 4 5"),
        ("--by outcome --ascending", "1 4 0 2 3 5"),
        ("--by drift_speed --where cell --where 'not frozen' --limit 1", "2"),
    ] {
        let rows = parse_rows(&sandbox.run(&format!("top table {flags}")));
        assert_eq!(get_column(&rows, "rule").join(" ").replace("n3r", ""), expected, "{flags}");
    }
    let (rows, message) = sandbox.run_with_stderr("top table --where gas");
    assert_eq!((rows.len(), message.as_str()), (0, "no row of table matches\n"));
}

#[test]
fn the_default_selection_is_livelier_than_average_and_more_varied_than_the_fastest() {
    let (index, all_rows) = open_set("binary-4");
    let select = |query| collect_rows(index.top(&query).unwrap());
    let selected = select(TopQuery::default());
    let fastest = select(TopQuery { by: Some("drift_speed".into()), ..TopQuery::default() });
    assert_eq!(selected, parse_rows(&Sandbox::new().run("top")));
    assert_eq!(selected[..7], select(TopQuery { limit: 7, ..TopQuery::default() }));

    let outcomes = BTreeSet::from_iter(get_column(&selected, "outcome"));
    assert_eq!(Vec::from_iter(outcomes), ["chaotic", "chasing", "gliders"]);
    let compute_mean = |rows: &[Row], name: &str, power| {
        rows.iter().map(|row| get_number(row, name).powi(power)).sum::<f64>() / rows.len() as f64
    };
    assert!(compute_mean(&selected, "drift_speed", 1) > compute_mean(&all_rows, "drift_speed", 1));
    for name in ["alignment", "neighbour_turnover", "cluster_count"] {
        let [variance, fastest_variance] = [&selected, &fastest]
            .map(|rows| compute_mean(rows, name, 2) - compute_mean(rows, name, 1).powi(2));
        assert!(variance > fastest_variance, "{name}");
    }
}

#[test]
fn the_default_selection_prefers_new_tags_and_ends_with_stopped_and_failed_rules() {
    let sandbox = Sandbox::new();
    let rows = [
        "n3r0,failed,,",
        "n3r1,frozen,,0.02",
        "n3r2,chasing,cell,0.5",
        "n3r3,chasing,cell,0.41",
        "n3r4,chasing,chain,0.42",
    ];
    write_sweep(&sandbox, &["drift_speed"], "rule,outcome,behaviours,drift_speed", &rows);
    let rows = parse_rows(&sandbox.run("top table"));
    assert_eq!(get_column(&rows, "rule"), ["n3r2", "n3r4", "n3r3", "n3r1", "n3r0"]);
}

#[test]
fn the_default_selection_lists_each_row_once_and_each_rule_of_a_scan_before_any_repeat() {
    let (index, rows) = open_set("sample-5");
    let mut selected =
        index.rank_rows(&TopQuery { limit: usize::MAX, ..Default::default() }).unwrap();
    selected.sort();
    assert!(selected.into_iter().eq(0..rows.len()));

    let selected = collect_rows(open_set("phases").0.top(&TopQuery::default()).unwrap());
    assert_eq!(BTreeSet::from_iter(get_column(&selected, "rule")).len(), 20);
}

#[test]
fn sweeps_of_every_release_and_family_can_be_queried() {
    let sandbox = Sandbox::new().with_fixtures();
    let stored =
        ["bonded", "elementary", "life", "scan"].map(|name| format!("release-0.2.0/{name}"));
    let soup = get_set_path("soup").display().to_string();
    for directory in stored.into_iter().chain(["finished".into(), soup]) {
        let index = RuleIndex::open(&sandbox.get_path(&directory)).unwrap();
        let mut expected = sandbox.read_table(&format!("{directory}/rules.csv"));
        let mut actual = collect_rows(index.top(&TopQuery::default()).unwrap());
        actual.sort();
        expected.sort();
        assert_eq!(actual, expected, "{directory}");

        let mut rules = BTreeSet::from_iter(get_column(&expected, "rule"));
        let rule = rules.pop_first().unwrap().parse().unwrap();
        let others = collect_rows(index.similar(&rule, &[], 99).unwrap());
        assert_eq!(BTreeSet::from_iter(get_column(&others, "rule")), rules, "{directory}");
    }
}

#[test]
fn invalid_arguments_name_their_cause() {
    let sandbox = Sandbox::new().with_fixtures();
    for (arguments, cause) in [
        ("top --colours 5", "the built-in results are for 1 to 4 colours, not 5"),
        ("top --colours 0", "not 0"),
        ("top finished --colours 2", "cannot be used with"),
        ("top finished --by drift", "unknown column \"drift\"; did you mean drift_speed?"),
        ("top finished --ascending", "add --by"),
        ("top finished --limit 0", "--limit"),
        ("top census", "holds a census"),
        ("top unfinished", "is unfinished"),
        ("top absent", "not a result directory"),
    ] {
        sandbox.assert_rejected(arguments, cause);
    }
}
