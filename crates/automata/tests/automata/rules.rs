use proptest::prelude::*;
use rulespace_automata::*;

use crate::support::*;

#[test]
fn spellings_name_the_same_rule() {
    for (expected, spellings) in [
        (
            "B3/S23",
            &["b3s23", "23/3", "S23/B3", "s32b3", " B3 / S23 ", "B3_S23", "Conway's Life"][..],
        ),
        ("B2/S", &["b2s", "/2", "B2", "S/B2", "seeds"]),
        ("B36/S23", &["HighLife", "high-life"]),
        ("B3678/S34678", &["Day & Night"]),
        ("B/S23", &["S23", "23/"]),
        ("W110", &["w110", "Rule 110"]),
    ] {
        for text in spellings {
            assert_eq!(Rule::parse(text).unwrap().0.to_string(), expected, "{text}");
        }
    }
    assert_eq!(Rule::parse("B3/S23:T30,20").unwrap().1, Some(create_torus(30, 20)));
    assert_eq!(Rule::parse("life:p7").unwrap().1, Shape::new(7, 7, Boundary::Walls).ok());
    assert!(
        "B3/S23:T30,20".parse::<LifeRule>().unwrap_err().to_string().contains("without a suffix")
    );
}

#[test]
fn other_rules_are_refused_by_name() {
    for (text, cause) in [
        ("345/3/6", "Generations"),
        ("B2/S/C3", "Generations"),
        ("B2-a/S12", "Hensel"),
        ("B2/S34H", "hexagonal"),
        ("B2/S013V", "von Neumann"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("LifeHistory", "two states"),
        ("B39/S23", "8 neighbours"),
        ("W256", "W255"),
        ("B3/S23:K40*,20", "Klein"),
        ("B3/S23:T30+7,20", "shifted"),
        ("B3/S23:T0,68", "infinite"),
        ("B3/S23:T99999,99999", "got 99999x99999"),
        ("B3/B3", "expected a rule"),
        ("n3r105", "expected a rule"),
        ("", "expected a rule"),
    ] {
        let message = Rule::parse(text).unwrap_err().to_string();
        assert!(message.contains(cause) && message.contains(text), "{message}");
    }
}

#[test]
fn classes_cover_the_spaces() {
    let life_classes = LifeRule::iter_all().filter(|rule| rule.to_canonical() == *rule);
    let elementary_classes = ElementaryRule::iter_all().filter(|rule| rule.to_canonical() == *rule);
    assert_eq!(life_classes.clone().count(), 131_328);
    assert_eq!(life_classes.clone().map(LifeRule::compute_class_size).sum::<u32>(), 262_144);
    assert_eq!(elementary_classes.clone().count(), 88);
    assert_eq!(
        elementary_classes.clone().map(ElementaryRule::compute_class_size).sum::<u32>(),
        256
    );
    let (life, rule_110): (LifeRule, _) = ("life".parse().unwrap(), ElementaryRule(110));
    assert_eq!(life.compute_lambda(), 140.0 / 512.0);
    assert_eq!(life.to_inverse().to_string(), "B0123478/S01234678");
    assert_eq!(life.to_inverse().to_canonical(), life);
    assert_eq!((rule_110.to_mirror().0, rule_110.to_inverse().0), (124, 137));
}

#[test]
fn samples_are_ordered_and_uniform() {
    let mut draw_counts = [0u32; 10];
    for seed in 0..3000 {
        let drawn = sample_rules(0..10, 3, seed).unwrap();
        assert!(drawn.len() == 3 && drawn.is_sorted_by(|a, b| a < b));
        drawn.into_iter().for_each(|rule| draw_counts[rule] += 1);
    }
    assert!(draw_counts.iter().all(|count| count.abs_diff(900) < 100), "{draw_counts:?}");
    let message = sample_rules(0..10, 11, 0).unwrap_err().to_string();
    assert_eq!(message, "sample: expected at most 10, the number of rules, got 11");
}

proptest! {
    #![proptest_config(create_config(2000))]

    #[test]
    fn rules_round_trip_through_text(rule in any_rule()) {
        prop_assert_eq!(rule.to_string().parse(), Ok(rule));
    }

    #[test]
    fn error_messages_are_one_line(text in "[bBsSwW0-9/:tp,é\n-]{0,12}") {
        prop_assert!(Rule::parse(&text).err().is_none_or(|error| !error.to_string().contains('\n')));
    }
}
