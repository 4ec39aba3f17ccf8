//! Still images, as PNG.

use std::io::Write;

use png::{ColorType, Encoder, Filter, Writer};

use crate::quantize::{build_colour_table, quantize_pixels};
use crate::rasterize::rasterize_scenes;
use crate::scene::validate_sequence;
use crate::{Error, Palette, Scene, Style};

/// The default number of scenes in a trail, including the last.
pub const TRAIL_SCENES: u64 = 16;
/// The steps between those scenes, in a world with the default time scale.
pub const TRAIL_EVERY: u64 = 8;

const DEFAULT_PIXELS: [u32; 2] = [800, 4096];
const THUMBNAIL_PIXELS: [u32; 2] = [256, 320];

/// Draws the last of `scenes`, with trails through the others, and stores `comment` in the file.
/// Grids have no trails.
pub fn write_png(
    mut out: impl Write,
    scenes: &[Scene],
    style: Style,
    comment: &str,
) -> Result<(), Error> {
    style.validate()?;
    let size = style.compute_size(validate_sequence(scenes)?, DEFAULT_PIXELS);
    let rgba = rasterize_scenes(scenes, style.palette, size).take();
    let rgb: Vec<u8> =
        rgba.as_chunks::<4>().0.iter().flat_map(|pixel| &pixel[..3]).copied().collect();
    let mut writer = write_png_header(&mut out, size, comment)?;
    writer.write_image_data(&rgb)?;
    writer.finish()?;
    Ok(out.flush()?)
}

/// Writes everything that precedes the image data.
pub(crate) fn write_png_header<W: Write>(
    out: W,
    size: [u32; 2],
    comment: &str,
) -> Result<Writer<W>, Error> {
    let mut encoder = Encoder::new(out, size[0], size[1]);
    encoder.set_color(ColorType::Rgb);
    encoder.add_itxt_chunk("Comment".to_owned(), comment.to_owned())?;
    Ok(encoder.write_header()?)
}

/// Encodes a small PNG of the last of `scenes`, in indexed colour to save space.
pub(crate) fn encode_thumbnail(scenes: &[Scene], palette: Palette) -> Result<Vec<u8>, Error> {
    let last = validate_sequence(scenes)?;
    let size = Style::default().compute_size(last, THUMBNAIL_PIXELS);
    let table = build_colour_table(palette, last.count_colours());

    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(ColorType::Indexed);
    encoder.set_palette(table.as_flattened());
    // Filters subtract neighbouring values, which does not help to compress indices.
    encoder.set_filter(Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&quantize_pixels(&rasterize_scenes(scenes, palette, size), &table))?;
    writer.finish()?;
    Ok(file)
}
