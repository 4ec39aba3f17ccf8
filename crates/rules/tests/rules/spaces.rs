use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use rulespace_rules::Kind::{Binary, Ternary};
use rulespace_rules::{
    BigUint, ChaseRule, Filters, Kind, PermutationGroup, Space, SpaceError, Verification,
};
use sha2::{Digest, Sha256};

use crate::{create_space, iter_variants, list_permutations};

fn write_listing(space: &Space) -> String {
    let mut bytes = Vec::new();
    space.list_rules().unwrap().write_to(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn counts_match_known_sequences() {
    for ((kind, symmetric, twin_free), values) in [
        // OEIS A000595, A004105 and A000666.
        (
            (Binary, false, false),
            "2 10 104 3044 291968 96928992 112282908928 458297100061728 6666621572153927936 \
             349390545493499839161856",
        ),
        (
            (Ternary, false, false),
            "3 45 3411 1809459 7071729867 208517974495911 47481903377454219975",
        ),
        ((Binary, true, false), "2 6 20 90 544 5096 79264 2208612 113743760"),
        ((Binary, false, true), "2 8 88 2778 280752 95512632"),
    ] {
        for (value, colours) in values.split(' ').zip(1..) {
            assert_eq!(
                create_space(colours, kind, symmetric, twin_free).count_classes().to_string(),
                value
            );
        }
    }
}

#[test]
fn nearly_every_large_rule_has_a_full_class() {
    for (kind, symmetric, twin_free) in iter_variants() {
        let space = create_space(32, kind, symmetric, twin_free);
        let full = space.count_classes() * space.group().count_elements();
        assert!(full >= space.count_matrices());
        assert!((full - space.count_matrices()) * 100_000u32 < space.count_matrices());
    }
}

#[test]
fn listings_have_their_known_hashes() {
    for (colours, hash) in [
        (3, "9b9633596c7810813a9e9078cc91f69aa54bcf7cfac2059550a79f72329f3da7"),
        (4, "9666f7c57f5f5fcecc431cf1830d6f659722d24d889fee8a0085796feb5fb609"),
        (5, "f3d074a477226f8beca68c4a41b7f9a1365b4aa5c6696ccabbc3a9800760c873"),
    ] {
        let numbers = write_listing(&create_space(colours, Binary, false, false))
            .replace(&format!("n{colours}r"), "");
        assert_eq!(hex::encode(Sha256::digest(numbers)), hash);
    }
}

/// Tries every matrix under each of `permutations`.
fn check_by_brute_force(space: &Space, kind: Kind, filters: Filters, permutations: &[Vec<usize>]) {
    let colours = space.colours();
    let total = (if kind == Binary { 2u32 } else { 3 }).pow((colours * colours) as u32);
    let passing = (0..total)
        .map(|number| ChaseRule::from_number(colours, kind, &number.into()).unwrap())
        .filter(|rule| !filters.symmetric || rule.is_symmetric())
        .filter(|rule| !filters.twin_free || rule.find_twins().is_empty());
    let (mut seen, mut smallest) = (BTreeSet::new(), Vec::new());
    for rule in passing {
        if !seen.contains(&rule) {
            let members: BTreeSet<_> = permutations
                .iter()
                .map(|permutation| rule.permute_colours(permutation).unwrap())
                .collect();
            let class = space.group().find_class(members.last().unwrap()).unwrap();
            assert_eq!((&class.canonical, class.size), (&rule, members.len() as u128));
            seen.extend(members);
            smallest.push(rule);
        }
    }
    assert_eq!(space.count_matrices(), seen.len().into());
    assert_eq!(space.count_classes(), smallest.len().into());
    assert_eq!(space.list_rules().unwrap().collect_vec(), smallest);
    assert_eq!(write_listing(space), smallest.iter().join("\n") + "\n");
}

#[test]
fn small_spaces_match_brute_force() {
    for (kind, symmetric, twin_free) in iter_variants() {
        for colours in 1..=if kind == Binary { 4 } else { 3 } {
            let space = create_space(colours, kind, symmetric, twin_free);
            check_by_brute_force(
                &space,
                kind,
                Filters { symmetric, twin_free },
                &list_permutations(colours),
            );
        }
    }
}

#[test]
fn restricted_spaces_match_brute_force() {
    let properties: [fn(usize, usize) -> usize; 5] =
        [|i, _| i, |i, _| i % 2, |i, _| i.min(1), |i, j| (4 + i - j) % 4, |i, j| i ^ j];
    let sizes = [(3, Binary), (4, Binary), (3, Ternary)];
    for (property, (colours, kind), symmetric) in iproduct!(properties, sizes, [false, true]) {
        let mut subgroup = list_permutations(colours);
        subgroup.retain(|permutation| {
            iproduct!(0..colours, 0..colours)
                .all(|(i, j)| property(permutation[i], permutation[j]) == property(i, j))
        });
        let filters = Filters { symmetric, twin_free: false };
        let space = Space::with_group(
            PermutationGroup::from_invariant(colours, property).unwrap(),
            kind,
            filters,
        )
        .unwrap();
        check_by_brute_force(&space, kind, filters, &subgroup);
    }
}

#[test]
fn class_sizes_sum_to_matrices() {
    for space in [
        create_space(5, Binary, false, true),
        create_space(7, Binary, true, true),
        create_space(5, Ternary, true, true),
    ] {
        let sizes: u128 =
            space.list_rules().unwrap().map(|rule| rule.find_class().unwrap().size).sum();
        assert_eq!(BigUint::from(sizes), space.count_matrices());
    }
}

#[test]
fn verification_runs_only_within_its_limits() {
    assert_eq!(create_space(4, Ternary, false, true).verify_count(), Ok(Verification::Agrees));
    assert_eq!(create_space(7, Binary, true, false).verify_count(), Ok(Verification::Agrees));
    assert_eq!(create_space(7, Binary, false, false).verify_count(), Ok(Verification::TooLarge));
    assert_eq!(create_space(9, Binary, true, false).verify_count(), Ok(Verification::TooLarge));
}

#[test]
fn the_widest_listings_begin_with_canonical_rules() {
    for (kind, symmetric, twin_free) in iter_variants() {
        let first = create_space(8, kind, symmetric, twin_free)
            .list_rules()
            .unwrap()
            .take(200)
            .collect_vec();
        assert!(first.len() == 200 && first.is_sorted_by(|a, b| a < b));
        assert!(first.iter().all(|rule| rule.find_class().unwrap().canonical == *rule));
    }
}

#[test]
fn skipping_gives_the_same_rules() {
    let listing = create_space(4, Binary, false, false).list_rules().unwrap();
    let expected = listing.clone().collect_vec().into_iter().skip(3).step_by(37).collect_vec();
    let skipped = std::thread::spawn(|| listing.skip(3).step_by(37).collect_vec());
    assert_eq!(skipped.join().unwrap(), expected);
}

#[test]
fn unsupported_spaces_are_rejected() {
    assert_eq!(
        create_space(9, Binary, false, false).list_rules().err(),
        Some(SpaceError::ListedColours(9))
    );
    let error = Space::new(33, Binary, Filters::default()).unwrap_err();
    assert_eq!(error.to_string(), "a rule has from 1 to 32 colours, got 33");
    let error = Space::new(2, Kind::Real, Filters::default()).unwrap_err();
    assert!(error.to_string().contains("real-valued rules have no numbers"), "{error}");
    let (unequal, filters) = (
        PermutationGroup::from_invariant(3, |i, _| i),
        Filters { symmetric: false, twin_free: true },
    );
    assert_eq!(
        Space::with_group(unequal.unwrap(), Binary, filters),
        Err(SpaceError::RestrictedTwinFree)
    );
}
