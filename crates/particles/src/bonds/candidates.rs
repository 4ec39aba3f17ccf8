//! The pairs that could bond before the neighbour lists are next rebuilt.

use fearless_simd::{f32x16, prelude::*};

use super::topology::BondTopology;
use crate::failure::{Failure, MAX_BOND_CANDIDATES};
use crate::kernel::engine::Engine;
use crate::kernel::layout::{GROUP_SIZE, SlotArray, TILE_SIZE};
use crate::kernel::tile::{Offsets, load_first, load_second};
use crate::pair_force::MIN_DISTANCE_SQUARED;
use crate::simd::{find_true_lanes, is_below};

#[derive(Clone, Debug)]
pub(super) struct BondCandidates {
    /// For each slot, a bit for each colour that it accepts, and then the bit of its own colour.
    pub masks: SlotArray<u32>,
    pairs: Vec<[u32; 2]>,
}

impl BondCandidates {
    pub fn new(count: usize) -> Self {
        Self { masks: SlotArray::new(std::iter::repeat_n([0; 2], count)), pairs: Vec::new() }
    }

    /// Lists the pairs whose squared distance is below `limit` and that accept each other.
    #[inline(always)]
    pub fn rebuild<S: Simd>(
        &mut self,
        simd: S,
        engine: &Engine,
        topology: &BondTopology,
        limit: f32,
    ) -> Result<(), Failure> {
        self.pairs.clear();
        let masks = &self.masks.groups[..];
        for list in engine.chunks.iter().map(|chunk| &chunk.list) {
            for group in list.groups.clone().filter(|&group| masks[group].0[0] != [0; GROUP_SIZE]) {
                let [accepted, colours] = &masks[group].0;
                let (accepted, colours) = (load_first(simd, accepted), load_first(simd, colours));
                let row = engine.coordinates.load_row(simd, group);
                for &neighbour in list.get_row(group - list.groups.start) {
                    let other = neighbour as usize;
                    let forward = accepted & load_second(simd, &masks[other].0[1]);
                    let backward = colours & load_second(simd, &masks[other].0[0]);
                    let is_near = is_below(row.compute_offsets(other).squared, limit);
                    for lane in find_true_lanes(forward.min(backward).simd_gt(0) & is_near) {
                        let a = (group * GROUP_SIZE + lane / GROUP_SIZE) as u32;
                        let b = (other * GROUP_SIZE + lane % GROUP_SIZE) as u32;
                        if a < b && !topology.atoms[a as usize].get_partners().contains(&b) {
                            self.pairs.push([a, b]);
                        }
                    }
                }
                if self.pairs.len() > MAX_BOND_CANDIDATES {
                    return Err(Failure::TooManyBondCandidates);
                }
            }
        }
        Ok(())
    }

    /// Returns the listed pairs whose squared distance is below `limit`, with that value's bits.
    #[inline(always)]
    pub fn find_near<S: Simd>(&self, simd: S, engine: &Engine, limit: f32) -> Vec<(u32, [u32; 2])> {
        let (bias, mut near) = (f32x16::splat(simd, MIN_DISTANCE_SQUARED), Vec::new());
        for pairs in self.pairs.chunks(TILE_SIZE) {
            let mut differences = [[0; TILE_SIZE]; 2];
            engine.coordinates.gather_differences(pairs, &mut differences);
            let squared = Offsets::new(&differences, engine.scale.aspect, bias).squared;
            for lane in find_true_lanes(is_below(squared, limit)).take_while(|&i| i < pairs.len()) {
                near.push((squared[lane].to_bits(), pairs[lane]));
            }
        }
        near
    }
}
