//! A bounding volume hierarchy over the groups, with sixteen boxes in a node.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, f32x16, i32x16, mask32x16, prelude::*, u32x16};
use rayon::prelude::*;

use super::layout::{CHUNK_SIZE, GROUP_SIZE, Group};
use crate::simd::{find_true_lanes, is_below};

/// Boxes in a node: one SIMD vector.
pub(crate) const FANOUT: usize = 16;

/// A box, which may cross the periodic boundary, and a search radius around it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Query<const D: usize> {
    centre: [u32; D],
    half_extents: [f32; D],
    radius_squared: f32,
    aspect: [f32; D],
}

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Node<const D: usize> {
    centres: [[u32; FANOUT]; D],
    half_extents: [[f32; FANOUT]; D],
    box_count: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct Bvh<const D: usize> {
    /// Level 0 has a box for each group, and each further level a box for each node below.
    pub levels: Vec<Vec<Node<D>>>,
    /// The squared search radius, in kernel units.
    pub radius_squared: f32,
    aspect: [f32; D],
}

impl<const D: usize> Bvh<D> {
    pub fn new(mut box_count: usize, radius_squared: f32, aspect: [f32; D]) -> Self {
        let mut levels: Vec<Vec<Node<D>>> = Vec::new();
        while box_count > 1 || levels.len() < 2 {
            let create_node = |first| Node {
                centres: [[0; FANOUT]; D],
                // Unused lanes are infinitely far from every box.
                half_extents: [[f32::NEG_INFINITY; FANOUT]; D],
                box_count: FANOUT.min(box_count - first),
            };
            levels.push((0..box_count).step_by(FANOUT).map(create_node).collect());
            box_count = box_count.div_ceil(FANOUT);
        }
        Self { levels, radius_squared, aspect }
    }

    /// Refits the boxes. Returns the sums of the groups' half extents, in fixed-point units.
    pub fn refit(&mut self, level: Level, positions: &[Group<u32, D>]) -> [f64; D] {
        let half_extent_sums = (self.levels[0].par_chunks_mut(CHUNK_SIZE / FANOUT))
            .zip(positions.par_chunks(CHUNK_SIZE))
            .map(|(nodes, positions)| dispatch!(level, _simd => fit_leaves(nodes, positions)))
            .reduce(|| [0; D], |left, right| from_fn(|axis| left[axis] + right[axis]));
        for level in 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            for (index, child) in below[level - 1].iter().enumerate() {
                let (node, lane) = (&mut above[0][index / FANOUT], index % FANOUT);
                for (axis, centres) in child.centres.iter().enumerate() {
                    node.fit_box(
                        axis,
                        lane,
                        &centres[..child.box_count],
                        &child.half_extents[axis],
                    );
                }
            }
        }
        half_extent_sums.map(|sum| sum as f64)
    }

    /// Returns the query around box `index` of `level`.
    #[inline(always)]
    pub fn get_query(&self, level: usize, index: usize) -> Query<D> {
        let (node, lane) = (&self.levels[level][index / FANOUT], index % FANOUT);
        let centre = from_fn(|axis| node.centres[axis][lane]);
        let half_extents = from_fn(|axis| node.half_extents[axis][lane]);
        Query { centre, half_extents, radius_squared: self.radius_squared, aspect: self.aspect }
    }

    /// Returns the query around a point.
    #[inline(always)]
    pub fn get_point_query(&self, centre: [u32; D], radius_squared: f32) -> Query<D> {
        Query { centre, half_extents: [0.0; D], radius_squared, aspect: self.aspect }
    }

    /// Replaces `nodes` by the ascending indices of the level-0 nodes that overlap `query`.
    #[inline(always)]
    pub fn find_leaves<S: Simd>(&self, simd: S, query: Query<D>, nodes: &mut Vec<usize>) {
        nodes.clear();
        nodes.push(0);
        for level in self.levels[1..].iter().rev() {
            let parent_count = nodes.len();
            for index in 0..parent_count {
                let parent = nodes[index];
                let lanes = find_true_lanes(level[parent].find_overlaps(simd, query));
                nodes.extend(lanes.map(|lane| parent * FANOUT + lane));
            }
            nodes.drain(..parent_count);
        }
    }
}

/// Fits a box around each group, and returns the sums of their half extents.
#[inline(always)]
fn fit_leaves<const D: usize>(nodes: &mut [Node<D>], positions: &[Group<u32, D>]) -> [i64; D] {
    let mut half_extent_sums = [0; D];
    for (node, groups) in nodes.iter_mut().zip(positions.chunks(FANOUT)) {
        for (lane, Group(group)) in groups.iter().enumerate() {
            for (axis, points) in group.iter().enumerate() {
                half_extent_sums[axis] += node.fit_box(axis, lane, points, &[0.0; GROUP_SIZE]);
            }
        }
    }
    half_extent_sums
}

impl<const D: usize> Node<D> {
    /// Returns which of the node's boxes overlap `query`.
    #[inline(always)]
    pub fn find_overlaps<S: Simd>(&self, simd: S, query: Query<D>) -> mask32x16<S> {
        let mut squared = f32x16::splat(simd, -0.0);
        for axis in 0..D {
            let offset = u32x16::load_array_ref(simd, &self.centres[axis]) - query.centre[axis];
            let offset: f32x16<S> = offset.bitcast::<i32x16<S>>().to_float();
            let half_extents = f32x16::load_array_ref(simd, &self.half_extents[axis]);
            let gap = (offset.abs() - half_extents - query.half_extents[axis]).max(0.0);
            let gap = if axis > 0 { gap * query.aspect[axis] } else { gap };
            squared += gap * gap;
        }
        is_below(squared, query.radius_squared)
    }

    /// Fits one axis of box `lane` around periodic intervals, and returns its half extent.
    #[inline(always)]
    fn fit_box(&mut self, axis: usize, lane: usize, centres: &[u32], half_extents: &[f32]) -> i64 {
        let (mut low, mut high) = (0, 0);
        for (centre, &half_extent) in centres.iter().zip(half_extents) {
            let offset = i64::from(centre.wrapping_sub(centres[0]) as i32);
            low = low.min(offset - half_extent as i64);
            high = high.max(offset + half_extent as i64);
        }
        let half_extent = (high - low + 1) >> 1;
        self.centres[axis][lane] = centres[0].wrapping_add(((low + high) >> 1) as u32);
        self.half_extents[axis][lane] = half_extent as f32;
        half_extent
    }
}
