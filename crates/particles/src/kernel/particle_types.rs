//! Each slot's type, laid out so that a tile loads its 32 weights in a few instructions.

use fearless_simd::{f32x4, f32x16, prelude::*, u8x16, u8x64};

use super::layout::{GROUP_SIZE, Group};
use crate::Weights;

/// The bytes of one SIMD block, which a byte shuffle cannot cross.
const BLOCK_SIZE: usize = 16;

#[derive(Clone, Debug)]
pub(crate) struct ParticleTypes {
    /// Each slot's row of the weight matrix.
    pub ids: Vec<GroupTypes>,
    pub lookup: WeightLookup,
    /// The force's coefficients, if they differ between pairs. The weights are then in tables too.
    pub coefficients: Option<PairTables>,
}

type GroupTypes = [u8; GROUP_SIZE];

#[derive(Clone, Debug)]
pub(crate) enum WeightLookup {
    Packed(PackedWeights),
    Tables(PairTables),
}

/// `N` numbers for each ordered pair of types.
pub(crate) trait TileValues<const N: usize> {
    /// Returns a function from a neighbour group to the values for the forces on a group with
    /// these `types`, and for those on the neighbour.
    fn load_row<S: Simd>(&self, simd: S, types: GroupTypes) -> impl Fn(usize) -> Sides<S, N>;
}

type Sides<S, const N: usize> = [[f32x16<S>; N]; 2];

/// The same values for every pair.
impl<const N: usize> TileValues<N> for [f32; N] {
    #[inline(always)]
    fn load_row<S: Simd>(&self, simd: S, _: GroupTypes) -> impl Fn(usize) -> Sides<S, N> {
        let mut vectors = [f32x16::splat(simd, 0.0); N];
        for (vector, &value) in vectors.iter_mut().zip(self) {
            *vector = f32x16::splat(simd, value);
        }
        #[inline(always)]
        move |_| [vectors; 2]
    }
}

impl ParticleTypes {
    pub fn new(group_count: usize, weights: &Weights, coefficients: &[Weights]) -> Self {
        let is_uniform = coefficients.iter().all(Weights::is_uniform);
        let lookup = match PackedWeights::new(group_count, weights).filter(|_| is_uniform) {
            Some(packed) => WeightLookup::Packed(packed),
            None => WeightLookup::Tables(PairTables::new(group_count, vec![weights.clone()])),
        };
        let coefficients =
            (!is_uniform).then(|| PairTables::new(group_count, coefficients.to_vec()));
        Self { ids: vec![[0; GROUP_SIZE]; group_count], lookup, coefficients }
    }

    #[inline]
    pub fn set(&mut self, slot: usize, type_id: u8) {
        self.ids.as_flattened_mut()[slot] = type_id;
        let type_id = usize::from(type_id);
        match &mut self.lookup {
            WeightLookup::Packed(PackedWeights { shuffles, byte_indices, .. }) => {
                shuffles.as_flattened_mut()[slot] = byte_indices[type_id];
            }
            WeightLookup::Tables(weights) => {
                weights.set(slot, type_id);
                self.coefficients.iter_mut().for_each(|tables| tables.set(slot, type_id));
            }
        }
    }
}

/// For a matrix whose rows each fit in a block. A tile's weights are one load and two shuffles.
#[derive(Clone, Debug)]
pub(crate) struct PackedWeights {
    /// Each type's row of the matrix, and its column.
    blocks: Box<[[[u8; BLOCK_SIZE]; 2]; BLOCK_SIZE]>,
    /// For each type, the indices in a block of the four bytes of its weight.
    byte_indices: Vec<[u8; 4]>,
    /// The same for each slot.
    shuffles: Vec<[[u8; 4]; GROUP_SIZE]>,
}

impl PackedWeights {
    /// A byte that all weights share is stored once, so a block holds thirteen types of a binary
    /// rule, seven of a ternary one and four of any other.
    fn new(group_count: usize, matrix: &Weights) -> Option<Self> {
        let type_count = matrix.colours();
        let get_byte = |row, column, byte: usize| matrix.get(row, column).to_ne_bytes()[byte];
        let entries = (0..type_count).flat_map(|row| (0..type_count).map(move |b| (row, b)));
        let (mut byte_indices, mut length) = (vec![[0; 4]; type_count], 0);
        for byte in 0..4 {
            let first = get_byte(0, 0, byte);
            let is_shared = entries.clone().all(|(a, b)| get_byte(a, b, byte) == first);
            for (type_id, indices) in byte_indices.iter_mut().enumerate() {
                indices[byte] = (length + if is_shared { 0 } else { type_id }) as u8;
            }
            length += if is_shared { 1 } else { type_count };
        }
        if length.max(type_count) > BLOCK_SIZE {
            return None;
        }
        let mut blocks = Box::new([[[0; BLOCK_SIZE]; 2]; BLOCK_SIZE]);
        for (a, b) in entries {
            let [row, column] = &mut blocks[a];
            for (byte, index) in byte_indices[b].map(usize::from).into_iter().enumerate() {
                (row[index], column[index]) = (get_byte(a, b, byte), get_byte(b, a, byte));
            }
        }
        let shuffles = vec![[byte_indices[0]; GROUP_SIZE]; group_count];
        Some(Self { blocks, byte_indices, shuffles })
    }

