//! The space of sole ancestors, and the description of any ancestors.

use rulespace_render::Palette;
use rulespace_rules::{Ancestors, BigUint, ChaseRule};

use crate::description::{RuleDescription, join_words};
use crate::error::{Error, Result};
use crate::families::particles::{Chase, Particles};
use crate::model::Enumerate;
use crate::query::{Query, Sample};
use crate::space::{RuleRow, RuleSpace, RuleTable, RuleTexts, to_cell};

/// Each rule of a space of chase rules, as the sole ancestor.
struct AncestorSpace(Box<dyn RuleSpace>);

pub(super) fn create_space(query: &Query) -> Result<Box<dyn RuleSpace>> {
    let space = Particles::<Chase>::create_space(query, &[])?;
    Ancestors::from_random(space.get_colour_count(), query.get_kind()).map_err(Error::invalid)?;
    Ok(Box::new(AncestorSpace(space)))
}

fn add_prefixes(rules: RuleTexts) -> RuleTexts {
    Box::new(rules.map(|rule| format!("{}{rule}", Ancestors::PREFIX)))
}

impl RuleSpace for AncestorSpace {
    fn get_colour_count(&self) -> usize {
        self.0.get_colour_count()
    }

    fn count_rules(&self) -> BigUint {
        self.0.count_rules()
    }

    fn count_classes(&self) -> BigUint {
        self.0.count_classes()
    }

    fn list_classes(&self) -> Result<RuleTexts> {
        self.0.list_classes().map(add_prefixes)
    }

    fn sample_classes(&self, sample: Sample) -> Result<RuleTexts> {
        self.0.sample_classes(sample).map(add_prefixes)
    }

    fn verify_count(&self) -> Result<bool> {
        self.0.verify_count()
    }
}

/// Only a sole ancestor has a number and a class.
pub(super) fn create_rule_table() -> RuleTable {
    RuleTable::new(["ancestors", "first_ancestor"], |text| {
        let ancestors: Ancestors = text.parse().map_err(Error::invalid)?;
        let rules = ancestors.rules();
        let sole = rules.first().filter(|_| rules.len() == 1);
        let class = sole.and_then(|rule| rule.find_class().ok());
        Ok(RuleRow {
            colour_count: ancestors.colours(),
            number: sole.and_then(ChaseRule::to_number),
            is_symmetric: !rules.is_empty() && rules.iter().all(ChaseRule::is_symmetric),
            class: class.map(|it| (format!("{}{}", Ancestors::PREFIX, it.canonical), it.size)),
            family_cells: vec![rules.len().to_string(), to_cell(rules.first())],
        })
    })
}

pub(super) fn describe_ancestors(ancestors: &Ancestors, palette: Palette) -> RuleDescription {
    let (mut description, founders) = match ancestors.rules() {
        [] => {
            let (colours, kind) = (ancestors.colours(), ancestors.kind());
            (RuleDescription::default(), format!("random {colours}-colour {kind} rules"))
        }
        [rule] => (Particles::<Chase>::describe_rule(rule, palette), rule.to_string()),
        rules => {
            let names = join_words(rules.iter().map(ToString::to_string), "and");
            (RuleDescription::default(), format!("{names}, in equal shares"))
        }
    };
    description
        .paragraphs
        .insert(0, format!("An ecosystem whose founders' genomes are {founders}."));
    description.facts = vec![("rule", ancestors.to_string())];
    description
}
