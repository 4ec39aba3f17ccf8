//! Fixed-point coordinates, in which integer overflow gives the minimum image.

use std::array::from_fn;

use rulespace_math::vector::Vector;
use rulespace_particles::{Boundary, Physics};

/// A position, in 2⁻³² of the period along each axis.
pub(crate) type Point<const D: usize> = [u32; D];

const POINTS_PER_PERIOD: f64 = (1_u64 << 32) as f64;

/// A world as a torus. One with walls is padded, so that no separation wraps.
#[derive(Clone, Copy)]
pub(crate) struct PeriodicBox<const D: usize> {
    pub periods: Vector<D>,
    units: [f32; D],
}

impl<const D: usize> PeriodicBox<D> {
    pub fn new(physics: &Physics<D>) -> Self {
        let padding = if physics.boundary == Boundary::Torus { 1.0 } else { 4.0 };
        let periods = physics.size.map(|side| side * padding);
        Self { periods, units: periods.map(|period| (period / POINTS_PER_PERIOD) as f32) }
    }

    /// Converts a position, which need not be wrapped.
    pub fn to_point(self, position: Vector<D>) -> Point<D> {
        from_fn(|axis| (position[axis] / self.periods[axis] * POINTS_PER_PERIOD) as i64 as u32)
    }

    /// Returns the shortest vector from one point to another.
    #[inline]
    pub fn get_separation(&self, from: Point<D>, to: Point<D>) -> [f32; D] {
        from_fn(|axis| to[axis].wrapping_sub(from[axis]) as i32 as f32 * self.units[axis])
    }

    /// Returns the positions of a connected cluster, joined across the boundaries and relative to
    /// some origin. It is `None` if the cluster spans the torus.
    pub fn unwrap_cluster(
        &self,
        points: impl Iterator<Item = Point<D>> + Clone,
        link_distance: f64,
    ) -> Option<(Point<D>, Vec<Vector<D>>)> {
        let first = points.clone().next()?;
        let mut origin = first;
        for axis in 0..D {
            let link = (link_distance / self.periods[axis] * POINTS_PER_PERIOD) as u32;
            let coordinates = points.clone().map(|point| point[axis]);
            // The cut goes opposite the first member, unless a link could cross it there.
            origin[axis] = first[axis].wrapping_add(1 << 31);
            let get_distance = |x: u32| (x.wrapping_sub(origin[axis]) as i32).unsigned_abs();
            if coordinates.clone().any(|x| get_distance(x) < link) {
                let mut sorted: Vec<u32> = coordinates.collect();
                sorted.sort_unstable();
                let mut gaps = sorted.iter().zip(sorted.iter().cycle().skip(1));
                let is_cut = |low: u32, high: u32| high.wrapping_sub(low) >= link;
                let is_single = sorted.first() == sorted.last();
                origin[axis] = *gaps.find(|(low, high)| is_single || is_cut(**low, **high))?.1;
            }
        }
        let to_position = |point: Point<D>| {
            from_fn(|axis| {
                let offset = f64::from(point[axis].wrapping_sub(origin[axis]));
                offset * (self.periods[axis] / POINTS_PER_PERIOD)
            })
        };
        Some((origin, points.map(to_position).collect()))
    }
}

#[inline]
pub(crate) fn compute_norm_squared<const D: usize>(vector: [f32; D]) -> f32 {
    (1..D).fold(vector[0] * vector[0], |sum, axis| sum + vector[axis] * vector[axis])
}

#[inline]
pub(crate) fn to_vector<const D: usize>(vector: [f32; D]) -> Vector<D> {
    vector.map(f64::from)
}