    #[inline(always)]
    fn load_blocks<S: Simd>(&self, simd: S, types: GroupTypes, side: usize) -> u8x64<S> {
        // The remainder only removes a bounds check.
        let get_block = |index: usize| self.blocks[usize::from(types[index]) % BLOCK_SIZE][side];
        let low = u8x16::load_array(simd, get_block(0)).combine(get_block(1));
        low.combine(u8x16::load_array(simd, get_block(2)).combine(get_block(3)))
    }
}

impl TileValues<1> for PackedWeights {
    #[inline(always)]
    fn load_row<S: Simd>(&self, simd: S, types: GroupTypes) -> impl Fn(usize) -> Sides<S, 1> {
        let (rows, columns) = (self.load_blocks(simd, types, 0), self.load_blocks(simd, types, 1));
        let shuffles = &self.shuffles[..];
        #[inline(always)]
        move |neighbour| {
            let shuffle = u8x16::from_slice(simd, shuffles[neighbour].as_flattened());
            let first = rows.swizzle_dyn_within_blocks(u8x64::block_splat(shuffle));
            let second = columns.swizzle_dyn_within_blocks(u8x64::block_splat(shuffle));
            [[first.bitcast()], [second.bitcast()]]
        }
    }
}

/// For any matrices. A tile's values from each are eight loads.
#[derive(Clone, Debug)]
pub(crate) struct PairTables {
    matrices: Vec<Weights>,
    /// For each type, group and matrix, the values for the force on that type from each slot, and
    /// then for the force on the slot.
    tables: Vec<Vec<Group<f32>>>,
}

impl PairTables {
    fn new(group_count: usize, matrices: Vec<Weights>) -> Self {
        let table = vec![Group([[0.0; GROUP_SIZE]; 2]); group_count * matrices.len()];
        Self { tables: vec![table; matrices[0].colours()], matrices }
    }

    #[inline]
    fn set(&mut self, slot: usize, type_id: usize) {
        let (first, lane) = (slot / GROUP_SIZE * self.matrices.len(), slot % GROUP_SIZE);
        for (index, matrix) in (first..).zip(&self.matrices) {
            for (other, table) in self.tables.iter_mut().enumerate() {
                let Group([on_other, on_slot]) = &mut table[index];
                on_other[lane] = matrix.get(other, type_id);
                on_slot[lane] = matrix.get(type_id, other);
            }
        }
    }
}

impl<const N: usize> TileValues<N> for PairTables {
    #[inline(always)]
    fn load_row<S: Simd>(&self, simd: S, types: GroupTypes) -> impl Fn(usize) -> Sides<S, N> {
        // Equal lengths let one bounds check serve all four tables.
        let length = self.tables[0].len();
        let get_table =
            |index: usize| self.tables[usize::from(types[index])][..length].as_chunks::<N>().0;
        let [a, b, c, d] = [get_table(0), get_table(1), get_table(2), get_table(3)];
        #[inline(always)]
        move |neighbour| {
            let [a, b, c, d] = [&a[neighbour], &b[neighbour], &c[neighbour], &d[neighbour]];
            let mut sides = [[f32x16::splat(simd, 0.0); N]; 2];
            for index in 0..N {
                let groups = [&a[index], &b[index], &c[index], &d[index]];
                sides[0][index] = combine_blocks(simd, groups, 0);
                sides[1][index] = combine_blocks(simd, groups, 1);
            }
            sides
        }
    }
}

#[inline(always)]
fn combine_blocks<S: Simd>(simd: S, [a, b, c, d]: [&Group<f32>; 4], side: usize) -> f32x16<S> {
    let low = f32x4::load_array_ref(simd, &a.0[side]).combine(b.0[side]);
    low.combine(f32x4::load_array_ref(simd, &c.0[side]).combine(d.0[side]))
}
