//! What a family supplies besides its [`Dynamics`]. Worlds, jobs and the atlas use only these traits.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rulespace_core::{CpuStepper, Dynamics, Observer, Simulation, StepRequest};
use rulespace_gpu::GpuStepper;
use rulespace_particles::Scales;
use rulespace_render::atlas::{ClipSettings, Matrix};
use rulespace_render::{Palette, Scene};
use rulespace_search::SearchSpace;
use rulespace_sweep::CensusModel;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::description::RuleDescription;
use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::query::Query;
use crate::rule::Rule;
use crate::settings::{Options, Resolver, Settings};
use crate::space::{RuleSpace, RuleTable, report_unsearchable};

/// Converts users' rules and settings to a family's own types.
pub(crate) trait Model:
    Dynamics<
        Rule: Send + Sync,
        Parameters: Send + Sync,
        State: Simulation<Failure: Into<Error>> + Send + Sync,
    > + 'static
{
    const FAMILY: Family;
    /// Is raised whenever the same rule, seed and settings would give another row.
    const DYNAMICS_VERSION: u32;

    /// Returns `None` for a rule of another family.
    fn convert_rule(rule: &Rule) -> Option<Self::Rule>;

    /// Reads and checks the settings. Without a `rule`, they are those of any rule of a space.
    fn resolve_parameters(
        resolver: &mut Resolver,
        rule: Option<&Self::Rule>,
    ) -> Result<Self::Parameters>;

    /// Rejects parameters that a new random start would not honour. Stored jobs are not checked.
    fn check_start(_: &Self::Parameters) -> Result<()> {
        Ok(())
    }

    /// Returns the oldest dynamics version whose worlds take the same steps under these parameters.
    fn get_motion_version(_: &Self::Parameters) -> u32 {
        Self::DYNAMICS_VERSION
    }

    fn get_scales(_: &Self::Parameters) -> Scales {
        Scales::UNIT
    }

    /// Returns the steps since the random start, including those before a save.
    fn get_age(state: &Self::State) -> u64;

    /// Returns the particles' x and y, and any z, without periodic wrapping. Cells have none.
    fn get_unwrapped_positions(_: &Self::State) -> (Vec<[f64; 2]>, Vec<f64>) {
        Default::default()
    }

    /// Returns the number of particles in a world, if the GPU covers the family.
    fn count_gpu_particles(_: &Self::Parameters) -> Option<usize> {
        None
    }

    fn advance_on_gpu(_: &mut GpuStepper, _: &mut [StepRequest<Self::State>]) -> Result<()> {
        bail!("the GPU does not cover {} rules", Self::FAMILY)
    }
}

/// A measurement's value by its column's name.
pub(crate) type GetMeasurement<'a> = &'a dyn Fn(&str) -> Option<f64>;

/// Measures and labels runs.
pub(crate) trait Classify: Model {
    type Observer: Observer<Self::State>;
    /// The run-level thresholds, as a struct of `f64` fields.
    type Thresholds: Serialize + DeserializeOwned + Send + Sync;

    const OUTCOMES: &[&str];
    /// The order in which outcomes win a tie, if it is not that of [`Self::OUTCOMES`].
    const TIE_ORDER: &[&str] = &[];
    /// For each outcome, the measurement that is its share of a run, if there are such.
    const SHARE_COLUMNS: &[&str] = &[];
    /// The behaviours that a run can show beside its outcome, each one word.
    const TAGS: &[&str] = &[];

    fn list_measurements() -> Vec<&'static str>;

    /// Lists the columns that group outcomes into coarser classes, with a cell for each outcome.
    fn list_groupings() -> BTreeMap<String, Vec<String>> {
        BTreeMap::new()
    }

    fn get_default_thresholds(parameters: &Self::Parameters) -> Self::Thresholds;

    /// Returns the fewest steps that can be labelled in a world of this age.
    fn get_min_step_count(parameters: &Self::Parameters, age: u64) -> u64;

    fn create_observer(
        state: &Self::State,
        parameters: &Self::Parameters,
        step_count: u64,
    ) -> Result<Self::Observer>;

    /// Returns a value for each of [`Self::list_measurements`], given the final state.
    fn collect_measurements(
        output: <Self::Observer as Observer<Self::State>>::Output,
        state: &mut Self::State,
        rule: &Self::Rule,
        parameters: &Self::Parameters,
        stepper: &mut CpuStepper,
    ) -> Result<Vec<Option<f64>>>;

