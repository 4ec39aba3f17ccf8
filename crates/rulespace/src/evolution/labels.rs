//! The class of a genome, and what its rule does in the published census.

use std::sync::OnceLock;

use rulespace_sweep::TAGS_COLUMN;

use crate::find::{MAX_PUBLISHED_COLOURS, RuleIndex};
use crate::rule::Rule;

/// A genome's class, and the labels of that class as a chase rule in the built-in results.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GenomeLabels {
    /// The first rule of its class.
    pub canonical: String,
    /// Empty unless the genome is a binary rule of at most [`MAX_PUBLISHED_COLOURS`] colours.
    pub outcome: String,
    /// The tags, separated by spaces.
    pub behaviours: String,
}

impl GenomeLabels {
    /// Looks up a chase rule. Any other rule has no labels.
    pub fn find(genome: &Rule) -> Self {
        static INDICES: [OnceLock<Option<RuleIndex>>; MAX_PUBLISHED_COLOURS] =
            [const { OnceLock::new() }; _];
        let Rule::Chase(matrix) = genome else { return Self::default() };
        let index = INDICES.get(matrix.colours() - 1).and_then(|index| {
            index.get_or_init(|| RuleIndex::from_published_for(genome).ok()).as_ref()
        });
        let row = index.and_then(|index| Some((index, index.find_rows(genome).ok()?.start)));
        let [outcome, behaviours] = ["outcome", TAGS_COLUMN].map(|name| {
            let cell = row
                .and_then(|(index, row)| Some(index.get_cell(row, index.find_column(name).ok()?)));
            cell.unwrap_or_default().into_owned()
        });
        let canonical = matrix.find_class().map(|class| class.canonical.to_string());
        Self { canonical: canonical.unwrap_or_default(), outcome, behaviours }
    }
}
