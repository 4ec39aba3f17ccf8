//! The specification of a job: everything that determines the bytes of its tables.

use std::collections::{BTreeMap, HashSet};
use std::num::NonZeroU64;
use std::ops::Range;

use rulespace_search::{MAX_EVALUATIONS, SearchParameters};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, Result, bail};
use crate::model::{Outcome, RunResult};
use crate::number::parse_number;
use crate::shard::{Seeds, Shard};
use crate::table::encode_row;

/// The maximum number of seeds for each rule.
pub const MAX_SEEDS: u64 = 1_000_000_000;
/// The highest limit on adaptive seeds. A count of runs must fit a `u16`.
pub const MAX_ADAPTIVE_SEEDS: u64 = 10_000;
/// The maximum number of points in a grid of varied settings.
pub const MAX_POINTS: usize = 100_000;

pub const RUNS: &str = "runs.csv";
pub const RULES: &str = "rules.csv";
pub const SUMMARY: &str = "summary.csv";
pub const WORLDS: &str = "worlds.csv";
pub const SPECIES: &str = "species.csv";
pub const GROWTH: &str = "growth.csv";
pub const ELITES: &str = "elites.csv";
/// The last column of a search's `runs.csv`.
pub const ROLE_COLUMN: &str = "role";
/// The column of `runs.csv` and `rules.csv` that holds tags, separated by spaces.
pub const TAGS_COLUMN: &str = "behaviours";
/// The index of `seed` in `runs.csv`.
pub const SEED_COLUMN: usize = 1;
/// The index of `outcome` in `runs.csv`. The other label columns follow it, then the measurements.
pub const OUTCOME_COLUMN: usize = 2;

/// A job, as its manifest records it. Thread counts, paths and timings do not belong here.
#[derive(Clone, Debug, PartialEq)]
pub struct JobSpec {
    /// The family of models.
    pub family: String,
    /// Changes whenever the same rule, seed and settings would give another row.
    pub dynamics_version: u32,
    /// The settings that all trials share.
    pub settings: Map<String, Value>,
    /// The first seed.
    pub first_seed: u64,
    /// The number of seeds for each rule at each grid point, or their maximum under a
    /// [`StoppingRule`]; in a census or a search, the number of worlds.
    pub seed_count: u64,
    /// The part of the job to run.
    pub shard: Shard,
    /// The kind of job, with the fields that only that kind has.
    pub kind: JobKind,
}

/// The kind of a job.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a job has one specification")]
pub enum JobKind {
    /// Runs and labels worlds: every rule at every grid point with every seed, sharded by rule, or
    /// else those that a [search](SweepSpec::search) chooses.
    Sweep(SweepSpec),
    /// Counts the species in the worlds of one rule. It is sharded by seed.
    Census(CensusSpec),
}

/// The fields of a sweep.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SweepSpec {
    /// The rules.
    pub rules: RuleSelection,
    /// The thresholds that turn measurements into an outcome.
    pub thresholds: Map<String, Value>,
    /// The axes of the grid. With none, the grid is one point.
    pub varied: Vec<GridAxis>,
    /// When a rule needs no more seeds. Without one, every rule gets them all.
    pub stopping: Option<StoppingRule>,
    /// The model's outcomes.
    pub outcomes: Vec<String>,
    /// In a tie the earliest of these wins, and otherwise the earliest of `outcomes`.
    pub tie_order: Vec<String>,
    /// Columns that group the outcomes into coarser classes: each one's cell for each outcome.
    pub groupings: BTreeMap<String, Vec<String>>,
    /// The tags that a run can have beside its outcome. With none, the tables have no column for them.
    pub tags: Vec<String>,
    /// The measurement columns.
    pub measurements: Vec<String>,
    /// Set if the last of `measurements` are computed by the user's functions.
    pub user_columns: Option<UserColumns>,
    /// Set if a search chooses the rules. Each of its worlds has a seed of its own.
    pub search: Option<SearchParameters>,
}

/// What identifies the columns that the user's functions compute from a run's snapshots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserColumns {
    /// The steps between snapshots, if given.
    pub every: Option<NonZeroU64>,
    /// The maximum number of snapshots, if given.
    pub frames: Option<NonZeroU64>,
    /// For each column, a hash of its cells in a few fixed runs.
    pub fingerprints: BTreeMap<String, String>,
}

/// When a rule of an adaptive sweep has had enough runs at a grid point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoppingRule {
    /// It stops once one label has this many runs more than every other.
    pub lead: u64,
    /// In a relabelled sweep, the thresholds of the labels that chose its runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub thresholds: Option<Map<String, Value>>,
}

/// The fields of a census.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CensusSpec {
    /// The rule.
    pub rule: String,
    /// The columns of `worlds.csv` after `count`, which are the input of a probe.
    pub note_columns: Vec<String>,
}

/// The rules of a sweep, before sharding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RuleSelection {
    /// What identifies them: colours and filters, a sample's seed, or a list's hash.
    pub selection: Value,
    /// The number of rules.
    pub count: u64,
    /// For a random sample, the number of classes that it was drawn from, in decimal.
    pub sampled_from: Option<String>,
}

