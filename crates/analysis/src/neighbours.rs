//! What one pass over the near pairs of a frame gives: alignment, links and clusters.

use std::array::from_fn;

use petgraph::unionfind::UnionFind;
use rulespace_math::vector::{dot, normalize};

use crate::clusters::Clusters;
use crate::frame::Frame;
use crate::pairs::{Pair, for_each_pair};
use crate::parameters::MeasurementParameters;
use crate::periodic_box::{compute_norm_squared, to_vector};

/// The links of one particle: its pairs within the link distance.
#[derive(Clone, Copy)]
pub(crate) struct Links<const D: usize> {
    pub count: u32,
    /// Those to another colour.
    pub unlike_count: u32,
    /// Those that did not exist one lag earlier.
    pub new_count: u32,
    /// The sum of the unit vectors along the first two.
    direction_sum: [f32; D],
}

impl<const D: usize> Links<D> {
    /// Whether the particle has exactly two links, both lasting and over 120° apart.
    pub fn is_in_chain(&self) -> bool {
        self.count == 2 && self.new_count == 0 && compute_norm_squared(self.direction_sum) < 1.0
    }
}

pub(crate) struct Neighbours<const D: usize> {
    pub links: Vec<Links<D>>,
    pub clusters: Clusters,
    /// The clusters that links between like colours make.
    pub domains: Clusters,
    /// For each particle, the cosine between its heading and its neighbours' mean heading. It is
    /// NaN without a neighbour.
    pub alignments: Vec<f32>,
    /// The pairs of neighbours of like and of unlike colours.
    pub pair_counts: [u64; 2],
}

impl<const D: usize> Neighbours<D> {
    pub fn new(frame: &Frame<D>, parameters: &MeasurementParameters) -> Self {
        let MeasurementParameters { link_distance, neighbour_distance, .. } = *parameters;
        let [link_squared, neighbour_squared] =
            [link_distance, neighbour_distance].map(|distance| (distance * distance) as f32);
        let count = frame.points.len();
        let to_heading = |&drift| normalize(to_vector(drift)).map(|component| component as f32);
        let headings: Vec<[f32; D]> = frame.drifts.iter().map(to_heading).collect();
        let mut heading_sums = vec![[0.0; D]; count];
        let mut alignments = vec![f32::NAN; count];
        let no_links = Links { count: 0, unlike_count: 0, new_count: 0, direction_sum: [0.0; D] };
        let mut links = vec![no_links; count];
        let mut sets = [(); 2].map(|()| UnionFind::<u32>::new(count));
        let mut pair_counts = [0; 2];

        let cutoff = link_distance.max(neighbour_distance);
        for_each_pair(&frame.space, &frame.points, cutoff, |pair| {
            let Pair { ids: [a, b], separation, distance_squared } = pair;
            let is_unlike = frame.colours[a] != frame.colours[b];
            if distance_squared < neighbour_squared {
                pair_counts[usize::from(is_unlike)] += 1;
                for (id, other) in [(a, b), (b, a)] {
                    let sum = heading_sums[id];
                    heading_sums[id] = from_fn(|axis| sum[axis] + headings[other][axis]);
                    alignments[id] = 0.0;
                }
            }
            if distance_squared < link_squared {
                sets[usize::from(is_unlike)].union(a as u32, b as u32);
                let (from, to) = (frame.drifts[a], frame.drifts[b]);
                let earlier =
                    from_fn(|axis| separation[axis] - (to[axis] - from[axis]) * frame.lag);
                let is_new = compute_norm_squared::<D>(earlier) >= link_squared;
                for (id, sign) in [(a, 1.0), (b, -1.0)] {
                    let links = &mut links[id];
                    if links.count < 2 && distance_squared > 0.0 {
                        let (sum, factor) = (links.direction_sum, sign / distance_squared.sqrt());
                        links.direction_sum = from_fn(|axis| sum[axis] + factor * separation[axis]);
                    }
                    links.count += 1;
                    links.unlike_count += u32::from(is_unlike);
                    links.new_count += u32::from(is_new);
                }
            }
        });

        // Adding to NaN leaves a particle without neighbours unmeasured.
        for ((alignment, heading), sum) in alignments.iter_mut().zip(headings).zip(heading_sums) {
            *alignment += dot(to_vector(heading), normalize(to_vector(sum))) as f32;
        }
        let [like_sets, mut all_sets] = sets;
        let domains = Clusters::from_sets(like_sets);
        for (id, &label) in (0..).zip(domains.labels()) {
            all_sets.union(id, label);
        }
        Self { links, clusters: Clusters::from_sets(all_sets), domains, alignments, pair_counts }
    }
}
