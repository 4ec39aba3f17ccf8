use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;
use rulespace_rules::{PermutationGroup, SpaceError};

use crate::{
    create_real_rule, create_seeded_config, generate_rules, list_permutations, parse_rule,
};

#[test]
fn canonical_forms_match_known_values() {
    assert_eq!(parse_rule("n2r12").find_class().unwrap().canonical, parse_rule("n2r3"));
    assert_eq!(parse_rule("n3r201").find_class().unwrap().canonical, parse_rule("n3r105"));
}

#[test]
fn symmetric_graphs_have_their_known_automorphism_counts() {
    let pairs = (0..5).array_combinations().map(|[a, b]| 1 << a | 1 << b).collect_vec();
    let create_graph =
        |is_edge: &dyn Fn(usize, usize) -> bool| create_real_rule(10, |i, j| is_edge(i, j).into());
    for (original, automorphism_count) in [
        (create_graph(&|_, _| false), 3_628_800),
        (create_graph(&|i, j| i == j), 3_628_800),
        (create_graph(&|i, j| (i + 1) % 10 == j), 10),
        (create_graph(&|i, j| i / 2 == j / 2), 32 * 120),
        (create_graph(&|i, j| i / 5 != j / 5), 2 * 120 * 120),
        // The Petersen graph.
        (create_graph(&|i, j| pairs[i] & pairs[j] == 0), 120),
        // Nine rows tie until the last distinguishes their colours.
        (create_real_rule(10, |i, j| if i == 0 { j as f32 + 1.0 } else { 0.0 }), 1),
    ] {
        let class = original.find_class().unwrap();
        assert_eq!(class.size, 3_628_800 / automorphism_count, "{original}");
        assert_eq!(
            original.permute_colours(&[3, 7, 0, 9, 4, 1, 8, 2, 6, 5]).unwrap().find_class(),
            Ok(class)
        );
    }
}

#[test]
fn large_rules_give_a_class_or_a_limit_error() {
    assert_eq!(parse_rule("n32r1").find_class().unwrap().size, 32);
    let pairs = create_real_rule(32, |i, j| (i / 2 == j / 2).into());
    assert_eq!(pairs.find_class(), Err(SpaceError::SearchLimit));
    assert_eq!(
        PermutationGroup::from_invariant(11, |i, _| i),
        Err(SpaceError::RestrictedColours(11))
    );
    assert_eq!(PermutationGroup::from_invariant(32, |_, _| 1), PermutationGroup::all(32));
    let error = PermutationGroup::all(2).unwrap().find_class(&parse_rule("n3r0")).unwrap_err();
    assert_eq!(error.to_string(), "expected a rule with 2 colours, got 3");
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn classes_match_brute_force(original in generate_rules(6)) {
        let permuted = list_permutations(original.colours()).into_iter().map(|permutation| original.permute_colours(&permutation).unwrap());
        let members: BTreeSet<_> = permuted.collect();
        let class = original.find_class().unwrap();
        prop_assert_eq!(Some(&class.canonical), members.first());
        prop_assert_eq!(class.size, members.len() as u128);
    }

    #[test]
    fn permutation_preserves_the_class(original in generate_rules(32)) {
        let mut permutation = (0..original.colours()).rev().collect_vec();
        permutation.rotate_left(original.colours() / 3);
        prop_assert_eq!(original.permute_colours(&permutation).unwrap().find_class().unwrap(), original.find_class().unwrap());
    }
}
