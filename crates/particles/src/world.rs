//! A world of particles, and the order of its step.

use std::any::Any;
use std::array::from_fn;
use std::collections::HashMap;

use crate::bonds::Bonds;
use crate::bonds::topology::BondTopology;
use crate::custom_force::CustomForce;
use crate::kernel::engine::Engine;
use crate::laws::create_kernel_law;
use crate::raw::{ChaseConstants, RawParticle, SortSchedule};
use crate::soup::Crowding;
use crate::{BondError, BondedInteractions, CrowdingParameters, Failure, KernelState};
use crate::{Law, PairForce, Particle, Physics, Weights};

/// Particles under a rule and a force law, in `D` dimensions.
#[derive(Clone, Debug)]
pub struct World<const D: usize = 2> {
    physics: Physics<D>,
    family: Family<D>,
    colours: Vec<u8>,
    engine: Engine<D>,
    step: u64,
    methods: Methods<D>,
}

#[derive(Clone, Debug)]
enum Family<const D: usize> {
    Chase(Weights, Option<CustomForce<D>>),
    Bonded(Box<Bonds>),
    Soup(Crowding),
}

/// What differs between chase worlds and the other families, which are two-dimensional.
#[derive(Clone, Copy, Debug)]
struct Methods<const D: usize> {
    take_step: fn(&mut World<D>) -> Result<(), Failure>,
    extract_subsystem: ExtractSubsystem<D>,
}

type ExtractSubsystem<const D: usize> =
    fn(&World<D>, &Physics<D>, &[u32], &[Particle<D>]) -> World<D>;

type Constructor<const D: usize> =
    fn(&Physics<D>, &Weights, Option<CustomForce<D>>, &[Particle<D>]) -> World<D>;

/// Generic callers go through these pointers, so that the kernel is compiled once, in this crate
/// and at its optimisation level.
static CONSTRUCTORS: [&(dyn Any + Sync); 2] =
    [&(World::create_chase as Constructor<2>), &(World::create_chase as Constructor<3>)];

fn get_constructor<const D: usize>() -> Constructor<D> {
    const { assert!(D == 2 || D == 3, "the dimension D must be 2 or 3") };
    let constructor: &dyn Any = CONSTRUCTORS[D - 2];
    *constructor.downcast_ref().expect("the constructors are in order of dimension")
}

impl World {
    const FAMILY_METHODS: Methods<2> = Methods {
        take_step: Self::take_family_step,
        extract_subsystem: Self::extract_family_subsystem,
    };

    /// Creates a bonded world. Each bond is a pair of indices into `particles`, in any order.
    ///
    /// # Panics
    /// As [`World::soup`] does, and if `rule` is not as its fields describe.
    pub fn bonded(
        physics: &Physics,
        rule: &BondedInteractions,
        particles: &[Particle],
        bonds: &[[u32; 2]],
    ) -> Result<Self, BondError> {
        let colours = collect_colours(particles, rule.weights.colours());
        rule.bonding.check(physics)?;
        let topology = BondTopology::new(rule, &colours, bonds)?;
        let weights = Bonds::create_type_weights(&rule.weights);
        let engine = create_yashin_engine(physics, &weights, particles);
        let family = Family::Bonded(Box::new(Bonds::new(&engine, physics, topology)));
        let methods = Self::FAMILY_METHODS;
        Ok(Self { physics: physics.clone(), family, colours, engine, step: 0, methods })
    }

    /// Creates a soup world. `rule` has the parameters of each colour.
    ///
    /// # Panics
    /// As [`World::new`] does, and if the law is not the default one.
    pub fn soup(physics: &Physics, rule: &[CrowdingParameters], particles: &[Particle]) -> Self {
        let colours = collect_colours(particles, rule.len());
        let engine = create_yashin_engine(physics, &Crowding::create_type_weights(), particles);
        let family = Family::Soup(Crowding::new(physics, rule, particles.len()));
        let methods = Self::FAMILY_METHODS;
        Self { physics: physics.clone(), family, colours, engine, step: 0, methods }
    }

