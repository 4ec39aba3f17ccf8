//! The particles in sorted order, and the rebuilding of that order and of the neighbour lists.

use std::array::from_fn;
use std::iter::{repeat_n, zip};
use std::sync::atomic::AtomicUsize;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use rulespace_math::vector::dot;

use super::bvh::Bvh;
use super::force_sum::Chunk;
use super::kernel_law::KernelLaw;
use super::layout::{CHUNK_SIZE, GROUP_SIZE, SlotArray, process_chunks};
use super::particle_types::ParticleTypes;
use super::schedule::{CHECKPOINT_STEPS, KernelState, SKIN, SORT_COST, SortSchedule};
use super::sort::sort_points;
use super::tile::Coordinates;
use super::tile_force::ForcePass;
use crate::fixed_point::FixedPointScale;
use crate::{Failure, InstructionSet, Particle, Physics};

#[derive(Clone, Debug)]
pub(crate) struct Engine<const D: usize = 2> {
    pub level: Level,
    pub scale: FixedPointScale<D>,
    pub law: KernelLaw<D>,
    pub skin: f64,
    pub list_range_squared: f32,
    /// The lists are rebuilt once a particle's squared distance from its reference is greater.
    pub rebuild_distance_squared: f32,
    /// A list build starts with a sort if the accumulated excess is greater.
    pub sort_threshold: f64,
    /// Each id's slot.
    pub slots: Vec<u32>,
    pub coordinates: Coordinates<D>,
    pub velocities: SlotArray<f32, D>,
    pub types: ParticleTypes,
    /// Net crossings of the periodic boundary.
    pub image_flags: SlotArray<i32, D>,
    /// The positions at the last list build.
    references: SlotArray<u32, D>,
    /// Whether the last move took a particle too far from its reference for the lists to hold.
    are_lists_stale: bool,
    /// Its boxes are around the references.
    pub bvh: Bvh<D>,
    pub chunks: Vec<Chunk<D>>,
    schedule: SortSchedule,
    /// What the sum of the half extents exceeded its minimum by at the last list build.
    excess: f64,
    pub age: u64,
    /// Set until the next step, which adopts the inner state if there is one, and else sorts.
    pub initial_state: Option<Option<KernelState>>,
}

/// What a move has rebuilt.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rebuilds {
    pub is_reordered: bool,
    /// The lists were built from the current positions.
    pub has_new_lists: bool,
}

impl<const D: usize> Engine<D> {
    /// A particle's initial type is its colour, or else the last type of the law's weights.
    pub fn new(law: KernelLaw<D>, physics: &Physics<D>, particles: &[Particle<D>]) -> Self {
        let (scale, last_type) = (FixedPointScale::new(physics), law.force.weights.colours() - 1);
        let positions = particles.iter().map(|particle| scale.to_fixed(particle.position));
        let velocities = particles.iter().map(|particle| particle.velocity);
        let mut engine = Self::from_fixed_point(law, physics, positions, velocities, Vec::new());
        for (slot, particle) in particles.iter().enumerate() {
            engine.types.set(slot, particle.colour.min(last_type as u8));
        }
        engine
    }

    /// Creates an engine whose types are unset. It reuses the buffers of any old `chunks`.
    pub fn from_fixed_point(
        law: KernelLaw<D>,
        physics: &Physics<D>,
        positions: impl ExactSizeIterator<Item = [u32; D]>,
        velocities: impl ExactSizeIterator<Item = [f32; D]>,
        mut chunks: Vec<Chunk<D>>,
    ) -> Self {
        let (scale, particle_count) = (FixedPointScale::new(physics), positions.len());
        let count = particle_count.div_ceil(GROUP_SIZE);
        let types = ParticleTypes::new(count, &law.force.weights, &law.force.coefficients);
        let coordinates = Coordinates::new(positions, scale.aspect);
        let [skin, sort_cost] = [SKIN, SORT_COST].map(|length| length * (physics.range / 100.0));
        let skin = if law.has_skin { skin } else { 0.0 };
        let list_range_squared = scale.to_padded_squared(physics.range + skin);
        chunks.resize_with(count.div_ceil(CHUNK_SIZE), Chunk::default);
        for (first, chunk) in zip((0..).step_by(CHUNK_SIZE), &mut chunks) {
            chunk.set_groups(first..count.min(first + CHUNK_SIZE));
        }
        Self {
            level: InstructionSet::get_active_level(),
            scale,
            law,
            skin,
            list_range_squared,
            rebuild_distance_squared: scale.to_squared(skin / 2.0),
            sort_threshold: sort_cost * count as f64,
            slots: (0..particle_count as u32).collect(),
            references: coordinates.positions.clone(),
            coordinates,
            velocities: SlotArray::new(velocities),
            types,
            image_flags: SlotArray::new(repeat_n([0; D], particle_count)),
            are_lists_stale: false,
            bvh: Bvh::new(count, list_range_squared, scale.aspect),
            chunks,
            schedule: SortSchedule::default(),
            excess: 0.0,
            age: 0,
            initial_state: Some(None),
        }
    }

