use proptest::prelude::*;
use rulespace_rules::{BigUint, ChaseRule, Kind};

use crate::{create_seeded_config, generate_numbered_rules, generate_rules, parse_rule};

#[test]
fn entries_are_digits_row_by_row() {
    assert_eq!(parse_rule("n2r2").weights(), [-1.0, 1.0, -1.0, -1.0]);
    assert_eq!(parse_rule("n2t7").weights(), [0.0, 1.0, -1.0, -1.0]);
    assert_eq!(parse_rule(" N2W-1_0.5_1_-0.25\n").weight(0, 1), 0.5);
    assert_eq!(parse_rule("n1w-0"), parse_rule("n1w0"));
    assert_eq!(parse_rule("n2r12").permute_colours(&[1, 0]), Ok(parse_rule("n2r3")));
    let error = parse_rule("n2r12").permute_colours(&[1, 1]).unwrap_err();
    assert_eq!(error.to_string(), "expected a permutation of 2 colours, got [1, 1]");
}

#[test]
fn bare_numbers_take_the_callers_colours() {
    assert_eq!(ChaseRule::parse("105", Some(3), Kind::Binary), Ok(parse_rule("n3r105")));
    assert_eq!(ChaseRule::parse("105", Some(3), Kind::Ternary), Ok(parse_rule("n3t105")));
    let error = ChaseRule::parse("n3r105", Some(4), Kind::Binary).unwrap_err();
    assert_eq!(error.to_string(), "the rule has 3 colours but --colours is 4");
}

#[test]
fn the_largest_number_is_not_truncated() {
    let largest = BigUint::from(3u8).pow(1024) - 1u8;
    assert_eq!(parse_rule(&format!("n32t{largest}")).to_number(), Some(largest));
}

#[test]
fn invalid_text_is_rejected_with_its_cause() {
    let oversized = format!("n2t{}", "9".repeat(1_000_000));
    for (text, message) in [
        ("n3r512", "the largest 3-colour binary rule is 511"),
        (&oversized, "the largest 2-colour ternary rule is 80"),
        ("105", "--colours"),
        ("n0r0", "from 1 to 32"),
        ("n999r0", "from 1 to 32 colours, got 999"),
        ("n99999999999999999999999r0", "not a chase rule"),
        ("n3r1_0", "not a chase rule"),
        ("n3é", "not a chase rule"),
        ("", "not a chase rule"),
        ("n2w1_2_3", "needs 4 weights, got 3"),
        ("n1wNaN", "not a finite"),
        ("n1w1e39", "not a finite"),
    ] {
        let error = text.parse::<ChaseRule>().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn text_round_trips(original in generate_rules(32)) {
        prop_assert_eq!(&parse_rule(&original.to_string()), &original);
        prop_assert_eq!(&parse_rule(&original.to_string().to_uppercase()), &original);
    }

    #[test]
    fn order_follows_numbers(a in generate_numbered_rules(Kind::Ternary, 3), b in generate_numbered_rules(Kind::Ternary, 3)) {
        prop_assert_eq!(a.cmp(&b), (a.colours(), a.to_number()).cmp(&(b.colours(), b.to_number())));
    }
}
