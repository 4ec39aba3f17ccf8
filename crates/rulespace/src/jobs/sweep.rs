//! Planning a sweep: every rule, at every point of a grid of settings, with every seed.

use std::collections::BTreeMap;

use rulespace_sweep::{JobKind, JobSpec, Shard, StoppingRule, SweepSpec};

use super::grid::{create_axis, expand_grid, resolve_grid};
use super::job::Job;
use super::plan::Plan;
use super::rules::{RuleSource, Rules};
use crate::configuration::{Configuration, convert_rule, create_layout, format_too_short};
use crate::error::{Error, Result, bail};
use crate::model::FullModel;
use crate::registry::with_model;
use crate::rule::Rule;
use crate::rule_text::SettingColumn;
use crate::settings::{Options, Setting, Settings};

/// With adaptive seeds, a rule stops once one outcome has this many runs more than every other.
const STOPPING_LEAD: u64 = 3;

/// What to sweep.
#[derive(Clone, Debug)]
pub struct Sweep {
    /// Which rules.
    pub rules: Rules,
    /// Settings and thresholds.
    pub options: Options,
    /// Settings and their values; every combination is run. They override `options`.
    pub vary: Vec<(String, Vec<String>)>,
    /// The first seed.
    pub first_seed: u64,
    /// How many seeds each rule gets.
    pub seeds: u64,
    /// Which part of the rules.
    pub shard: Shard,
}

impl Sweep {
    /// These rules with seeds 0 to 7, under the default settings.
    pub fn new(rules: Rules) -> Self {
        let (options, vary) = (Options::default(), Vec::new());
        Self { rules, options, vary, first_seed: 0, seeds: 8, shard: Shard::WHOLE }
    }

    /// Takes settings from the table that the rules came from. A setting that this sweep gives or
    /// varies is left as it is. Any other must have one value in the whole column.
    pub fn apply_columns(&mut self, columns: &[SettingColumn]) -> Result<()> {
        let mut values_by_name = BTreeMap::<_, Vec<String>>::new();
        for (header, values) in columns {
            values_by_name
                .entry(Setting::find(header)?.name)
                .or_default()
                .extend_from_slice(values);
        }
        for (name, values) in values_by_name {
            let is_varied =
                self.vary.iter().any(|axis| Setting::find(&axis.0).is_ok_and(|it| it.name == name));
            if is_varied || self.options.values.contains_key(name) {
                continue;
            }
            let mut values = create_axis(name, &values)
                .map_err(|cause| {
                    let has_comma = values.iter().any(|value| value.contains(','));
                    let hint = if has_comma { "; write numbers with a decimal point" } else { "" };
                    Error::Invalid(format!("the rules' {name} column: {cause}{hint}"))
                })?
                .values;
            values.dedup();
            match &values[..] {
                [] => {}
                [value] => self.options.set(name, value)?,
                _ => bail!(
                    "the rules' {name} column has {} values, but every rule of a sweep runs under the \
                     same settings; add --vary {name}={}, or set {name} to one value",
                    values.len(),
                    values[..values.len().min(20)].join(",")
                ),
            }
        }
        Ok(())
    }

    /// Checks everything that can be checked without running or writing.
    pub fn plan(&self) -> Result<Plan> {
        with_model!(self.rules.find_family()?, M => self.plan_for::<M>(self.seeds, None))
    }

    /// The same with adaptive seeds, in place of [`seeds`](Self::seeds): a rule stops at each
    /// combination of settings once its outcome is settled, or after `max_seeds` runs.
    pub fn plan_adaptive(&self, max_seeds: u64) -> Result<Plan> {
        let stopping = Some(StoppingRule { lead: STOPPING_LEAD, thresholds: None });
        with_model!(self.rules.find_family()?, M => self.plan_for::<M>(max_seeds, stopping))
    }

