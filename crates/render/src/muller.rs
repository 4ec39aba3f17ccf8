//! Muller plots, as SVG: the size of each lineage over time, with descendants inside their ancestors.

use std::fmt::Write;
use std::iter::zip;

use crate::error::ensure;
use crate::{Error, Palette, Rgb};

const SIZE: [f64; 2] = [960.0, 440.0];
/// The left, top, width and height of the plotting area.
const AREA: [f64; 4] = [70.0, 40.0, 700.0, 350.0];
const LEGEND_ROWS: usize = 17;
const MAX_LEGEND_CHARS: usize = 22;

/// The particle counts of a tree of lineages at some steps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MullerPlot {
    /// The text above the plot.
    pub title: String,
    /// The steps of the samples, ascending.
    pub steps: Vec<u64>,
    /// The count at the top of the vertical axis.
    pub capacity: u64,
    /// The lineages, each after its parent.
    pub bands: Vec<MullerBand>,
}

/// One lineage of a [`MullerPlot`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MullerBand {
    /// Its name in the legend and in its tooltip.
    pub label: String,
    /// Its index in the palette.
    pub colour: u8,
    /// The index of its parent's band, unless it is a founder.
    pub parent: Option<usize>,
    /// Its own count at each step, without its descendants.
    pub counts: Vec<u64>,
}

impl MullerPlot {
    /// Returns the lower and upper bound of each band with its descendants, at the `sample`-th step.
    /// Founders are stacked from 0. A band's own count is spread evenly around its children.
    pub fn compute_bounds(&self, sample: usize) -> Vec<[f64; 2]> {
        let own_counts = Vec::from_iter(self.bands.iter().map(|band| band.counts[sample] as f64));
        let (mut totals, mut child_counts) = (own_counts.clone(), vec![0; own_counts.len()]);
        for (index, band) in self.bands.iter().enumerate().rev() {
            if let Some(parent) = band.parent {
                totals[parent] += totals[index];
                child_counts[parent] += 1;
            }
        }
        // The upper bound of the last child placed so far in each band, and of the last founder.
        let (mut cursors, mut founder_cursor) = (vec![0.0; totals.len()], 0.0);
        let mut bounds = Vec::new();
        for (index, band) in self.bands.iter().enumerate() {
            let (cursor, gap) = match band.parent {
                Some(parent) => {
                    (&mut cursors[parent], own_counts[parent] / f64::from(child_counts[parent] + 1))
                }
                None => (&mut founder_cursor, 0.0),
            };
            let lower = *cursor + gap;
            *cursor = lower + totals[index];
            bounds.push([lower, *cursor]);
            cursors[index] = lower;
        }
        bounds
    }

    /// Returns the SVG document.
    pub fn format_svg(&self, palette: Palette) -> Result<String, Error> {
        self.validate()?;
        let mut svg = String::new();
        self.write_svg(&mut svg, palette).expect("writing to a string cannot fail");
        Ok(svg)
    }

    fn validate(&self) -> Result<(), Error> {
        let expected = self.steps.len();
        ensure!(expected > 0 && self.steps.is_sorted(), "steps: expected at least 1, ascending");
        for (index, MullerBand { parent, counts, .. }) in self.bands.iter().enumerate() {
            let actual = counts.len();
            ensure!(actual == expected, "bands[{index}]: expected {expected} counts, got {actual}");
            let is_ordered = parent.is_none_or(|parent| parent < index);
            ensure!(is_ordered, "bands[{index}]: expected an earlier parent, got {parent:?}");
        }
        Ok(())
    }

