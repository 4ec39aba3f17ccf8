//! Every rule of a family of automata, and its row in `rules.csv`.

use rulespace_automata::{ElementaryRule, LifeRule, Rule as CellRule, sample_rules};
use rulespace_rules::BigUint;

use super::parameters::Parameters;
use crate::error::{Error, Result};
use crate::family::Family;
use crate::query::Sample;
use crate::space::{RuleRow, RuleSpace, RuleTable, RuleTexts, to_texts};

pub(super) struct CellSpace {
    family: Family,
    /// Otherwise each rule is a class of its own.
    has_symmetry: bool,
}

impl CellSpace {
    pub fn new(family: Family, grid: &[Parameters]) -> Self {
        Self { family, has_symmetry: grid.iter().all(Parameters::has_class_symmetry) }
    }

    fn iter_all(&self) -> Box<dyn Iterator<Item = CellRule> + Send> {
        match self.family {
            Family::Life => Box::new(LifeRule::iter_all().map(CellRule::Life)),
            _ => Box::new(ElementaryRule::iter_all().map(CellRule::Elementary)),
        }
    }

    fn iter_classes(&self) -> impl Iterator<Item = CellRule> + Send + use<> {
        let has_symmetry = self.has_symmetry;
        self.iter_all().filter(move |&rule| !has_symmetry || find_class(rule).0 == rule)
    }

    pub fn into_rule_table(self) -> RuleTable {
        RuleTable::new([], move |text| {
            let (rule, _) = CellRule::parse(text).map_err(Error::invalid)?;
            let (canonical, size) = if self.has_symmetry { find_class(rule) } else { (rule, 1) };
            let (number, is_symmetric) = match rule {
                CellRule::Life(rule) => (rule.number(), rule.to_inverse() == rule),
                CellRule::Elementary(rule) => (rule.0.into(), rule.to_mirror() == rule),
            };
            let (number, class) = (Some(number.into()), Some((canonical.to_string(), size)));
            Ok(RuleRow { colour_count: 2, number, is_symmetric, class, family_cells: Vec::new() })
        })
    }
}

/// Returns the canonical rule of the class, and the size of the class.
pub(super) fn find_class(rule: CellRule) -> (CellRule, u128) {
    match rule {
        CellRule::Life(rule) => {
            (CellRule::Life(rule.to_canonical()), rule.compute_class_size().into())
        }
        CellRule::Elementary(rule) => {
            (CellRule::Elementary(rule.to_canonical()), rule.compute_class_size().into())
        }
    }
}

/// Lists the rule as it is, mirrored, inverted, and both. A Life-like rule is its own mirror image.
pub(super) fn list_images(rule: CellRule) -> [CellRule; 4] {
    match rule {
        CellRule::Life(rule) => {
            [rule, rule, rule.to_inverse(), rule.to_inverse()].map(CellRule::Life)
        }
        CellRule::Elementary(rule) => rule.get_equivalent_rules().map(CellRule::Elementary),
    }
}

impl RuleSpace for CellSpace {
    fn get_colour_count(&self) -> usize {
        2
    }

    fn count_rules(&self) -> BigUint {
        self.iter_all().count().into()
    }

    /// By Burnside's lemma: the mean number of rules that a symmetry fixes.
    fn count_classes(&self) -> BigUint {
        let count_fixed =
            |rule| list_images(rule).into_iter().filter(|&image| image == rule).count();
        match self.has_symmetry {
            true => (self.iter_all().map(count_fixed).sum::<usize>() / 4).into(),
            false => self.count_rules(),
        }
    }

    fn list_classes(&self) -> Result<RuleTexts> {
        Ok(to_texts(self.iter_classes()))
    }

    fn sample_classes(&self, Sample { size, seed }: Sample) -> Result<RuleTexts> {
        sample_rules(self.iter_classes(), size, seed).map(to_texts).map_err(Error::invalid)
    }
}
