//! The simulation state of either family.

use std::convert::Infallible;
use std::sync::Arc;

use rulespace_core::Simulation;

use crate::grid::{Grid, Shape};
use crate::kernel::Kernel;

/// Steps between checks for a repeated state. Most short periods divide it.
pub const CYCLE_CHECK_INTERVAL: u64 = 60;
/// The cell updates that take some tens of milliseconds.
const UPDATES_PER_POLL: u64 = 200_000_000;

/// An automaton's state. Once it repeats, `advance` skips whole periods.
///
/// The repeat is found by Brent's algorithm, which keeps one earlier state.
#[derive(Clone, Debug)]
pub struct World<K> {
    pub(crate) kernel: K,
    pub(crate) initial_generation: u64,
    shape: Shape,
    step: u64,
    /// An earlier step and its state.
    checkpoint: Option<(u64, Arc<K>)>,
    /// A multiple of the period, once the state has repeated.
    cycle_length: Option<u64>,
}

impl<K: Kernel> World<K> {
    pub(crate) fn from_kernel(kernel: K, shape: Shape) -> Self {
        Self { kernel, initial_generation: 0, shape, step: 0, checkpoint: None, cycle_length: None }
    }

    /// Returns the step count plus the generation of the pattern that the world was loaded from.
    pub fn get_generation(&self) -> u64 {
        self.initial_generation.saturating_add(self.step)
    }

    /// The size and boundary.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// Returns the current cells.
    pub fn to_grid(&self) -> Grid {
        self.kernel.to_grid()
    }

    /// Takes `step_count` steps. This is [`Simulation::advance`] without the `Result`.
    pub fn advance(&mut self, mut step_count: u64) {
        while self.cycle_length.is_none()
            && let until_check = CYCLE_CHECK_INTERVAL - self.step % CYCLE_CHECK_INTERVAL
            && until_check <= step_count
        {
            self.kernel.advance(until_check);
            self.step += until_check;
            step_count -= until_check;
            match &self.checkpoint {
                Some((step, state)) if **state == self.kernel => {
                    (self.cycle_length, self.checkpoint) = (Some(self.step - step), None);
                }
                // Checkpoints are 25% apart, so a short cycle is found soon after it starts.
                Some((step, _)) if self.step - step < step / 4 => {}
                _ => self.checkpoint = Some((self.step, Arc::new(self.kernel.clone()))),
            }
        }
        self.kernel.advance(self.cycle_length.map_or(step_count, |length| step_count % length));
        self.step = self.step.saturating_add(step_count);
    }
}

impl<K: Kernel> Simulation for World<K> {
    type Failure = Infallible;

    fn get_step(&self) -> u64 {
        self.step
    }

    fn advance(&mut self, step_count: u64) -> Result<(), Infallible> {
        self.advance(step_count);
        Ok(())
    }

    fn get_poll_interval(&self) -> u64 {
        // In a cycle, any step count costs less than one cycle length.
        let interval = UPDATES_PER_POLL.div_ceil(self.shape.get_area().max(1024) as u64);
        self.cycle_length.map_or(interval, |_| u32::MAX.into())
    }
}
