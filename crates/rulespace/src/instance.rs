//! One world of any family, behind a trait object.

use std::io::{self, Write};
use std::sync::atomic::AtomicBool;

use rulespace_core::{BatchStepper, CpuStepper, Simulation, StepRequest};
use rulespace_particles::Scales;
use rulespace_render::Scene;
use rulespace_sweep::RunResult;

use crate::configuration::Configuration;
use crate::error::Result;
use crate::model::{FullModel, Metadata, View};
use crate::recorder::Recorder;
use crate::rule::Rule;
use crate::series::SeriesRequest;
use crate::settings::Settings;

/// The methods of a model and its state that do not depend on their types.
pub(crate) trait Instance: Send + Sync {
    fn settings(&self) -> &Settings;
    fn get_scales(&self) -> Scales;
    fn get_step(&self) -> u64;
    fn get_age(&self) -> u64;
    fn get_poll_interval(&self) -> u64;
    fn find_required_steps(&self) -> Option<u64>;
    fn advance_to(&mut self, target_step: u64, stop: &AtomicBool) -> Result<()>;
    fn run<'a>(
        &'a mut self,
        recorder: Recorder<'a, Scene>,
        series: Option<SeriesRequest<'a>>,
        stop: &AtomicBool,
    ) -> Result<RunResult>;
    fn draw(&self, view: View) -> Scene;
    /// Returns the fewest further steps that can be labelled.
    #[cfg(feature = "cli")]
    fn get_min_step_count(&self) -> u64;
    /// Returns the columns of a series, and the steps between its rows if the family fixes them.
    #[cfg(feature = "cli")]
    fn describe_series(&self) -> (Vec<&'static str>, Option<u64>);
    /// Measures the current step as a row of a series. Call it at each multiple of that interval.
    #[cfg(feature = "cli")]
    fn measure_step(&mut self) -> Vec<Option<f64>>;
    fn write_state(
        &self,
        rule: &Rule,
        metadata: &Metadata,
        output: &mut dyn Write,
    ) -> io::Result<()>;
}

/// A world that was read from a file.
pub(crate) struct LoadedWorld {
    pub rule: Rule,
    pub instance: Box<dyn Instance>,
    pub metadata: Metadata,
    /// Describes anything that the file left open and that had to be chosen.
    pub remark: Option<String>,
}

pub(crate) fn create_instance<M: FullModel>(
    rule: M::Rule,
    configuration: Configuration<M>,
    state: M::State,
) -> Box<dyn Instance> {
    let history = M::create_history(&state, configuration.settings.step_count);
    Box::new(TypedInstance {
        #[cfg(feature = "cli")]
        sampler: M::create_sampler(&configuration.parameters),
        rule,
        configuration,
        state,
        history,
    })
}

struct TypedInstance<M: FullModel> {
    rule: M::Rule,
    configuration: Configuration<M>,
    state: M::State,
    history: M::History,
    #[cfg(feature = "cli")]
    sampler: M::Sampler,
}

impl<M: FullModel> Instance for TypedInstance<M> {
    fn settings(&self) -> &Settings {
        &self.configuration.settings
    }

    fn get_scales(&self) -> Scales {
        M::get_scales(&self.configuration.parameters)
    }

    fn get_step(&self) -> u64 {
        self.state.get_step()
    }

    fn get_age(&self) -> u64 {
        M::get_age(&self.state)
    }

    fn get_poll_interval(&self) -> u64 {
        self.state.get_poll_interval()
    }

    fn find_required_steps(&self) -> Option<u64> {
        self.configuration.find_required_steps(self.get_age())
    }

    fn advance_to(&mut self, target_step: u64, stop: &AtomicBool) -> Result<()> {
        let mut request = StepRequest { state: &mut self.state, target_step, failure: None };
        CpuStepper::new(stop).advance_batch(std::slice::from_mut(&mut request))?;
        request.failure.map_or(Ok(()), |failure| Err(failure.into()))
    }

    fn run<'a>(
        &'a mut self,
        recorder: Recorder<'a, Scene>,
        series: Option<SeriesRequest<'a>>,
        stop: &AtomicBool,
    ) -> Result<RunResult> {
        let mut recorder = recorder.map_input(|state| M::draw(state, &self.history, View::Frame));
        if let Some(series) = series {
            series.add_sinks::<M>(&mut recorder, &self.configuration.parameters)?;
        }
        self.configuration.run(&self.rule, &mut self.state, recorder, stop)
    }

    fn draw(&self, view: View) -> Scene {
        M::draw(&self.state, &self.history, view)
    }

    #[cfg(feature = "cli")]
    fn get_min_step_count(&self) -> u64 {
        M::get_min_step_count(&self.configuration.parameters, self.get_age())
    }

    #[cfg(feature = "cli")]
    fn describe_series(&self) -> (Vec<&'static str>, Option<u64>) {
        (M::list_series_columns(), M::get_reference_interval(&self.sampler))
    }

    #[cfg(feature = "cli")]
    fn measure_step(&mut self) -> Vec<Option<f64>> {
        M::add_reference(&mut self.sampler, &self.state);
        M::measure_step(&mut self.sampler, &self.state)
    }

    fn write_state(
        &self,
        rule: &Rule,
        metadata: &Metadata,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        M::write_state(&self.state, rule, self.settings(), metadata, output)
    }
}
