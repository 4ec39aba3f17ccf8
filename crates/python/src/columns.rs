//! User columns that a Python function computes.

use std::sync::Arc;

use numpy::{Element, PyArray1, PyArrayDyn, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rulespace::{ColumnFunction, Content, Disc, Error, Snapshots};

use crate::background::Context;

/// A Python function from a dict of a run's snapshots to the values of the user columns.
#[derive(Clone)]
pub struct PythonColumns(Arc<Py<PyAny>>);

impl PythonColumns {
    pub fn new(function: Py<PyAny>) -> Self {
        Self(function.into())
    }

    /// Passes the function to `run`, if there is one. Its calls are made on the thread that started
    /// the work, so they never overlap, and Ctrl-C interrupts them.
    pub fn bind<T>(
        columns: Option<&Self>,
        context: &Context,
        run: impl FnOnce(Option<ColumnFunction>) -> T,
    ) -> T {
        let function =
            columns.map(|columns| |snapshots| columns.compute_values(snapshots, context));
        run(function.as_ref().map(|function| function as ColumnFunction))
    }

    pub fn compute_values(
        &self,
        snapshots: Snapshots,
        context: &Context,
    ) -> Result<Vec<f64>, Error> {
        let function = Arc::clone(&self.0);
        let call =
            move |py: Python<'_>| function.bind(py).call1((to_dict(py, snapshots)?,))?.extract();
        context.call_python(call).ok_or(Error::Stopped)
    }
}

fn to_dict(py: Python<'_>, snapshots: Snapshots) -> PyResult<Bound<'_, PyDict>> {
    let Snapshots { rule, seed, settings, frames, .. } = snapshots;
    let (fields, first, frame_count) = (PyDict::new(py), &frames[0].scene, frames.len());
    fields.set_item("rule", rule)?;
    fields.set_item("seed", seed)?;
    fields.set_item("settings", serde_json::Value::Object(settings).to_string())?;
    fields.set_item("periodic", first.periodic)?;
    let size: Vec<_> = first.size.into_iter().chain(first.depth.iter().map(|it| it.size)).collect();
    let axis_count = size.len();
    fields.set_item("size", to_array(py, &[axis_count], size)?)?;
    let steps = frames.iter().map(|frame| frame.scene.step as i64);
    fields.set_item("steps", to_array(py, &[frame_count], steps)?)?;

    let (mut discs, mut bonds, mut cells) = (Vec::<&[Disc]>::new(), Vec::new(), Vec::new());
    for frame in &frames {
        match &frame.scene.content {
            Content::Discs { discs: frame_discs, links, .. } => {
                discs.push(frame_discs);
                let indices = links.iter().flatten().map(|&index| i64::from(index));
                bonds.push(to_array(py, &[links.len(), 2], indices)?);
            }
            Content::Cells { states, .. } => cells.push(states),
        }
    }
    if let Content::Cells { columns, states } = &first.content {
        let shape = [frame_count, states.len() / columns, *columns];
        fields.set_item("cells", to_array(py, &shape, cells.into_iter().flatten().copied())?)?;
        return Ok(fields);
    }
    let shape = [frame_count, discs[0].len(), axis_count];
    let colours = discs[0].iter().map(|disc| i64::from(disc.colour));
    let states = || frames.iter().flat_map(|frame| frame.scene.iter_states());
    let positions = states().flat_map(|(position, _)| position.into_iter().take(axis_count));
    let velocities = states().flat_map(|(_, it)| it.map(f64::from).into_iter().take(axis_count));
    let unwrapped = frames.iter().flat_map(|frame| {
        let rows = frame.unwrapped_positions.iter().enumerate();
        rows.flat_map(|(index, row)| row.iter().chain(frame.unwrapped_depths.get(index)))
    });
    fields.set_item("colours", to_array(py, &shape[1..2], colours)?)?;
    fields.set_item("positions", to_array(py, &shape, positions)?)?;
    fields.set_item("unwrapped_positions", to_array(py, &shape, unwrapped.copied())?)?;
    fields.set_item("velocities", to_array(py, &shape, velocities)?)?;
    fields.set_item("bonds", bonds)?;
    Ok(fields)
}

/// Creates a read-only array, since the functions of all columns share it.
fn to_array<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    values: impl IntoIterator<Item = T>,
) -> PyResult<Bound<'py, PyArrayDyn<T>>> {
    let mut buffer = Vec::with_capacity(shape.iter().product());
    buffer.extend(values);
    let array = PyArray1::from_vec(py, buffer).reshape(shape)?;
    array.getattr("flags")?.setattr("writeable", false)?;
    Ok(array)
}
