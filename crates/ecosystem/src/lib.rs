//! Particles that eat, reproduce, mutate and die, with chase rules as genomes.
//!
//! Each particle of an [`Ecosystem`] is food, or alive with a genome and one of its colours. The
//! living move as in a chase world, each by its own genome. At regular steps, food near a body
//! becomes a daughter of its nearest particle, and random particles die and return as food.
//! There is no fitness function. The state is a pure function of ancestors, parameters and seed.
//!
//! ```
//! use rulespace_ecosystem::{Ecosystem, Parameters};
//!
//! let mut ecosystem = Ecosystem::new(&"eco-n3r105".parse()?, &Parameters::default(), 0);
//! ecosystem.advance(1000)?;
//! let census = ecosystem.take_census();
//! assert_eq!(census.living_count + census.food_count, 400);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod census;
mod events;
mod founders;
mod genealogy;
mod newick;
mod parameters;
mod state;
mod world;

pub use census::Census;
pub use events::Event;
pub use genealogy::Lineage;
pub use parameters::{LifeCycle, Parameters};
pub use state::{State, StateError};
pub use world::{Ecosystem, Life, ParticleState, Totals};
