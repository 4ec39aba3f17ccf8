use itertools::Itertools;
use rulespace_rules::Kind::{Binary, Ternary};
use rulespace_rules::{Filters, MAX_SAMPLE_SIZE, PermutationGroup, Space, SpaceError};

use crate::{create_space, iter_variants};

/// Fails a fair sampler about once in a thousand, by Wilson and Hilferty's approximation.
fn assert_uniform(space: &Space, size: usize) {
    let classes = space.list_rules().unwrap().collect_vec();
    let samples = 200 * classes.len() / size;
    let mut counts = vec![0.0; classes.len()];
    for rule in (0..samples as u64).flat_map(|seed| space.sample_rules(size, seed).unwrap()) {
        counts[classes.binary_search(&rule).unwrap()] += 1.0;
    }
    let degrees_of_freedom = (classes.len() - 1) as f64;
    let expected = (samples * size) as f64 / classes.len() as f64;
    // The finite population correction for sampling without replacement.
    let correction = (classes.len() - size) as f64 / degrees_of_freedom;
    let squares: f64 = counts.iter().map(|count: &f64| (count - expected).powi(2)).sum();
    let chi_squared = squares / expected / correction;
    let variance = 2.0 / (9.0 * degrees_of_freedom);
    let critical = degrees_of_freedom * (1.0 - variance + 3.09 * variance.sqrt()).powi(3);
    assert!(chi_squared < critical, "{chi_squared} over {critical}");
}

#[test]
fn the_104_classes_are_equally_likely() {
    for size in [1, 20, 60] {
        assert_uniform(&create_space(3, Binary, false, false), size);
    }
}

#[test]
fn filtered_classes_are_equally_likely() {
    assert_uniform(&create_space(3, Binary, false, true), 5);
    assert_uniform(&create_space(4, Binary, true, false), 5);
    assert_uniform(&create_space(3, Ternary, true, true), 5);
}

#[test]
fn restricted_classes_are_equally_likely() {
    let group = PermutationGroup::from_invariant(3, |i, _| i % 2).unwrap();
    assert_uniform(&Space::with_group(group, Binary, Filters::default()).unwrap(), 5);
}

#[test]
fn large_samples_are_canonical_ascending_and_filtered() {
    for (kind, symmetric, twin_free) in iter_variants() {
        let sample =
            create_space(12, kind, symmetric, twin_free).sample_rules(50, 7).unwrap().collect_vec();
        assert!(sample.len() == 50 && sample.is_sorted_by(|a, b| a < b));
        for rule in sample {
            assert!(
                rule.is_symmetric() == symmetric && (!twin_free || rule.find_twins().is_empty())
            );
            assert_eq!(rule.find_class().unwrap().canonical, rule);
        }
    }
}

#[test]
fn a_sample_may_be_the_whole_space_but_no_more() {
    let five_colour_space = create_space(5, Binary, false, false);
    assert!(
        five_colour_space
            .sample_rules(291_968, 0)
            .unwrap()
            .eq(five_colour_space.list_rules().unwrap())
    );
    assert_eq!(five_colour_space.sample_rules(0, 0).unwrap().len(), 0);
    let error = five_colour_space.sample_rules(291_969, 0).err().unwrap();
    assert_eq!(error.to_string(), "cannot sample 291969 rules from only 291968 classes");
    let error = create_space(6, Binary, false, false).sample_rules(MAX_SAMPLE_SIZE + 1, 0).err();
    assert_eq!(error, Some(SpaceError::SampleLimit(MAX_SAMPLE_SIZE + 1)));
}

/// Published results name their sample by its seed.
#[test]
fn samples_never_change() {
    let sample = |space: Space, size| space.sample_rules(size, 1).unwrap().join(" ");
    assert_eq!(sample(create_space(3, Binary, false, false), 5), "n3r0 n3r46 n3r74 n3r89 n3r222");
    assert_eq!(sample(create_space(2, Binary, false, false), 5), "n2r1 n2r5 n2r6 n2r11 n2r15");
    assert_eq!(
        sample(create_space(6, Ternary, true, true), 2),
        "n6t3975760153948 n6t27683291725834957"
    );
}
