//! The traits that join models, observers, steppers and schedulers. This crate knows no model.
//!
//! A [`Scheduler`] chooses trials. [`Dynamics`] turns a trial into a [`Simulation`]. [`observe_batch`]
//! has a [`BatchStepper`] advance simulations to the steps that their [`Observer`]s ask for.

mod dynamics;
mod observe;
mod observer;
mod scheduler;
mod stepper;

pub use dynamics::{Dynamics, Simulation};
pub use observe::{observe, observe_batch};
pub use observer::{NoProbe, Observer, ProbeRequest, ProbeResult};
pub use scheduler::{Scheduler, Trial};
pub use stepper::{BatchStepper, CpuStepper, StepRequest, Stopped};
