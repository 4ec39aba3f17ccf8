//! Soup worlds: a pass over the tiles that makes each particle attracted or repelled.

use std::iter::zip;

use fearless_simd::{dispatch, f32x4, f32x16, i32x16, prelude::*};

use crate::kernel::engine::Engine;
use crate::kernel::force_sum::{Chunk, ReactionSums};
use crate::kernel::layout::{CHUNK_SIZE, GROUP_SIZE, SlotArray, process_chunks};
use crate::kernel::tile::{Coordinates, load_first};
use crate::pair_force::KernelConstants;
use crate::simd::clamp_min;
use crate::{Physics, Weights, Yashin};

/// The parameters of one colour of a soup.
///
/// A particle's *crowding* is the sum of `weight / max(d², softening²)` over the others in range.
/// Below its threshold it is attracted to every particle, and otherwise repelled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CrowdingParameters {
    /// The crowding from which this colour is repelled.
    pub threshold: f32,
    /// This colour's contribution to the crowding of others. It may be negative.
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Crowding {
    pub parameters: Vec<CrowdingParameters>,
    constants: KernelConstants,
    /// Each slot's weight and threshold.
    slot_parameters: SlotArray<f32>,
    new_types: Vec<[u8; GROUP_SIZE]>,
}

impl Crowding {
    pub fn new(
        physics: &Physics,
        parameters: &[CrowdingParameters],
        particle_count: usize,
    ) -> Self {
        let slot_parameters = SlotArray::new(std::iter::repeat_n([0.0; 2], particle_count));
        let new_types = vec![[0; GROUP_SIZE]; slot_parameters.groups.len()];
        let constants = KernelConstants::new::<Yashin, 2>(physics, 1.0);
        Self { parameters: parameters.to_vec(), constants, slot_parameters, new_types }
    }

    /// Type 0 is attracted to every particle, and type 1 is repelled.
    pub fn create_type_weights() -> Weights {
        Weights::from_fn(2, |type_id, _| [-1.0, 1.0][type_id])
    }

    /// Sets each particle's type from its crowding.
    pub fn update_types(&mut self, engine: &mut Engine, colours: &[u8], is_reordered: bool) {
        if is_reordered {
            for (&slot, &colour) in zip(&engine.slots, colours) {
                let CrowdingParameters { threshold, weight } = self.parameters[usize::from(colour)];
                self.slot_parameters.set(slot as usize, [weight, threshold]);
            }
        }
        let (parameters, unit_area) = (&self.slot_parameters, engine.scale.to_squared(1.0));
        let chunks = zip(&mut engine.chunks, self.new_types.chunks_mut(CHUNK_SIZE));
        process_chunks(chunks, |(chunk, new_types)| {
            dispatch!(engine.level, simd => {
                sum_crowding(simd, self.constants, &engine.coordinates, parameters, chunk);
                let outputs = zip(&parameters.groups[chunk.list.groups.clone()], new_types);
                let sums = zip(&chunk.actions, &mut chunk.reactions);
                for ((actions, reactions), (parameters, types)) in sums.zip(outputs) {
                    let reactions = std::mem::replace(reactions, ReactionSums::ZERO);
                    let sum = actions.reduce_axes(simd, 0) + reactions.reduce_axes(simd, 0);
                    let (crowding, thresholds) = (sum * unit_area, parameters.0[1]);
                    *types = [0, 1, 2, 3].map(|lane| u8::from(crowding[lane] >= thresholds[lane]));
                }
            });
        });
        for (group, types) in self.new_types.iter().enumerate() {
            if *types != engine.types.ids[group] {
                zip(group * GROUP_SIZE.., types).for_each(|(slot, &id)| engine.types.set(slot, id));
            }
        }
    }
}

/// Leaves the crowding, in kernel units, in the first component of the chunk's sums.
#[inline(always)]
fn sum_crowding<S: Simd>(
    simd: S,
    constants: KernelConstants,
    coordinates: &Coordinates,
    SlotArray { groups: parameters }: &SlotArray<f32>,
    Chunk { list, actions, reactions, .. }: &mut Chunk,
) {
    let (zero, parameters) = (f32x16::splat(simd, 0.0), &parameters[..]);
    let diagonal = i32x16::from_fn(simd, |lane| -i32::from(lane / GROUP_SIZE != lane % GROUP_SIZE));
    for (index, actions) in actions.iter_mut().enumerate() {
        let group = list.groups.start + index;
        let row = coordinates.load_row(simd, group);
        let row_weights = load_first(simd, &parameters[group].0[0].map(f32::to_bits)).bitcast();
        // In each lane, the neighbour that pairs a particle with itself, or −1 if there is none.
        let self_pairs = diagonal | group as i32;
        let (later, mut sum) = (&mut reactions[index + 1..], zero);
        for &neighbour in list.get_row(index) {
            let (is_self, neighbour) = (self_pairs.simd_eq(neighbour as i32), neighbour as usize);
            let squared = row.compute_offsets(neighbour).squared;
            let falloff = 1.0 / clamp_min(squared, constants.softening_squared);
            let falloff = is_self.select(zero, constants.apply_cutoff(squared, falloff));
            let weights = f32x4::load_array_ref(simd, &parameters[neighbour].0[0]);
            sum = falloff.mul_add_precise(f32x16::block_splat(weights), sum);
            if let Some(reactions) = later.get_mut(neighbour.wrapping_sub(group + 1)) {
                reactions.add_component(0, falloff, row_weights);
            }
        }
        actions.0[0] = *sum;
    }
}
