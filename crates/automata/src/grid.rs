//! The shape of a world, and one generation of its cells.

use rulespace_math::random::{Rng, create_generator};

use crate::error::{MAX_CELLS, MAX_SIDE, WorldError};

/// The boundary condition of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Boundary {
    /// Periodic in both axes.
    Torus,
    /// Cells outside the world are always dead.
    Walls,
}

/// A size within the limits, and a boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) boundary: Boundary,
}

impl Shape {
    /// The default Life-like world.
    pub const LIFE: Self = Self { width: 100, height: 100, boundary: Boundary::Torus };
    /// The default ring. Its width is far from a power of two, at or near which some rules die, and
    /// enough for W110 to keep gliders of several speeds.
    pub const RING: Self = Self { width: 10_007, height: 1, boundary: Boundary::Torus };

    /// Checks a size against [`MAX_SIDE`] and [`MAX_CELLS`].
    pub fn new(width: u64, height: u64, boundary: Boundary) -> Result<Self, WorldError> {
        let is_valid = |side| (1..=MAX_SIDE as u64).contains(&side);
        if !is_valid(width) || !is_valid(height) || width * height > MAX_CELLS as u64 {
            return Err(WorldError::Size(width, height));
        }
        Ok(Self { width: width as usize, height: height as usize, boundary })
    }

    /// Returns the shape of a pattern's own grid, which holds at least one cell.
    pub(crate) fn from_bounding_box([width, height]: [u64; 2]) -> Result<Self, WorldError> {
        Self::new(width.max(1), height.max(1), Boundary::Walls)
    }

    /// Returns the top left cell in Golly's coordinates, whose origin is the centre.
    pub(crate) fn get_corner(self) -> [i64; 2] {
        self.get_size().map(|side| -(side as i64 / 2))
    }

    /// Returns the width and height.
    pub fn get_size(self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// The boundary condition.
    pub fn boundary(self) -> Boundary {
        self.boundary
    }

    pub(crate) fn get_area(self) -> usize {
        self.width * self.height
    }

    pub(crate) fn get_words_per_row(self) -> usize {
        self.width.div_ceil(64)
    }

    /// Returns the number of cells in each word of a column.
    pub(crate) fn get_bit_count(self, column: usize) -> u32 {
        (self.width - 64 * column).min(64) as u32
    }

    /// Returns the mask of the bits that are cells in each word of a column.
    pub(crate) fn get_mask(self, column: usize) -> u64 {
        u64::MAX >> (64 - self.get_bit_count(column))
    }

    /// Returns the indices before and after `index` on an axis of `length`, or `None` at a wall.
    pub(crate) fn get_adjacent(self, index: usize, length: usize) -> [Option<usize>; 2] {
        let wraps = self.boundary == Boundary::Torus;
        let next = if index + 1 < length { Some(index + 1) } else { wraps.then_some(0) };
        [index.checked_sub(1).or(wraps.then_some(length - 1)), next]
    }
}

/// One generation of cells. `x` runs right and `y` down.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    pub(crate) shape: Shape,
    /// Row by row, the leftmost cell in the lowest bit. Padding bits are zero.
    pub(crate) words: Vec<u64>,
}

impl Default for Grid {
    fn default() -> Self {
        Self::empty(Shape { width: 1, height: 1, boundary: Boundary::Walls })
    }
}

impl Grid {
    /// Creates a grid of dead cells.
    pub fn empty(shape: Shape) -> Self {
        Self { shape, words: vec![0; shape.get_words_per_row() * shape.height] }
    }

    /// Creates a grid by calling `is_alive(x, y)` for each cell in row-major order.
    pub fn from_fn(shape: Shape, mut is_alive: impl FnMut(usize, usize) -> bool) -> Self {
        let mut grid = Self::empty(shape);
        for (y, row) in grid.words.chunks_mut(shape.get_words_per_row()).enumerate() {
            for x in 0..shape.width {
                row[x / 64] |= u64::from(is_alive(x, y)) << (x % 64);
            }
        }
        grid
    }

    /// Creates a random soup in which each cell is alive with probability `density`.
    pub fn from_seed(shape: Shape, density: f64, seed: u64) -> Result<Self, WorldError> {
        if !(0.0..=1.0).contains(&density) {
            return Err(WorldError::Density(density));
        }
        let bound = (density * (1u64 << 32) as f64) as u64;
        let mut generator = create_generator(seed);
        Ok(Self::from_fn(shape, |_, _| u64::from(generator.next_u32()) < bound))
    }

    /// The size and boundary.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Returns the population.
    pub fn count_live_cells(&self) -> u64 {
        self.words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    /// Returns one byte per cell in row-major order: 1 alive, 0 dead.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.shape.get_area()];
        self.iter_live_cells().for_each(|[x, y]| bytes[y * self.shape.width + x] = 1);
        bytes
    }

    /// Yields the `[x, y]` of each live cell in row-major order.
    pub fn iter_live_cells(&self) -> impl Iterator<Item = [usize; 2]> {
        let columns = self.shape.get_words_per_row();
        self.words.iter().enumerate().flat_map(move |(index, &word)| {
            iter_set_bits(word).map(move |bit| [index % columns * 64 + bit, index / columns])
        })
    }

    /// Whether the cell at `[x, y]`, which must be in the grid, is alive.
    pub fn get(&self, [x, y]: [usize; 2]) -> bool {
        self.words[y * self.shape.get_words_per_row() + x / 64] >> (x % 64) & 1 == 1
    }

    pub(crate) fn set(&mut self, [x, y]: [usize; 2]) {
        self.words[y * self.shape.get_words_per_row() + x / 64] |= 1 << (x % 64);
    }

    pub(crate) fn flip(&mut self, [x, y]: [usize; 2]) {
        self.words[y * self.shape.get_words_per_row() + x / 64] ^= 1 << (x % 64);
    }

    pub(crate) fn compute_density(&self) -> f64 {
        self.count_live_cells() as f64 / self.shape.get_area() as f64
    }

    /// Returns the cells that differ from a uniform background: all inverted if it is live.
    pub(crate) fn invert_if(mut self, is_background_live: bool) -> Self {
        if is_background_live {
            let columns = (0..self.shape.get_words_per_row()).cycle();
            self.words.iter_mut().zip(columns).for_each(|(w, i)| *w ^= self.shape.get_mask(i));
        }
        self
    }

    /// Returns the Hamming distance between two grids of one shape.
    pub(crate) fn count_differences(&self, other: &Self) -> u64 {
        self.words.iter().zip(&other.words).map(|(a, b)| u64::from((a ^ b).count_ones())).sum()
    }

    /// Returns a word's left neighbours, cells and right neighbours. Padding is arbitrary.
    #[inline(always)]
    pub(crate) fn get_triples(&self, y: usize, column: usize) -> [u64; 3] {
        let (shape, columns) = (self.shape, self.shape.get_words_per_row());
        let row = &self.words[y * columns..][..columns];
        let [west, east] = shape.get_adjacent(column, columns);
        let from_west = west.map_or(0, |west| row[west] >> (shape.get_bit_count(west) - 1));
        let from_east = east.map_or(0, |east| row[east] << (shape.get_bit_count(column) - 1));
        [row[column] << 1 | from_west, row[column], row[column] >> 1 | from_east]
    }
}

/// Yields the indices of a word's set bits, lowest first.
pub(crate) fn iter_set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        index
    })
}
