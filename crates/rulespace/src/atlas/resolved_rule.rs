//! What a page shows of a rule under some options, for any family.

use std::ops::RangeInclusive;

use rulespace_core::Dynamics;
use rulespace_render::atlas::{ClipSettings, Matrix};

use crate::configuration::{Configuration, convert_rule};
use crate::error::Result;
use crate::instance::{Instance, create_instance};
use crate::model::{Draw, Enumerate, Model};
use crate::registry::with_model;
use crate::rule::Rule;
use crate::settings::{Options, Settings};

pub(crate) struct ResolvedRule {
    pub settings: Settings,
    pub matrix: Option<Matrix>,
    /// The other rules of its class, unless they are colour permutations of its matrix.
    pub equivalent_rules: Vec<String>,
    pub clip_settings: ClipSettings,
    /// The dynamics versions whose worlds take the steps that this version's do.
    pub motion_versions: RangeInclusive<u32>,
}

impl ResolvedRule {
    pub fn new(rule: &Rule, options: &Options) -> Result<Self> {
        with_model!(rule.family(), M => {
            let rule = convert_rule::<M>(rule)?;
            let Configuration { parameters, settings, .. } =
                Configuration::<M>::resolve(Some(&rule), options)?;
            Ok(Self {
                settings,
                matrix: M::get_matrix(&rule, &parameters),
                equivalent_rules: M::list_equivalent_rules(&rule, &parameters),
                clip_settings: M::get_clip_settings(&parameters),
                motion_versions: M::get_motion_version(&parameters)..=M::DYNAMICS_VERSION,
            })
        })
    }
}

/// Creates the world of a stored run, whose settings a new run might refuse.
pub(crate) fn create_stored_instance(
    rule: &Rule,
    options: &Options,
    seed: u64,
) -> Result<Box<dyn Instance>> {
    with_model!(rule.family(), M => {
        let rule = convert_rule::<M>(rule)?;
        let configuration = Configuration::<M>::resolve(Some(&rule), options)?;
        let state = M::create_state(&rule, &configuration.parameters, seed);
        Ok(create_instance(rule, configuration, state))
    })
}
