//! The files of other Particle Life programs.

mod codeparade;
mod hunar;
mod mohr_export;
mod mohr_import;
mod world;

pub(crate) use mohr_export::MohrFormat;
pub(crate) use mohr_import::{is_archive, read_save};
pub(crate) use world::PeerWorld;

use rulespace_rules::parse_attractions;

use crate::error::{Error, Result};

/// Every text format of this module is far smaller.
const MAX_TEXT_BYTES: usize = 1 << 20;

/// Parses a dump or a clipboard. Returns `None` if `text` is neither.
pub(crate) fn parse_text(text: &str) -> Option<Result<PeerWorld>> {
    let text = Some(text).filter(|text| text.len() <= MAX_TEXT_BYTES)?;
    if text.trim_start().starts_with('{') {
        return hunar::parse_console(text);
    }
    codeparade::parse_dump(text).or_else(|| mohr_import::parse_clipboard(text))
}

/// Parses text that is neither a state nor a pattern, whose comments could hold a link. Returns
/// `None` unless it holds a link or a matrix.
pub(crate) fn parse_other_text(text: &str) -> Option<Result<PeerWorld>> {
    let text =
        Some(text).filter(|it| it.len() <= MAX_TEXT_BYTES && !it.contains("\"particles\""))?;
    hunar::parse_link_file(text).or_else(|| {
        parse_attractions(text, "").ok()?;
        Some(Err(Error::invalid(
            "it is a matrix, but not the tab-separated clipboard of Tom Mohr's app; \
             give it to --matrix, with --attraction or --weights for real numbers",
        )))
    })
}