/// One axis of the grid.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridAxis {
    /// The setting, and the name of its column.
    pub name: String,
    /// Its values, as they appear in the column.
    pub values: Vec<String>,
}

impl JobSpec {
    /// Refuses a job that is empty or over a limit. Every writer and reader calls this first.
    pub fn validate(&self) -> Result<()> {
        let seed_count = self.seed_count;
        let (name, limit) = match self.get_stopping_rule() {
            Some(_) => ("max_seeds", MAX_ADAPTIVE_SEEDS),
            None if self.get_search().is_some() => ("evaluations", MAX_EVALUATIONS),
            None => (self.as_sweep().map_or("worlds", |_| "seeds"), MAX_SEEDS),
        };
        if !(1..=limit).contains(&seed_count) {
            bail!("{name} must be from 1 to {limit}, not {seed_count}");
        }
        if let Some(StoppingRule { lead, .. }) = self.get_stopping_rule()
            && !(1..=limit).contains(lead)
        {
            bail!("stopping.lead must be from 1 to {limit}, not {lead}");
        }
        if self.first_seed.checked_add(seed_count - 1).is_none() {
            bail!("the last seed, {} + {seed_count} - 1, is over {}", self.first_seed, u64::MAX);
        }
        self.as_sweep().map_or(Ok(()), |sweep| sweep.validate(seed_count))
    }

    /// Returns the fields of a sweep, or `None` for another kind of job.
    pub fn as_sweep(&self) -> Option<&SweepSpec> {
        if let JobKind::Sweep(sweep) = &self.kind { Some(sweep) } else { None }
    }

    /// Returns the stopping rule of a sweep with adaptive seeds.
    pub fn get_stopping_rule(&self) -> Option<&StoppingRule> {
        self.as_sweep()?.stopping.as_ref()
    }

    /// Returns the parameters of a search.
    pub fn get_search(&self) -> Option<&SearchParameters> {
        self.as_sweep()?.search.as_ref()
    }

    /// Returns `sweep`, `search` or `census`.
    pub fn get_kind_name(&self) -> &'static str {
        self.as_sweep()
            .map_or("census", |sweep| sweep.search.as_ref().map_or("sweep", |_| "search"))
    }

    /// Returns the columns that the user's functions compute, if the job has any.
    pub fn get_user_columns(&self) -> Option<&UserColumns> {
        self.as_sweep()?.user_columns.as_ref()
    }

    /// Returns the number of rules in the unsplit job.
    pub(crate) fn count_rules(&self) -> u64 {
        self.as_sweep().map_or(1, |sweep| sweep.rules.count)
    }

    pub(crate) fn count_points(&self) -> usize {
        self.as_sweep().map_or(1, SweepSpec::point_count)
    }

    /// Returns the part of the rules that this job runs. A census is sharded by seed instead.
    pub(crate) fn get_rule_shard(&self) -> Shard {
        self.as_sweep().map_or(Shard::WHOLE, |_| self.shard)
    }

    /// Returns the number of groups in this shard. A group is one rule at one grid point.
    pub fn count_groups(&self) -> u64 {
        self.get_rule_shard().count_items(self.count_rules()) * self.count_points() as u64
    }

    /// Returns the oldest version of the directory layout that can hold this job.
    pub(crate) fn get_format_version(&self) -> u64 {
        match self.as_sweep() {
            Some(sweep) if sweep.search.is_some() => 3,
            Some(sweep) if sweep.has_certainty() || sweep.user_columns.is_some() => 2,
            _ => 1,
        }
    }

    /// Returns the file names of the table of trials and of the tables derived from it.
    pub(crate) fn get_table_names(&self) -> &'static [&'static str] {
        match self.as_sweep() {
            Some(sweep) if sweep.search.is_some() => &[RUNS, RULES, SUMMARY, ELITES, GROWTH],
            Some(_) => &[RUNS, RULES, SUMMARY],
            None => &[WORLDS, SPECIES, GROWTH],
        }
    }

    /// Returns this shard's seeds among `offsets`, which are relative to `first_seed`.
    pub(crate) fn select_seeds(&self, offsets: Range<u64>) -> Seeds {
        let shard = self.as_sweep().map_or(self.shard, |_| Shard::WHOLE);
        shard.select_seeds(self.first_seed, offsets)
    }
}

impl SweepSpec {
    fn validate(&self, seed_count: u64) -> Result<()> {
        self.search.iter().try_for_each(SearchParameters::validate).map_err(Error::Invalid)?;
        if let Some(name) = find_duplicate(self.axis_names()) {
            bail!("{name} is varied twice");
        }
        for GridAxis { name, values } in &self.varied {
            if values.is_empty() {
                bail!("{name} is varied over no values");
            }
            if let Some(value) = find_duplicate(values.iter().map(String::as_str)) {
                bail!("{name} is varied over {value:?} twice");
            }
            encode_row(values)?;
        }
        if let Some(tag) = self.tags.iter().find(|tag| tag.is_empty() || tag.contains(' ')) {
            bail!("a tag must be one word, not {tag:?}");
        }
        if self.point_count() > MAX_POINTS {
            bail!("the varied settings make more than {MAX_POINTS} combinations");
        }
        if self.rules.count.checked_mul(self.point_count() as u64 * seed_count).is_none() {
            bail!("the sweep has more than {} runs", u64::MAX);
        }
        Ok(())
    }

