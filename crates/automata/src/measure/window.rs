//! Activity, input entropy and damage spreading over the last steps of a run.

use crate::grid::Grid;
use crate::kernel::Kernel;

const SAMPLE_COUNT: u64 = 24;

/// The length of a window, and the perturbation whose spread it measures.
pub struct WindowParameters {
    /// A multiple of [`SAMPLE_COUNT`]. Most short periods divide it.
    pub step_count: u64,
    /// The distance between the cells flipped in one replica.
    pub spacing: usize,
    /// The number of perturbed copies of the world.
    pub replicas: usize,
}

/// Accumulates the samples of a window. Each sample needs two consecutive generations.
pub struct Window<K> {
    pub next_step: u64,
    parameters: WindowParameters,
    first: Option<K>,
    previous_cells: Option<Grid>,
    replicas: Vec<K>,
    totals: Totals,
}

#[derive(Default)]
struct Totals {
    flips: usize,
    changes: u64,
    damage: u64,
    entropies: Vec<f64>,
}

impl<K: Kernel> Window<K> {
    pub fn new(parameters: WindowParameters, next_step: u64) -> Self {
        let (first, previous_cells, replicas, totals) = Default::default();
        Self { next_step, parameters, first, previous_cells, replicas, totals }
    }

    /// Takes in the state at `next_step`.
    pub fn add_sample(&mut self, state: &K) {
        let (cells, interval) = (state.to_grid(), self.parameters.step_count / SAMPLE_COUNT);
        if self.first.is_none() {
            self.first = Some(state.clone());
            (0..self.parameters.replicas).for_each(|i| self.add_replica(state, cells.clone(), i));
        } else if let Some(previous) = self.previous_cells.take() {
            self.totals.changes += cells.count_differences(&previous);
            let area = cells.shape.get_area() as f64;
            self.totals.entropies.push(compute_entropy(state.count_inputs(&cells), area));
            for replica in &mut self.replicas {
                replica.advance(interval);
                self.totals.damage += cells.count_differences(&replica.to_grid());
            }
        } else {
            (self.previous_cells, self.next_step) = (Some(cells), self.next_step + 1);
            return;
        }
        self.next_step += interval - 1;
    }

    /// Adds a copy with evenly spaced cells flipped, at an offset that depends on `index`.
    fn add_replica(&mut self, state: &K, mut cells: Grid, index: usize) {
        let WindowParameters { spacing, replicas, .. } = self.parameters;
        let [columns, rows] = cells.shape.get_size().map(|side| {
            let count = (side / spacing).max(1);
            let offset = (2 * index + 1) * (side / count) / (2 * replicas);
            (0..count).map(move |i| i * side / count + offset)
        });
        self.totals.flips += columns.len() * rows.len();
        rows.for_each(|y| columns.clone().for_each(|x| cells.flip([x, y])));
        self.replicas.push_mut(state.clone()).set_cells(cells);
    }

    /// Returns the first state; and activity, input entropy, its variance and damage.
    pub fn finish(self) -> Option<(K, [f64; 4])> {
        let Totals { flips, changes, damage, entropies } = self.totals;
        let (first, base, samples) = (self.first?, *entropies.first()?, SAMPLE_COUNT as f64);
        // Relative to the first sample, a constant entropy has a variance of exactly zero.
        let offsets = || entropies.iter().map(|entropy| entropy - base);
        let mean = offsets().sum::<f64>() / samples;
        let variance = offsets().map(|x| (x - mean) * (x - mean)).sum::<f64>() / samples;
        let area = first.to_grid().shape.get_area() as f64;
        let activity = changes as f64 / (samples * area);
        let damage = damage as f64 / (samples * flips as f64);
        Some((first, [activity, base + mean, variance, damage]))
    }
}

/// Computes Shannon entropy in bits. Sorting gives a rule and its inverse the same rounding.
fn compute_entropy(mut counts: Vec<u64>, total: f64) -> f64 {
    counts.sort_unstable();
    let probabilities = counts.into_iter().filter(|&n| n > 0).map(|n| n as f64 / total);
    probabilities.fold(0.0, |sum, p| sum - p * libm::log2(p))
}
