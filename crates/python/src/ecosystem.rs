//! Ecosystems, and evolutions into a result directory.

use std::num::NonZeroU64;
use std::path::{PathBuf, absolute};
use std::sync::Mutex;

use pyo3::prelude::*;
use rulespace::{Animation, Ecosystem as Inner, Evolution, Founders, GenomeLabels, Style};

use crate::background::{lock, run_in_background};
use crate::errors::OrRaise;
use crate::options::Options;
use crate::rules::{Query, Rule};

/// The arguments of `evolve` that are neither ancestors nor settings.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct EvolveArguments {
    seed: u64,
    seeds: u64,
    start: Option<PathBuf>,
    every: Option<NonZeroU64>,
    out: Option<PathBuf>,
    palette: String,
    has_gif: bool,
    gif: Option<PathBuf>,
    colour_by: String,
    frames: Option<NonZeroU64>,
    frame_interval: Option<NonZeroU64>,
    pixels: Option<u32>,
    overwrite: bool,
    threads: Option<usize>,
}

/// Runs or resumes an evolution, and returns its directory.
#[pyfunction]
pub fn evolve(
    rule: Rule,
    options: &Options,
    arguments: EvolveArguments,
    on_progress: &Bound<'_, PyAny>,
) -> PyResult<PathBuf> {
    let EvolveArguments { seed, seeds, every, frames, frame_interval, pixels, overwrite, .. } =
        arguments;
    let ancestors = Founders::Ancestors { rules: vec![rule.0], first_seed: seed, seeds };
    let (path, colouring) = (arguments.gif, arguments.colour_by.parse().or_raise()?);
    let animation = Animation { path, colouring, pixels, frames, frame_interval, overwrite };
    let evolution = Evolution {
        founders: arguments.start.map_or(ancestors, Founders::State),
        options: options.merged.clone(),
        every,
        palette: arguments.palette.parse().or_raise()?,
        animation: arguments.has_gif.then_some(animation),
    };
    run_in_background(on_progress.py(), arguments.threads, Some(on_progress), move |context| {
        let plan = evolution.plan()?;
        let directory = absolute(arguments.out.unwrap_or_else(|| plan.get_default_directory()))?;
        let report_progress = |done| context.set_progress("steps", done, plan.count_steps());
        plan.run(&directory, &context.stop, report_progress).map(|()| directory)
    })
}

/// Returns the ecosystem of these ancestors or, with none, of the query's random founders.
#[pyfunction]
pub fn join_ancestors(ancestors: Vec<Rule>, query: &Query) -> PyResult<Rule> {
    let ancestors = Vec::from_iter(ancestors.into_iter().map(|rule| rule.0));
    rulespace::Rule::from_ancestors(&ancestors, &query.get_space()).map(Rule).or_raise()
}

/// A genome, its particle count, its class, and that class's outcome and behaviours.
type GenomeRow = (String, usize, String, String, String);
/// A particle's x, y, vx and vy, and unless it is food its colour, lineage and birth step.
type ParticleRow = (f64, f64, f32, f32, Option<u8>, Option<u64>, Option<u64>);
/// A lineage's origin step, id, parent, genome and particle count.
type LineageRow = (u64, u64, Option<u64>, String, usize);

#[pyclass(frozen)]
pub struct Ecosystem(Mutex<Inner>);

impl Ecosystem {
    /// Releases the GIL before locking, since the thread that holds the lock may be waiting for it.
    fn with_lock<T: Send>(&self, py: Python<'_>, f: impl FnOnce(&mut Inner) -> T + Send) -> T {
        py.detach(|| f(&mut lock(&self.0)))
    }
}

#[pymethods]
impl Ecosystem {
    #[new]
    fn new(py: Python<'_>, rule: Rule, options: &Options, seed: u64) -> PyResult<Self> {
        py.detach(|| Inner::new(&[rule.0], &options.merged, seed))
            .map(|it| Self(it.into()))
            .or_raise()
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, options: &Options) -> PyResult<Self> {
        py.detach(|| Inner::load(&path, &options.merged)).map(|it| Self(it.into())).or_raise()
    }

    fn set_parameters(&self, py: Python<'_>, options: &Options) -> PyResult<()> {
        self.with_lock(py, |ecosystem| ecosystem.set_parameters(&options.merged)).or_raise()
    }

    fn get_rule(&self, py: Python<'_>) -> String {
        self.with_lock(py, |ecosystem| ecosystem.rule().to_string())
    }

    fn get_step_count(&self, py: Python<'_>) -> u64 {
        self.with_lock(py, |ecosystem| ecosystem.steps())
    }

    fn get_settings_json(&self, py: Python<'_>) -> String {
        self.with_lock(py, |it| serde_json::Value::Object(it.settings()).to_string())
    }

    /// Advances on this thread for some tens of milliseconds at most, and returns the step count.
    fn advance_chunk(&self, py: Python<'_>, max_step_count: u64) -> PyResult<u64> {
        self.with_lock(py, |ecosystem| {
            let step_count = max_step_count.min(ecosystem.get_poll_interval());
            ecosystem.advance(step_count).map(|()| step_count).or_raise()
        })
    }

    fn measure_population(&self, py: Python<'_>) -> Vec<(&'static str, Option<f64>)> {
        self.with_lock(py, |ecosystem| ecosystem.measure_population())
    }

    fn list_genomes(&self, py: Python<'_>) -> Vec<GenomeRow> {
        let to_row = |(genome, count): (rulespace::Rule, usize)| {
            let GenomeLabels { canonical, outcome, behaviours } = GenomeLabels::find(&genome);
            (genome.to_string(), count, canonical, outcome, behaviours)
        };
        self.with_lock(py, |it| it.list_population().into_iter().map(to_row).collect())
    }

    fn list_particles(&self, py: Python<'_>) -> Vec<ParticleRow> {
        let to_row = |rulespace::ParticleState { position: [x, y], velocity: [vx, vy], life }| {
            let birth_step = life.map(|it| it.birth_step);
            (x, y, vx, vy, life.map(|it| it.colour), life.map(|it| it.lineage), birth_step)
        };
        self.with_lock(py, |it| it.list_particles().into_iter().map(to_row).collect())
    }

    fn list_lineages(&self, py: Python<'_>) -> Vec<LineageRow> {
        let to_row = |it: rulespace::Lineage| {
            (it.origin_step, it.id, it.parent, it.genome.to_string(), it.count)
        };
        self.with_lock(py, |it| it.list_lineages().into_iter().map(to_row).collect())
    }

    fn format_newick(&self, py: Python<'_>) -> String {
        self.with_lock(py, |ecosystem| ecosystem.format_newick())
    }

    fn draw_png(
        &self,
        py: Python<'_>,
        colour_by: &str,
        palette: &str,
        pixels: Option<u32>,
    ) -> PyResult<Vec<u8>> {
        let style = Style { palette: palette.parse().or_raise()?, pixels };
        let colouring = colour_by.parse().or_raise()?;
        self.with_lock(py, |ecosystem| ecosystem.png(colouring, style)).or_raise()
    }

    fn save(&self, py: Python<'_>, path: PathBuf, overwrite: bool) -> PyResult<()> {
        self.with_lock(py, |ecosystem| ecosystem.save(&path, overwrite)).or_raise()
    }
}
