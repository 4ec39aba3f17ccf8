//! Sixteen pairs at once: lane `4·i + j` pairs particle `i` of one group with `j` of another.

use fearless_simd::{f32x4, f32x16, i32x16, prelude::*, u8x64, u32x4, u32x16};

use super::layout::{GROUP_SIZE, Group, SlotArray, TILE_SIZE};
use crate::pair_force::MIN_DISTANCE_SQUARED;

/// Added to the squared distance of a padding slot, to put it out of every range.
const PADDING_BIAS: f32 = 1e22;

/// Fixed-point positions by slot, and what converts their differences to distances.
#[derive(Clone, Debug)]
pub(crate) struct Coordinates<const D: usize = 2> {
    pub positions: SlotArray<u32, D>,
    /// The term added to each slot's squared distances.
    biases: Vec<[f32; GROUP_SIZE]>,
    pub aspect: [f32; D],
}

/// The first group of a row of tiles, with each of its particles repeated over four lanes.
pub(crate) struct Row<'a, S: Simd, const D: usize> {
    position: [u32x16<S>; D],
    positions: &'a [Group<u32, D>],
    biases: &'a [[f32; GROUP_SIZE]],
    aspect: [f32; D],
}

/// The vectors from the second particle of each pair to the first, in kernel units.
#[derive(Clone, Copy)]
pub(crate) struct Offsets<S: Simd, const D: usize> {
    pub components: [f32x16<S>; D],
    pub squared: f32x16<S>,
}

impl<const D: usize> Coordinates<D> {
    pub fn new(positions: impl ExactSizeIterator<Item = [u32; D]>, aspect: [f32; D]) -> Self {
        let mut biases = vec![[PADDING_BIAS; GROUP_SIZE]; positions.len().div_ceil(GROUP_SIZE)];
        biases.as_flattened_mut()[..positions.len()].fill(MIN_DISTANCE_SQUARED);
        Self { positions: SlotArray::new(positions), biases, aspect }
    }

    #[inline(always)]
    pub fn load_row<S: Simd>(&self, simd: S, group: usize) -> Row<'_, S, D> {
        let (positions, mut position) = (&self.positions.groups[..], [u32x16::splat(simd, 0); D]);
        for (vector, lanes) in position.iter_mut().zip(&positions[group].0) {
            *vector = load_first(simd, lanes);
        }
        // Equal lengths let one bounds check serve both slices.
        Row { position, positions, biases: &self.biases[..positions.len()], aspect: self.aspect }
    }

    /// Writes the wrapping differences within up to sixteen arbitrary pairs of slots.
    #[inline(always)]
    pub fn gather_differences(&self, pairs: &[[u32; 2]], output: &mut [[u32; TILE_SIZE]; D]) {
        for (lane, &[a, b]) in (0..TILE_SIZE).zip(pairs) {
            let (a, b) = (self.positions.get(a as usize), self.positions.get(b as usize));
            for axis in 0..D {
                output[axis][lane] = a[axis].wrapping_sub(b[axis]);
            }
        }
    }
}

impl<S: Simd, const D: usize> Row<'_, S, D> {
    #[inline(always)]
    pub fn compute_offsets(&self, neighbour: usize) -> Offsets<S, D> {
        let (simd, mut differences) = (self.position[0].simd, [[0; TILE_SIZE]; D]);
        for (axis, lanes) in self.positions[neighbour].0.iter().enumerate() {
            differences[axis] = *(self.position[axis] - load_second(simd, lanes));
        }
        let bias = f32x16::block_splat(f32x4::load_array_ref(simd, &self.biases[neighbour]));
        Offsets::new(&differences, self.aspect, bias)
    }
}

impl<S: Simd, const D: usize> Offsets<S, D> {
    /// Converts wrapping fixed-point `differences`.
    #[inline(always)]
    pub fn new(differences: &[[u32; TILE_SIZE]; D], aspect: [f32; D], bias: f32x16<S>) -> Self {
        let mut components = [bias; D];
        for (axis, component) in components.iter_mut().enumerate() {
            let signed: i32x16<S> = u32x16::load_array_ref(bias.simd, &differences[axis]).bitcast();
            *component = signed.to_float::<f32x16<S>>() * if axis > 0 { aspect[axis] } else { 1.0 };
        }
        let (x, y, z) = (components[0], components[1], components[D - 1]);
        let squared = y.mul_add_precise(y, x.mul_add_precise(x, bias));
        let squared = if D == 3 { z.mul_add_precise(z, squared) } else { squared };
        Self { components, squared }
    }
}

/// Loads a value of each particle of a tile's first group: lane `4·i + j` has `values[i]`.
#[inline(always)]
pub(crate) fn load_first<S: Simd>(simd: S, values: &[u32; GROUP_SIZE]) -> u32x16<S> {
    let shuffle = u8x64::from_fn(simd, |byte| (byte / 16 * 4 + byte % 4) as u8);
    load_second(simd, values).swizzle_dyn_within_blocks(shuffle)
}

/// Loads a value of each particle of a tile's second group: lane `4·i + j` has `values[j]`.
#[inline(always)]
pub(crate) fn load_second<S: Simd>(simd: S, values: &[u32; GROUP_SIZE]) -> u32x16<S> {
    u32x16::block_splat(u32x4::load_array_ref(simd, values))
}
