//! The instantaneous measurements at any step of a run.

use std::collections::VecDeque;

use rulespace_core::Simulation;
use rulespace_particles::World;
use strum::VariantArray;

use crate::frame::Frame;
use crate::measurements::{Column, Measurements};
use crate::parameters::MeasurementParameters;
use crate::sample::measure_frame;

/// Measures single steps. A drift starts at the latest reference that is at least one lag old, so
/// the memory taken does not depend on how often steps are measured.
pub struct SeriesSampler {
    parameters: MeasurementParameters,
    /// The step and unwrapped coordinates of each reference that may still be needed, oldest first.
    references: VecDeque<(u64, Vec<f64>)>,
}

impl SeriesSampler {
    /// Creates a sampler with no references.
    pub fn new(parameters: &MeasurementParameters) -> Self {
        Self { parameters: parameters.clone(), references: VecDeque::new() }
    }

    /// Lists the columns that [`Self::measure`] returns.
    pub fn list_columns() -> impl Iterator<Item = Column> {
        Column::VARIANTS.iter().copied().filter(|column| column.is_instantaneous())
    }

    /// Returns the steps between calls of [`Self::add_reference`].
    pub fn get_reference_interval(&self) -> u64 {
        self.parameters.get_lag() / 2
    }

    /// Stores the positions, for the drifts of later steps.
    pub fn add_reference<const D: usize>(&mut self, world: &World<D>) {
        self.drop_superseded(world.get_step());
        self.references.push_back((world.get_step(), world.unwrapped_positions().into_flattened()));
    }

    /// Returns the value of each column. In the first lag of a run, drifts have none.
    pub fn measure<const D: usize>(&mut self, world: &World<D>) -> Vec<Option<f64>> {
        let (step, positions) = (world.get_step(), world.unwrapped_positions());
        self.drop_superseded(step);
        let reference =
            self.references.front().map(|(start, earlier)| (step - start, earlier.as_chunks().0));
        let reference = reference.filter(|&(lag, _)| lag >= self.parameters.get_lag());
        let (lag, earlier) = reference.unwrap_or((0, &positions[..]));
        let mut values = Measurements::default();
        measure_frame(&Frame::new(world, &positions, earlier, lag), &self.parameters, &mut values);
        let get_value = |it: Column| values.get(it).filter(|_| lag > 0 || !it.depends_on_drift());
        Self::list_columns().map(get_value).collect()
    }

    fn drop_superseded(&mut self, step: u64) {
        let lag = self.parameters.get_lag();
        while self.references.get(1).is_some_and(|(start, _)| start + lag <= step) {
            self.references.pop_front();
        }
    }
}
