//! Molecules of bonded worlds: their species, and their behaviour in isolation.
//!
//! ```
//! use rulespace_core::CpuStepper;
//! use rulespace_molecules::{Probe, create_interactions, find_molecules};
//! use rulespace_particles::{InitialConditions, Physics, Scales, World};
//! use rulespace_rules::BondedRule;
//!
//! let physics = Physics::bonded();
//! let interactions = create_interactions(&BondedRule::floating_life(), Default::default());
//! let particles = InitialConditions::default().generate_particles(&physics, 3, 0);
//! let mut world = World::bonded(&physics, &interactions, &particles, &[])?;
//! world.advance(1000)?;
//!
//! let probe = Probe::new(&physics, &interactions, Scales::UNIT);
//! for molecule in find_molecules(&world) {
//!     println!("{}: {:?}", molecule.species, probe.run(&mut CpuStepper::default(), &molecule)?);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod behaviour;
mod canonical;
mod catalogue;
mod molecule;
mod names;
mod population;
mod probe;
mod rotation;
mod species;
mod spin;
mod trajectory;

pub use behaviour::{Behaviour, Gait, Kind, group_gaits, select_representative};
pub use catalogue::{CatalogueError, parse_catalogue};
pub use molecule::{Molecule, find_molecules};
pub use population::{Population, PopulationObserver};
pub use probe::{MAX_PROBE_STEPS, MoleculeObserver, Probe};
pub use species::{MAX_SIZE, ParseSpeciesError, Species};
pub use spin::SpinObserver;

use rulespace_particles::{BondParameters, BondedInteractions, Weights};
use rulespace_rules::BondedRule;

/// Converts `rule` to the form that a world runs.
pub fn create_interactions(rule: &BondedRule, bonding: BondParameters) -> BondedInteractions {
    BondedInteractions {
        weights: Weights::from_fn(rule.colours(), |a, b| rule.matrix().weight(a, b)),
        limits: rule.limits().to_vec(),
        pair_limits: rule.pair_limits().to_vec(),
        bonding,
    }
}
