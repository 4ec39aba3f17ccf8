//! Outcomes and tags on either side of their thresholds.

use rulespace_analysis::Column::{self, *};
use rulespace_analysis::{Thresholds, classify, find_behaviours};
use rulespace_particles::Scales;

fn create_getter(cells: &[(Column, f64)]) -> impl Fn(Column) -> Option<f64> {
    |column| cells.iter().rev().find(|cell| cell.0 == column).map(|cell| cell.1)
}

/// Labels a row of dynamics version 1, with `cells` added or replaced.
fn classify_row(
    shares: [f64; 4],
    cells: &[(Column, f64)],
    thresholds: &Thresholds,
) -> &'static str {
    let row = Column::STATE_SHARES.into_iter().zip(shares).chain([(DriftSpeed, 0.1)]);
    let row: Vec<_> = row.chain(cells.iter().copied()).collect();
    classify(create_getter(&row), thresholds).unwrap().into()
}

#[test]
fn outcomes_at_their_thresholds() {
    for (still, [chasing, chaotic, gliding], cell, expected) in [
        (0.81, [0.0, 0.0, 1.0], None, "frozen"),
        (0.8, [0.0, 0.0, 1.0], None, "gliders"),
        (0.6, [0.6, 0.3, 0.0], Some((DriftSpeed, 0.029)), "frozen"),
        (0.6, [0.6, 0.3, 0.0], Some((DriftSpeed, 0.03)), "chasing"),
        (0.6, [0.0, 0.0, 0.9], Some((DriftSpeed, 0.029)), "gliders"),
        (0.2, [0.6, 0.3, 0.0], Some((SettlingTime, 9000.0)), "frozen"),
        (0.2, [0.3, 0.31, 0.39], None, "chaotic"),
        (0.2, [0.25, 0.0, 0.75], None, "gliders"),
        (0.2, [0.27, 0.0, 0.73], None, "chasing"),
        (0.2, [0.0, 0.27, 0.73], None, "chaotic"),
        (0.2, [0.1, 0.0, 0.9], Some((PushedShare, 0.069)), "gliders"),
        (0.2, [0.0, 0.1, 0.9], Some((PushedShare, 0.071)), "chasing"),
    ] {
        let mut cells = vec![(ChasingMotion, chasing), (ChaoticMotion, chaotic)];
        cells.extend([(GlidingMotion, gliding), (PushedShare, 0.0)].into_iter().chain(cell));
        let shares = [still, 0.8 - still, 0.0, 0.2];
        assert_eq!(
            classify_row(shares, &cells, &Thresholds::new(Scales::UNIT)),
            expected,
            "{cells:?}"
        );
    }
}

#[test]
fn a_pursuit_is_a_chase_unless_its_bodies_were_never_apart() {
    for (pursuit, pushed, expected) in
        [(1.0, 0.0, "gliders"), (0.41, 0.01, "chasing"), (0.39, 0.01, "gliders")]
    {
        let mut cells = vec![(ChasingMotion, 0.1), (ChaoticMotion, 0.0), (GlidingMotion, 0.9)];
        cells.extend([(PursuitShare, pursuit), (PushedShare, pushed)]);
        let thresholds = Thresholds::new(Scales::UNIT);
        assert_eq!(classify_row([0.0, 0.2, 0.0, 0.8], &cells, &thresholds), expected);
    }
}

#[test]
fn rows_of_earlier_dynamics_versions_keep_their_definitions() {
    let stored =
        Thresholds { glider_weight: 0.7, pushed_limit: 0.1, ..Thresholds::new(Scales::UNIT) };
    let (unpushed, slow) = ((PushedShare, 0.0), (DriftSpeed, 0.02));
    for (shares, cells, expected) in [
        ([0.16, 0.34, 0.0, 0.5], &[unpushed][..], "gliders"),
        ([0.14, 0.36, 0.0, 0.5], &[unpushed], "chasing"),
        ([0.0, 0.2, 0.4, 0.4], &[unpushed], "chaotic"),
        ([0.3, 0.05, 0.15, 0.5], &[(PushedShare, 0.06)], "chasing"),
        ([0.4, 0.6, 0.0, 0.0], &[unpushed, (SettlingTime, 9000.0)], "chasing"),
        ([0.7, 0.0, 0.0, 0.3], &[unpushed, slow], "gliders"),
        ([0.7, 0.0, 0.0, 0.3], &[slow], "frozen"),
        ([0.7, 0.0, 0.0, 0.3], &[], "gliders"),
    ] {
        assert_eq!(classify_row(shares, cells, &stored), expected, "{shares:?} {cells:?}");
    }
}

fn find_tags(cells: &[(Column, f64)]) -> String {
    let behaviours = find_behaviours(create_getter(cells), &Thresholds::new(Scales::UNIT));
    behaviours.into_iter().map(<&str>::from).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_tag_needs_its_share_above_its_threshold() {
    for (column, threshold, tag) in [
        (CellShare, 0.15, "cell"),
        (CometShare, 0.06, "comet"),
        (ChainShare, 0.05, "chain"),
        (SwarmShare, 0.14, "swarm"),
        (PursuitShare, 0.025, "pursuit"),
        (DropletShare, 0.25, "droplet"),
        (LatticeShare, 0.1, "lattice"),
        (GasShare, 0.25, "gas"),
        (CrystalShare, 0.06, "crystal"),
        (SortedShare, 0.12, "sorted"),
        (MixedShare, 0.2, "mixed"),
    ] {
        let tags = [0.0, 0.001]
            .map(|excess| find_tags(&[(LinkTurnover, 0.0), (column, threshold + excess)]));
        assert_eq!(tags, ["", tag]);
    }
}

#[test]
fn some_tags_depend_on_several_columns() {
    let turbulent =
        [(ClusteredShare, 0.21), (ClusterSpeed, 0.16), (LinkTurnover, 0.16), (CometShare, 0.1)];
    for (cell, expected) in [
        ((LinkTurnover, 0.27), "turbulent comet"),
        ((LinkTurnover, 0.28), "turbulent"),
        ((LinkTurnover, 0.15), "comet"),
        ((ClusterSpeed, 0.15), "comet"),
        ((ClusteredShare, 0.2), "comet"),
    ] {
        assert_eq!(find_tags(&[&turbulent[..], &[cell]].concat()), expected);
    }
    assert_eq!(find_tags(&[(LatticeShare, 0.2), (GasShare, 0.39)]), "lattice gas");
    assert_eq!(find_tags(&[(LatticeShare, 0.2), (GasShare, 0.4)]), "gas");
    assert_eq!(find_tags(&[]), "");
}