    fn write_svg(&self, svg: &mut String, palette: Palette) -> std::fmt::Result {
        let ([width, height], [left, top, area_width, area_height]) = (SIZE, AREA);
        let (first, last) = (self.steps[0], self.steps[self.steps.len() - 1]);
        let to_x =
            |step: u64| left + area_width * (step - first) as f64 / (last - first).max(1) as f64;
        let to_y = |count: f64| top + area_height * (1.0 - count / self.capacity.max(1) as f64);
        let background = format_colour(palette.get_background());
        writeln!(
            svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13">
<rect width="{width}" height="{height}" fill="white"/>
<text x="{left}" y="26" font-size="15">{}</text>
<rect x="{left}" y="{top}" width="{area_width}" height="{area_height}" fill="{background}"/>
<g stroke="{background}" stroke-width="0.3">"#,
            escape_text(&self.title)
        )?;
        let bounds = Vec::from_iter((0..self.steps.len()).map(|it| self.compute_bounds(it)));
        for (index, band) in self.bands.iter().enumerate() {
            let is_present = |sample: &Vec<[f64; 2]>| sample[index][1] > sample[index][0];
            let Some((start, end)) =
                bounds.iter().position(is_present).zip(bounds.iter().rposition(is_present))
            else {
                continue;
            };
            let samples = start.saturating_sub(1)..self.steps.len().min(end + 2);
            let outline = samples.clone().map(|it| (it, 0)).chain(samples.rev().map(|it| (it, 1)));
            let fill = format_colour(palette.get_colour(band.colour.into()));
            write!(svg, r#"<polygon fill="{fill}" points=""#)?;
            for (sample, side) in outline {
                write!(
                    svg,
                    "{:.1},{:.1} ",
                    to_x(self.steps[sample]),
                    to_y(bounds[sample][index][side])
                )?;
            }
            writeln!(svg, r#""><title>{}</title></polygon>"#, escape_text(&band.label))?;
        }
        writeln!(svg, "</g>")?;

        let bottom = top + area_height;
        for step in list_ticks(first, last) {
            let (x, y) = (to_x(step), bottom + 19.0);
            writeln!(
                svg,
                r#"<path d="M{x:.1} {bottom}v5" stroke="black"/><text x="{x:.1}" y="{y}" text-anchor="middle">{step}</text>"#
            )?;
        }
        for count in list_ticks(0, self.capacity) {
            let (x, y) = (left - 8.0, to_y(count as f64));
            writeln!(
                svg,
                r#"<path d="M{left} {y:.1}h-5" stroke="black"/><text x="{x}" y="{y:.1}" dy="4" text-anchor="end">{count}</text>"#
            )?;
        }
        let (x, y) = (left + area_width / 2.0, top + area_height / 2.0);
        writeln!(
            svg,
            r#"<text x="{x}" y="{}" text-anchor="middle">step</text>
<text transform="translate(14 {y}) rotate(-90)" text-anchor="middle">living particles</text>"#,
            height - 10.0
        )?;
        self.write_legend(svg, palette)?;
        writeln!(svg, "</svg>")
    }

    /// Names the bands with the largest areas.
    fn write_legend(&self, svg: &mut String, palette: Palette) -> std::fmt::Result {
        let mut bands = Vec::from_iter(&self.bands);
        bands.retain(|band| band.counts.iter().any(|&count| count > 0));
        bands.sort_by_cached_key(|band| std::cmp::Reverse(band.counts.iter().sum::<u64>()));
        let [left, top, width, _] = AREA;
        for (row, band) in zip(0..LEGEND_ROWS, bands) {
            let (x, y) = (left + width + 16.0, top + 21.0 * row as f64);
            let mut label = String::from_iter(band.label.chars().take(MAX_LEGEND_CHARS));
            label.extend((label.len() < band.label.len()).then_some('…'));
            writeln!(
                svg,
                r#"<rect x="{x}" y="{y}" width="13" height="13" fill="{}" stroke="grey"/><text x="{x}" y="{y}" dx="19" dy="11">{}</text>"#,
                format_colour(palette.get_colour(band.colour.into())),
                escape_text(&label)
            )?;
        }
        Ok(())
    }
}

/// Lists up to six multiples of a round number, from `first` to `last`.
fn list_ticks(first: u64, last: u64) -> impl Iterator<Item = u64> {
    let mut intervals = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let interval = intervals.find(|interval| (last - first) / interval < 6).unwrap_or(u64::MAX);
    (first.div_ceil(interval)..=last / interval).map(move |index| index * interval)
}

fn format_colour([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn escape_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
