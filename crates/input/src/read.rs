//! Reads and decodes a file of bounded size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Why a file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The operating system reported an error.
    #[error("cannot read {name}: {cause}")]
    Io {
        /// The name of the file.
        name: String,
        /// The underlying error.
        cause: io::Error,
    },
    /// The file exceeds `max_bytes`.
    #[error("{name} is larger than the limit of {max_bytes} bytes")]
    TooLarge {
        /// The name of the file.
        name: String,
        /// The size limit in bytes.
        max_bytes: u64,
    },
}

/// Reads a file of at most `max_bytes` bytes, as [`read_text_from`] does.
pub fn read_text(path: impl AsRef<Path>, max_bytes: u64) -> Result<String, ReadError> {
    let name = path.as_ref().display().to_string();
    match File::open(path) {
        Err(cause) => Err(ReadError::Io { name, cause }),
        Ok(file) if file.metadata().is_ok_and(|metadata| metadata.len() > max_bytes) => {
            Err(ReadError::TooLarge { name, max_bytes })
        }
        Ok(file) => read_text_from(file, &name, max_bytes),
    }
}

/// Reads at most `max_bytes` bytes of UTF-8, or of UTF-16 with a byte order mark.
///
/// The mark is dropped, and invalid bytes become U+FFFD. Errors refer to the source as `name`.
pub fn read_text_from(reader: impl Read, name: &str, max_bytes: u64) -> Result<String, ReadError> {
    let mut limited = reader.take(max_bytes.saturating_add(1));
    let mut bytes = Vec::new();
    limited
        .read_to_end(&mut bytes)
        .map_err(|cause| ReadError::Io { name: name.to_owned(), cause })?;
    if limited.limit() == 0 {
        return Err(ReadError::TooLarge { name: name.to_owned(), max_bytes });
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
