//! Splitting a world into components that evolve independently.
//!
//! Each connected group of cells starts as a component, and new cells inherit their parents'.
//! Components merge only where a cell's next state differs from what they give it separately. So
//! the blocks of a bi-block and the blinkers of a traffic light stay apart, and a pulsar is one.

use foldhash::HashMap;

use crate::grid::{Boundary, Grid, Shape};
use crate::rules::LifeRule;

/// Whether a world's objects are holes among live cells.
pub(super) fn is_background_live(rule: LifeRule, grid: &Grid) -> bool {
    let next = rule.get_next_background(false);
    if next == rule.get_next_background(true) { next } else { grid.compute_density() > 0.5 }
}

/// The cells that differ from the background, each with its component.
pub(super) struct Components {
    cells: Grid,
    /// For each such cell, a label in the union-find forest `forest`. Stale elsewhere.
    labels: Vec<u32>,
    next_labels: Vec<u32>,
    forest: Vec<u32>,
}

impl Components {
    /// Starts from the groups of cells linked at a distance of at most `max_distance`.
    pub fn new(cells: Grid, max_distance: usize) -> Self {
        let shape = cells.shape;
        let (mut labels, mut unvisited, mut count) = (vec![0; shape.get_area()], cells.clone(), 0);
        for start in cells.iter_live_cells() {
            if !unvisited.get(start) {
                continue;
            }
            let mut stack = vec![start];
            while let Some(cell) = stack.pop() {
                iter_moore(shape, cell, max_distance).for_each(|neighbour| {
                    if unvisited.get(neighbour) {
                        unvisited.flip(neighbour);
                        labels[to_index(shape, neighbour)] = count;
                        stack.push(neighbour);
                    }
                });
            }
            count += 1;
        }
        Self { cells, next_labels: labels.clone(), labels, forest: (0..count).collect() }
    }

    /// Takes in `next`, the generation that `rule` produced. Returns whether components merged.
    pub fn update(&mut self, rule: LifeRule, next: Grid) -> bool {
        let shape = self.cells.shape;
        let mut affected = next.clone();
        let neighbours = self.cells.iter_live_cells().flat_map(|cell| iter_moore(shape, cell, 1));
        neighbours.for_each(|cell| affected.set(cell));
        let (mut has_merged, mut parents) = (false, Vec::new());
        for cell in affected.iter_live_cells() {
            parents.clear();
            iter_moore(shape, cell, 1).for_each(|neighbour| {
                if self.cells.get(neighbour) {
                    parents.push(self.find_root(neighbour));
                }
            });
            let own = self.cells.get(cell).then(|| self.find_root(cell));
            let is_source = |&root: &u32| {
                let alive = own == Some(root);
                let count = parents.iter().filter(|&&parent| parent == root).count() as u32;
                rule.apply(alive, count - u32::from(alive))
            };
            let mut sources = parents.iter().copied().filter(is_source);
            let source = sources.next();
            let is_independent =
                source.is_some() == next.get(cell) && sources.all(|other| Some(other) == source);
            let root = source.or(parents.first().copied()).unwrap_or_else(|| {
                // Only a wall beside a live background makes a cell without parents.
                self.forest.push(self.forest.len() as u32);
                self.forest.len() as u32 - 1
            });
            if !is_independent {
                has_merged |= parents.iter().any(|&parent| parent != root);
                parents.iter().for_each(|&parent| self.forest[parent as usize] = root);
            }
            self.next_labels[to_index(shape, cell)] = root;
        }
        std::mem::swap(&mut self.labels, &mut self.next_labels);
        self.cells = next;
        has_merged
    }

    /// Returns the cells of each component.
    pub fn collect_cells(&mut self) -> Vec<Vec<[usize; 2]>> {
        let mut components: HashMap<u32, Vec<_>> = HashMap::default();
        for cell in self.cells.clone().iter_live_cells() {
            components.entry(self.find_root(cell)).or_default().push(cell);
        }
        components.into_values().collect()
    }

    fn find_root(&mut self, cell: [usize; 2]) -> u32 {
        let mut label = self.labels[to_index(self.cells.shape, cell)] as usize;
        while self.forest[label] as usize != label {
            self.forest[label] = self.forest[self.forest[label] as usize];
            label = self.forest[label] as usize;
        }
        label as u32
    }
}

fn to_index(shape: Shape, [x, y]: [usize; 2]) -> usize {
    y * shape.width + x
}

/// Yields the Moore neighbourhood of a cell, including the cell, for a `radius` of 1 or 2.
fn iter_moore(shape: Shape, [x, y]: [usize; 2], radius: usize) -> impl Iterator<Item = [usize; 2]> {
    // Indices are offset by two lengths, so that they stay positive on a torus.
    let iter_axis = move |index: usize, length: usize| {
        let (start, end) = (2 * length + index - radius, 2 * length + index + radius + 1);
        let clamped = start.max(2 * length)..end.min(3 * length);
        if shape.boundary == Boundary::Torus { start..end } else { clamped }
            .map(move |i| i % length)
    };
    iter_axis(y, shape.height).flat_map(move |y| iter_axis(x, shape.width).map(move |x| [x, y]))
}
