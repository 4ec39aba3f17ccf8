//! Worlds in the layout of the shader's buffers.

use bytemuck::{Pod, Zeroable};
use rulespace_particles::raw::{MAX_DISPLACEMENT, RawParticle, SortSchedule};
use rulespace_particles::{CHECKPOINT_STEPS, World};

use crate::coverage::{NO_WALLS, get_weight_scale, is_in_exact_range, list_entries};

/// The most particles in a world on the GPU. An adapter with small workgroups covers fewer.
pub const MAX_PARTICLE_COUNT: usize = 1024;
/// The most colours in a world on the GPU. A law with radii for each pair has room for fewer.
pub const MAX_COLOUR_COUNT: usize = 32;

/// The world reached its target step.
pub(crate) const STATUS_ADVANCED: u32 = 1;
/// A value left the range in which the shader is exact, as it does in a world that fails.
pub(crate) const STATUS_OUT_OF_RANGE: u32 = 2;

/// `World` in state.wgsl.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WorldRecord {
    law: [f32; 8],
    units: [f64; 2],
    sort_threshold: f64,
    schedule: [f64; 2],
    inverse_units: [f32; 2],
    max_displacement: [f32; 2],
    wall_size: [i32; 2],
    wall_margin: i32,
    wall_force: f32,
    wall_restitution: f32,
    has_walls: u32,
    aspect: f32,
    friction: f32,
    max_speed: f32,
    strength: f32,
    force_friction: f32,
    gravity: f32,
    list_range_squared: f32,
    rebuild_distance_squared: f32,
    particle_count: u32,
    colour_count: u32,
    first_particle: u32,
    first_weight: u32,
    pub step_count: u32,
    phase: u32,
    needs_sort: u32,
    pub status: u32,
    pub pair_count: u32,
    weight_count: u32,
}

/// `Particle` in state.wgsl.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ParticleRecord {
    position: [u32; 2],
    velocity: [f32; 2],
    reference_position: [u32; 2],
    image_flags: [i32; 2],
    slot: u32,
    colour: u32,
}

/// The records of some worlds, each of which is to take a number of steps.
#[derive(Clone, Debug, Default)]
pub(crate) struct Records {
    pub worlds: Vec<WorldRecord>,
    pub particles: Vec<ParticleRecord>,
    pub weights: Vec<f32>,
}

impl Records {
    pub fn clear(&mut self) {
        self.worlds.clear();
        self.particles.clear();
        self.weights.clear();
    }

    pub fn get_byte_count(&self) -> usize {
        size_of_val(&*self.worlds) + size_of_val(&*self.particles) + size_of_val(&*self.weights)
    }

