//! What a search reads from a row of `runs.csv`.

use crate::parameters::SearchParameters;

/// Why a world was run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    /// The first run of a rule.
    Candidate,
    /// A further run of a rule that may deserve a cell.
    Contest,
    /// A held-out run of a cell's best rule. No decision depends on its values.
    Score,
}

/// The values of one run. Each is `None` if the run failed or had nothing to measure.
#[derive(Clone, Debug, PartialEq)]
pub struct Measures {
    /// The objective.
    pub objective: Option<f64>,
    /// The descriptors.
    pub descriptors: Vec<Option<f64>>,
}

/// One run of a search.
#[derive(Clone, Debug, PartialEq)]
pub struct Run<'a> {
    /// The text of its rule.
    pub rule: &'a str,
    /// Why it was run.
    pub role: Role,
    /// Its values.
    pub measures: Measures,
}

/// Finds a search's columns among the cells of a row.
#[derive(Clone, Debug)]
pub struct RunReader {
    factor_indices: Vec<usize>,
    descriptor_indices: Vec<usize>,
}

impl RunReader {
    /// Takes the header, whose first column is the rule. The error is a column that it lacks.
    pub fn new<'a>(parameters: &'a SearchParameters, header: &[&str]) -> Result<Self, &'a str> {
        let find_index = |name: &'a String| header.iter().position(|it| it == name).ok_or(&**name);
        let mut indices: Vec<_> =
            parameters.list_columns().map(find_index).collect::<Result<_, _>>()?;
        let descriptor_indices = indices.split_off(parameters.factors.len());
        Ok(Self { factor_indices: indices, descriptor_indices })
    }

    /// Reads the cells of a row.
    pub fn read_run<'a>(&self, cells: &[&'a str], role: Role) -> Run<'a> {
        let read_cell = |&index: &usize| cells.get(index)?.parse::<f64>().ok();
        let product: Option<f64> = self.factor_indices.iter().map(read_cell).product();
        let descriptors = self.descriptor_indices.iter().map(read_cell).collect();
        let measures = Measures { objective: product.filter(|it| it.is_finite()), descriptors };
        Run { rule: cells.first().copied().unwrap_or_default(), role, measures }
    }
}
