//! The SIMD stencil. It iterates down each column, keeping the sums of the rows above in registers.

use std::cell::Cell;
use std::ops::{Shl, Shr};

use fearless_simd::{Level, prelude::*, u64x4, u64x8};

use super::layout::{GhostRow, LANES, Lanes, Layout};
use super::logic::{Bits, Coefficients, Polynomial, Row};
use crate::rules::LifeRule;

/// The lane rotations that give the bands above and below a band.
const UP: usize = LANES - 1;
const DOWN: usize = 1;

/// A Life-like rule and two generations of packed cells.
#[derive(Clone, Debug)]
pub struct LifeKernel {
    pub(crate) rule: LifeRule,
    pub(crate) is_second_order: bool,
    pub(crate) level: Level,
    pub(super) layout: Layout,
    pub(super) polynomial: Polynomial,
    pub(super) current: Vec<Lanes>,
    pub(super) previous: Vec<Lanes>,
    /// The valid halo bits, and so the steps until the halos must be refreshed.
    pub(super) valid_halo: u32,
}

impl LifeKernel {
    /// With `XOR` the world is second-order.
    #[inline(always)]
    pub(super) fn run_stencil<S: Simd, const XOR: bool>(&mut self, simd: S, step_count: u64) {
        let (layout, rule) = (&self.layout, self.polynomial);
        let (mut current, mut previous) = (&mut self.current[..], &mut self.previous[..]);
        for _ in 0..step_count {
            if self.valid_halo == 0 {
                refresh_halos(simd, layout, current);
                if XOR {
                    refresh_halos(simd, layout, previous);
                }
                self.valid_halo = layout.halo;
            }
            self.valid_halo -= 1;
            // Narrower instruction sets have too few registers for two columns at once.
            let count = layout.columns.len();
            let paired = if S::u64s::LEN > LANES { count - count % 2 } else { 0 };
            for first in (0..paired).step_by(2) {
                step_strip::<S, u64x8<S>, XOR>(simd, layout, rule, first, current, previous);
            }
            for first in paired..count {
                step_strip::<S, u64x4<S>, XOR>(simd, layout, rule, first, current, previous);
            }
            (current, previous) = (previous, current);
        }
        if step_count % 2 == 1 {
            std::mem::swap(&mut self.current, &mut self.previous);
        }
    }
}

/// A vector that holds a row of one column, or of two side by side.
trait Strip<S: Simd>: Bits + Shl<u32, Output = Self> + Shr<u32, Output = Self> {
    const COLUMNS: usize;
    fn join(columns: [u64x4<S>; 2]) -> Self;
    fn get_column(self, index: usize) -> u64x4<S>;
}

impl<S: Simd> Strip<S> for u64x4<S> {
    const COLUMNS: usize = 1;

    #[inline(always)]
    fn join([only, _]: [Self; 2]) -> Self {
        only
    }

    #[inline(always)]
    fn get_column(self, _: usize) -> Self {
        self
    }
}

impl<S: Simd> Strip<S> for u64x8<S> {
    const COLUMNS: usize = 2;

    #[inline(always)]
    fn join([first, last]: [u64x4<S>; 2]) -> Self {
        first.combine(last)
    }

    #[inline(always)]
    fn get_column(self, index: usize) -> u64x4<S> {
        if index == 0 { self.split().0 } else { self.split().1 }
    }
}

