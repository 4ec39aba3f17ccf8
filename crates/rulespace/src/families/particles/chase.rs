//! The chase family.

use std::slice;

use rulespace_particles::{Particle, Physics, Weights, World};
use rulespace_render::Palette;
use rulespace_render::atlas::Matrix;
use rulespace_rules::ChaseRule;
use rulespace_search::SearchSpace;

use super::family::ParticleFamily;
use super::matrix::{GRAPH_COLUMNS, create_atlas_matrix, describe_matrix, format_graph_cells};
use super::model::Particles;
use super::parameters::Parameters;
use super::search_space::create_chase_search_space;
use super::space::{create_matrix_space, find_renamings};
use crate::configuration::convert_rule;
use crate::description::RuleDescription;
use crate::error::{Result, bail};
use crate::family::Family;
use crate::model::CountSpecies;
use crate::query::Query;
use crate::rule::Rule;
use crate::space::{RuleRow, RuleSpace, RuleTable};

pub(crate) struct Chase;

impl CountSpecies for Particles<Chase> {}

impl ParticleFamily for Chase {
    type Rule = ChaseRule;

    const FAMILY: Family = Family::Chase;
    const RUNS_ON_GPU: bool = true;

    fn get_defaults() -> Parameters {
        Parameters::new(Physics::default(), 200, None)
    }

    fn convert_rule(rule: &Rule) -> Option<ChaseRule> {
        match rule {
            Rule::Chase(rule) => Some(rule.clone()),
            Rule::HunarLink(link) => Some(link.matrix().clone()),
            _ => None,
        }
    }

    fn count_colours(rule: &ChaseRule) -> usize {
        rule.colours()
    }

    fn get_max_weight(rule: &ChaseRule) -> f64 {
        convert_weights(rule).get_max_magnitude().into()
    }

    fn create_world(rule: &ChaseRule, parameters: &Parameters, particles: &[Particle]) -> World {
        World::new(&parameters.physics, &convert_weights(rule), particles)
    }

    fn create_3d_world(
        rule: &ChaseRule,
        physics: &Physics<3>,
        particles: &[Particle<3>],
    ) -> World<3> {
        World::new(physics, &convert_weights(rule), particles)
    }

    fn create_space(query: &Query, grid: &[Parameters]) -> Result<Box<dyn RuleSpace>> {
        query.check_flags(&["colours", "ternary", "symmetric", "twin-free"], "chase rules")?;
        let Some(colours) = query.colours else { bail!("say how many colours, as in --colours 3") };
        grid.iter().try_for_each(|point| point.check_colour_count(colours))?;
        Ok(Box::new(create_matrix_space(query, colours, find_renamings(grid)?)?))
    }

    fn create_search_space(query: &Query, parameters: &Parameters) -> Result<Box<dyn SearchSpace>> {
        create_chase_search_space(query, parameters)
    }

    fn create_rule_table(grid: &[Parameters]) -> Result<RuleTable> {
        let renamings = find_renamings(grid)?;
        Ok(RuleTable::new(GRAPH_COLUMNS, move |text| {
            let rule = convert_rule::<Particles<Self>>(&text.parse()?)?;
            let class =
                renamings.as_ref().map_or_else(|| rule.find_class(), |some| some.find_class(&rule));
            Ok(RuleRow {
                colour_count: rule.colours(),
                number: rule.to_number(),
                is_symmetric: rule.is_symmetric(),
                // A class that is too costly to find leaves its two cells empty.
                class: class.ok().map(|class| (class.canonical.to_string(), class.size)),
                family_cells: format_graph_cells(&rule).into(),
            })
        }))
    }

    fn describe_rule(rule: &ChaseRule, palette: Palette) -> RuleDescription {
        describe_matrix(rule, palette).with_identity(
            (rule, None),
            rule.find_class(),
            rule.to_link(),
        )
    }

    fn get_matrix(rule: &ChaseRule, parameters: &Parameters) -> Option<Matrix> {
        let has_all_renamings = matches!(find_renamings(slice::from_ref(parameters)), Ok(None));
        Some(create_atlas_matrix(rule, has_all_renamings))
    }
}

fn convert_weights(rule: &ChaseRule) -> Weights {
    Weights::from_fn(rule.colours(), |row, column| rule.weight(row, column))
}
