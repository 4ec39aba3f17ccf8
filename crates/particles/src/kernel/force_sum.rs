//! One half of a step: the sum of the pair forces over the tiles of a chunk.

use std::ops::Range;

use fearless_simd::{f32x8, f32x16, prelude::*};

use super::layout::{Group, TILE_SIZE};
use super::neighbour_list::NeighbourList;
use super::tile::{Coordinates, Offsets};

/// How a sum of forces changes a velocity: `v · friction + sum · strength`.
#[derive(Clone, Copy, Debug)]
pub struct VelocityUpdate {
    /// The share of velocity kept before the forces are added.
    pub friction: f32,
    /// The factor on the sum.
    pub strength: f32,
}

/// A chunk's neighbour list and accumulators.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chunk<const D: usize = 2> {
    pub list: NeighbourList,
    row_buffer: Vec<TileGeometry<D>>,
    pub actions: Vec<ActionSums<D>>,
    /// Zero between steps. Reactions within a group, or on another chunk, are some row's actions.
    pub reactions: Vec<ReactionSums<D>>,
}

/// A tile's offsets, and then its squared distances and distances.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct TileGeometry<const D: usize>([[f32; TILE_SIZE]; D], [[f32; TILE_SIZE]; 2]);

/// Partial sums of a vector for the first group of a row, with a lane for each pair.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct ActionSums<const D: usize>(pub [[f32; TILE_SIZE]; D]);

/// The same for a second group. These stay in memory, so each tile is folded in half first.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct ReactionSums<const D: usize>([[f32; TILE_SIZE / 2]; D]);

impl<const D: usize> Chunk<D> {
    /// Assigns the chunk's groups. Its list must then be rebuilt.
    pub fn set_groups(&mut self, groups: Range<usize>) {
        self.actions.resize(groups.len(), ActionSums([[0.0; TILE_SIZE]; D]));
        self.reactions.resize(groups.len(), ReactionSums::ZERO);
        self.list.groups = groups;
    }

    /// Adds the forces to the chunk's `velocities`. For a group, `load_row` gives a function from a
    /// neighbour and the tile's squared distances and distances to force / distance on both.
    ///
    /// Where a tile takes several registers, a row's distances have a loop of their own: the
    /// out-of-order window is too short to hide both the square root and the division.
    #[inline(always)]
    pub fn apply_forces<S: Simd, R: Fn(usize, [f32x16<S>; 2]) -> [f32x16<S>; 2]>(
        &mut self,
        simd: S,
        load_row: impl Fn(usize) -> R,
        coordinates: &Coordinates<D>,
        update: VelocityUpdate,
        velocities: &mut [Group<f32, D>],
    ) {
        let zeros = TileGeometry([[0.0; TILE_SIZE]; D], [[0.0; TILE_SIZE]; 2]);
        self.row_buffer.resize(self.list.max_row_length, zeros);
        let (buffer, reactions) = (&mut self.row_buffer[..], &mut self.reactions[..]);
        let has_two_passes = S::f32s::LEN < TILE_SIZE;

        for (index, actions) in self.actions.iter_mut().enumerate() {
            let (group, neighbours) = (self.list.groups.start + index, self.list.get_row(index));
            let row = coordinates.load_row(simd, group);
            if has_two_passes {
                for (&neighbour, tile) in neighbours.iter().zip(&mut *buffer) {
                    *tile = TileGeometry::new(row.compute_offsets(neighbour as usize));
                }
            }

            let evaluate_tile = load_row(group);
            let (later, mut sums) = (&mut reactions[index + 1..], [[0.0; TILE_SIZE]; D]);
            for (&neighbour, tile) in neighbours.iter().zip(&*buffer) {
                let neighbour = neighbour as usize;
                let TileGeometry(offsets, [squared, distance]) = match has_two_passes {
                    true => *tile,
                    false => TileGeometry::new(row.compute_offsets(neighbour)),
                };
                let distances = [squared.simd_into(simd), distance.simd_into(simd)];
                let [action, reaction] = evaluate_tile(neighbour, distances);
                sums[0] = *action.mul_add_precise(offsets[0], sums[0]);
                sums[1] = *action.mul_add_precise(offsets[1], sums[1]);
                if D == 3 {
                    sums[2] = *action.mul_add_precise(offsets[2], sums[2]);
                }
                if let Some(reactions) = later.get_mut(neighbour.wrapping_sub(group + 1)) {
                    reactions.add_vectors(reaction, offsets);
                }
            }
            actions.0 = sums;
        }

        let sums = self.actions.iter().zip(reactions);
        for (Group(velocity), (actions, reactions)) in velocities.iter_mut().zip(sums) {
            let (old, reactions) = (*velocity, std::mem::replace(reactions, ReactionSums::ZERO));
            for axis in 0..D - 1 {
                let force = actions.reduce_axes(simd, axis) - reactions.reduce_axes(simd, axis);
                let old = f32x8::from_slice(simd, old[axis..axis + 2].as_flattened());
                let output = velocity[axis..axis + 2].as_flattened_mut();
                force.mul_add_precise(update.strength, old * update.friction).store_slice(output);
            }
        }
    }
}