    /// Returns the constants of a chase world, or `None` for another family or a custom force.
    pub fn get_chase_constants(&self) -> Option<ChaseConstants<'_>> {
        let (engine, Family::Chase(_, None)) = (&self.engine, &self.family) else { return None };
        Some(ChaseConstants {
            law: self.physics.law.get_name(),
            force_constants: &engine.law.force.constants,
            weights: &engine.law.force.weights,
            coefficients: &engine.law.force.coefficients,
            units: engine.scale.units,
            integrator: engine.law.integrator,
            update: engine.law.update,
            list_range_squared: engine.list_range_squared,
            rebuild_distance_squared: engine.rebuild_distance_squared,
            sort_threshold: engine.sort_threshold,
        })
    }

    /// Returns the sort schedule. It is `None` if the next step sorts whatever the age, as the
    /// first one does.
    pub fn get_sort_schedule(&self) -> Option<SortSchedule> {
        self.engine.get_schedule()
    }

    /// Returns the particles as the kernel holds them, in input order.
    pub fn get_raw_particles(&self) -> impl Iterator<Item = RawParticle> {
        let engine = &self.engine;
        engine.slots.iter().map(|&slot| slot as usize).enumerate().map(|(id, index)| {
            let (slot, reference_position) = engine.get_list_state(id);
            RawParticle {
                position: engine.coordinates.positions.get(index),
                velocity: engine.velocities.get(index),
                reference_position,
                image_flags: engine.image_flags.get(index),
                slot,
            }
        })
    }

    /// Sets the state that another device reached by taking `step_count` steps of this chase world.
    /// It is not validated. The particles are reordered and listed only if the CPU takes a step.
    pub fn set_raw_state(
        &mut self,
        step_count: u64,
        particles: impl Iterator<Item = RawParticle>,
        schedule: SortSchedule,
    ) {
        let (engine, count) = (&mut self.engine, self.colours.len());
        let (mut slots, mut references) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (particle, &index) in particles.zip(&engine.slots) {
            engine.coordinates.positions.set(index as usize, particle.position);
            engine.velocities.set(index as usize, particle.velocity);
            engine.image_flags.set(index as usize, particle.image_flags);
            slots.push(particle.slot);
            references.push(particle.reference_position);
        }
        let reference_positions = references.into_flattened();
        engine.initial_state = Some(Some(KernelState { slots, reference_positions, schedule }));
        engine.age = engine.age.saturating_add(step_count);
        self.step += step_count;
    }

    fn extract_family_subsystem(
        &self,
        physics: &Physics,
        ids: &[u32],
        particles: &[Particle],
    ) -> Self {
        match &self.family {
            Family::Chase(..) => self.extract_chase_subsystem(physics, ids, particles),
            Family::Soup(crowding) => Self::soup(physics, &crowding.parameters, particles),
            Family::Bonded(bonds) => {
                Self::bonded(physics, &bonds.topology.rule, particles, &self.bonds_among(ids))
                    .expect("a subset of a world's bonds is within its limits")
            }
        }
    }

    fn take_family_step(&mut self) -> Result<(), Failure> {
        let Self { engine, colours, family, .. } = self;
        let rebuilds = engine.move_particles()?;
        match family {
            Family::Chase(..) => {}
            Family::Bonded(bonds) => bonds.apply_bonds(engine, rebuilds)?,
            Family::Soup(crowding) => crowding.update_types(engine, colours, rebuilds.is_reordered),
        }
        engine.apply_forces();
        if let Family::Bonded(bonds) = family {
            bonds.form_bonds(engine);
        }
        Ok(())
    }
}

impl<const D: usize> World<D> {
    /// Creates a chase world under `physics.law`. The `particles` must lie inside any walls.
    ///
    /// # Panics
    /// If there are no particles, or one has a colour that the rule lacks, or the law has radii for
    /// fewer colours than the rule.
    pub fn new(physics: &Physics<D>, weights: &Weights, particles: &[Particle<D>]) -> Self {
        get_constructor()(physics, weights, None, particles)
    }

