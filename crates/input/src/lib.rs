//! Reads the text files and delimited tables that users supply.

mod lines;
mod read;
mod table;

pub use lines::{format_excerpt, is_comment, split_lines, strip_comment};
pub use read::{ReadError, read_text, read_text_from};
pub use table::{Row, Separator, UnclosedQuote, parse_rows};
