//! The sampling schedule of a measured run.

use rulespace_core::{Observer, ProbeRequest, ProbeResult, Simulation};
use rulespace_particles::{AnyWorld, ByDimension, World};

use crate::displacements::Displacements;
use crate::glider::GliderProbe;
use crate::measurements::{Column, Measurements};
use crate::parameters::MeasurementParameters;
use crate::window::{ClosingWindow, OpenWindow};

/// Measures the motion of a run.
///
/// It samples displacements every half window, counted back from the end of the run, and the
/// order parameters every fifth of a measured window. At the end of each window it probes the travelling clusters.
pub struct MotionObserver<const D: usize = 2> {
    parameters: MeasurementParameters,
    /// The world's step when the run began. The other steps are counted from it.
    first_step: u64,
    step_count: u64,
    first_window_step: u64,
    next_step: u64,
    displacements: Displacements<D>,
    phase: Phase<D>,
    settling_time: Option<u64>,
    totals: Measurements,
}

enum Phase<const D: usize> {
    BetweenWindows,
    Open(OpenWindow<D>),
    Closing(ClosingWindow<D>),
}

impl<const D: usize> MotionObserver<D> {
    /// Creates an observer of the next `step_count` steps of `world`.
    pub fn new(world: &World<D>, step_count: u64, parameters: &MeasurementParameters) -> Self {
        Self {
            parameters: parameters.clone(),
            first_step: world.get_step(),
            step_count,
            first_window_step: step_count
                - parameters.count_windows(step_count) * parameters.window,
            next_step: step_count % (parameters.window / 2),
            displacements: Displacements::default(),
            phase: Phase::BetweenWindows,
            settling_time: None,
            totals: Measurements::default(),
        }
    }

    fn sample_motion(&mut self, world: &World<D>) {
        let (parameters, step) = (&self.parameters, self.next_step);
        let remaining = self.step_count - step;
        if remaining.is_multiple_of(parameters.window / 2) {
            self.displacements.add_sample(world.unwrapped_positions());
            if let Some(window_start) = step.checked_sub(parameters.window) {
                let is_settled = self
                    .displacements
                    .is_settled(parameters.still_distance, parameters.settled_share);
                let settling_time = self.settling_time.unwrap_or(window_start);
                self.settling_time = is_settled.then_some(settling_time);
            }
        }
        if remaining.is_multiple_of(parameters.window)
            && let Phase::Open(window) = std::mem::replace(&mut self.phase, Phase::BetweenWindows)
        {
            let window = window.close(world, &self.displacements, parameters, &mut self.totals);
            self.phase = Phase::Closing(window);
        } else if let Phase::Open(window) = &mut self.phase
            && remaining.is_multiple_of(parameters.get_lag())
        {
            window.add_sample(world, parameters, &mut self.totals);
        }
    }
}

impl<const D: usize> Observer<World<D>> for MotionObserver<D> {
    type Output = Measurements;
    type Probe = GliderProbe<D>;

    fn get_next_sample_step(&self) -> Option<u64> {
        (self.next_step <= self.step_count).then_some(self.first_step + self.next_step)
    }

    /// A step is sampled again after each batch of probes, until its window has been completed.
    fn add_snapshot(&mut self, world: &World<D>) -> Vec<ProbeRequest<World<D>, GliderProbe<D>>> {
        if !matches!(self.phase, Phase::Closing(_)) {
            self.sample_motion(world);
        }
        let (parameters, remaining) = (&self.parameters, self.step_count - self.next_step);
        if let Phase::Closing(window) = &mut self.phase {
            let probes = window.create_probes(world, parameters);
            if !probes.is_empty() {
                return probes;
            }
            window.count_states(&self.displacements, parameters, &mut self.totals);
            self.phase = Phase::BetweenWindows;
        }

        let is_in_window = self.next_step >= self.first_window_step && remaining > 0;
        if is_in_window && remaining.is_multiple_of(parameters.window) {
            self.phase = Phase::Open(OpenWindow::new(world));
        }
        let get_gap = |interval: u64| (remaining + interval - 1) % interval + 1;
        let sample_gap = if is_in_window { get_gap(parameters.get_lag()) } else { u64::MAX };
        self.next_step += get_gap(parameters.window / 2).min(sample_gap);
        Vec::new()
    }

    fn add_probe_results(&mut self, results: Vec<ProbeResult<World<D>, GliderProbe<D>>>) {
        if let Phase::Closing(window) = &mut self.phase {
            let speeds = results.into_iter().map(|result| result.ok().flatten());
            window.add_isolated_speeds(speeds, &self.parameters, &mut self.totals);
        }
    }

    fn finish(mut self) -> Measurements {
        if let Some(step) = self.settling_time {
            self.totals.add(Column::SettlingTime, step as f64, 1.0);
        }
        self.totals
    }
}

/// A [`MotionObserver`] of either dimension. Unlike that generic type, it is compiled in this crate.
pub struct AnyMotionObserver(ByDimension<MotionObserver<2>, MotionObserver<3>>);

impl AnyMotionObserver {
    /// Creates an observer of the next `step_count` steps of `world`.
    pub fn new(world: &AnyWorld, step_count: u64, parameters: &MeasurementParameters) -> Self {
        Self(match world {
            AnyWorld::Two(it) => ByDimension::Two(MotionObserver::new(it, step_count, parameters)),
            AnyWorld::Three(it) => {
                ByDimension::Three(MotionObserver::new(it, step_count, parameters))
            }
        })
    }
}

impl Observer<AnyWorld> for AnyMotionObserver {
    type Output = Measurements;
    type Probe = ByDimension<GliderProbe<2>, GliderProbe<3>>;

    fn get_next_sample_step(&self) -> Option<u64> {
        self.0.get_next_sample_step()
    }

    #[inline(never)]
    fn add_snapshot(&mut self, world: &AnyWorld) -> Vec<ProbeRequest<AnyWorld, Self::Probe>> {
        self.0.add_snapshot(world)
    }

    fn add_probe_results(&mut self, results: Vec<ProbeResult<AnyWorld, Self::Probe>>) {
        self.0.add_probe_results(results);
    }

    fn finish(self) -> Measurements {
        self.0.finish().into_inner()
    }
}
