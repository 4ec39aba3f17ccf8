//! The library's errors as Python's built-in exceptions, with the command's messages.

use std::io;

use pyo3::exceptions::{PyFileNotFoundError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, PyResult};
use rulespace::Error;
use rulespace_input::ReadError;
use rulespace_sweep::Error as Job;

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Into<Error>> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| to_exception(error.into()))
    }
}

fn to_exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Read(ReadError::Io { cause, .. })
        | Error::Write { cause, .. }
        | Error::Stream(cause)
        | Error::Job(Job::Read { cause, .. } | Job::Write { cause, .. }) => {
            io::Error::new(cause.kind(), message).into()
        }
        Error::Job(Job::NoManifest(_) | Job::MissingTable(_) | Job::MissingDerivedTable { .. }) => {
            PyFileNotFoundError::new_err(message)
        }
        Error::Failed(_) | Error::Device(_) | Error::Job(Job::Locked(_) | Job::Device(_)) => {
            PyRuntimeError::new_err(message)
        }
        _ => PyValueError::new_err(message),
    }
}

/// Creates the error that is raised as `ValueError`.
pub fn to_invalid(cause: impl ToString) -> Error {
    Error::Invalid(cause.to_string())
}
