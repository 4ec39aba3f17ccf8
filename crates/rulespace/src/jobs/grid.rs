//! The options at each point of a job's grid, to and from its manifest.

use std::cmp::Ordering;

use rulespace_sweep::{GridAxis, JobSpec, SweepSpec};

use crate::configuration::Configuration;
use crate::error::Result;
use crate::model::Classify;
use crate::settings::{Options, Setting, to_argument};

/// Returns an axis with its values checked, in canonical text and ascending.
pub(super) fn create_axis(name: &str, values: &[String]) -> Result<GridAxis> {
    let setting = Setting::find(name)?;
    let mut values = values.iter().map(|text| setting.parse(text)).collect::<Result<Vec<_>>>()?;
    values.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    Ok(GridAxis {
        name: setting.name.into(),
        values: values.iter().map(ToString::to_string).collect(),
    })
}

/// Returns `options` with the varied settings of each point in turn.
pub(super) fn expand_grid(options: &Options, sweep: &SweepSpec) -> Result<Vec<Options>> {
    let create_point = |index| {
        let mut values = sweep.varied.iter().zip(sweep.get_point(index));
        values.try_fold(options.clone(), |options, (axis, value)| options.with(&axis.name, value))
    };
    (0..sweep.point_count()).map(create_point).collect()
}

/// Returns the options at each point of a stored job. A setting that the manifest leaves out,
/// because it follows a varied setting or the rule, follows it again.
pub(crate) fn read_grid(spec: &JobSpec) -> Result<Vec<Options>> {
    let (mut options, no_sweep) = (Options::default(), SweepSpec::default());
    let sweep = spec.as_sweep().unwrap_or(&no_sweep);
    for (name, value) in &spec.settings {
        options.set(name, &to_argument(value))?;
    }
    for (name, value) in &sweep.thresholds {
        options.set_threshold(name, &to_argument(value))?;
    }
    expand_grid(&options, sweep)
}

/// Returns the parameters that any rule of a space has at each point.
pub(super) fn resolve_grid<M: Classify>(grid: &[Options]) -> Result<Vec<M::Parameters>> {
    grid.iter().map(|options| Ok(Configuration::<M>::resolve(None, options)?.parameters)).collect()
}
