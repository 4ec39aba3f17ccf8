//! Pairs of particles within a cutoff, found with a cell list.

use std::array::from_fn;

use crate::periodic_box::{PeriodicBox, Point, compute_norm_squared};

/// Two particles, and the vector from the first to the second.
#[derive(Clone, Copy)]
pub(crate) struct Pair<const D: usize> {
    pub ids: [usize; 2],
    pub separation: [f32; D],
    pub distance_squared: f32,
}

/// Calls `visit` once for each pair closer than `cutoff`. Only occupied cells cost time or memory.
pub(crate) fn for_each_pair<const D: usize>(
    space: &PeriodicBox<D>,
    points: &[Point<D>],
    cutoff: f64,
    mut visit: impl FnMut(Pair<D>),
) {
    let grid = CellGrid::new(space, cutoff);
    // Each entry is a cell's key above a particle's id.
    let mut entries: Vec<u64> = (0..)
        .zip(points)
        .map(|(id, &point)| u64::from(grid.get_key(grid.get_cell(point))) << 32 | id)
        .collect();
    entries.sort_unstable();

    let cutoff_squared = (cutoff * cutoff) as f32;
    let (mut candidates, mut hits) = (Vec::<(Point<D>, u32)>::new(), Vec::new());
    let to_candidate = |&entry: &u64| (points[entry as u32 as usize], entry as u32);
    for members in entries.chunk_by(|a, b| a >> 32 == b >> 32) {
        candidates.clear();
        candidates.extend(members.iter().map(to_candidate));
        for key in grid.list_forward_neighbours(grid.get_cell(candidates[0].0)) {
            let start = entries.partition_point(|entry| entry >> 32 < key);
            let neighbours = entries[start..].iter().take_while(|&entry| entry >> 32 == key);
            candidates.extend(neighbours.map(to_candidate));
        }
        hits.resize(hits.len().max(candidates.len()), 0_u32);
        for (index, &(point, id)) in candidates[..members.len()].iter().enumerate() {
            // Compacting without a branch avoids a misprediction for about every other candidate.
            let (others, mut hit_count) = (&candidates[index + 1..], 0);
            for (other_index, other) in (0..).zip(others) {
                hits[hit_count] = other_index;
                let distance_squared = compute_norm_squared(space.get_separation(point, other.0));
                hit_count += usize::from(distance_squared < cutoff_squared);
            }
            for &hit in &hits[..hit_count] {
                let (other_point, other_id) = others[hit as usize];
                let separation = space.get_separation(point, other_point);
                let (ids, distance_squared) =
                    ([id as usize, other_id as usize], compute_norm_squared(separation));
                visit(Pair { ids, separation, distance_squared });
            }
        }
    }
}

/// Cells at least as wide as the cutoff.
struct CellGrid<const D: usize> {
    counts: [u32; D],
    /// One of each two opposite offsets to an adjacent cell, modulo `counts`.
    forward_offsets: Vec<[u32; D]>,
}

impl<const D: usize> CellGrid<D> {
    fn new(space: &PeriodicBox<D>, cutoff: f64) -> Self {
        // With under three cells along an axis, the cells on both sides would be the same one.
        let counts = space.periods.map(|period| match (period / cutoff) as u32 {
            0..3 => 1,
            count => count.min(1 << (32 / D)),
        });
        let offset_count = 3_u32.pow(D as u32);
        let forward_offsets = (offset_count / 2 + 1..offset_count)
            .map(|code| from_fn::<_, D, _>(|axis| code / 3_u32.pow(axis as u32) % 3))
            .filter(|digits| (0..D).all(|axis| counts[axis] > 1 || digits[axis] == 1))
            .map(|digits| from_fn(|axis| (counts[axis] + digits[axis] - 1) % counts[axis]));
        Self { counts, forward_offsets: forward_offsets.collect() }
    }

    fn get_cell(&self, point: Point<D>) -> [u32; D] {
        from_fn(|axis| ((u64::from(point[axis]) * u64::from(self.counts[axis])) >> 32) as u32)
    }

    fn get_key(&self, cell: [u32; D]) -> u32 {
        (0..D).rev().fold(0, |key, axis| key * self.counts[axis] + cell[axis])
    }

    fn list_forward_neighbours(&self, cell: [u32; D]) -> impl Iterator<Item = u64> {
        self.forward_offsets.iter().map(move |offset| {
            let neighbour = from_fn(|axis| {
                let sum = cell[axis] + offset[axis];
                sum.min(sum.wrapping_sub(self.counts[axis]))
            });
            self.get_key(neighbour).into()
        })
    }
}

#[cfg(test)]
mod tests {
    use rulespace_math::random::{Rng, create_generator};
    use rulespace_particles::{Boundary, Physics};

    use super::*;

    fn assert_matches_brute_force<const D: usize>(size: [f64; D], cutoff: f64) {
        let mut generator = create_generator(0);
        let mut draw_share = || f64::from(generator.next_u32()) / 2_f64.powi(32);
        let positions: Vec<_> = (0..200).map(|_| size.map(|side| side * draw_share())).collect();
        for boundary in [Boundary::Torus, Boundary::Walls] {
            let space = PeriodicBox::new(&Physics { boundary, ..Physics::from_size(size) });
            let points: Vec<_> = positions.iter().map(|&it| space.to_point(it)).collect();
            let mut found = Vec::new();
            for_each_pair(&space, &points, cutoff, |Pair { ids: [a, b], .. }| {
                found.push((a.min(b), a.max(b)));
            });
            found.sort_unstable();

            let get_separation = |a: usize, b: usize, axis: usize| {
                let direct = (positions[a][axis] - positions[b][axis]).abs();
                if boundary == Boundary::Torus { direct.min(size[axis] - direct) } else { direct }
            };
            let is_near = |&(a, b): &(usize, usize)| {
                (0..D).map(|axis| get_separation(a, b, axis).powi(2)).sum::<f64>() < cutoff * cutoff
            };
            let all = (0..200).flat_map(|a| (a + 1..200).map(move |b| (a, b)));
            let expected: Vec<_> = all.filter(is_near).collect();
            assert!(expected.len() > 200);
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn pairs_match_brute_force() {
        for size in [[400.0, 400.0], [70.0, 500.0], [500.0, 70.0], [95.0, 59.0], [20.0, 20.0]] {
            assert_matches_brute_force(size, 30.0);
        }
        for size in [[150.0; 3], [200.0, 50.0, 91.0], [50.0, 200.0, 20.0]] {
            assert_matches_brute_force(size, 30.0);
        }
    }
}
