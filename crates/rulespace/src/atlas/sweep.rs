//! The entries of a sweep: each rule, animated from a typical run.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use rulespace_render::atlas::{Atlas, Catalog, ClipSettings, Details, Entry, Run, Summary};
use rulespace_render::atlas::{MAX_ENTRIES, MAX_RUNS, RowSampler};
use rulespace_render::{Palette, Scene};
use rulespace_sweep::{Results, SweepSpec};

use super::catalog::{create_catalog, get_title};
use super::cells::Cells;
use super::clip::record_clip;
use super::resolved_rule::{ResolvedRule, create_stored_instance};
use super::spellings::{ListedRule, add_spellings};
use crate::configuration::name_outcome;
use crate::error::Result;
use crate::jobs::read_grid;
use crate::rule::Rule;
use crate::settings::Options;
use crate::world::format_seed_command;

/// Streams the tables, keeping the entries that fit, and builds the atlas in `site`.
pub(super) fn build_sweep_atlas(
    results: &Results,
    sweep: &SweepSpec,
    palette: Palette,
    site: &Path,
    stop: &AtomicBool,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<()> {
    let (spec, rows, mut all_runs) = (&results.manifest().spec, results.rules()?, results.runs()?);
    let mut catalog =
        create_catalog(spec, get_title(results.directory()), rows.columns(), palette)?;
    for (row, point_index) in rows.zip((0..sweep.point_count()).cycle()) {
        let row = row?;
        catalog.count_entry(point_index, name_outcome(row.text("outcome")?), row.tags());
    }
    let mut sampler = RowSampler::new(&catalog.sum_outcome_totals(), MAX_ENTRIES);
    let (mut atlas, grid) = (Atlas::new(catalog), read_grid(spec)?);
    let (mut worlds, mut clips) = (Vec::new(), Vec::new());
    let mut listed_rules = HashMap::<String, ListedRule>::new();

    for (row, options) in results.rules()?.zip(grid.iter().cycle()) {
        let row = row?;
        let run_count = row.get_integer("runs")?;
        let runs = all_runs.by_ref().take(run_count as usize).map(|run| Ok(run?));
        let outcome_index = atlas.catalog.find_outcome(name_outcome(row.text("outcome")?));
        if !outcome_index.is_some_and(|index| sampler.select_next(index)) {
            runs.for_each(drop);
            continue;
        }
        let (rule, summary) = read_summary(&row, &atlas.catalog)?;
        let (runs, Some(seed)) = read_runs(runs, &summary, &atlas.catalog)? else { continue };
        let resolved = ResolvedRule::new(&rule, options)?;
        atlas.catalog.other_dynamics |= !resolved.motion_versions.contains(&spec.dynamics_version);
        clips.push(resolved.clip_settings);
        let listed_rule = ListedRule::new(&rule, &resolved, atlas.entries.len());
        (listed_rules.entry(summary.rule.clone()))
            .and_modify(|earlier| earlier.restrict_class(&listed_rule))
            .or_insert(listed_rule);
        let details = create_details(&rule, resolved, runs, run_count, seed);
        atlas.entries.push(Entry { summary, details });
        worlds.push((rule, options));
    }

    add_spellings(&mut atlas, listed_rules.into_values().collect());
    let smallest_clip = clips.into_iter().min_by_key(|clip| (clip.max_clips, clip.frame_count));
    atlas.clip_settings = smallest_clip.unwrap_or(atlas.clip_settings);
    let simulate = |index: usize| {
        let ((rule, options), seed) = (&worlds[index], atlas.entries[index].details.seed);
        record_run_clip(rule, options, seed, atlas.clip_settings, stop)
    };
    Ok(atlas.build(site, simulate, progress, stop)?)
}

/// Reads a row of `rules.csv`.
pub(crate) fn read_summary(row: &impl Cells, catalog: &Catalog) -> Result<(Rule, Summary)> {
    let rule: Rule = row.get_text("rule").parse()?;
    let summary = Summary {
        rule: rule.to_string(),
        name: rule.name().unwrap_or_default().into(),
        varied: catalog.varied.iter().map(|name| row.get_text(name).into()).collect(),
        outcome: name_outcome(&row.get_text("outcome")).into(),
        tags: row.list_tags(),
        agreement: row.get_number("agreement"),
        is_tie: row.get_text("tie") == "true",
        is_symmetric: row.get_text("symmetric") == "true",
        values: row.list_numbers(&catalog.measurements),
    };
    Ok((rule, summary))
}

/// Reads an entry's rows of `runs.csv`. Returns the runs to list, and the seed to animate.
pub(crate) fn read_runs(
    rows: impl Iterator<Item = Result<impl Cells>>,
    summary: &Summary,
    catalog: &Catalog,
) -> Result<(Vec<Run>, Option<u64>)> {
    let (mut runs, mut first_seed) = (Vec::new(), None);
    for row in rows {
        let row = row?;
        let shares = catalog.shares.iter().map(|(share, _)| row.get_number(share));
        let run = Run {
            seed: row.get_integer("seed")?,
            outcome: name_outcome(&row.get_text("outcome")).into(),
            tags: row.list_tags(),
            shares: shares.collect::<Option<_>>().unwrap_or_default(),
        };
        first_seed = first_seed.or((run.outcome == summary.outcome).then_some(run.seed));
        runs.extend((runs.len() < MAX_RUNS).then_some(run));
    }
    let typical_seed = find_typical_seed(&runs, &summary.outcome, &summary.tags, catalog);
    Ok((runs, typical_seed.or(first_seed)))
}

pub(crate) fn create_details(
    rule: &Rule,
    resolved: ResolvedRule,
    runs: Vec<Run>,
    run_count: u64,
    seed: u64,
) -> Details {
    let command = format_seed_command(rule, seed, &resolved.settings);
    Details { matrix: resolved.matrix, runs, run_count, seed, command, gaits: Vec::new() }
}

/// Returns the last frames of a stored run, unless it fails or is stopped.
pub(crate) fn record_run_clip(
    rule: &Rule,
    options: &Options,
    seed: u64,
    clip: ClipSettings,
    stop: &AtomicBool,
) -> Option<Vec<Scene>> {
    let mut instance = create_stored_instance(rule, options, seed).ok()?;
    let last_step = instance.settings().step_count;
    record_clip(&mut *instance, last_step, clip, stop)
}

/// Of the runs with `outcome`, and of those the nearest to `tags`, finds the one whose share for
/// the outcome is the median.
fn find_typical_seed(
    runs: &[Run],
    outcome: &str,
    tags: &[String],
    catalog: &Catalog,
) -> Option<u64> {
    let index = catalog.shares.iter().position(|(_, name)| name == outcome)?;
    let runs = runs.iter().filter(|run| run.outcome == outcome);
    // Showing the rule's tags matters more than showing no others.
    let count_differences = |run: &Run| {
        let shared_count = run.tags.iter().filter(|tag| tags.contains(tag)).count();
        (tags.len() - shared_count, run.tags.len() - shared_count)
    };
    let fewest = runs.clone().map(count_differences).min()?;
    let runs = runs.filter(|run| count_differences(run) == fewest);
    let mut shares: Vec<_> =
        runs.filter_map(|run| Some((*run.shares.get(index)?, run.seed))).collect();
    shares.sort_by(|a, b| a.0.total_cmp(&b.0));
    shares.get(shares.len() / 2).map(|&(_, seed)| seed)
}
