//! Lines, comments and excerpts of a user's text.

/// Values that spreadsheets write for a failed formula. They are invalid cells, not comments.
const SPREADSHEET_ERRORS: [&str; 7] =
    ["#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!"];

/// Splits `text` at LF, CRLF or CR.
pub fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// Returns the text before a `#` that follows white space. A URL's `#fragment` is kept.
pub fn strip_comment(text: &str) -> &str {
    let mut indices = text.match_indices('#').map(|(index, _)| index);
    let start = indices.find(|&i| text[..i].ends_with([' ', '\t']) && is_comment(&text[i..]));
    start.map_or(text, |start| text[..start].trim_end())
}

/// Whether `text` starts with `#` and is not a spreadsheet error such as `#N/A`.
pub fn is_comment(text: &str) -> bool {
    text.starts_with('#') && !SPREADSHEET_ERRORS.iter().any(|error| text.starts_with(error))
}

/// Quotes, escapes and truncates `text` for a one-line error message.
pub fn format_excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
