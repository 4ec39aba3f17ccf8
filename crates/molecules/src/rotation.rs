//! The rotation of a deformable body in the plane.

use std::f64::consts::TAU;

use rulespace_math::vector::{Vector, add, mean, subtract};

/// One sample of a body.
#[derive(Clone, Debug, Default)]
pub(crate) struct Pose {
    pub centroid: Vector,
    /// Each particle's position relative to the centroid.
    pub offsets: Vec<Vector>,
    /// The angle that its present angular velocity covers in one sample interval.
    predicted_rotation: f64,
}

impl Pose {
    /// Creates a pose from unwrapped `positions` and their `velocities` per step. Samples are
    /// `interval` steps apart.
    pub fn new(
        mut positions: Vec<Vector>,
        velocities: impl Iterator<Item = Vector>,
        interval: u64,
    ) -> Self {
        let centroid = mean(positions.iter().copied());
        positions.iter_mut().for_each(|position| *position = subtract(*position, centroid));
        let moved = positions.iter().zip(velocities).map(|(&offset, step)| add(offset, step));
        let predicted_rotation =
            fit_angle(&positions, &moved.collect::<Vec<_>>()) * interval as f64;
        Self { centroid, offsets: positions, predicted_rotation }
    }

    /// Computes the rotation angle from this sample to the `next` one.
    ///
    /// Positions give the angle modulo 2π, and the angular velocities give the number of whole
    /// revolutions. The smaller of the two counts, so that a collision cannot add a revolution.
    pub fn compute_rotation_to(&self, next: &Self) -> f64 {
        let angle = fit_angle(&self.offsets, &next.offsets);
        let (a, b) = (self.predicted_rotation, next.predicted_rotation);
        let predicted = a.min(b).max(0.0) + a.max(b).min(0.0);
        angle + TAU * ((predicted - angle) / TAU).round()
    }
}

/// Computes the complex product: `a` rotated by the argument of `b` and scaled by its norm.
pub(crate) fn multiply_complex(a: Vector, b: Vector) -> Vector {
    [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
}

/// Computes the complex correlation of two centred bodies. Its argument is the least-squares
/// rotation angle from one to the other.
pub(crate) fn correlate(from: &[Vector], to: &[Vector]) -> Vector {
    from.iter().zip(to).map(|(a, &b)| multiply_complex(b, [a[0], -a[1]])).fold([0.0; 2], add)
}

fn fit_angle(from: &[Vector], to: &[Vector]) -> f64 {
    let [x, y] = correlate(from, to);
    libm::atan2(y, x)
}
