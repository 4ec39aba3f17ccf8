//! The interface of a family's stepping code.

use crate::grid::Grid;

/// A rule and the cells that it updates. Two kernels of one run are equal if their cells are.
pub trait Kernel: Clone + PartialEq {
    /// Computes `step_count` generations.
    fn advance(&mut self, step_count: u64);
    /// Returns the current cells.
    fn to_grid(&self) -> Grid;
    /// Replaces the current cells.
    fn set_cells(&mut self, cells: Grid);
    /// Hashes the cells that equality compares.
    fn compute_hash(&self) -> u64;
    /// Counts, for each entry of the rule table, the cells of `cells` that look it up.
    fn count_inputs(&self, cells: &Grid) -> Vec<u64>;
}

/// Sums keyed, folded products. Unlike a general-purpose hasher's they form no dependency chain,
/// which would make hashing slower than stepping.
pub fn hash_words(words: impl Iterator<Item = [u64; 4]>) -> u64 {
    let fold = |a: u64, b: u64| {
        let product = u128::from(a) * u128::from(b);
        product as u64 ^ (product >> 64) as u64
    };
    let (mut sum, mut first_key, mut second_key) = (0u64, 0u64, 0u64);
    words.for_each(|[a, b, c, d]| {
        first_key = first_key.wrapping_add(0x9e37_79b9_7f4a_7c15);
        second_key = second_key.wrapping_add(0xd1b5_4a32_d192_ed03);
        sum = sum.wrapping_add(fold(a ^ first_key, b ^ second_key));
        sum = sum.wrapping_sub(fold(c ^ first_key, d ^ !second_key));
    });
    sum
}

/// Returns the mask of positions at which `bit_planes`, least significant first, encode `value`.
#[inline(always)]
pub fn match_bit_planes<const N: usize>(bit_planes: [u64; N], value: usize) -> u64 {
    let matches =
        |bit: usize| if value >> bit & 1 == 1 { bit_planes[bit] } else { !bit_planes[bit] };
    (0..N).fold(u64::MAX, |mask, bit| mask & matches(bit))
}
