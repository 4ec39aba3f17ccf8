//! Adding the user's columns to a planned sweep.

use std::num::NonZeroU64;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use rulespace_input::format_excerpt;
use rulespace_sweep::{JobKind, JobSpec, SweepSpec, Trial, UserColumns, validate_columns};
use sha2::{Digest, Sha256};

use super::grid::read_grid;
use super::job::{BatchModel, Job};
use super::plan::Plan;
use super::snapshots::{BoundColumns, ColumnFunction, Snapshot};
use crate::configuration::{Configuration, convert_rule};
use crate::error::{Error, Result, bail};
use crate::model::FullModel;
use crate::registry::with_model;
use crate::rule_text::is_setting_column;

/// The maximum number of runs whose cells make a column's fingerprint.
const FINGERPRINT_RUN_COUNT: u64 = 8;
const MAX_SNAPSHOT_BYTES: u64 = 1 << 30;
/// Names that readers of any sweep give a meaning, even where the sweep has no such column.
const RESERVED_NAMES: [&str; 5] = ["behaviours", "certainty", "class_size", "number", "symmetric"];

/// Columns of `runs.csv` that a [`ColumnFunction`] computes.
#[derive(Clone, Debug, Default)]
pub struct Columns {
    /// Their names, in the order of the function's values.
    pub names: Vec<String>,
    /// The steps between snapshots. By default, a hundredth of the run.
    pub every: Option<NonZeroU64>,
    /// Keeps only this many snapshots, from the end of the run.
    pub frames: Option<NonZeroU64>,
}

impl Plan {
    /// Adds `columns` to a sweep, which [`run_with_columns`](Self::run_with_columns) then runs.
    ///
    /// It runs up to eight worlds, spread over the unsplit sweep. The function's values for them
    /// identify it when the sweep is resumed or merged.
    pub fn with_columns(
        mut self,
        columns: Columns,
        function: ColumnFunction,
        stop: &AtomicBool,
    ) -> Result<Self> {
        let Columns { names, every, frames } = columns;
        let original_spec = self.spec.clone();
        let (JobKind::Sweep(sweep), Job::Sweep(model)) = (&mut self.spec.kind, &self.job) else {
            bail!("user columns need a sweep, not a census")
        };
        if names.is_empty() || sweep.user_columns.is_some() {
            bail!("a sweep takes one set of user columns, with at least one name");
        }
        names.iter().try_for_each(|name| check_name(name))?;
        let first_index = sweep.measurements.len();
        sweep.measurements.extend(names.iter().cloned());
        validate_columns(sweep, model.rule_describer())?;

        let fingerprints = names.iter().map(|name| (name.clone(), String::new())).collect();
        let mut columns = UserColumns { every, frames, fingerprints };
        let bound = BoundColumns { columns: &columns, function };
        let trials = select_trials(sweep, &**model, original_spec.first_seed, stop)?;
        with_model!(model.get_family(), M => check_memory::<M>(&original_spec, &trials[0], bound))?;
        let results = trials.par_chunks(1).map(|trial| model.run_batches(trial, Some(bound), stop));
        let results = results.collect::<Result<Vec<_>>>()?.concat();
        for (index, name) in (first_index..).zip(names) {
            let cells = Vec::from_iter(results.iter().map(|run| run.measurements[index].as_str()));
            columns.fingerprints.insert(name, hex::encode(&Sha256::digest(cells.join(","))[..8]));
        }
        sweep.user_columns = Some(columns);
        Ok(self)
    }
}

fn check_name(name: &str) -> Result<()> {
    let is_word = name.chars().all(|character| character.is_alphanumeric() || character == '_');
    if !is_word || !name.starts_with(char::is_alphabetic) {
        let name = format_excerpt(name);
        bail!("a column's name must be a letter followed by letters, digits and _, not {name}");
    }
    if is_setting_column(name) || RESERVED_NAMES.contains(&name.to_lowercase().as_str()) {
        bail!("{name} is the name of a setting or a built-in column; choose another name");
    }
    Ok(())
}

/// Selects evenly spaced rules and grid points of the unsplit sweep, with the first and the last.
fn select_trials(
    sweep: &SweepSpec,
    model: &dyn BatchModel,
    seed: u64,
    stop: &AtomicBool,
) -> Result<Vec<Trial>> {
    let point_count = sweep.point_count() as u64;
    let last_group = sweep.rules.count * point_count - 1;
    let gap_count = last_group.min(FINGERPRINT_RUN_COUNT - 1);
    let get_group =
        |index| u128::from(last_group) * u128::from(index) / u128::from(gap_count.max(1));
    let mut groups = (0..=gap_count).map(|index| get_group(index) as u64).peekable();
    let mut trials = Vec::new();
    for (index, rule) in (0..).zip(model.list_rules()) {
        if stop.load(Ordering::Relaxed) {
            return Err(Error::Stopped);
        }
        while let Some(group) = groups.next_if(|group| group / point_count == index) {
            trials.push(Trial {
                rule: (*rule).into(),
                point: (group % point_count) as usize,
                seed,
            });
        }
    }
    Ok(trials)
}

/// Refuses a sweep in which the snapshots of one run would take too much memory.
fn check_memory<M: FullModel>(spec: &JobSpec, trial: &Trial, columns: BoundColumns) -> Result<()> {
    let rule = convert_rule::<M>(&trial.rule.parse()?)?;
    for options in read_grid(spec)? {
        let Configuration { parameters, settings, .. } =
            Configuration::<M>::resolve(Some(&rule), &options)?;
        let snapshot = Snapshot::capture::<M>(&M::create_state(&rule, &parameters, trial.seed));
        let count = columns.count_snapshots(settings.step_count);
        let max_count = MAX_SNAPSHOT_BYTES / snapshot.count_bytes();
        if count > max_count {
            bail!(
                "the {count} snapshots of a run would take over 1 GiB, which holds {max_count}; \
                 raise every, or set frames"
            );
        }
    }
    Ok(())
}
