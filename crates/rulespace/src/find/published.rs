//! The published sweeps that are built into the crate. `just data-embed` copies them from `data/`.

use flate2::read::GzDecoder;

use super::index::RuleIndex;
use crate::error::{Error, Result, bail};
use crate::rule::Rule;

/// The most colours for which the results of every binary rule are built in.
pub const MAX_PUBLISHED_COLOURS: usize = 4;

macro_rules! include_sweeps {
    ($($name:literal)*) => {
        [$((
            include_str!(concat!("../../published/", $name, "/manifest.json")),
            include_bytes!(concat!("../../published/", $name, "/rules.csv.gz")),
        )),*]
    };
}

/// The manifest and the compressed `rules.csv` for each number of colours, from 1.
static SWEEPS: [(&str, &[u8]); MAX_PUBLISHED_COLOURS] =
    include_sweeps!("binary-1" "binary-2" "binary-3" "binary-4");

impl RuleIndex {
    /// Loads the built-in results of every binary chase rule with this many `colours`.
    pub fn from_published(colours: usize) -> Result<Self> {
        let Some(&(manifest, table)) = colours.checked_sub(1).and_then(|index| SWEEPS.get(index))
        else {
            bail!(
                "the built-in results are for 1 to {MAX_PUBLISHED_COLOURS} colours, not {colours}; \
                 name the directory of a sweep"
            )
        };
        let manifest = serde_json::from_str(manifest).map_err(Error::invalid)?;
        Self::read_csv(format!("the built-in binary-{colours}"), manifest, GzDecoder::new(table))
    }

    /// Loads the built-in results for the number of colours of `rule`.
    pub fn from_published_for(rule: &Rule) -> Result<Self> {
        match rule {
            Rule::Chase(matrix) => Self::from_published(matrix.colours()),
            _ => bail!(
                "the built-in results hold only chase rules, not {rule}; \
                 name the directory of a sweep"
            ),
        }
    }
}
