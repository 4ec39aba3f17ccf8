//! Quantisation to a table of at most 256 colours that keeps anti-aliased edges smooth.
//!
//! The table holds the background, an entry for transparency, and then a gradient from the
//! background to each colour: that of bonds first, then the palette's in order.

use std::collections::HashMap;

use tiny_skia::Pixmap;

use crate::palette::BOND_COLOUR;
use crate::{Palette, Rgb};

pub(crate) const TRANSPARENT_INDEX: u8 = 1;
/// The largest number of levels at which every gradient fits in the table.
const LEVEL_COUNT: i32 = 7;

/// Builds the table for a palette's first `colour_count` colours. It is a prefix of longer tables.
pub(crate) fn build_colour_table(palette: Palette, colour_count: usize) -> Vec<Rgb> {
    let background = palette.get_background();
    let mut table = vec![background; 2];
    for colour in [BOND_COLOUR].into_iter().chain((0..colour_count).map(|i| palette.get_colour(i)))
    {
        table.extend((1..=LEVEL_COUNT).map(|level| {
            [0, 1, 2].map(|channel| {
                let (start, end) = (i32::from(background[channel]), i32::from(colour[channel]));
                (start + (end - start) * level / LEVEL_COUNT) as u8
            })
        }));
    }
    table
}

/// Returns the index of the nearest entry of `table` for each pixel, never [`TRANSPARENT_INDEX`].
pub(crate) fn quantize_pixels(pixmap: &Pixmap, table: &[Rgb]) -> Vec<u8> {
    let mut cache = HashMap::new();
    let find_index = |&[red, green, blue, _]: &[u8; 4]| match [red, green, blue] {
        rgb if rgb == table[0] => 0,
        rgb => *cache.entry(rgb).or_insert_with(|| find_nearest_entry(rgb, table)),
    };
    pixmap.data().as_chunks().0.iter().map(find_index).collect()
}

fn find_nearest_entry(rgb: Rgb, table: &[Rgb]) -> u8 {
    let compute_distance = |entry: &Rgb| -> u32 {
        rgb.iter().zip(entry).map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum()
    };
    // Ties go to the lowest index, so the background is chosen over the transparent entry.
    (0..table.len()).min_by_key(|&index| compute_distance(&table[index])).unwrap_or(0) as u8
}
