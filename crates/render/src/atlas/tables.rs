//! The plain data that a page shows. Its strings are never interpreted as markup.
//!
//! The types serialize as those of the same names in `assets/types.d.ts`.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Abbreviation, Catalog, ClipSettings, Spelling};
use crate::error::ensure;
use crate::{Error, MAX_COLOURS};

/// The maximum number of entries that an atlas lists.
pub const MAX_ENTRIES: usize = 10_000;
/// The maximum number of runs listed for one entry.
pub const MAX_RUNS: usize = 100;

/// The contents of a static site.
#[derive(Clone, Debug)]
pub struct Atlas {
    /// The heading, the totals and the columns.
    pub catalog: Catalog,
    /// How much to animate, for the largest of the worlds.
    pub clip_settings: ClipSettings,
    /// At most [`MAX_ENTRIES`], in the order of the results.
    pub entries: Vec<Entry>,
    /// The texts that find an entry, besides its rule and its name.
    pub spellings: Vec<Spelling>,
    /// The short forms of those texts.
    pub abbreviations: Vec<Abbreviation>,
    /// Whether some classes have too many rules for `spellings` to list them.
    pub omits_equivalent_rules: bool,
}

/// One rule at one combination of the varied settings, or one species.
#[derive(Clone, Debug, Default)]
pub struct Entry {
    /// What the grid and the plot show.
    pub summary: Summary,
    /// What only its own view shows.
    pub details: Details,
}

/// An entry's row of the results.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The rule's text, or the species' code.
    pub rule: String,
    /// Its common name, or an empty string.
    pub name: String,
    /// A value for each of [`Catalog::varied`].
    pub varied: Vec<String>,
    /// One of [`Catalog::outcomes`].
    pub outcome: String,
    /// Some of [`Catalog::tags`].
    pub tags: Vec<String>,
    /// The share of seeds or specimens with that outcome, from 0 to 1.
    pub agreement: Option<f64>,
    /// Whether another outcome had as many seeds.
    pub is_tie: bool,
    /// Whether the rule is symmetric.
    pub is_symmetric: bool,
    /// A number for each of [`Catalog::measurements`], or NaN where there is none.
    #[serde(serialize_with = "serialize_rounded::<6, _>")]
    pub values: Vec<f64>,
}

/// The runs of an entry, and how to repeat the animated one.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details {
    /// The rule's matrix, in families that have one.
    pub matrix: Option<Matrix>,
    /// The first [`MAX_RUNS`] of its runs, if they are stored.
    pub runs: Vec<Run>,
    /// The total number of its runs.
    pub run_count: u64,
    /// How the specimens of a species behave, commonest first.
    pub gaits: Vec<Gait>,
    /// The seed that is animated, or the first whose world held the species.
    #[serde(serialize_with = "serialize_seed")]
    pub seed: u64,
    /// The command that repeats the animated run.
    pub command: String,
}

/// The interaction matrix of a rule.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Matrix {
    /// Square, row by row, the row being the colour that moves. Negative attracts, positive repels.
    pub weights: Vec<f32>,
    /// The chase graph's arcs, each from hunter to prey.
    pub arcs: Vec<(usize, usize)>,
    /// Whether the entry also represents the colour permutations of the matrix.
    #[serde(skip)]
    pub represents_class: bool,
}

/// The result of one seed.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Run {
    /// The seed.
    #[serde(serialize_with = "serialize_seed")]
    pub seed: u64,
    /// Its label, which need not be one of [`Catalog::outcomes`].
    pub outcome: String,
    /// Its tags.
    pub tags: Vec<String>,
    /// A fraction for each of [`Catalog::shares`], or none at all.
    #[serde(serialize_with = "serialize_rounded::<3, _>")]
    pub shares: Vec<f64>,
}

/// The specimens of a species that behave alike.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Gait {
    /// Such as `glider` or `gear`.
    pub kind: String,
    /// A glider's speed or a gear's spin.
    pub rate: Option<f64>,
    /// The number of specimens.
    pub count: u64,
}

impl Atlas {
    /// Creates an atlas with no entries.
    pub fn new(catalog: Catalog) -> Self {
        Self {
            catalog,
            clip_settings: ClipSettings::from_disc_count(0),
            entries: Vec::new(),
            spellings: Vec::new(),
            abbreviations: Vec::new(),
            omits_equivalent_rules: false,
        }
    }

    /// Rejects inconsistent tables, and returns the index of each entry's outcome.
    pub(super) fn validate_entries(&self) -> Result<Vec<usize>, Error> {
        let count = self.entries.len();
        ensure!(count <= MAX_ENTRIES, "entries: expected at most {MAX_ENTRIES}, got {count}");
        self.entries.iter().map(|entry| entry.validate(&self.catalog)).collect()
    }
}

impl Entry {
    fn validate(&self, catalog: &Catalog) -> Result<usize, Error> {
        let Summary { rule, outcome, varied, values, .. } = &self.summary;
        let mut lengths = vec![("varied", catalog.varied.len(), varied.len())];
        lengths.push(("values", catalog.measurements.len(), values.len()));
        let runs = self.details.runs.iter().filter(|run| !run.shares.is_empty());
        lengths.extend(runs.map(|run| ("shares", catalog.shares.len(), run.shares.len())));
        for (name, expected, actual) in lengths {
            ensure!(actual == expected, "{rule}: {name}: expected length {expected}, got {actual}");
        }
        if let Some(matrix @ Matrix { weights, arcs, .. }) = &self.details.matrix {
            let colour_count = weights.len().isqrt();
            let is_valid = (1..=MAX_COLOURS).contains(&colour_count)
                && colour_count * colour_count == weights.len()
                && weights.iter().all(|weight| weight.is_finite())
                && arcs.iter().all(|&(hunter, prey)| hunter.max(prey) < colour_count);
            ensure!(
                is_valid,
                "{rule}: expected a finite square matrix with arcs between its rows, got {matrix:?}"
            );
        }
        catalog.find_outcome(outcome).ok_or_else(|| {
            Error::Invalid(format!("{rule}: outcome {outcome:?} is not in outcomes"))
        })
    }
}

/// Seeds are strings because JavaScript's numbers have 53 bits.
fn serialize_seed<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(seed)
}

/// Keeps integers, rounds other numbers to `DIGITS` significant digits, and maps NaN to null.
fn serialize_rounded<const DIGITS: usize, S: Serializer>(
    values: &[f64],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(values.iter().map(|&value| match value == (value as i64) as f64 {
        true => Value::from(value as i64),
        false => format!("{value:.*e}", DIGITS - 1).parse::<f64>().ok().into(),
    }))
}
