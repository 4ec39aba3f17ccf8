//! Finding rules in a sweep.

use std::iter::once;
use std::sync::Arc;

use pyo3::prelude::*;
use rulespace::{Matches, Result, TopQuery};

use crate::background::run_in_background;
use crate::errors::OrRaise;
use crate::jobs::Results;
use crate::rules::{Rule, encode_csv};

/// A table as CSV, and any message about it.
type Table = (Vec<u8>, Option<String>);

#[pyclass(frozen)]
pub struct RuleIndex(Arc<rulespace::RuleIndex>);

#[pymethods]
impl RuleIndex {
    #[new]
    fn new(py: Python<'_>, results: &Results) -> PyResult<Self> {
        let results = results.0.clone();
        run_in_background(py, Some(1), None, move |_| rulespace::RuleIndex::from_results(&results))
            .map(|index| Self(index.into()))
    }

    #[staticmethod]
    fn from_published(colours: Option<usize>) -> PyResult<Self> {
        let colours = colours.unwrap_or(rulespace::MAX_PUBLISHED_COLOURS);
        Ok(Self(rulespace::RuleIndex::from_published(colours).or_raise()?.into()))
    }

    #[staticmethod]
    fn from_published_for(rule: &Rule) -> PyResult<Self> {
        Ok(Self(rulespace::RuleIndex::from_published_for(&rule.0).or_raise()?.into()))
    }

    fn get_manifest_json(&self) -> String {
        serde_json::json!(self.0.manifest()).to_string()
    }

    fn top(
        &self,
        py: Python<'_>,
        by: Option<String>,
        ascending: bool,
        conditions: Vec<String>,
        limit: usize,
    ) -> PyResult<Table> {
        let (index, query) = (self.0.clone(), TopQuery { by, ascending, conditions, limit });
        run_in_background(py, Some(1), None, move |_| encode_matches(index.top(&query)?))
    }

    fn similar(
        &self,
        py: Python<'_>,
        rule: Rule,
        conditions: Vec<String>,
        limit: usize,
    ) -> PyResult<Table> {
        let index = self.0.clone();
        run_in_background(py, Some(1), None, move |_| {
            encode_matches(index.similar(&rule.0, &conditions, limit)?)
        })
    }
}

#[pyfunction]
pub fn neighbours(py: Python<'_>, rule: Rule, index: Option<&RuleIndex>) -> PyResult<Table> {
    let index = index.map(|index| index.0.clone());
    run_in_background(py, Some(1), None, move |_| {
        encode_matches(rulespace::neighbours(&rule.0, index.as_deref())?)
    })
}

fn encode_matches(Matches { columns, rows, note, .. }: Matches) -> Result<Table> {
    Ok((encode_csv(once(columns).chain(rows).map(Ok))?, note))
}
