//! The directed graph of chases between colours.

use std::collections::BTreeMap;

use petgraph::algo::tarjan_scc;
use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;

use crate::ChaseRule;

/// The limit on path extensions while counting cycles. A tournament on 16 colours needs fewer.
const MAX_PATH_EXTENSIONS: usize = 2_000_000;

/// Has an arc from `i` to `j` when `i` is attracted to `j` and `j` is repelled by `i`.
#[derive(Debug, Clone)]
pub struct ChaseGraph(DiGraph<(), ()>);

/// The simple cycles of a chase graph.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cycles {
    /// The number of cycles of each length that occurs.
    pub by_length: BTreeMap<usize, u128>,
}

impl Cycles {
    /// Returns the total number of cycles.
    pub fn count(&self) -> u128 {
        self.by_length.values().sum()
    }
}

impl ChaseRule {
    /// Builds the rule's chase graph.
    pub fn to_chase_graph(&self) -> ChaseGraph {
        let mut graph = DiGraph::new();
        let nodes: Vec<_> = (0..self.colours()).map(|_| graph.add_node(())).collect();
        for (i, &source) in nodes.iter().enumerate() {
            for (j, &target) in nodes.iter().enumerate() {
                if self.weight(i, j) < 0.0 && self.weight(j, i) > 0.0 {
                    graph.add_edge(source, target, ());
                }
            }
        }
        ChaseGraph(graph)
    }
}

impl ChaseGraph {
    /// Iterates over the arcs as (source, target), ascending.
    pub fn iter_arcs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.0.edge_references().map(|arc| (arc.source().index(), arc.target().index()))
    }

    /// Counts the pairs of colours in which one chases the other.
    pub fn count_chasing_pairs(&self) -> usize {
        self.0.edge_count()
    }

    /// The strongly connected components, single colours included, ascending.
    pub fn find_components(&self) -> Vec<Vec<usize>> {
        let colours = |nodes: Vec<NodeIndex>| {
            let mut colours: Vec<_> = nodes.into_iter().map(NodeIndex::index).collect();
            colours.sort_unstable();
            colours
        };
        let mut components: Vec<_> = tarjan_scc(&self.0).into_iter().map(colours).collect();
        components.sort_unstable();
        components
    }

    /// Counts the simple cycles. `None` means too many to count, which needs over 16 colours.
    pub fn count_cycles(&self) -> Option<Cycles> {
        let mut cycles = Cycles::default();
        let mut budget = MAX_PATH_EXTENSIONS;
        for component in self.find_components() {
            // Each cycle is counted from its lowest colour, and needs at least two more.
            for index in 0..component.len().saturating_sub(2) {
                let higher_mask = component[index + 1..].iter().map(|colour| 1 << colour).sum();
                self.count_cycles_from(component[index], higher_mask, &mut cycles, &mut budget)?;
            }
        }
        Some(cycles)
    }

    fn count_cycles_from(
        &self,
        start: usize,
        allowed_mask: u32,
        cycles: &mut Cycles,
        budget: &mut usize,
    ) -> Option<()> {
        // Paths with the same end and the same unvisited set are merged into one count.
        let mut paths = BTreeMap::from([((allowed_mask, start), 1u128)]);
        let mut length = 1;
        while !paths.is_empty() {
            let mut extended_paths = BTreeMap::new();
            for ((unvisited, end), count) in paths {
                for next in self.0.neighbors(NodeIndex::new(end)).map(NodeIndex::index) {
                    if next == start {
                        *cycles.by_length.entry(length).or_default() += count;
                    } else if unvisited >> next & 1 == 1 {
                        *budget = budget.checked_sub(1)?;
                        *extended_paths.entry((unvisited ^ (1 << next), next)).or_default() +=
                            count;
                    }
                }
            }
            (paths, length) = (extended_paths, length + 1);
        }
        Some(())
    }

    /// The graph in Graphviz's DOT language. Colours beyond `names` are labelled by number.
    pub fn to_dot(&self, names: &[impl AsRef<str>]) -> String {
        let label = |colour: usize| {
            names.get(colour).map_or(colour.to_string(), |name| name.as_ref().into())
        };
        let labelled = self.0.map(|node, ()| label(node.index()), |_, ()| "");
        Dot::with_config(&labelled, &[Config::EdgeNoLabel]).to_string()
    }
}
