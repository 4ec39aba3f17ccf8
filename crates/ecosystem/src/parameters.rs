//! The parameters of an ecosystem.

use rulespace_particles::{InitialConditions, Physics};

/// Everything that determines an ecosystem, besides its ancestors and seed.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameters {
    /// The motion of the living, under the default law. The default size is 1,000².
    pub physics: Physics,
    /// The initial state of all particles, by default 400. Its `shares` must be empty.
    pub start: InitialConditions,
    /// The share of the particles that start alive. The default is 0.75.
    pub living_share: f64,
    /// Births, mutations and deaths.
    pub life_cycle: LifeCycle,
}

/// The parameters of births, mutations and deaths. Lengths are in world units.
#[derive(Clone, Debug, PartialEq)]
pub struct LifeCycle {
    /// The steps between rounds of births and deaths, at least 1. The default is 10.
    pub event_interval: u64,
    /// The living neighbours that make a particle fertile. The default is 2.
    pub fertile_neighbours: usize,
    /// The distance within which those count. The default is 15.
    pub fertile_distance: f64,
    /// The distance within which a fertile particle converts food. The default is 20.
    pub birth_distance: f64,
    /// The probability that one entry of a daughter's genome changes. The default is 0.05.
    pub mutation_rate: f64,
    /// The mean lifetime in steps, at least `event_interval`. The default is 6,000.
    pub lifespan: u64,
    /// Whether every particle moves by its founder's genome, so that mutations have no effect.
    pub is_neutral: bool,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            physics: Physics::from_size([1000.0; 2]),
            start: InitialConditions { particles: 400, ..InitialConditions::default() },
            living_share: 0.75,
            life_cycle: LifeCycle::default(),
        }
    }
}

impl Default for LifeCycle {
    fn default() -> Self {
        Self {
            event_interval: 10,
            fertile_neighbours: 2,
            fertile_distance: 15.0,
            birth_distance: 20.0,
            mutation_rate: 0.05,
            lifespan: 6000,
            is_neutral: false,
        }
    }
}

impl Parameters {
    /// Returns the number of particles that start alive.
    pub fn count_founders(&self) -> usize {
        (self.living_share * self.start.particles as f64).round() as usize
    }
}