    /// The number of points in the grid.
    pub fn point_count(&self) -> usize {
        self.varied.iter().fold(1, |count, axis| count.saturating_mul(axis.values.len()))
    }

    /// Returns the value of each varied setting at a grid point. The last changes fastest.
    pub fn get_point(&self, mut index: usize) -> Vec<&str> {
        let mut values = vec![""; self.varied.len()];
        for (value, axis) in values.iter_mut().zip(&self.varied).rev() {
            *value = &axis.values[index % axis.values.len()];
            index /= axis.values.len();
        }
        values
    }

    /// Returns the header of `runs.csv`, without a line terminator.
    pub fn encode_header(&self) -> Result<String> {
        let measurements = self.measurements.iter().map(String::as_str);
        let columns = ["rule", "seed"].into_iter().chain(self.label_columns()).chain(measurements);
        let role = self.search.as_ref().map(|_| ROLE_COLUMN);
        encode_row(columns.chain(self.axis_names()).chain(role))
    }

    /// Returns a row of `runs.csv`, without a search's role or a line terminator.
    pub fn encode_run(
        &self,
        rule: &str,
        point: usize,
        seed: impl ToString,
        run: &RunResult,
    ) -> Result<String> {
        let outcome = run.outcome.name();
        if !self.labels().any(|label| label == outcome) {
            bail!("rule {rule}: expected an outcome in {:?}, got {outcome:?}", self.outcomes);
        }
        if let Some(tag) = run.tags.iter().find(|&tag| !self.tags.iter().any(|it| it == tag)) {
            bail!("rule {rule}: expected tags in {:?}, got {tag:?}", self.tags);
        }
        let cells = run.measurements.iter().map(String::as_str);
        let expected = self.measurements.len();
        if cells.len() != expected {
            bail!("rule {rule}: expected {expected} measurements, got {}", cells.len());
        }
        if let Some(cell) = cells.clone().find(|c| !c.is_empty() && parse_number(c).is_none()) {
            bail!("rule {rule}: the measurement {cell:?} is not a finite number");
        }
        let (seed, labels) = (seed.to_string(), self.format_labels(run.outcome, &run.tags));
        let cells = labels.iter().map(String::as_str).chain(cells).chain(self.get_point(point));
        encode_row([rule, &seed].into_iter().chain(cells))
    }

    /// Whether `rules.csv` has `certainty`. Sweeps that format version 1 can hold keep their columns.
    pub(crate) fn has_certainty(&self) -> bool {
        !self.tags.is_empty() || self.stopping.is_some()
    }

    /// The columns of `runs.csv` that follow from the measurements and thresholds.
    pub(crate) fn label_columns(&self) -> impl Iterator<Item = &str> {
        let tags = (!self.tags.is_empty()).then_some(TAGS_COLUMN);
        ["outcome"].into_iter().chain(self.groupings.keys().map(String::as_str)).chain(tags)
    }

    /// Returns a run's cell in each of [`Self::label_columns`].
    pub(crate) fn format_labels(&self, outcome: Outcome, tags: &[&str]) -> Vec<String> {
        let classes = self.get_classes(outcome.name()).map(String::from);
        let tags = self.format_tags(|index| tags.contains(&self.tags[index].as_str()));
        [outcome.name().into()].into_iter().chain(classes).chain(tags).collect()
    }

    /// Returns the cell of the tags whose index satisfies `has_tag`, if the sweep has such a column.
    pub(crate) fn format_tags(&self, has_tag: impl Fn(usize) -> bool) -> Option<String> {
        let tags = self.tags.iter().enumerate().filter(|&(index, _)| has_tag(index));
        let join = || Vec::from_iter(tags.map(|(_, tag)| tag.as_str())).join(" ");
        (!self.tags.is_empty()).then(join)
    }

    /// Returns a label's cell in each of the `groupings`, which is empty unless it is an outcome.
    fn get_classes(&self, label: &str) -> impl Iterator<Item = &str> + use<'_> {
        let index = self.outcomes.iter().position(|outcome| outcome == label);
        let cells = self.groupings.values().map(move |cells| cells.get(index?));
        cells.map(|cell| cell.map_or("", String::as_str))
    }

    pub(crate) fn axis_names(&self) -> impl Iterator<Item = &str> {
        self.varied.iter().map(|axis| axis.name.as_str())
    }

    /// Every text that an `outcome` cell can hold.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &str> {
        let special = [Outcome::Failed.name(), Outcome::Unlabelled.name()];
        self.outcomes.iter().map(String::as_str).chain(special)
    }
}

pub fn find_duplicate<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut seen = HashSet::new();
    names.find(|name| !seen.insert(*name))
}
