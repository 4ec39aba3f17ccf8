//! The files that the page downloads.

use rulespace_render::{GIF_FRAMES, GifWriter, Palette, Scene, Style};

use crate::error::Result;
use crate::rule::Rule;

const MAX_STEM_LENGTH: usize = 40;

/// Returns a name that needs no quotes in a shell.
pub(super) fn format_file_name(rule: &Rule, step: u64, extension: &str) -> String {
    let text = rule.name().map_or_else(|| rule.to_string(), String::from);
    let stem =
        text.chars().filter(|&c| c.is_ascii_alphanumeric() || c == '-').take(MAX_STEM_LENGTH);
    format!("{}-step-{step}.{extension}", String::from_iter(stem))
}

/// Encodes the default number of frames, which `draw_frame` returns by their index.
pub(super) fn encode_gif(
    mut draw_frame: impl FnMut(u64) -> Result<Scene>,
    palette: Palette,
    comment: &str,
) -> Result<Vec<u8>> {
    let style = Style { palette, pixels: None };
    let mut writer = GifWriter::new(Vec::new(), &draw_frame(0)?, style, comment)?;
    for index in 1..GIF_FRAMES {
        writer.add_frame(&draw_frame(index)?)?;
    }
    Ok(writer.finish()?)
}
