//! The crate's error type. Every message is one line.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use rulespace_output::WriteError;

/// Why a job could not be run, or a result directory could not be written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Error {
    #[error("stopped before the end; run the same command to resume")]
    Stopped,
    #[error("cannot read {path}: {cause}")]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {path}: {cause}")]
    Write { path: PathBuf, cause: io::Error },
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    Device(String),
    #[error("{0} is in use by another process")]
    Locked(PathBuf),
    #[error("{0} is not a result directory: it has no manifest.json")]
    NoManifest(PathBuf),
    #[error("{0} is unfinished; run the command that started it again to finish it")]
    Unfinished(PathBuf),
    #[error(
        "{0} is missing and cannot be derived from the other tables; restore it from a copy, \
         or run the job again into a new directory (published sets may omit this table)"
    )]
    MissingTable(PathBuf),
    #[error("{path} is missing; `rulespace atlas {directory}` derives it again")]
    MissingDerivedTable { path: PathBuf, directory: PathBuf },
    #[error("{0} has been edited, truncated or saved by another program; restore the original")]
    EditedTable(PathBuf),
    #[error("{0} has been edited; restore the original, or move it away to have it derived again")]
    EditedDerivedTable(PathBuf),
    #[error("{0} holds more or fewer runs than its manifest describes")]
    WrongLength(PathBuf),
}

pub type Result<T> = std::result::Result<T, Error>;

/// Returns an [`Error::Invalid`] with a formatted message.
macro_rules! bail {
    ($($argument:tt)*) => { return Err($crate::error::Error::Invalid(format!($($argument)*))) };
}
pub(crate) use bail;

impl From<WriteError> for Error {
    fn from(WriteError { path, cause }: WriteError) -> Self {
        Self::Write { path, cause }
    }
}

/// Adds the file's path to an I/O error.
pub trait IoContext<T> {
    fn read_context(self, path: &Path) -> Result<T>;
    fn write_context(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> IoContext<T> for std::result::Result<T, E> {
    fn read_context(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Read { path: path.into(), cause: cause.into() })
    }

    fn write_context(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Write { path: path.into(), cause: cause.into() })
    }
}

pub fn check_stop(stop: &AtomicBool) -> Result<()> {
    if stop.load(Ordering::Relaxed) { Err(Error::Stopped) } else { Ok(()) }
}

/// Maps a `NotFound` error to `None`.
pub fn ignore_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
