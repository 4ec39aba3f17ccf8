//! The Muller plot of one ecosystem, from its recorded tables.
//!
//! The plot has a bounded number of samples and bands, and the tables are streamed.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use rulespace_render::{MullerBand, MullerPlot};
use serde::de::DeserializeOwned;

use super::recording::Samples;
use super::tables::{ABUNDANCE, LINEAGES};
use crate::error::{Error, Result};
use crate::families::ecosystem::{FOOD_COLOUR, get_lineage_colour};

/// More samples than this are thinned, apart from the first and the last.
const MAX_SAMPLES: u64 = 500;
/// A lineage that never has this fraction of the particles is counted with its parent.
const MIN_SHARE_DIVISOR: u64 = 400;
/// So is every lineage but this many with the largest areas.
const MAX_BANDS: usize = 500;

/// The seed, step, lineage and count.
type AbundanceRow = (u64, u64, u64, u64);
/// The seed, step, lineage, parent and rule.
type LineageRow = (u64, u64, u64, Option<u64>, String);

/// Reads the plot from the work `directory` of a finished ecosystem with `capacity` particles.
pub(super) fn read_muller_plot(
    directory: &Path,
    samples: Samples,
    capacity: u64,
) -> Result<MullerPlot> {
    let stride =
        ((samples.last_step - samples.first_step) / samples.interval).div_ceil(MAX_SAMPLES).max(1);
    let shown = Samples { interval: samples.interval * stride, ..samples };
    let steps =
        Vec::from_iter(std::iter::successors(Some(shown.first_step), |&it| shown.find_next(it)));
    let shown_ids = select_lineages(&directory.join(ABUNDANCE), &steps, capacity)?;

    let create_band =
        |label, colour, parent| MullerBand { label, colour, parent, counts: vec![0; steps.len()] };
    // Founders that are too rare to show share the first band.
    let mut bands = vec![create_band("others".into(), FOOD_COLOUR, None)];
    // The band of each lineage that was alive at the last sample or has arisen since.
    let (mut band_indices, mut alive_indices) = (HashMap::new(), HashMap::new());
    let (lineages_path, abundance_path) = (directory.join(LINEAGES), directory.join(ABUNDANCE));
    let mut lineages = read_rows::<LineageRow>(&lineages_path)?.peekable();
    let mut current_step = samples.first_step;
    for row in read_rows::<AbundanceRow>(&abundance_path)? {
        let (_, step, id, count) = row?;
        if std::mem::replace(&mut current_step, step) != step {
            band_indices = std::mem::take(&mut alive_indices);
        }
        while let Some(row) = lineages.next_if(|row| !row.as_ref().is_ok_and(|row| row.1 > step)) {
            let (_, _, id, parent, rule) = row?;
            let parent = parent.and_then(|parent| band_indices.get(&parent).copied());
            let mut index = parent.unwrap_or(0);
            if shown_ids.contains(&id) {
                index = bands.len();
                bands.push(create_band(format!("{id}: {rule}"), get_lineage_colour(id), parent));
            }
            band_indices.insert(id, index);
        }
        let index = band_indices.get(&id).copied().unwrap_or(0);
        alive_indices.insert(id, index);
        if let Ok(sample) = steps.binary_search(&step) {
            bands[index].counts[sample] += count;
        }
    }
    Ok(MullerPlot { title: String::new(), steps, capacity, bands })
}

/// Returns the ids of the lineages that have bands, given the table of abundances at `path`.
fn select_lineages(path: &Path, steps: &[u64], capacity: u64) -> Result<BTreeSet<u64>> {
    let mut areas = HashMap::<u64, u64>::new();
    for row in read_rows::<AbundanceRow>(path)? {
        let (_, step, id, count) = row?;
        if count * MIN_SHARE_DIVISOR >= capacity && steps.binary_search(&step).is_ok() {
            *areas.entry(id).or_default() += count;
        }
    }
    let mut areas = Vec::from_iter(areas);
    areas.sort_unstable_by_key(|&(id, area)| (Reverse(area), id));
    Ok(areas.into_iter().take(MAX_BANDS).map(|(id, _)| id).collect())
}

fn read_rows<T: DeserializeOwned>(path: &Path) -> Result<impl Iterator<Item = Result<T>>> {
    let to_error = |cause| Error::Invalid(format!("cannot read {}: {cause}", path.display()));
    let reader = csv::ReaderBuilder::new().has_headers(false).from_path(path).map_err(to_error)?;
    Ok(reader.into_deserialize().map(move |row| row.map_err(to_error)))
}
