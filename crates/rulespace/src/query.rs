//! Naming a space of rules.

use rulespace_rules::{Ancestors, BigUint, BondedRule, ChaseRule, Kind};

use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::rule::Rule;

/// Names a space of rules.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query {
    /// The family of the rules.
    pub family: Family,
    /// The number of colours.
    pub colours: Option<usize>,
    /// Allow indifference as well as attraction and repulsion.
    pub ternary: bool,
    /// Draw real-valued matrices. They cannot be counted or listed, so this needs a `sample`.
    pub real: bool,
    /// Keep only symmetric matrices.
    pub symmetric: bool,
    /// Leave out rules with twin colours, which behave as rules with fewer colours.
    pub twin_free: bool,
    /// For bonded rules, the rule whose bond limits every matrix gets.
    pub limits: Option<Rule>,
    /// List only a random sample of the classes.
    pub sample: Option<Sample>,
}

/// Classes drawn uniformly, without repeats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    /// How many.
    pub size: usize,
    /// The same seed draws the same classes.
    pub seed: u64,
}

/// The exact size of a space.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count {
    /// The number of colours, or of a cell's states.
    pub colours: usize,
    /// Rules, each naming of the colours counted separately.
    pub matrices: BigUint,
    /// Rules up to renaming.
    pub classes: BigUint,
}

impl Query {
    /// Every binary chase rule of this many colours.
    pub fn colours(colours: usize) -> Self {
        Self { colours: Some(colours), ..Self::default() }
    }

    pub(crate) fn get_kind(&self) -> Kind {
        if self.ternary { Kind::Ternary } else { Kind::Binary }
    }

    pub(crate) fn get_bond_limits(&self) -> Result<Option<&BondedRule>> {
        match &self.limits {
            Some(Rule::Bonded(rule)) => Ok(Some(rule)),
            Some(rule) => bail!("--limits takes a bonded rule, not {rule}"),
            None => Ok(None),
        }
    }

    /// Draws the sample of real-valued rules, if that is what the query names.
    pub(crate) fn draw_real_rules(&self) -> Result<Option<Vec<Rule>>> {
        if !self.real || !matches!(self.family, Family::Chase | Family::Ecosystem) {
            return Ok(None);
        }
        self.check_flags(&["colours", "real", "symmetric"], "real-valued rules")?;
        let (Some(colours), Some(Sample { size, seed })) = (self.colours, self.sample) else {
            bail!("real-valued rules can only be sampled; give --colours N and --sample K")
        };
        let rules = ChaseRule::sample_real(colours, self.symmetric, size, seed);
        let to_rule = |matrix| match self.family {
            Family::Ecosystem => Ancestors::from_rules(vec![matrix]).map(Rule::Ecosystem),
            _ => Ok(Rule::Chase(matrix)),
        };
        let rules = rules.map_err(Error::invalid)?.into_iter().map(to_rule);
        rules.collect::<Result<_, _>>().map(Some).map_err(Error::invalid)
    }

    /// Rejects any flag that is not in `allowed_flags`, the ones that apply to `space`.
    pub(crate) fn check_flags(&self, allowed_flags: &[&str], space: &str) -> Result<()> {
        let flags = [
            ("colours", self.colours.is_some()),
            ("ternary", self.ternary),
            ("real", self.real),
            ("symmetric", self.symmetric),
            ("twin-free", self.twin_free),
            ("limits", self.limits.is_some()),
        ];
        match flags.into_iter().find(|(flag, is_set)| *is_set && !allowed_flags.contains(flag)) {
            Some((flag, _)) => bail!("--{flag} does not apply to {space}"),
            None => Ok(()),
        }
    }
}
