//! Recognises the images that rulespace wrote, by encoding their headers again.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use strum::VariantArray;

use crate::Palette;
use crate::animation::write_gif_header;
use crate::still::write_png_header;

/// Far more than the longest comment, which holds a matrix of 32 × 32 weights.
const MAX_HEADER_BYTES: u64 = 1 << 18;
const COMMAND_PREFIX: &str = "rulespace run ";
const EVOLVE_PREFIX: &str = "rulespace evolve ";

/// Whether `path` is a PNG or GIF with a rulespace comment and a header that is unchanged.
/// An editor that keeps the comment usually changes the other metadata or the colour table.
pub fn is_rulespace_image(path: &Path) -> bool {
    let mut bytes = Vec::new();
    path.is_file()
        && File::open(path).and_then(|f| f.take(MAX_HEADER_BYTES).read_to_end(&mut bytes)).is_ok()
        && (match_png(&bytes) == Some(true)
            || Palette::VARIANTS.iter().any(|&palette| match_gif(&bytes, palette) == Some(true)))
}

/// The comment is a command, or `RULE, step N` from the library.
fn match_png(bytes: &[u8]) -> Option<bool> {
    let reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let text = reader.info().utf8_text.first().filter(|text| !text.compressed)?.get_text().ok()?;
    let mut header = Vec::new();
    write_png_header(&mut header, reader.info().size().into(), &text).ok()?;
    // Dropping the writer appended a 12-byte IEND chunk. A chunk's type follows its 4-byte length.
    let next_chunk_type = bytes.strip_prefix(&header[..header.len() - 12])?.get(4..8)?;
    let is_caption = (text.split_once(", step "))
        .is_some_and(|(rule, step)| !rule.contains(' ') && step.parse::<u64>().is_ok());
    Some(next_chunk_type == b"IDAT" && (is_caption || text.starts_with(COMMAND_PREFIX)))
}

fn match_gif(bytes: &[u8], palette: Palette) -> Option<bool> {
    let decoder = gif::Decoder::new(bytes).ok()?;
    let encoder =
        write_gif_header(Vec::new(), [decoder.width(), decoder.height()], palette).ok()?;
    // A comment extension starts with 0x21, 0xFE and the length of its first block.
    let comment = bytes.strip_prefix(&encoder.get_ref()[..])?.strip_prefix(&[0x21, 0xFE])?;
    let text = comment.get(1..)?;
    Some([COMMAND_PREFIX, EVOLVE_PREFIX].iter().any(|prefix| text.starts_with(prefix.as_bytes())))
}
