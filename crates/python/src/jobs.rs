//! Jobs and their result directories. Paths are made absolute, because tables are read
//! on demand, possibly after the working directory has changed.

use std::num::NonZeroU64;
use std::path::{PathBuf, absolute};
use std::sync::Arc;

use pyo3::prelude::*;
use rulespace::{Census, Columns, Device, Phase, Progress, Search, Sweep, TagSummaryRow};

use crate::background::run_in_background;
use crate::columns::PythonColumns;
use crate::errors::OrRaise;
use crate::options::Options;
use crate::remote::PythonExecutor;
use crate::rules::{Query, Rule, RuleList};

/// The arguments of `sweep` that are neither rules nor settings.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct SweepArguments {
    vary: Vec<(String, Vec<String>)>,
    first_seed: u64,
    seeds: Option<u64>,
    max_seeds: Option<u64>,
    shard: String,
    columns: ColumnArguments,
    threads: Option<usize>,
}

/// The same for `search`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct SearchArguments {
    evaluations: Option<u64>,
    maximise: Option<String>,
    descriptors: Vec<String>,
    bins: Option<usize>,
    strategy: Option<String>,
    search_seed: u64,
    first_seed: u64,
    columns: ColumnArguments,
    threads: Option<usize>,
}

/// The names of the user columns, their function, and the arguments `every` and `frames`.
#[derive(FromPyObject)]
struct ColumnArguments(Vec<String>, Option<Py<PyAny>>, Option<NonZeroU64>, Option<NonZeroU64>);

impl ColumnArguments {
    fn split(self) -> (Columns, Option<PythonColumns>) {
        let Self(names, function, every, frames) = self;
        (Columns { names, every, frames }, function.map(PythonColumns::new))
    }
}

/// A tag, its number of rules, their share and its interval, and the values of the varied settings.
type TagRow = (String, u64, Option<f64>, Option<f64>, Option<f64>, Vec<String>);

