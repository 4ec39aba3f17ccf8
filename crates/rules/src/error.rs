//! Errors for invalid rules and for unsupported operations on a space of rules.

use num_bigint::BigUint;

use crate::limits::{
    MAX_EXHAUSTIVE_COLOURS, MAX_GRID_COLOURS, MAX_LISTED_COLOURS, MAX_RESTRICTED_COLOURS,
    MAX_SAMPLE_SIZE,
};

/// Why a text, number or matrix is not a rule.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(pub(crate) String);

/// Returns a [`RuleError`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::error::RuleError(format!($($message)+)).into());
        }
    };
}
pub(crate) use ensure;

/// Why rules cannot be counted, listed, sampled or put in canonical form.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum SpaceError {
    /// The colour count or the kind is invalid.
    #[error(transparent)]
    Rule(#[from] RuleError),
    /// The search for the canonical form reached its work limit.
    #[error(
        "the search for the canonical form reached its limit: the rule is highly symmetric and has more than {MAX_EXHAUSTIVE_COLOURS} colours"
    )]
    SearchLimit,
    /// The colour count is too large to store a subgroup element by element.
    #[error(
        "classes of colours that are not all interchangeable are limited to {MAX_RESTRICTED_COLOURS} colours, got {0}"
    )]
    RestrictedColours(usize),
    /// Twin-free counts need the full symmetric group.
    #[error("the twin-free filter needs all colours to be interchangeable, as with equal shares")]
    RestrictedTwinFree,
    /// The colour count is too large for a row's key to fit in 64 bits.
    #[error(
        "listing is limited to {MAX_LISTED_COLOURS} colours, got {0}: draw some rules with --sample"
    )]
    ListedColours(usize),
    /// The colour count of the grid of soup rules is out of range.
    #[error(
        "the grid of soup rules has from 1 to {MAX_GRID_COLOURS} colours, got {0}: draw others with --sample"
    )]
    GridColours(usize),
    /// The sample size exceeds the limit.
    #[error("a sample is limited to {MAX_SAMPLE_SIZE} rules, got {0}")]
    SampleLimit(usize),
    /// The sample size exceeds the number of classes.
    #[error("cannot sample {size} rules from only {class_count} classes")]
    SampleTooLarge {
        /// The requested sample size.
        size: usize,
        /// The number of classes in the space.
        class_count: BigUint,
    },
    /// Counting and listing disagree, which is a bug.
    #[error("counted {counted} classes but listed {listed}: please report this bug")]
    CountMismatch {
        /// The result of Burnside's lemma.
        counted: u64,
        /// The result of orderly generation.
        listed: u64,
    },
}
