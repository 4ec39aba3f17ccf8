//! The `certainty` column, against direct integration and against published runs.

use std::path::Path;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rulespace_sweep::Outcome::{Failed, Named};
use rulespace_sweep::{Results, compute_certainty, format_number};

use crate::support::MockSweep;

/// Integrates the Dirichlet density of three outcomes over the simplex, by the midpoint rule.
fn integrate_simplex(counts: [u64; 3]) -> f64 {
    const STEP_COUNT: u32 = 1500;
    // With p = (u, (1 - u) v, (1 - u) (1 - v)), u and v are independent beta variables. Each half
    // of their range is sampled at tenth powers, which removes the singularity at its end.
    let create_grid = |a: f64, b: f64| {
        let points = (0..STEP_COUNT).map(|index| (f64::from(index) + 0.5) / f64::from(STEP_COUNT));
        let points = points.map(|t| (0.5 * t.powi(10), t.powi(9)));
        let points =
            points.flat_map(|(x, jacobian)| [(x, 1.0 - x, jacobian), (1.0 - x, x, jacobian)]);
        Vec::from_iter(points.map(|(x, y, it)| (x, y, it * x.powf(a - 1.0) * y.powf(b - 1.0))))
    };
    let [a, b, c] = counts.map(|count| count as f64 + 0.1);
    let (inner_grid, mut leading, mut total) = (create_grid(b, c), 0.0, 0.0);
    for (u, rest, outer_weight) in create_grid(a, b + c) {
        for &(v, w, inner_weight) in &inner_grid {
            total += outer_weight * inner_weight;
            leading += if u > rest * v.max(w) { outer_weight * inner_weight } else { 0.0 };
        }
    }
    leading / total
}

#[test]
fn certainty_is_the_integral_of_the_posterior() {
    for counts in [[1, 0, 0], [3, 0, 0], [4, 1, 0], [2, 2, 1], [5, 2, 2], [7, 6, 3], [8, 8, 0]] {
        let (actual, expected) = (compute_certainty(&counts), integrate_simplex(counts));
        assert!((actual - expected).abs() < 5e-4, "{counts:?}: {actual}, not {expected}");
    }
}

#[test]
fn ties_are_shared_equally_and_large_counts_reach_the_normal_limit() {
    for count in [1, 7, 999, 1000, 1_000_000] {
        for length in 1..=5 {
            let certainty = compute_certainty(&vec![count; length]);
            assert!((certainty * length as f64 - 1.0).abs() < 1e-9, "{length} of {count}");
        }
    }
    // A difference of one standard deviation, whose normal distribution function is 0.841345.
    assert_eq!(format_number(compute_certainty(&[50_005_000, 49_995_000, 3, 0])), "0.841345");
    assert_eq!(format_number(compute_certainty(&[1_000_000_000, 0, 0, 0])), "1");
}

#[test]
fn failing_is_a_candidate_only_for_a_rule_with_failed_runs() {
    let script =
        |rule, seed| (if (rule, seed) == (1, 5) { Failed } else { Named("fast") }, ["", ""]);
    let model = MockSweep { script: Some(script), ..MockSweep::new(2, 9) }.with_lead(3);
    let directory = model.with_sweep(|sweep| sweep.varied.clear()).run_to_completion();
    let rules = Results::open(directory.path()).unwrap().rules().unwrap();
    let cells = rules.map(|row| row.unwrap().text("certainty").unwrap().to_owned());
    let expected = [&[3, 0][..], &[4, 1, 0]].map(compute_certainty).map(format_number);
    assert_eq!(Vec::from_iter(cells), expected);
}

/// Draws adaptive runs from each three-colour rule's 64 published outcomes. In each band of
/// certainty, the share that finds the majority of the 64 must be near the mean certainty.
#[test]
fn certainty_is_calibrated_under_the_stopping_rule() {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data/robustness/many-seeds");
    let mut random = ChaCha8Rng::seed_from_u64(0);
    // The sample count, summed certainty and number correct below 0.95, and from 0.95.
    let mut bands = [(0.0, 0.0, 0.0); 2];
    for row in Results::open(&directory).unwrap().rules().unwrap().map(Result::unwrap) {
        let columns = ["frozen_runs", "chasing_runs", "chaotic_runs", "gliders_runs"];
        let population = columns.map(|name| row.number(name).unwrap().unwrap() as usize);
        let outcomes = Vec::from_iter((0..4).flat_map(|index| vec![index; population[index]]));
        for _ in 0..50 {
            let (mut counts, mut order) = ([0; 4], [0, 1, 2, 3]);
            while counts.iter().sum::<u64>() < 16 && counts[order[0]] < counts[order[1]] + 3 {
                counts[outcomes[random.next_u32() as usize % outcomes.len()]] += 1;
                order.sort_by(|&a, &b| counts[b].cmp(&counts[a]));
            }
            let certainty = compute_certainty(&order.map(|index| counts[index]));
            let is_correct = population.iter().all(|&count| count <= population[order[0]]);
            let band = &mut bands[usize::from(certainty >= 0.95)];
            *band = (band.0 + 1.0, band.1 + certainty, band.2 + f64::from(is_correct));
        }
    }
    for ((count, certainty, correct), tolerance) in bands.into_iter().zip([0.08, 0.025]) {
        assert!((certainty - correct).abs() < tolerance * count, "{bands:?}");
    }
}
