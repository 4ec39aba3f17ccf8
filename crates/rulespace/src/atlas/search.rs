//! The atlas of a search: its archive as a map of pictures.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use rulespace_render::atlas::{ArchiveMap, ClipSettings, MapAxis, MapEntry};
use rulespace_render::{GIF_EVERY, Palette};
use rulespace_search::SearchParameters;
use rulespace_sweep::{Results, Row};

use super::resolved_rule::ResolvedRule;
use super::sweep::record_run_clip;
use crate::error::{Error, Result, bail};
use crate::jobs::read_grid;
use crate::rule::Rule;
use crate::world::format_seed_command;

const MAX_FRAMES: u64 = 80;

/// Maps the first two descriptors. With more, a cell shows the best of its elites.
pub(super) fn build_search_atlas(
    results: &Results,
    search: &SearchParameters,
    palette: Palette,
    site: &Path,
    stop: &AtomicBool,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<()> {
    let (spec, mut entries, mut worlds) = (&results.manifest().spec, Vec::new(), Vec::new());
    let (options, names) = (&read_grid(spec)?[0], search.descriptors.iter().map(|it| &*it.column));
    let (mut labels, mut cells) = ([BTreeMap::new(), BTreeMap::new()], HashSet::new());
    for row in results.elites()? {
        let (row, mut bins) = (row?, [0; 2]);
        let mut names = names.clone();
        for (bin, labels) in bins.iter_mut().zip(&mut labels) {
            let label;
            (*bin, label) =
                names.next().map(|it| read_bin(&row, it)).transpose()?.unwrap_or_default();
            labels.insert(*bin, label);
        }
        if !cells.insert(bins) {
            continue;
        }
        let (rule, seed): (Rule, _) =
            (row.text("rule")?.parse()?, row.text("seed")?.parse().map_err(Error::invalid)?);
        let ResolvedRule { settings, clip_settings, .. } = ResolvedRule::new(&rule, options)?;
        entries.push(MapEntry {
            rule: rule.to_string(),
            bins,
            caption: format_short(&row, "objective")?,
            facts: list_facts(&row, search)?,
            command: format_seed_command(&rule, seed, &settings),
        });
        worlds.push((rule, seed, clip_settings));
    }
    if entries.is_empty() {
        bail!("{} has no elites to draw; raise --evaluations", results.directory().display());
    }

    let simulate = |index: usize| {
        let (ref rule, seed, clip) = worlds[index];
        let frame_count = clip.frame_count.min(MAX_FRAMES);
        let clip = ClipSettings { frame_count, every: GIF_EVERY, ..clip };
        record_run_clip(rule, options, seed, clip, stop)
    };
    let mut names = names.map(String::from);
    let axes = labels.map(|labels| MapAxis {
        name: names.next().unwrap_or_default(),
        bins: labels.into_iter().collect(),
    });
    let description = format!(
        "The best rule in each of {} cells, after {} worlds. The number on a picture is the mean \
         objective on held-out seeds. Select one to see it move. Labels are model-labelled.",
        entries.len(),
        results.runs()?.count(),
    );
    let title = format!("A search for {}", search.factors.join(" × "));
    Ok(ArchiveMap { title, description, axes, entries, palette }
        .build(site, simulate, progress, stop)?)
}

/// Returns the index and label of the row's bin for the descriptor `name`.
fn read_bin(row: &Row, name: &str) -> Result<(usize, String)> {
    let [low, high] = ["low", "high"].map(|edge| format_short(row, &format!("{name}_{edge}")));
    let bin = row.text(&format!("{name}_bin"))?.parse().map_err(Error::invalid)?;
    Ok((bin, format!("{} to {}", low?, high?)))
}

fn list_facts(row: &Row, search: &SearchParameters) -> Result<Vec<(String, String)>> {
    let descriptors = search.descriptors.iter().map(|descriptor| &*descriptor.column);
    let mut facts = Vec::new();
    for name in ["objective", "objective_error"].into_iter().chain(descriptors) {
        facts.push((name.into(), format_short(row, name)?));
    }
    for name in ["runs", "outcome", "behaviours"] {
        facts.push((name.into(), row.text(name)?.to_owned()));
    }
    facts.retain(|(_, value)| !value.is_empty());
    Ok(facts)
}

/// Formats a cell to three significant digits.
fn format_short(row: &Row, column: &str) -> Result<String> {
    let round = |value: f64| format!("{value:.2e}").parse().unwrap_or(value).to_string();
    Ok(row.number(column)?.map(round).unwrap_or_default())
}
