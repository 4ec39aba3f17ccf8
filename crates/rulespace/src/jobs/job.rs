//! The model that runs a job's trials. Plans and remote workers both build it from the specification.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rulespace_core::{BatchStepper, CpuStepper, StepRequest, Trial, observe_batch};
use rulespace_gpu::GpuStepper;
use rulespace_sweep::{
    CensusModel, JobKind, JobModel, JobSpec, RuleDescriber, RunResult, SweepModel,
};

use super::grid::{read_grid, resolve_grid};
use super::rules::RuleSource;
use super::snapshots::{BoundColumns, Snapshot};
use crate::configuration::{Configuration, convert_rule, create_failed_result, create_layout};
use crate::error::{Error, Result};
use crate::family::Family;
use crate::model::{FullModel, Model};
use crate::recorder::Recorder;
use crate::registry::with_model;
use crate::settings::Options;
use crate::space::RuleTable;

pub(crate) enum Job {
    Sweep(Arc<dyn BatchModel>),
    Census(Box<dyn CensusModel + Send>),
}

impl Job {
    /// Creates a job that can run trials and derive tables, but lists no rules.
    pub fn new(spec: &JobSpec) -> Result<Self> {
        Self::with_rules(spec, RuleSource::default())
    }

    pub(super) fn with_rules(spec: &JobSpec, rules: RuleSource) -> Result<Self> {
        with_model!(spec.family.parse::<Family>()?, M => Self::create::<M>(spec, rules))
    }

    fn create<M: FullModel>(spec: &JobSpec, rules: RuleSource) -> Result<Self> {
        let grid = read_grid(spec)?;
        Ok(match &spec.kind {
            JobKind::Sweep(_) => Self::Sweep(Arc::new(SweepJob::<M> {
                workload: estimate_workload::<M>(&grid),
                table: M::create_rule_table(&resolve_grid::<M>(&grid)?)?,
                grid,
                rules,
                model: PhantomData,
            })),
            JobKind::Census(census) => {
                let rule = convert_rule::<M>(&census.rule.parse()?)?;
                let Configuration { parameters, settings, .. } =
                    Configuration::<M>::resolve(Some(&rule), &grid[0])?;
                Self::Census(M::create_census(rule, parameters, &settings)?)
            }
        })
    }

    pub fn as_model(&self) -> JobModel<'_> {
        match self {
            Self::Sweep(model) => JobModel::Sweep(&**model),
            Self::Census(model) => JobModel::Census(&**model),
        }
    }
}

/// A sweep model that can also compute user columns.
pub(crate) trait ColumnModel: SweepModel {
    /// Like `run_trials`, with the cells of any `columns` after the family's measurements.
    fn run_batches(
        &self,
        trials: &[Trial],
        columns: Option<BoundColumns>,
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>>;
}

/// A sweep model that can also take its steps on a GPU. Its `run_trials` uses the CPU.
pub(crate) trait BatchModel: ColumnModel + Send {
    fn get_family(&self) -> Family;

    /// Returns `None` if the GPU does not cover the family.
    fn get_workload(&self) -> Option<Workload>;

    fn run_on_gpu(
        &self,
        trials: &[Trial],
        stepper: GpuStepper,
        columns: Option<BoundColumns>,
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>>;
}

/// The size of a sweep's runs, over the points of its grid.
#[derive(Clone, Copy)]
pub(crate) struct Workload {
    pub min_particle_count: usize,
    pub max_particle_count: usize,
    pub mean_particle_steps: f64,
    pub max_step_count: u64,
}

fn estimate_workload<M: FullModel>(grid: &[Options]) -> Option<Workload> {
    let (mut counts, mut particle_steps, mut max_step_count) = (Vec::new(), 0.0, 0);
    for options in grid {
        let configuration = Configuration::<M>::resolve(None, options).ok()?;
        let count = M::count_gpu_particles(&configuration.parameters)?;
        particle_steps += count as f64 * configuration.settings.step_count as f64;
        max_step_count = max_step_count.max(configuration.settings.step_count);
        counts.push(count);
    }
    Some(Workload {
        min_particle_count: *counts.iter().min()?,
        max_particle_count: *counts.iter().max()?,
        mean_particle_steps: particle_steps / grid.len() as f64,
        max_step_count,
    })
}

/// A GPU stepper for the states of `M`.
struct ModelStepper<'a, M>(GpuStepper<'a>, PhantomData<M>);

impl<M: Model> BatchStepper<M::State> for ModelStepper<'_, M> {
    type Error = Error;

