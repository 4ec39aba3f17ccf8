//! The errors that end a run. Unit tests lower the memory limits in order to reach them.

/// The maximum number of pairs in the neighbour lists, which then take a gigabyte.
pub const MAX_PAIRS: u64 = if cfg!(test) { 1 << 25 } else { 1 << 32 };

/// The maximum number of pairs that are listed as bond candidates at once.
pub const MAX_BOND_CANDIDATES: usize = if cfg!(test) { 1 << 10 } else { 1 << 25 };

/// Why a world cannot be advanced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Failure {
    /// A velocity is not finite, or is so large that its particle would leave the world.
    #[error("a velocity diverged: it is not finite, or too large for the size of the world")]
    Diverged,
    /// The neighbour lists would exceed [`MAX_PAIRS`].
    #[error("the neighbour lists exceed the limit of {MAX_PAIRS} pairs in range")]
    TooManyPairs,
    /// The bond candidates would exceed [`MAX_BOND_CANDIDATES`].
    #[error("the bond candidates exceed the limit of {MAX_BOND_CANDIDATES} pairs")]
    TooManyBondCandidates,
}
