use std::collections::HashMap;
use std::sync::atomic::AtomicBool;

use proptest::prelude::*;
use rulespace_automata::*;
use rulespace_core::{CpuStepper, Observer, Simulation, Stopped, observe};

use crate::support::*;

fn measure(world: &mut LifeWorld, step_count: u64) -> Measurements {
    let observer = LifeObserver::new(world, step_count).unwrap();
    observe(&mut CpuStepper::default(), world, observer).unwrap().unwrap()
}

fn classify(mut world: LifeWorld, step_count: u64) -> Option<Outcome> {
    let measured = measure(&mut world, step_count);
    LifeThresholds::default().classify(|name| measured.get(name))
}

#[test]
fn famous_rules_get_their_labels() {
    use Outcome::*;
    for (rule, allowed) in [
        ("life", &[Gliders][..]),
        ("highlife", &[Gliders]),
        ("seeds", &[Chaotic]),
        ("replicator", &[Chaotic]),
        ("maze", &[Frozen, Periodic]),
        ("B/S", &[Dead]),
        ("B012345678/S", &[Periodic]),
        ("B0123478/S01234678", &[Gliders]),
    ] {
        for seed in 0..4 {
            let actual = classify(create_soup(rule, Shape::LIFE, seed), 10_000).unwrap();
            assert!(allowed.contains(&actual), "{rule} is {actual:?}");
        }
    }
}

#[test]
fn labels_describe_the_world_and_not_its_rule() {
    use Outcome::*;
    let inverse_life = "B0123478/S01234678";
    for (rule, density, expected) in
        [("life", 0.01, Dead), ("life", 1.0, Dead), (inverse_life, 0.99, Dead)]
    {
        let cells = Grid::from_seed(Shape::LIFE, density, 0).unwrap();
        let world = LifeWorld::new(rule.parse().unwrap(), &cells, None, Level::new());
        assert_eq!(classify(world, 10_000), Some(expected), "{rule} at {density}");
    }
    for (cells, side, expected) in [
        ("2o$2o!", 100, Frozen),
        ("3o!", 20, Periodic),
        ("10o!", 40, Periodic),
        ("bo$2bo$3o!", 100, Gliders),
        ("bo$2bo$3o!", 6, Gliders),
        // The gliders of the R-pentomino have collided long before the run ends.
        ("b2o$2o$bo!", 100, Gliders),
    ] {
        let world = load_pattern("life", cells, create_torus(side, side));
        assert_eq!(classify(world, 10_000), Some(expected), "{cells}");
    }
}

#[test]
fn a_second_order_world_is_not_dead_in_an_empty_generation() {
    let empty = Grid::empty(Shape::LIFE);
    let soup = Grid::from_seed(Shape::LIFE, 0.5, 0).unwrap();
    for (cells, expected) in [(&soup, Outcome::Periodic), (&empty, Outcome::Dead)] {
        for step_count in [200, 201] {
            let world = LifeWorld::new("B/S".parse().unwrap(), cells, Some(&empty), Level::new());
            assert_eq!(classify(world, step_count), Some(expected));
        }
    }
}

#[test]
fn rows_of_dynamics_version_1_are_classified() {
    for (density, expected) in [(0.0, Outcome::Dead), (0.03, Outcome::Gliders)] {
        let row = [
            ("density", density),
            ("activity", 0.0),
            ("damage", 0.0),
            ("unrest", 0.0),
            ("spaceships", 2.0),
        ];
        let row = HashMap::from(row);
        assert_eq!(
            LifeThresholds::default().classify(|name| row.get(name).copied()),
            Some(expected)
        );
    }
}

#[test]
fn thresholds_serialize_with_their_documented_names() {
    assert_eq!(
        serde_json::to_string(&(LifeThresholds::default(), ElementaryThresholds::default()))
            .unwrap(),
        "[{\"frozen_activity\":0.001,\"short_period\":120.0,\"boiling_unrest\":0.05,\"boiling_damage\":4.0},\
         {\"frozen_activity\":0.001,\"short_period\":120.0,\"ring_damage\":10.0,\"sliding_unrest\":0.001,\"ring_unrest\":0.4}]"
    );
}

#[test]
fn known_periods_and_speeds_are_measured() {
    let measure_soup = |rule| measure(&mut create_soup(rule, Shape::LIFE, 0), 10_000);
    assert_eq!(measure_soup("replicator").get("period"), Some(4092.0));
    assert_eq!(measure_soup("seeds").get("spaceship_speed"), Some(1.0));
    assert_eq!(measure_soup("morley").get("spaceship_speed"), Some(1.0 / 7.0));
    let ship =
        measure(&mut load_pattern("life", "3b2o$bo4bo$o$o5bo$6o!", create_torus(40, 40)), 200);
    assert_eq!([ship.get("period"), ship.get("spaceship_speed")], [Some(80.0), Some(0.5)]);
}

