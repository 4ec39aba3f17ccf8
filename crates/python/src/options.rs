//! Settings and thresholds.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::errors::OrRaise;

type Pairs = Vec<(String, String)>;

#[pyclass(frozen)]
pub struct Options {
    /// The keyword arguments.
    pub explicit: rulespace::Options,
    /// The config file, overridden by the keyword arguments.
    pub merged: rulespace::Options,
}

#[pymethods]
impl Options {
    #[new]
    fn new(settings: Pairs, thresholds: Pairs, config: Option<PathBuf>) -> PyResult<Self> {
        let mut explicit = rulespace::Options::default();
        settings.iter().try_for_each(|(name, text)| explicit.set(name, text)).or_raise()?;
        thresholds
            .iter()
            .try_for_each(|(key, text)| explicit.set_threshold(key, text))
            .or_raise()?;
        let config = config.map(|path| rulespace::Options::read(&path)).transpose().or_raise()?;
        Ok(Self { merged: config.unwrap_or_default().overridden_by(&explicit), explicit })
    }
}
