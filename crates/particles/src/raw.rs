//! The kernel's own numbers, for a stepper that advances a chase world on another device.
//!
//! Coordinates are in fixed-point units, and distances in the fixed-point unit of x.

pub use crate::kernel::force_sum::VelocityUpdate;
pub use crate::kernel::integrator::{Integrator, MAX_DISPLACEMENT, Walls};
pub use crate::kernel::schedule::SortSchedule;
pub use crate::pair_force::MIN_DISTANCE_SQUARED;
use crate::{LawName, Weights};

/// A particle as the kernel holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RawParticle {
    /// Its coordinates.
    pub position: [u32; 2],
    /// Its velocity, in world units per step.
    pub velocity: [f32; 2],
    /// Its coordinates at the last neighbour list build.
    pub reference_position: [u32; 2],
    /// Its net crossings of the periodic boundary.
    pub image_flags: [i32; 2],
    /// Its index in the sorted order.
    pub slot: u32,
}

/// The constants of a chase world's step, rounded as the kernel rounds them.
#[derive(Clone, Copy, Debug)]
pub struct ChaseConstants<'a> {
    /// The law, whose module has the meaning of the next three fields.
    pub law: LawName,
    /// The force's constants.
    pub force_constants: &'a [f32],
    /// The weights as the force takes them.
    pub weights: &'a Weights,
    /// A matrix for each coefficient of the force.
    pub coefficients: &'a [Weights],
    /// The fixed-point unit of each axis, in world units.
    pub units: [f64; 2],
    /// The constants of motion.
    pub integrator: Integrator<2>,
    /// How a sum of forces changes a velocity.
    pub update: VelocityUpdate,
    /// The squared distance within which a pair is listed.
    pub list_range_squared: f32,
    /// The squared distance from a reference position above which the lists are rebuilt.
    pub rebuild_distance_squared: f32,
    /// The accumulated excess above which a list build starts with a sort.
    pub sort_threshold: f64,
}
