use proptest::prelude::*;
use rulespace_automata::*;

use crate::support::*;

/// Looks cells up one at a time, past the edges too.
fn create_lookup(grid: &Grid) -> impl Fn(usize, usize, [isize; 2]) -> bool + use<> {
    let (bytes, shape) = (grid.to_bytes(), grid.shape());
    let [width, height] = shape.get_size().map(|side| side as isize);
    move |x, y, [dx, dy]| {
        let (x, y) = (x as isize + dx, y as isize + dy);
        let inside = (0..width).contains(&x) && (0..height).contains(&y);
        (inside || shape.boundary() == Boundary::Torus)
            && bytes[(y.rem_euclid(height) * width + x.rem_euclid(width)) as usize] == 1
    }
}

fn compute_reference_step(rule: LifeRule, current: &Grid, previous: Option<&Grid>) -> Grid {
    let (cell, earlier) = (create_lookup(current), previous.map(create_lookup));
    Grid::from_fn(current.shape(), |x, y| {
        let neighbours = (0..9).filter(|&i| i != 4 && cell(x, y, [i % 3 - 1, i / 3 - 1])).count();
        let bit = neighbours + if cell(x, y, [0, 0]) { 9 } else { 0 };
        (rule.number() >> bit & 1 == 1) ^ earlier.as_ref().is_some_and(|cell| cell(x, y, [0, 0]))
    })
}

fn get_levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::fallback()];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        levels.extend(best.as_avx2().map(Level::Avx2));
        levels.extend(best.as_sse4_2().map(Level::Sse4_2));
    }
    levels
}

proptest! {
    #![proptest_config(create_config(400))]

    #[test]
    fn every_level_equals_the_reference(start in any_world(), first in 0..12u64, second in 0..12u64) {
        let (mut current, mut previous) = (start.to_grid(), start.to_previous_grid());
        for _ in 0..first + second {
            let next = compute_reference_step(start.rule(), &current, previous.as_ref());
            previous = previous.map(|_| current.clone());
            current = next;
        }
        for level in get_levels() {
            let mut world = LifeWorld::new(start.rule(), &start.to_grid(), start.to_previous_grid().as_ref(), level);
            world.advance(first);
            world.advance(second);
            prop_assert_eq!((&world.to_grid(), &world.to_previous_grid()), (&current, &previous));
        }
    }

    #[test]
    fn skipping_periods_gives_the_same_cells(mut world in any_world(), step_counts: [u8; 4]) {
        let mut expected = world.clone();
        for step_count in step_counts {
            world.advance(step_count.into());
            for _ in 0..step_count {
                // A new world has seen no cycle, and so skips nothing.
                let (cells, previous) = (expected.to_grid(), expected.to_previous_grid());
                expected = LifeWorld::new(world.rule(), &cells, previous.as_ref(), Level::new());
                expected.advance(1);
            }
            prop_assert_eq!(world.to_grid(), expected.to_grid());
        }
    }

    #[test]
    fn second_order_runs_reverse(world in any_world(), step_count in 0..300u64) {
        let (rule, start) = (world.rule(), world.to_grid());
        let previous = world.to_previous_grid().unwrap_or(Grid::empty(start.shape()));
        let mut forward = LifeWorld::new(rule, &start, Some(&previous), Level::new());
        forward.advance(step_count);
        let mut backward = LifeWorld::new(rule, &forward.to_previous_grid().unwrap(), Some(&forward.to_grid()), Level::new());
        backward.advance(step_count);
        prop_assert_eq!((backward.to_grid(), backward.to_previous_grid()), (previous, Some(start)));
    }

    #[test]
    fn elementary_worlds_and_their_histories_equal_the_reference(number: u8, mut row in any_grid(1)) {
        let mut world = ElementaryWorld::new(ElementaryRule(number), &row).unwrap();
        let (history, mut expected) = (world.compute_history(9).unwrap(), Vec::new());
        for _ in 0..9 {
            expected.extend(row.to_bytes());
            let cell = create_lookup(&row);
            row = Grid::from_fn(row.shape(), |x, _| {
                let input = (-1..=1).fold(0, |input, dx| 2 * input + u8::from(cell(x, 0, [dx, 0])));
                number >> input & 1 == 1
            });
        }
        world.advance(9);
        prop_assert_eq!((history.to_bytes(), world.to_grid()), (expected, row));
    }
}

#[test]
fn methuselahs_settle_as_published() {
    // Sides leave room for the escaping gliders.
    for (cells, side, generation, population) in [
        ("b2o$2o$bo!", 640, 1103, 116),
        ("bo$3bo$2o2b3o!", 2700, 5206, 633),
        ("6bo$2o$bo3b3o!", 64, 130, 0),
    ] {
        let mut world = load_pattern("life", cells, create_torus(side, side));
        world.advance(generation - 1);
        assert_ne!(world.to_grid().count_live_cells(), population);
        for _ in 0..8 {
            world.advance(1);
            assert_eq!(world.to_grid().count_live_cells(), population);
        }
    }
}

#[test]
fn soups_have_the_requested_density() {
    let population = |density| Grid::from_seed(Shape::LIFE, density, 3).unwrap().count_live_cells();
    assert_eq!((population(0.0), population(1.0)), (0, 10_000));
    assert!(population(0.2).abs_diff(2000) < 160);
    let message = Grid::from_seed(Shape::LIFE, f64::NAN, 0).unwrap_err().to_string();
    assert_eq!(message, "density: expected a value between 0 and 1, got NaN");
}

#[test]
fn invalid_sizes_are_refused() {
    for (width, height) in [(0, 5), (u64::MAX, u64::MAX), (20_000, 20_000)] {
        assert_eq!(
            Shape::new(width, height, Boundary::Torus),
            Err(WorldError::Size(width, height))
        );
    }
    let error = ElementaryWorld::new(ElementaryRule(30), &Grid::empty(Shape::LIFE)).unwrap_err();
    assert_eq!(error.to_string(), "size: expected 1 row for an elementary world, got 100");
}

#[test]
fn a_glider_on_a_torus_is_advanced_by_whole_periods() {
    let mut world = load_pattern("life", "bo$2bo$3o!", create_torus(37, 37));
    let start = world.to_grid();
    world.advance(4 * 37 * 1_000_000_000_000);
    assert_eq!(world.to_grid(), start);
}
