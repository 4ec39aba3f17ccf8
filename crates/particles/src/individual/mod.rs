//! Worlds in which each particle has its own row of weights, and particles come and go.
//!
//! The force on a particle from another has the weight in its own row, at the other's colour.
//! Otherwise the step is that of a two-dimensional chase world under the default law: if every
//! particle has its colour's row of one matrix, the two worlds have the same bits.

mod search;
mod slot_weights;

use std::iter::zip;

use fearless_simd::dispatch;

use self::slot_weights::SlotWeights;
use crate::fixed_point::FixedPointScale;
use crate::kernel::engine::Engine;
use crate::kernel::kernel_law::KernelLaw;
use crate::kernel::layout::{CHUNK_SIZE, process_chunks};
use crate::laws::create_kernel_law;
use crate::pair_force::KernelConstants;
use crate::{Failure, KernelState, Law, Physics, Weights, Yashin};

pub use self::search::{Neighbour, NeighbourSearch};
pub use self::slot_weights::{MAX_COLOURS, WeightRow};

/// A position in fixed-point units. [`IndividualWorld::to_point`] converts to it.
pub type Point = [u32; 2];

/// One particle of an [`IndividualWorld`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Individual {
    /// Selects the entry of other particles' rows.
    pub colour: u8,
    /// The index of its row of weights.
    pub row: u32,
    /// Its position.
    pub position: Point,
    /// Its displacement in a step.
    pub velocity: [f32; 2],
}

/// Particles that each have their own row of weights. A particle's *id* is its index in the last
/// call of [`Self::set_particles`].
#[derive(Clone, Debug)]
pub struct IndividualWorld {
    physics: Physics,
    scale: FixedPointScale,
    law: KernelLaw<2>,
    constants: KernelConstants,
    /// `None` while there are no particles.
    engine: Option<Engine>,
    /// Each id's colour, and its index in `rows`.
    types: Vec<(u8, u32)>,
    /// As the force takes them.
    rows: Vec<WeightRow>,
    slot_weights: SlotWeights,
    /// Each slot's id.
    ids: Vec<u32>,
    age: u64,
}

impl IndividualWorld {
    /// Creates a world with no particles. `max_weight` takes the place of a chase rule's largest
    /// magnitude, which sets the repulsion in contact.
    ///
    /// # Panics
    /// If `colour_count` is over [`MAX_COLOURS`], or `physics.law` is not the default one.
    pub fn new(physics: &Physics, colour_count: usize, max_weight: f32) -> Self {
        assert!(colour_count <= MAX_COLOURS, "expected at most {MAX_COLOURS} colours");
        assert!(physics.law == Law::Yashin, "expected physics.law to be yashin");
        Self {
            physics: physics.clone(),
            scale: FixedPointScale::new(physics),
            law: create_kernel_law(physics, &Weights::from_fn(1, |_, _| max_weight)),
            constants: KernelConstants::new::<Yashin, 2>(physics, max_weight),
            engine: None,
            types: Vec::new(),
            rows: Vec::new(),
            slot_weights: SlotWeights::new(colour_count),
            ids: Vec::new(),
            age: 0,
        }
    }

    /// Replaces all the particles, and the `rows` that they index. The next step sorts them, so
    /// what follows depends only on these arguments and the age.
    pub fn set_particles(
        &mut self,
        particles: &[Individual],
        rows: impl Iterator<Item = WeightRow>,
    ) {
        let chunks = self.engine.take().map(|engine| engine.chunks).unwrap_or_default();
        let positions = particles.iter().map(|particle| particle.position);
        let velocities = particles.iter().map(|particle| particle.velocity);
        self.engine = (!particles.is_empty()).then(|| {
            Engine::from_fixed_point(self.law.clone(), &self.physics, positions, velocities, chunks)
        });
        self.types.clear();
        self.types.extend(particles.iter().map(|particle| (particle.colour, particle.row)));
        self.rows.clear();
        self.rows.extend(rows.map(|row| row.map(|weight| weight / self.constants.weight_divisor)));
        self.restore(self.age, None);
    }

    /// Returns the position and the velocity of the particle `id`.
    ///
    /// # Panics
    /// If there is no such particle.
    #[inline]
    pub fn get_motion(&self, id: usize) -> (Point, [f32; 2]) {
        let engine = self.engine.as_ref().expect("a world with a particle has an engine");
        let slot = engine.slots[id] as usize;
        (engine.coordinates.positions.get(slot), engine.velocities.get(slot))
    }

    /// Returns the ids in the spatial order of the last step. Particles that are set again in this
    /// order are sorted faster.
    pub fn get_sorted_ids(&self) -> &[u32] {
        &self.ids
    }

    /// Takes `step_count` steps. How steps are divided between calls never changes the state.
    pub fn advance(&mut self, step_count: u64) -> Result<(), Failure> {
        let Self { engine, constants, types, rows, slot_weights, ids, age, .. } = self;
        *age += step_count;
        let Some(engine) = engine else { return Ok(()) };
        for _ in 0..step_count {
            if engine.move_particles()?.is_reordered {
                ids.resize(types.len(), 0);
                zip(&engine.slots, 0..).for_each(|(&slot, id)| ids[slot as usize] = id);
                let slot_types = ids.iter().map(|&id| types[id as usize]);
                slot_weights.fill(slot_types.map(|(colour, row)| (colour, &rows[row as usize])));
            }
            apply_forces(engine, slot_weights, constants);
        }
        let groups = engine.velocities.groups.iter().flat_map(|group| group.0.as_flattened());
        let is_finite = groups.fold(true, |is_finite, value| is_finite & value.is_finite());
        if is_finite { Ok(()) } else { Err(Failure::Diverged) }
    }

    /// Returns the number of steps taken, including those before a restore.
    pub fn get_age(&self) -> u64 {
        self.age
    }

    /// Returns what [`Self::restore`] needs for an exact continuation, unless the particles suffice.
    pub fn get_kernel_state(&self) -> Option<KernelState> {
        self.engine.as_ref()?.get_state()
    }

    /// Makes particles that were just set continue as those of a saved world would have.
    /// A `kernel_state` that is inconsistent with them is ignored.
    pub fn restore(&mut self, age: u64, kernel_state: Option<&KernelState>) {
        self.age = age;
        self.engine.iter_mut().for_each(|engine| engine.restore(age, kernel_state));
    }

    /// The parameters of this world.
    pub fn physics(&self) -> &Physics {
        &self.physics
    }

    /// Rounds a position in world units to fixed point, and wraps it.
    pub fn to_point(&self, position: [f64; 2]) -> Point {
        self.scale.to_fixed(position)
    }

    /// Returns a position in world units, from which [`Self::to_point`] gives `point` back.
    pub fn to_position(&self, point: Point) -> [f64; 2] {
        self.scale.to_world(point)
    }
}

/// Adds the pair forces to the velocities.
fn apply_forces(engine: &mut Engine, weights: &SlotWeights, constants: &KernelConstants) {
    let (level, coordinates, update) = (engine.level, &engine.coordinates, engine.law.update);
    let chunks = zip(&mut engine.chunks, engine.velocities.groups.chunks_mut(CHUNK_SIZE));
    process_chunks(chunks, |(chunk, velocities)| {
        let constants = *constants;
        dispatch!(level, simd => chunk.apply_forces(
            simd,
            #[inline(always)]
            |group| weights.load_row(simd, &constants, group),
            coordinates,
            update,
            velocities,
        ));
    });
}
