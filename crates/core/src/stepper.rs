//! Advancing many simulations in one call.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::Simulation;

/// One simulation of a batch.
pub struct StepRequest<'a, S: Simulation> {
    /// The state to advance.
    pub state: &'a mut S,
    /// The step to reach, which is not below the state's current one.
    pub target_step: u64,
    /// Set by the stepper if this simulation fails. The others continue.
    pub failure: Option<S::Failure>,
}

/// Advances simulations on some device. Every implementation must give the same states.
pub trait BatchStepper<S: Simulation> {
    /// Why a whole batch was abandoned.
    type Error;

    /// Advances each simulation to its target step.
    fn advance_batch(&mut self, batch: &mut [StepRequest<'_, S>]) -> Result<(), Self::Error>;
}

/// The stop flag was set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped before the end")]
pub struct Stopped;

/// Advances simulations in turn on the calling thread. The default one cannot be stopped.
#[derive(Clone, Copy, Debug, Default)]
pub struct CpuStepper<'a> {
    stop: Option<&'a AtomicBool>,
}

impl<'a> CpuStepper<'a> {
    /// Creates a stepper that abandons its batch when `stop` is set.
    pub fn new(stop: &'a AtomicBool) -> Self {
        Self { stop: Some(stop) }
    }
}

impl<S: Simulation> BatchStepper<S> for CpuStepper<'_> {
    type Error = Stopped;

    fn advance_batch(&mut self, batch: &mut [StepRequest<'_, S>]) -> Result<(), Stopped> {
        for StepRequest { state, target_step, failure } in batch {
            loop {
                if self.stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
                    return Err(Stopped);
                }
                let remaining = *target_step - state.get_step();
                if remaining == 0 || failure.is_some() {
                    break;
                }
                *failure = state.advance(remaining.min(state.get_poll_interval())).err();
            }
        }
        Ok(())
    }
}
