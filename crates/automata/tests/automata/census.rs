use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use rulespace_automata::*;
use rulespace_core::{CpuStepper, Stopped};

use crate::support::*;

fn run_census(mut world: LifeWorld, max_step_count: u64) -> CensusResult {
    take_census(&mut CpuStepper::default(), &mut world, max_step_count).unwrap().unwrap()
}

fn get_counts(result: &CensusResult) -> Vec<(&str, u64)> {
    result.species.iter().map(|(species, count)| (&*species.name, *count)).collect()
}

const PULSAR: &str = "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$\
                      o4bobo4bo$o4bobo4bo2$2b3o3b3o!";
const CIS_QUEEN_BEE_SHUTTLE: &str = "9bo$7bobo$6bobo$2o3bo2bo11b2o$2o4bobo11b2o$7bobo$9bo!";

#[test]
fn known_objects_get_their_apgcodes_in_every_phase() {
    for (cells, name, count) in [
        ("2ob2o$2ob2o!", "xs4_33", 2),
        ("2b3o2$o5bo$o5bo$o5bo2$2b3o!", "xp2_7", 4),
        ("b2o$o2bo$b2o!", "xs6_696", 1),
        ("2o$o2bo$2b2o!", "xs6_39c", 1),
        ("2o$2o2$4o$o2bo!", "xs10_32qr", 1),
        ("2o$2o$2b2o$2b2o!", "xp2_318c", 1),
        ("bo$2bo$3o!", "xq4_153", 1),
        ("bo2bo$o$o3bo$4o!", "xq4_6frc", 1),
        ("3b2o$bo4bo$o$o5bo$6o!", "xq4_27deee6", 1),
        ("10o!", "xp15_4r4z4r4", 1),
        (PULSAR, "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", 1),
        (CIS_QUEEN_BEE_SHUTTLE, "xp30_w33z8kqrqk8zzzw33", 1),
    ] {
        let mut world = load_pattern("life", cells, create_torus(37, 37));
        for _ in 0..30 {
            let result = run_census(world.clone(), 1000);
            assert_eq!((get_counts(&result), result.unidentified), (vec![(name, count)], 0));
            world.advance(1);
        }
    }
}

#[test]
fn a_glider_is_described_and_counted_across_the_edges() {
    let mut world = load_pattern("life", "bo$2bo$3o!", create_torus(12, 12));
    let glider = Species {
        name: "xq4_153".into(),
        kind: ObjectKind::Spaceship,
        size: 5,
        period: 4,
        speed: 0.25,
    };
    for _ in 0..48 {
        assert_eq!(run_census(world.clone(), 100).species, [(glider.clone(), 1)]);
        world.advance(1);
    }
}

#[test]
fn specimens_and_names_round_trip() {
    let mut species_count = 0;
    for text in
        ["life", "2x2", "daynight", "morley", "B0123478/S01234678", "B012678/S04", "B01348/S34"]
    {
        let rule = text.parse().unwrap();
        for (species, _) in run_census(create_soup(text, create_torus(200, 200), 1), 20_000).species
        {
            assert_eq!(Species::from_name(rule, &species.name).as_ref(), Some(&species));
            let specimen = species.create_specimen(rule).unwrap();
            let world = load_world(&specimen.to_rle());
            assert_eq!(run_census(world, 20_000).species, [(species, 1)], "{text}");
            species_count += 1;
        }
    }
    assert!(species_count > 40, "{species_count}");
    assert_eq!(Species::from_name("life".parse().unwrap(), "xs4_3y"), None);
}

#[test]
fn worlds_without_countable_objects_are_reported() {
    assert_eq!(run_census(create_soup("seeds", Shape::LIFE, 0), 1000), CensusResult::default());
    assert_eq!(run_census(create_soup("life", Shape::LIFE, 0), 50), CensusResult::default());
    assert_eq!(run_census(create_soup("maze", Shape::LIFE, 0), 1000).huge, 1);
    let early = run_census(load_pattern("life", "bo$2bo$3o!", Shape::LIFE), 10);
    assert_eq!((early.is_settled, get_counts(&early)), (true, vec![("xq4_153", 1)]));
}

#[test]
fn life_leaves_the_published_ash() {
    const WORLD_COUNT: u64 = 6;
    let (mut totals, mut population) = (BTreeMap::new(), 0);
    for seed in 0..WORLD_COUNT {
        let mut world = create_soup("life", create_torus(896, 896), seed);
        let result = take_census(&mut CpuStepper::default(), &mut world, 100_000).unwrap().unwrap();
        assert!(result.is_settled && world.get_generation() < 100_000);
        assert_eq!(result.huge + result.unidentified, 0);
        population += world.to_grid().count_live_cells();
        for (species, count) in result.species {
            *totals.entry(species.name).or_insert(0.0) += count as f64;
        }
    }
    assert!((population as f64 / (WORLD_COUNT * 896 * 896) as f64 - 0.0287).abs() < 0.0005);
    let total: f64 = totals.values().sum();
    for (name, percent) in [
        ("xp2_7", 32.8),
        ("xs4_33", 32.4),
        ("xs6_696", 19.1),
        ("xs7_2596", 6.0),
        ("xs5_253", 5.5),
        ("xs4_252", 1.2),
        ("xs8_6996", 1.2),
        ("xs6_356", 0.8),
    ] {
        assert!((100.0 * totals[name] / total - percent).abs() < 1.0, "{name}");
    }
}

#[test]
fn a_census_can_be_stopped_and_checks_its_arguments() {
    let (mut world, stop) = (create_soup("life", Shape::LIFE, 0), AtomicBool::new(true));
    assert_eq!(take_census(&mut CpuStepper::new(&stop), &mut world, 1000), Err(Stopped));
    let cells = world.to_grid();
    let mut world = LifeWorld::new(world.rule(), &cells, Some(&cells), Level::new());
    let error = take_census(&mut CpuStepper::default(), &mut world, 1000).unwrap().unwrap_err();
    assert!(error.to_string().contains("needs a first-order rule"), "{error}");
}
