//! The library's one error type. Each message is a single line for the user.

use std::convert::Infallible;
use std::io;
use std::path::{Path, PathBuf};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a request was rejected or could not be finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A rule, setting or file is invalid.
    #[error("{0}")]
    Invalid(String),
    /// The stop flag was set.
    #[error("stopped before the end")]
    Stopped,
    /// The simulation diverged or outgrew a limit.
    #[error("the run failed: {0}")]
    Failed(#[from] rulespace_particles::Failure),
    /// The GPU that was asked for is missing or inexact, or has failed.
    #[error("{0}")]
    Device(String),
    /// A file could not be read.
    #[error(transparent)]
    Read(#[from] rulespace_input::ReadError),
    /// A file could not be written.
    #[error("cannot write {path}: {cause}")]
    Write {
        /// The file.
        path: PathBuf,
        /// The operating system's error.
        cause: io::Error,
    },
    /// The caller's stream could not be written.
    #[error("cannot write the output: {0}")]
    Stream(#[from] io::Error),
    /// A job or its result directory could not be used.
    #[error(transparent)]
    Job(#[from] rulespace_sweep::Error),
    /// A picture or atlas could not be made.
    #[error(transparent)]
    Render(#[from] rulespace_render::Error),
}

impl Error {
    /// Whether the work ended because the stop flag was set.
    pub fn is_stop(&self) -> bool {
        use {rulespace_render::Error as Render, rulespace_sweep::Error as Job};
        matches!(self, Self::Stopped | Self::Job(Job::Stopped) | Self::Render(Render::Stopped))
    }

    pub(crate) fn invalid(cause: impl ToString) -> Self {
        Self::Invalid(cause.to_string())
    }

    /// Returns a function that turns an I/O error into a failure to write `path`.
    pub(crate) fn from_write(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write { path: path.into(), cause }
    }

    /// Reports that `name` is not a known `category`, and suggests the nearest name or lists all.
    pub(crate) fn unknown<'a>(
        category: &str,
        name: &str,
        known_names: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let known_names: Vec<&str> = known_names.into_iter().collect();
        let get_similarity =
            |other: &str| if name.len() > 64 { 0.0 } else { strsim::jaro_winkler(name, other) };
        let nearest =
            known_names.iter().max_by(|a, b| get_similarity(a).total_cmp(&get_similarity(b)));
        let hint = match nearest.filter(|nearest| get_similarity(nearest) > 0.8) {
            Some(nearest) => format!("did you mean {nearest}?"),
            None => format!("expected one of {}", known_names.join(", ")),
        };
        Self::Invalid(format!(
            "unknown {category} {}; {hint}",
            rulespace_input::format_excerpt(name)
        ))
    }

    /// Converts this for the job runner, which calls back into the models.
    pub(crate) fn into_job_error(self) -> rulespace_sweep::Error {
        match self {
            Self::Job(error) => error,
            Self::Stopped => rulespace_sweep::Error::Stopped,
            Self::Device(cause) => rulespace_sweep::Error::Device(cause),
            other => rulespace_sweep::Error::Invalid(other.to_string()),
        }
    }
}

impl From<rulespace_core::Stopped> for Error {
    fn from(_: rulespace_core::Stopped) -> Self {
        Self::Stopped
    }
}

impl From<rulespace_gpu::StepError> for Error {
    fn from(error: rulespace_gpu::StepError) -> Self {
        match error {
            rulespace_gpu::StepError::Stopped(_) => Self::Stopped,
            rulespace_gpu::StepError::Gpu(cause) => Self::Device(cause.to_string()),
        }
    }
}

impl From<rulespace_output::WriteError> for Error {
    fn from(rulespace_output::WriteError { path, cause }: rulespace_output::WriteError) -> Self {
        Self::Write { path, cause }
    }
}

impl From<Infallible> for Error {
    fn from(never: Infallible) -> Self {
        match never {}
    }
}

/// Returns [`Error::Invalid`] with a formatted message.
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Invalid(format!($($message)*)))
    };
}
pub(crate) use bail;
