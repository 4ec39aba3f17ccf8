//! Measurement, separated from stepping.

use crate::Simulation;

/// Measures a simulation from snapshots. An observer never advances the simulation.
///
/// An experiment on a copy, such as running a cluster alone, is a *probe*: the observer returns it
/// as a request, and receives its result before the next snapshot and before `finish`.
pub trait Observer<S: Simulation> {
    /// What was measured.
    type Output;
    /// The observer of the probes that this one requests, or [`NoProbe`].
    type Probe: Observer<S>;

    /// Returns the step of the next snapshot, or `None` when no more are needed. It is never below
    /// the step of the last snapshot.
    fn get_next_sample_step(&self) -> Option<u64>;

    /// Takes in the state at that step, and returns the probes to run.
    fn add_snapshot(&mut self, state: &S) -> Vec<ProbeRequest<S, Self::Probe>>;

    /// Takes in the result of each probe that the last snapshot requested, in the same order.
    /// It is not called if there were none.
    fn add_probe_results(&mut self, _results: Vec<ProbeResult<S, Self::Probe>>) {}

    /// Returns what was measured.
    fn finish(self) -> Self::Output;
}

/// A separate simulation that an [`Observer`] asks to have run.
pub struct ProbeRequest<S, O> {
    /// Its initial state.
    pub state: S,
    /// Its observer, which also decides when it ends.
    pub observer: O,
}

/// The output of a probe's observer, unless its simulation failed.
pub type ProbeResult<S, O> = Result<<O as Observer<S>>::Output, <S as Simulation>::Failure>;

/// The [`Observer::Probe`] of an observer that requests no probes. It has no values.
pub enum NoProbe {}

impl<S: Simulation> Observer<S> for NoProbe {
    type Output = ();
    type Probe = Self;

    fn get_next_sample_step(&self) -> Option<u64> {
        match *self {}
    }

    fn add_snapshot(&mut self, _: &S) -> Vec<ProbeRequest<S, Self>> {
        match *self {}
    }

    fn finish(self) {}
}
