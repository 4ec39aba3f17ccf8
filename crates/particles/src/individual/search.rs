//! Finding the particles near a point, in the kernel's bounding volume hierarchy.

use fearless_simd::{dispatch, prelude::*};

use super::{IndividualWorld, Point};
use crate::kernel::bvh::FANOUT;
use crate::kernel::engine::Engine;
use crate::kernel::layout::GROUP_SIZE;
use crate::simd::find_true_lanes;

/// A particle near a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neighbour {
    /// Its squared distance, in a unit that is constant in one world.
    pub distance_squared: f32,
    /// Its id.
    pub id: u32,
}

/// Finds the particles closer than a fixed radius to any point.
#[derive(Debug)]
pub struct NeighbourSearch<'a> {
    world: &'a IndividualWorld,
    radius_squared: f32,
    /// The boxes are those of the last list build, and a particle may be half the skin outside.
    box_radius_squared: f32,
    nodes: Vec<usize>,
    neighbours: Vec<Neighbour>,
}

impl<'a> NeighbourSearch<'a> {
    /// Prepares searches within `radius`.
    ///
    /// # Panics
    /// If `world` has taken no step since its particles were set or restored.
    pub fn new(world: &'a IndividualWorld, radius: f64) -> Self {
        let engine = world.engine.as_ref();
        assert!(engine.is_none_or(|it| it.initial_state.is_none()), "expected a step, got none");
        let margin = engine.map_or(0.0, |engine| engine.skin / 2.0);
        Self {
            world,
            radius_squared: world.scale.to_squared(radius),
            box_radius_squared: world.scale.to_padded_squared(radius + margin),
            nodes: Vec::new(),
            neighbours: Vec::new(),
        }
    }

    /// Returns the particles near `point`, in an unspecified order.
    pub fn find_neighbours(&mut self, point: Point) -> &mut [Neighbour] {
        self.neighbours.clear();
        if let Some(engine) = &self.world.engine {
            dispatch!(engine.level, simd => self.collect_neighbours(simd, engine, point));
        }
        &mut self.neighbours
    }

    #[inline(always)]
    fn collect_neighbours<S: Simd>(&mut self, simd: S, engine: &Engine, point: Point) {
        let Engine { bvh, coordinates, .. } = engine;
        let query = bvh.get_point_query(point, self.box_radius_squared);
        bvh.find_leaves(simd, query, &mut self.nodes);
        for &node in &self.nodes {
            for lane in find_true_lanes(bvh.levels[0][node].find_overlaps(simd, query)) {
                let first_slot = (node * FANOUT + lane) * GROUP_SIZE;
                for (slot, &id) in
                    (first_slot..).zip(&self.world.ids[first_slot..]).take(GROUP_SIZE)
                {
                    let position = coordinates.positions.get(slot);
                    let [x, y] = [0, 1].map(|axis| {
                        position[axis].wrapping_sub(point[axis]) as i32 as f32
                            * coordinates.aspect[axis]
                    });
                    let distance_squared = x * x + y * y;
                    if distance_squared < self.radius_squared {
                        self.neighbours.push(Neighbour { distance_squared, id });
                    }
                }
            }
        }
    }
}
