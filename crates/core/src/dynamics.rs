//! How a model's state is created and advanced.

/// The state of one world, which can be advanced.
pub trait Simulation {
    /// Why the state cannot be advanced, or `Infallible`.
    type Failure: std::error::Error + Send + Sync + 'static;

    /// Returns the number of steps taken since this value was created.
    fn get_step(&self) -> u64;

    /// Takes `step_count` steps. How steps are divided between calls never changes the state.
    fn advance(&mut self, step_count: u64) -> Result<(), Self::Failure>;

    /// Returns a step count, at least 1, that takes some tens of milliseconds. Callers poll for
    /// cancellation and report progress at this interval.
    fn get_poll_interval(&self) -> u64;
}

/// A model whose state is a pure function of a rule, parameters and a seed.
pub trait Dynamics {
    /// One point of the model's rule space.
    type Rule;
    /// The validated settings of a run.
    type Parameters;
    /// The state of one world.
    type State: Simulation;

    /// Creates the random initial state for `seed`.
    fn create_state(rule: &Self::Rule, parameters: &Self::Parameters, seed: u64) -> Self::State;
}
