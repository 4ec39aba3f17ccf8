//! Rules and spaces of rules.

use std::path::PathBuf;
use std::sync::atomic::Ordering;

use pyo3::prelude::*;
use rulespace::{Family, Palette, Result, Rules, Sample, SettingColumn};

use crate::background::run_in_background;
use crate::errors::{OrRaise, to_invalid};

/// A frame of this many rules takes one to two gigabytes.
const MAX_FRAME_RULES: usize = 5_000_000;

/// The rules and setting columns of a list or table.
pub type RuleList = (Vec<Rule>, Vec<SettingColumn>);

#[pyclass(frozen, from_py_object, str = "{0}")]
#[derive(Clone)]
pub struct Rule(pub rulespace::Rule);

#[pymethods]
impl Rule {
    #[new]
    fn new(text: &str, colours: Option<usize>, ternary: bool) -> PyResult<Self> {
        let query = rulespace::Query { colours, ternary, ..Default::default() };
        rulespace::Rule::parse(text, &query).map(Self).or_raise()
    }

    #[staticmethod]
    fn read_matrix(path: PathBuf, weights: bool, attraction: bool) -> PyResult<Self> {
        match attraction {
            true => rulespace::Rule::read_attractions(&path),
            false => rulespace::Rule::read_matrix(&path, weights),
        }
        .map(Self)
        .or_raise()
    }

    #[staticmethod]
    fn parse_matrix(text: &str, weights: bool, attraction: bool) -> PyResult<Self> {
        let rule = match attraction {
            true => rulespace_rules::parse_attractions(text, "the matrix"),
            false => rulespace_rules::parse_matrix(text, "the matrix", weights),
        };
        rule.map_err(to_invalid).map(rulespace::Rule::Chase).map(Self).or_raise()
    }

    fn get_family(&self) -> String {
        self.0.family().to_string()
    }

    fn get_name(&self) -> Option<&'static str> {
        self.0.name()
    }

    fn get_weights(&self) -> Option<Vec<f32>> {
        self.0.weights()
    }

    fn format_description(&self) -> PyResult<String> {
        Ok(self.0.describe(Palette::default()).or_raise()?.to_string())
    }

    fn to_csv(&self) -> PyResult<Vec<u8>> {
        let rules = std::iter::once(self.0.to_string());
        self.0.family().tabulate_rules(rules).and_then(encode_csv).or_raise()
    }
}

#[pyclass(frozen)]
pub struct Query {
    query: rulespace::Query,
    explicit_family: Option<Family>,
}

impl Query {
    pub fn get_space(&self) -> rulespace::Query {
        self.query.clone()
    }

    /// Returns the listed rules and their setting columns or, with no list, the whole space.
    pub fn select_rules(&self, list: Option<RuleList>) -> Result<(Rules, Vec<SettingColumn>)> {
        let Some((rules, columns)) = list else {
            return Ok((Rules::Space(self.query.clone()), vec![]));
        };
        let convert_rule = |Rule(rule)| match self.explicit_family {
            Some(Family::Ecosystem) => rulespace::Rule::from_ancestors(&[rule], &self.query),
            Some(family) => rule.check_family(family).map(|()| rule),
            None => Ok(rule),
        };
        Ok((Rules::List(rules.into_iter().map(convert_rule).collect::<Result<_>>()?), columns))
    }
}

#[pymethods]
impl Query {
    #[new]
    fn new(
        family: Option<&str>,
        colours: Option<usize>,
        ternary_and_real: (bool, bool),
        symmetric: bool,
        twin_free: bool,
        limits: Option<Rule>,
        sample: Option<(usize, u64)>,
    ) -> PyResult<Self> {
        let explicit_family: Option<Family> = family.map(str::parse).transpose().or_raise()?;
        let (family, limits) = (explicit_family.unwrap_or_default(), limits.map(|rule| rule.0));
        let (ternary, real) = ternary_and_real;
        let sample = sample.map(|(size, seed)| Sample { size, seed });
        let query = rulespace::Query {
            family,
            colours,
            ternary,
            real,
            symmetric,
            twin_free,
            limits,
            sample,
        };
        Ok(Self { query, explicit_family })
    }

    /// Returns the colour, matrix and class counts in decimal.
    fn count_rules(&self, py: Python<'_>) -> PyResult<[String; 3]> {
        let query = self.query.clone();
        let count = run_in_background(py, Some(1), None, move |_| query.count())?;
        Ok([count.colours.into(), count.matrices, count.classes].map(|count| count.to_string()))
    }

    fn to_csv(&self, py: Python<'_>, on_progress: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
        let query = self.query.clone();
        run_in_background(py, Some(1), Some(on_progress), move |context| {
            let rule_count = match query.sample {
                Some(sample) => sample.size,
                None if query.real => 0,
                None => query.count()?.classes.try_into().unwrap_or(usize::MAX),
            };
            if rule_count > MAX_FRAME_RULES {
                return Err(to_invalid(format!(
                    "a frame holds at most {MAX_FRAME_RULES} rules; \
                     pass a smaller sample, or stream them with `rulespace list`"
                )));
            }
            let rules = query.list()?.zip(1..).map_while(|(rule, done)| {
                context.set_progress("rules", done, rule_count as u64);
                (!context.stop.load(Ordering::Relaxed)).then_some(rule)
            });
            encode_csv(query.family.tabulate_rules(rules)?)
        })
    }

    fn read_list(&self, py: Python<'_>, path: PathBuf) -> PyResult<RuleList> {
        let query = self.query.clone();
        let (rules, columns) = run_in_background(py, Some(1), None, move |_| {
            rulespace::Rule::read_list(&path, &query)
        })?;
        Ok((rules.into_iter().map(Rule).collect(), columns))
    }
}

pub fn encode_csv(rows: impl Iterator<Item = Result<Vec<String>>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row?).map_err(to_invalid)?;
    }
    writer.into_inner().map_err(to_invalid)
}
