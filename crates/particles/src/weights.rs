//! The interaction matrix.

/// A square matrix: entry `(a, b)` scales the force on colour `a` from colour `b`. Positive repels.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    colours: usize,
    entries: Vec<f32>,
}

impl Weights {
    /// Builds the matrix from a function of row and column.
    pub fn from_fn(colours: usize, get_weight: impl Fn(usize, usize) -> f32) -> Self {
        let get_entry = |index| get_weight(index / colours, index % colours);
        Self { colours, entries: (0..colours * colours).map(get_entry).collect() }
    }

    /// The number of rows.
    pub fn colours(&self) -> usize {
        self.colours
    }

    /// Returns the largest absolute value among the entries.
    pub fn get_max_magnitude(&self) -> f32 {
        self.entries.iter().fold(0.0, |max, weight| weight.abs().max(max))
    }

    /// Whether all entries are equal.
    pub(crate) fn is_uniform(&self) -> bool {
        self.entries.iter().all(|&entry| entry == self.entries[0])
    }

    /// Returns the weight of the force on colour `row` from colour `column`.
    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f32 {
        self.entries[row * self.colours + column]
    }
}
