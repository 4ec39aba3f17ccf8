//! A run's time series: its instantaneous measurements at regular steps, as CSV.

use std::cell::RefCell;
use std::rc::Rc;

use rulespace_core::Simulation;

use crate::configuration::format_measurement;
use crate::error::Result;
use crate::model::MeasureSeries;
use crate::recorder::{Recorder, Schedule};
use crate::space::to_cell;

/// Which rows to measure, and where they go.
pub(crate) struct SeriesRequest<'a> {
    /// The steps of the run. Its interval is not used.
    pub steps: Schedule,
    /// The steps between rows, unless the family's default applies.
    pub interval: Option<u64>,
    /// Is added to the `step` column.
    pub step_offset: u64,
    pub write_line: &'a mut dyn FnMut(&str) -> Result<()>,
}

pub(crate) fn format_series_header<M: MeasureSeries>() -> String {
    format!("step,{}\n", M::list_series_columns().join(","))
}

impl<'a> SeriesRequest<'a> {
    /// Writes the header, and has `recorder` write the rows.
    pub fn add_sinks<M: MeasureSeries>(
        self,
        recorder: &mut Recorder<'a, M::State>,
        parameters: &M::Parameters,
    ) -> Result<()> {
        let Self { steps, interval, step_offset, write_line } = self;
        write_line(&format_series_header::<M>())?;
        let sampler = Rc::new(RefCell::new(M::create_sampler(parameters)));
        let reference_interval = M::get_reference_interval(&sampler.borrow());
        if let Some(interval) = reference_interval {
            let sampler = Rc::clone(&sampler);
            recorder.add_sink(Schedule { interval, ..steps }, move |state| {
                M::add_reference(&mut sampler.borrow_mut(), state);
                Ok(())
            });
        }
        let interval = interval.or(reference_interval).unwrap_or(1);
        recorder.add_sink(Schedule { interval, ..steps }, move |state| {
            let values = M::measure_step(&mut sampler.borrow_mut(), state);
            let cells: Vec<_> =
                values.into_iter().map(|it| to_cell(it.map(format_measurement))).collect();
            write_line(&format!("{},{}\n", step_offset + state.get_step(), cells.join(",")))
        });
        Ok(())
    }
}
