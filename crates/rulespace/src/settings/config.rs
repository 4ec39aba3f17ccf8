//! Config files: TOML with a key for each setting, and thresholds under `[thresholds]`.

use std::collections::HashSet;
use std::path::Path;

use rulespace_input::read_text;
use toml::de::{DeTable, DeValue};

use super::options::Options;
use super::table::{THRESHOLDS, normalize_name};
use crate::error::{Error, Result, bail};

const MAX_BYTES: u64 = 1 << 20;
/// Flags that say which runs to make or how, and are not settings of a run.
const NOT_SETTINGS: &[&str] = &[
    "rule",
    "rules",
    "colours",
    "colors",
    "family",
    "seed",
    "seeds",
    "max_seeds",
    "threads",
    "out",
    "vary",
];

impl Options {
    /// Reads a config file.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_toml(&read_text(path, MAX_BYTES)?, &path.display().to_string())
    }

    /// Reads the text of a config file, which errors call `file`.
    pub fn from_toml(text: &str, file: &str) -> Result<Self> {
        // TOML has no lone CR, which old Mac programs end lines with.
        let text = rulespace_input::split_lines(text).collect::<Vec<_>>().join("\n");
        let locate = |offset: usize, cause: &dyn ToString| {
            let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
            Error::Invalid(format!("{file}, line {line}: {}", cause.to_string()))
        };
        let document = DeTable::parse(&text)
            .map_err(|error| locate(error.span().map_or(0, |span| span.start), &error.message()))?;

        let mut entries = Vec::new();
        for (key, value) in document.get_ref() {
            match (normalize_name(key.get_ref()).as_str(), value.get_ref()) {
                ("settings", DeValue::Table(inner)) => {
                    entries.extend(inner.iter().map(|e| (e, false)))
                }
                ("thresholds", DeValue::Table(inner)) => {
                    entries.extend(inner.iter().map(|e| (e, true)))
                }
                _ => entries.push(((key, value), false)),
            }
        }
        entries.sort_by_key(|((key, _), _)| key.span().start);

        let (mut options, mut seen) = (Self::default(), HashSet::new());
        for ((key, value), is_threshold) in entries {
            let (name, value) = (normalize_name(key.get_ref()), to_argument(value.get_ref()));
            let mut apply_entry = || match name.as_str() {
                name if !seen.insert(name.to_owned()) => bail!("{name} is given twice"),
                name if NOT_SETTINGS.contains(&name) => {
                    bail!("{name} is not a setting; give it on the command line")
                }
                "width" | "height" => bail!("unknown setting {name:?}; write size = [W, H]"),
                name if is_threshold || THRESHOLDS.contains(&name) => {
                    options.set_threshold(name, &value)
                }
                name => options.set(name, &value),
            };
            apply_entry().map_err(|cause| locate(key.span().start, &cause))?;
        }
        Ok(options)
    }
}

fn to_argument(value: &DeValue) -> String {
    match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Array(items) => {
            let is_matrix = items.iter().any(|item| item.get_ref().is_array());
            let items: Vec<_> = items.iter().map(|item| to_argument(item.get_ref())).collect();
            items.join(if is_matrix { "/" } else { ":" })
        }
        other => format!("a {}", other.type_str()),
    }
}
