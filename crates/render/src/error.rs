//! Rendering errors.

use std::io;
use std::path::PathBuf;

/// Why an image, trajectory or atlas was not written.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A style, scene or atlas entry is invalid.
    #[error("{0}")]
    Invalid(String),
    /// The output path of an atlas is occupied by something else.
    #[error("{} exists and is not an atlas: move it away first", .0.display())]
    NotAnAtlas(PathBuf),
    /// Another build holds the lock on the atlas.
    #[error("another process is building {}", .0.display())]
    Locked(PathBuf),
    /// The stop flag was set.
    #[error("stopped before the atlas was complete; nothing was replaced")]
    Stopped,
    /// A file or directory of the atlas could not be written.
    #[error(transparent)]
    File(#[from] rulespace_output::WriteError),
    /// The caller's writer failed.
    #[error(transparent)]
    Write(#[from] io::Error),
}

impl From<png::EncodingError> for Error {
    fn from(error: png::EncodingError) -> Self {
        match error {
            png::EncodingError::IoError(cause) => Self::Write(cause),
            other => Self::Write(io::Error::other(other)),
        }
    }
}

impl From<gif::EncodingError> for Error {
    fn from(error: gif::EncodingError) -> Self {
        match error {
            gif::EncodingError::Io(cause) => Self::Write(cause),
            other => Self::Write(io::Error::other(other)),
        }
    }
}

/// Returns [`Error::Invalid`] with a formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::error::Error::Invalid(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
