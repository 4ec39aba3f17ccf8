//! The public handle of one world.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rulespace_core::Dynamics;
use rulespace_render::{Scene, Style, write_png};

use super::output_file::OutputFile;
use crate::configuration::{Configuration, convert_rule};
use crate::error::{Error, Result};
use crate::instance::{Instance, create_instance};
use crate::model::{Metadata, Model, View};
use crate::peers::MohrFormat;
use crate::registry::with_model;
use crate::rule::Rule;
use crate::settings::{Options, Role, Settings};

/// A wider space-time picture would blur, so only its middle is drawn.
pub(super) const PICTURE_VIEW: View = View::Picture { max_columns: 4096 };

/// A rule's world: a pure function of the rule, the seed and the settings.
pub struct World {
    pub(super) rule: Rule,
    pub(crate) instance: Box<dyn Instance>,
    /// The options that it was created with.
    pub(crate) options: Options,
    pub(super) source: Source,
    pub(super) metadata: Metadata,
    pub(super) remark: Option<String>,
    /// The steps that `instance` does not count, because they came before a change of parameters.
    pub(super) step_offset: u64,
}

/// Where the initial state came from.
pub(super) enum Source {
    Seed(u64),
    File(PathBuf),
}

impl World {
    /// Creates the random initial state that `seed` gives.
    pub fn new(rule: &Rule, options: &Options, seed: u64) -> Result<Self> {
        let mut options = options.clone();
        let rule = rule.split_suffix(&mut options)?;
        let instance = with_model!(rule.family(), M => {
            let rule = convert_rule::<M>(&rule)?;
            let configuration = Configuration::<M>::resolve(Some(&rule), &options)?;
            M::check_start(&configuration.parameters)?;
            let state = M::create_state(&rule, &configuration.parameters, seed);
            create_instance(rule, configuration, state)
        });
        let origin = Some(format_origin(seed, instance.settings()));
        let metadata = Metadata { origin, ..Metadata::default() };
        let source = Source::Seed(seed);
        Ok(Self { rule, instance, options, source, metadata, remark: None, step_offset: 0 })
    }

    /// The world's rule.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// Describes what was chosen where the world's file left it open.
    pub fn remark(&self) -> Option<&str> {
        self.remark.as_deref()
    }

    /// The steps taken since the world was created or loaded.
    pub fn steps(&self) -> u64 {
        self.step_offset + self.instance.get_step()
    }

    /// Returns the `steps` setting: how many steps [`Self::run`] takes.
    pub fn get_run_length(&self) -> u64 {
        self.instance.settings().step_count
    }

    /// Returns a step count that takes some tens of milliseconds, for callers that must stay responsive.
    pub fn get_poll_interval(&self) -> u64 {
        self.instance.get_poll_interval()
    }

    /// Takes steps without measuring.
    pub fn advance(&mut self, step_count: u64) -> Result<()> {
        let target_step = self.instance.get_step().saturating_add(step_count);
        self.instance.advance_to(target_step, &AtomicBool::new(false))
    }

    /// Every setting, given or default, as a manifest records it.
    pub fn settings(&self) -> serde_json::Map<String, serde_json::Value> {
        self.instance.settings().to_json()
    }

    /// Writes a file that [`Self::load`] reads: for Tom Mohr's app if `path` ends in `.zip` or
    /// `.tsv`. A different file is replaced only with `overwrite`.
    pub fn save(&self, path: &Path, overwrite: bool) -> Result<()> {
        self.check_save_format(path)?;
        let mut file = OutputFile::create(path, overwrite)?;
        self.write_save(path, &mut file)?;
        file.commit(false)
    }

    /// Rejects a `path` whose extension names a format that cannot express this world.
    pub(super) fn check_save_format(&self, path: &Path) -> Result<()> {
        MohrFormat::from_path(path).map_or(Ok(()), |it| it.check_world(self.instance.settings()))
    }

    /// Writes the world in the format that the extension of `path` names.
    pub(super) fn write_save(&self, path: &Path, file: &mut OutputFile) -> Result<()> {
        match MohrFormat::from_path(path) {
            Some(format) => format.write(file, &self.rule, self.instance.settings(), &self.state()),
            None => self.write_state(file),
        }
        .map_err(Error::from_write(path))
    }

    pub(crate) fn write_state(&self, output: &mut dyn std::io::Write) -> std::io::Result<()> {
        self.instance.write_state(&self.rule, &self.metadata, output)
    }

    /// The world's contents. For an elementary rule, a space-time picture that ends now.
    pub fn scene(&self) -> Scene {
        self.instance.draw(View::Picture { max_columns: usize::MAX })
    }

    /// The same with no history, so that an elementary world is one row.
    pub fn state(&self) -> Scene {
        self.instance.draw(View::State)
    }

    /// Draws the world as a PNG file.
    pub fn png(&self, style: Style) -> Result<Vec<u8>> {
        let (mut file, comment) = (Vec::new(), format!("{}, step {}", self.rule, self.steps()));
        write_png(&mut file, &[self.instance.draw(PICTURE_VIEW)], style, &comment)?;
        Ok(file)
    }

    /// The command that repeats this world's run.
    pub fn command(&self) -> String {
        let (rule, settings) = (&self.rule, self.instance.settings());
        match &self.source {
            Source::Seed(seed) => format_seed_command(rule, *seed, settings),
            // Even a default value must be repeated, since the file may hold another.
            Source::File(path) => {
                let flags = self.options.format_flags();
                let (start, thresholds) =
                    (format_file_flag("start", path), settings.format_threshold_flags());
                format!("rulespace run {rule}{start}{flags}{thresholds}")
            }
        }
    }

    /// Returns text that is equal for two worlds whose state files, at this age, should be equal.
    pub(super) fn format_identity(&self, age: u64) -> String {
        let settings = self.instance.settings();
        let flags = settings.format_flags(|name| name != "steps" && !Role::Start.includes(name));
        format!("{} {:?} {age}{flags}", self.rule, self.metadata.origin)
    }
}

/// Returns the flags that give a random initial state.
pub(crate) fn format_origin(seed: u64, settings: &Settings) -> String {
    let flags =
        settings.format_flags(|name| Role::Start.includes(name) && settings.is_changed(name));
    format!("--seed={seed}{flags}")
}

pub(crate) fn format_seed_command(rule: &Rule, seed: u64, settings: &Settings) -> String {
    let flags = settings.format_flags(|name| settings.is_changed(name));
    format!("rulespace run {rule} --seed={seed}{flags}{}", settings.format_threshold_flags())
}

/// Returns ` --flag=NAME`, quoted so that a shell takes the file's name as text. The directory is
/// left out, since the command goes into pictures that are shared.
pub(super) fn format_file_flag(flag: &str, path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    format!(" --{flag}={}", shlex::try_quote(&name).unwrap_or_default())
}
