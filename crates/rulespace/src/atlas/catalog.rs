//! The heading and the columns of a page, from a manifest. The totals are left at zero.

use std::path::Path;

use rulespace_render::Palette;
use rulespace_render::atlas::{Catalog, Totals};
use rulespace_sweep::{JobKind, JobSpec, Shard, SweepSpec};

use crate::error::Result;
use crate::family::Family;
use crate::jobs::Job;
use crate::model::Classify;
use crate::registry::with_model;
use crate::settings::to_argument;

/// Columns of `rules.csv` to sort and plot by, besides the means, where a table has them.
const RULE_COLUMNS: [&str; 7] =
    ["wolfram_class", "agreement", "certainty", "class_size", "chasing_pairs", "cycles", "twins"];
/// The column of a search's `elites.csv` that joins the means.
pub(crate) const OBJECTIVE_COLUMN: &str = "objective";
/// The default axes of a sweep's scatter plot, where a family measures them.
const DEFAULT_AXES: [&str; 4] = ["drift_speed", "neighbour_turnover", "lambda", "activity"];
/// The same columns of `species.csv`. The first two are the default axes.
const SPECIES_COLUMNS: [&str; 8] =
    ["size", "speed", "per_world", "count", "worlds", "spin", "period", "soup_spin"];

/// Returns the last part of a result directory's path.
pub(crate) fn get_title(directory: &Path) -> String {
    let path = directory.canonicalize().unwrap_or_default();
    path.file_name().map_or("rulespace".into(), |name| name.to_string_lossy().into())
}

/// `columns` are those of `rules.csv` or `species.csv`.
pub(crate) fn create_catalog(
    spec: &JobSpec,
    title: String,
    columns: &[String],
    palette: Palette,
) -> Result<Catalog> {
    let thresholds = spec.as_sweep().into_iter().flat_map(|sweep| &sweep.thresholds);
    let settings = spec.settings.iter().chain(thresholds);
    let mut catalog = Catalog {
        title,
        settings: settings.map(|(name, value)| (name.clone(), to_argument(value))).collect(),
        palette,
        ..Catalog::default()
    };
    let other_columns: &[&str] = match &spec.kind {
        JobKind::Sweep(sweep) => {
            add_sweep_columns(&mut catalog, spec.family.parse()?, sweep, columns);
            &RULE_COLUMNS
        }
        JobKind::Census(census) => {
            catalog
                .notes
                .push(format!("A census of {} worlds of {}.", spec.seed_count, census.rule));
            catalog.other_dynamics = matches!(Job::new(spec)?, Job::Census(model)
                if *model.valid_dynamics_versions().end() != spec.dynamics_version);
            (catalog.field_guide, catalog.totals) = (true, vec![Totals::default()]);
            &SPECIES_COLUMNS
        }
    };
    let names = other_columns.iter().copied().chain(spec.get_stopping_rule().map(|_| "runs"));
    catalog.measurements.extend(names.map(String::from).filter(|name| columns.contains(name)));
    if spec.shard != Shard::WHOLE {
        catalog.notes.push(format!("Shard {} of a larger whole.", spec.shard));
    }
    Ok(catalog)
}

fn add_sweep_columns(catalog: &mut Catalog, family: Family, sweep: &SweepSpec, columns: &[String]) {
    if let Some(class_count) = &sweep.rules.sampled_from {
        let count = sweep.rules.count;
        catalog.notes.push(format!("A random sample of {count} of {class_count} classes."));
    }
    (catalog.outcomes, catalog.tags) = (sweep.outcomes.clone(), sweep.tags.clone());
    catalog.varied = sweep.varied.iter().map(|axis| axis.name.clone()).collect();
    let create_totals = |index| Totals {
        varied: sweep.get_point(index).into_iter().map(String::from).collect(),
        ..Totals::default()
    };
    catalog.totals = (0..sweep.point_count()).map(create_totals).collect();
    catalog.measurements.clone_from(&sweep.measurements);
    catalog.measurements.retain(|name| columns.contains(name));
    catalog.measurements.sort_by_key(|name| !DEFAULT_AXES.contains(&name.as_str()));
    if let Some(search) = &sweep.search {
        let objective = search.factors.join(" × ");
        catalog.notes.push(format!("The elites of a search for {objective}, on held-out seeds."));
        catalog.measurements.insert(0, OBJECTIVE_COLUMN.into());
    }
    catalog.mean_count = catalog.measurements.len();
    let shares = with_model!(family, M => M::SHARE_COLUMNS.iter().zip(M::OUTCOMES));
    let shares = shares.map(|(&share, &outcome)| (share.into(), outcome.into()));
    catalog.shares = shares.filter(|(share, _)| columns.contains(share)).collect();
}
