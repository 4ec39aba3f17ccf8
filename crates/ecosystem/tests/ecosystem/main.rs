//! Ecosystems against chase worlds, brute force and the stated distributions.

mod determinism;
mod distributions;
mod genealogy;
mod reference;

use rulespace_ecosystem::{Ecosystem, LifeCycle, Parameters};
use rulespace_particles::Physics;

/// A lifespan at which no particle of a test dies.
const IMMORTAL: u64 = 1_000_000_000_000;

fn create_parameters(particle_count: usize, side: f64, life_cycle: LifeCycle) -> Parameters {
    let mut parameters = Parameters { life_cycle, ..Parameters::default() };
    parameters.start.particles = particle_count;
    parameters.physics = Physics::from_size([side; 2]);
    parameters
}

fn create_ecosystem(ancestors: &str, parameters: &Parameters, seed: u64) -> Ecosystem {
    Ecosystem::new(&ancestors.parse().unwrap(), parameters, seed)
}

/// Generations of 100 steps, in which every particle is fertile and food is soon found.
fn create_fast_life_cycle(mutation_rate: f64) -> LifeCycle {
    LifeCycle {
        fertile_neighbours: 0,
        birth_distance: 60.0,
        lifespan: 100,
        mutation_rate,
        ..LifeCycle::default()
    }
}

/// Saves `ecosystem` as JSON, and continues it under `parameters`.
fn reload_ecosystem(ecosystem: &Ecosystem, ancestors: &str, parameters: &Parameters) -> Ecosystem {
    let state = serde_json::from_str(&serde_json::to_string(&ecosystem.to_state()).unwrap());
    Ecosystem::from_state(&ancestors.parse().unwrap(), parameters, &state.unwrap()).unwrap()
}
