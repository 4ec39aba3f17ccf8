//! What the fuzz targets share.

/// Returns the text that the program would read from a file with these bytes.
pub fn decode_text(bytes: &[u8]) -> String {
    rulespace_input::read_text_from(bytes, "input", u64::MAX).expect("any bytes give some text")
}
