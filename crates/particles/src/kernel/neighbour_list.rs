//! Verlet lists: for each group of a chunk, the groups that it forms tiles with.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{i32x16, mask32x16, prelude::*, u32x16};

use super::bvh::{Bvh, FANOUT};
use super::layout::TILE_SIZE;
use super::tile::Coordinates;
use crate::failure::{Failure, MAX_PAIRS};
use crate::simd::is_below;

/// A chunk reports its tile count only above this, which keeps threads off the shared counter.
const MIN_REPORTED_TILES: usize = 1 << 20;

/// A row lists its own group, the later groups of its chunk, and any group of another chunk.
#[derive(Clone, Debug, Default)]
pub(crate) struct NeighbourList {
    /// The groups of the chunk.
    pub groups: Range<usize>,
    pub max_row_length: usize,
    neighbours: Vec<u32>,
    /// The index in `neighbours` of each row's start, and of the last row's end.
    row_starts: Vec<usize>,
    nodes: Vec<usize>,
}

impl NeighbourList {
    /// Returns the neighbours of the chunk's `index`-th group.
    #[inline(always)]
    pub fn get_row(&self, index: usize) -> &[u32] {
        &self.neighbours[self.row_starts[index]..self.row_starts[index + 1]]
    }

    /// Lists every tile that has a pair within the search radius. All chunks share `tile_count`.
    /// Other tiles may be listed too unless `is_reused`, which makes it pay to remove them.
    #[inline(always)]
    pub fn rebuild<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        coordinates: &Coordinates<D>,
        bvh: &Bvh<D>,
        is_reused: bool,
        tile_count: &AtomicUsize,
    ) -> Result<(), Failure> {
        self.row_starts.clear();
        self.row_starts.push(0);
        let (mut length, mut reported) = (0, 0);
        for first in self.groups.clone().step_by(FANOUT) {
            let own_node = first / FANOUT;
            bvh.find_leaves(simd, bvh.get_query(1, own_node), &mut self.nodes);
            self.nodes.retain(|node| !(self.groups.start / FANOUT..own_node).contains(node));
            let max_length = length + FANOUT * FANOUT * self.nodes.len();
            self.neighbours.resize(self.neighbours.len().max(max_length), 0);
            let neighbours = &mut self.neighbours[..];

            for group in first..self.groups.end.min(first + FANOUT) {
                let (query, start, mut end) = (bvh.get_query(0, group), length, length);
                for &node in &self.nodes {
                    let others = i32x16::from_fn(simd, |lane| lane as i32) + (node * FANOUT) as i32;
                    let is_earlier = others.simd_ge(first as i32) & others.simd_lt(group as i32);
                    let is_near = bvh.levels[0][node].find_overlaps(simd, query) & !is_earlier;
                    end += compress_lanes(others.bitcast(), is_near, &mut neighbours[end..]);
                }
                if is_reused {
                    // Boxes overestimate, so test the pairs themselves.
                    let (row, limit) = (coordinates.load_row(simd, group), bvh.radius_squared);
                    for index in start..end {
                        let squared = row.compute_offsets(neighbours[index] as usize).squared;
                        neighbours[length] = neighbours[index];
                        length += usize::from(is_below(squared, limit).any_true());
                    }
                } else {
                    length = end;
                }
                self.row_starts.push(length);
                self.max_row_length = self.max_row_length.max(length - start);
            }

            if length > MIN_REPORTED_TILES {
                let added = length - std::mem::replace(&mut reported, length);
                let total = tile_count.fetch_add(added, Ordering::Relaxed) + added;
                if (total * TILE_SIZE) as u64 > MAX_PAIRS {
                    return Err(Failure::TooManyPairs);
                }
            }
        }
        Ok(())
    }
}

/// Writes the lanes in `mask` to the front of `output` without a branch, and returns their count.
#[inline(always)]
fn compress_lanes<S: Simd>(values: u32x16<S>, mask: mask32x16<S>, output: &mut [u32]) -> usize {
    let (values, mask) = (values.split(), values.simd.split_mask32x16(mask));
    let low_count = mask.0.to_bitmask().count_ones() as usize;
    values.0.compress(mask.0).store_slice(&mut output[..FANOUT / 2]);
    values.1.compress(mask.1).store_slice(&mut output[low_count..low_count + FANOUT / 2]);
    low_count + mask.1.to_bitmask().count_ones() as usize
}