/// Steps the strip that begins at column `first`.
#[inline(always)]
fn step_strip<S: Simd, V: Strip<S>, const XOR: bool>(
    simd: S,
    layout: &Layout,
    rule: Polynomial,
    first: usize,
    current: &[Lanes],
    previous: &mut [Lanes],
) {
    let (height, last) = (layout.height, first + V::COLUMNS - 1);
    let (left, right) = (&current[first * height..][..height], &current[last * height..][..height]);
    let output = Cell::from_mut(previous).as_slice_of_cells();
    let output = [&output[first * height..][..height], &output[last * height..][..height]];
    let domain = |column: usize| layout.columns[column].domain;
    let mask = V::join([u64x4::splat(simd, domain(first)), u64x4::splat(simd, domain(last))]);
    let mut table = Coefficients::new(V::join([u64x4::splat(simd, 0); 2]), mask);

    let [top, bottom] = &layout.ghost_rows;
    let mut above = sum_row::<S, V>([
        load_ghost::<S, UP>(simd, left, top),
        load_ghost::<S, UP>(simd, right, top),
    ]);
    let mut centre = sum_row([load(simd, &left[0]), load(simd, &right[0])]);
    for y in 1..height {
        let below = sum_row([load(simd, &left[y]), load(simd, &right[y])]);
        store_row::<S, V, XOR>(rule.apply(&mut table, [above, centre, below]), output, y - 1);
        (above, centre) = (centre, below);
    }
    let below = sum_row([
        load_ghost::<S, DOWN>(simd, left, bottom),
        load_ghost::<S, DOWN>(simd, right, bottom),
    ]);
    store_row::<S, V, XOR>(rule.apply(&mut table, [above, centre, below]), output, height - 1);
}

#[inline(always)]
fn refresh_halos<S: Simd>(simd: S, layout: &Layout, packed: &mut [Lanes]) {
    let height = layout.height;
    // On a narrow torus a column is its own neighbour, so the slices must be free to overlap.
    let packed = Cell::from_mut(packed).as_slice_of_cells();
    for (index, column) in layout.columns.iter().enumerate() {
        let [west, east] = column.adjacent.map(|other| other.unwrap_or(index));
        let [from_west, from_east] = [layout.columns[west], layout.columns[east]];
        let west_shift = u64x4::splat(simd, u64::from(from_west.width));
        let east_shift = u64x4::splat(simd, u64::from(column.width));
        let west_halo = from_west.interior >> from_west.width & column.domain;
        let east_halo = from_east.interior << column.width & column.domain;
        let rows = |index: usize| packed[index * height..][..height].iter();
        let interior = u64x4::splat(simd, column.interior);
        for ((row, west), east) in rows(index).zip(rows(west)).zip(rows(east)) {
            let cells = (load(simd, &row.get()) & interior)
                | (load(simd, &west.get()) >> west_shift & west_halo)
                | (load(simd, &east.get()) << east_shift & east_halo);
            row.set(Lanes(cells.to_array()));
        }
    }
}

/// Loads the row outside each band from the lane `SHIFT` after its own.
#[inline(always)]
fn load_ghost<S: Simd, const SHIFT: usize>(simd: S, rows: &[Lanes], ghost: &GhostRow) -> u64x4<S> {
    let (inner, edge) = (load(simd, &rows[ghost.rows[0]]), load(simd, &rows[ghost.rows[1]]));
    let inner = inner.slide::<SHIFT>(inner) & load(simd, &ghost.masks[0]);
    inner | (edge.slide::<SHIFT>(edge) & load(simd, &ghost.masks[1]))
}

#[inline(always)]
fn sum_row<S: Simd, V: Strip<S>>(columns: [u64x4<S>; 2]) -> Row<V> {
    let cells = V::join(columns);
    Row::new([cells << 1, cells, cells >> 1])
}

#[inline(always)]
fn load<S: Simd>(simd: S, lanes: &Lanes) -> u64x4<S> {
    u64x4::load_array(simd, lanes.0)
}

/// Writes a row over its grandparent.
#[inline(always)]
fn store_row<S: Simd, V: Strip<S>, const XOR: bool>(
    next: V,
    output: [&[Cell<Lanes>]; 2],
    y: usize,
) {
    for (index, output) in output[..V::COLUMNS].iter().enumerate() {
        let mut next = next.get_column(index);
        if XOR {
            next ^= load(next.simd, &output[y].get());
        }
        output[y].set(Lanes(next.to_array()));
    }
}
