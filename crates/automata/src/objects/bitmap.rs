//! Small patterns, up to translation.

use crate::grid::{Boundary, Shape, iter_set_bits};

/// The longest side of a bitmap: a word, less a cell of growth at each end.
pub(super) const MAX_BITMAP_SIDE: usize = 62;

/// Rows of cells, with no empty margin.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bitmap(pub Vec<u64>);

impl Bitmap {
    pub fn new(rows: Vec<u64>) -> Self {
        let mut bitmap = Self(rows);
        bitmap.trim();
        bitmap
    }

    /// Creates the bitmap of `cells`, unless it is too large or wraps around the torus.
    pub fn from_world(cells: &[[usize; 2]], shape: Shape) -> Option<Self> {
        if cells.len() > MAX_BITMAP_SIDE * MAX_BITMAP_SIDE {
            return None;
        }
        let size = shape.get_size();
        let start = |axis: usize| {
            let mut indices: Vec<usize> = cells.iter().map(|cell| cell[axis]).collect();
            indices.sort_unstable();
            let first = *indices.first()?;
            if shape.boundary == Boundary::Walls {
                return Some(first);
            }
            // On a torus the bitmap starts after its widest gap.
            indices.push(first + size[axis]);
            let widest = indices.windows(2).max_by_key(|pair| pair[1] - pair[0])?;
            (widest[1] - widest[0] > 1).then_some(widest[1] % size[axis])
        };
        let corner = [start(0)?, start(1)?];
        let unwrap = |cell: &[usize; 2]| [0, 1].map(|i| (cell[i] + size[i] - corner[i]) % size[i]);
        Self::from_cells(cells.iter().map(unwrap))
    }

    /// Creates the bitmap of cells that all lie within [`MAX_BITMAP_SIDE`] of the origin.
    pub fn from_cells(cells: impl Iterator<Item = [usize; 2]>) -> Option<Self> {
        let mut rows = vec![0; MAX_BITMAP_SIDE];
        for [x, y] in cells {
            *rows.get_mut(y)? |= (x < MAX_BITMAP_SIDE).then(|| 1 << x)?;
        }
        Some(Self::new(rows))
    }

    /// Drops empty margins, and returns the widths of the left and top ones.
    #[inline(always)]
    pub fn trim(&mut self) -> [usize; 2] {
        let rows = &mut self.0;
        rows.truncate(rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1));
        let top = rows.iter().take_while(|&&row| row == 0).count();
        rows.drain(..top);
        let left = merge_rows(&self.0).trailing_zeros() % 64;
        self.0.iter_mut().for_each(|row| *row >>= left);
        [left as usize, top]
    }

    #[inline(always)]
    pub fn get_size(&self) -> [usize; 2] {
        [64 - merge_rows(&self.0).leading_zeros() as usize, self.0.len()]
    }

    #[inline(always)]
    pub fn get_side(&self) -> usize {
        let [width, height] = self.get_size();
        width.max(height)
    }

    pub fn count_live_cells(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }

    pub fn iter_live_cells(&self) -> impl Iterator<Item = [usize; 2]> {
        self.0.iter().enumerate().flat_map(|(y, &row)| iter_set_bits(row).map(move |x| [x, y]))
    }

    /// Yields the eight rotations and reflections.
    pub fn iter_orientations(&self) -> impl Iterator<Item = Self> {
        let [width, height] = self.get_size();
        (0..8).filter_map(move |symmetry| {
            Self::from_cells(self.iter_live_cells().map(|[x, y]| {
                let x = if symmetry & 1 == 0 { x } else { width - 1 - x };
                let y = if symmetry & 2 == 0 { y } else { height - 1 - y };
                if symmetry & 4 == 0 { [x, y] } else { [y, x] }
            }))
        })
    }

    /// Splits the cells into groups that share no neighbour.
    pub fn into_clusters(self) -> impl Iterator<Item = Self> {
        let dilate = |row: u64| row | row << 1 | row << 2 | row >> 1 | row >> 2;
        let mut unvisited = self.0;
        std::iter::from_fn(move || {
            let (top, height) = (unvisited.iter().position(|&row| row != 0)?, unvisited.len());
            let mut rows = vec![0; height];
            rows[top] = 1 << unvisited[top].trailing_zeros();
            unvisited[top] ^= rows[top];
            let (mut has_grown, mut bottom) = (true, top);
            while std::mem::take(&mut has_grown) {
                let mut y = top;
                while y < height.min(bottom + 3) {
                    let mut frontier = merge_rows(&rows[y.saturating_sub(2)..height.min(y + 3)]);
                    while unvisited[y] & dilate(frontier) != 0 {
                        frontier = unvisited[y] & dilate(frontier);
                        unvisited[y] ^= frontier;
                        rows[y] |= frontier;
                        (has_grown, bottom) = (true, bottom.max(y));
                    }
                    y += 1;
                }
            }
            Some(Self::new(rows))
        })
    }
}

#[inline(always)]
fn merge_rows(rows: &[u64]) -> u64 {
    rows.iter().fold(0, |union, row| union | row)
}
