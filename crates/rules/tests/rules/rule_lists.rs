use itertools::Itertools;
use proptest::prelude::*;
use rulespace_rules::{BondedRule, ChaseRule, Column, FileError, Kind, parse_rule_list};

use crate::{create_seeded_config, generate_rules, parse_rule};

fn parse_list(text: &str) -> Result<Vec<ChaseRule>, FileError> {
    parse_rule_list(
        text,
        "list.csv",
        |entry| ChaseRule::parse(entry, Some(3), Kind::Binary),
        |_| false,
    )
    .map(|list| list.rules)
}

#[test]
fn equivalent_layouts_give_the_same_rules() {
    for text in [
        "n3r105\nn3r7",
        "# mine, \"good\r  N3R105  # fast, small\r\r7\r",
        "\"n3r105\",,\n,,\nn3r7,,\n",
        "```csv\nn3r105\nn3r7\n```",
        ";n3r105\n;n3r7\n",
        "n3r105,# fast\n;;\n\"n3r7\";\"\"",
        "n3r105\t# fast\n\tn3r7\t\t",
        "rule,\nn3r105,\nrule,\nn3r7,",
        "Rules\nn3r105\nn3r7",
        "My favourite rule\n2024\nrule\nn3r105\nn3r7",
        "Rules\n\nrule,seed\nn3r105,0\nn3r7,1",
        "Rule list\nrule;share\nn3r105;0,5\nn3r7;0,25",
        "sep=;\r\nSweep, filtered;;\r\n;Rule;share\r\n0;105;0,5\r\n1;7;\r\n",
        "#,note,rule\n1,\"two\nlines, quoted\",n3r105\n2,run #3,n3r7",
        ",rule\n0,n3r105\n1,n3r7",
        "rule,seed\nn3r105,0\n\u{feff}rule,seed\nn3r7,0",
        "| rule | seed |\n|---|---|\n| n3r105 | 0 |\n| n3r7 | 0 |",
        "seed  rule\n   0  n3r105\n   1  n3r7",
    ] {
        assert_eq!(parse_list(text), Ok(vec![parse_rule("n3r105"), parse_rule("n3r7")]), "{text}");
    }
}

#[test]
fn invalid_entries_are_never_skipped() {
    for (text, line, cause) in [
        ("n3r1O5\nn3r7", 1, "not a chase rule"),
        ("n3r7\r\r\nn3r512", 3, "largest"),
        ("rule,seed\nn3r1O5,0\nn3r7,0", 2, "not a chase rule"),
        ("rule,seed\n#N/A,0\nn3r7,0", 2, "not a chase rule"),
        ("rule,seed\nn3r7,0\n,1", 3, "empty"),
        ("My list\nn3r7", 1, "start it with #"),
        ("0,105\n1,7", 1, "one rule a line"),
        ("rule,seed\n1,105,0", 2, "expected 2 cells as in the header on line 1, got 3"),
        ("rule,seed\nn3r7,0\nrule,friction\nn3r1,1", 3, "differs from the header on line 1"),
        ("n3r7\n#N/A", 2, "\"#N/A\" is not"),
        ("n3r7,n3r1", 1, "one rule a line"),
        ("rule,Rule\n1,2", 1, "more than one"),
        ("n3r1\nrule,seed\nn3r7,0", 1, "above the header"),
        ("rule,note\nn3r7,\"oops\nn3r1,fine\n", 2, "never closed"),
    ] {
        let error = parse_list(text).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("list.csv, line {line}: ")) && error.contains(cause),
            "{text}: {error}"
        );
    }
    assert_eq!(parse_list("rule,seed\n").unwrap_err().to_string(), "list.csv: no rules found");
}

#[test]
fn entries_of_a_plain_list_are_whole_lines() {
    let expected = ["B3/S23:T100,80", "https://example.org/#3-45"];
    for text in [
        "B3/S23:T100,80\nhttps://example.org/#3-45 # link",
        "rule\nB3/S23:T100,80 # torus\nhttps://example.org/#3-45",
        "\"B3/S23:T100,80\",,\nhttps://example.org/#3-45,,",
        "rule,seed\n\"B3/S23:T100,80\",0\nhttps://example.org/#3-45,0",
    ] {
        let list = parse_rule_list(text, "f", str::parse::<String>, |_| false).unwrap();
        assert_eq!(list.rules, expected, "{text}");
    }
}

#[test]
fn a_link_does_not_hide_other_entries_on_its_line() {
    for text in ["floating-life,page#1-1-0-0", "page#1-0-0-0 page#1-1-0-0"] {
        let error = parse_rule_list(text, "f", str::parse::<BondedRule>, |_| false).unwrap_err();
        assert!(error.message.contains("is not a bonded rule"), "{error}");
    }
}

#[test]
fn selected_columns_hold_their_distinct_values() {
    let text = "Scan\nseed;rule;Friction;size\n0;n2r2;0,9\n1;n2r2;;\nseed;rule;Friction;size\n\
                2;n2r5;\"0,5\"\n3;n2r5;0,9";
    let list = parse_rule_list(text, "f", str::parse::<ChaseRule>, |name| name != "seed").unwrap();
    let friction =
        Column { header: "Friction".into(), values: ["0,5".into(), "0,9".into()].into() };
    assert_eq!(list.columns, [friction, Column { header: "size".into(), values: [].into() }]);
    assert_eq!(list.rules.len(), 4);
    let plain = parse_rule_list("n2r2", "f", str::parse::<ChaseRule>, |_| true).unwrap();
    assert_eq!(plain.columns, []);
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn lists_round_trip(
        rules in prop::collection::vec(generate_rules(4), 1..8),
        layout in prop::sample::select(&["@", "\"@\"", "@,x", "a;@;0,5", "\t@\tb c", "x @", "@ | y"][..]),
        line_end in prop::sample::select(&["\n", "\r\n", "\r", "\n\n"][..]),
    ) {
        let header = (layout != "@").then(|| "rule".to_owned());
        let entries = header.into_iter().chain(rules.iter().map(ChaseRule::to_string));
        let text = entries.map(|entry| layout.replace('@', &entry)).join(line_end);
        prop_assert_eq!(parse_rule_list(&text, "f", str::parse::<ChaseRule>, |_| false).map(|list| list.rules), Ok(rules), "{}", text);
    }

    #[test]
    fn error_messages_are_one_line(text in "(rule|n3r1|[,;|#\"é \t\r\n]){0,20}") {
        prop_assert!(parse_list(&text).err().is_none_or(|error| !error.to_string().contains('\n')));
    }
}
