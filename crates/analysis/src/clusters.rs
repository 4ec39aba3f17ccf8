//! Clusters: the connected components of particles within a link distance.

use petgraph::unionfind::UnionFind;

use crate::pairs::for_each_pair;
use crate::periodic_box::{PeriodicBox, Point};

pub(crate) struct Clusters {
    /// For each particle, the id of the member that represents its cluster.
    labels: Vec<u32>,
    /// For each such id, the number of members.
    sizes: Vec<u32>,
}

impl Clusters {
    pub fn new<const D: usize>(
        space: &PeriodicBox<D>,
        points: &[Point<D>],
        link_distance: f64,
    ) -> Self {
        let mut sets = UnionFind::<u32>::new(points.len());
        for_each_pair(space, points, link_distance, |pair| {
            sets.union(pair.ids[0] as u32, pair.ids[1] as u32);
        });
        Self::from_sets(sets)
    }

    pub fn from_sets(sets: UnionFind<u32>) -> Self {
        let labels = sets.into_labeling();
        let mut sizes = vec![0; labels.len()];
        labels.iter().for_each(|&label| sizes[label as usize] += 1);
        Self { labels, sizes }
    }

    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    /// Returns the size of the cluster that holds the particle `id`.
    pub fn get_size(&self, id: usize) -> usize {
        self.sizes[self.labels[id] as usize] as usize
    }

    /// Lists the size of every cluster, single particles included.
    pub fn list_sizes(&self) -> impl Iterator<Item = usize> {
        self.sizes.iter().filter(|&&size| size > 0).map(|&size| size as usize)
    }

    /// Lists the members of each cluster of at least `min_size`, in order of their first member.
    pub fn list_members(&self, min_size: usize) -> Vec<Vec<usize>> {
        let (mut clusters, mut indices) = (Vec::new(), vec![u32::MAX; self.labels.len()]);
        for id in (0..self.labels.len()).filter(|&id| self.get_size(id) >= min_size) {
            let index = &mut indices[self.labels[id] as usize];
            if *index == u32::MAX {
                *index = clusters.len() as u32;
                clusters.push(Vec::with_capacity(self.get_size(id)));
            }
            clusters[*index as usize].push(id);
        }
        clusters
    }

    /// Finds the cluster that holds most of `ids`, and returns the share of members that the two
    /// have in common, relative to the larger.
    pub fn compute_overlap(&self, ids: &[usize]) -> f64 {
        let mut labels: Vec<u32> = ids.iter().map(|&id| self.labels[id]).collect();
        labels.sort_unstable();
        let compute_share = |common: &[u32]| {
            common.len() as f64 / ids.len().max(self.sizes[common[0] as usize] as usize) as f64
        };
        labels.chunk_by(PartialEq::eq).map(compute_share).fold(0.0, f64::max)
    }
}
