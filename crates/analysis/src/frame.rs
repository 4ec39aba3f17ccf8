//! The state of a world at one sample, with each particle's drift.

use std::array::from_fn;

use rulespace_math::vector::Vector;
use rulespace_particles::World;

use crate::periodic_box::{PeriodicBox, Point};

pub(crate) struct Frame<'a, const D: usize> {
    pub space: PeriodicBox<D>,
    /// The range of the force.
    pub range: f64,
    pub colours: &'a [u8],
    pub points: Vec<Point<D>>,
    /// In length per step.
    pub velocities: Vec<[f32; D]>,
    /// Displacements over the last `lag` steps, per step. Unlike velocities, they leave out the
    /// vibration of particles in contact.
    pub drifts: Vec<[f32; D]>,
    pub lag: f32,
}

impl<'a, const D: usize> Frame<'a, D> {
    /// Creates the frame of `world`, given its unwrapped positions now and `lag` steps earlier.
    pub fn new(
        world: &'a World<D>,
        current: &[Vector<D>],
        earlier: &[Vector<D>],
        lag: u64,
    ) -> Self {
        let (space, lag) = (PeriodicBox::new(world.physics()), lag.max(1) as f64);
        let to_drift = |(to, from): (&Vector<D>, &Vector<D>)| {
            from_fn(|axis| ((to[axis] - from[axis]) / lag) as f32)
        };
        let time_step = world.physics().law.get_time_step() as f32;
        Self {
            space,
            range: world.physics().range,
            colours: world.colours(),
            points: world.positions().into_iter().map(|it| space.to_point(it)).collect(),
            velocities: world.velocities().map(|it| it.map(|v| v * time_step)).collect(),
            drifts: current.iter().zip(earlier).map(to_drift).collect(),
            lag: lag as f32,
        }
    }
}
