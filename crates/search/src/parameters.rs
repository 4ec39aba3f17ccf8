//! What a search looks for, as its manifest records it.

use serde::{Deserialize, Serialize};

/// Is raised whenever the same parameters and rows would give other trials or elites.
pub const ALGORITHM_VERSION: u32 = 1;
/// The maximum number of worlds in a search.
pub const MAX_EVALUATIONS: u64 = 100_000_000;
const MAX_DESCRIPTORS: usize = 4;
const MAX_CELLS: usize = 10_000;

/// How a search chooses new rules.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub enum Strategy {
    /// Mutates the archive's rules.
    #[default]
    MapElites,
    /// Draws them uniformly.
    Random,
}

/// One axis of the archive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Descriptor {
    /// A measurement.
    pub column: String,
    /// The range that its bins divide. Without one, it is fitted to the first rules.
    pub range: Option<[f64; 2]>,
}

/// The parameters of a search, apart from its space and its number of worlds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SearchParameters {
    /// The [`ALGORITHM_VERSION`] that ran it.
    pub version: u32,
    /// How new rules are chosen.
    pub strategy: Strategy,
    /// The seed of those choices.
    #[serde(rename = "search_seed")]
    pub seed: u64,
    /// The measurements whose product is the objective.
    #[serde(rename = "maximise")]
    pub factors: Vec<String>,
    /// The axes of the archive.
    pub descriptors: Vec<Descriptor>,
    /// The number of bins on each axis.
    #[serde(rename = "bins")]
    pub bin_count: usize,
}

impl SearchParameters {
    /// Returns the reason why the parameters are invalid, if they are.
    pub fn validate(&self) -> Result<(), String> {
        let (axis_count, bin_count) = (self.descriptors.len(), self.bin_count);
        if self.factors.is_empty() {
            return Err("maximise must name a column".into());
        }
        if !(1..=MAX_DESCRIPTORS).contains(&axis_count) {
            return Err(format!("expected 1 to {MAX_DESCRIPTORS} descriptors, got {axis_count}"));
        }
        if !(1..=MAX_CELLS).contains(&bin_count.saturating_pow(axis_count as u32)) {
            return Err(format!(
                "the archive must have 1 to {MAX_CELLS} cells, not {bin_count} bins on each of \
                 {axis_count} descriptors"
            ));
        }
        for (index, Descriptor { column, range }) in self.descriptors.iter().enumerate() {
            if self.descriptors[..index].iter().any(|other| other.column == *column) {
                return Err(format!("the descriptor {column} is given twice"));
            }
            if let Some([low, high]) = range
                && !(low < high && (high - low).is_finite())
            {
                return Err(format!(
                    "the range of {column} must be finite and not empty, not {low}:{high}"
                ));
            }
        }
        Ok(())
    }

    /// Lists the columns of the objective, and then those of the descriptors.
    pub fn list_columns(&self) -> impl Iterator<Item = &String> {
        self.factors.iter().chain(self.descriptors.iter().map(|it| &it.column))
    }
}
