//! A measured run of one world.

use std::io::Write;
use std::sync::atomic::AtomicBool;

use super::handle::{Source, World};
use super::outputs::{OpenOutputs, Outputs};
use crate::configuration::{create_failed_result, create_layout, format_too_short};
use crate::error::{Error, Result};
use crate::model::Classify;
use crate::recorder::{Recorder, Schedule};
use crate::registry::with_model;
use crate::series::SeriesRequest;

/// The options of a run that do not affect its result.
#[derive(Clone, Default)]
pub struct RunOptions<'a> {
    /// The files to write.
    pub outputs: Outputs,
    /// Setting this ends the run with [`Error::Stopped`].
    pub stop: Option<&'a AtomicBool>,
    /// Is called periodically with the number of steps that the world has taken.
    pub progress: Option<&'a (dyn Fn(u64) + Sync)>,
}

/// The result of a run.
#[derive(Debug)]
pub struct Report {
    /// One of the family's outcomes, `failed`, or empty for a run too short to label.
    pub outcome: &'static str,
    /// The tags of what the run shows beside its outcome. A failed or unlabelled run has none.
    pub behaviours: Vec<&'static str>,
    /// Each measurement's name and value, rounded as in `runs.csv`.
    pub measurements: Vec<(&'static str, Option<f64>)>,
    /// The header of `runs.csv` and this run's row.
    pub csv: String,
    /// Why the run failed, if it did.
    pub failure: Option<Error>,
    /// For a run too short to label, a message that says how many steps it needs.
    pub remark: Option<String>,
}

impl World {
    /// Takes the number of steps in the settings, measures them and labels the run.
    ///
    /// A simulation that fails is reported as `failed`, and is an error only if files were requested.
    pub fn run(&mut self, options: RunOptions) -> Result<Report> {
        self.run_with_series(options, None)
    }

    /// Takes the same steps as [`Self::run`], and returns the CSV that [`Outputs::series`] would
    /// hold: a row for every `options.outputs.every` steps. A simulation that fails is an error.
    pub fn measure_series(&mut self, options: RunOptions) -> Result<String> {
        let mut text = String::new();
        self.run_with_series(options, Some(&mut text))?.failure.map_or(Ok(text), Err)
    }

    fn run_with_series(
        &mut self,
        options: RunOptions,
        mut text: Option<&mut String>,
    ) -> Result<Report> {
        // The seed would not repeat a run that began after step 0.
        let seed = match self.source {
            Source::Seed(seed) if self.steps() == 0 => seed.to_string(),
            _ => String::new(),
        };
        let (first_step, step_count) = (self.instance.get_step(), self.get_run_length());
        let interval = self.get_poll_interval();
        let steps = Schedule { first_step, last_step: first_step + step_count, interval };
        let required_steps = self.instance.find_required_steps();
        let (layout, names) =
            with_model!(self.rule.family(), M => (create_layout::<M>(), M::list_measurements()));

        let mut files = OpenOutputs::open(&options.outputs, self)?;
        let (has_files, step_offset) = (options.outputs.count_files() > 0, self.step_offset);
        let report_step = options.progress.map(|report| move |step| report(step_offset + step));
        let mut recorder = Recorder::new(report_step.as_ref().map(|report| (steps, report as _)));
        let mut series_file = files.add_sinks(&mut recorder, self, steps);
        let has_series = series_file.is_some() || text.is_some();
        let write_line = &mut |line: &str| {
            text.iter_mut().for_each(|text| text.push_str(line));
            let Some((path, file)) = &mut series_file else { return Ok(()) };
            file.write_all(line.as_bytes()).map_err(Error::from_write(path))
        };
        let interval = options.outputs.every.map(u64::from);
        let series =
            has_series.then_some(SeriesRequest { steps, interval, step_offset, write_line });
        let never = AtomicBool::new(false);
        let (result, failure) =
            match self.instance.run(recorder, series, options.stop.unwrap_or(&never)) {
                Err(error @ Error::Failed(_)) if !has_files => {
                    (create_failed_result(&layout), Some(error))
                }
                result => (result?, None),
            };
        files.finish(self)?;

        let row = layout.encode_run(&self.rule.to_string(), 0, seed, &result)?;
        let values = result.measurements.iter().map(|cell| cell.parse().ok());
        let required_steps = required_steps.filter(|_| failure.is_none());
        Ok(Report {
            outcome: result.outcome.name(),
            behaviours: result.tags,
            measurements: names.into_iter().zip(values).collect(),
            csv: format!("{}\n{row}\n", layout.encode_header()?),
            failure,
            remark: required_steps.map(format_too_short),
        })
    }
}
