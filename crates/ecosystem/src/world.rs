//! The state of an ecosystem.

use std::iter::zip;

use rulespace_particles::Physics;
use rulespace_particles::individual::{Individual, IndividualWorld, MAX_COLOURS, Point};
use rulespace_rules::{Ancestors, MAX_ECOSYSTEM_COLOURS};
use serde::{Deserialize, Serialize};

use crate::genealogy::{Genealogy, Lineage};
use crate::{LifeCycle, Parameters};

const _: () = assert!(MAX_ECOSYSTEM_COLOURS <= MAX_COLOURS);

/// A fixed number of particles, each of which is food or alive.
///
/// Only the living are in the pair kernel, so food costs nothing in a step.
#[derive(Clone, Debug)]
pub struct Ecosystem {
    pub(crate) life_cycle: LifeCycle,
    pub(crate) colour_count: usize,
    pub(crate) seed: u64,
    pub(crate) world: IndividualWorld,
    /// In the order of their ids in `world`.
    pub(crate) organisms: Vec<Organism>,
    pub(crate) food: Vec<Food>,
    pub(crate) genealogy: Genealogy,
    /// The size of the genealogy when it was last pruned.
    pub(crate) pruned_size: usize,
    pub(crate) totals: Totals,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Organism {
    /// The particle's index, which it keeps through births and deaths.
    pub particle: u32,
    pub colour: u8,
    /// An index into the genealogy.
    pub lineage: u32,
    pub birth_step: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Food {
    pub particle: u32,
    pub position: Point,
}

/// Sums over the whole run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Totals {
    /// Births, which exclude the founders.
    pub births: u64,
    /// Deaths.
    pub deaths: u64,
    /// Births with a mutation.
    pub mutations: u64,
    /// The number of living particles, summed over the steps, modulo 2⁶⁴.
    pub living_steps: u64,
    /// The step at which the last living particle died.
    pub extinction_step: Option<u64>,
}

/// One particle, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ParticleState {
    /// Its position.
    pub position: [f64; 2],
    /// Its displacement in a step. Food is at rest.
    pub velocity: [f32; 2],
    /// `None` for food.
    pub life: Option<Life>,
}

/// What a living particle has, and food lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Life {
    /// Its colour.
    pub colour: u8,
    /// The id of its [`Lineage`].
    pub lineage: u64,
    /// The step of its birth, or 0 for a founder.
    pub birth_step: u64,
}

impl Ecosystem {
    /// Creates an ecosystem at step 0 that has no particles yet.
    pub(crate) fn create_empty(
        ancestors: &Ancestors,
        parameters: &Parameters,
        seed: u64,
        lineages: Vec<Lineage>,
    ) -> Self {
        let colour_count = ancestors.colours();
        Self {
            life_cycle: parameters.life_cycle.clone(),
            colour_count,
            seed,
            world: IndividualWorld::new(
                &parameters.physics,
                colour_count,
                ancestors.get_max_weight(),
            ),
            organisms: Vec::new(),
            food: Vec::new(),
            pruned_size: lineages.len(),
            genealogy: Genealogy { lineages },
            totals: Totals::default(),
        }
    }

    /// Gives the kernel the organisms, each with its position and velocity from `motions`.
    pub(crate) fn update_world(&mut self, motions: &[(Point, [f32; 2])]) {
        let (lineages, colour_count) = (&self.genealogy.lineages, self.colour_count);
        let is_neutral = self.life_cycle.is_neutral;
        // The founders are never pruned, so their ids are their indices.
        let rows = lineages.iter().enumerate().flat_map(|(index, lineage)| {
            let genome =
                &lineages[if is_neutral { lineage.founder as usize } else { index }].genome;
            genome.weights().chunks(colour_count).map(|weights| {
                std::array::from_fn(|colour| weights.get(colour).copied().unwrap_or(0.0))
            })
        });
        let create_individual = |(organism, &(position, velocity)): (&Organism, _)| {
            let row = organism.lineage * colour_count as u32 + u32::from(organism.colour);
            Individual { colour: organism.colour, row, position, velocity }
        };
        let individuals = Vec::from_iter(zip(&self.organisms, motions).map(create_individual));
        self.world.set_particles(&individuals, rows);
    }

    /// Returns the genealogy without the extinct lineages that it holds until the next pruning.
    pub(crate) fn get_pruned_genealogy(&self) -> Genealogy {
        let mut genealogy = self.genealogy.clone();
        genealogy.prune();
        genealogy
    }

    /// Returns the number of steps since the founders.
    pub fn get_step(&self) -> u64 {
        self.world.get_age()
    }

    /// Returns the seed of the initial state and of every later random event.
    pub fn get_seed(&self) -> u64 {
        self.seed
    }

    /// Returns the sums over the run so far.
    pub fn get_totals(&self) -> Totals {
        self.totals
    }

    /// The parameters of motion.
    pub fn physics(&self) -> &Physics {
        self.world.physics()
    }

    /// Returns the number of living particles.
    pub fn count_living(&self) -> usize {
        self.organisms.len()
    }

    /// Lists the founders' lineages, the living ones, and the extinct ones at which those branch,
    /// in order of id.
    pub fn list_lineages(&self) -> Vec<Lineage> {
        self.get_pruned_genealogy().lineages
    }

    /// Lists the particles. Each keeps its index for the whole run.
    pub fn list_particles(&self) -> Vec<ParticleState> {
        let food = ParticleState { position: [0.0; 2], velocity: [0.0; 2], life: None };
        let mut particles = vec![food; self.organisms.len() + self.food.len()];
        for &Food { particle, position } in &self.food {
            particles[particle as usize].position = self.world.to_position(position);
        }
        for (id, &Organism { particle, colour, lineage, birth_step }) in
            self.organisms.iter().enumerate()
        {
            let (position, velocity) = self.world.get_motion(id);
            let lineage = self.genealogy.lineages[lineage as usize].id;
            particles[particle as usize] = ParticleState {
                position: self.world.to_position(position),
                velocity,
                life: Some(Life { colour, lineage, birth_step }),
            };
        }
        particles
    }
}
