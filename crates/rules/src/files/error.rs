//! Parse errors and their locations.

use rulespace_input::UnclosedQuote;

/// Why a matrix file or a rule list cannot be parsed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}{}: {message}", line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub struct FileError {
    /// The file name that the caller gave.
    pub file: String,
    /// The line number, from 1, unless the error concerns the whole file.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
}

impl FileError {
    /// Creates an error without a file name, which the public entry points add.
    pub(super) fn new(line: impl Into<Option<usize>>, message: impl ToString) -> Self {
        Self { file: String::new(), line: line.into(), message: message.to_string() }
    }
}

impl From<UnclosedQuote> for FileError {
    fn from(error: UnclosedQuote) -> Self {
        Self::new(error.line, error)
    }
}

/// Returns a [`FileError`] with a line number and a formatted message.
macro_rules! bail {
    ($line:expr, $($message:tt)+) => {
        return Err(FileError::new($line, format!($($message)+)))
    };
}
pub(super) use bail;
