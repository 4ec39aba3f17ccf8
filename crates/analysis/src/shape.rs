//! The shape of one cluster, and its motion about its centre.

use std::array::from_fn;

use rulespace_math::vector::{Vector, add, dot, mean, norm, normalize, subtract};

use crate::frame::Frame;
use crate::periodic_box::{Point, to_vector};

/// The fewest particles of one colour that can be a core or a shell.
const MIN_LAYER_SIZE: usize = 8;

/// A cluster that does not span the torus.
pub(crate) struct Shape<const D: usize> {
    pub centre: Point<D>,
    /// Each member's position relative to the centre.
    pub offsets: Vec<Vector<D>>,
    /// The root mean square of the offsets.
    pub gyration_radius: f64,
}

/// How a cluster's members move about its centre.
pub(crate) struct Rotation {
    /// `|Σ r × v| / Σ |r| |v|`.
    pub milling: f64,
    /// `|Σ r × v| / Σ r²`: the angular speed, if the cluster is rigid.
    pub spin: f64,
    /// `|Σ r · v| / Σ r²`: the relative rate of change of the gyration radius.
    pub pulsation: f64,
}

impl<const D: usize> Shape<D> {
    pub fn new(frame: &Frame<D>, members: &[usize], link_distance: f64) -> Option<Self> {
        let points = members.iter().map(|&id| frame.points[id]);
        let (origin, mut offsets) = frame.space.unwrap_cluster(points, link_distance)?;
        let centre = mean(offsets.iter().copied());
        offsets.iter_mut().for_each(|offset| *offset = subtract(*offset, centre));
        let moment: f64 = offsets.iter().map(|&offset| dot(offset, offset)).sum();
        let shift = frame.space.to_point(centre);
        Some(Self {
            centre: from_fn(|axis| origin[axis].wrapping_add(shift[axis])),
            gyration_radius: (moment / members.len() as f64).sqrt(),
            offsets,
        })
    }

    /// Computes the relative shape anisotropy of the gyration tensor: 0 for a disc, 1 for a rod.
    pub fn compute_asphericity(&self) -> f64 {
        let tensor = self.sum_outer_products(self.offsets.iter().copied());
        let trace: f64 = (0..D).map(|axis| tensor[axis][axis]).sum();
        let square_sum: f64 = tensor.iter().map(|&row| dot(row, row)).sum();
        let dimension = D as f64;
        (divide_or_zero(dimension * square_sum, trace * trace) - 1.0).max(0.0) / (dimension - 1.0)
    }

    pub fn compute_rotation(&self, frame: &Frame<D>, members: &[usize]) -> Rotation {
        let velocities = members.iter().map(|&id| to_vector(frame.velocities[id]));
        let tensor = self.sum_outer_products(velocities.clone());
        let planes = (0..D).flat_map(|a| (0..a).map(move |b| tensor[a][b] - tensor[b][a]));
        let angular_momentum = planes.map(|component| component * component).sum::<f64>().sqrt();
        let virial: f64 = (0..D).map(|axis| tensor[axis][axis]).sum();
        let moment = self.gyration_radius * self.gyration_radius * members.len() as f64;
        let terms = self.offsets.iter().zip(velocities);
        let max_momentum = terms.map(|(&r, v)| (dot(r, r) * dot(v, v)).sqrt()).sum();
        Rotation {
            milling: divide_or_zero(angular_momentum, max_momentum),
            spin: divide_or_zero(angular_momentum, moment),
            pulsation: divide_or_zero(virial.abs(), moment),
        }
    }

    /// Computes the maximum over pairs of colours of `coverage · (1 − r_core / r_shell)`.
    ///
    /// The radii are mean distances from the core's centre. Coverage is 1 minus the length of the
    /// mean unit vector from there to the shell, so it is 1 for a ring and 0 for a blob on one side.
    pub fn compute_core_shell(&self, frame: &Frame<D>, members: &[usize]) -> f64 {
        let colours = members.iter().map(|&id| frame.colours[id]);
        let mut sorted: Vec<_> = colours.zip(self.offsets.iter().copied()).collect();
        sorted.sort_by_key(|&(colour, _)| colour);
        let layers = sorted.chunk_by(|a, b| a.0 == b.0).filter(|it| it.len() >= MIN_LAYER_SIZE);
        let layers: Vec<_> = layers.collect();
        let mut best_score: f64 = 0.0;
        for core in layers.iter().filter(|_| layers.len() > 1) {
            let centre = mean(core.iter().map(|member| member.1));
            let measure_layer = |layer: &[(u8, Vector<D>)]| {
                let (mut radius_sum, mut direction_sum) = (0.0, [0.0; D]);
                for offset in layer.iter().map(|member| subtract(member.1, centre)) {
                    radius_sum += norm(offset);
                    direction_sum = add(direction_sum, normalize(offset));
                }
                let count = layer.len() as f64;
                (radius_sum / count, 1.0 - norm(direction_sum) / count)
            };
            let (core_radius, _) = measure_layer(core);
            for shell in layers.iter().filter(|shell| shell[0].0 != core[0].0) {
                let (radius, coverage) = measure_layer(shell);
                best_score =
                    best_score.max(coverage * divide_or_zero(radius - core_radius, radius));
            }
        }
        best_score
    }

    /// Computes `Σ offset ⊗ vector` over the members.
    fn sum_outer_products(&self, vectors: impl Iterator<Item = Vector<D>>) -> [Vector<D>; D] {
        self.offsets.iter().zip(vectors).fold([[0.0; D]; D], |sum, (offset, vector)| {
            from_fn(|row| add(sum[row], vector.map(|component| offset[row] * component)))
        })
    }
}

pub(crate) fn divide_or_zero(dividend: f64, divisor: f64) -> f64 {
    if divisor > 0.0 { dividend / divisor } else { 0.0 }
}