    fn advance_batch(&mut self, batch: &mut [StepRequest<M::State>]) -> Result<()> {
        M::advance_on_gpu(&mut self.0, batch)
    }
}

struct SweepJob<M> {
    grid: Vec<Options>,
    rules: RuleSource,
    table: RuleTable,
    workload: Option<Workload>,
    model: PhantomData<fn() -> M>,
}

impl<M: FullModel> SweepJob<M> {
    /// Runs the worlds of `trials` together, from their seeds.
    fn run_batch(
        &self,
        trials: &[Trial],
        stepper: &mut impl BatchStepper<M::State, Error: Into<Error>>,
        columns: Option<BoundColumns>,
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>> {
        let mut snapshots = vec![Vec::new(); trials.len()];
        let (mut runs, mut observers) = (Vec::new(), Vec::new());
        for (trial, snapshots) in trials.iter().zip(&mut snapshots) {
            let rule = convert_rule::<M>(&trial.rule.parse()?)?;
            let configuration = Configuration::<M>::resolve(Some(&rule), &self.grid[trial.point])?;
            let state = M::create_state(&rule, &configuration.parameters, trial.seed);
            let mut recorder = Recorder::new(None);
            if let Some(columns) = columns {
                let schedule = columns.get_schedule(configuration.settings.step_count);
                recorder.add_sink(schedule, move |state| {
                    snapshots.push(Snapshot::capture::<M>(state));
                    Ok(())
                });
            }
            observers.push(recorder.attach(configuration.create_observer(&state)?));
            runs.push((rule, configuration, state));
        }
        let states = runs.iter_mut().map(|(_, _, state)| state);
        let outputs = observe_batch(stepper, states.zip(observers)).map_err(Into::into)?;

        let mut results = Vec::new();
        for ((trial, snapshots), ((rule, configuration, mut state), output)) in
            trials.iter().zip(snapshots).zip(runs.into_iter().zip(outputs))
        {
            let result = output.map_err(Into::into).and_then(|output| {
                configuration.label_run(&rule, &mut state, 0, output?, &mut CpuStepper::new(stop))
            });
            let (mut result, cells) = match result {
                Err(Error::Failed(_)) => {
                    let count = columns.map_or(0, |it| it.columns.fingerprints.len());
                    (create_failed_result(&create_layout::<M>()), vec![String::new(); count])
                }
                result => {
                    let (result, settings) = (result?, &configuration.settings);
                    let cells = columns.map(|it| it.compute_cells(trial, settings, snapshots));
                    (result, cells.transpose()?.unwrap_or_default())
                }
            };
            result.measurements.extend(cells);
            results.push(result);
        }
        Ok(results)
    }
}

impl<M: FullModel> ColumnModel for SweepJob<M> {
    /// Holds one world in memory at a time.
    fn run_batches(
        &self,
        trials: &[Trial],
        columns: Option<BoundColumns>,
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>> {
        let mut results = Vec::new();
        for trial in trials.chunks(1) {
            results.extend(self.run_batch(trial, &mut CpuStepper::new(stop), columns, stop)?);
        }
        Ok(results)
    }
}

impl<M: FullModel> BatchModel for SweepJob<M> {
    fn get_family(&self) -> Family {
        M::FAMILY
    }

    fn get_workload(&self) -> Option<Workload> {
        self.workload
    }

    fn run_on_gpu(
        &self,
        trials: &[Trial],
        stepper: GpuStepper,
        columns: Option<BoundColumns>,
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>> {
        self.run_batch(trials, &mut ModelStepper::<M>(stepper, PhantomData), columns, stop)
    }
}

impl<M: FullModel> SweepModel for SweepJob<M> {
    fn list_rules(&self) -> Box<dyn Iterator<Item = String> + Send + '_> {
        self.rules.list()
    }

    fn run_trials(
        &self,
        trials: &[Trial],
        stop: &AtomicBool,
    ) -> Result<Vec<RunResult>, rulespace_sweep::Error> {
        self.run_batches(trials, None, stop).map_err(Error::into_job_error)
    }

    fn rule_describer(&self) -> &dyn RuleDescriber {
        &self.table
    }
}
