//! Size limits.

/// The maximum colour count of a rule.
pub const MAX_COLOURS: usize = 32;

/// The maximum colour count of a bonded rule.
pub const MAX_BONDED_COLOURS: usize = 16;

/// The maximum colour count of an ecosystem's genomes.
pub const MAX_ECOSYSTEM_COLOURS: usize = 8;

/// The maximum colour count of the grid of soup rules.
pub const MAX_GRID_COLOURS: usize = 10;

/// The maximum colour count of a listing.
pub const MAX_LISTED_COLOURS: usize = 8;

/// The maximum colour count when only a subgroup of the permutations applies.
pub const MAX_RESTRICTED_COLOURS: usize = 10;

/// The maximum number of rules in a sample.
pub const MAX_SAMPLE_SIZE: usize = 1_000_000;

/// Up to this colour count, the search for a canonical form has no work limit.
pub(crate) const MAX_EXHAUSTIVE_COLOURS: usize = 10;
