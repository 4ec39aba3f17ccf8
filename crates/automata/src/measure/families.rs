//! The columns of each family.

use super::observer::{Family, MeasurementObserver};
use super::window::WindowParameters;
use crate::elementary::ElementaryKernel;
use crate::kernel::Kernel;
use crate::life::LifeKernel;
use crate::objects::SpaceshipSearch;

/// Measures a Life-like world, giving the values of [`LIFE_COLUMNS`].
pub type LifeObserver = MeasurementObserver<LifeKernel>;
/// Measures an elementary world, giving the values of [`ELEMENTARY_COLUMNS`].
pub type ElementaryObserver = MeasurementObserver<ElementaryKernel>;

/// The measurements of a Life-like world, in order.
pub const LIFE_COLUMNS: [&str; 12] = [
    "lambda",
    "density",
    "transient",
    "period",
    "activity",
    "input_entropy",
    "input_entropy_variance",
    "damage",
    "unrest",
    "spaceships",
    "spaceship_speed",
    "spaceship_seen",
];

/// The measurements of an elementary world, in order.
pub const ELEMENTARY_COLUMNS: [&str; 10] = {
    let [a, b, c, d, e, f, g, h, i, ..] = LIFE_COLUMNS;
    [a, b, c, d, e, f, g, h, i, "drift"]
};

/// The longest lag at which a row is compared with shifted copies of itself.
const MAX_LAG: isize = 32;

impl Family for LifeKernel {
    const COLUMNS: &[&str] = &LIFE_COLUMNS;
    const WINDOW: WindowParameters = WindowParameters { step_count: 120, spacing: 25, replicas: 1 };

    fn compute_lambda(&self) -> f64 {
        self.rule.compute_lambda()
    }

    fn create_search(&self) -> Option<SpaceshipSearch> {
        (!self.is_second_order).then(|| SpaceshipSearch::new(self.rule, self.level))
    }

    /// The fraction of cells that differ between the two ends of the window.
    fn compute_unrest(first: Self, last: &Self) -> Vec<f64> {
        let cells = last.to_grid();
        vec![cells.count_differences(&first.to_grid()) as f64 / cells.shape.get_area() as f64]
    }
}

impl Family for ElementaryKernel {
    const COLUMNS: &[&str] = &ELEMENTARY_COLUMNS;
    const WINDOW: WindowParameters =
        WindowParameters { step_count: 480, spacing: 1000, replicas: 8 };

    fn compute_lambda(&self) -> f64 {
        self.rule.compute_lambda()
    }

    fn create_search(&self) -> Option<SpaceshipSearch> {
        None
    }

    /// Over all lags and shifts, the minimum mismatch between the first row and a later one,
    /// relative to that of independent rows; and the velocity of that shift.
    fn compute_unrest(mut kernel: Self, _: &Self) -> Vec<f64> {
        let first = kernel.to_grid();
        let (cells, width) = (first.to_bytes(), first.shape.width);
        let mut best = [f64::INFINITY, 0.0];
        for lag in 1..=MAX_LAG {
            kernel.advance(1);
            let later = kernel.to_grid();
            let (p, q) = (first.compute_density(), later.compute_density());
            let expected = (p * (1.0 - q) + q * (1.0 - p)) * width as f64;
            let doubled = later.to_bytes().repeat(2);
            for shift in (0..=lag).flat_map(|shift| [shift, -shift]) {
                let shifted = &doubled[shift.rem_euclid(width as isize) as usize..];
                let distance: u32 = cells.iter().zip(shifted).map(|(a, b)| u32::from(a ^ b)).sum();
                let mismatch = if distance == 0 { 0.0 } else { f64::from(distance) / expected };
                if mismatch < best[0] {
                    best = [mismatch, shift as f64 / lag as f64];
                }
            }
        }
        best.to_vec()
    }
}
