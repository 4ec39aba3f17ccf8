//! Planning a census: which species one rule's worlds hold, and how many of each.

use rulespace_sweep::{CensusSpec, JobKind, JobSpec, Shard};

use super::job::Job;
use super::plan::Plan;
use crate::configuration::{Configuration, convert_rule};
use crate::error::Result;
use crate::model::FullModel;
use crate::registry::with_model;
use crate::rule::Rule;
use crate::settings::{Options, Role};
use crate::space::to_strings;

/// What to count.
#[derive(Clone, Debug)]
pub struct Census {
    /// The rule.
    pub rule: Rule,
    /// Its settings.
    pub options: Options,
    /// The seed of the first world.
    pub first_seed: u64,
    /// How many worlds to search.
    pub worlds: u64,
    /// Which part of the worlds.
    pub shard: Shard,
}

impl Census {
    /// This many worlds from seed 0, under the default settings.
    pub fn new(rule: Rule, worlds: u64) -> Self {
        Self { rule, options: Options::default(), first_seed: 0, worlds, shard: Shard::WHOLE }
    }

    /// Checks everything that can be checked without running or writing.
    pub fn plan(&self) -> Result<Plan> {
        with_model!(self.rule.family(), M => self.plan_for::<M>())
    }

    fn plan_for<M: FullModel>(&self) -> Result<Plan> {
        // A census measures no motion, so those settings neither reach its files nor block a resume.
        let mut options = self.options.clone().without(Role::Measurement);
        let rule = self.rule.split_suffix(&mut options)?;
        let (options, typed_rule) =
            (M::get_census_defaults().overridden_by(&options), convert_rule::<M>(&rule)?);
        let Configuration { parameters, mut settings, .. } =
            Configuration::<M>::resolve(Some(&typed_rule), &options)?;
        M::check_start(&parameters)?;
        let model = M::create_census(typed_rule, parameters, &settings)?;
        settings.values.retain(|(name, _)| !Role::Measurement.includes(name));
        let note_columns = to_strings(M::NOTE_COLUMNS.iter().copied());
        let spec = JobSpec {
            family: M::FAMILY.to_string(),
            dynamics_version: *model.valid_dynamics_versions().end(),
            settings: settings.to_json(),
            first_seed: self.first_seed,
            seed_count: self.worlds,
            shard: self.shard,
            kind: JobKind::Census(CensusSpec { rule: rule.to_string(), note_columns }),
        };
        spec.validate()?;
        Ok(Plan { spec, job: Job::Census(model), remark: None, search_space: None })
    }
}
