//! Canonical labelling of a coloured graph, by individualization and refinement.
//!
//! Vertices are partitioned into ordered cells by their neighbours. Each vertex of a non-singleton
//! cell is individualized in turn, and the leaf with the smallest adjacency table is canonical. Two
//! leaves with the same table give an automorphism, which prunes the equivalent branch.
//!
//! Stored species codes depend on every ordering and tie-break here, so none may change.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use rulespace_particles::MAX_BONDS;

/// A vertex's neighbours, ascending and padded with [`NO_VERTEX`].
pub(crate) type Neighbours = [u8; MAX_BONDS];
pub(crate) const NO_VERTEX: u8 = u8::MAX;

/// Returns each vertex's original index and its neighbours, both in canonical order.
pub(crate) fn compute_canonical_form(
    colours: &[u8],
    adjacency: &[Neighbours],
) -> (Vec<usize>, Vec<Neighbours>) {
    let get_degree = |vertex: usize| {
        adjacency[vertex].iter().filter(|&&other| other != NO_VERTEX).count() as u32
    };
    let mut cells = vec![0; colours.len()];
    partition_by_key(&mut cells, |_, vertex| get_degree(vertex) << 8 | u32::from(colours[vertex]));
    // Refinement keeps the order of these cells, so every labelling has the same colours.
    let mut search = Search { adjacency, path: Vec::new(), leaves: BTreeMap::new() };
    search.search_subtree(cells);
    let (table, (_, labels)) = search.leaves.pop_first().expect("the search reaches a leaf");
    let mut order: Vec<usize> = (0..colours.len()).collect();
    order.sort_by_key(|&vertex| labels[vertex]);
    (order, table)
}

/// Partitions vertices by `key`, labels each cell with its first rank, and returns the cell count.
fn partition_by_key(cells: &mut [u8], key: impl Fn(&[u8], usize) -> u32) -> usize {
    let mut keyed: Vec<(u32, usize)> =
        (0..cells.len()).map(|vertex| (key(cells, vertex), vertex)).collect();
    keyed.sort_unstable();
    let (mut rank, mut count) = (0, 0);
    for cell in keyed.chunk_by(|a, b| a.0 == b.0) {
        cell.iter().for_each(|&(_, vertex)| cells[vertex] = rank);
        (rank, count) = (rank + cell.len() as u8, count + 1);
    }
    count
}

struct Search<'a> {
    adjacency: &'a [Neighbours],
    /// The vertices individualized so far.
    path: Vec<usize>,
    /// Each adjacency table found, with the path and labelling of its first leaf.
    leaves: BTreeMap<Vec<Neighbours>, (Vec<usize>, Vec<u8>)>,
}

impl Search<'_> {
    fn get_neighbour_cells(&self, cells: &[u8], vertex: usize) -> Neighbours {
        let get_cell = |other: u8| cells.get(usize::from(other)).copied().unwrap_or(NO_VERTEX);
        let mut neighbours = self.adjacency[vertex].map(get_cell);
        neighbours.sort_unstable();
        neighbours
    }

    /// Searches a subtree, and returns the depth to backtrack to.
    fn search_subtree(&mut self, mut cells: Vec<u8>) -> usize {
        let (size, depth, mut count) = (cells.len(), self.path.len(), 0);
        loop {
            let refined_count = partition_by_key(&mut cells, |cells, vertex| {
                let [a, b, c] = self.get_neighbour_cells(cells, vertex);
                u32::from_be_bytes([cells[vertex], a, b, c])
            });
            if refined_count == size {
                return self.record_leaf(&cells);
            } else if refined_count == std::mem::replace(&mut count, refined_count) {
                break;
            }
        }

        let mut cell_sizes = vec![0; size];
        cells.iter().for_each(|&cell| cell_sizes[usize::from(cell)] += 1);
        let candidates = (0..size).filter(|&cell| cell_sizes[cell] > 1);
        let target = candidates
            .min_by_key(|&cell| cell_sizes[cell])
            .expect("the partition is not discrete") as u8;
        for chosen in (0..size).filter(|&vertex| cells[vertex] == target) {
            let individualize = |vertex: usize| {
                cells[vertex] + u8::from(cells[vertex] == target && vertex != chosen)
            };
            self.path.push(chosen);
            let backtrack_depth = self.search_subtree((0..size).map(individualize).collect());
            self.path.pop();
            if backtrack_depth < depth {
                return backtrack_depth;
            }
        }
        depth
    }

    fn record_leaf(&mut self, labels: &[u8]) -> usize {
        let mut table = vec![[NO_VERTEX; MAX_BONDS]; labels.len()];
        for (vertex, &label) in labels.iter().enumerate() {
            table[usize::from(label)] = self.get_neighbour_cells(labels, vertex);
        }
        match self.leaves.entry(table) {
            Entry::Vacant(entry) => entry.insert((self.path.clone(), labels.into())).0.len(),
            Entry::Occupied(leaf) => {
                leaf.get().0.iter().zip(&self.path).take_while(|(a, b)| a == b).count()
            }
        }
    }
}
