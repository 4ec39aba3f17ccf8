//! The state of a Life-like world.

use fearless_simd::{Level, dispatch};

use super::layout::Layout;
use super::logic::{Polynomial, Row};
use super::stencil::LifeKernel;
use crate::grid::Grid;
use crate::kernel::{Kernel, hash_words, match_bit_planes};
use crate::rules::LifeRule;
use crate::world::World;

/// A grid of cells under a Life-like rule. Every SIMD level gives the same cells.
pub type LifeWorld = World<LifeKernel>;

impl LifeWorld {
    /// Creates a world at generation 0.
    ///
    /// With a `previous` generation it is second-order: each new generation is the rule's result
    /// XOR its grandparent. A soup starts with an empty one.
    ///
    /// # Panics
    /// If `cells` and `previous` differ in shape.
    pub fn new(rule: LifeRule, cells: &Grid, previous: Option<&Grid>, level: Level) -> Self {
        let (is_second_order, previous) = (previous.is_some(), previous.unwrap_or(cells));
        assert_eq!(cells.shape, previous.shape, "cells and previous must have the same shape");
        let layout = Layout::new(cells.shape);
        let (current, previous) = (layout.pack(cells), layout.pack(previous));
        let polynomial = Polynomial::new(rule);
        let kernel = LifeKernel {
            rule,
            is_second_order,
            level,
            layout,
            polynomial,
            current,
            previous,
            valid_halo: 0,
        };
        Self::from_kernel(kernel, cells.shape)
    }

    /// The rule.
    pub fn rule(&self) -> LifeRule {
        self.kernel.rule
    }

    /// Returns the previous generation of a second-order world. Swapping the two reverses time.
    pub fn to_previous_grid(&self) -> Option<Grid> {
        self.kernel.is_second_order.then(|| self.kernel.layout.unpack(&self.kernel.previous))
    }
}

impl PartialEq for LifeKernel {
    fn eq(&self, other: &Self) -> bool {
        self.layout.is_equal(&self.current, &other.current)
            && (!self.is_second_order || self.layout.is_equal(&self.previous, &other.previous))
    }
}

impl Kernel for LifeKernel {
    fn advance(&mut self, step_count: u64) {
        if self.is_second_order {
            dispatch!(self.level, simd => self.run_stencil::<_, true>(simd, step_count));
        } else {
            dispatch!(self.level, simd => self.run_stencil::<_, false>(simd, step_count));
        }
    }

    fn to_grid(&self) -> Grid {
        self.layout.unpack(&self.current)
    }

    fn set_cells(&mut self, cells: Grid) {
        self.current = self.layout.pack(&cells);
        self.valid_halo = 0;
    }

    fn compute_hash(&self) -> u64 {
        let hash = |packed| hash_words(self.layout.iter_interior(packed));
        let previous_hash = if self.is_second_order { hash(&self.previous) } else { 0 };
        hash(&self.current) ^ previous_hash.rotate_left(1)
    }

    fn count_inputs(&self, cells: &Grid) -> Vec<u64> {
        dispatch!(self.level, _simd => count_inputs(cells))
    }
}

/// Counts the cells of each state and live-neighbour count.
#[inline(always)]
fn count_inputs(grid: &Grid) -> Vec<u64> {
    let shape = grid.shape;
    let mut counts = [0; 18];
    for column in 0..shape.get_words_per_row() {
        let row = |y: Option<_>| Row::new(y.map_or([0; 3], |y| grid.get_triples(y, column)));
        let (mut above, mut centre) = (row(shape.get_adjacent(0, shape.height)[0]), row(Some(0)));
        for y in 0..shape.height {
            let below = row(shape.get_adjacent(y, shape.height)[1]);
            let bit_planes = centre.count_neighbours(&above, &below);
            for neighbours in 0..9 {
                let cells = match_bit_planes(bit_planes, neighbours) & shape.get_mask(column);
                counts[neighbours] += u64::from((cells & !centre.cells).count_ones());
                counts[9 + neighbours] += u64::from((cells & centre.cells).count_ones());
            }
            (above, centre) = (centre, below);
        }
    }
    counts.to_vec()
}
