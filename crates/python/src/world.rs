//! One world.

use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rulespace::{Content, Outputs, Particle, RunOptions, Style, World as Inner};

use crate::background::{lock, run_in_background};
use crate::errors::OrRaise;
use crate::options::Options;
use crate::rules::{Rule, encode_csv};

/// Returns the molecules or objects in a file, as CSV.
#[pyfunction]
pub fn identify(
    py: Python<'_>,
    path: PathBuf,
    rule: Option<Rule>,
    options: &Options,
    thread_count: Option<usize>,
) -> PyResult<Vec<u8>> {
    let (rule, options) = (rule.map(|rule| rule.0), options.merged.clone());
    run_in_background(py, thread_count, None, move |_| {
        encode_csv(rulespace::identify(&path, rule.as_ref(), &options)?.into_iter().map(Ok))
    })
}

/// A run's CSV, its family's outcome and measurement names, and why it has no label, if it has none.
type RunReport = (Vec<u8>, &'static [&'static str], Vec<&'static str>, Option<String>);

/// The arguments of `World.run` that select output files.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct OutputArguments {
    save: Option<PathBuf>,
    png: Option<PathBuf>,
    gif: Option<PathBuf>,
    trajectory: Option<PathBuf>,
    series: Option<PathBuf>,
    frames: Option<NonZeroU64>,
    every: Option<NonZeroU64>,
    overwrite: bool,
}

/// A particle's colour, position and velocity.
type ParticleRow<const D: usize> = (u8, [f64; D], [f32; D]);

#[derive(FromPyObject)]
enum ParticleRows {
    Two(Vec<ParticleRow<2>>),
    Three(Vec<ParticleRow<3>>),
}

fn to_particles<const D: usize>(rows: Vec<ParticleRow<D>>) -> Vec<Particle<D>> {
    let to_particle = |(colour, position, velocity)| Particle { colour, position, velocity };
    rows.into_iter().map(to_particle).collect()
}

#[pyclass(frozen)]
pub struct World(Arc<Mutex<Inner>>);

impl World {
    fn create(
        py: Python<'_>,
        options: &Options,
        create: impl FnOnce(&rulespace::Options) -> rulespace::Result<Inner> + Send + 'static,
    ) -> PyResult<Self> {
        let options = options.merged.clone();
        run_in_background(py, None, None, move |_| Ok(Self(Arc::new(create(&options)?.into()))))
    }

