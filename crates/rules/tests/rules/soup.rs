//! Soup rules: text, the grid and samples.

use itertools::Itertools;
use proptest::prelude::*;
use rulespace_rules::SoupRule;

use crate::{create_seeded_config, generate_real_rules};

#[test]
fn names_and_short_forms_parse() {
    for (name, text) in SoupRule::NAMED {
        let rule: SoupRule = name.to_uppercase().parse().unwrap();
        assert_eq!((rule.find_name(), rule.to_string()), (Some(name), text.into()));
    }
    assert_eq!("soup-4e-2".parse::<SoupRule>().unwrap().find_name(), Some("ring-cells"));
    for (text, cause) in [
        ("soup", "is not a soup rule"),
        ("soup-nan-w1", "\"nan\" is not a finite"),
        ("soup-1_2-w1_2_3", "expected 1 or 3 thresholds, got 2"),
    ] {
        assert!(text.parse::<SoupRule>().unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn grids_and_samples_hold_distinct_canonical_rules_ascending() {
    let grids = [1, 2, 3].map(|colours| SoupRule::list_grid(colours).unwrap());
    assert_eq!(grids.each_ref().map(Vec::len), [8, 56, 224]);
    let samples = [1, 4].map(|colours| SoupRule::sample_rules(colours, 1000, 5).unwrap());
    for rules in grids.into_iter().chain(samples) {
        assert!(rules.iter().tuple_windows().all(|(a, b)| a < b));
        assert!(rules.iter().all(|rule| rule.find_class().canonical == *rule));
    }
    let error = SoupRule::sample_rules(1, 1001, 0).unwrap_err();
    assert_eq!(error.to_string(), "cannot sample 1001 rules from only 1000 classes");
    assert_eq!(
        SoupRule::sample_rules(2, 1, 0).unwrap()[0].to_string(),
        "soup-0.0319_0.0986-w1_0.03"
    );
    assert_eq!("soup-1-w0_1_0".parse::<SoupRule>().unwrap().find_class().size, 3);
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn text_round_trips(numbers in generate_real_rules(6), shared: bool) {
        let (all, colours) = (numbers.weights(), numbers.colours());
        let thresholds = &all[..if shared { 1 } else { colours }];
        let rule = SoupRule::new(thresholds, &all[all.len() - colours..]).unwrap();
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
    }
}
