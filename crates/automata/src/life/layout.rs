//! The memory layout of a world's cells.
//!
//! A world is split into columns slightly narrower than a word. The remaining bits at both ends,
//! the halo, copy the adjacent columns' cells, so that a shift finds a cell's horizontal
//! neighbours. Each step invalidates one more bit of the halo, which is refreshed when none is left.
//!
//! Each column is split into four bands of rows, one per vector lane. The bands overlap where the
//! height is not a multiple of four, so any size runs on the same code.

use crate::grid::{Boundary, Grid, Shape};

pub(super) const LANES: usize = 4;
/// Leaves a halo of three bits.
const MAX_COLUMN_WIDTH: usize = 58;

/// The same row of each band.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Lanes(pub [u64; LANES]);

/// The order of a world's words: column after column, each from top to bottom.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub shape: Shape,
    pub columns: Vec<Column>,
    /// The width of the halo on each side, in bits.
    pub halo: u32,
    /// Rows in a band.
    pub height: usize,
    /// The first row of each band.
    starts: [usize; LANES],
    /// The rows above the bands, and those below.
    pub ghost_rows: [GhostRow; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Column {
    left: usize,
    pub width: u32,
    /// The mask of its own cells.
    pub interior: u64,
    /// The mask of the bits that are not outside a wall.
    pub domain: u64,
    /// The columns to the west and east.
    pub adjacent: [Option<usize>; 2],
}

/// The row just outside each band, which a neighbouring lane holds.
#[derive(Clone, Debug)]
pub(super) struct GhostRow {
    /// That lane's row for bands inside the world, and for a band at its edge.
    pub rows: [usize; 2],
    /// The lanes of each of those two cases. A band against a wall is in neither.
    pub masks: [Lanes; 2],
}

impl Layout {
    pub fn new(shape: Shape) -> Self {
        let count = shape.width.div_ceil(MAX_COLUMN_WIDTH);
        let halo = ((64 - shape.width.div_ceil(count)) / 2).min(shape.width / count) as u32;
        let left = |index: usize| index * (shape.width / count) + index.min(shape.width % count);
        let column = |index| {
            let width = (left(index + 1) - left(index)) as u32;
            let adjacent @ [west, east] = shape.get_adjacent(index, count);
            let (from, until) = (u64::MAX << halo, u64::MAX >> (64 - halo - width));
            let domain = west.map_or(from, |_| u64::MAX) & east.map_or(until, |_| u64::MAX);
            Column { left: left(index), width, interior: from & until, domain, adjacent }
        };

        let stride = shape.height / LANES;
        let height = shape.height - (LANES - 1) * stride;
        let starts = std::array::from_fn(|lane| lane * stride);
        let ghost_row = |rows, edge_start| {
            let at_edge = starts.map(|start| if start == edge_start { u64::MAX } else { 0 });
            let wrapping = if shape.boundary == Boundary::Torus { at_edge } else { [0; LANES] };
            GhostRow { rows, masks: [Lanes(at_edge.map(|lane| !lane)), Lanes(wrapping)] }
        };
        // Under four rows the stride is 0, and every band is the whole world.
        let ghost_rows = [
            ghost_row([stride.max(1) - 1, height - 1], 0),
            ghost_row([height - stride.max(1), 0], starts[LANES - 1]),
        ];
        Self { shape, columns: (0..count).map(column).collect(), halo, height, starts, ghost_rows }
    }

    /// Returns a grid's words, with empty halos.
    pub fn pack(&self, grid: &Grid) -> Vec<Lanes> {
        let mut packed = Vec::with_capacity(self.columns.len() * self.height);
        for column in &self.columns {
            let word = |y| {
                let [low, high] =
                    self.get_word_indices(column, y).map(|index| u128::from(grid.words[index]));
                (((high << 64 | low) >> (column.left % 64)) as u64) << self.halo & column.interior
            };
            packed.extend(
                (0..self.height).map(|row| Lanes(self.starts.map(|start| word(start + row)))),
            );
        }
        packed
    }

    pub fn unpack(&self, packed: &[Lanes]) -> Grid {
        let mut grid = Grid::empty(self.shape);
        for (column, rows) in self.columns.iter().zip(packed.chunks(self.height)) {
            for (row, lanes) in rows.iter().enumerate() {
                for (start, word) in self.starts.into_iter().zip(lanes.0) {
                    let cells =
                        u128::from((word & column.interior) >> self.halo) << (column.left % 64);
                    let [low, high] = self.get_word_indices(column, start + row);
                    grid.words[low] |= cells as u64;
                    grid.words[high] |= (cells >> 64) as u64;
                }
            }
        }
        grid
    }

    /// Yields the words without their halos.
    #[inline(always)]
    pub fn iter_interior(&self, packed: &[Lanes]) -> impl Iterator<Item = [u64; LANES]> {
        let columns = self.columns.iter().zip(packed.chunks(self.height));
        columns.flat_map(|(column, rows)| rows.iter().map(|row| row.0.map(|w| w & column.interior)))
    }

    /// Whether two generations have the same cells. Their halos may differ.
    pub fn is_equal(&self, first: &[Lanes], second: &[Lanes]) -> bool {
        self.iter_interior(first).eq(self.iter_interior(second))
    }

    /// Returns the indices of the grid words that hold a column's first and last cell in a row.
    fn get_word_indices(&self, column: &Column, y: usize) -> [usize; 2] {
        let ends = [column.left, column.left + column.width as usize - 1];
        ends.map(|x| y * self.shape.get_words_per_row() + x / 64)
    }
}
