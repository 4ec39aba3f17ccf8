//! Standardised measurements, and the distance between two rows.

use super::column::Column;

/// The bound on a z-score, so that no single measurement decides a distance.
const MAX_Z_SCORE: f64 = 3.0;
/// The squared difference between an empty cell and a value: that of one standard deviation.
const EMPTY_CELL_PENALTY: f32 = 1.0;

/// For each row, the z-scores of the signed square roots of its measurements. NaN is an empty cell.
///
/// The root compresses heavy tails and, unlike a logarithm, needs no unit or offset.
pub(super) struct Features {
    /// Row by row.
    scores: Vec<f32>,
    dimension: usize,
}

impl Features {
    /// Standardises `columns`, leaving out those that have the same cell in every row.
    pub fn new<'a>(columns: impl Iterator<Item = &'a Column>, row_count: usize) -> Self {
        let get_root = |column: &Column, row| {
            column.get_number(row).map(|value| value.abs().sqrt().copysign(value))
        };
        let is_varying = |column: &&Column| {
            (1..row_count).any(|row| column.get_number(row) != column.get_number(0))
        };
        let summarise = |column| {
            let roots = (0..row_count).filter_map(|row| get_root(column, row));
            let count = roots.clone().count() as f64;
            let mean = roots.clone().sum::<f64>() / count;
            let variance = roots.map(|root| (root - mean) * (root - mean)).sum::<f64>() / count;
            let values = || (0..row_count).filter_map(|row| column.get_number(row));
            // Rounding can give equal values a variance above zero.
            let has_spread = values().zip(values().skip(1)).any(|(a, b)| a != b);
            (column, mean, if has_spread { variance.sqrt().recip() } else { 0.0 })
        };
        let columns: Vec<_> = columns.filter(is_varying).map(summarise).collect();
        let mut scores = Vec::with_capacity(row_count * columns.len());
        for row in 0..row_count {
            scores.extend(columns.iter().map(|&(column, mean, scale)| {
                let score = get_root(column, row).map_or(f64::NAN, |root| (root - mean) * scale);
                score.clamp(-MAX_Z_SCORE, MAX_Z_SCORE) as f32
            }));
        }
        Self { scores, dimension: columns.len() }
    }

    /// Returns the mean squared difference between two rows. Two empty cells are equal.
    pub fn compute_squared_distance(&self, row: usize, other_row: usize) -> f32 {
        let pairs = self.get_scores(row).iter().zip(self.get_scores(other_row));
        let squares = pairs.map(|(a, b)| match (a - b) * (a - b) {
            square if square.is_nan() => EMPTY_CELL_PENALTY * f32::from(a.is_nan() != b.is_nan()),
            square => square,
        });
        squares.fold(0.0, |sum, square| sum + square) / self.dimension.max(1) as f32
    }

    /// Whether the row has a measurement. One whose runs all failed has none.
    pub fn is_measured(&self, row: usize) -> bool {
        self.dimension == 0 || self.get_scores(row).iter().any(|score| !score.is_nan())
    }

    fn get_scores(&self, row: usize) -> &[f32] {
        &self.scores[row * self.dimension..][..self.dimension]
    }
}
