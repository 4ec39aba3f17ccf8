//! Bonded rules against their published link and brute force.

use std::collections::{BTreeMap, BTreeSet};

use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use rulespace_rules::{BondedRule, BondedSpace, Filters, Kind, Space};

use crate::{create_seeded_config, generate_numbered_rules, list_permutations, parse_rule};

const LINK: &str = "https://artemonigiri.github.io/ParticleAutomataJS/#3-45-10-42-42-20-25-37";

fn generate_bonded_rules(max_colours: usize, bound: u8) -> impl Strategy<Value = BondedRule> {
    generate_numbered_rules(Kind::Ternary, max_colours).prop_flat_map(move |matrix| {
        let colours = matrix.colours();
        prop::collection::vec(0..bound, colours + colours * colours).prop_map(move |limits| {
            BondedRule::new(&matrix, &limits[..colours], &limits[colours..]).unwrap()
        })
    })
}

fn permute_rule(rule: &BondedRule, permutation: &[usize]) -> BondedRule {
    let limits = permutation.iter().map(|&i| rule.limits()[i]).collect_vec();
    let pairs = iproduct!(permutation, permutation)
        .map(|(i, j)| rule.pair_limits()[i * permutation.len() + j]);
    BondedRule::new(
        &rule.matrix().permute_colours(permutation).unwrap(),
        &limits,
        &pairs.collect_vec(),
    )
    .unwrap()
}

#[test]
fn every_form_of_floating_life_parses() {
    let article =
        BondedRule::new(&parse_rule("n3r507"), &[1, 3, 2], &[0, 1, 1, 1, 2, 1, 1, 1, 2]).unwrap();
    for text in [" Floating-Life\n", "BONDED-3-45-10-42-42-20-25-37", LINK, &LINK[50..]] {
        assert!(BondedRule::has_family_syntax(text));
        assert_eq!(text.parse(), Ok(article.clone()));
    }
    assert_eq!(
        (article.to_link().unwrap(), article.find_name()),
        (LINK.into(), Some("floating-life"))
    );
    assert!(parse_rule("n2r2").to_link().unwrap().ends_with("/#2-5-8-0-0-0"));
    assert_eq!((parse_rule("n1w0.5").to_link(), parse_rule("n10r0").to_link()), (None, None));
}

#[test]
fn invalid_text_is_rejected_with_its_cause() {
    for (text, cause) in [
        ("bonded-3-45-10", "has 8 numbers, got 3"),
        ("bonded-0", "from 1 to 16 colours, got 0"),
        ("bonded-1-4-0-0", "4 is too large"),
        ("bonded-1-1-3-0", "matrix row 3"),
        ("bonded-1-x-0-0", "is not a bonded rule"),
        ("page#", "is not a bonded rule"),
    ] {
        assert!(text.parse::<BondedRule>().unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn matrices_are_equivalent_only_under_permutations_that_preserve_the_limits() {
    for limits in ["floating-life", "bonded-3-41-0-0-0-21-21-21", "bonded-3-21-0-0-0-4-16-1"] {
        let limits: BondedRule = limits.parse().unwrap();
        let canonicalise =
            |matrix| limits.with_matrix(&matrix).unwrap().find_class().unwrap().canonical;
        let expected: BTreeSet<_> =
            (0..512).map(|n| canonicalise(parse_rule(&format!("n3r{n}")))).collect();
        let space = Space::with_group(
            limits.find_symmetry_group(&[]).unwrap(),
            Kind::Binary,
            Filters::default(),
        );
        let listed = space.unwrap().list_rules().unwrap().map(canonicalise).sorted().collect_vec();
        assert_eq!(listed, expected.into_iter().collect_vec());
    }
}

#[test]
fn samples_are_uniform_over_classes_and_pinned() {
    // Of 8⁴·4² binary two-colour rules, the swap fixes 8²·4.
    let space = BondedSpace::new(2, Kind::Binary).unwrap();
    assert_eq!(space.count_classes(), ((65_536u32 + 256) / 2).into());
    let mut sizes = BTreeMap::new();
    for rule in (0..40).flat_map(|seed| space.sample_rules(1000, seed).unwrap()) {
        let class = rule.find_class().unwrap();
        assert_eq!(class.canonical, rule);
        *sizes.entry(class.size).or_insert(0) += 1;
    }
    // 311 ± 18 are expected; drawing rules instead of classes would give 156.
    assert!((250..372).contains(&sizes[&1]), "{sizes:?}");
    assert_eq!(BondedSpace::new(1, Kind::Ternary).unwrap().sample_rules(48, 0).unwrap().len(), 48);
    let pinned = BondedSpace::new(3, Kind::Ternary).unwrap().sample_rules(1, 0).unwrap();
    assert_eq!(pinned[0].to_string(), "bonded-3-12-1-21-37-42-5-19");
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn text_and_links_round_trip(rule in generate_bonded_rules(16, 4)) {
        for text in rule.to_link().into_iter().chain([rule.to_string()]) {
            prop_assert_eq!(text.parse(), Ok(rule.clone()));
        }
    }

    #[test]
    fn classes_agree_with_brute_force(rule in generate_bonded_rules(4, 2)) {
        let members: BTreeSet<_> = list_permutations(rule.colours()).iter().map(|permutation| permute_rule(&rule, permutation)).collect();
        let class = rule.find_class().unwrap();
        prop_assert_eq!((Some(&class.canonical), class.size), (members.first(), members.len() as u128));
    }
}
