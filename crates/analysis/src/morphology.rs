//! The order parameters of one cluster, and the kinds of structure that they make it.

use rulespace_math::vector::{mean, norm, subtract};

use crate::frame::Frame;
use crate::measurements::{Column, Measurements};
use crate::neighbours::Links;
use crate::parameters::MeasurementParameters;
use crate::periodic_box::to_vector;
use crate::shape::{Shape, divide_or_zero};

/// The share columns that [`measure_cluster`] can count a cluster in.
pub(crate) const STRUCTURE_COLUMNS: [Column; 7] = [
    Column::CellShare,
    Column::CometShare,
    Column::SwarmShare,
    Column::DropletShare,
    Column::CrystalShare,
    Column::SortedShare,
    Column::MixedShare,
];

/// Adds the cluster's order parameters to `totals`, weighted by its size. Returns whether it counts
/// in each of [`STRUCTURE_COLUMNS`].
pub(crate) fn measure_cluster<const D: usize>(
    frame: &Frame<D>,
    links: &[Links<D>],
    members: &[usize],
    parameters: &MeasurementParameters,
    totals: &mut Measurements,
) -> [bool; 7] {
    let size = members.len() as f64;
    let mut add = |column, value| totals.add(column, value * size, size);

    let drifts = members.iter().map(|&id| to_vector(frame.drifts[id]));
    let drift = mean(drifts.clone());
    let internal_speed = drifts.map(|it| norm(subtract(it, drift))).sum::<f64>() / size;
    let velocities = members.iter().map(|&id| to_vector(frame.velocities[id]));
    let mean_speed = velocities.clone().map(norm).sum::<f64>() / size;
    // Directions mean nothing in a cluster whose velocities are decaying to zero.
    let is_moving = f64::from(mean_speed * parameters.window as f64 >= parameters.still_distance);
    add(Column::ClusterSize, size);
    add(Column::ClusterSpeed, norm(drift));
    add(Column::InternalSpeed, internal_speed);
    add(Column::Polarisation, is_moving * divide_or_zero(norm(mean(velocities)), mean_speed));

    let sum_links = |get_count: fn(&Links<D>) -> u32| -> f64 {
        members.iter().map(|&id| f64::from(get_count(&links[id]))).sum()
    };
    let link_count = sum_links(|it| it.count);
    let turnover = sum_links(|it| it.new_count) / link_count;
    let unlike_share = sum_links(|it| it.unlike_count) / link_count;
    add(Column::LinkTurnover, turnover);

    let mut core_shell = 0.0;
    if let Some(shape) = Shape::new(frame, members, parameters.link_distance) {
        let rotation = shape.compute_rotation(frame, members);
        core_shell = shape.compute_core_shell(frame, members);
        add(Column::GyrationRadius, shape.gyration_radius);
        add(Column::Asphericity, shape.compute_asphericity());
        add(Column::CoreShell, core_shell);
        add(Column::Milling, is_moving * rotation.milling);
        add(Column::Spin, rotation.spin);
        add(Column::Pulsation, rotation.pulsation);
    }

    let mut colour_counts = [0; 256];
    members.iter().for_each(|&id| colour_counts[usize::from(frame.colours[id])] += 1_u32);
    let colour_shares = colour_counts.iter().filter(|&&n| n > 0).map(|&n| f64::from(n) / size);
    let main_share = colour_shares.clone().fold(0.0, f64::max);
    let shuffled_share = 1.0 - colour_shares.map(|share| share * share).sum::<f64>();
    let mixing = if main_share < 0.8 { unlike_share / shuffled_share } else { 0.0 };

    // From here on, speeds are in the units of a default world.
    let [speed, internal_speed] =
        [norm(drift), internal_speed].map(|speed| speed / parameters.scales.get_speed());
    // Links for each member, scaled to two dimensions: a sphere touches twice as many as a disc.
    let coordination = link_count / size / (D - 1) as f64;
    let is_dense = coordination > 4.0;

    let is_cell = core_shell > 0.4;
    let is_comet = members.len() >= 2 * parameters.min_cluster_size
        && speed > 0.4
        && internal_speed < 0.3 * speed;
    let is_swarm = coordination > 3.0
        && speed < 0.25
        && (0.025_f64.max(0.2 * speed)..0.12).contains(&internal_speed);
    let is_droplet = is_dense && speed < 0.1 && internal_speed < 0.03;
    let is_crystal = (3.0..7.0).contains(&coordination) && mixing > 1.3 && turnover < 0.1;
    let is_sorted = is_dense && main_share > 0.9;
    let is_mixed = is_dense && mixing > 0.8 && core_shell < 0.3;
    [is_cell, is_comet, is_swarm, is_droplet, is_crystal, is_sorted, is_mixed]
}
