//! Spaces of bonded rules.

use rulespace_rules::{BigUint, BondedRule, BondedSpace, ChaseRule, PermutationGroup, Space};

use super::parameters::Parameters;
use super::space::{check_equal_shares, create_matrix_space, find_share_classes};
use crate::error::{Error, Result, bail};
use crate::query::{Query, Sample};
use crate::space::{RuleSpace, RuleTexts, to_texts};

pub(super) fn create_bonded_space(
    query: &Query,
    grid: &[Parameters],
) -> Result<Box<dyn RuleSpace>> {
    let limits = match (query.get_bond_limits()?, query.sample) {
        (Some(rule), _) => rule.clone(),
        (None, None) => BondedRule::floating_life(),
        (None, Some(_)) => {
            let description = "a sample of whole bonded rules";
            query.check_flags(&["colours", "ternary"], description)?;
            check_equal_shares(grid, description)?;
            let colour_count = query.colours.unwrap_or(3);
            let space = BondedSpace::new(colour_count, query.get_kind()).map_err(Error::invalid)?;
            return Ok(Box::new(AnyLimits { colour_count, space }));
        }
    };
    let renamings = find_limit_renamings(query, &limits, grid)?;
    let matrices = create_matrix_space(query, limits.colours(), Some(renamings))?;
    Ok(Box::new(FixedLimits { matrices, limits }))
}

/// Checks `query` against the bond `limits`, and returns the renamings that preserve them.
pub(super) fn find_limit_renamings(
    query: &Query,
    limits: &BondedRule,
    grid: &[Parameters],
) -> Result<PermutationGroup> {
    query.check_flags(&["colours", "ternary", "symmetric", "limits"], "bonded rules")?;
    let colours = limits.colours();
    if let Some(other) = query.colours.filter(|&other| other != colours) {
        bail!(
            "the bond limits are for {colours} colours, not {other}; add --limits RULE or --sample K"
        );
    }
    grid.iter().try_for_each(|point| point.check_colour_count(colours))?;
    limits.find_symmetry_group(&find_share_classes(grid)?).map_err(Error::invalid)
}

/// Every matrix under one rule's bond limits.
struct FixedLimits {
    limits: BondedRule,
    matrices: Space,
}

impl FixedLimits {
    fn add_limits(&self, matrices: impl Iterator<Item = ChaseRule> + Send + 'static) -> RuleTexts {
        let limits = self.limits.clone();
        to_texts(
            matrices.map(move |matrix| limits.with_matrix(&matrix).expect("the colours agree")),
        )
    }
}

impl RuleSpace for FixedLimits {
    fn get_colour_count(&self) -> usize {
        self.limits.colours()
    }

    fn count_rules(&self) -> BigUint {
        self.matrices.count_matrices()
    }

    fn count_classes(&self) -> BigUint {
        self.matrices.count_classes()
    }

    fn list_classes(&self) -> Result<RuleTexts> {
        Ok(self.add_limits(self.matrices.list_rules().map_err(Error::invalid)?))
    }

    fn sample_classes(&self, Sample { size, seed }: Sample) -> Result<RuleTexts> {
        Ok(self.add_limits(self.matrices.sample_rules(size, seed).map_err(Error::invalid)?))
    }

    fn verify_count(&self) -> Result<bool> {
        RuleSpace::verify_count(&self.matrices)
    }
}

/// Every matrix under every choice of limits. It can only be sampled.
struct AnyLimits {
    colour_count: usize,
    space: BondedSpace,
}

impl RuleSpace for AnyLimits {
    fn get_colour_count(&self) -> usize {
        self.colour_count
    }

    fn count_rules(&self) -> BigUint {
        self.space.count_rules()
    }

    fn count_classes(&self) -> BigUint {
        self.space.count_classes()
    }

    fn list_classes(&self) -> Result<RuleTexts> {
        bail!("whole bonded rules are too many to list; draw some with --sample")
    }

    fn sample_classes(&self, Sample { size, seed }: Sample) -> Result<RuleTexts> {
        self.space.sample_rules(size, seed).map(to_texts).map_err(Error::invalid)
    }
}
