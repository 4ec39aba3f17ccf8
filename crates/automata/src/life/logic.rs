//! Counting neighbours and applying a rule, to every bit of a word at once.

use std::ops::{BitAnd, BitOr, BitXor};

use crate::rules::LifeRule;

/// A word or vector with a cell in each bit.
pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>> Bits for T {}

/// A row's cells with its horizontal sums, as bit planes from the least significant.
#[derive(Clone, Copy)]
pub(crate) struct Row<T> {
    pub cells: T,
    sides: [T; 2],
    triple: [T; 2],
}

impl<T: Bits> Row<T> {
    #[inline(always)]
    pub fn new([left, cells, right]: [T; 3]) -> Self {
        Self { cells, sides: [left ^ right, left & right], triple: add_bits(left, right, cells) }
    }

    /// Returns the bit planes of each cell's live-neighbour count.
    #[inline(always)]
    pub fn count_neighbours(&self, above: &Self, below: &Self) -> [T; 4] {
        let [ones, carry] = add_bits(above.triple[0], self.sides[0], below.triple[0]);
        let [twos, fours] = add_bits(above.triple[1], self.sides[1], below.triple[1]);
        [ones, twos ^ carry, fours ^ (twos & carry), fours & (twos & carry)]
    }
}

#[inline(always)]
fn add_bits<T: Bits>(a: T, b: T, c: T) -> [T; 2] {
    [a ^ b ^ c, (a & b) | ((a ^ b) & c)]
}

/// A rule as a polynomial, over GF(2), in the bits of the neighbour count.
///
/// Each of its nine coefficients is 0, the cell, its complement or 1. Fetching them from a
/// table of those four costs loads, not logic, so no rule takes over 17 operations.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Polynomial([u8; 9]);

impl Polynomial {
    pub fn new(rule: LifeRule) -> Self {
        let entry =
            |count| u8::from(rule.apply(true, count)) | u8::from(rule.apply(false, count)) << 1;
        Self(std::array::from_fn(|term| {
            let subsets = (0..9).filter(|count| count & !(term as u32) == 0);
            subsets.fold(0, |sum, count| sum ^ entry(count))
        }))
    }

    /// Returns the next generation of the middle row.
    #[inline(always)]
    pub fn apply<T: Bits>(
        self,
        Coefficients(table): &mut Coefficients<T>,
        [above, centre, below]: [Row<T>; 3],
    ) -> T {
        table[1] = centre.cells;
        table[2] = centre.cells ^ table[3];
        let [ones, twos, fours, eights] = centre.count_neighbours(&above, &below);
        let term = |index: usize| table[usize::from(self.0[index] & 3)];
        let low = term(0) ^ (ones & term(1)) ^ (twos & (term(2) ^ (ones & term(3))));
        let high = term(4) ^ (ones & term(5)) ^ (twos & (term(6) ^ (ones & term(7))));
        let below_eight = low ^ (fours & high);
        // A quarter of all rules treat eight neighbours like zero, and get a loop without this term.
        if self.0[8] == 0 { below_eight } else { below_eight ^ (eights & term(8)) }
    }
}

/// The four values that a coefficient can take.
pub(crate) struct Coefficients<T>([T; 4]);

impl<T: Bits> Coefficients<T> {
    /// Results are zero outside `mask`, provided that the cells are.
    #[inline(always)]
    pub fn new(zero: T, mask: T) -> Self {
        Self([zero, zero, mask, mask])
    }
}
