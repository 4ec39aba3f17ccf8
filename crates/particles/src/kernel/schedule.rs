//! When the particles are sorted, and the state from which a saved world resumes that schedule.

use serde::{Deserialize, Serialize};

/// At each multiple of this age the particles are sorted, so they alone determine what follows.
pub const CHECKPOINT_STEPS: u64 = 1000;

/// Lists reach this far beyond a range of 100, and last until a particle has moved half as far.
pub(crate) const SKIN: f64 = 14.0;
/// At a range of 100, a sort costs about as much as this excess in every group for one step.
pub(crate) const SORT_COST: f64 = 150.0;

/// The growth since the last sort of the sum of the groups' half extents, in world units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SortSchedule {
    /// The smallest sum since the last sort.
    pub min_half_extent_sum: f64,
    /// The excess over that minimum, summed over the steps.
    pub accumulated_excess: f64,
}

/// What the exact continuation of a world depends on, besides its particles and bonds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KernelState {
    /// Each particle's index in the sorted order.
    pub(crate) slots: Vec<u32>,
    /// Each particle's fixed-point coordinates at the last neighbour list build, concatenated.
    pub(crate) reference_positions: Vec<u32>,
    #[serde(flatten)]
    pub(crate) schedule: SortSchedule,
}
