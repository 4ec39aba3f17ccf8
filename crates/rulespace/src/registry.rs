//! The one place that maps each family to its model, and the public methods that need it.

use std::io::Write;

use rulespace_render::Palette;
use rulespace_sweep::RuleDescriber;

use crate::configuration::{Configuration, convert_rule};
use crate::description::RuleDescription;
use crate::error::{Error, Result};
use crate::family::Family;
use crate::model::{Classify, Enumerate};
use crate::query::{Count, Query};
use crate::rule::Rule;
use crate::settings::Options;
use crate::space::{RuleSpace, to_texts, write_lines};

/// Evaluates `$body` with `$model` as the type that implements `$family`.
#[rustfmt::skip]
macro_rules! with_model {
    ($family:expr, $model:ident => $body:expr) => {{
        use $crate::families::automata::{Automata, Elementary, Life};
        use $crate::families::ecosystem::Ecosystems;
        use $crate::families::particles::{Bonded, Chase, Particles, Soup};
        match $family {
            $crate::family::Family::Chase => { type $model = Particles<Chase>; $body }
            $crate::family::Family::Bonded => { type $model = Particles<Bonded>; $body }
            $crate::family::Family::Soup => { type $model = Particles<Soup>; $body }
            $crate::family::Family::Life => { type $model = Automata<Life>; $body }
            $crate::family::Family::Elementary => { type $model = Automata<Elementary>; $body }
            $crate::family::Family::Ecosystem => { type $model = Ecosystems; $body }
        }
    }};
}
pub(crate) use with_model;

impl Family {
    /// The labels that its runs can get.
    pub fn outcomes(self) -> &'static [&'static str] {
        with_model!(self, M => M::OUTCOMES)
    }

    /// Returns a header, then a row for each rule: the columns of `rules.csv` that need no run.
    pub fn tabulate_rules(
        self,
        rules: impl Iterator<Item = String>,
    ) -> Result<impl Iterator<Item = Result<Vec<String>>>> {
        let table = with_model!(self, M => M::create_rule_table(&[]))?;
        let header = [vec!["rule".into()], table.leading_columns(), table.trailing_columns()];
        let rows = rules.map(move |rule| {
            let facts = table.describe_rule(&rule).map_err(Error::Invalid)?;
            Ok([vec![rule], facts.leading, facts.trailing].concat())
        });
        Ok(std::iter::once(Ok(header.concat())).chain(rows))
    }
}

impl Rule {
    /// Describes the rule as the `show` command does, with terminal colours.
    pub fn describe(&self, palette: Palette) -> Result<RuleDescription> {
        let mut options = Options::default();
        let rule = self.split_suffix(&mut options)?;
        let mut description =
            with_model!(rule.family(), M => M::describe_rule(&convert_rule::<M>(&rule)?, palette));
        description
            .facts
            .extend(options.values.iter().rev().map(|(name, value)| (*name, value.to_string())));
        Ok(description)
    }

    /// The force on each colour from each other, row by row, if the rule has a matrix.
    /// Negative attracts and positive repels.
    pub fn weights(&self) -> Option<Vec<f32>> {
        with_model!(self.family(), M => {
            let defaults = Configuration::<M>::resolve(None, &Options::default()).ok()?;
            Some(M::get_matrix(&convert_rule::<M>(self).ok()?, &defaults.parameters)?.weights)
        })
    }
}

impl Query {
    /// Counts the space, without listing it.
    pub fn count(&self) -> Result<Count> {
        let space = self.create_space()?;
        let (matrices, classes) = (space.count_rules(), space.count_classes());
        Ok(Count { colours: space.get_colour_count(), matrices, classes })
    }

    /// Checks the count against a listing. False means too many to list; a mismatch is an error.
    pub fn verify(&self) -> Result<bool> {
        self.create_space()?.verify_count()
    }

    /// Lists the text of one rule from each class, ascending.
    pub fn list(&self) -> Result<Box<dyn Iterator<Item = String> + Send>> {
        if let Some(rules) = self.draw_real_rules()? {
            return Ok(to_texts(rules));
        }
        let space = self.create_space()?;
        self.sample.map_or_else(|| space.list_classes(), |sample| space.sample_classes(sample))
    }

    /// Writes the same, one rule to a line, and much faster.
    pub fn write_list(&self, output: &mut dyn Write) -> Result<()> {
        if self.sample.is_some() || self.real {
            write_lines(self.list()?, output)
        } else {
            self.create_space()?.write_classes(output)
        }
    }

    fn create_space(&self) -> Result<Box<dyn RuleSpace>> {
        with_model!(self.family, M => M::create_space(self, &[]))
    }
}
