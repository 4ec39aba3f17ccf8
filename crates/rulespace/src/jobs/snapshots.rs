//! The snapshots of a sweep's run, from which the user's function computes further columns.

use std::num::NonZeroU64;

use rulespace_render::{Content, Disc, Scene};
use rulespace_sweep::{Trial, UserColumns};
use serde_json::{Map, Value};

use crate::configuration::format_measurement;
use crate::error::{Result, bail};
use crate::model::{FullModel, View};
use crate::recorder::Schedule;
use crate::settings::Settings;

/// By default a run is divided into at most this many intervals.
const DEFAULT_INTERVAL_COUNT: u64 = 100;
/// The memory of one particle in a [`Snapshot`].
pub(super) const BYTES_PER_PARTICLE: u64 = (size_of::<Disc>() + size_of::<[f64; 2]>()) as u64;

/// One run of a sweep, sampled at equal intervals up to its last step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshots {
    /// The rule's text.
    pub rule: String,
    /// The seed.
    pub seed: u64,
    /// Every setting, including the varied ones.
    pub settings: Map<String, Value>,
    /// The snapshots, oldest first. There is at least one.
    pub frames: Vec<Snapshot>,
}

/// A world at one step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// The particles or cells. Positions wrap on a torus.
    pub scene: Scene,
    /// Each particle's position without that wrapping, so that differences are displacements.
    pub unwrapped_positions: Vec<[f64; 2]>,
    /// The same along z. It is empty in a 2-D world.
    pub unwrapped_depths: Vec<f64>,
}

impl Snapshot {
    pub(super) fn capture<M: FullModel>(state: &M::State) -> Self {
        let scene = M::draw(state, &M::create_history(state, 0), View::State);
        let (unwrapped_positions, unwrapped_depths) = M::get_unwrapped_positions(state);
        Self { scene, unwrapped_positions, unwrapped_depths }
    }

    pub(super) fn count_bytes(&self) -> u64 {
        let content_bytes = match &self.scene.content {
            Content::Discs { discs, .. } => discs.len() as u64 * BYTES_PER_PARTICLE,
            Content::Cells { states, .. } => states.len() as u64,
        };
        size_of::<Self>() as u64 + content_bytes
    }
}

/// Returns a value for each user column, as a pure function of a run's snapshots. A value that is
/// not finite gives an empty cell. An error stops the sweep, which keeps its finished runs.
pub type ColumnFunction<'a> = &'a (dyn Fn(Snapshots) -> Result<Vec<f64>> + Sync);

/// A sweep's user columns, with their function.
#[derive(Clone, Copy)]
pub(crate) struct BoundColumns<'a> {
    pub columns: &'a UserColumns,
    pub function: ColumnFunction<'a>,
}

impl BoundColumns<'_> {
    /// Returns the steps of the snapshots of a run, which are counted back from its last.
    pub fn get_schedule(&self, step_count: u64) -> Schedule {
        let default = step_count.div_ceil(DEFAULT_INTERVAL_COUNT).max(1);
        let interval = self.columns.every.map_or(default, NonZeroU64::get);
        Schedule { first_step: 0, last_step: step_count, interval }
            .keep_last(self.columns.frames.map_or(u64::MAX, NonZeroU64::get))
    }

    pub fn count_snapshots(&self, step_count: u64) -> u64 {
        let Schedule { first_step, last_step, interval } = self.get_schedule(step_count);
        (last_step - first_step) / interval + 1
    }

    /// Returns the cells of the user columns of a run that did not fail.
    pub fn compute_cells(
        &self,
        trial: &Trial,
        settings: &Settings,
        frames: Vec<Snapshot>,
    ) -> Result<Vec<String>> {
        let (rule, seed, settings) = (trial.rule.to_string(), trial.seed, settings.to_json());
        let values = (self.function)(Snapshots { rule, seed, settings, frames })?;
        let (expected, actual) = (self.columns.fingerprints.len(), values.len());
        if actual != expected {
            bail!("rule {}: expected {expected} values of user columns, got {actual}", trial.rule);
        }
        Ok(values.into_iter().map(format_measurement).collect())
    }
}