    /// Creates a chase world with the step and the walls of the default law, and the force `law`.
    ///
    /// # Panics
    /// As [`World::new`] does, and if `physics.law` is not the default one.
    pub fn with_law<F: PairForce + 'static>(
        law: F,
        physics: &Physics<D>,
        weights: &Weights,
        particles: &[Particle<D>],
    ) -> Self {
        get_constructor()(physics, weights, Some(CustomForce::new(law)), particles)
    }

    fn create_chase(
        physics: &Physics<D>,
        weights: &Weights,
        force: Option<CustomForce<D>>,
        particles: &[Particle<D>],
    ) -> Self {
        let colours = collect_colours(particles, weights.colours());
        let range = physics.law.get_range().unwrap_or(physics.range);
        let physics = Physics { range, ..physics.clone() };
        let law = match &force {
            None => create_kernel_law(&physics, weights),
            Some(force) => {
                check_default_law(&physics.law);
                force.create_kernel_law(&physics, weights)
            }
        };
        let engine = Engine::new(law, &physics, particles);
        let family = Family::Chase(weights.clone(), force);
        let methods = Methods {
            take_step: |world| world.engine.take_step(),
            extract_subsystem: Self::extract_chase_subsystem,
        };
        Self { physics, family, colours, engine, step: 0, methods }
    }

    /// Creates a world of `particles` under the same rule. `ids` has their indices in this world,
    /// from which they keep their bonds to each other.
    ///
    /// # Panics
    /// In a bonded world, if `ids` repeat or differ from `particles` in number or colours, or if
    /// the range of `physics` is below the bond length.
    pub fn extract_subsystem(
        &self,
        physics: &Physics<D>,
        ids: &[u32],
        particles: &[Particle<D>],
    ) -> Self {
        (self.methods.extract_subsystem)(self, physics, ids, particles)
    }

    fn extract_chase_subsystem(
        &self,
        physics: &Physics<D>,
        _: &[u32],
        particles: &[Particle<D>],
    ) -> Self {
        let Family::Chase(weights, force) = &self.family else {
            unreachable!("only a chase world has this method")
        };
        Self::create_chase(physics, weights, force.clone(), particles)
    }

    /// Returns the bonds as sorted pairs of ids, in sorted order. Only a bonded world has any.
    pub fn bonds(&self) -> Vec<[u32; 2]> {
        self.collect_bonds(0..self.colours.len() as u32, Some)
    }

    /// Returns the same for the bonds among `ids`, as indices into `ids`.
    pub fn bonds_among(&self, ids: &[u32]) -> Vec<[u32; 2]> {
        let indices: HashMap<u32, u32> = ids.iter().copied().zip(0..).collect();
        self.collect_bonds(ids.iter().copied(), |id| indices.get(&id).copied())
    }

    /// Returns the number of bonds that have formed or broken since this value was created.
    pub fn bond_changes(&self) -> u64 {
        if let Family::Bonded(bonds) = &self.family { bonds.change_count } else { 0 }
    }

    fn collect_bonds(
        &self,
        ids: impl Iterator<Item = u32>,
        get_index: impl Fn(u32) -> Option<u32>,
    ) -> Vec<[u32; 2]> {
        let Family::Bonded(bonds) = &self.family else { return Vec::new() };
        let (atoms, mut pairs) = (&bonds.topology.atoms, Vec::new());
        for (index, id) in (0..).zip(ids) {
            let partners = atoms[self.engine.slots[id as usize] as usize].get_partners().iter();
            let others = partners.filter_map(|&slot| get_index(atoms[slot as usize].id));
            let start = pairs.len();
            pairs.extend(others.filter(|&other| other > index).map(|other| [index, other]));
            pairs[start..].sort_unstable();
        }
        pairs
    }

    /// Takes `step_count` steps. How steps are divided between calls never changes the state.
    pub fn advance(&mut self, step_count: u64) -> Result<(), Failure> {
        for _ in 0..step_count {
            (self.methods.take_step)(self)?;
            self.step += 1;
        }
        let is_finite = self.engine.velocities.is_finite(self.colours.len());
        if is_finite { Ok(()) } else { Err(Failure::Diverged) }
    }

    /// Returns the number of steps since the random start, including those before a restore.
    pub fn get_age(&self) -> u64 {
        self.engine.age
    }

    /// Returns what [`World::restore`] needs for an exact continuation. It is `None` when the
    /// particles suffice, as at each multiple of [`CHECKPOINT_STEPS`](crate::CHECKPOINT_STEPS).
    pub fn get_kernel_state(&self) -> Option<KernelState> {
        self.engine.get_state()
    }

    /// Makes a world created from saved particles continue as the saved world would have.
    /// A `kernel_state` that is inconsistent with the particles is ignored.
    pub fn restore(&mut self, age: u64, kernel_state: Option<&KernelState>) {
        self.engine.restore(age, kernel_state);
    }

    /// Sets the step counter, for a world that replaces another under new parameters.
    pub fn set_step(&mut self, step: u64) {
        self.step = step;
    }

    /// The number of steps since this value was created.
    pub fn steps(&self) -> u64 {
        self.step
    }

    /// The parameters of this world.
    pub fn physics(&self) -> &Physics<D> {
        &self.physics
    }

    /// Each particle's colour.
    pub fn colours(&self) -> &[u8] {
        &self.colours
    }

    /// The particles, in input order.
    pub fn particles(&self) -> Vec<Particle<D>> {
        let states = self.colours.iter().zip(self.positions()).zip(self.velocities());
        states
            .map(|((&colour, position), velocity)| Particle { colour, position, velocity })
            .collect()
    }

    /// Each particle's position.
    pub fn positions(&self) -> Vec<[f64; D]> {
        let Engine { scale, coordinates, slots, .. } = &self.engine;
        slots.iter().map(|&slot| scale.to_world(coordinates.positions.get(slot as usize))).collect()
    }

    /// Each particle's velocity.
    pub fn velocities(&self) -> impl Iterator<Item = [f32; D]> {
        self.engine.slots.iter().map(|&slot| self.engine.velocities.get(slot as usize))
    }

    /// The particles, with each coordinate in the fewest decimals that keep every bit of the state.
    pub fn particles_for_saving(&self) -> Vec<Particle<D>> {
        let mut particles = self.particles();
        for Particle { position, .. } in &mut particles {
            *position = from_fn(|axis| self.engine.scale.shorten_decimal(axis, position[axis]));
        }
        particles
    }

    /// Positions without periodic wrapping, so that their changes are true displacements.
    pub fn unwrapped_positions(&self) -> Vec<[f64; D]> {
        let unwrap_position = |(position, &slot): ([f64; D], &u32)| {
            let images = self.engine.image_flags.get(slot as usize);
            from_fn(|axis| position[axis] + f64::from(images[axis]) * self.physics.size[axis])
        };
        self.positions().into_iter().zip(&self.engine.slots).map(unwrap_position).collect()
    }
}

