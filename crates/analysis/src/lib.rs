//! Measurements, outcomes and behaviours of particle worlds.
//!
//! A [`MotionObserver`] measures a run from snapshots, and a [`SeriesSampler`] single steps of it.
//! Neither reads the rule. [`classify`] and [`find_behaviours`] turn stored measurements into
//! labels, so results can be relabelled without simulating again.

mod behaviour;
mod clusters;
mod displacements;
mod frame;
mod glider;
mod measurements;
mod morphology;
mod neighbours;
mod observer;
mod outcome;
mod pairs;
mod parameters;
mod periodic_box;
mod pursuit;
mod sample;
mod series;
mod shape;
mod thresholds;
mod window;

pub use behaviour::{Behaviour, find_behaviours};
pub use glider::GliderProbe;
pub use measurements::{Column, Measurements};
pub use observer::{AnyMotionObserver, MotionObserver};
pub use outcome::{Outcome, classify};
pub use parameters::MeasurementParameters;
pub use series::SeriesSampler;
pub use thresholds::Thresholds;
