//! The syntax and meaning of `--where`.

use rulespace::RuleIndex;

use super::support::{create_tagged_sweep, open_set};
use crate::sandbox::Sandbox;

#[test]
fn every_spelling_selects_the_expected_rows() {
    let index = RuleIndex::open(&create_tagged_sweep().get_path("table")).unwrap();
    #[rustfmt::skip]
    let cases: &[(&[usize], &[&str])] = &[
        (&[2, 3], &[
            "gliders", "outcome=gliders", " Outcome == 'GLIDERS' ", "outcome is \"gliders\"",
            "'outcome=gliders'", "outcome = “gliders”", "`outcome`=gliders", "drift_speed>=0.25",
            "drift-speed ≥ 2.5e-1", ".2 < drift_speed", "'drift speed' > 0.2",
        ]),
        (&[1, 2, 3, 4, 5], &[
            "not frozen", "NOT Frozen", "!frozen", "~(frozen)", "outcome!=frozen",
            "outcome <> frozen", "outcome is not frozen", "outcome not in (frozen)", "rule != n3r0",
        ]),
        (&[0, 1, 2], &[
            "cell", "CELL", "behaviours has cell", "behaviors contains 'cell'", "tag=cell",
            "'cell' in behaviours", "not not cell",
        ]),
        (&[3, 4, 5], &["not cell", "cell not in tags", "behaviours has not cell", "tag != cell"]),
        (&[2], &[
            "cell and drift_speed>0.1", "cell && comet", "(cell) & (gliders)",
            "behaviours='comet cell'", "drift_speed > glider_speed", "rule=N3R2",
        ]),
        (&[0, 2, 3], &["frozen or gliders", "frozen|gliders", "outcome in ['frozen', 'gliders']"]),
        (&[0, 2], &["frozen or cell and comet", "cell and not (chain or gas)"]),
        (&[1, 3, 5], &["0.1 <= drift_speed < 0.5"]),
        (&[1], &["drift_speed=0.10", "cycle_lengths has 4x2", "cycle_lengths='3X1 4X2'"]),
        (&[0, 1], &["symmetric", "symmetric=TRUE", "symmetric != no", "drift_speed<=0.1"]),
        (&[0, 4, 5], &["glider_speed is empty", "glider_speed=''", "not glider_speed > -1"]),
        (&[4, 5], &["failed or unlabelled", "behaviours is empty"]),
        (&[], &["gas", "chaotic", "drift_speed>1e99"]),
    ];
    for (expected, conditions) in cases {
        for &condition in *conditions {
            assert_eq!(index.filter_rows(&[condition.into()]).unwrap(), *expected, "{condition}");
        }
    }
    assert_eq!(index.filter_rows(&["cell".into(), "not frozen".into()]).unwrap(), [1, 2]);
}

#[test]
fn an_invalid_condition_names_its_cause() {
    let sandbox = create_tagged_sweep();
    let nested = format!("{}cell", "(".repeat(1000));
    for (condition, cause) in [
        ("cells", "unknown tag or outcome \"cells\"; did you mean cell?"),
        ("xyz", "expected one of frozen, chasing, chaotic, gliders, failed, unlabelled, cell,"),
        ("outcome=Glider", "unknown outcome \"glider\"; did you mean gliders?"),
        ("outcome!=cell", "unknown outcome \"cell\"; expected one of frozen,"),
        ("behaviours has worm", "unknown tag \"worm\"; expected one of cell, comet, chain, gas"),
        ("gas and drift_sped>1", "unknown column \"drift_sped\"; did you mean drift_speed?"),
        ("1<xyz", "unknown column \"xyz\"; expected one of rule, symmetric,"),
        ("drift_speed", "needs a comparison"),
        ("drift_speed>fast", "expected a number or a numeric column to compare with drift_speed"),
        ("drift_speed has fast", "expected a number"),
        ("drift_speed>nan", "expected a number"),
        ("drift_speed>0,1", "expected `and`, `or` or a comparison, got \",\""),
        ("outcome>frozen", "outcome is not numeric"),
        ("symmetric=maybe", "symmetric is true or false, not \"maybe\""),
        ("rule=n3r105", "table does not hold n3r105"),
        ("cell comet", "got \"comet\""),
        ("drift_speed>", "expected a value at the end"),
        ("(cell", "expected `)` at the end"),
        ("outcome='frozen", "the quote ' is never closed"),
        ("", "expected a column, a tag or an outcome at the end"),
        (&nested, "nested more than 64 levels"),
    ] {
        let condition = shlex::try_quote(condition).unwrap();
        sandbox.assert_rejected(&format!("top table --where {condition}"), cause);
    }
}

#[test]
fn a_tag_is_an_error_in_a_sweep_without_tags() {
    let sandbox = Sandbox::new().with_fixtures();
    for condition in ["cell", "behaviours=cell"] {
        let arguments = format!("top release-0.2.0/scan --where {condition}");
        sandbox.assert_rejected(&arguments, "has no behaviours column");
    }
}

#[test]
fn a_varied_setting_takes_only_its_values() {
    for (set, condition, column, value, invalid, cause) in [
        ("phases", "friction=.90", "friction", "0.9", "friction=0.5", "value of friction \"0.5\""),
        ("article", "boundary=Walls", "boundary", "walls", "boundary=wall", "did you mean walls?"),
    ] {
        let (index, rows) = open_set(set);
        let expected: Vec<_> = (0..rows.len()).filter(|&row| rows[row][column] == value).collect();
        assert!(!expected.is_empty());
        assert_eq!(index.filter_rows(&[condition.into()]).unwrap(), expected);
        let error = index.filter_rows(&[invalid.into()]).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
