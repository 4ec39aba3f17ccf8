//! Constructors and proptest strategies that the tests share.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rulespace_automata::*;

pub fn create_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn create_torus(width: u64, height: u64) -> Shape {
    Shape::new(width, height, Boundary::Torus).unwrap()
}

pub fn create_soup(rule: &str, shape: Shape, seed: u64) -> LifeWorld {
    let cells = Grid::from_seed(shape, 0.5, seed).unwrap();
    LifeWorld::new(rule.parse().unwrap(), &cells, None, Level::new())
}

pub fn load_pattern(rule: &str, text: &str, shape: Shape) -> LifeWorld {
    let pattern = Pattern::parse(text).unwrap();
    pattern.create_life_world(rule.parse().unwrap(), shape, false, Level::new()).unwrap()
}

/// Loads a file that names its own rule and world.
pub fn load_world(text: &str) -> LifeWorld {
    let pattern = Pattern::parse(text).unwrap();
    load_pattern(&pattern.rule.unwrap().to_string(), text, pattern.shape.unwrap())
}

pub fn any_rule() -> impl Strategy<Value = LifeRule> {
    (0..1u32 << 18).prop_map(|number| LifeRule::from_number(number).unwrap())
}

/// Soups with both boundaries, whose widths are often tiny or near a multiple of the word size.
pub fn any_grid(max_height: u64) -> impl Strategy<Value = Grid> {
    let width = prop_oneof![1..6u64, 55..67u64, 114..131u64, 1..260u64];
    let boundary = prop_oneof![Just(Boundary::Torus), Just(Boundary::Walls)];
    (width, 1..=max_height, boundary, 0.0..=1.0, any::<u64>()).prop_map(
        |(width, height, boundary, density, seed)| {
            Grid::from_seed(Shape::new(width, height, boundary).unwrap(), density, seed).unwrap()
        },
    )
}

/// First- and second-order worlds.
pub fn any_world() -> impl Strategy<Value = LifeWorld> {
    (any_rule(), any_grid(22), any::<Option<u64>>()).prop_map(|(rule, cells, seed)| {
        let previous = seed.map(|seed| Grid::from_seed(cells.shape(), 0.5, seed).unwrap());
        LifeWorld::new(rule, &cells, previous.as_ref(), Level::new())
    })
}
