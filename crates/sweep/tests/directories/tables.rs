//! Known answers for each table.

use rulespace_sweep::Outcome::{Failed, Named, Unlabelled};
use rulespace_sweep::Results;

use crate::support::{MockSweep, create_directory, read_text};

#[test]
fn majorities_ties_means_and_weights() {
    let script = |rule, seed| match (rule, seed) {
        (0, 5) => (Named("slow"), ["1", ""]),
        (0, _) => (Named("fast"), ["2", ""]),
        (1, 5) => (Named("fast"), ["-1", "1"]),
        (1, 6) => (Named("slow"), ["1", "2"]),
        (1, _) => (Failed, ["", ""]),
        (2, 5) => (Named("fast"), ["0.5", "3"]),
        (2, _) => (Failed, ["", ""]),
        _ => (Unlabelled, ["", "4"]),
    };
    let model = MockSweep { script: Some(script), ..MockSweep::new(4, 3) };
    let directory = model.with_sweep(|sweep| sweep.varied.clear()).run_to_completion();
    assert_eq!(
        read_text(&directory, "rules.csv"),
        "rule,number,outcome,agreement,tie,second_outcome,runs,slow_runs,fast_runs,failed_runs,speed,spin,odd\n\
         r0,0,fast,0.666667,false,slow,3,1,2,0,1.66667,,false\n\
         r1,1,slow,0.333333,true,fast,3,1,1,1,0,1.5,true\n\
         r2,2,failed,0.666667,false,fast,3,0,1,2,0.5,3,false\n\
         r3,3,,1,false,,3,0,0,0,,4,true\n"
    );
    assert_eq!(
        read_text(&directory, "summary.csv"),
        "outcome,rules,share,share_low,share_high,weighted_share\n\
         slow,1,0.25,,,0.2\n\
         fast,1,0.25,,,0.1\n\
         failed,1,0.25,,,0.3\n\
         ,1,0.25,,,0.4\n"
    );
}

#[test]
fn a_second_outcome_needs_a_quarter_of_the_runs_and_ties_follow_their_order() {
    // Rule k has k fast runs of 8.
    let script = |rule, seed| (Named(if seed < 5 + rule { "fast" } else { "slow" }), ["", ""]);
    let model = MockSweep { script: Some(script), ..MockSweep::new(5, 8) }
        .with_sweep(|sweep| sweep.varied.clear());
    let directory = model
        .with_sweep(|sweep| sweep.tie_order = vec!["fast".into(), "slow".into()])
        .run_to_completion();
    let table = read_text(&directory, "rules.csv");
    let cells =
        table.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()[2..6].join(" "));
    assert_eq!(
        cells.collect::<Vec<_>>(),
        [
            "slow 1 false ",
            "slow 0.875 false ",
            "slow 0.75 false fast",
            "slow 0.625 false fast",
            "fast 0.5 true slow"
        ]
    );
    let summary = Results::open(directory.path()).unwrap().summary().unwrap();
    assert_eq!((summary[0].rules, summary[1].rules), (4, 1));
}

#[test]
fn rows_go_by_rule_then_point_then_seed() {
    let model =
        MockSweep { script: Some(|_, _| (Named("slow"), ["1", ""])), ..MockSweep::new(2, 2) };
    let directory = model.run_to_completion();
    let mut expected = String::from("rule,seed,outcome,speed,spin,friction,shares\n");
    for rule in ["r0", "r1"] {
        for point in [r#"0.9,"1,2""#, r#"0.9,"""even""""#, r#"1,"1,2""#, r#"1,"""even""""#] {
            expected += &format!("{rule},5,slow,1,,{point}\n{rule},6,slow,1,,{point}\n");
        }
    }
    assert_eq!(read_text(&directory, "runs.csv"), expected);

    let summary = Results::open(directory.path()).unwrap().summary().unwrap();
    assert_eq!(summary.len(), 8);
    assert_eq!((summary[2].outcome.as_str(), summary[2].rules), ("slow", 2));
    assert_eq!(summary[2].varied, ["0.9", "\"even\""]);
}

/// The expected bounds solve n (share - p)² = 1.96² p (1 - p) for p.
#[test]
fn sampled_shares_have_wilson_intervals() {
    let slow_below_81 = |rule, _| (Named(if rule < 81 { "slow" } else { "fast" }), ["", ""]);
    let sample = |rules| {
        let model = MockSweep { script: Some(slow_below_81), ..MockSweep::new(rules, 1) };
        model
            .with_sweep(|sweep| sweep.rules.sampled_from = Some("3044".into()))
            .run_in(create_directory().path())
            .unwrap()
    };
    let (large, small) = (sample(263), sample(20));
    let (low, high) = large[0].interval.unwrap();
    assert!((low - 0.2553).abs() < 5e-5 && (high - 0.3662).abs() < 5e-5);
    assert_eq!(small[0].interval, Some((0.838875, 1.0)));
    assert_eq!(small[1].interval, Some((0.0, 0.161125)));
    // Only the first hundred model rules have a class size.
    assert_eq!((large[0].weighted_share, small[0].weighted_share), (None, Some(1.0)));
}
