//! The rule and parameters of a bonded world.

use crate::{Physics, Weights};

/// The maximum number of bonds of one particle.
pub const MAX_BONDS: usize = 3;

/// The parameters of bonds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BondParameters {
    /// Bonds form below this length and break above it. It may not exceed the range.
    pub length: f64,
    /// The constant attractive force on each end of a bond, as a multiple of `strength`.
    pub pull: f64,
    /// Bonds up to this length exert no force; `None` is two radii.
    pub slack: Option<f64>,
}

impl Default for BondParameters {
    fn default() -> Self {
        Self { length: 50.0, pull: 0.015, slack: None }
    }
}

impl BondParameters {
    /// Checks that the parameters are finite, non-negative and within the range of `physics`.
    pub fn check(&self, physics: &Physics) -> Result<(), BondError> {
        let values = [("length", self.length), ("pull", self.pull)];
        for (name, value) in values.into_iter().chain(self.slack.map(|slack| ("slack", slack))) {
            if !(value.is_finite() && value >= 0.0) {
                return Err(BondError::InvalidParameter { name, value });
            }
        }
        if self.length > physics.range {
            return Err(BondError::LengthExceedsRange {
                length: self.length,
                range: physics.range,
            });
        }
        Ok(())
    }
}

/// Everything that a bonded world adds to its [`Physics`].
#[derive(Clone, Debug, PartialEq)]
pub struct BondedInteractions {
    /// The interaction matrix, for at most 32 colours.
    pub weights: Weights,
    /// The maximum bond count of each colour, up to [`MAX_BONDS`].
    pub limits: Vec<u8>,
    /// Row-major: the maximum bond count of a particle of the row's colour to the column's colour.
    pub pair_limits: Vec<u8>,
    /// The parameters of bonds.
    pub bonding: BondParameters,
}

impl BondedInteractions {
    #[inline]
    pub(crate) fn get_pair_limit(&self, colour: u8, other: u8) -> u8 {
        self.pair_limits[usize::from(colour) * self.limits.len() + usize::from(other)]
    }
}

/// Why a bonded world cannot be created. Particles are numbered from 0.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs, reason = "each message names its fields")]
pub enum BondError {
    #[error("the bond {name} must be a finite number of 0 or more, not {value}")]
    InvalidParameter { name: &'static str, value: f64 },
    #[error("the bond length {length} may not exceed the range {range}")]
    LengthExceedsRange { length: f64, range: f64 },
    #[error("bond {bond:?} names a missing particle: there are {particles}, numbered from 0")]
    NoSuchParticle { bond: [u32; 2], particles: usize },
    #[error("bond {bond:?} joins a particle to itself")]
    SelfBond { bond: [u32; 2] },
    #[error("bond {bond:?} is listed twice")]
    DuplicateBond { bond: [u32; 2] },
    #[error("bond {bond:?} puts particle {particle} over its bond limit of {limit}")]
    OverLimit { bond: [u32; 2], particle: u32, limit: u8 },
    #[error("bond {bond:?} puts particle {particle} over its limit of {limit} for colour {colour}")]
    OverPairLimit { bond: [u32; 2], particle: u32, limit: u8, colour: u8 },
}
