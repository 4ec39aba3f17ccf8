//! The model traits for ecosystems.

use rulespace_core::{CpuStepper, Dynamics};
use rulespace_ecosystem::Ecosystem;
use rulespace_particles::Scales;
use rulespace_render::atlas::ClipSettings;
use rulespace_render::{Palette, Scene};
use rulespace_rules::Ancestors;
use serde::{Deserialize, Serialize};

use super::measure::{CapacityObserver, OUTCOMES, SERIES_COLUMNS, get_outcome, measure_population};
use super::parameters::Parameters;
use super::scene::{Colouring, create_scene};
use super::space::{create_rule_table, create_space, describe_ancestors};
use crate::description::RuleDescription;
use crate::error::Result;
use crate::family::Family;
use crate::model::{
    Classify, CountSpecies, Draw, Enumerate, GetMeasurement, MeasureSeries, Model, View,
};
use crate::query::Query;
use crate::rule::Rule;
use crate::settings::Resolver;
use crate::space::{RuleSpace, RuleTable};

const SERIES_INTERVAL: u64 = 100;

pub(crate) struct Ecosystems;

/// Survival needs no threshold.
#[derive(Serialize, Deserialize)]
pub(crate) struct Thresholds {}

impl Dynamics for Ecosystems {
    type Rule = Ancestors;
    type Parameters = Parameters;
    type State = Ecosystem;

    fn create_state(ancestors: &Ancestors, parameters: &Parameters, seed: u64) -> Ecosystem {
        Ecosystem::new(ancestors, &parameters.world, seed)
    }
}

impl Model for Ecosystems {
    const FAMILY: Family = Family::Ecosystem;
    const DYNAMICS_VERSION: u32 = 1;

    fn convert_rule(rule: &Rule) -> Option<Ancestors> {
        if let Rule::Ecosystem(ancestors) = rule { Some(ancestors.clone()) } else { None }
    }

    fn resolve_parameters(resolver: &mut Resolver, rule: Option<&Ancestors>) -> Result<Parameters> {
        Parameters::resolve(resolver, rule)
    }

    fn check_start(parameters: &Parameters) -> Result<()> {
        parameters.check_start()
    }

    fn get_scales(parameters: &Parameters) -> Scales {
        parameters.particles.scales
    }

    fn get_age(ecosystem: &Ecosystem) -> u64 {
        ecosystem.get_step()
    }
}

impl Classify for Ecosystems {
    type Observer = CapacityObserver;
    type Thresholds = Thresholds;

    const OUTCOMES: &[&str] = &OUTCOMES;

    fn list_measurements() -> Vec<&'static str> {
        [&["carrying_capacity", "extinction_step"][..], &SERIES_COLUMNS].concat()
    }

    fn get_default_thresholds(_: &Parameters) -> Thresholds {
        Thresholds {}
    }

    fn get_min_step_count(_: &Parameters, _: u64) -> u64 {
        0
    }

    fn create_observer(
        ecosystem: &Ecosystem,
        parameters: &Parameters,
        step_count: u64,
    ) -> Result<CapacityObserver> {
        let watched_share = parameters.particles.measurement.watched_share;
        Ok(CapacityObserver::new(ecosystem.get_step(), step_count, watched_share))
    }

    fn collect_measurements(
        mean_living: Option<f64>,
        ecosystem: &mut Ecosystem,
        _: &Ancestors,
        _: &Parameters,
        _: &mut CpuStepper,
    ) -> Result<Vec<Option<f64>>> {
        let extinction_step = ecosystem.get_totals().extinction_step.map(|step| step as f64);
        let capacity = mean_living.filter(|_| extinction_step.is_none());
        Ok([vec![capacity, extinction_step], Self::measure_step(&mut (), ecosystem)].concat())
    }

    fn classify(get: GetMeasurement, _: &Thresholds) -> Option<&'static str> {
        Some(get_outcome(get("living")? == 0.0))
    }
}

impl MeasureSeries for Ecosystems {
    type Sampler = ();

    fn list_series_columns() -> Vec<&'static str> {
        SERIES_COLUMNS.into()
    }

    fn create_sampler(_: &Parameters) {}

    /// No reference is kept, but this is also the default interval of the rows.
    fn get_reference_interval((): &()) -> Option<u64> {
        Some(SERIES_INTERVAL)
    }

    fn measure_step((): &mut (), ecosystem: &Ecosystem) -> Vec<Option<f64>> {
        measure_population(ecosystem, &ecosystem.take_census())
    }
}

impl Enumerate for Ecosystems {
    fn create_space(query: &Query, _: &[Parameters]) -> Result<Box<dyn RuleSpace>> {
        create_space(query)
    }

    fn create_rule_table(_: &[Parameters]) -> Result<RuleTable> {
        Ok(create_rule_table())
    }

    fn describe_rule(ancestors: &Ancestors, palette: Palette) -> RuleDescription {
        describe_ancestors(ancestors, palette)
    }
}

impl CountSpecies for Ecosystems {}

impl Draw for Ecosystems {
    type History = ();

    fn create_history(_: &Ecosystem, _: u64) {}

    fn draw(ecosystem: &Ecosystem, (): &(), view: View) -> Scene {
        match view {
            View::Lineages => create_scene(ecosystem, Colouring::Lineage),
            _ => create_scene(ecosystem, Colouring::Colour),
        }
    }

    fn get_clip_settings(parameters: &Parameters) -> ClipSettings {
        ClipSettings::from_disc_count(parameters.world.start.particles)
    }
}