/// A plan, the unit of its progress, and the function of its user columns.
#[pyclass(frozen)]
pub struct Plan(Arc<rulespace::Plan>, &'static str, Option<PythonColumns>);

#[pymethods]
impl Plan {
    #[staticmethod]
    fn from_sweep(
        rule_list: Option<RuleList>,
        query: &Bound<'_, Query>,
        options: &Options,
        arguments: SweepArguments,
    ) -> PyResult<Self> {
        let SweepArguments { vary, first_seed, max_seeds, .. } = arguments;
        vary.iter().try_for_each(|(name, _)| options.explicit.check_can_vary(name)).or_raise()?;
        let (rules, setting_columns) = query.get().select_rules(rule_list).or_raise()?;
        let (options, shard) = (options.merged.clone(), arguments.shard.parse().or_raise()?);
        let mut sweep = Sweep { options, vary, first_seed, shard, ..Sweep::new(rules) };
        sweep.seeds = arguments.seeds.unwrap_or(sweep.seeds);
        sweep.apply_columns(&setting_columns).or_raise()?;
        let (columns, function) = arguments.columns.split();
        run_in_background(query.py(), arguments.threads, None, move |context| {
            let mut plan =
                max_seeds.map_or_else(|| sweep.plan(), |max| sweep.plan_adaptive(max))?;
            if let Some(function) = &function {
                let compute_values = |snapshots| function.compute_values(snapshots, context);
                plan = plan.with_columns(columns, &compute_values, &context.stop)?;
            }
            Ok(Self(plan.into(), "runs", function))
        })
    }

    #[staticmethod]
    fn from_search(
        query: &Bound<'_, Query>,
        options: &Options,
        arguments: SearchArguments,
    ) -> PyResult<Self> {
        let SearchArguments { maximise, descriptors, bins, strategy, .. } = arguments;
        let SearchArguments { search_seed, first_seed, .. } = arguments;
        let (options, defaults) = (options.merged.clone(), Search::new(query.get().get_space()));
        let evaluations = arguments.evaluations.unwrap_or(defaults.evaluations);
        let search = Search {
            options,
            evaluations,
            maximise,
            descriptors,
            bins,
            strategy,
            search_seed,
            first_seed,
            ..defaults
        };
        let (columns, function) = arguments.columns.split();
        run_in_background(query.py(), arguments.threads, None, move |context| {
            let plan = PythonColumns::bind(function.as_ref(), context, |function| match function {
                Some(function) => search.plan_with_columns(columns, function, &context.stop),
                None => search.plan(),
            });
            Ok(Self(plan?.into(), "worlds", function))
        })
    }

    #[staticmethod]
    fn from_census(
        rule: Rule,
        options: &Options,
        first_seed: u64,
        worlds: u64,
        shard: &str,
    ) -> PyResult<Self> {
        let (options, shard) = (options.merged.clone(), shard.parse().or_raise()?);
        let census = Census { rule: rule.0, options, first_seed, worlds, shard };
        Ok(Self(census.plan().or_raise()?.into(), "worlds", None))
    }

    fn get_warning(&self) -> Option<&str> {
        self.0.remark()
    }

    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn run(
        &self,
        directory: Option<PathBuf>,
        thread_count: Option<usize>,
        device: Option<&str>,
        on_progress: &Bound<'_, PyAny>,
        exchange: Option<Py<PyAny>>,
    ) -> PyResult<Results> {
        let (plan, trial_unit, exchange) = (Arc::clone(&self.0), self.1, exchange.map(Arc::new));
        let (device, columns) = (Device::from_name_or_env(device).or_raise()?, self.2.clone());
        let directory = absolute(directory.unwrap_or_else(|| plan.default_folder()))?;
        run_in_background(on_progress.py(), thread_count, Some(on_progress), move |context| {
            let executor = exchange.map(|exchange| PythonExecutor { exchange, context });
            let report_progress = |Progress { phase, done, total, standing, .. }| {
                let unit = if phase == Phase::Probes { "probes" } else { trial_unit };
                let note = standing.map(|standing| standing.to_string()).unwrap_or_default();
                context.set_progress_with_note(unit, done, total, note);
            };
            let results = match &executor {
                Some(executor) => {
                    plan.run_on(Some(executor), &directory, &context.stop, report_progress)
                }
                None => PythonColumns::bind(columns.as_ref(), context, |function| {
                    plan.run_with_columns(
                        function,
                        device,
                        &directory,
                        &context.stop,
                        report_progress,
                    )
                }),
            };
            results.map(Results)
        })
    }
}

#[pyclass(frozen)]
pub struct Results(pub rulespace::Results);

#[pymethods]
impl Results {
    #[new]
    fn new(directory: PathBuf) -> PyResult<Self> {
        rulespace::Results::open(&absolute(directory)?).map(Self).or_raise()
    }

    fn get_directory(&self) -> PathBuf {
        self.0.directory().into()
    }

    fn get_manifest_json(&self) -> String {
        serde_json::json!(self.0.manifest()).to_string()
    }

    fn verify_table(&self, py: Python<'_>, name: String) -> PyResult<PathBuf> {
        let results = self.0.clone();
        run_in_background(py, Some(1), None, move |_| Ok(results.verify_table(&name)?))
    }

    fn summarize_tags(&self, py: Python<'_>) -> PyResult<Vec<TagRow>> {
        let results = self.0.clone();
        let to_tuple = |TagSummaryRow { tag, rules, share, interval, varied }| {
            let (low, high) = interval.unzip();
            (tag, rules, share, low, high, varied)
        };
        run_in_background(py, Some(1), None, move |_| {
            Ok(results.summarize_tags()?.into_iter().map(to_tuple).collect())
        })
    }

    fn classify(&self, py: Python<'_>, options: &Options, output: PathBuf) -> PyResult<Self> {
        let (input, output) = (self.get_directory(), absolute(output)?);
        let options = options.merged.clone();
        run_in_background(py, None, None, move |context| {
            rulespace::classify(&input, &options, &output, &context.stop).map(Self)
        })
    }

    fn compact(
        &self,
        py: Python<'_>,
        columns: Option<Vec<String>>,
        digit_count: usize,
        output: PathBuf,
    ) -> PyResult<Self> {
        let (input, output) = (self.get_directory(), absolute(output)?);
        run_in_background(py, None, None, move |context| {
            rulespace::compact(&input, columns.as_deref(), digit_count, &output, &context.stop)
                .map(Self)
        })
    }

    fn build_atlas(
        &self,
        palette: &str,
        thread_count: Option<usize>,
        on_progress: &Bound<'_, PyAny>,
    ) -> PyResult<PathBuf> {
        let (directory, palette) = (self.get_directory(), palette.parse().or_raise()?);
        run_in_background(on_progress.py(), thread_count, Some(on_progress), move |context| {
            let report = |done, total| context.set_progress("worlds", done as u64, total as u64);
            rulespace::build_atlas(&directory, palette, &context.stop, report)
        })
    }
}

#[pyfunction]
pub fn merge(py: Python<'_>, shards: Vec<PathBuf>, output: PathBuf) -> PyResult<Results> {
    let output = absolute(output)?;
    run_in_background(py, None, None, move |context| {
        rulespace::merge(&shards, &output, &context.stop).map(Results)
    })
}

#[pyfunction]
pub fn is_setting_column(header: &str) -> bool {
    rulespace::is_setting_column(header)
}
