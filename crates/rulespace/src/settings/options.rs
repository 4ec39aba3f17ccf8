//! Settings and thresholds as the user gave them.

use std::collections::BTreeMap;

use rulespace_input::format_excerpt;
use rulespace_particles::LawName;

use super::table::{Role, Setting, THRESHOLDS, format_flag, normalize_name};
use super::value::{Domain, MAX_F32, Value};
use crate::error::{Error, Result, bail};

/// The settings and thresholds that differ from a family's defaults.
///
/// Names and values are those of the command line: `set("size", "800x400")`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub(crate) values: BTreeMap<&'static str, Value>,
    pub(crate) thresholds: BTreeMap<&'static str, f64>,
}

impl Options {
    /// Sets a setting, replacing any earlier value.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let setting = Setting::find(name)?;
        self.values.insert(setting.name, setting.parse(value)?);
        Ok(())
    }

    /// Sets a setting, for chaining.
    pub fn with(mut self, name: &str, value: &str) -> Result<Self> {
        self.set(name, value)?;
        Ok(self)
    }

    /// Sets one of the thresholds that turn a run's measurements into its outcome.
    pub fn set_threshold(&mut self, name: &str, value: &str) -> Result<()> {
        let name = normalize_name(name);
        if Setting::find(&name).is_ok() {
            bail!("{name} is a setting, not a run-level threshold: changing it needs a new run");
        }
        let Some(name) = THRESHOLDS.iter().find(|known| **known == name) else {
            return Err(Error::unknown("threshold", &name, THRESHOLDS.iter().copied()));
        };
        let domain = Domain::NonNegative(if name.ends_with("_share") { 1.0 } else { MAX_F32 });
        let Some(Value::Number(number)) = domain.parse(value) else {
            bail!("{name} must be {domain}, not {}", format_excerpt(value))
        };
        self.thresholds.insert(name, number);
        Ok(())
    }

    /// Returns an error if these options set the setting `name`, which is to be varied.
    pub fn check_can_vary(&self, name: &str) -> Result<()> {
        if self.values.contains_key(normalize_name(name).as_str()) {
            bail!("{name} is both set and varied");
        }
        Ok(())
    }

    /// Returns these options, with `overrides` winning where both have a value.
    pub fn overridden_by(mut self, overrides: &Self) -> Self {
        self.values.extend(overrides.values.clone());
        self.thresholds.extend(overrides.thresholds.clone());
        self
    }

    /// Returns the flags that give the settings, each after a space.
    pub(crate) fn format_flags(&self) -> String {
        self.values.iter().map(|(name, value)| format_flag(name, value)).collect()
    }

    /// Returns these options without the settings that have `role`.
    pub(crate) fn without(mut self, role: Role) -> Self {
        self.values.retain(|name, _| !role.includes(name));
        self
    }

    /// Returns these options without those that had a meaning only under the old law, if
    /// `overrides` name another. The size and the boundary stay, since the particles depend on them.
    pub(crate) fn keep_for_law(mut self, old_law: Option<&Value>, overrides: &Self) -> Self {
        let default = Value::Keyword(LawName::Yashin.into());
        if overrides.values.get("law").is_some_and(|law| law != old_law.unwrap_or(&default)) {
            let kept = ["steps", "dimensions", "size", "boundary"];
            self.values.retain(|name, _| kept.contains(name) || !Role::Motion.includes(name));
        }
        self
    }

    /// Parses the name and the value of each setting.
    pub(crate) fn from_texts<'a>(
        texts: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self> {
        texts
            .into_iter()
            .try_fold(Self::default(), |options, (name, value)| options.with(name, value))
    }

    pub(crate) fn from_values(values: impl IntoIterator<Item = (&'static str, Value)>) -> Self {
        Self { values: values.into_iter().collect(), ..Self::default() }
    }
}
