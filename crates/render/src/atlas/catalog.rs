//! What a page knows of the results before it lists any entry.

use serde::Serialize;
use serde_json::{Value, json};

use crate::palette::BOND_COLOUR;
use crate::{MAX_COLOURS, Palette, Rgb, get_outcome_colour};

/// The heading, the totals and the columns. Its strings are never interpreted as markup.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// The heading, such as the name of the results directory.
    pub title: String,
    /// Whether the entries are the species of a census, and not rules.
    pub field_guide: bool,
    /// Each fixed setting's name and value.
    pub settings: Vec<(String, String)>,
    /// Sentences shown under the heading.
    pub notes: Vec<String>,
    /// True if the results were made under another dynamics version, so that the pictures are not
    /// the recorded runs.
    pub other_dynamics: bool,
    /// The colours of the pictures.
    pub palette: Palette,
    /// The names of the outcomes.
    pub outcomes: Vec<String>,
    /// The names of the tags.
    pub tags: Vec<String>,
    /// The names of the settings that vary between entries.
    pub varied: Vec<String>,
    /// The totals at each combination of those settings.
    pub totals: Vec<Totals>,
    /// The names of the numbers to sort and plot by. The plot opens on the first two.
    pub measurements: Vec<String>,
    /// How many of those, from the first, are means over seeds.
    pub mean_count: usize,
    /// The name of each share of a run, and the outcome whose colour it takes.
    pub shares: Vec<(String, String)>,
}

/// Counts of all the results, listed or not, at one combination of the varied settings.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Totals {
    /// A value for each of [`Catalog::varied`].
    pub varied: Vec<String>,
    /// A count for each of [`Catalog::outcomes`]. Missing counts at the end are 0.
    pub outcomes: Vec<u64>,
    /// A count for each of [`Catalog::tags`].
    pub tags: Vec<u64>,
}

impl Catalog {
    /// Counts one entry in the totals at `point_index`, and returns the index of its `outcome`,
    /// which is added if it is new.
    pub fn count_entry<'a>(
        &mut self,
        point_index: usize,
        outcome: &str,
        tags: impl Iterator<Item = &'a str>,
    ) -> usize {
        let index = self.find_outcome(outcome).unwrap_or_else(|| {
            self.outcomes.push(outcome.into());
            self.outcomes.len() - 1
        });
        let totals = &mut self.totals[point_index];
        totals.outcomes.resize(self.outcomes.len(), 0);
        totals.outcomes[index] += 1;
        totals.tags.resize(self.tags.len(), 0);
        for index in tags.filter_map(|tag| self.tags.iter().position(|name| name == tag)) {
            totals.tags[index] += 1;
        }
        index
    }

    /// Returns the index of `outcome` in [`Self::outcomes`].
    pub fn find_outcome(&self, outcome: &str) -> Option<usize> {
        self.outcomes.iter().position(|name| name == outcome)
    }

    /// Returns each outcome's total over every combination of the varied settings.
    pub fn sum_outcome_totals(&self) -> Vec<u64> {
        let sum = |index| self.totals.iter().filter_map(|it| it.outcomes.get(index)).sum();
        (0..self.outcomes.len()).map(sum).collect()
    }

    /// Returns the `Catalog` of `assets/types.d.ts`.
    pub fn to_json(&self) -> Value {
        let palette = self.palette;
        let to_json = |name: &str, rgb: Rgb| json!({ "name": name, "rgb": rgb });
        let colours = (0..MAX_COLOURS)
            .map(|index| to_json(palette.get_colour_name(index), palette.get_colour(index)));
        let outcomes = self.outcomes.iter().map(|name| to_json(name, self.choose_colour(name)));
        let shares =
            self.shares.iter().map(|(name, outcome)| to_json(name, self.choose_colour(outcome)));
        json!({
            "title": self.title,
            "isFieldGuide": self.field_guide,
            "settings": self.settings,
            "notes": self.notes,
            "hasOtherDynamics": self.other_dynamics,
            "palette": {
                "background": palette.get_background(),
                "bond": BOND_COLOUR,
                "colours": Value::from_iter(colours),
            },
            "outcomes": Value::from_iter(outcomes),
            "tags": self.tags,
            "varied": self.varied,
            "totals": self.totals,
            "measurements": self.measurements,
            "meanCount": self.mean_count,
            "shares": Value::from_iter(shares),
        })
    }

    /// An outcome with no colour of its own takes one of the palette's, counting from the end.
    fn choose_colour(&self, outcome: &str) -> Rgb {
        get_outcome_colour(outcome).unwrap_or_else(|| {
            let index = self.find_outcome(outcome).unwrap_or(0);
            self.palette.get_colour(MAX_COLOURS - 1 - index % MAX_COLOURS)
        })
    }
}
