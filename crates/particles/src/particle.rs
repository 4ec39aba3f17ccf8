//! The state of one particle.

use std::array::from_fn;

/// One particle in `D` dimensions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle<const D: usize = 2> {
    /// Its colour, from 0.
    pub colour: u8,
    /// Its coordinates, from 0 to the size of the world.
    pub position: [f64; D],
    /// Its displacement in a unit of time: a step, unless the law has a `dt`.
    pub velocity: [f32; D],
}

impl<const D: usize> Particle<D> {
    /// Returns this particle in `E` dimensions: axes are dropped, or added with zeros.
    pub fn to_dimension<const E: usize>(&self) -> Particle<E> {
        Particle {
            colour: self.colour,
            position: from_fn(|axis| self.position.get(axis).copied().unwrap_or(0.0)),
            velocity: from_fn(|axis| self.velocity.get(axis).copied().unwrap_or(0.0)),
        }
    }
}
