//! Relabelling stored measurements.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use serde_json::{Map, Value};

use crate::error::{Result, bail, check_stop};
use crate::job::Job;
use crate::model::{JobModel, Outcome, SweepModel};
use crate::results::Results;
use crate::rows::Row;
use crate::spec::{JobKind, JobSpec, OUTCOME_COLUMN, StoppingRule, SweepSpec};

/// Writes the sweep that `thresholds` would have given. It reads only `runs.csv` of `source`.
/// An adaptive sweep keeps its runs, and records the thresholds that chose them.
///
/// `label` applies those thresholds to a row, and returns its outcome and tags. Tags that `source`
/// does not list are dropped. It is not called for failed and unlabelled runs.
pub fn classify(
    source: &Results,
    output_directory: &Path,
    thresholds: Map<String, Value>,
    model: &dyn SweepModel,
    stop: &AtomicBool,
    mut label: impl FnMut(&Row) -> Result<(Outcome, Vec<&'static str>)>,
) -> Result<Results> {
    let Some(sweep) = source.manifest.spec.as_sweep() else {
        bail!("{} holds a census, which has no labels to change", source.directory.display());
    };
    if sweep.search.is_some() {
        let path = source.directory.display();
        bail!("{path} holds a search; to relabel its elites, sweep its elites.csv with --rules");
    }
    let stopping = sweep.stopping.clone().map(|rule| {
        let original = rule.thresholds.unwrap_or_else(|| sweep.thresholds.clone());
        StoppingRule { thresholds: (original != thresholds).then_some(original), ..rule }
    });
    let kind = JobKind::Sweep(SweepSpec { thresholds, stopping, ..sweep.clone() });
    let spec = JobSpec { kind, ..source.manifest.spec.clone() };
    let job = Job::new(output_directory, &spec, JobModel::Sweep(model))?;
    job.check_not_source(&source.directory)?;
    let mut rows = source.runs()?;
    job.complete(stop, &mut |_| (), |_, _, table, _| {
        while let Some(row) = rows.read_row()? {
            check_stop(stop)?;
            let (labels, mut cells): (Vec<String>, Vec<&str>);
            cells = row.cells().collect();
            if sweep.outcomes.iter().any(|outcome| outcome == cells[OUTCOME_COLUMN]) {
                labels = label(row).map(|(outcome, tags)| sweep.format_labels(outcome, &tags))?;
                let columns = OUTCOME_COLUMN..OUTCOME_COLUMN + labels.len();
                cells.splice(columns, labels.iter().map(String::as_str));
            }
            table.write_row(cells)?;
        }
        Ok(())
    })
}
