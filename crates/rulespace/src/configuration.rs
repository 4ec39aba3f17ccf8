//! A rule and its settings, resolved to a family's own types.

use std::sync::atomic::AtomicBool;

use rulespace_core::{CpuStepper, Observer, observe};
use rulespace_sweep::{Outcome, RunResult, SweepSpec, format_number};

use crate::error::{Error, Result, bail};
use crate::model::{Classify, GetMeasurement, Model};
use crate::recorder::Recorder;
use crate::rule::Rule;
use crate::settings::{Options, Resolver, Settings};
use crate::space::{to_cell, to_strings};

pub(crate) fn convert_rule<M: Model>(rule: &Rule) -> Result<M::Rule> {
    let Some(rule) = M::convert_rule(rule) else { bail!("{rule} is not a {} rule", M::FAMILY) };
    Ok(rule)
}

/// Complete, checked settings.
pub(crate) struct Configuration<M: Classify> {
    pub parameters: M::Parameters,
    pub thresholds: M::Thresholds,
    pub settings: Settings,
}

impl<M: Classify> Configuration<M> {
    pub fn resolve(rule: Option<&M::Rule>, options: &Options) -> Result<Self> {
        let mut resolver = Resolver::new(options);
        let parameters = M::resolve_parameters(&mut resolver, rule)?;
        let (settings, thresholds) =
            resolver.finish(M::FAMILY, M::get_default_thresholds(&parameters))?;
        Ok(Self { parameters, thresholds, settings })
    }

    /// Returns the steps that a label needs in a world of this age, if a run has fewer.
    pub fn find_required_steps(&self, age: u64) -> Option<u64> {
        Some(M::get_min_step_count(&self.parameters, age))
            .filter(|&min| min > self.settings.step_count)
    }

    /// Takes the steps of a run, measures them and labels the run.
    pub fn run(
        &self,
        rule: &M::Rule,
        state: &mut M::State,
        recorder: Recorder<M::State>,
        stop: &AtomicBool,
    ) -> Result<RunResult> {
        let (first_age, stepper) = (M::get_age(state), &mut CpuStepper::new(stop));
        let observer = recorder.attach(self.create_observer(state)?);
        let output = observe(stepper, state, observer)?.map_err(Into::<Error>::into)??;
        self.label_run(rule, state, first_age, output, stepper)
    }

    pub fn create_observer(&self, state: &M::State) -> Result<M::Observer> {
        M::create_observer(state, &self.parameters, self.settings.step_count)
    }

    /// Completes the measurements of a run that began at `first_age`, and labels it.
    pub fn label_run(
        &self,
        rule: &M::Rule,
        state: &mut M::State,
        first_age: u64,
        output: <M::Observer as Observer<M::State>>::Output,
        stepper: &mut CpuStepper,
    ) -> Result<RunResult> {
        let is_too_short = self.find_required_steps(first_age).is_some();
        let values = M::collect_measurements(output, state, rule, &self.parameters, stepper)?;

        let cells: Vec<_> =
            values.into_iter().map(|value| to_cell(value.map(format_measurement))).collect();
        // The label follows from the rounded cells, so that `classify` finds the same one.
        let names = M::list_measurements();
        let get = |name: &str| cells[names.iter().position(|known| *known == name)?].parse().ok();
        let (outcome, tags) =
            if is_too_short { (Outcome::Unlabelled, Vec::new()) } else { self.label_row(&get) };
        Ok(RunResult { outcome, tags, measurements: cells })
    }

    /// Returns the outcome that the measurements give, and their tags in the family's order.
    pub fn label_row(&self, get: GetMeasurement) -> (Outcome, Vec<&'static str>) {
        let Some(outcome) = M::classify(get, &self.thresholds) else {
            return (Outcome::Unlabelled, Vec::new());
        };
        let mut tags = M::find_tags(get, &self.thresholds);
        tags.sort_by_key(|tag| M::TAGS.iter().position(|other| other == tag));
        (Outcome::Named(outcome), tags)
    }
}

/// Returns a measurement's cell. A period or a count is not rounded.
pub(crate) fn format_measurement(value: f64) -> String {
    match value as u32 {
        whole if f64::from(whole) == value => whole.to_string(),
        _ => format_number(value),
    }
}

/// Returns the columns of a family's `runs.csv`, as a sweep of no rules.
pub(crate) fn create_layout<M: Classify>() -> SweepSpec {
    SweepSpec {
        outcomes: to_strings(M::OUTCOMES.iter().copied()),
        tie_order: to_strings(M::TIE_ORDER.iter().copied()),
        groupings: M::list_groupings(),
        tags: to_strings(M::TAGS.iter().copied()),
        measurements: to_strings(M::list_measurements()),
        ..SweepSpec::default()
    }
}

pub(crate) fn create_failed_result(layout: &SweepSpec) -> RunResult {
    RunResult {
        outcome: Outcome::Failed,
        tags: Vec::new(),
        measurements: vec![String::new(); layout.measurements.len()],
    }
}

pub(crate) fn format_too_short(required_steps: u64) -> String {
    format!("too short to label: this world's time scale needs --steps {required_steps} or more")
}

/// Returns the name of an outcome for display, where an empty one would not do.
pub(crate) fn name_outcome(outcome: &str) -> &str {
    if outcome.is_empty() { "unlabelled" } else { outcome }
}
