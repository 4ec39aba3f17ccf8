//! The parameters of a world.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantNames};

use crate::Law;

/// The boundary condition.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Boundary {
    /// Periodic: positions wrap, and distances follow the minimum-image convention.
    Torus,
    /// Reflecting walls, with an inward force near each.
    Walls,
}

/// The parameters of the update rule in `D` dimensions. The defaults are those of a chase world.
///
/// A law reads only the fields that [its formula](crate::laws) names. The descriptions here are
/// those under the default law.
#[derive(Clone, Debug, PartialEq)]
pub struct Physics<const D: usize = 2> {
    /// The force law, which also sets the order of a step and what the walls do.
    pub law: Law,
    /// The box length along each axis. On a torus each must be at least twice `range`.
    pub size: [f64; D],
    /// The boundary condition.
    pub boundary: Boundary,
    /// The fraction of velocity kept each step. At 1 there is no damping, but energy is not
    /// conserved: the discrete step adds some when a pair crosses a discontinuity of the force.
    pub friction: f64,
    /// The speed limit, in length per step.
    pub max_speed: f64,
    /// The factor on every force. Under the default law, the force at distance 1 and weight 1.
    pub strength: f64,
    /// The cutoff: particles at this distance or more do not interact.
    pub range: f64,
    /// Particles closer than two radii are in contact, and repel whatever the rule.
    pub radius: f64,
    /// The distance below which the force stops growing.
    pub softening: f64,
    /// The distance from a wall within which `wall_push` acts.
    pub wall_margin: f64,
    /// The inward force of a wall, as a multiple of `strength`.
    pub wall_push: f64,
    /// The coefficient of restitution at a wall.
    pub wall_bounce: f64,
}

impl Default for Physics {
    fn default() -> Self {
        Self::from_size([400.0; 2])
    }
}

impl Physics {
    /// The defaults of a bonded world, which holds 800 particles.
    pub fn bonded() -> Self {
        let (size, boundary) = ([1600.0, 1200.0], Boundary::Walls);
        Self { size, boundary, strength: 4.0, wall_push: 0.05, ..Self::default() }
    }

    /// The defaults of a soup world, which holds 400 particles.
    pub fn soup() -> Self {
        Self::from_size([500.0; 2])
    }
}

impl<const D: usize> Physics<D> {
    /// The defaults of a chase world, in a box of the given `size`.
    pub fn from_size(size: [f64; D]) -> Self {
        Self {
            law: Law::Yashin,
            size,
            boundary: Boundary::Torus,
            friction: 0.98,
            max_speed: 1.0,
            strength: 1.0,
            range: 100.0,
            radius: 5.0,
            softening: 1.0,
            wall_margin: 30.0,
            wall_push: 0.005,
            wall_bounce: 0.5,
        }
    }

    /// Returns these parameters in a box of another `size`, which may have another dimension.
    pub fn with_size<const E: usize>(&self, size: [f64; E]) -> Physics<E> {
        Physics {
            law: self.law.clone(),
            size,
            boundary: self.boundary,
            friction: self.friction,
            max_speed: self.max_speed,
            strength: self.strength,
            range: self.range,
            radius: self.radius,
            softening: self.softening,
            wall_margin: self.wall_margin,
            wall_push: self.wall_push,
            wall_bounce: self.wall_bounce,
        }
    }

    /// Returns the vector from one point to another: its minimum image on a torus.
    #[inline]
    pub fn get_displacement(&self, from: [f64; D], to: [f64; D]) -> [f64; D] {
        std::array::from_fn(|axis| {
            let (direct, size) = (to[axis] - from[axis], self.size[axis]);
            let is_wrapped = self.boundary == Boundary::Torus && 2.0 * direct.abs() > size;
            if is_wrapped { direct - size.copysign(direct) } else { direct }
        })
    }
}