#[test]
fn a_blinker_has_its_analytic_measurements() {
    let measured = measure(&mut load_pattern("life", "3o!", create_torus(10, 10)), 120);
    // Live cells with 1 and 2 neighbours, then dead ones with 0 to 3.
    let entropy: f64 = [0.02f64, 0.01, 0.85, 0.06, 0.04, 0.02].iter().map(|p| -p * p.log2()).sum();
    for (name, expected) in [
        ("density", 0.03),
        ("activity", 0.04),
        ("unrest", 0.0),
        ("input_entropy", entropy),
        ("input_entropy_variance", 0.0),
    ] {
        assert!((measured.get(name).unwrap() - expected).abs() < 1e-12, "{name}");
    }
}

#[test]
fn short_stopped_and_overlong_runs_get_no_label() {
    let world = || create_soup("life", Shape::LIFE, 0);
    assert_eq!([0, 119].map(|steps| classify(world(), steps)), [None, None]);
    assert!(classify(world(), 120).is_some());
    let (observer, stop) = (LifeObserver::new(&world(), 500).unwrap(), AtomicBool::new(true));
    assert_eq!(observe(&mut CpuStepper::new(&stop), &mut world(), observer), Err(Stopped));
    let error = LifeObserver::new(&world(), MAX_STEPS + 1).err().unwrap();
    assert_eq!(error.to_string(), "steps: expected at most 100000000, got 100000001");
}

#[test]
fn elementary_rules_get_their_tabulated_class() {
    let tabulated = |number| match number {
        0 | 8 | 32 | 40 | 128 | 136 | 160 | 168 => 1,
        18 | 22 | 30 | 45 | 60 | 90 | 105 | 122 | 126 | 146 | 150 => 3,
        41 | 54 | 106 | 110 => 4,
        _ => 2,
    };
    let start = Grid::from_seed(Shape::RING, 0.5, 0).unwrap();
    let disagreements: Vec<_> = ElementaryRule::iter_all()
        .filter(|rule| rule.to_canonical() == *rule)
        .map(|rule| {
            let mut world = ElementaryWorld::new(rule, &start).unwrap();
            let observer = ElementaryObserver::new(&world, 10_000).unwrap();
            let Ok(measured) = observe(&mut CpuStepper::default(), &mut world, observer).unwrap();
            let outcome = ElementaryThresholds::default().classify(|name| measured.get(name));
            (rule.0, outcome.unwrap().to_wolfram_class())
        })
        .filter(|&(number, class)| class != tabulated(number))
        .collect();
    assert_eq!(disagreements, [(41, 2), (106, 3)]);
}

proptest! {
    #![proptest_config(create_config(150))]

    #[test]
    fn cycles_and_final_cells_equal_brute_force(mut world in any_world(), steps in 0..400u64) {
        let (mut reference, mut seen, mut cycle) = (world.clone(), HashMap::new(), None);
        for step in 0..=steps {
            reference.advance(step.min(1));
            let earlier = seen.insert((reference.to_grid().to_bytes(), reference.to_previous_grid().map(|b| b.to_bytes())), step);
            cycle = cycle.or(earlier.map(|earlier| (earlier as f64, (step - earlier) as f64)));
        }
        let measured = measure(&mut world, steps);
        prop_assert_eq!(measured.get("transient").zip(measured.get("period")), cycle);
        prop_assert_eq!(world.to_rle(), reference.to_rle());
    }

    #[test]
    fn earlier_steps_do_not_change_measurements(mut world in any_world(), steps in 0..400u64) {
        measure(&mut world, steps);
        let mut loaded = load_world(&world.to_rle());
        prop_assert_eq!(measure(&mut world, 250), measure(&mut loaded, 250));
    }

    #[test]
    fn other_samples_do_not_change_measurements(mut world in any_world(), stride in 1..50u64) {
        let expected = measure(&mut world.clone(), 400);
        let mut observer = LifeObserver::new(&world, 400).unwrap();
        while let Some(step) = observer.get_next_sample_step() {
            while world.get_step() < step {
                world.advance(stride.min(step - world.get_step()));
            }
            for mut probe in observer.add_snapshot(&world) {
                let result = observe(&mut CpuStepper::default(), &mut probe.state, probe.observer);
                observer.add_probe_results(vec![result.unwrap()]);
            }
        }
        prop_assert_eq!((observer.finish(), world.get_step()), (expected, 400));
    }

    #[test]
    fn a_rule_and_its_inverse_measure_alike(rule in any_rule(), seed: u64) {
        let cells = Grid::from_seed(create_torus(31, 30), 0.5, seed).unwrap();
        let bytes = cells.to_bytes();
        let inverted = Grid::from_fn(cells.shape(), |x, y| bytes[y * 31 + x] == 0);
        let run = |rule, cells| measure(&mut LifeWorld::new(rule, cells, None, Level::new()), 300);
        let (one, other) = (run(rule, &cells), run(rule.to_inverse(), &inverted));
        prop_assert_eq!(&one.values[2..], &other.values[2..]);
    }
}
