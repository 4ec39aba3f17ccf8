//! The measurements of one frame.

use rulespace_math::vector::{dot, norm};

use crate::clusters::Clusters;
use crate::frame::Frame;
use crate::measurements::{Column, Measurements};
use crate::morphology::{STRUCTURE_COLUMNS, measure_cluster};
use crate::neighbours::Neighbours;
use crate::parameters::MeasurementParameters;
use crate::periodic_box::to_vector;
use crate::pursuit::count_pursuing;

/// The speed that separates a lattice from a gas, in the units of a default world.
const MIN_GAS_SPEED: f64 = 0.05;
/// The largest cluster that counts as a collision in a gas.
const MAX_GAS_CLUSTER_SIZE: usize = 4;

/// Adds every [instantaneous](Column::is_instantaneous) measurement of `frame` to `totals`. Returns
/// the frame's clusters, and each particle's alignment, which is NaN if it has no neighbour.
pub(crate) fn measure_frame<const D: usize>(
    frame: &Frame<D>,
    parameters: &MeasurementParameters,
    totals: &mut Measurements,
) -> (Clusters, Vec<f32>) {
    let Neighbours { links, clusters, domains, alignments, pair_counts } =
        Neighbours::new(frame, parameters);
    let particle_count = frame.points.len() as f64;

    for (id, &alignment) in alignments.iter().enumerate() {
        let (velocity, size) = (to_vector(frame.velocities[id]), clusters.get_size(id));
        let speed = norm(to_vector(frame.drifts[id]));
        let is_fast = speed >= MIN_GAS_SPEED * parameters.scales.get_speed();
        totals.add(Column::KineticEnergy, dot(velocity, velocity) / 2.0, 1.0);
        totals.add(Column::Speed, speed, 1.0);
        totals.add(Column::ClusteredShare, (size >= parameters.min_cluster_size).into(), 1.0);
        totals.add(Column::ChainShare, links[id].is_in_chain().into(), 1.0);
        totals.add(Column::LatticeShare, (size == 1 && !is_fast).into(), 1.0);
        totals.add(Column::GasShare, (size <= MAX_GAS_CLUSTER_SIZE && is_fast).into(), 1.0);
        if !alignment.is_nan() {
            totals.add(Column::Alignment, alignment.into(), 1.0);
        }
    }

    let cluster_count = clusters.list_sizes().filter(|&size| size > 1).count();
    let largest_size = clusters.list_sizes().max().unwrap_or(1);
    totals.add(Column::ClusterCount, cluster_count as f64, 1.0);
    totals.add(Column::LargestClusterShare, largest_size as f64, particle_count);
    let [like_count, unlike_count] = pair_counts.map(|count| count as f64);
    let expected_count = (like_count + unlike_count) * compute_unlike_probability(frame.colours);
    totals.add(Column::ColourMixing, unlike_count, expected_count);

    let mut structure_sizes = [0; STRUCTURE_COLUMNS.len()];
    for members in clusters.list_members(parameters.min_cluster_size) {
        let structures = measure_cluster(frame, &links, &members, parameters, totals);
        for (size, is_counted) in structure_sizes.iter_mut().zip(structures) {
            *size += usize::from(is_counted) * members.len();
        }
    }
    for (column, size) in STRUCTURE_COLUMNS.into_iter().zip(structure_sizes) {
        totals.add(column, size as f64, particle_count);
    }
    let pursuing_count = count_pursuing(frame, &domains, parameters);
    totals.add(Column::PursuitShare, pursuing_count as f64, particle_count);
    (clusters, alignments)
}

/// Computes the probability that two different particles differ in colour.
fn compute_unlike_probability(colours: &[u8]) -> f64 {
    let mut counts = [0; 256];
    colours.iter().for_each(|&colour| counts[usize::from(colour)] += 1);
    let count_pairs = |count: usize| count * count.saturating_sub(1);
    let (like_count, total) = (counts.map(count_pairs).iter().sum(), count_pairs(colours.len()));
    total.saturating_sub(like_count) as f64 / total.max(1) as f64
}
