//! Positions as wrapping 32-bit integers.
//!
//! A torus has a period of exactly 2³² units, so integer overflow wraps positions, a difference is
//! the minimum image, and precision is uniform. A walled world uses under half of the period.
//! The kernel measures every distance in *kernel units*: the fixed-point unit of the x axis.

use std::array::from_fn;

use crate::{Boundary, Physics};

pub(crate) const PERIOD: f64 = 4_294_967_296.0;
/// Fixed-point units that cover the rounding of a distance to `f32`.
const ROUNDING_MARGIN: f32 = 4096.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct FixedPointScale<const D: usize = 2> {
    /// The world length of one fixed-point unit along each axis.
    pub units: [f64; D],
    /// The same in kernel units.
    pub aspect: [f32; D],
}

impl<const D: usize> FixedPointScale<D> {
    pub fn new(physics: &Physics<D>) -> Self {
        let max_length = physics.size.into_iter().fold(physics.range, f64::max);
        let periods = match physics.boundary {
            Boundary::Torus => physics.size,
            // The smallest power of two above `2 * max_length`.
            Boundary::Walls => [libm::scalbn(4.0, libm::ilogb(max_length)); D],
        };
        let units = periods.map(|period| period / PERIOD);
        Self { units, aspect: units.map(|unit| (unit / units[0]) as f32) }
    }

    /// Rounds a position to fixed point, and wraps it.
    pub fn to_fixed(self, position: [f64; D]) -> [u32; D] {
        from_fn(|axis| self.round_coordinate(axis, position[axis]))
    }

    fn round_coordinate(self, axis: usize, coordinate: f64) -> u32 {
        (coordinate / self.units[axis]).round().rem_euclid(PERIOD) as u32
    }

    #[inline]
    pub fn to_world(self, position: [u32; D]) -> [f64; D] {
        from_fn(|axis| f64::from(position[axis]) * self.units[axis])
    }

    /// Returns the square of `distance` in kernel units.
    pub fn to_squared(self, distance: f64) -> f32 {
        let distance = (distance / self.units[0]) as f32;
        distance * distance
    }

    /// Returns the same, enlarged so that no rounding puts `distance` beyond it.
    pub fn to_padded_squared(self, distance: f64) -> f32 {
        let margin = ROUNDING_MARGIN * self.aspect.into_iter().fold(1.0, f32::max);
        let distance = (distance / self.units[0]) as f32 * 1.0001 + margin;
        distance * distance
    }

    /// Rounds `coordinate` to the fewest decimals that give the same fixed-point value.
    pub fn shorten_decimal(self, axis: usize, coordinate: f64) -> f64 {
        let fixed = self.round_coordinate(axis, coordinate);
        (0..16)
            .map(|decimals| 10u64.pow(decimals) as f64)
            .map(|scale| (coordinate * scale).round() / scale)
            .find(|&rounded| self.round_coordinate(axis, rounded) == fixed)
            .unwrap_or(coordinate)
    }
}