    /// Calls `run` in the background, with options that report progress and stop on Ctrl-C.
    fn run_with<T: Send + 'static>(
        &self,
        outputs: Outputs,
        thread_count: Option<usize>,
        on_progress: &Bound<'_, PyAny>,
        run: impl FnOnce(&mut Inner, RunOptions) -> rulespace::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let world = Arc::clone(&self.0);
        run_in_background(on_progress.py(), thread_count, Some(on_progress), move |context| {
            let mut world = lock(&world);
            let (start, total) = (world.steps(), world.get_run_length());
            let report = |step: u64| context.set_progress("steps", step - start, total);
            let stop = Some(&*context.stop);
            run(&mut world, RunOptions { outputs, stop, progress: Some(&report) })
        })
    }

    /// Releases the GIL before locking, since the thread that holds the lock may be waiting for it.
    fn with_lock<T: Send>(&self, py: Python<'_>, f: impl FnOnce(&mut Inner) -> T + Send) -> T {
        py.detach(|| f(&mut lock(&self.0)))
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python<'_>, rule: Rule, options: &Options, seed: u64) -> PyResult<Self> {
        Self::create(py, options, move |options| Inner::new(&rule.0, options, seed))
    }

    #[staticmethod]
    fn load(
        py: Python,
        path: PathBuf,
        rule: Option<Rule>,
        options: &Options,
        seed: Option<u64>,
    ) -> PyResult<Self> {
        let rule = rule.map(|rule| rule.0);
        Self::create(py, options, move |options| {
            Inner::load_with_seed(&path, rule.as_ref(), options, seed)
        })
    }

    #[staticmethod]
    fn from_particles(
        py: Python<'_>,
        rule: Rule,
        options: &Options,
        particles: ParticleRows,
        bonds: Vec<[u32; 2]>,
    ) -> PyResult<Self> {
        Self::create(py, options, move |options| match particles {
            ParticleRows::Two(rows) => {
                Inner::from_particles(&rule.0, options, &to_particles(rows), &bonds)
            }
            ParticleRows::Three(rows) => {
                Inner::from_particles(&rule.0, options, &to_particles(rows), &bonds)
            }
        })
    }

    fn set_parameters(&self, py: Python, rule: Option<Rule>, options: &Options) -> PyResult<()> {
        let rule = rule.map(|rule| rule.0);
        self.with_lock(py, |world| world.set_parameters(rule.as_ref(), &options.merged)).or_raise()
    }

    fn get_rule(&self, py: Python<'_>) -> String {
        self.with_lock(py, |world| world.rule().to_string())
    }

    fn get_step_count(&self, py: Python<'_>) -> u64 {
        self.with_lock(py, |world| world.steps())
    }

    fn get_settings_json(&self, py: Python<'_>) -> String {
        self.with_lock(py, |world| serde_json::Value::Object(world.settings()).to_string())
    }

    fn get_warning(&self, py: Python<'_>) -> Option<String> {
        self.with_lock(py, |world| world.remark().map(String::from))
    }

    /// Advances on this thread for some tens of milliseconds at most, and returns the step count.
    fn advance_chunk(&self, py: Python<'_>, max_step_count: u64) -> PyResult<u64> {
        self.with_lock(py, |world| {
            let step_count = max_step_count.min(world.get_poll_interval());
            world.advance(step_count).map(|()| step_count).or_raise()
        })
    }

    fn copy_arrays<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let arrays = PyDict::new(py);
        let scene = self.with_lock(py, |world| world.state());
        match scene.content {
            Content::Discs { ref discs, ref links, .. } => {
                let axis_count = 2 + usize::from(scene.depth.is_some());
                let colours = discs.iter().map(|disc| i64::from(disc.colour));
                let positions = scene.iter_states().map(|(position, _)| position);
                let velocities = scene.iter_states().map(|(_, velocity)| velocity.map(f64::from));
                let bonds = links.iter().map(|bond| bond.map(i64::from));
                arrays.set_item("colours", PyArray1::from_iter(py, colours))?;
                arrays.set_item("positions", to_row_array(py, positions, axis_count)?)?;
                arrays.set_item("velocities", to_row_array(py, velocities, axis_count)?)?;
                arrays.set_item("bonds", to_row_array(py, bonds, 2)?)?;
            }
            Content::Cells { columns, states } => {
                let shape = [states.len() / columns, columns];
                arrays.set_item("cells", PyArray1::from_vec(py, states).reshape(shape)?)?;
            }
        }
        Ok(arrays)
    }

    fn draw_png(&self, py: Python<'_>, palette: &str, pixels: Option<u32>) -> PyResult<Vec<u8>> {
        let style = Style { palette: palette.parse().or_raise()?, pixels };
        self.with_lock(py, |world| world.png(style)).or_raise()
    }

    fn save(&self, py: Python<'_>, path: PathBuf, overwrite: bool) -> PyResult<()> {
        self.with_lock(py, |world| world.save(&path, overwrite)).or_raise()
    }

    fn run(
        &self,
        arguments: OutputArguments,
        palette: &str,
        pixels: Option<u32>,
        thread_count: Option<usize>,
        on_progress: &Bound<'_, PyAny>,
    ) -> PyResult<RunReport> {
        let OutputArguments { save, png, gif, trajectory, series, frames, every, overwrite } =
            arguments;
        let style = Style { palette: palette.parse().or_raise()?, pixels };
        let outputs =
            Outputs { save, png, gif, trajectory, series, style, frames, every, overwrite };
        self.run_with(outputs, thread_count, on_progress, |world, options| {
            let report = world.run(options)?;
            let names = report.measurements.iter().map(|(name, _)| *name).collect();
            let warning = report.failure.map(|failure| failure.to_string()).or(report.remark);
            Ok((report.csv.into(), world.rule().family().outcomes(), names, warning))
        })
    }

    fn measure_series(
        &self,
        every: Option<NonZeroU64>,
        thread_count: Option<usize>,
        on_progress: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<u8>> {
        let outputs = Outputs { every, ..Outputs::default() };
        self.run_with(outputs, thread_count, on_progress, |world, options| {
            Ok(world.measure_series(options)?.into())
        })
    }
}

/// Creates an array of the first `column_count` entries of each row.
fn to_row_array<T: numpy::Element, const D: usize>(
    py: Python<'_>,
    rows: impl ExactSizeIterator<Item = [T; D]>,
    column_count: usize,
) -> PyResult<Bound<'_, numpy::PyArray2<T>>> {
    let shape = [rows.len(), column_count];
    PyArray1::from_iter(py, rows.flat_map(|row| row.into_iter().take(column_count))).reshape(shape)
}
