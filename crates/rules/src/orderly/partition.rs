//! Ordered partitions of the colours, and row comparison with each cell sorted.

use crate::limits::MAX_LISTED_COLOURS;

/// The length of the fixed-size arrays that are indexed by colour.
pub(super) const WIDTH: usize = MAX_LISTED_COLOURS;

/// What each digit adds to its cell's byte of a key. Sorted cells compare by how many digits are
/// not 0, then by how many are 2, and so do these sums.
const SCORES: [u64; 3] = [0, 9, 10];

pub(super) type Digits = [u8; WIDTH];

/// For each colour, the first position of its cell: the colours whose order is still undetermined.
pub(super) type Starts = [u8; WIDTH];

/// The position of the padding colours of a narrower matrix, which is outside every cell.
pub(super) const UNUSED: u8 = WIDTH as u8 - 1;

/// Returns a key that orders rows as their numbers are ordered after sorting each cell.
pub(super) fn compute_key(starts: &Starts, digits: &Digits) -> u64 {
    starts.iter().zip(digits).map(|(&start, &digit)| compute_score(start, digit)).sum()
}

pub(super) fn compute_score(start: u8, digit: u8) -> u64 {
    SCORES[usize::from(digit)] << (8 * (UNUSED - start))
}

/// Moves `colour` to a singleton cell at the first position of its cell.
pub(super) fn individualise_colour(starts: &Starts, colour: usize) -> Starts {
    let mut refined = starts.map(|start| start + u8::from(start == starts[colour]));
    refined[colour] = starts[colour];
    refined
}
