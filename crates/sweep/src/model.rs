//! The traits that a model implements, and the values that they return.

use std::ops::RangeInclusive;
use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;
use rulespace_core::Trial;
use serde::{Deserialize, Serialize};

use crate::error::Error;

/// The threads for each core when trials run in batches: one can measure while the other waits.
pub const THREADS_PER_CORE: usize = 2;

/// The model of a job. A method that finds its `stop` flag set returns [`Error::Stopped`].
#[derive(Clone, Copy)]
pub enum JobModel<'a> {
    /// The model of a sweep.
    Sweep(&'a dyn SweepModel),
    /// The model of a census.
    Census(&'a dyn CensusModel),
}

/// Lists, runs and describes the rules of a sweep.
pub trait SweepModel: Sync {
    /// Returns every rule of the unsplit sweep, in order. Only `run_job` calls it.
    fn list_rules(&self) -> Box<dyn Iterator<Item = String> + Send + '_>;

    /// Returns how many of `trial_count` remaining trials to pass to each [`Self::run_trials`]. Above
    /// 1, calls are taken to wait for a device, and each core gets [`THREADS_PER_CORE`] threads.
    fn choose_batch_size(&self, _trial_count: u64, _core_count: usize) -> usize {
        1
    }

    /// Runs one world for each trial, as a pure function of that trial.
    fn run_trials(&self, trials: &[Trial], stop: &AtomicBool) -> Result<Vec<RunResult>, Error>;

    /// Returns the source of the columns of `rules.csv` that need no simulation.
    fn rule_describer(&self) -> &dyn RuleDescriber;
}

/// The label of one run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// One of the sweep's `outcomes`.
    Named(&'static str),
    /// The simulation failed, for instance with a non-finite value.
    Failed,
    /// The run was too short to label.
    Unlabelled,
}

impl Outcome {
    /// The text of the `outcome` cell.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Named(name) => name,
            Self::Failed => "failed",
            Self::Unlabelled => "",
        }
    }
}

/// The result of one run of a sweep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunResult {
    /// Its label, computed from the rounded `measurements` so that `classify` always agrees.
    pub outcome: Outcome,
    /// Those of the sweep's `tags` that it has, likewise. A run without a named outcome has none.
    pub tags: Vec<&'static str>,
    /// A finite number or an empty cell for each of the sweep's `measurements`.
    pub measurements: Vec<String>,
}

/// Computes the properties of a rule that need no simulation.
pub trait RuleDescriber {
    /// The columns of `rules.csv` between `rule` and `outcome`.
    fn leading_columns(&self) -> Vec<String>;

    /// The columns of `rules.csv` after the mean measurements.
    fn trailing_columns(&self) -> Vec<String>;

    /// Returns the cells of those columns for `rule`, or the reason why the text is not a rule.
    fn describe_rule(&self, rule: &str) -> Result<RuleFacts, String>;
}

/// The properties of one rule.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RuleFacts {
    /// A cell for each of [`RuleDescriber::leading_columns`].
    pub leading: Vec<String>,
    /// A cell for each of [`RuleDescriber::trailing_columns`].
    pub trailing: Vec<String>,
    /// The rule's weight in `weighted_share`, which is left empty if any rule has none.
    pub class_size: Option<BigUint>,
}

/// Counts and probes the species in the worlds of one rule.
pub trait CensusModel: Sync {
    /// The dynamics versions that give the same worlds as the current one, which ends the range.
    /// A census stored by an earlier one keeps its worlds and has its species probed again.
    fn valid_dynamics_versions(&self) -> RangeInclusive<u32>;

    /// Runs the world of `seed` and returns its species, each once.
    fn count_species(&self, seed: u64, stop: &AtomicBool) -> Result<Vec<SpeciesCount>, Error>;

    /// The columns of `species.csv` that [`Self::probe_species`] fills.
    fn probe_columns(&self) -> Vec<String>;

    /// The maximum number of worlds whose notes [`Self::probe_species`] receives.
    fn max_probed_worlds(&self) -> usize;

    /// Measures a species, as a pure function of its notes from the first worlds that held it.
    fn probe_species(
        &self,
        species: &str,
        notes: &[Vec<String>],
        stop: &AtomicBool,
    ) -> Result<SpeciesReport, Error>;
}

/// One species in one world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpeciesCount {
    /// Its code.
    pub species: String,
    /// The number of instances.
    pub count: u64,
    /// A cell for each of the census's `note_columns`.
    pub notes: Vec<String>,
}

/// The result of probing a species.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpeciesReport {
    /// Its number of particles or cells.
    pub size: Option<usize>,
    /// A cell for each of [`CensusModel::probe_columns`].
    pub cells: Vec<String>,
    /// Its file in `specimens/`.
    pub specimen: Option<Specimen>,
}

/// A file that holds one instance of a species.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Specimen {
    /// The file name's extension, without the dot.
    pub extension: String,
    /// The file's contents.
    pub text: String,
}
