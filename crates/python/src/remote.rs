//! The client and worker sides of running trials on a cluster.

use std::sync::Arc;

use pyo3::prelude::*;
use rulespace::{Batch, Device, Executor, Finished, Reply, Trial};

use crate::background::{Context, run_in_background};
use crate::columns::PythonColumns;
use crate::errors::OrRaise;

/// A trial's rule, grid point index and seed.
type TrialTuple = (String, usize, u64);
/// Each trial's lines of CSV.
type Rows = Vec<Vec<String>>;

/// An executor written in Python: `exchange(batches)` returns the finished batches and slot count.
pub struct PythonExecutor<'a> {
    pub exchange: Arc<Py<PyAny>>,
    pub context: &'a Context,
}

impl Executor for PythonExecutor<'_> {
    fn exchange(&self, batches: Vec<Batch>) -> Result<Reply, rulespace_sweep::Error> {
        let to_tuple = |trial: Trial| (trial.rule.to_string(), trial.point, trial.seed);
        let batches: Vec<(u64, Vec<TrialTuple>)> = batches
            .into_iter()
            .map(|batch| (batch.batch_id, batch.trials.into_iter().map(to_tuple).collect()))
            .collect();
        let exchange = Arc::clone(&self.exchange);
        let call = move |py: Python<'_>| exchange.bind(py).call1((batches,))?.extract();
        let (finished, slots): (Vec<(u64, Rows, f64)>, usize) =
            self.context.call_python(call).ok_or(rulespace_sweep::Error::Stopped)?;
        let to_finished = |(batch_id, rows, seconds)| Finished { batch_id, rows, seconds };
        Ok(Reply { finished: finished.into_iter().map(to_finished).collect(), slots })
    }
}

#[pyclass(frozen)]
pub struct Worker(Arc<rulespace::Worker>);

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python<'_>, plan_json: &str, device: Option<&str>) -> PyResult<Self> {
        let device = Device::from_name_or_env(device).or_raise()?;
        let worker = py.detach(|| rulespace::Worker::new(plan_json)?.with_device(device));
        Ok(Self(worker.or_raise()?.into()))
    }

    /// Uses one thread, since the cluster allots one to each task.
    fn run_trials(
        &self,
        py: Python<'_>,
        trials: Vec<TrialTuple>,
        compute_columns: Option<Py<PyAny>>,
    ) -> PyResult<Rows> {
        let to_trial = |(rule, point, seed): TrialTuple| Trial { rule: rule.into(), point, seed };
        let trials: Vec<Trial> = trials.into_iter().map(to_trial).collect();
        let (worker, columns) = (Arc::clone(&self.0), compute_columns.map(PythonColumns::new));
        run_in_background(py, Some(1), None, move |context| {
            PythonColumns::bind(columns.as_ref(), context, |function| {
                worker.run_with_columns(function, &trials, &context.stop)
            })
        })
    }
}
