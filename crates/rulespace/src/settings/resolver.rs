//! Completing options with a model's defaults.

use rulespace_particles::PairValues;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::options::Options;
use super::table::format_flag;
use super::value::Value;
use crate::error::{Error, Result, bail};
use crate::family::Family;

const DEFAULT_STEPS: u64 = 10_000;

/// Every setting and threshold of one world by name, for files and commands.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    pub step_count: u64,
    pub values: Vec<(&'static str, Value)>,
    pub thresholds: Map<String, Json>,
    /// The values and thresholds that their defaults would not give.
    pub changed: Options,
}

impl Settings {
    /// Returns the flags that give the settings for which `is_included` holds, each after a space.
    pub fn format_flags(&self, is_included: impl Fn(&str) -> bool) -> String {
        let values = self.values.iter().filter(|(name, _)| is_included(name));
        values.map(|(name, value)| format_flag(name, value)).collect()
    }

    pub fn format_threshold_flags(&self) -> String {
        let thresholds = self.changed.thresholds.iter();
        thresholds.map(|(name, value)| format!(" --threshold {name}={value}")).collect()
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.values.iter().find(|entry| entry.0 == name).map(|entry| &entry.1)
    }

    pub fn is_changed(&self, name: &str) -> bool {
        self.changed.values.contains_key(name)
    }

    pub fn to_json(&self) -> Map<String, Json> {
        self.values.iter().map(|(name, value)| ((*name).into(), value.to_json())).collect()
    }
}

/// Gives a model each of its settings, from the options or else the default, and records them.
pub(crate) struct Resolver<'a> {
    pub options: &'a Options,
    pub settings: Settings,
    /// The settings that were read, but that files leave out.
    omitted: Vec<&'static str>,
}

/// Defines a method of [`Resolver`] for one variant of [`Value`].
macro_rules! define_reader {
    ($method:ident, $variant:ident, $type:ty) => {
        pub fn $method(&mut self, name: &'static str, default: $type) -> $type {
            let value = match self.options.values.get(name) {
                Some(Value::$variant(value)) => Clone::clone(value),
                _ => Clone::clone(&default),
            };
            self.record(name, Value::$variant(Clone::clone(&value)), value != default);
            value
        }
    };
}

impl<'a> Resolver<'a> {
    pub fn new(options: &'a Options) -> Self {
        let mut resolver = Self { options, settings: Settings::default(), omitted: Vec::new() };
        resolver.set_default_steps(DEFAULT_STEPS);
        resolver
    }

    /// Gives `steps` another default. Call it before any other setting is read.
    pub fn set_default_steps(&mut self, default: u64) {
        self.settings = Settings::default();
        self.settings.step_count = self.read_count("steps", default);
    }

    define_reader!(read_count, Count, u64);
    define_reader!(read_number, Number, f64);
    define_reader!(read_keyword, Keyword, &'static str);
    define_reader!(read_pairs, Pairs, PairValues);
    define_reader!(read_shares, Shares, Vec<f64>);

    pub fn record(&mut self, name: &'static str, value: Value, is_changed: bool) {
        if is_changed {
            self.settings.changed.values.insert(name, value.clone());
        }
        self.settings.values.push((name, value));
    }

    /// Records a setting unless it has its `default`, which is what a file without it means. So
    /// releases that lack the setting open the files that it does not affect, and refuse the others.
    pub fn record_unless_default(&mut self, name: &'static str, value: Value, default: &Value) {
        if value == *default { self.omitted.push(name) } else { self.record(name, value, true) }
    }

    /// Overrides the default `thresholds`, and rejects any option that the model did not read.
    pub fn finish<T: Serialize + DeserializeOwned>(
        self,
        family: Family,
        thresholds: T,
    ) -> Result<(Settings, T)> {
        let Self { options, mut settings, omitted } = self;
        let is_read = |name: &str| {
            omitted.contains(&name) || settings.values.iter().any(|(read, _)| *read == name)
        };
        if let Some(name) = options.values.keys().find(|name| !is_read(name)) {
            bail!("{name} is not a setting of {family} rules");
        }
        let mut fields = serde_json::json!(thresholds);
        for (&name, &value) in &options.thresholds {
            let Some(field) = fields.get_mut(name) else {
                bail!("{name} is not a threshold of {family} rules")
            };
            if std::mem::replace(field, value.into()) != value {
                settings.changed.thresholds.insert(name, value);
            }
        }
        let thresholds = T::deserialize(&fields).map_err(Error::invalid)?;
        settings.thresholds = serde_json::from_value(fields).map_err(Error::invalid)?;
        Ok((settings, thresholds))
    }
}
