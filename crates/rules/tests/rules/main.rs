//! Tests against published values and brute force.

mod ancestors;
mod bonded;
mod classes;
mod graph;
mod matrix_files;
mod rule_lists;
mod samples;
mod soup;
mod spaces;
mod text;

use itertools::{Itertools, iproduct};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rulespace_rules::{ChaseRule, Filters, Kind, Space};

fn create_seeded_config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

fn parse_rule(text: &str) -> ChaseRule {
    text.parse().unwrap()
}

fn create_space(colours: usize, kind: Kind, symmetric: bool, twin_free: bool) -> Space {
    Space::new(colours, kind, Filters { symmetric, twin_free }).unwrap()
}

/// Each kind with each setting of the symmetric and twin-free filters.
fn iter_variants() -> impl Iterator<Item = (Kind, bool, bool)> {
    iproduct!([Kind::Binary, Kind::Ternary], [false, true], [false, true])
}

fn list_permutations(colours: usize) -> Vec<Vec<usize>> {
    (0..colours).permutations(colours).collect()
}

fn create_real_rule(colours: usize, weight: impl Fn(usize, usize) -> f32) -> ChaseRule {
    let weights = iproduct!(0..colours, 0..colours).map(|(i, j)| weight(i, j)).collect_vec();
    ChaseRule::from_weights(colours, &weights).unwrap()
}

fn generate_numbered_rules(kind: Kind, max_colours: usize) -> impl Strategy<Value = ChaseRule> {
    let base = if kind == Kind::Binary { 2u8 } else { 3 };
    (1..=max_colours).prop_flat_map(move |colours| {
        prop::collection::vec(0..base, colours * colours).prop_map(move |digits| {
            let number = rulespace_rules::BigUint::from_radix_le(&digits, base.into()).unwrap();
            ChaseRule::from_number(colours, kind, &number).unwrap()
        })
    })
}

fn generate_real_rules(max_colours: usize) -> impl Strategy<Value = ChaseRule> {
    use prop::num::f32::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
    (1..=max_colours).prop_flat_map(|colours| {
        prop::collection::vec(POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO, colours * colours)
            .prop_map(move |weights| ChaseRule::from_weights(colours, &weights).unwrap())
    })
}

fn generate_rules(max_colours: usize) -> impl Strategy<Value = ChaseRule> {
    prop_oneof![
        generate_numbered_rules(Kind::Binary, max_colours),
        generate_numbered_rules(Kind::Ternary, max_colours),
        generate_real_rules(max_colours),
    ]
}
