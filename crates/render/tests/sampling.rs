//! Sampling rows from a long table, and the clip settings of a large world.

use rulespace_render::atlas::{ClipSettings, MAX_ENTRIES, RowSampler};

/// Returns the selected rows of each outcome.
fn sample_rows(totals: &[u64], limit: usize) -> Vec<Vec<u64>> {
    let mut sampler = RowSampler::new(totals, limit);
    let select_rows =
        |(outcome, &total)| (0..total).filter(|_| sampler.select_next(outcome)).collect();
    totals.iter().enumerate().map(select_rows).collect()
}

fn count_samples(totals: &[u64], limit: usize) -> Vec<usize> {
    sample_rows(totals, limit).iter().map(Vec::len).collect()
}

#[test]
fn a_table_within_the_limit_is_selected_whole() {
    assert_eq!(count_samples(&[97, 0, 1, 2], 100), [97, 0, 1, 2]);
}

#[test]
fn rare_outcomes_are_selected_whole_and_the_rest_share_equally() {
    assert_eq!(count_samples(&[900_000, 4, 0, 50_000], MAX_ENTRIES), [4_998, 4, 0, 4_998]);
    assert_eq!(count_samples(&[50, 50, 0, 50], 0), [1, 1, 0, 1]);
}

#[test]
fn one_row_comes_from_each_stratum_and_no_grid_point_is_favoured() {
    let rows = &sample_rows(&[600_000], 1_000)[0];
    assert!(rows.iter().map(|row| row / 600).eq(0..1_000));
    for grid in [2, 3, 4, 6] {
        for point in 0..grid {
            let count = rows.iter().filter(|&row| row % grid == point).count() as f64;
            assert!((count * grid as f64 / 1_000.0 - 1.0).abs() < 0.2, "{point} of {grid}");
        }
    }
}

#[test]
fn rows_beyond_the_totals_are_not_sample_rows() {
    let mut sampler = RowSampler::new(&[1], 10);
    assert_eq!([0, 0, 1].map(|outcome| sampler.select_next(outcome)), [true, false, false]);
}

#[test]
fn larger_worlds_never_take_more_space_than_the_default_one() {
    let estimate_size = |discs: usize| {
        let settings = ClipSettings::from_disc_count(discs);
        discs as u64 * settings.frame_count * settings.max_clips.max(4) as u64
    };
    assert!(ClipSettings::from_disc_count(200).max_clips >= 3_411);
    assert!(
        [0, 1, 800, 10_000, 100_000, 1_000_000]
            .into_iter()
            .all(|n| estimate_size(n) <= estimate_size(200))
    );
}