    /// Returns `None` if a measurement that the label needs is missing.
    fn classify(get: GetMeasurement, thresholds: &Self::Thresholds) -> Option<&'static str>;

    /// Returns those of [`Self::TAGS`] that a labelled run has, in any order.
    fn find_tags(_: GetMeasurement, _: &Self::Thresholds) -> Vec<&'static str> {
        Vec::new()
    }
}

/// Measures single steps, for a time series.
pub(crate) trait MeasureSeries: Model {
    /// What a measurement needs of earlier steps.
    type Sampler: Send + Sync;

    fn list_series_columns() -> Vec<&'static str>;

    fn create_sampler(parameters: &Self::Parameters) -> Self::Sampler;

    /// Returns the steps between calls of [`Self::add_reference`], if it needs any.
    fn get_reference_interval(_: &Self::Sampler) -> Option<u64> {
        None
    }

    fn add_reference(_: &mut Self::Sampler, _: &Self::State) {}

    /// Returns a value for each of [`Self::list_series_columns`].
    fn measure_step(sampler: &mut Self::Sampler, state: &Self::State) -> Vec<Option<f64>>;
}

/// Lists and describes rules. Classes hold rules that behave alike at every point of `grid`.
pub(crate) trait Enumerate: Model {
    fn create_space(query: &Query, grid: &[Self::Parameters]) -> Result<Box<dyn RuleSpace>>;

    fn create_search_space(_: &Query, _: &Self::Parameters) -> Result<Box<dyn SearchSpace>> {
        Err(report_unsearchable(Self::FAMILY))
    }

    fn create_rule_table(grid: &[Self::Parameters]) -> Result<RuleTable>;

    /// Returns what `show` prints, apart from the settings in a rule's suffix.
    fn describe_rule(rule: &Self::Rule, palette: Palette) -> RuleDescription;

    /// Lists the other members of the rule's class, where they are few.
    fn list_equivalent_rules(_: &Self::Rule, _: &Self::Parameters) -> Vec<String> {
        Vec::new()
    }

    fn get_matrix(_: &Self::Rule, _: &Self::Parameters) -> Option<Matrix> {
        None
    }
}

/// Counts species. The defaults are those of a family that has none.
pub(crate) trait CountSpecies: Model {
    /// The columns of `worlds.csv` after `count`.
    const NOTE_COLUMNS: &[&str] = &[];

    /// Returns the settings whose defaults are different in a census.
    fn get_census_defaults() -> Options {
        Options::default()
    }

    fn create_census(
        _: Self::Rule,
        _: Self::Parameters,
        _: &Settings,
    ) -> Result<Box<dyn CensusModel + Send>> {
        let family = Self::FAMILY;
        bail!("{family} rules have no molecules or objects to count; try floating-life or B3/S23")
    }
}

/// Which scene of a world to draw. They differ only for space-time pictures and ecosystems.
#[derive(Clone, Copy)]
pub(crate) enum View {
    /// The current state, with no history.
    State,
    /// A frame of an animation.
    Frame,
    /// The same, with an ecosystem's particles coloured by lineage.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the explorer draws it"))]
    Lineages,
    /// A still picture.
    Picture { max_columns: usize },
}

/// Turns states into scenes.
pub(crate) trait Draw: Model {
    /// What drawing needs besides the current state.
    type History: Send + Sync;

    fn create_history(state: &Self::State, step_count: u64) -> Self::History;

    fn draw(state: &Self::State, history: &Self::History, view: View) -> Scene;

    /// Returns how much of a world the atlas animates, at unit time scale.
    fn get_clip_settings(parameters: &Self::Parameters) -> ClipSettings;
}

/// What a state file says about its world, apart from the rule, settings and state.
#[derive(Clone, Default)]
pub(crate) struct Metadata {
    /// Identifies the initial state that the world descends from.
    pub origin: Option<String>,
    /// The user's own text, as entries in the syntax of the file.
    pub annotations: Vec<String>,
}

/// Writes files from which `run --start` continues.
pub(crate) trait Save: Model {
    fn write_state(
        state: &Self::State,
        rule: &Rule,
        settings: &Settings,
        metadata: &Metadata,
        output: &mut dyn Write,
    ) -> io::Result<()>;
}

/// Every trait of a family.
pub(crate) trait FullModel:
    Classify + MeasureSeries + Enumerate + CountSpecies + Draw + Save
{
}

impl<M: Classify + MeasureSeries + Enumerate + CountSpecies + Draw + Save> FullModel for M {}
