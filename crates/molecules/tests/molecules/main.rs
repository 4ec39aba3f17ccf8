//! Species against petgraph, and the probe against reference creatures and plain trajectories.

mod probes;
mod species;
mod worlds;

use rulespace_core::CpuStepper;
use rulespace_math::random::{Generator, Rng};
use rulespace_molecules::{Behaviour, Molecule, Probe, create_interactions};
use rulespace_particles::{
    BondedInteractions, InitialConditions, Particle, Physics, Scales, World,
};
use rulespace_rules::BondedRule;
use serde_json::{Value, from_value};

type Bonds = Vec<[u32; 2]>;

fn create_floating_life() -> BondedInteractions {
    create_interactions(&BondedRule::floating_life(), Default::default())
}

fn create_world(physics: &Physics, particles: &[Particle], bonds: &[[u32; 2]]) -> World {
    World::bonded(physics, &create_floating_life(), particles, bonds).unwrap()
}

fn create_random_world(shares: &[f64], seed: u64) -> World {
    let physics = Physics::bonded();
    let conditions = InitialConditions { particles: 800, temperature: 0.0, shares: shares.into() };
    create_world(&physics, &conditions.generate_particles(&physics, 3, seed), &[])
}

fn create_probe() -> Probe {
    Probe::new(&Physics::bonded(), &create_floating_life(), Scales::UNIT)
}

fn run_probe(probe: &Probe, specimen: &Molecule) -> Option<Behaviour> {
    probe.run(&mut CpuStepper::default(), specimen).unwrap()
}

/// Returns each creature's reference values, particles and bonds.
fn load_creatures() -> Vec<(Value, Vec<Particle>, Bonds)> {
    let entries: Vec<Value> = serde_json::from_str(include_str!("../data/creatures.json")).unwrap();
    let create_particle =
        |(colour, x, y, vx, vy)| Particle { colour, position: [x, y], velocity: [vx, vy] };
    let parse_entry = |entry: Value| {
        let rows: Vec<_> = from_value(entry["start"]["particles"].clone()).unwrap();
        let bonds = from_value(entry["start"]["bonds"].clone()).unwrap();
        (entry, rows.into_iter().map(create_particle).collect(), bonds)
    };
    entries.into_iter().map(parse_entry).collect()
}

fn permute_graph<T: Copy>(vertices: &[T], bonds: &Bonds, rng: &mut Generator) -> (Vec<T>, Bonds) {
    let mut order: Vec<u32> = (0..vertices.len() as u32).collect();
    order.sort_by_cached_key(|_| rng.next_u32());
    let get_new_index = |old| order.iter().position(|&index| index == old).unwrap() as u32;
    let bonds = bonds.iter().rev().map(|bond| bond.map(get_new_index)).collect();
    (order.iter().map(|&old| vertices[old as usize]).collect(), bonds)
}