fn create_yashin_engine(physics: &Physics, weights: &Weights, particles: &[Particle]) -> Engine {
    check_default_law(&physics.law);
    Engine::new(create_kernel_law(physics, weights), physics, particles)
}

fn check_default_law(law: &Law) {
    assert!(*law == Law::Yashin, "expected physics.law to be yashin, got {}", law.get_name());
}

fn collect_colours<const D: usize>(particles: &[Particle<D>], colour_count: usize) -> Vec<u8> {
    let colours: Vec<u8> = particles.iter().map(|particle| particle.colour).collect();
    let max = usize::from(*colours.iter().max().expect("expected at least one particle, got none"));
    assert!(max < colour_count, "expected particle colours below {colour_count}, got {max}");
    colours
}

impl<const D: usize> rulespace_core::Simulation for World<D> {
    type Failure = Failure;

    fn get_step(&self) -> u64 {
        self.step
    }

    fn advance(&mut self, step_count: u64) -> Result<(), Failure> {
        Self::advance(self, step_count)
    }

    fn get_poll_interval(&self) -> u64 {
        (500_000 / self.colours.len() as u64).max(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::BondParameters;

    fn create_coincident_particles(count: usize) -> Vec<Particle> {
        vec![Particle { colour: 0, position: [50.0; 2], velocity: [0.0; 2] }; count]
    }

    /// `n` groups of four in one chunk form `n (n + 1) / 2` tiles, and the limit is 2²¹ tiles.
    #[test]
    fn too_many_pairs_fail_the_run() {
        let advance = |group_count: usize| {
            let particles = create_coincident_particles(4 * group_count);
            World::new(&Physics::default(), &Weights::from_fn(1, |_, _| 1.0), &particles).advance(1)
        };
        assert_eq!(advance(2047), Ok(()));
        assert_eq!(advance(2048), Err(Failure::TooManyPairs));
        assert_eq!(
            advance(4096).unwrap_err().to_string(),
            "the neighbour lists exceed the limit of 33554432 pairs in range"
        );
    }

    /// 45 particles form 990 pairs and 46 form 1,035.
    #[test]
    fn too_many_bond_candidates_fail_the_run() {
        let rule = BondedInteractions {
            weights: Weights::from_fn(1, |_, _| 1.0),
            limits: vec![1],
            pair_limits: vec![1],
            bonding: BondParameters::default(),
        };
        let advance = |count| {
            let particles = create_coincident_particles(count);
            let mut world = World::bonded(&Physics::bonded(), &rule, &particles, &[]).unwrap();
            world.advance(1).map(|()| world.bonds().len())
        };
        assert_eq!(advance(45), Ok(22));
        assert_eq!(advance(46), Err(Failure::TooManyBondCandidates));
        assert_eq!(
            Failure::TooManyBondCandidates.to_string(),
            "the bond candidates exceed the limit of 1024 pairs"
        );
    }

    /// JSON cannot hold these numbers, but other formats can.
    #[test]
    fn a_kernel_state_with_a_non_finite_sum_is_ignored() {
        let (physics, weights) = (Physics::default(), Weights::from_fn(1, |_, _| 1.0));
        let mut world = World::new(&physics, &weights, &create_coincident_particles(5));
        world.advance(1).unwrap();
        let mut state = world.get_kernel_state().unwrap();
        for (sum, is_kept) in [(1.0, true), (f64::NAN, false), (f64::INFINITY, false)] {
            state.schedule.accumulated_excess = sum;
            world.restore(1, Some(&state));
            assert_eq!(world.get_kernel_state().is_some(), is_kept);
        }
    }
}
