//! The limits on worlds and runs, and the errors that report them.

/// The maximum width or height of a world or pattern, in cells.
pub const MAX_SIDE: usize = 1 << 20;
/// The maximum cell count of a world or pattern.
pub const MAX_CELLS: usize = 1 << 28;
/// The maximum cell count of a census world.
pub const MAX_CENSUS_CELLS: usize = 1 << 26;
/// The maximum step count of a measured run or census.
pub const MAX_STEPS: u64 = 100_000_000;

/// Why a world could not be created or run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum WorldError {
    /// The width and height are outside the limits.
    #[error(
        "size: expected 1 to {MAX_SIDE} cells a side and up to {MAX_CELLS} in all, got {0}x{1}"
    )]
    Size(u64, u64),
    /// The initial density is not a probability.
    #[error("density: expected a value between 0 and 1, got {0}")]
    Density(f64),
    /// The step count is above the limit.
    #[error("steps: expected at most {MAX_STEPS}, got {0}")]
    Steps(u64),
    /// An elementary world was given this many rows.
    #[error("size: expected 1 row for an elementary world, got {0}")]
    Rows(usize),
    /// A pattern of the first size would be cropped by a world of the second.
    #[error("the {}x{} pattern does not fit in the {}x{} world", .0[0], .0[1], .1[0], .1[1])]
    DoesNotFit([usize; 2], [usize; 2]),
    /// The world has this many cells, too many for a census.
    #[error("size: expected at most {MAX_CENSUS_CELLS} cells for a census, got {0}")]
    CensusSize(usize),
    /// Apgcodes do not describe second-order objects.
    #[error("a census needs a first-order rule, because an apgcode holds one generation")]
    SecondOrderCensus,
    /// The sample size, first, is above the rule count, second.
    #[error("sample: expected at most {1}, the number of rules, got {0}")]
    SampleSize(usize, usize),
}
