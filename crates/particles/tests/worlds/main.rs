//! The kernel against a scalar all-pairs reference, conservation laws and its own other runs.

mod bonded;
mod chase;
mod conservation;
mod continuation;
mod determinism;
mod force_laws;
mod initial_conditions;
mod law_reference;
mod laws;
mod reference;
mod scaling;
mod soup;

use rulespace_particles::{
    BondParameters, BondedInteractions, Boundary, CrowdingParameters, InitialConditions, Particle,
    Physics, Weights, World,
};

const BOUNDARIES: [Boundary; 2] = [Boundary::Torus, Boundary::Walls];

const SOUP_RULE: [CrowdingParameters; 3] = [
    CrowdingParameters { threshold: 0.04, weight: 1.0 },
    CrowdingParameters { threshold: 0.02, weight: -0.5 },
    CrowdingParameters { threshold: 0.07, weight: 2.0 },
];

fn create_binary_rule(colours: usize, number: u64) -> Weights {
    Weights::from_fn(colours, |a, b| if number >> (a * colours + b) & 1 == 1 { 1.0 } else { -1.0 })
}

fn create_floating_life() -> BondedInteractions {
    BondedInteractions {
        weights: create_binary_rule(3, 507),
        limits: vec![1, 3, 2],
        pair_limits: vec![0, 1, 1, 1, 2, 1, 1, 1, 2],
        bonding: BondParameters::default(),
    }
}

fn create_conditions(particles: usize, temperature: f64) -> InitialConditions {
    InitialConditions { particles, temperature, shares: Vec::new() }
}

/// Creates a chase, a bonded and a soup world at the default density.
fn create_worlds(boundary: Boundary, particle_count: usize) -> [World; 3] {
    let side = (800.0 * particle_count as f64).sqrt();
    let physics = Physics { size: [side * 1.1, side / 1.1], boundary, ..Physics::default() };
    let particles = create_conditions(particle_count, 0.5).generate_particles(&physics, 3, 0);
    // Weak bonds keep breaking and forming.
    let mut bonded_rule = create_floating_life();
    bonded_rule.bonding.pull = 0.002;
    [
        World::new(&physics, &create_binary_rule(3, 105), &particles),
        World::bonded(&physics, &bonded_rule, &particles, &[]).unwrap(),
        World::soup(&physics, &SOUP_RULE, &particles),
    ]
}

/// Advances `world` and returns its particles and bonds.
fn run_world(mut world: World, step_count: u64) -> (Vec<Particle>, Vec<[u32; 2]>) {
    world.advance(step_count).unwrap();
    (world.particles(), world.bonds())
}
