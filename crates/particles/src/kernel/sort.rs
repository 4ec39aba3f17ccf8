//! The spatial sort that makes groups compact.

use std::array::from_fn;
use std::iter::zip;

use super::bvh::FANOUT;
use super::layout::{CHUNK_SIZE, GROUP_SIZE};

/// A particle's position and id.
pub(crate) type Point<const D: usize> = ([u32; D], u32);

/// Orders `points` as the leaves of a k-d tree, so that every group, box and chunk is compact.
///
/// Ties are broken by id, so the result does not depend on the input order.
pub(crate) fn sort_points<const D: usize>(points: &mut [Point<D>], aspect: [f32; D]) {
    if let Some(group) = points.as_mut_array::<GROUP_SIZE>() {
        return sort_by_ranks(group, |&(_, id)| id.into());
    } else if points.len() < GROUP_SIZE {
        return points.sort_unstable_by_key(|&(_, id)| id);
    }
    let (mut low, mut high) = ([u32::MAX; D], [0; D]);
    for (position, _) in &*points {
        low = from_fn(|axis| low[axis].min(position[axis]));
        high = from_fn(|axis| high[axis].max(position[axis]));
    }
    let extents: [f32; D] = from_fn(|axis| (high[axis] - low[axis]) as f32 * aspect[axis]);
    let axis = (1..D).fold(0, |max, axis| if extents[axis] > extents[max] { axis } else { max });

    let group_count = points.len().div_ceil(GROUP_SIZE);
    let alignments = [CHUNK_SIZE, FANOUT * FANOUT, FANOUT];
    let alignment = alignments.into_iter().find(|&size| size < group_count).unwrap_or(1);
    let middle = (group_count + alignment) / (2 * alignment) * alignment * GROUP_SIZE;
    let get_key = |(position, id): &Point<D>| u64::from(position[axis]) << 32 | u64::from(*id);
    if let Some(points) = points.as_mut_array::<8>() {
        sort_by_ranks(points, get_key);
    } else if let Some(points) = points.as_mut_array::<16>() {
        sort_by_ranks(points, get_key);
    } else {
        points.select_nth_unstable_by_key(middle, get_key);
    }

    let (left, right) = points.split_at_mut(middle);
    if group_count > CHUNK_SIZE {
        rayon::join(|| sort_points(left, aspect), || sort_points(right, aspect));
    } else {
        sort_points(left, aspect);
        sort_points(right, aspect);
    }
}

/// Sorts by keys that are distinct. Counting each point's predecessors has no branches to mispredict.
fn sort_by_ranks<const N: usize, const D: usize>(
    points: &mut [Point<D>; N],
    get_key: impl Fn(&Point<D>) -> u64,
) {
    let keys = points.each_ref().map(get_key);
    for (point, key) in zip(*points, keys) {
        points[keys.iter().filter(|&&other| other < key).count()] = point;
    }
}
