//! Jobs on finished directories: merging shards and relabelling.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use rulespace_sweep::{Manifest, Results, Row, SweepModel, SweepSpec};

use super::grid::read_grid;
use super::job::Job;
use crate::configuration::{Configuration, convert_rule};
use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::model::FullModel;
use crate::registry::with_model;
use crate::settings::Options;

/// The thresholds that act on the columns of particle sweeps stored before there were tags.
const UNTAGGED_THRESHOLDS: [&str; 4] =
    ["frozen_share", "frozen_speed", "glider_weight", "pushed_limit"];

/// Joins the shards of a sweep or census, in any order, into the bytes of the unsplit one.
pub fn merge(
    shards: &[impl AsRef<Path>],
    output_directory: &Path,
    stop: &AtomicBool,
) -> Result<Results> {
    let Some(first) = shards.first() else { bail!("there are no shards to merge") };
    let job = Job::new(&Manifest::read(first.as_ref())?.spec)?;
    Ok(rulespace_sweep::merge(shards, output_directory, job.as_model(), stop, |_| ())?)
}

/// Writes into `output_directory` the sweep that the thresholds in `options` would have given, from
/// the stored measurements. Thresholds that are not given are unchanged, and so is `directory`.
pub fn classify(
    directory: &Path,
    options: &Options,
    output_directory: &Path,
    stop: &AtomicBool,
) -> Result<Results> {
    let results = Results::open(directory)?;
    let spec = &results.manifest().spec;
    let (Some(sweep), Job::Sweep(model)) = (spec.as_sweep(), Job::new(spec)?) else {
        bail!("{} holds a census, which has no labels to change", directory.display())
    };
    let grid = read_grid(spec)?;
    for (name, value) in &options.values {
        if grid.iter().any(|point| point.values.get(name) != Some(value)) {
            bail!("{name} acts before anything is stored, so changing it needs a new sweep");
        }
    }
    let options = grid[0].clone().overridden_by(options);
    with_model!(spec.family.parse::<Family>()?, M => {
        relabel::<M>(&results, sweep, &*model, options, output_directory, stop)
    })
}

fn relabel<M: FullModel>(
    results: &Results,
    sweep: &SweepSpec,
    model: &dyn SweepModel,
    mut options: Options,
    output_directory: &Path,
    stop: &AtomicBool,
) -> Result<Results> {
    let mut configuration = Configuration::<M>::resolve(None, &options)?;
    if sweep.tags.is_empty()
        && !M::TAGS.is_empty()
        && let Some(name) = options.thresholds.keys().find(|it| !UNTAGGED_THRESHOLDS.contains(it))
    {
        bail!(
            "{name} acts on measurements that {} lacks, since it was stored before runs had \
             behaviours; run the sweep again into a new directory",
            results.directory().display()
        );
    }
    let mut thresholds = configuration.settings.thresholds.clone();
    thresholds.retain(|name, _| options.thresholds.contains_key(name.as_str()));
    // A threshold that the manifest leaves out follows the scales of each row's world.
    let follows_rows = thresholds.len() < configuration.settings.thresholds.len();
    let mut label_row = |row: &Row| -> Result<_> {
        if follows_rows {
            sweep
                .varied
                .iter()
                .try_for_each(|axis| options.set(&axis.name, row.text(&axis.name)?))?;
            let rule = convert_rule::<M>(&row.text("rule")?.parse()?)?;
            configuration = Configuration::resolve(Some(&rule), &options)?;
        }
        Ok(configuration.label_row(&|name| row.number(name).ok().flatten()))
    };
    let label = |row: &Row| label_row(row).map_err(Error::into_job_error);
    Ok(rulespace_sweep::classify(results, output_directory, thresholds, model, stop, label)?)
}
