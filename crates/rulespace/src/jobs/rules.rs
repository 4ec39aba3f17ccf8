//! Which rules a sweep runs.

use rulespace_sweep::RuleSelection;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::error::{Result, bail};
use crate::family::Family;
use crate::query::Query;
use crate::rule::Rule;
use crate::space::RuleSpace;

/// The rules of a sweep.
#[derive(Clone, Debug)]
pub enum Rules {
    /// One rule from each class of a space, or of a sample of it.
    Space(Query),
    /// These rules as they are, in ascending order and each once.
    List(Vec<Rule>),
}

impl Rules {
    pub(super) fn find_family(&self) -> Result<Family> {
        let rules = match self {
            Self::Space(query) => return Ok(query.family),
            Self::List(rules) => rules,
        };
        let Some(first) = rules.first() else { bail!("there are no rules to run") };
        match rules.iter().find(|rule| rule.family() != first.family()) {
            Some(other) => bail!("{first} and {other} are of two families; sweep each alone"),
            None => Ok(first.family()),
        }
    }
}

/// Rule texts that can be listed more than once: those of a whole space, or else `texts`.
#[derive(Default)]
pub(super) struct RuleSource {
    space: Option<Box<dyn RuleSpace>>,
    texts: Vec<String>,
}

impl RuleSource {
    /// Selects the rules of `query` from its `space`, and says how the manifest names them.
    pub fn from_space(query: &Query, space: Box<dyn RuleSpace>) -> Result<(Self, RuleSelection)> {
        let (selection, sample) = (describe_query(query), query.sample);
        let Some(sample) = sample else {
            drop(space.list_classes()?);
            let Ok(count) = u64::try_from(space.count_classes()) else {
                bail!("there are too many rules to run; draw some with --sample")
            };
            let source = Self { space: Some(space), texts: Vec::new() };
            return Ok((source, RuleSelection { selection, count, sampled_from: None }));
        };
        let texts: Vec<String> = space.sample_classes(sample)?.collect();
        let (count, sampled_from) = (texts.len() as u64, Some(space.format_population_size()));
        Ok((Self { space: None, texts }, RuleSelection { selection, count, sampled_from }))
    }

    /// The same for the real-valued `rules` that `query` drew.
    pub fn from_real_sample(query: &Query, rules: &[Rule]) -> (Self, RuleSelection) {
        let (selection, count) = (describe_query(query), rules.len() as u64);
        let texts = rules.iter().map(ToString::to_string).collect();
        let sampled_from = Some("all".into());
        (Self { space: None, texts }, RuleSelection { selection, count, sampled_from })
    }

    /// The same for a list, which it sorts and deduplicates.
    pub fn from_list(mut rules: Vec<Rule>) -> (Self, RuleSelection) {
        rules.sort_unstable();
        rules.dedup();
        let texts: Vec<String> = rules.iter().map(ToString::to_string).collect();
        let hash = texts
            .iter()
            .fold(Sha256::new(), |hash, text| hash.chain_update(text).chain_update("\n"));
        let selection = json!({ "list_sha256": hex::encode(hash.finalize()) });
        let count = texts.len() as u64;
        (Self { space: None, texts }, RuleSelection { selection, count, sampled_from: None })
    }

    /// A space was listed once when it was selected, so listing it again does not fail.
    pub fn list(&self) -> Box<dyn Iterator<Item = String> + Send + '_> {
        let classes = self.space.iter().flat_map(|space| space.list_classes()).flatten();
        Box::new(classes.chain(self.texts.iter().cloned()))
    }
}

/// Returns the keys by which a manifest names the rules of `query`.
pub(super) fn describe_query(query: &Query) -> serde_json::Value {
    let Query { colours, ternary, symmetric, twin_free, .. } = query;
    let mut selection = json!({
        "colours": colours, "ternary": ternary, "symmetric": symmetric, "twin_free": twin_free,
    });
    if query.real {
        selection["real"] = true.into();
    }
    if let Some(limits) = &query.limits {
        selection["limits"] = limits.to_string().into();
    }
    if let Some(sample) = query.sample {
        selection["sample"] = sample.size.into();
        selection["sample_seed"] = sample.seed.into();
    }
    selection
}