    /// Appends `world` if the shader covers it, and returns whether it does.
    pub fn add_world(&mut self, world: &World, step_count: u32) -> bool {
        let Some(constants) = world.get_chase_constants() else { return false };
        let colour_count = constants.weights.colours();
        let weight_count = (1 + constants.coefficients.len()) * colour_count * colour_count;
        // The age stops at its maximum, and the shader's phase does not.
        let is_covered = weight_count <= MAX_COLOUR_COUNT * MAX_COLOUR_COUNT
            && world.get_age().checked_add(step_count.into()).is_some()
            && is_in_exact_range(&constants);
        if !is_covered {
            return false;
        }
        let integrator = constants.integrator;
        let (walls, schedule) = (integrator.walls.unwrap_or(NO_WALLS), world.get_sort_schedule());
        let SortSchedule { min_half_extent_sum, accumulated_excess } = schedule.unwrap_or_default();
        let (scale, mut law) = (get_weight_scale(constants.law), [0.0; 8]);
        // A scaled law's last constant is its contact weight.
        let law_constants = [constants.force_constants, &[scale]].concat();
        law[..law_constants.len()].copy_from_slice(&law_constants);
        self.worlds.push(WorldRecord {
            law,
            units: constants.units,
            sort_threshold: constants.sort_threshold,
            schedule: [min_half_extent_sum, accumulated_excess],
            inverse_units: integrator.inverse_units,
            max_displacement: integrator.walls.map_or([MAX_DISPLACEMENT; 2], |walls| {
                walls.size.map(|coordinate| coordinate as f32)
            }),
            wall_size: walls.size,
            wall_margin: walls.margin,
            wall_force: walls.force,
            wall_restitution: walls.restitution,
            has_walls: integrator.walls.is_some().into(),
            aspect: integrator.aspect[1],
            friction: integrator.friction,
            // The shader gives up at lower speeds, and the square of this is finite.
            max_speed: integrator.max_speed.min(1e15),
            strength: constants.update.strength / scale,
            force_friction: constants.update.friction,
            gravity: integrator.gravity,
            list_range_squared: constants.list_range_squared,
            rebuild_distance_squared: constants.rebuild_distance_squared,
            particle_count: world.colours().len() as u32,
            colour_count: colour_count as u32,
            first_particle: self.particles.len() as u32,
            first_weight: self.weights.len() as u32,
            weight_count: weight_count as u32,
            step_count,
            phase: (world.get_age() % CHECKPOINT_STEPS) as u32,
            needs_sort: schedule.is_none().into(),
            ..Zeroable::zeroed()
        });
        self.weights.extend(list_entries(constants.weights).map(|weight| weight * scale));
        self.weights.extend(constants.coefficients.iter().flat_map(list_entries));
        self.particles.extend(to_particle_records(world));
        true
    }

    /// Sets the worlds' offsets for buffers in which these records start at the given indices.
    pub fn set_offsets(&mut self, [mut first_particle, mut first_weight]: [u32; 2]) -> [u32; 2] {
        for world in &mut self.worlds {
            (world.first_particle, world.first_weight) = (first_particle, first_weight);
            first_particle += world.particle_count;
            first_weight += world.weight_count;
        }
        [first_particle, first_weight]
    }

    /// Gives `world` the state of the record at `index`.
    pub fn copy_to_world(&self, index: usize, world: &mut World) {
        let record = &self.worlds[index];
        let particles = self.get_particles(index).iter().map(|record| RawParticle {
            position: record.position,
            velocity: record.velocity,
            reference_position: record.reference_position,
            image_flags: record.image_flags,
            slot: record.slot,
        });
        world.set_raw_state(record.step_count.into(), particles, self.get_schedule(index));
    }

    /// Describes the first difference between the record at `index` and `expected`.
    pub fn find_difference(&self, index: usize, expected: &World) -> Option<String> {
        let pairs = to_particle_records(expected).zip(self.get_particles(index));
        for (id, (expected, actual)) in pairs.enumerate() {
            if bytemuck::bytes_of(&expected) != bytemuck::bytes_of(actual) {
                return Some(format!("particle {id}: expected {expected:?}, got {actual:?}"));
            }
        }
        let (expected, actual) = (expected.get_sort_schedule(), Some(self.get_schedule(index)));
        (expected != actual)
            .then(|| format!("sort schedule: expected {expected:?}, got {actual:?}"))
    }

    fn get_schedule(&self, index: usize) -> SortSchedule {
        let [min_half_extent_sum, accumulated_excess] = self.worlds[index].schedule;
        SortSchedule { min_half_extent_sum, accumulated_excess }
    }

    fn get_particles(&self, index: usize) -> &[ParticleRecord] {
        let WorldRecord { first_particle, particle_count, .. } = self.worlds[index];
        &self.particles[first_particle as usize..][..particle_count as usize]
    }
}

fn to_particle_records(world: &World) -> impl Iterator<Item = ParticleRecord> {
    world.get_raw_particles().zip(world.colours()).map(|(particle, &colour)| ParticleRecord {
        position: particle.position,
        velocity: particle.velocity,
        reference_position: particle.reference_position,
        image_flags: particle.image_flags,
        slot: particle.slot,
        colour: colour.into(),
    })
}
