//! What the server needs in order to run a world.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use rulespace_render::{Rgb, Scene};
use serde::{Deserialize, Serialize};

use crate::Result;

/// Work on a copy of a world, which runs on another thread until it ends or its flag is set.
pub type Task<T> = Box<dyn FnOnce(&AtomicBool) -> Result<T> + Send>;

/// Creates live worlds.
pub trait WorldOpener: Send + Sync {
    /// Creates the world that `edit` makes of an empty specification.
    fn open_world(&self, edit: &Edit) -> Result<Box<dyn LiveWorld>>;
}

/// A world that can be changed while it runs.
pub trait LiveWorld: Send {
    /// Applies `edit`. After an error the world is unchanged.
    fn apply_edit(&mut self, edit: &Edit) -> Result<EditResult>;

    /// Returns the rule and the settings, for the page's controls.
    fn describe(&self) -> Description;

    /// Returns the number of steps since the start.
    fn get_step(&self) -> u64;

    /// Takes steps, and returns the measurements made on the way.
    fn advance(&mut self, step_count: u64, stop: &AtomicBool) -> Result<Vec<Sample>>;

    /// Returns the current picture. `shows_lineages` changes only that of an ecosystem.
    fn draw(&self, shows_lineages: bool) -> Scene;

    /// Returns the task that labels the steps that come next.
    fn prepare_label(&self) -> Task<Label>;

    /// Returns the task that makes a file, as its name and its bytes.
    fn prepare_export(&self, format: ExportFormat) -> Result<Task<(String, Vec<u8>)>>;

    /// Returns the shell command that repeats the world up to this step.
    fn format_command(&self) -> Result<String>;
}

/// Everything that determines a world, as the address holds it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WorldSpec {
    /// The rule's text.
    pub rule: String,
    /// The seed, in decimal. Empty is 0.
    pub seed: String,
    /// The settings that are given, as they would be typed after their flags.
    pub settings: BTreeMap<String, String>,
    /// The same for the thresholds.
    pub thresholds: BTreeMap<String, String>,
    /// The species of the open census whose specimen is the initial state, or empty.
    pub specimen: String,
}

/// A change to a world.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Edit {
    /// Replaces the whole specification.
    Open {
        /// The new one.
        spec: WorldSpec,
    },
    /// Replaces the rule by typed or pasted text.
    Text {
        /// A rule, a link or a matrix.
        text: String,
        /// How to read a matrix.
        signs: Signs,
    },
    /// Changes a setting, or the seed.
    Setting {
        /// Its name, or `seed`.
        name: String,
        /// Its value. Empty restores the default.
        value: String,
    },
    /// Changes one entry of the rule's matrix.
    Entry {
        /// The entry's row.
        row: usize,
        /// The entry's column.
        column: usize,
        /// The new weight. Without one, the entry takes the next value that its kind allows.
        value: Option<f32>,
    },
    /// Returns to step 0.
    Restart,
}

/// What an [`Edit`] did to a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditResult {
    /// It keeps its state.
    Continued,
    /// It is at step 0.
    Restarted,
}

/// The meaning of the entries of a pasted matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signs {
    /// 0 attracts and 1 repels.
    Binary,
    /// Positive attracts.
    Attraction,
    /// Positive repels.
    Weights,
}

/// A file to make of a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExportFormat {
    /// The state, from which the command continues.
    State,
    /// An animation that starts at this step.
    Gif,
}

/// A world's rule and settings.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description {
    /// The specification, in canonical spelling.
    pub spec: WorldSpec,
    /// The rule's common name, or empty.
    pub name: String,
    /// A message about the last edit, or empty.
    pub remark: String,
    /// The rule as a table, if it is one.
    pub matrix: Option<MatrixEditor>,
    /// The settings that apply to the world.
    pub settings: Vec<SettingField>,
    /// The names of the values of each [`Sample`].
    pub columns: Vec<String>,
    /// The steps in a sixtieth of a second at normal speed.
    pub default_speed: f64,
    /// Whether its particles reproduce.
    pub is_ecosystem: bool,
    /// The ecosystem whose ancestor is this rule, or empty.
    pub ecosystem_rule: String,
}

/// A rule's table.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum MatrixEditor {
    /// The forces between colours.
    Weights {
        /// Square, row by row. Negative attracts.
        weights: Vec<f32>,
        /// The chase graph's arcs.
        arcs: Vec<(usize, usize)>,
        /// Whether an entry may be any number.
        allows_real: bool,
    },
    /// An automaton's next states.
    Transitions {
        /// The heading of each column.
        columns: Vec<String>,
        /// What those headings are.
        caption: String,
        /// Whether the cell will be alive: a row for a dead cell, then one for a live cell.
        states: Vec<bool>,
    },
}

/// The control of one setting.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SettingField {
    /// Its name.
    pub name: String,
    /// Its current value.
    pub value: String,
    /// What it means.
    pub help: String,
    /// Its possible values, if they are few.
    pub choices: Vec<String>,
    /// The ends of a slider, if it suits one.
    pub slider: Option<[f64; 2]>,
    /// Whether it is shown without asking for more.
    pub is_basic: bool,
}

/// The measurements at one step.
#[derive(Clone, Debug, Serialize)]
pub struct Sample {
    /// The step.
    pub step: u64,
    /// A value for each of [`Description::columns`].
    pub values: Vec<Option<f64>>,
}

/// The outcome of some steps of a world.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Label {
    /// The step at which the measured run began.
    pub first_step: u64,
    /// The step at which it ended, and the next label is due.
    pub last_step: u64,
    /// The outcome.
    pub outcome: String,
    /// The outcome's colour, if it has one.
    pub rgb: Option<Rgb>,
    /// The tags.
    pub tags: Vec<String>,
    /// Each measurement's name and value.
    pub measurements: Vec<(String, Option<f64>)>,
    /// An ecosystem's commonest genomes, each with its particle count.
    pub genomes: Vec<(String, usize)>,
}