    fn plan_for<M: FullModel>(
        &self,
        seed_count: u64,
        stopping: Option<StoppingRule>,
    ) -> Result<Plan> {
        let varied = self.vary.iter().map(|(name, values)| create_axis(name, values));
        let mut sweep =
            SweepSpec { varied: varied.collect::<Result<_>>()?, stopping, ..create_layout::<M>() };
        let mut spec = JobSpec {
            family: M::FAMILY.to_string(),
            dynamics_version: M::DYNAMICS_VERSION,
            settings: serde_json::Map::new(),
            first_seed: self.first_seed,
            seed_count,
            shard: self.shard,
            kind: JobKind::Sweep(sweep.clone()),
        };
        spec.validate()?;
        let grid = expand_grid(&self.options, &sweep)?;

        let (mut common, source) = (CommonSettings::default(), &mut None);
        let (rules, selection) = match &self.rules {
            // Defaults follow a rule's largest weight, which differs between these.
            Rules::Space(query) if let Some(rules) = query.draw_real_rules()? => {
                for rule in &rules {
                    common.add_rule::<M>(rule, &grid, &mut None)?;
                }
                RuleSource::from_real_sample(query, &rules)
            }
            Rules::Space(query) => {
                grid.iter().try_for_each(|options| common.add::<M>(None, options).map(drop))?;
                RuleSource::from_space(query, M::create_space(query, &resolve_grid::<M>(&grid)?)?)?
            }
            Rules::List(rules) => {
                let add_rule = |rule| common.add_rule::<M>(rule, &grid, source);
                RuleSource::from_list(rules.iter().map(add_rule).collect::<Result<_>>()?)
            }
        };
        if selection.count == 0 {
            bail!("there are no rules to run");
        }

        let mut settings = common.settings.unwrap_or_default();
        if settings.values.iter().all(|(name, _)| *name != "size") {
            // A stored particle count would scale the sizes, and one side may be a square or a cube.
            let given = &self.options.values;
            settings.values.retain(|(name, _)| *name != "particles" || given.contains_key(name));
            settings.values.extend(given.get("size").map(|size| ("size", size.clone())));
        }
        settings.values.retain(|(name, _)| sweep.varied.iter().all(|axis| axis.name != *name));
        spec.settings = settings.to_json();
        (sweep.rules, sweep.thresholds) = (selection, settings.thresholds);
        spec.kind = JobKind::Sweep(sweep);
        spec.validate()?;
        let job = Job::with_rules(&spec, rules)?;
        Ok(Plan {
            spec,
            job,
            remark: common.required_steps.map(format_too_short),
            search_space: None,
        })
    }
}

/// What all the runs of a sweep have in common.
#[derive(Default)]
struct CommonSettings {
    /// The settings and thresholds that are equal in every run.
    settings: Option<Settings>,
    /// The steps that would give every run a label, if some have too few.
    required_steps: Option<u64>,
}

impl CommonSettings {
    fn add<M: FullModel>(&mut self, rule: Option<&M::Rule>, options: &Options) -> Result<Settings> {
        let configuration = Configuration::<M>::resolve(rule, options)?;
        M::check_start(&configuration.parameters)?;
        self.required_steps = self.required_steps.max(configuration.find_required_steps(0));
        let settings = configuration.settings;
        let common = self.settings.get_or_insert_with(|| settings.clone());
        common.values.retain(|value| settings.values.contains(value));
        common.thresholds.retain(|name, value| settings.thresholds.get(name) == Some(value));
        Ok(settings)
    }

    /// Adds a listed rule at every point, and returns it without its suffix. Suffixes set the world,
    /// so every rule must come to the same size and boundary as the `first`.
    fn add_rule<'a, M: FullModel>(
        &mut self,
        rule: &'a Rule,
        grid: &[Options],
        first: &mut Option<(&'a Rule, Vec<String>)>,
    ) -> Result<Rule> {
        let (typed_rule, mut worlds) = (convert_rule::<M>(rule)?, Vec::new());
        for mut options in grid.iter().cloned() {
            rule.split_suffix(&mut options)?;
            let settings = self.add::<M>(Some(&typed_rule), &options);
            let settings = settings.map_err(|cause| Error::Invalid(format!("{rule}: {cause}")))?;
            worlds.push(settings.format_flags(|name| name == "size" || name == "boundary"));
        }
        let (first_rule, first_worlds) = first.get_or_insert_with(|| (rule, worlds.clone()));
        let is_link = |rule: &Rule| matches!(rule, Rule::HunarLink(_));
        if worlds != *first_worlds || is_link(rule) != is_link(first_rule) {
            bail!("{first_rule} and {rule} ask for different worlds; sweep each alone");
        }
        rule.split_suffix(&mut Options::default())
    }
}
