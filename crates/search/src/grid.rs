//! The cells of an archive.

use crate::parameters::SearchParameters;

/// A fitted range extends past each extreme by this share of its distance from the median.
const RANGE_MARGIN: f64 = 0.75;

/// Equal bins on each descriptor. The first and last bins also hold all values beyond the range.
#[derive(Clone, Debug, PartialEq)]
pub struct Grid {
    ranges: Vec<[f64; 2]>,
    bin_count: usize,
}

impl Grid {
    /// Takes the given ranges, and fits each other one to the values that `list_values` returns.
    pub(crate) fn fit(
        parameters: &SearchParameters,
        list_values: impl Fn(usize) -> Vec<f64>,
    ) -> Self {
        let ranges = parameters.descriptors.iter().enumerate().map(|(axis, descriptor)| {
            descriptor.range.unwrap_or_else(|| fit_range(list_values(axis)))
        });
        Self { ranges: ranges.collect(), bin_count: parameters.bin_count }
    }

    /// Returns the number of cells.
    pub fn count_cells(&self) -> usize {
        self.bin_count.pow(self.ranges.len() as u32)
    }

    /// Returns the index of the cell that holds these descriptors.
    pub(crate) fn find_cell(&self, descriptors: impl IntoIterator<Item = f64>) -> usize {
        descriptors.into_iter().zip(&self.ranges).fold(0, |cell, (value, [low, high])| {
            let bin = ((value - low) / (high - low) * self.bin_count as f64) as usize;
            cell * self.bin_count + bin.min(self.bin_count - 1)
        })
    }

    /// Returns the cell's bin on `axis`, from 0, and that bin's bounds.
    pub fn get_bin(&self, cell: usize, axis: usize) -> (usize, [f64; 2]) {
        let stride = self.bin_count.pow((self.ranges.len() - 1 - axis) as u32);
        let (bin, [low, high]) = (cell / stride % self.bin_count, self.ranges[axis]);
        (bin, [bin, bin + 1].map(|edge| low + (high - low) * edge as f64 / self.bin_count as f64))
    }
}

/// Values that are all at least 0, or at most 1, are taken to have that bound.
fn fit_range(mut values: Vec<f64>) -> [f64; 2] {
    values.sort_by(f64::total_cmp);
    let [min, .., max] = values[..] else { return [0.0, 1.0] };
    let median = values[values.len() / 2];
    let [low, high] = [min, max].map(|extreme| extreme + RANGE_MARGIN * (extreme - median));
    let low = if min >= 0.0 { low.max(0.0) } else { low };
    let high = if max <= 1.0 { high.min(1.0) } else { high };
    if low < high { [low, high] } else { [min.min(0.0), (2.0 * max).max(1.0)] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fitted_ranges_have_known_values() {
        assert_eq!(fit_range(vec![6.0, 10.0, 18.0]), [3.0, 24.0]);
        assert_eq!(fit_range(vec![0.1, 0.5, 0.9]), [0.0, 1.0]);
        assert_eq!(fit_range(vec![-4.0, 0.0, 4.0]), [-7.0, 7.0]);
        assert_eq!(fit_range(vec![0.0; 5]), [0.0, 1.0]);
        assert_eq!(fit_range(vec![200.0; 5]), [0.0, 400.0]);
    }

    #[test]
    fn outer_bins_hold_values_beyond_the_range() {
        let grid = Grid { ranges: vec![[0.0, 1.0], [10.0, 18.0]], bin_count: 4 };
        let cells = [[-5.0, 9.0], [0.25, 15.0], [1.0, 99.0]].map(|it| grid.find_cell(it));
        assert_eq!(cells, [0, 6, 15]);
        assert_eq!([0, 1].map(|axis| grid.get_bin(6, axis)), [(1, [0.25, 0.5]), (2, [14.0, 16.0])]);
    }
}
