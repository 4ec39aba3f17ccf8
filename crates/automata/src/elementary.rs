//! Elementary worlds.

use crate::error::WorldError;
use crate::grid::{Grid, Shape};
use crate::kernel::{Kernel, hash_words, match_bit_planes};
use crate::rules::ElementaryRule;
use crate::world::World;

/// One row of cells under an elementary rule, as a ring or between walls.
pub type ElementaryWorld = World<ElementaryKernel>;

/// An elementary rule and its row.
#[derive(Clone, Debug)]
pub struct ElementaryKernel {
    pub(crate) rule: ElementaryRule,
    current: Grid,
    buffer: Grid,
}

impl ElementaryWorld {
    /// Creates a world at generation 0 from a grid of one row.
    pub fn new(rule: ElementaryRule, cells: &Grid) -> Result<Self, WorldError> {
        if cells.shape.height != 1 {
            return Err(WorldError::Rows(cells.shape.height));
        }
        let kernel = ElementaryKernel { rule, current: cells.clone(), buffer: cells.clone() };
        Ok(Self::from_kernel(kernel, cells.shape))
    }

    /// The rule.
    pub fn rule(&self) -> ElementaryRule {
        self.kernel.rule
    }

    /// Computes a space-time diagram of `row_count` rows: the current one, then its successors.
    pub fn compute_history(&self, row_count: u64) -> Result<Grid, WorldError> {
        let Shape { width, boundary, .. } = self.shape();
        let mut history = Grid::empty(Shape::new(width as u64, row_count, boundary)?);
        let mut kernel = self.kernel.clone();
        for row in history.words.chunks_mut(kernel.current.words.len()) {
            row.copy_from_slice(&kernel.current.words);
            kernel.advance(1);
        }
        Ok(history)
    }
}

impl PartialEq for ElementaryKernel {
    fn eq(&self, other: &Self) -> bool {
        self.current == other.current
    }
}

impl Kernel for ElementaryKernel {
    fn advance(&mut self, step_count: u64) {
        let table: [u64; 8] =
            std::array::from_fn(|input| u64::from(self.rule.0 >> input & 1).wrapping_neg());
        let apply_rule = |[left, centre, right]: [u64; 3]| {
            let select = |mask: u64, dead: u64, live: u64| dead ^ (mask & (dead ^ live));
            let pair = |index: usize| select(right, table[index], table[index + 1]);
            select(left, select(centre, pair(0), pair(2)), select(centre, pair(4), pair(6)))
        };
        for _ in 0..step_count {
            let (current, output) = (&self.current, &mut self.buffer.words);
            for (word, &[west, own, east]) in
                output[1..].iter_mut().zip(current.words.array_windows())
            {
                *word = apply_rule([own << 1 | west >> 63, own, own >> 1 | east << 63]);
            }
            for end in [0, output.len() - 1] {
                output[end] = apply_rule(current.get_triples(0, end)) & current.shape.get_mask(end);
            }
            std::mem::swap(&mut self.current, &mut self.buffer);
        }
    }

    fn to_grid(&self) -> Grid {
        self.current.clone()
    }

    fn set_cells(&mut self, cells: Grid) {
        self.current = cells;
    }

    fn compute_hash(&self) -> u64 {
        hash_words(self.current.words.iter().map(|&word| [word, 0, 0, 0]))
    }

    fn count_inputs(&self, cells: &Grid) -> Vec<u64> {
        let mut counts = [0; 8];
        for column in 0..cells.words.len() {
            let [left, centre, right] = cells.get_triples(0, column);
            for (input, count) in counts.iter_mut().enumerate() {
                let matches = match_bit_planes([right, centre, left], input);
                *count += u64::from((matches & cells.shape.get_mask(column)).count_ones());
            }
        }
        counts.to_vec()
    }
}
