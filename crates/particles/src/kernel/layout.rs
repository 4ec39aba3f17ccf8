//! The memory layout. A particle's *id* is its index in the input, and its *slot* in sorted order.

use std::array::from_fn;

use rayon::prelude::*;

/// Particles in a group.
pub(crate) const GROUP_SIZE: usize = 4;
/// Pairs in a tile.
pub(crate) const TILE_SIZE: usize = GROUP_SIZE * GROUP_SIZE;
/// Groups in a chunk. A tile that spans two chunks is computed by both, so chunks are large.
pub(crate) const CHUNK_SIZE: usize = 2048;

/// `D` values for each particle of a group, such as four x and then four y.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct Group<T, const D: usize = 2>(pub [[T; GROUP_SIZE]; D]);

/// `D` values for each slot.
#[derive(Clone, Debug)]
pub(crate) struct SlotArray<T, const D: usize = 2> {
    pub groups: Vec<Group<T, D>>,
}

impl<T: Copy + Default + Send + Sync, const D: usize> SlotArray<T, D> {
    /// Stores `values` by slot. The padding of the last group is zero.
    pub fn new(values: impl ExactSizeIterator<Item = [T; D]>) -> Self {
        let zeros = Group([[T::default(); GROUP_SIZE]; D]);
        let mut array = Self { groups: vec![zeros; values.len().div_ceil(GROUP_SIZE)] };
        values.enumerate().for_each(|(slot, value)| array.set(slot, value));
        array
    }

    #[inline(always)]
    pub fn get(&self, slot: usize) -> [T; D] {
        let Group(group) = &self.groups[slot / GROUP_SIZE];
        from_fn(|axis| group[axis][slot % GROUP_SIZE])
    }

    #[inline(always)]
    pub fn set(&mut self, slot: usize, values: [T; D]) {
        for (lanes, value) in self.groups[slot / GROUP_SIZE].0.iter_mut().zip(values) {
            lanes[slot % GROUP_SIZE] = value;
        }
    }

    /// Fills each slot from the slot that `sources` gives for it.
    pub fn permute(&mut self, sources: &[usize]) {
        let gather_group = |sources: &[usize]| {
            let get_value =
                |axis, lane| sources.get(lane).map(|&slot: &usize| self.get(slot)[axis]);
            Group(from_fn(|axis| from_fn(|lane| get_value(axis, lane).unwrap_or_default())))
        };
        self.groups =
            sources.par_chunks(GROUP_SIZE).with_min_len(CHUNK_SIZE).map(gather_group).collect();
    }

    /// Copies the last of `count` particles into the padding, which then never widens a box.
    #[inline]
    pub fn fill_padding(&mut self, count: usize) {
        let (group, last) = ((count - 1) / GROUP_SIZE, (count - 1) % GROUP_SIZE);
        for lanes in &mut self.groups[group].0 {
            let value = lanes[last];
            *lanes = from_fn(|lane| if lane > last { value } else { lanes[lane] });
        }
    }
}

impl<const D: usize> SlotArray<f32, D> {
    /// Whether every value of the first `count` slots is finite.
    pub fn is_finite(&self, count: usize) -> bool {
        let groups = &self.groups[..count / GROUP_SIZE];
        // A fold has no early exit, so it is vectorised.
        let is_chunk_finite = |chunk: &[Group<f32, D>]| {
            let values = chunk.iter().flat_map(|group| group.0.as_flattened());
            values.fold(true, |is_finite, value| is_finite & value.is_finite())
        };
        let mut remainder = (groups.len() * GROUP_SIZE..count).flat_map(|slot| self.get(slot));
        groups.par_chunks(CHUNK_SIZE).all(is_chunk_finite) && remainder.all(f32::is_finite)
    }
}

/// Processes `chunks`, in parallel if there are several, and returns the largest result.
#[inline(always)]
pub(crate) fn process_chunks<T: Send, R: Ord + Send>(
    mut chunks: impl ExactSizeIterator<Item = T>,
    process: impl Fn(T) -> R + Send + Sync,
) -> R {
    let max = match chunks.len() {
        1 => chunks.next().map(process),
        _ => chunks.collect::<Vec<_>>().into_par_iter().map(process).max(),
    };
    max.expect("a world has at least one particle")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_is_not_finite_is_found_in_any_slot_but_the_padding() {
        let count = (CHUNK_SIZE + 1) * GROUP_SIZE + 2;
        for slot in [0, 7, CHUNK_SIZE * GROUP_SIZE + 3, count - 1, count] {
            for values in [[f32::NAN, 0.0], [0.0, f32::NEG_INFINITY]] {
                let mut array = SlotArray::new(std::iter::repeat_n([f32::MAX; 2], count));
                array.set(slot, values);
                assert_eq!(array.is_finite(count), slot == count, "slot {slot}");
            }
        }
    }
}
