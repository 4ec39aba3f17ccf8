//! The probe that tells a glider from a pushed cluster: its speed in isolation.

use std::array::from_fn;

use rulespace_core::{NoProbe, Observer, ProbeRequest};
use rulespace_math::vector::{Vector, mean, norm, subtract};
use rulespace_particles::{Boundary, Law, Particle, Physics, World};

use crate::clusters::Clusters;
use crate::parameters::MeasurementParameters;
use crate::periodic_box::{PeriodicBox, Point, to_vector};

/// A cluster that kept its members over a window, and travelled.
pub(crate) struct Candidate {
    pub members: Vec<usize>,
    pub speed: f64,
    /// The share of its members that it must keep.
    pub kept_share: f64,
}

/// Measures an isolated cluster's speed over the second of two lags, unless it breaks up.
pub struct GliderProbe<const D: usize = 2> {
    lag: u64,
    link_distance: f64,
    kept_share: f64,
    /// The cluster's centre after each lag.
    centres: Vec<Vector<D>>,
    is_broken: bool,
}

impl<const D: usize> GliderProbe<D> {
    /// Copies a cluster into an empty world, with its mean velocity removed. A cluster that spans
    /// the torus has no such copy. `points` and `velocities` are those of the whole `world`.
    pub(crate) fn create_request(
        world: &World<D>,
        (points, velocities): (&[Point<D>], &[[f32; D]]),
        candidate: &Candidate,
        parameters: &MeasurementParameters,
    ) -> Option<ProbeRequest<World<D>, Self>> {
        let (members, link_distance) = (&candidate.members, parameters.link_distance);
        let (_, positions) = PeriodicBox::new(world.physics())
            .unwrap_cluster(members.iter().map(|&id| points[id]), link_distance)?;
        let corner = positions.iter().fold(positions[0], |a, b| from_fn(|i| a[i].min(b[i])));
        let mean_velocity = mean(members.iter().map(|&id| to_vector(velocities[id])));
        let time_step = world.physics().law.get_time_step() as f32;
        let to_particle = |(&id, position): (&usize, Vector<D>)| Particle {
            colour: world.colours()[id],
            position: subtract(position, corner),
            velocity: from_fn(|axis| {
                (velocities[id][axis] - mean_velocity[axis] as f32) / time_step
            }),
        };
        let cluster: Vec<_> = members.iter().zip(positions).map(to_particle).collect();

        let extent = cluster.iter().flat_map(|particle| particle.position).fold(0.0, f64::max);
        let side = 2.0 * extent + 8.0 * world.physics().range.max(link_distance);
        let mut physics =
            Physics { size: [side; D], boundary: Boundary::Torus, ..world.physics().clone() };
        if let Law::Hunar { gravity, .. } = &mut physics.law {
            // A cluster in free fall is not self-propelled.
            *gravity = 0.0;
        }
        let ids: Vec<u32> = members.iter().map(|&id| id as u32).collect();
        let (lag, kept_share) = (parameters.window / 10, candidate.kept_share);
        Some(ProbeRequest {
            state: world.extract_subsystem(&physics, &ids, &cluster),
            observer: Self {
                lag,
                link_distance,
                kept_share,
                centres: Vec::new(),
                is_broken: false,
            },
        })
    }
}

impl<const D: usize> Observer<World<D>> for GliderProbe<D> {
    type Output = Option<f64>;
    type Probe = NoProbe;

    fn get_next_sample_step(&self) -> Option<u64> {
        let sample_count = self.centres.len() as u64;
        (sample_count < 2).then_some((sample_count + 1) * self.lag)
    }

    fn add_snapshot(&mut self, world: &World<D>) -> Vec<ProbeRequest<World<D>, NoProbe>> {
        let positions = world.unwrapped_positions();
        self.centres.push(mean(positions.iter().copied()));
        if self.centres.len() == 2 {
            let space = PeriodicBox::new(world.physics());
            let points: Vec<_> = positions.into_iter().map(|it| space.to_point(it)).collect();
            let largest_size =
                Clusters::new(&space, &points, self.link_distance).list_sizes().max();
            let kept_share = largest_size.unwrap_or(0) as f64 / points.len() as f64;
            self.is_broken = kept_share < self.kept_share;
        }
        Vec::new()
    }

    fn finish(self) -> Option<f64> {
        (!self.is_broken)
            .then(|| norm(subtract(self.centres[1], self.centres[0])) / self.lag as f64)
    }
}
