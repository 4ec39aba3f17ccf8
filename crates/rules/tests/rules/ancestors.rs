//! The text of an ecosystem's ancestors.

use rulespace_rules::Ancestors;

#[test]
fn text_is_parsed_to_its_canonical_form() {
    for (text, expected) in [
        (" ECO-N3R105 ", "eco-n3r105"),
        ("n3r36+n3r0+n3r36", "eco-n3r36+n3r0+n3r36"),
        ("eco-n4T", "eco-n4t"),
        ("eco-n1w+1e+1+n1w-0.50", "eco-n1w10+n1w-0.5"),
    ] {
        let ancestors: Ancestors = text.parse().unwrap();
        assert_eq!(ancestors.to_string(), expected);
        assert_eq!(expected.parse::<Ancestors>().unwrap(), ancestors);
    }
}

#[test]
fn invalid_text_is_rejected_with_its_cause() {
    for (text, cause) in [
        ("eco-", "is not a chase rule"),
        ("eco-n3r1+", "is not a chase rule"),
        ("eco-n3r+n3r", "is not a chase rule"),
        ("eco-n0r", "from 1 to 8 colours, got 0"),
        ("eco-n9r0", "from 1 to 8 colours, got 9"),
        ("eco-n3r1+n3t1", "n3t1 is a 3-colour ternary rule"),
    ] {
        let message = text.parse::<Ancestors>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}