    /// Takes a step of a chase world.
    pub fn take_step(&mut self) -> Result<(), Failure> {
        if self.law.is_force_first {
            let is_first_step = self.initial_state.is_some();
            let must_sort = self.begin_step()?;
            self.update_lists(must_sort, is_first_step)?;
            self.apply_forces();
            self.integrate()
        } else {
            self.move_particles().map(|_| self.apply_forces())
        }
    }

    /// Moves the particles, and rebuilds the order and the lists where needed.
    pub fn move_particles(&mut self) -> Result<Rebuilds, Failure> {
        let is_first_step = self.initial_state.is_some();
        let must_sort = self.begin_step()?;
        self.integrate()?;
        self.update_lists(must_sort, is_first_step)
    }

    /// Adopts any initial state, and returns whether this step must sort.
    fn begin_step(&mut self) -> Result<bool, Failure> {
        let must_sort = !self.has_state();
        if let Some(state) = self.initial_state.take().flatten() {
            self.adopt_state(state)?;
        }
        Ok(must_sort)
    }

    fn integrate(&mut self) -> Result<(), Failure> {
        self.fill_padding();
        let (level, KernelLaw { integrator, move_chunk, .. }) = (self.level, &self.law);
        let limit = self.rebuild_distance_squared;
        let positions = self.coordinates.positions.groups.chunks_mut(CHUNK_SIZE);
        let references = self.references.groups.chunks(CHUNK_SIZE);
        let chunks = zip(
            zip(positions, self.velocities.groups.chunks_mut(CHUNK_SIZE)),
            zip(references, self.image_flags.groups.chunks_mut(CHUNK_SIZE)),
        );
        self.are_lists_stale = process_chunks(chunks, |(state, history)| {
            Ok(move_chunk(integrator, level, state, history)? > limit)
        })?;
        Ok(())
    }

    fn update_lists(&mut self, must_sort: bool, is_first_step: bool) -> Result<Rebuilds, Failure> {
        let are_lists_stale = self.are_lists_stale;
        self.age = self.age.saturating_add(1);
        self.schedule.accumulated_excess += self.excess;
        let is_sorted =
            must_sort || are_lists_stale && self.schedule.accumulated_excess > self.sort_threshold;
        if is_sorted {
            self.sort_particles();
        }
        let has_new_lists = is_sorted || are_lists_stale;
        if has_new_lists {
            self.rebuild_lists()?;
        }
        Ok(Rebuilds { is_reordered: is_sorted || is_first_step, has_new_lists })
    }

    /// Adds the pair forces to the velocities.
    pub fn apply_forces(&mut self) {
        let (level, coordinates, types) = (self.level, &self.coordinates, &self.types);
        let (sum_chunk, update) = (&*self.law.force.sum_chunk, self.law.update);
        let chunks = zip(&mut self.chunks, self.velocities.groups.chunks_mut(CHUNK_SIZE));
        process_chunks(chunks, |(chunk, velocities)| {
            sum_chunk(ForcePass { level, chunk, coordinates, types, update, velocities });
        });
    }

    /// Whether the next step depends on more than the particles.
    fn has_state(&self) -> bool {
        !self.age.is_multiple_of(CHECKPOINT_STEPS) && !matches!(self.initial_state, Some(None))
    }

    pub fn get_state(&self) -> Option<KernelState> {
        let references = self.slots.iter().flat_map(|&slot| self.references.get(slot as usize));
        let create_state = || KernelState {
            slots: self.slots.clone(),
            reference_positions: references.collect(),
            schedule: self.schedule,
        };
        self.has_state().then(|| self.initial_state.clone().flatten().unwrap_or_else(create_state))
    }

    /// Makes the next step adopt `state` if it is consistent with the particles, and else sort.
    pub fn restore(&mut self, age: u64, state: Option<&KernelState>) {
        self.age = age;
        self.initial_state = Some(state.filter(|state| self.is_consistent(state)).cloned());
    }

    /// Returns the schedule that the next step continues, unless there is none yet.
    pub fn get_schedule(&self) -> Option<SortSchedule> {
        let Some(state) = &self.initial_state else { return Some(self.schedule) };
        state.as_ref().map(|state| state.schedule)
    }

