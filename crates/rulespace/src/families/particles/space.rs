//! Spaces of attraction matrices, and the renamings under which a sweep's worlds are equivalent.

use std::io::Write;

use rulespace_rules::{BigUint, Filters, PermutationGroup, Space, Verification};

use super::parameters::Parameters;
use crate::error::{Error, Result, bail};
use crate::query::{Query, Sample};
use crate::space::{RuleSpace, RuleTexts, to_texts};

/// Returns for each colour the first colour that has the same share at every point of `grid`.
/// It is empty if shares are equal.
pub(super) fn find_share_classes(grid: &[Parameters]) -> Result<Vec<f64>> {
    let mut unequal: Vec<_> = grid.iter().filter_map(Parameters::get_unequal_shares).collect();
    unequal.dedup();
    let Some(colour_count) = unequal.first().map(|shares| shares.len()) else {
        return Ok(Vec::new());
    };
    grid.iter().try_for_each(|point| point.check_colour_count(colour_count))?;
    let are_equal = |a: usize, b: usize| unequal.iter().all(|shares| shares[a] == shares[b]);
    Ok((0..colour_count).map(|a| (0..a).find(|&b| are_equal(a, b)).unwrap_or(a) as f64).collect())
}

/// Returns the renamings that preserve the colours' shares and radii at every point of `grid`, or
/// `None` if no point tells colours apart.
pub(super) fn find_renamings(grid: &[Parameters]) -> Result<Option<PermutationGroup>> {
    let classes = find_share_classes(grid)?;
    let radii = grid.iter().flat_map(|point| point.physics.law.list_pair_values());
    let mut radii: Vec<_> = radii.map(|(_, values)| values).collect();
    radii.retain(|values| values.count_colours().is_some());
    radii.dedup();
    let colour_count = radii.first().and_then(|it| it.count_colours()).unwrap_or(classes.len());
    if colour_count == 0 {
        return Ok(None);
    }
    grid.iter().try_for_each(|point| point.check_colour_count(colour_count))?;
    let describe_pair = |row: usize, column| {
        (classes.get(row), radii.iter().map(|values| values.get(row, column)).collect::<Vec<_>>())
    };
    PermutationGroup::from_invariant(colour_count, describe_pair).map(Some).map_err(Error::invalid)
}

/// Returns the matrices that `query` names, in classes under `renamings` or else under all.
pub(super) fn create_matrix_space(
    query: &Query,
    colour_count: usize,
    renamings: Option<PermutationGroup>,
) -> Result<Space> {
    let filters = Filters { symmetric: query.symmetric, twin_free: query.twin_free };
    match renamings {
        Some(renamings) => Space::with_group(renamings, query.get_kind(), filters),
        None => Space::new(colour_count, query.get_kind(), filters),
    }
    .map_err(Error::invalid)
}

/// Rejects unequal shares for a `space` whose classes hold only under equal ones.
pub(super) fn check_equal_shares(grid: &[Parameters], space: &str) -> Result<()> {
    if grid.iter().any(|point| point.get_unequal_shares().is_some()) {
        bail!(
            "{space} stands for its classes only under equal shares; name the rules with --rules"
        );
    }
    Ok(())
}

impl RuleSpace for Space {
    fn get_colour_count(&self) -> usize {
        self.colours()
    }

    fn count_rules(&self) -> BigUint {
        self.count_matrices()
    }

    fn count_classes(&self) -> BigUint {
        Space::count_classes(self)
    }

    fn list_classes(&self) -> Result<RuleTexts> {
        self.list_rules().map(to_texts).map_err(Error::invalid)
    }

    fn write_classes(&self, output: &mut dyn Write) -> Result<()> {
        Ok(self.list_rules().map_err(Error::invalid)?.write_to(output)?)
    }

    fn sample_classes(&self, Sample { size, seed }: Sample) -> Result<RuleTexts> {
        self.sample_rules(size, seed).map(to_texts).map_err(Error::invalid)
    }

    fn verify_count(&self) -> Result<bool> {
        Ok(Space::verify_count(self).map_err(Error::invalid)? == Verification::Agrees)
    }
}
