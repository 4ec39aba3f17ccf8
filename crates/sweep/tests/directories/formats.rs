//! Round trips of the texts that this crate parses.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rulespace_sweep::{JobSpec, MAX_SHARDS, Manifest, Results, Shard, format_number};
use serde_json::json;

use crate::support::{MockSweep, edit_file, get_sweep, read_text};

fn create_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(create_config(1000))]

    #[test]
    fn shards_round_trip(count in 1..=MAX_SHARDS, pick: u32) {
        let text = format!("{}/{count}", pick % count + 1);
        prop_assert_eq!(text.parse::<Shard>().unwrap().to_string(), text);
    }

    #[test]
    fn numbers_are_plain_close_and_stable(value in prop::num::f64::NORMAL) {
        let text = format_number(value);
        let read: f64 = text.parse().unwrap();
        prop_assert!(((read - value) / value).abs() <= 5e-6);
        prop_assert!(text.replace(['-', '.'], "").trim_matches('0').len() <= 6);
        prop_assert!(!(text.contains('e') || text.contains('.') && text.ends_with('0')));
        prop_assert_eq!(format_number(read), text);
    }
}

proptest! {
    #![proptest_config(create_config(40))]

    #[test]
    fn manifests_and_cells_round_trip(
        name: String,
        word in "\\PC*",
        number in prop::num::f64::NORMAL,
        first_seed in prop_oneof![0..u64::MAX - 1, Just(u64::MAX - 1)],
    ) {
        let model = MockSweep::new(1, 2).with_spec(|spec| {
            spec.settings.insert(name.clone(), json!([number, {"text": name}]));
            get_sweep(spec).varied[0].values = vec![word.clone()];
            spec.first_seed = first_seed;
        });
        let directory = model.run_to_completion();
        prop_assert_eq!(Manifest::read(directory.path()).unwrap().spec, model.spec);
        let last = Results::open(directory.path()).unwrap().runs().unwrap().last().unwrap().unwrap();
        prop_assert_eq!(last.text("friction").unwrap(), word);
        prop_assert_eq!(last.text("seed").unwrap(), (first_seed + 1).to_string());
    }
}

#[test]
fn bad_shards_are_refused() {
    for text in ["", "1", "0/3", "4/3", "1/0", "-1/3", "1/2/3", "1/100001", "1/99999999999"] {
        let message = text.parse::<Shard>().unwrap_err().to_string();
        assert!(message.starts_with(&format!("{text:?} is not a shard: write I/N")), "{message}");
    }
}

/// Default directory names hash these texts, whose keys are in the order that version 0.2.0 wrote.
#[test]
fn stored_specifications_round_trip_byte_for_byte() {
    let census = concat!(
        r#"{"census":true,"family":"bonded","dynamics_version":1,"rules":{"selection":"#,
        r#"{"rule":"floating-life"},"count":1,"sampled_from":null},"settings":{"steps":9},"#,
        r#""thresholds":{},"varied":[],"first_seed":0,"seeds":2,"shard":"1/1","outcomes":[],"#,
        r#""measurements":["soup_spin","fold"]}"#,
    );
    let sweep = concat!(
        r#"{"family":"elementary","dynamics_version":2,"rules":{"selection":{"sample":3},"#,
        r#""count":3,"sampled_from":"88"},"settings":{"steps":9},"thresholds":{"limit":0.5},"#,
        r#""varied":[{"name":"size","values":["8"]}],"first_seed":1,"seeds":2,"shard":"2/3","#,
        r#""outcomes":["dead"],"tie_order":["dead"],"groupings":{"wolfram_class":["1"]},"#,
        r#""measurements":["activity"]}"#,
    );
    for text in [census, sweep] {
        let spec: JobSpec = serde_json::from_str(text).unwrap();
        assert_eq!(spec.as_sweep().is_some(), text == sweep);
        assert_eq!(json!(spec).to_string(), text);
    }
}

#[test]
fn keys_added_to_a_manifest_survive_an_extension() {
    let directory = MockSweep::new(2, 2).run_to_completion();
    edit_file(&directory, "manifest.json", |text| text.replacen('{', r#"{"comment": "mine","#, 1));
    MockSweep::new(2, 3).run_in(directory.path()).unwrap();
    let expected = read_text(&MockSweep::new(2, 3).run_to_completion(), "manifest.json");
    assert_eq!(
        read_text(&directory, "manifest.json"),
        expected.replace("\n}\n", ",\n  \"comment\": \"mine\"\n}\n")
    );
}