    /// Returns the slot and the reference position with which the next step continues `id`.
    #[inline]
    pub fn get_list_state(&self, id: usize) -> (u32, [u32; D]) {
        match &self.initial_state {
            Some(Some(state)) => (state.slots[id], state.reference_positions.as_chunks().0[id]),
            _ => (self.slots[id], self.references.get(self.slots[id] as usize)),
        }
    }

    /// Whether the lists from the references in `state` hold for the current positions.
    fn is_within_skin(&self, state: &KernelState) -> bool {
        let is_within_skin = |(&slot, reference): (&u32, &[u32; D])| {
            let position = self.coordinates.positions.get(slot as usize);
            let drift: [f32; D] = from_fn(|i| position[i].wrapping_sub(reference[i]) as i32 as f32);
            let drift = zip(drift, self.scale.aspect).map(|(x, aspect)| x * aspect);
            drift.map(|x| x * x).sum::<f32>() <= self.rebuild_distance_squared
        };
        zip(&self.slots, state.reference_positions.as_chunks().0).all(is_within_skin)
    }

    /// A step that ends with the move may leave stale lists, which the next step rebuilds.
    fn is_consistent(&self, state: &KernelState) -> bool {
        let mut slots = state.slots.clone();
        slots.sort_unstable();
        let sums = [state.schedule.min_half_extent_sum, state.schedule.accumulated_excess];
        slots.into_iter().eq(0..self.slots.len() as u32)
            && state.reference_positions.len() == D * self.slots.len()
            && (self.law.is_force_first || self.is_within_skin(state))
            && sums.iter().all(|sum| (0.0..f64::INFINITY).contains(sum))
    }

    fn adopt_state(&mut self, state: KernelState) -> Result<(), Failure> {
        self.are_lists_stale = !self.is_within_skin(&state);
        let mut ids: Vec<u32> = (0..self.slots.len() as u32).collect();
        ids.sort_unstable_by_key(|&id| state.slots[id as usize]);
        self.reorder_particles(ids.iter().copied());
        self.schedule = state.schedule;
        let references = ids.iter().map(|&id| state.reference_positions.as_chunks().0[id as usize]);
        let positions =
            std::mem::replace(&mut self.coordinates.positions, SlotArray::new(references));
        self.fill_padding();
        let result = self.rebuild_lists();
        self.coordinates.positions = positions;
        result
    }

    fn fill_padding(&mut self) {
        self.coordinates.positions.fill_padding(self.slots.len());
        self.velocities.fill_padding(self.slots.len());
    }

    fn sort_particles(&mut self) {
        let positions = &self.coordinates.positions;
        let create_point = |(id, &slot)| (positions.get(slot as usize), id as u32);
        let slots = self.slots.par_iter().with_min_len(CHUNK_SIZE * GROUP_SIZE);
        let mut points: Vec<_> = slots.enumerate().map(create_point).collect();
        sort_points(&mut points, self.scale.aspect);
        self.reorder_particles(points.into_iter().map(|(_, id)| id));
        self.schedule =
            SortSchedule { min_half_extent_sum: f64::INFINITY, accumulated_excess: 0.0 };
    }

    /// Puts the particles in the order of `ids`.
    fn reorder_particles(&mut self, ids: impl Iterator<Item = u32>) {
        let move_id = |(slot, id)| std::mem::replace(&mut self.slots[id as usize], slot as u32);
        let sources: Vec<_> = ids.enumerate().map(move_id).map(|slot| slot as usize).collect();
        self.coordinates.positions.permute(&sources);
        self.velocities.permute(&sources);
        self.image_flags.permute(&sources);
        let types = self.types.ids.clone();
        for (slot, source) in sources.into_iter().enumerate() {
            self.types.set(slot, types.as_flattened()[source]);
        }
        self.fill_padding();
    }

    fn rebuild_lists(&mut self) -> Result<(), Failure> {
        let Self { level, coordinates, bvh, schedule, .. } = self;
        let sums = bvh.refit(*level, &coordinates.positions.groups);
        let half_extent_sum = dot(sums, self.scale.units);
        schedule.min_half_extent_sum = schedule.min_half_extent_sum.min(half_extent_sum);
        self.excess = half_extent_sum - schedule.min_half_extent_sum;
        let references = self.references.groups.chunks_mut(CHUNK_SIZE);
        let chunks = zip(references, coordinates.positions.groups.chunks(CHUNK_SIZE));
        process_chunks(chunks, |(references, positions)| references.copy_from_slice(positions));
        let (tile_count, is_reused) = (AtomicUsize::new(0), self.law.has_skin);
        self.chunks.par_iter_mut().try_for_each(|Chunk { list, .. }| {
            dispatch!(*level, simd => list.rebuild(simd, coordinates, bvh, is_reused, &tile_count))
        })
    }
}
