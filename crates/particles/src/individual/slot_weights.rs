//! Each slot's row of weights, laid out so that a tile loads its 32 weights in a few instructions.

use fearless_simd::{f32x4, f32x16, prelude::*, u8x16, u8x64, u32x16};

use crate::kernel::layout::{GROUP_SIZE, TILE_SIZE};
use crate::pair_force::KernelConstants;
use crate::{PairForce, Yashin};

/// The maximum colour count: a row of weights fills two SIMD blocks.
pub const MAX_COLOURS: usize = 8;

/// The weight of the force from each colour. Positive repels.
pub type WeightRow = [f32; MAX_COLOURS];

/// The weights in a SIMD block, which a byte shuffle cannot cross.
const BLOCK_SIZE: usize = 4;
/// The bytes of a weight.
const WEIGHT_SIZE: usize = size_of::<f32>();

#[derive(Clone, Debug)]
pub(super) struct SlotWeights {
    colours: Vec<[u8; GROUP_SIZE]>,
    /// For each slot, the indices in a block of the bytes of the weight for its colour.
    shuffles: Vec<[[u8; WEIGHT_SIZE]; GROUP_SIZE]>,
    /// For each block of colours and each group, that block of its four slots' rows.
    row_blocks: Vec<Vec<[[f32; BLOCK_SIZE]; GROUP_SIZE]>>,
    /// For each colour and group, that entry of its four slots' rows.
    columns: Vec<Vec<[f32; GROUP_SIZE]>>,
}

impl SlotWeights {
    pub fn new(colour_count: usize) -> Self {
        Self {
            colours: Vec::new(),
            shuffles: Vec::new(),
            row_blocks: vec![Vec::new(); colour_count.div_ceil(BLOCK_SIZE)],
            columns: vec![Vec::new(); colour_count],
        }
    }

    /// Stores each slot's colour and row. Padding keeps old values, which are finite and unused.
    pub fn fill<'a>(&mut self, slots: impl ExactSizeIterator<Item = (u8, &'a WeightRow)>) {
        let count = slots.len().div_ceil(GROUP_SIZE);
        self.colours.resize(count, Default::default());
        self.shuffles.resize(count, [get_shuffle(0); GROUP_SIZE]);
        self.row_blocks.iter_mut().for_each(|blocks| blocks.resize(count, Default::default()));
        self.columns.iter_mut().for_each(|column| column.resize(count, Default::default()));
        for (slot, (colour, row)) in slots.enumerate() {
            self.colours.as_flattened_mut()[slot] = colour;
            self.shuffles.as_flattened_mut()[slot] = get_shuffle(colour);
            for (blocks, block) in self.row_blocks.iter_mut().zip(row.as_chunks().0) {
                blocks.as_flattened_mut()[slot] = *block;
            }
            for (column, &weight) in self.columns.iter_mut().zip(row) {
                column.as_flattened_mut()[slot] = weight;
            }
        }
    }

    /// Returns a function from a neighbour group and the tile's squared distances and distances to
    /// force / distance on `group`, and on the neighbour.
    #[inline(always)]
    pub fn load_row<S: Simd>(
        &self,
        simd: S,
        constants: &KernelConstants,
        group: usize,
    ) -> impl Fn(usize, [f32x16<S>; 2]) -> [f32x16<S>; 2] {
        let load_block = |blocks: &Vec<[[f32; BLOCK_SIZE]; GROUP_SIZE]>| {
            f32x16::from_slice(simd, blocks[group].as_flattened()).bitcast::<u8x64<S>>()
        };
        let (low, high) = (load_block(&self.row_blocks[0]), self.row_blocks.get(1).map(load_block));
        // Equal lengths let one bounds check serve all the slices.
        let (shuffles, length) = (&self.shuffles[..], self.shuffles.len());
        let get_column =
            |lane: usize| &self.columns[usize::from(self.colours[group][lane])][..length];
        let [a, b, c, d] = [get_column(0), get_column(1), get_column(2), get_column(3)];
        #[inline(always)]
        move |neighbour, distances| {
            let shuffle = u8x16::from_slice(simd, shuffles[neighbour].as_flattened());
            let shuffle = u8x64::block_splat(shuffle);
            let mut first: f32x16<S> = low.swizzle_dyn_within_blocks(shuffle).bitcast();
            if let Some(high) = high {
                let colours = self.colours[neighbour];
                let colours: [u32; TILE_SIZE] =
                    std::array::from_fn(|lane| colours[lane % GROUP_SIZE].into());
                let is_high = u32x16::load_array(simd, colours).simd_ge(BLOCK_SIZE as u32);
                first = is_high.select(high.swizzle_dyn_within_blocks(shuffle).bitcast(), first);
            }
            let second = f32x4::load_array_ref(simd, &a[neighbour]).combine(b[neighbour]);
            let second =
                second.combine(f32x4::load_array_ref(simd, &c[neighbour]).combine(d[neighbour]));
            [
                Yashin.evaluate_pairs(constants, distances, first),
                Yashin.evaluate_pairs(constants, distances, second),
            ]
        }
    }
}

fn get_shuffle(colour: u8) -> [u8; WEIGHT_SIZE] {
    std::array::from_fn(|byte| (usize::from(colour) % BLOCK_SIZE * WEIGHT_SIZE + byte) as u8)
}
