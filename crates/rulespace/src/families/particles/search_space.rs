//! Chase and bonded rules as the genomes of a search.

use std::slice;

use rulespace_rules::{BondedRule, ChaseRule, Kind, PermutationGroup};
use rulespace_search::{Channel, Layout, SearchSpace, Shape};

use super::bonded_space::find_limit_renamings;
use super::parameters::Parameters;
use super::space::{check_equal_shares, find_renamings};
use crate::error::{Error, Result, bail};
use crate::query::Query;

/// A bond limit is from 0 to 3.
const LIMIT_CHANNEL: Channel = Channel { level_count: Some(4), shape: Shape::Full };

/// A space whose rules `format_rule` makes from the genome's weights and the rest of the genome.
struct MatrixSpace<F> {
    layout: Layout,
    kind: Kind,
    format_rule: F,
}

impl<F: Fn(ChaseRule, &[f32]) -> Option<String> + Send + Sync> SearchSpace for MatrixSpace<F> {
    fn get_layout(&self) -> &Layout {
        &self.layout
    }

    fn format_rule(&self, genome: &[f32]) -> Option<String> {
        let (weights, rest) = genome.split_at(self.layout.get_matrix_size());
        let matrix = ChaseRule::from_weights(self.layout.colour_count, weights).ok()?;
        (self.format_rule)(matrix.convert_kind(self.kind).ok()?, rest)
    }
}

fn create_space(
    query: &Query,
    colour_count: usize,
    other_channels: &[Channel],
    format_rule: impl Fn(ChaseRule, &[f32]) -> Option<String> + Send + Sync + 'static,
) -> Box<dyn SearchSpace> {
    let kind = if query.real { Kind::Real } else { query.get_kind() };
    let weights = Channel {
        level_count: kind.get_digit_weights().ok().map(|weights| weights.len() as u8),
        shape: if query.symmetric { Shape::Symmetric } else { Shape::Full },
    };
    let layout = Layout { colour_count, channels: [&[weights], other_channels].concat() };
    Box::new(MatrixSpace { layout, kind, format_rule })
}

pub(super) fn create_chase_search_space(
    query: &Query,
    parameters: &Parameters,
) -> Result<Box<dyn SearchSpace>> {
    match query.real {
        true => query.check_flags(&["colours", "real", "symmetric"], "real-valued rules")?,
        false => {
            query.check_flags(&["colours", "ternary", "symmetric", "twin-free"], "chase rules")?
        }
    }
    let Some(colours) = query.colours else { bail!("say how many colours, as in --colours 6") };
    let all = PermutationGroup::all(colours).map_err(Error::invalid)?;
    parameters.check_colour_count(colours)?;
    let (renamings, is_twin_free) =
        (find_renamings(slice::from_ref(parameters))?.unwrap_or(all), query.twin_free);
    Ok(create_space(query, colours, &[], move |rule, _| {
        let rule = Some(rule).filter(|rule| !is_twin_free || rule.find_twins().is_empty())?;
        Some(renamings.find_class(&rule).ok()?.canonical.to_string())
    }))
}

/// Searches the matrices under `query.limits`, or without it the bond limits too.
pub(super) fn create_bonded_search_space(
    query: &Query,
    parameters: &Parameters,
) -> Result<Box<dyn SearchSpace>> {
    let grid = slice::from_ref(parameters);
    if let Some(limits) = query.get_bond_limits()? {
        let (renamings, limits) = (find_limit_renamings(query, limits, grid)?, limits.clone());
        return Ok(create_space(query, limits.colours(), &[], move |matrix, _| {
            let matrix = renamings.find_class(&matrix).ok()?.canonical;
            Some(limits.with_matrix(&matrix).ok()?.to_string())
        }));
    }
    let description = "a search of whole bonded rules";
    query.check_flags(&["colours", "ternary", "symmetric"], description)?;
    check_equal_shares(grid, description)?;
    let colours = query.colours.unwrap_or(3);
    rulespace_rules::BondedSpace::new(colours, query.get_kind()).map_err(Error::invalid)?;
    parameters.check_colour_count(colours)?;
    let channels = [LIMIT_CHANNEL, Channel { shape: Shape::Diagonal, ..LIMIT_CHANNEL }];
    Ok(create_space(query, colours, &channels, move |matrix, genes| {
        let levels = Vec::from_iter(genes.iter().map(|&gene| LIMIT_CHANNEL.get_level(gene)));
        let (pair_limits, diagonal) = levels.split_at(colours * colours);
        let limits = Vec::from_iter(diagonal.iter().copied().step_by(colours + 1));
        let rule = BondedRule::new(&matrix, &limits, pair_limits).ok()?;
        Some(rule.find_class().ok()?.canonical.to_string())
    }))
}
