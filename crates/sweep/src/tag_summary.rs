//! How many rules have each tag. It is computed from `rules.csv` on demand.

use crate::error::Result;
use crate::rows::Rows;
use crate::spec::SweepSpec;
use crate::summary::compute_wilson_interval;

/// One tag at one point of the grid.
#[derive(Clone, Debug, PartialEq)]
pub struct TagSummaryRow {
    /// One of the sweep's tags, or empty for the rules that have none.
    pub tag: String,
    /// The number of rules with that tag.
    pub rules: u64,
    /// Their share of the rules, unless there are no rules.
    pub share: Option<f64>,
    /// The 95% Wilson interval of `share`, if the rules were sampled.
    pub interval: Option<(f64, f64)>,
    /// The value of each varied setting.
    pub varied: Vec<String>,
}

pub fn summarize_tags(mut rules: Rows, sweep: &SweepSpec) -> Result<Vec<TagSummaryRow>> {
    let (tags, point_count) = (&sweep.tags, sweep.point_count());
    // Each point's last count is of the rules without a tag.
    let (mut counts, mut row_count) = (vec![vec![0; tags.len() + 1]; point_count], 0);
    while let Some(row) = rules.read_row()? {
        let counts = &mut counts[row_count % point_count];
        for (tag, count) in tags.iter().zip(&mut *counts) {
            *count += u64::from(row.tags().any(|other| other == tag));
        }
        counts[tags.len()] += u64::from(row.tags().next().is_none());
        row_count += 1;
    }
    let total = (row_count / point_count) as u64;
    let is_sampled = sweep.rules.sampled_from.is_some() && total > 0;
    let rows = counts.into_iter().enumerate().flat_map(|(point, counts)| {
        let names = tags.iter().cloned().chain([String::new()]);
        names.zip(counts).map(move |(tag, rules)| TagSummaryRow {
            tag,
            rules,
            share: (total > 0).then(|| rules as f64 / total as f64),
            interval: is_sampled.then(|| compute_wilson_interval(rules, total)),
            varied: sweep.get_point(point).into_iter().map(String::from).collect(),
        })
    });
    Ok(rows.collect())
}
