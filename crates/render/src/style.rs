//! The size and palette of an image.

use std::ops::RangeInclusive;

use crate::error::ensure;
use crate::{Content, Error, Palette, Scene};

/// The valid lengths of an image's longer side.
pub const PIXELS: RangeInclusive<u32> = 16..=8192;

/// The options that still images and animations share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    /// The colours.
    pub palette: Palette,
    /// The longer side, within [`PIXELS`]. `None` picks one that suits the world.
    pub pixels: Option<u32>,
}

impl Style {
    /// Rejects a size outside [`PIXELS`]. Call it before a long run.
    pub fn validate(self) -> Result<(), Error> {
        let (min, max) = PIXELS.into_inner();
        let pixels = self.pixels.unwrap_or(min);
        ensure!(PIXELS.contains(&pixels), "pixels: expected {min} to {max}, got {pixels}");
        Ok(())
    }

    /// Computes the image's width and height. By default the longer side is about `min` to `max`,
    /// and gives a disc a radius of 3 pixels, or every cell the same whole number of pixels.
    pub(crate) fn compute_size(self, scene: &Scene, [min, max]: [u32; 2]) -> [u32; 2] {
        let length = scene.get_longer_side();
        // Adding 1e-9 keeps rounding errors, which depend on the unit, from removing a pixel.
        let pixels = self.pixels.unwrap_or_else(|| match &scene.content {
            Content::Discs { radius, .. } => {
                ((3.0 * length / scene.get_display_radius(*radius) + 1e-9) as u32).clamp(min, max)
            }
            Content::Cells { columns, states } => {
                let cell_count = (*columns).max(states.len() / columns);
                min.next_multiple_of(cell_count.min(max as usize) as u32)
            }
        });
        scene.size.map(|side| (side / length * f64::from(pixels) + 1e-9).round().max(1.0) as u32)
    }
}
