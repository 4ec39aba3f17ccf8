//! One window of a run: its samples, its gliders, and the state of each particle.

use rulespace_core::ProbeRequest;
use rulespace_math::vector::Vector;
use rulespace_particles::World;

use crate::clusters::Clusters;
use crate::displacements::Displacements;
use crate::frame::Frame;
use crate::glider::{Candidate, GliderProbe};
use crate::measurements::{Column, Measurements};
use crate::pairs::for_each_pair;
use crate::parameters::MeasurementParameters;
use crate::periodic_box::{PeriodicBox, Point, compute_norm_squared};
use crate::sample::measure_frame;

/// Bounds the memory that the probes of a large world take.
const MAX_PROBES_PER_BATCH: usize = 256;

pub(crate) struct OpenWindow<const D: usize> {
    initial_points: Vec<Point<D>>,
    /// Unwrapped positions at the last sample.
    previous_positions: Vec<Vector<D>>,
    /// For each particle, the sum of its alignments and their count.
    alignments: Vec<(f32, u32)>,
}

/// A window that has ended, and whose travelling clusters are being probed.
pub(crate) struct ClosingWindow<const D: usize> {
    alignments: Vec<(f32, u32)>,
    points: Vec<Point<D>>,
    velocities: Vec<[f32; D]>,
    /// The clusters that are yet to be probed.
    candidates: std::vec::IntoIter<Candidate>,
    /// Those whose probes are running.
    probed: Vec<Candidate>,
    is_gliding: Vec<bool>,
    glider_count: f64,
    pushed_count: f64,
}

impl<const D: usize> OpenWindow<D> {
    pub fn new(world: &World<D>) -> Self {
        let space = PeriodicBox::new(world.physics());
        Self {
            initial_points: world.positions().into_iter().map(|it| space.to_point(it)).collect(),
            previous_positions: world.unwrapped_positions(),
            alignments: vec![(0.0, 0); world.colours().len()],
        }
    }

    pub fn add_sample<'a>(
        &mut self,
        world: &'a World<D>,
        parameters: &MeasurementParameters,
        totals: &mut Measurements,
    ) -> (Frame<'a, D>, Clusters) {
        let earlier = std::mem::replace(&mut self.previous_positions, world.unwrapped_positions());
        let frame = Frame::new(world, &self.previous_positions, &earlier, parameters.get_lag());
        drop(earlier);
        let (clusters, alignments) = measure_frame(&frame, parameters, totals);
        for ((sum, count), alignment) in self.alignments.iter_mut().zip(alignments) {
            if !alignment.is_nan() {
                (*sum, *count) = (*sum + alignment, *count + 1);
            }
        }
        (frame, clusters)
    }

    /// Takes the last sample, and selects the clusters to probe.
    pub fn close(
        mut self,
        world: &World<D>,
        displacements: &Displacements<D>,
        parameters: &MeasurementParameters,
        totals: &mut Measurements,
    ) -> ClosingWindow<D> {
        let (Frame { space, points, velocities, .. }, clusters) =
            self.add_sample(world, parameters, totals);
        // Freeing this first lowers the peak memory of a large world.
        self.previous_positions = Vec::new();

        let cutoff = parameters.neighbour_distance;
        let (mut lost_count, mut pair_count) = (0_u64, 0_u64);
        for_each_pair(&space, &self.initial_points, cutoff, |pair| {
            let separation = space.get_separation(points[pair.ids[0]], points[pair.ids[1]]);
            lost_count += u64::from(compute_norm_squared(separation) >= (cutoff * cutoff) as f32);
            pair_count += 1;
        });
        totals.add(Column::NeighbourTurnover, lost_count as f64, pair_count as f64);

        let mut initial_clusters = None;
        let to_candidate = |members: Vec<usize>| {
            let path_length = displacements.get_path_length(&members);
            let kept_share = parameters.get_kept_share(path_length);
            let find_clusters =
                || Clusters::new(&space, &self.initial_points, parameters.link_distance);
            let is_candidate = path_length >= parameters.still_distance
                && initial_clusters.get_or_insert_with(find_clusters).compute_overlap(&members)
                    >= kept_share;
            let speed = path_length / parameters.window as f64;
            is_candidate.then_some(Candidate { members, speed, kept_share })
        };
        let candidates: Vec<_> =
            clusters.list_members(2).into_iter().filter_map(to_candidate).collect();
        ClosingWindow {
            alignments: self.alignments,
            candidates: candidates.into_iter(),
            probed: Vec::new(),
            is_gliding: vec![false; points.len()],
            glider_count: 0.0,
            pushed_count: 0.0,
            points,
            velocities,
        }
    }
}

impl<const D: usize> ClosingWindow<D> {
    /// Returns the next batch of probes, which is empty once every candidate has been probed.
    pub fn create_probes(
        &mut self,
        world: &World<D>,
        parameters: &MeasurementParameters,
    ) -> Vec<ProbeRequest<World<D>, GliderProbe<D>>> {
        let state = (&self.points[..], &self.velocities[..]);
        let requests = self.candidates.by_ref().filter_map(|candidate| {
            Some((GliderProbe::create_request(world, state, &candidate, parameters)?, candidate))
        });
        let probes;
        (probes, self.probed) = requests.take(MAX_PROBES_PER_BATCH).unzip();
        probes
    }

    /// Takes in the speed of each probed cluster in isolation, or `None` if it broke up.
    pub fn add_isolated_speeds(
        &mut self,
        isolated_speeds: impl Iterator<Item = Option<f64>>,
        parameters: &MeasurementParameters,
        totals: &mut Measurements,
    ) {
        for (Candidate { members, speed, .. }, isolated) in self.probed.iter().zip(isolated_speeds)
        {
            let Some(isolated_speed) = isolated else { continue };
            if isolated_speed > parameters.own_power * speed {
                members.iter().for_each(|&id| self.is_gliding[id] = true);
                self.glider_count += 1.0;
                totals.add(Column::GliderSpeed, *speed, 1.0);
                totals.add(Column::GliderSize, members.len() as f64, 1.0);
            } else {
                self.pushed_count += members.len() as f64;
            }
        }
    }

    /// Gives each particle its state for this window.
    pub fn count_states(
        &self,
        displacements: &Displacements<D>,
        parameters: &MeasurementParameters,
        totals: &mut Measurements,
    ) {
        // Both are indexed as `Column::STATE_SHARES` is.
        let (mut counts, mut path_sums) = ([0.0; 4], [0.0; 4]);
        for (id, &(alignment_sum, sample_count)) in self.alignments.iter().enumerate() {
            let path_length = displacements.get_path_length(&[id]);
            let state = if self.is_gliding[id] {
                3
            } else if path_length < parameters.still_distance {
                0
            } else if f64::from(alignment_sum) > parameters.aligned_above * f64::from(sample_count)
            {
                1
            } else {
                2
            };
            counts[state] += 1.0;
            path_sums[state] += path_length;
        }
        let (particle_count, total_path) = (self.points.len() as f64, path_sums.iter().sum());
        for (column, count) in Column::STATE_SHARES.into_iter().zip(counts) {
            totals.add(column, count, particle_count);
        }
        totals.add(Column::ChasingMotion, path_sums[1], total_path);
        totals.add(Column::ChaoticMotion, path_sums[2], total_path);
        totals.add(Column::GlidingMotion, path_sums[3], total_path);
        totals.add(Column::DriftSpeed, total_path / parameters.window as f64, particle_count);
        totals.add(Column::GliderCount, self.glider_count, 1.0);
        totals.add(Column::PushedShare, self.pushed_count, particle_count);
    }
}
