//! What distinguishes one family of particle rules from the others.

use rulespace_core::CpuStepper;
use rulespace_particles::{Particle, Physics, World};
use rulespace_render::Palette;
use rulespace_render::atlas::Matrix;
use rulespace_search::SearchSpace;

use super::parameters::Parameters;
use crate::description::RuleDescription;
use crate::error::Result;
use crate::family::Family;
use crate::query::Query;
use crate::rule::Rule;
use crate::space::{RuleSpace, RuleTable, report_unsearchable};

/// The methods are those of the [model traits](crate::model), where they have the same name.
pub(crate) trait ParticleFamily: 'static {
    type Rule: Send + Sync;

    const FAMILY: Family;
    /// The measurements that follow those of motion.
    const EXTRA_COLUMNS: &[&str] = &[];
    const RUNS_ON_GPU: bool = false;

    fn get_defaults() -> Parameters;

    fn convert_rule(rule: &Rule) -> Option<Self::Rule>;

    fn count_colours(rule: &Self::Rule) -> usize;

    /// Returns the largest magnitude among the rule's weights.
    fn get_max_weight(_: &Self::Rule) -> f64 {
        1.0
    }

    /// Creates a world with no bonds.
    fn create_world(rule: &Self::Rule, parameters: &Parameters, particles: &[Particle]) -> World;

    /// The same in 3-D, which the settings allow only for chase rules.
    fn create_3d_world(_: &Self::Rule, _: &Physics<3>, _: &[Particle<3>]) -> World<3> {
        unreachable!("{} rules have only 2 dimensions", Self::FAMILY)
    }

    /// Returns the values of [`Self::EXTRA_COLUMNS`], given the final state.
    fn measure_extra_columns(
        _: &mut World,
        _: &Self::Rule,
        _: &Parameters,
        _: &mut CpuStepper,
    ) -> Result<Vec<Option<f64>>> {
        Ok(Vec::new())
    }

    fn create_space(query: &Query, grid: &[Parameters]) -> Result<Box<dyn RuleSpace>>;

    fn create_search_space(_: &Query, _: &Parameters) -> Result<Box<dyn SearchSpace>> {
        Err(report_unsearchable(Self::FAMILY))
    }

    fn create_rule_table(grid: &[Parameters]) -> Result<RuleTable>;

    fn describe_rule(rule: &Self::Rule, palette: Palette) -> RuleDescription;

    fn get_matrix(_: &Self::Rule, _: &Parameters) -> Option<Matrix> {
        None
    }
}
