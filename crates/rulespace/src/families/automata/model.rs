//! The model that both families of automata share.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::{self, Write};
use std::marker::PhantomData;

use rulespace_automata::{
    Boundary, Grid, Measurements, Outcome, Rule as CellRule, Shape, WorldError,
};
use rulespace_core::{CpuStepper, Dynamics, Observer, Simulation};
use rulespace_render::{Content, Palette, Scene};
use rulespace_rules::Class;
use serde::Serialize;
use serde::de::DeserializeOwned;
use strum::{VariantArray, VariantNames};

use super::parameters::Parameters;
use super::space::{CellSpace, find_class, list_images};
use crate::automaton_rule::AutomatonRule;
use crate::description::RuleDescription;
use crate::error::{Error, Result};
use crate::family::Family;
use crate::model::{Classify, Enumerate, GetMeasurement, MeasureSeries, Metadata, Model, Save};
use crate::query::Query;
use crate::rule::Rule;
use crate::settings::{Resolver, Settings};
use crate::space::{RuleSpace, RuleTable};

/// Begins the comment line of an RLE file that holds [`Metadata::origin`].
pub(super) const ORIGIN_TAG: &str = "#C rulespace origin ";

/// What distinguishes one family of automata from the other.
pub(crate) trait CellFamily: 'static {
    type Rule: Copy + Send + Sync;
    type World: Simulation<Failure = Infallible> + Send + Sync;
    type Observer: Observer<Self::World, Output = Measurements>;
    type Thresholds: Default + Serialize + DeserializeOwned + Send + Sync;

    const FAMILY: Family;
    const DYNAMICS_VERSION: u32;
    const DEFAULT_SHAPE: Shape;
    const COLUMNS: &[&str];
    const MIN_STEP_COUNT: u64;

    fn convert_rule(rule: CellRule) -> Option<Self::Rule>;
    fn wrap_rule(rule: Self::Rule) -> CellRule;
    fn describe_rule(rule: Self::Rule) -> RuleDescription;
    fn create_world(rule: Self::Rule, parameters: &Parameters, seed: u64) -> Self::World;
    fn get_generation(world: &Self::World) -> u64;
    fn to_grid(world: &Self::World) -> Grid;
    fn to_rle(world: &Self::World) -> String;
    fn create_observer(world: &Self::World, step_count: u64) -> Result<Self::Observer, WorldError>;
    fn classify(get: GetMeasurement, thresholds: &Self::Thresholds) -> Option<Outcome>;
}

pub(crate) struct Automata<F>(PhantomData<F>);

impl<F: CellFamily> Dynamics for Automata<F> {
    type Rule = F::Rule;
    type Parameters = Parameters;
    type State = F::World;

    fn create_state(rule: &F::Rule, parameters: &Parameters, seed: u64) -> F::World {
        F::create_world(*rule, parameters, seed)
    }
}

impl<F: CellFamily> Model for Automata<F> {
    const FAMILY: Family = F::FAMILY;
    const DYNAMICS_VERSION: u32 = F::DYNAMICS_VERSION;

    fn convert_rule(rule: &Rule) -> Option<F::Rule> {
        if let Rule::Automaton(rule) = rule { F::convert_rule(rule.rule) } else { None }
    }

    fn resolve_parameters(resolver: &mut Resolver, _: Option<&F::Rule>) -> Result<Parameters> {
        Parameters::resolve(resolver, F::FAMILY, F::DEFAULT_SHAPE)
    }

    fn get_age(world: &F::World) -> u64 {
        F::get_generation(world)
    }
}

impl<F: CellFamily> Classify for Automata<F> {
    type Observer = F::Observer;
    type Thresholds = F::Thresholds;

    const OUTCOMES: &[&str] = <Outcome as VariantNames>::VARIANTS;

