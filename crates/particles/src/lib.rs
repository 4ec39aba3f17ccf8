//! Worlds of particles on one SIMD pair kernel.
//!
//! A [`World`] is a pure function of its [`Physics`], its rule and its initial [`Particle`]s: every
//! instruction set and thread count gives the same bits. The rule is [`Weights`] in a chase world,
//! [`BondedInteractions`] in a bonded world and [`CrowdingParameters`] in a soup. A chase world can
//! use any [`Law`], or a [`PairForce`] of your own, in two or three dimensions.
//!
//! ```
//! use rulespace_particles::{InitialConditions, Physics, Weights, World};
//!
//! let physics = Physics::default();
//! let opposites_attract = Weights::from_fn(2, |a, b| if a == b { 1.0 } else { -1.0 });
//! let particles = InitialConditions::default().generate_particles(&physics, 2, 0);
//! let mut world = World::new(&physics, &opposites_attract, &particles);
//! world.advance(100).unwrap();
//! assert_eq!(world.particles().len(), 200);
//! ```

mod bonds;
mod custom_force;
mod dimension;
mod failure;
mod fixed_point;
pub mod individual;
mod initial_conditions;
mod kernel;
mod law;
pub mod laws;
mod pair_force;
mod particle;
mod physics;
pub mod raw;
mod scales;
pub mod simd;
mod soup;
mod weights;
mod world;

pub use bonds::rule::{BondError, BondParameters, BondedInteractions, MAX_BONDS};
pub use dimension::{AnyWorld, ByDimension};
pub use failure::{Failure, MAX_BOND_CANDIDATES, MAX_PAIRS};
pub use initial_conditions::{InitialConditions, count_colours};
pub use kernel::schedule::{CHECKPOINT_STEPS, KernelState};
pub use law::{Law, LawName, PairValues};
pub use laws::yashin::Yashin;
pub use pair_force::{ForceParameters, PairForce, Pairs};
pub use particle::Particle;
pub use physics::{Boundary, Physics};
pub use scales::Scales;
pub use simd::{InstructionSet, UnsupportedInstructionSet};
pub use soup::CrowdingParameters;
pub use weights::Weights;
pub use world::World;
