//! Planning a search: the best rules for an objective, in each cell of a grid of descriptors.

use std::sync::atomic::AtomicBool;

use rulespace_input::format_excerpt;
use rulespace_search::{ALGORITHM_VERSION, Descriptor, SearchParameters, Strategy, draw_rules};
use rulespace_sweep::{JobKind, RuleSelection};
use strum::VariantNames;

use super::columns::Columns;
use super::plan::Plan;
use super::rules::{Rules, describe_query};
use super::snapshots::ColumnFunction;
use super::sweep::Sweep;
use crate::configuration::Configuration;
use crate::error::{Error, Result, bail};
use crate::model::{Classify, Enumerate};
use crate::query::Query;
use crate::registry::with_model;
use crate::settings::Options;

/// Structures that move.
const DEFAULT_OBJECTIVE: &str = "speed*clustered_share";
/// Their size, and how fast they rearrange.
const DEFAULT_DESCRIPTORS: [&str; 2] = ["cluster_size", "link_turnover"];
/// The default number of bins for each number of descriptors, from 1.
const DEFAULT_BIN_COUNTS: [usize; 4] = [24, 12, 6, 4];
/// The number of fixed rules by which the settings are checked and user columns are identified.
const SAMPLE_SIZE: usize = 8;

/// What to search for, and where.
///
/// ```
/// use rulespace::{Query, Search};
///
/// let search = Search { maximise: Some("glider_count".into()), ..Search::new(Query::colours(6)) };
/// assert!(search.plan()?.default_folder().to_string_lossy().contains("search-chase-6"));
/// # Ok::<(), rulespace::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Search {
    /// The space. It has no sample.
    pub query: Query,
    /// Settings and thresholds.
    pub options: Options,
    /// The number of worlds to run, repeated and held-out runs included.
    pub evaluations: u64,
    /// A measurement, or several joined by `*`. By default, the speed of clustered particles.
    pub maximise: Option<String>,
    /// Measurements, each as `NAME` or `NAME=LOW:HIGH`. With none, there are two by default.
    pub descriptors: Vec<String>,
    /// The number of bins for each descriptor.
    pub bins: Option<usize>,
    /// `map-elites`, the default, or `random`.
    pub strategy: Option<String>,
    /// The seed of the search's own choices.
    pub search_seed: u64,
    /// The seed of the first world. Each later world has the next.
    pub first_seed: u64,
}

impl Search {
    /// A search of 2,000 worlds for a varied gallery of lively rules, under the default settings.
    pub fn new(query: Query) -> Self {
        let (options, maximise, descriptors, bins, strategy) = Default::default();
        let (evaluations, search_seed, first_seed) = (2000, 0, 0);
        Self {
            query,
            options,
            evaluations,
            maximise,
            descriptors,
            bins,
            strategy,
            search_seed,
            first_seed,
        }
    }

    /// Checks everything that can be checked without running or writing.
    pub fn plan(&self) -> Result<Plan> {
        self.create_plan(&[], Ok)
    }

    /// The same, with user `columns` that can be the objective or descriptors. See [`Plan::with_columns`].
    pub fn plan_with_columns(
        &self,
        columns: Columns,
        function: ColumnFunction,
        stop: &AtomicBool,
    ) -> Result<Plan> {
        self.create_plan(&columns.names.clone(), |plan| plan.with_columns(columns, function, stop))
    }

    /// Plans a sweep of a few of the space's rules, which has the search's settings and columns.
    fn create_plan(
        &self,
        user_columns: &[String],
        add_columns: impl FnOnce(Plan) -> Result<Plan>,
    ) -> Result<Plan> {
        if self.query.sample.is_some() {
            bail!("--sample does not apply to a search; use --evaluations");
        }
        let (space, measurements) = with_model!(self.query.family, M => {
            let configuration = Configuration::<M>::resolve(None, &self.options)?;
            (M::create_search_space(&self.query, &configuration.parameters)?, M::list_measurements())
        });
        let known_names = measurements.into_iter().chain(user_columns.iter().map(String::as_str));
        let parameters = self.resolve_parameters(&Vec::from_iter(known_names))?;

        let rules = draw_rules(&*space, SAMPLE_SIZE).into_iter().map(|rule| rule.parse());
        let sweep = Sweep::new(Rules::List(rules.collect::<Result<_>>()?));
        let (options, first_seed) = (self.options.clone(), self.first_seed);
        let plan = Sweep { options, first_seed, seeds: 1, ..sweep }.plan()?;
        if let Some(remark) = plan.remark() {
            bail!("the runs of this search would be {remark}");
        }
        let mut plan = add_columns(plan)?;
        if let JobKind::Sweep(sweep) = &mut plan.spec.kind {
            let selection = describe_query(&self.query);
            sweep.rules = RuleSelection { selection, count: 1, sampled_from: None };
            sweep.search = Some(parameters);
        }
        (plan.spec.seed_count, plan.search_space) = (self.evaluations, Some(space));
        plan.spec.validate()?;
        Ok(plan)
    }

    fn resolve_parameters(&self, known_names: &[&str]) -> Result<SearchParameters> {
        let find_column = |name: &str| {
            let spelling = name.trim().replace('-', "_");
            let found = known_names.iter().find(|known| known.eq_ignore_ascii_case(&spelling));
            let create_error =
                || Error::unknown("measurement", name.trim(), known_names.iter().copied());
            found.map(|&known| known.to_owned()).ok_or_else(create_error)
        };
        let parse_descriptor = |text: &str| {
            let (name, range) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
            let column = find_column(name)?;
            let share_range = column.ends_with("_share").then_some([0.0, 1.0]);
            Ok(Descriptor { range: range.map(parse_range).transpose()?.or(share_range), column })
        };
        let descriptors: Vec<_> = match self.descriptors.is_empty() {
            true => DEFAULT_DESCRIPTORS.into_iter().map(parse_descriptor).collect::<Result<_>>()?,
            false => {
                self.descriptors.iter().map(|it| parse_descriptor(it)).collect::<Result<_>>()?
            }
        };
        let parse_strategy = |name: &str| {
            name.parse()
                .map_err(|_| Error::unknown("strategy", name, Strategy::VARIANTS.iter().copied()))
        };
        let factors = self.maximise.as_deref().unwrap_or(DEFAULT_OBJECTIVE).split('*');
        let parameters = SearchParameters {
            version: ALGORITHM_VERSION,
            strategy: self.strategy.as_deref().map(parse_strategy).transpose()?.unwrap_or_default(),
            seed: self.search_seed,
            factors: factors.map(find_column).collect::<Result<_>>()?,
            bin_count: self
                .bins
                .or(DEFAULT_BIN_COUNTS.get(descriptors.len() - 1).copied())
                .unwrap_or(1),
            descriptors,
        };
        parameters.validate().map(|()| parameters).map_err(Error::Invalid)
    }
}

fn parse_range(text: &str) -> Result<[f64; 2]> {
    let bounds = text.split_once(':').map(|(low, high)| [low, high].map(|it| it.trim().parse()));
    let Some([Ok(low), Ok(high)]) = bounds else {
        bail!("a descriptor's range is LOW:HIGH, as in speed=0:0.5, not {}", format_excerpt(text))
    };
    Ok([low, high])
}