    fn list_measurements() -> Vec<&'static str> {
        F::COLUMNS.into()
    }

    fn list_groupings() -> BTreeMap<String, Vec<String>> {
        let classes =
            <Outcome as VariantArray>::VARIANTS.iter().map(|it| it.to_wolfram_class().to_string());
        BTreeMap::from_iter(
            (F::FAMILY == Family::Elementary).then(|| ("wolfram_class".into(), classes.collect())),
        )
    }

    fn get_default_thresholds(_: &Parameters) -> F::Thresholds {
        F::Thresholds::default()
    }

    fn get_min_step_count(_: &Parameters, _: u64) -> u64 {
        F::MIN_STEP_COUNT
    }

    fn create_observer(world: &F::World, _: &Parameters, step_count: u64) -> Result<F::Observer> {
        F::create_observer(world, step_count).map_err(Error::invalid)
    }

    fn collect_measurements(
        measurements: Measurements,
        _: &mut F::World,
        _: &F::Rule,
        _: &Parameters,
        _: &mut CpuStepper,
    ) -> Result<Vec<Option<f64>>> {
        Ok(measurements.values)
    }

    fn classify(get: GetMeasurement, thresholds: &F::Thresholds) -> Option<&'static str> {
        F::classify(get, thresholds).map(Into::into)
    }
}

impl<F: CellFamily> MeasureSeries for Automata<F> {
    type Sampler = ();

    fn list_series_columns() -> Vec<&'static str> {
        vec!["density", "population"]
    }

    fn create_sampler(_: &Parameters) {}

    fn measure_step((): &mut (), world: &F::World) -> Vec<Option<f64>> {
        let grid = F::to_grid(world);
        let population = grid.count_live_cells() as f64;
        let [width, height] = grid.shape().get_size();
        vec![Some(population / (width * height) as f64), Some(population)]
    }
}

impl<F: CellFamily> Enumerate for Automata<F> {
    fn create_space(query: &Query, grid: &[Parameters]) -> Result<Box<dyn RuleSpace>> {
        query.check_flags(&[], &format!("{} rules", F::FAMILY))?;
        Ok(Box::new(CellSpace::new(F::FAMILY, grid)))
    }

    fn create_rule_table(grid: &[Parameters]) -> Result<RuleTable> {
        Ok(CellSpace::new(F::FAMILY, grid).into_rule_table())
    }

    fn describe_rule(rule: &F::Rule, _: Palette) -> RuleDescription {
        let (description, rule) = (F::describe_rule(*rule), F::wrap_rule(*rule));
        let (canonical, size) = find_class(rule);
        description.with_identity(
            (&rule, AutomatonRule::from(rule).name()),
            Ok(Class { canonical, size }),
            None,
        )
    }

    fn list_equivalent_rules(rule: &F::Rule, parameters: &Parameters) -> Vec<String> {
        let rule = F::wrap_rule(*rule);
        let others = list_images(rule).into_iter().filter(|&image| image != rule);
        others.filter(|_| parameters.has_class_symmetry()).map(|image| image.to_string()).collect()
    }
}

impl<F: CellFamily> Save for Automata<F> {
    fn write_state(
        world: &F::World,
        _: &Rule,
        _: &Settings,
        metadata: &Metadata,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        // Golly reads `#CXRLE` only on the first lines, so comments go just above the header.
        let text = F::to_rle(world);
        let (preamble, body) = text.split_at(text.find("x = ").unwrap_or(0));
        let origin = metadata.origin.as_ref().map(|origin| format!("{ORIGIN_TAG}{origin}"));
        write!(output, "{preamble}")?;
        metadata
            .annotations
            .iter()
            .chain(&origin)
            .try_for_each(|line| writeln!(output, "{line}"))?;
        write!(output, "{body}")
    }
}

pub(super) fn draw_grid(grid: &Grid, step: u64) -> Scene {
    let size = grid.shape().get_size();
    Scene {
        depth: None,
        size: size.map(|side| side as f64),
        periodic: grid.shape().boundary() == Boundary::Torus,
        step,
        content: Content::Cells { columns: size[0], states: grid.to_bytes() },
    }
}
