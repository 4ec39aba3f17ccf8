//! Life-like and elementary cellular automata: stepping, measurement, censuses and pattern files.
//!
//! ```
//! use rulespace_automata::{Grid, Level, LifeObserver, LifeThresholds, LifeWorld, Outcome, Shape};
//! use rulespace_core::{CpuStepper, observe};
//!
//! let soup = Grid::from_seed(Shape::LIFE, 0.5, 0)?;
//! let mut world = LifeWorld::new("B3/S23".parse()?, &soup, None, Level::new());
//! let observer = LifeObserver::new(&world, 10_000)?;
//! let Ok(measurements) = observe(&mut CpuStepper::default(), &mut world, observer)?;
//! let outcome = LifeThresholds::default().classify(|name| measurements.get(name));
//! assert_eq!(outcome, Some(Outcome::Gliders));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cycle;
mod elementary;
mod error;
mod files;
mod grid;
mod kernel;
mod life;
mod measure;
mod objects;
mod rules;
mod sample;
mod world;

pub use elementary::ElementaryWorld;
pub use error::{MAX_CELLS, MAX_CENSUS_CELLS, MAX_SIDE, MAX_STEPS, WorldError};
pub use fearless_simd::Level;
pub use files::{Pattern, PatternError};
pub use grid::{Boundary, Grid, Shape};
pub use life::LifeWorld;
pub use measure::*;
pub use objects::{CensusResult, ObjectKind, Species, check_census, take_census};
pub use rules::{ElementaryRule, LifeRule, Rule, RuleError};
pub use sample::sample_rules;

/// Raised whenever the same Life-like rule, seed and settings give a different sweep row.
pub const LIFE_DYNAMICS_VERSION: u32 = 2;
/// Raised whenever the same elementary rule, seed and settings give a different sweep row.
pub const ELEMENTARY_DYNAMICS_VERSION: u32 = 1;
/// Raised whenever the same rule, seed and settings give different census counts.
pub const CENSUS_DYNAMICS_VERSION: u32 = 1;
