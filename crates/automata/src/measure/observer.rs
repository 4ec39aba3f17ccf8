//! The observer that measures a run of either family.

use rulespace_core::{Observer, ProbeRequest, ProbeResult, Simulation};

use super::window::{Window, WindowParameters};
use crate::cycle::{CycleObserver, CycleProbe};
use crate::error::WorldError;
use crate::kernel::Kernel;
use crate::objects::SpaceshipSearch;
use crate::world::World;

/// A run's measurements. One that the run could not supply has no value.
#[derive(Clone, Debug, PartialEq)]
pub struct Measurements {
    names: &'static [&'static str],
    /// The values, in the order of the family's columns.
    pub values: Vec<Option<f64>>,
}

impl Measurements {
    /// Returns the value in the column `name`.
    pub fn get(&self, name: &str) -> Option<f64> {
        self.values[self.names.iter().position(|&column| column == name)?]
    }
}

/// The parts of a measurement that differ between families.
pub trait Family: Kernel {
    /// The column names.
    const COLUMNS: &[&str];
    /// How the end of a run is sampled.
    const WINDOW: WindowParameters;
    /// Computes Langton's λ of the rule.
    fn compute_lambda(&self) -> f64;
    /// Starts a search for spaceships, if the family has one.
    fn create_search(&self) -> Option<SpaceshipSearch>;
    /// Computes the columns after `damage` that compare the window's first state with later ones.
    fn compute_unrest(first: Self, last: &Self) -> Vec<f64>;
}

/// Measures the next steps of a world. The result depends only on the world's current cells.
pub struct MeasurementObserver<K> {
    start_step: u64,
    end_step: u64,
    lambda: f64,
    cycle: CycleObserver<K>,
    /// `None` in a run that is shorter than the window.
    window: Option<Window<K>>,
    search: Option<SpaceshipSearch>,
    last: Option<K>,
}

impl<K: Family> MeasurementObserver<K> {
    /// The step count below which a run has only its first four columns, and no outcome.
    pub const MIN_STEP_COUNT: u64 = K::WINDOW.step_count;

    /// Creates an observer of the next `step_count` steps of `world`.
    pub fn new(world: &World<K>, step_count: u64) -> Result<Self, WorldError> {
        let (cycle, start_step) = (CycleObserver::new(world, step_count)?, world.get_step());
        let window = step_count.checked_sub(Self::MIN_STEP_COUNT);
        let window = window.map(|offset| Window::new(K::WINDOW, start_step + offset));
        let search = window.as_ref().and_then(|_| world.kernel.create_search());
        let (end_step, lambda) = (start_step + step_count, world.kernel.compute_lambda());
        Ok(Self { start_step, end_step, lambda, cycle, window, search, last: None })
    }

    fn get_search_step(&self) -> Option<u64> {
        Some(self.start_step + self.search.as_ref()?.next_step?)
    }
}

impl<K: Family> Observer<World<K>> for MeasurementObserver<K> {
    type Output = Measurements;
    type Probe = CycleProbe<K>;

    fn get_next_sample_step(&self) -> Option<u64> {
        let window_step = self.window.as_ref().map(|window| window.next_step);
        let steps = [self.cycle.get_next_sample_step(), window_step, self.get_search_step()];
        self.last.is_none().then(|| steps.into_iter().flatten().fold(self.end_step, u64::min))
    }

    fn add_snapshot(&mut self, world: &World<K>) -> Vec<ProbeRequest<World<K>, Self::Probe>> {
        let step = world.get_step();
        if self.get_search_step() == Some(step)
            && let Some(search) = &mut self.search
        {
            search.add_sample(world.to_grid());
        }
        if let Some(window) = self.window.as_mut().filter(|window| window.next_step == step) {
            window.add_sample(&world.kernel);
        }
        self.last = (step == self.end_step).then(|| world.kernel.clone());
        let is_cycle_step = self.cycle.get_next_sample_step() == Some(step);
        if is_cycle_step { self.cycle.add_snapshot(world) } else { Vec::new() }
    }

    fn add_probe_results(&mut self, results: Vec<ProbeResult<World<K>, Self::Probe>>) {
        self.cycle.add_probe_results(results);
    }

    fn finish(self) -> Measurements {
        let mut values = vec![Some(self.lambda)];
        if let Some(last) = self.last {
            let (cells, cycle) = (last.to_grid(), self.cycle.finish());
            values.push(Some(cells.compute_density()));
            values.extend([cycle.map(|c| c.transient as f64), cycle.map(|c| c.period as f64)]);
            if let Some((first, statistics)) = self.window.and_then(Window::finish) {
                values.extend(statistics.map(Some));
                values.extend(K::compute_unrest(first, &last).into_iter().map(Some));
            }
            values.extend(self.search.into_iter().flat_map(|search| search.finish(&cells)));
        }
        values.resize(K::COLUMNS.len(), None);
        Measurements { names: K::COLUMNS, values }
    }
}
