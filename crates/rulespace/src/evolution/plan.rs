//! What to evolve, and running it.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf, absolute};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::{fs, slice};

use rayon::prelude::*;
use rulespace_render::{Palette, Style};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use super::animation::Animation;
use super::directory::ResultDirectory;
use super::handle::Ecosystem;
use super::recording::{Samples, record_ecosystem};
use crate::error::{Error, Result, bail};
use crate::families::ecosystem::Ecosystems;
use crate::model::Model;
use crate::rule::Rule;
use crate::settings::Options;
use crate::world::OutputFile;

/// Each seed has files of its own. A sweep takes more.
const MAX_SEEDS: u64 = 100_000;
/// By default, samples are a power of ten apart that gives at least this many.
const MIN_DEFAULT_SAMPLES: u64 = 50;
const MAX_DEFAULT_INTERVAL: u64 = 10_000;

/// Where an evolution starts.
#[derive(Clone, Debug)]
pub enum Founders {
    /// A random start for each of `seeds` seeds.
    Ancestors {
        /// As in [`Rule::from_ancestors`].
        rules: Vec<Rule>,
        /// The first seed.
        first_seed: u64,
        /// The number of ecosystems.
        seeds: u64,
    },
    /// The state file of one ecosystem, which has its own seed.
    State(PathBuf),
}

/// Ecosystems to run and record.
#[derive(Clone, Debug)]
pub struct Evolution {
    /// Where they start.
    pub founders: Founders,
    /// Their settings.
    pub options: Options,
    /// The steps between samples. By default a run of up to 5,000,000 steps has 50 to 500.
    pub every: Option<NonZeroU64>,
    /// The colours of the Muller plots and of the animation.
    pub palette: Palette,
    /// The animation to write, if any. It can be added to a finished directory.
    pub animation: Option<Animation>,
}

/// An evolution that has been checked and is ready to run.
pub struct EvolutionPlan {
    evolution: Evolution,
    /// The text of the state to start from.
    start: Option<String>,
    rule: Rule,
    first_seed: u64,
    seed_count: u64,
    samples: Samples,
    /// Everything that determines the bytes of the tables.
    spec: Json,
}

impl Evolution {
    /// One ecosystem from these `ancestors` at seed 0, under the default settings.
    pub fn new(ancestors: Vec<Rule>) -> Self {
        Self {
            founders: Founders::Ancestors { rules: ancestors, first_seed: 0, seeds: 1 },
            options: Options::default(),
            every: None,
            palette: Palette::default(),
            animation: None,
        }
    }

    /// Checks everything that can be checked without running or writing.
    pub fn plan(&self) -> Result<EvolutionPlan> {
        let (first, seed_count, start) = match &self.founders {
            &Founders::Ancestors { ref rules, first_seed, seeds } => {
                if !(1..=MAX_SEEDS).contains(&seeds) {
                    bail!("seeds must be from 1 to {MAX_SEEDS}, not {seeds}");
                } else if first_seed.checked_add(seeds - 1).is_none() {
                    bail!("the last seed, {first_seed} + {seeds} - 1, is over {}", u64::MAX);
                }
                (Ecosystem::new(rules, &self.options, first_seed)?, seeds, None)
            }
            Founders::State(path) => {
                let ecosystem = Ecosystem::load(path, &self.options)?;
                let text = ecosystem.format_state();
                (ecosystem, 1, Some(text))
            }
        };
        self.get_style().validate()?;
        let (first_step, step_count) = (first.steps(), first.get_settings().step_count);
        let default_interval = 10_u64.pow((step_count / MIN_DEFAULT_SAMPLES).max(1).ilog10());
        let interval = self.every.map_or(default_interval.min(MAX_DEFAULT_INTERVAL), u64::from);
        let mut spec = json!({
            "rule": first.rule().to_string(),
            "dynamics_version": Ecosystems::DYNAMICS_VERSION,
            "settings": first.settings(),
            "first_seed": first.seed(),
            "seeds": seed_count,
            "every": interval,
        });
        if let Some(text) = &start {
            spec["start"] =
                json!({ "step": first_step, "sha256": hex::encode(Sha256::digest(text)) });
        }
        Ok(EvolutionPlan {
            evolution: self.clone(),
            start,
            rule: first.rule().clone(),
            first_seed: first.seed(),
            seed_count,
            samples: Samples { first_step, last_step: first_step + step_count, interval },
            spec,
        })
    }

    fn get_style(&self) -> Style {
        Style { palette: self.palette, pixels: self.animation.as_ref().and_then(|it| it.pixels) }
    }
}

impl EvolutionPlan {
    /// Returns the steps of all the ecosystems.
    pub fn count_steps(&self) -> u64 {
        (self.samples.last_step - self.samples.first_step) * self.seed_count
    }

    /// Returns a directory under `results` that only this evolution would choose.
    pub fn get_default_directory(&self) -> PathBuf {
        let hash = hex::encode(&Sha256::digest(self.spec.to_string())[..4]);
        Path::new("results").join(format!("evolve-{hash}"))
    }

    /// Runs or resumes the evolution in `directory`, on rayon's current pool. `progress` is called
    /// with the steps done, of [`Self::count_steps`].
    ///
    /// Setting `stop` saves the work so far and gives an error for which
    /// [`is_stop`](crate::Error::is_stop) holds.
    pub fn run(
        &self,
        directory: &Path,
        stop: &AtomicBool,
        progress: impl Fn(u64) + Sync,
    ) -> Result<()> {
        let results = ResultDirectory { path: directory, spec: &self.spec };
        let animation = self.evolution.animation.as_ref().map(|it| (it, it.get_path(directory)));
        if let Some((animation, path)) = &animation {
            // A bad path is found before any work is done.
            results.check_status()?;
            if absolute(path)?.starts_with(absolute(directory)?) {
                fs::create_dir_all(directory).map_err(Error::from_write(directory))?;
            }
            OutputFile::create_picture(path, animation.overwrite)?;
        }

        let (seeds, done) =
            (self.first_seed..=self.first_seed + (self.seed_count - 1), AtomicU64::new(0));
        let add_progress = |steps| progress(done.fetch_add(steps, Ordering::Relaxed) + steps);
        let record_seed = |seed| {
            let (path, create) = (results.get_work_directory(seed), || self.create_ecosystem(seed));
            record_ecosystem(&path, create, self.samples, stop, add_progress)
        };
        let record = || seeds.clone().par_bridge().try_for_each(record_seed);
        results.complete(seeds.clone(), self.samples, self.evolution.palette, record)?;

        let Some((animation, path)) = animation else { return Ok(()) };
        let first = self.create_ecosystem(self.first_seed)?;
        animation.write_gif(&path, first, self.evolution.get_style(), stop)
    }

    fn create_ecosystem(&self, seed: u64) -> Result<Ecosystem> {
        match &self.start {
            Some(text) => Ecosystem::parse(text, &self.evolution.options),
            None => Ecosystem::new(slice::from_ref(&self.rule), &self.evolution.options, seed),
        }
    }
}