impl<const D: usize> TileGeometry<D> {
    #[inline(always)]
    fn new<S: Simd>(Offsets { components, squared }: Offsets<S, D>) -> Self {
        Self(std::array::from_fn(|axis| *components[axis]), [*squared, *squared.sqrt()])
    }
}

impl<const D: usize> ActionSums<D> {
    /// Returns the four particles' totals along `axis`, and then along the next axis.
    #[inline(always)]
    pub fn reduce_axes<S: Simd>(&self, simd: S, axis: usize) -> f32x8<S> {
        let (even, odd) =
            f32x16::load_array_ref(simd, &self.0[axis]).deinterleave(self.0[axis + 1]);
        let (first, second) = (even + odd).split();
        let (even, odd) = first.deinterleave(second);
        even + odd
    }
}

impl<const D: usize> ReactionSums<D> {
    pub const ZERO: Self = Self([[0.0; TILE_SIZE / 2]; D]);

    /// Adds `factor · vectors`. The first two axes fill one vector.
    #[inline(always)]
    fn add_vectors<S: Simd>(&mut self, factor: f32x16<S>, vectors: [[f32; TILE_SIZE]; D]) {
        let (simd, sums, (low, high)) =
            (factor.simd, self.0[..2].as_flattened_mut(), factor.split());
        let x = f32x16::load_array(simd, vectors[0]).split();
        let y = f32x16::load_array(simd, vectors[1]).split();
        let sum =
            low.combine(low).mul_add_precise(x.0.combine(y.0), f32x16::from_slice(simd, sums));
        high.combine(high).mul_add_precise(x.1.combine(y.1), sum).store_slice(sums);
        if D == 3 {
            self.add_component(2, factor, vectors[2].simd_into(simd));
        }
    }

    /// Adds `factor · values` along `axis`.
    #[inline(always)]
    pub fn add_component<S: Simd>(&mut self, axis: usize, factor: f32x16<S>, values: f32x16<S>) {
        let (sum, factor, values) = (&mut self.0[axis], factor.split(), values.split());
        *sum = *factor.1.mul_add_precise(values.1, factor.0.mul_add_precise(values.0, *sum));
    }

    /// Returns the four particles' totals along `axis`, and then along the next axis.
    #[inline(always)]
    pub fn reduce_axes<S: Simd>(&self, simd: S, axis: usize) -> f32x8<S> {
        let first = f32x8::load_array_ref(simd, &self.0[axis]).split();
        let second = f32x8::load_array_ref(simd, &self.0[axis + 1]).split();
        first.0.combine(second.0) + first.1.combine(second.1)
    }
}
