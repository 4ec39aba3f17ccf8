//! State files: an ecosystem as JSON, exact to the last bit.

use std::io::{self, Write};

use rulespace_ecosystem::{Ecosystem, State};
use rulespace_rules::Ancestors;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use super::model::Ecosystems;
use crate::configuration::Configuration;
use crate::error::{Error, Result, bail};
use crate::instance::{LoadedWorld, create_instance};
use crate::model::{Metadata, Save};
use crate::rule::Rule;
use crate::settings::{Options, Role, Settings, to_argument};

const FORMAT_VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StateFile {
    format_version: u64,
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    origin: Option<String>,
    settings: Map<String, Json>,
    ecosystem: State,
}

/// The keys that every version of the format has.
#[derive(Deserialize)]
struct Header {
    format_version: Option<u64>,
    #[serde(rename = "ecosystem")]
    _ecosystem: IgnoredAny,
}

pub(crate) struct LoadedEcosystem {
    pub ancestors: Ancestors,
    pub configuration: Configuration<Ecosystems>,
    pub state: Ecosystem,
    pub metadata: Metadata,
}

impl From<LoadedEcosystem> for LoadedWorld {
    fn from(
        LoadedEcosystem { ancestors, configuration, state, metadata }: LoadedEcosystem,
    ) -> Self {
        let rule = Rule::Ecosystem(ancestors.clone());
        let instance = create_instance(ancestors, configuration, state);
        Self { rule, instance, metadata, remark: None }
    }
}

/// Whether `text` is meant as the state of an ecosystem. A damaged file is, if it has the keys.
pub(crate) fn is_state(text: &str) -> bool {
    text.contains("\"ecosystem\"") && text.contains("\"genealogy\"")
}

/// Reads a state file. `options` override its settings, and any `rule` must be its own.
pub(crate) fn read_state(
    text: &str,
    rule: Option<&Rule>,
    options: &Options,
) -> Result<LoadedEcosystem> {
    let to_error = |cause| Error::Invalid(format!("expected the state of an ecosystem: {cause}"));
    let header: Header = serde_json::from_str(text).map_err(to_error)?;
    if let Some(version) = header.format_version.filter(|&version| version > FORMAT_VERSION) {
        bail!("format version {version} is not known; upgrade rulespace");
    }
    let file: StateFile = serde_json::from_str(text).map_err(to_error)?;
    let ancestors: Ancestors = file.rule.parse().map_err(Error::invalid)?;
    if let Some(rule) = rule.filter(|rule| rule.to_string() != ancestors.to_string()) {
        bail!("its particles have their own genomes, from {ancestors}, so {rule} does not apply");
    }
    if let Some(name) = options.values.keys().find(|name| Role::Start.includes(name)) {
        bail!("{name} shapes a random start, and cannot change a stored one");
    }
    let mut stored = Options::default();
    for (name, value) in &file.settings {
        stored.set(name, &to_argument(value))?;
    }
    stored.set("particles", &file.ecosystem.count_particles().to_string())?;
    let configuration =
        Configuration::<Ecosystems>::resolve(Some(&ancestors), &stored.overridden_by(options))?;
    let state = Ecosystem::from_state(&ancestors, &configuration.parameters.world, &file.ecosystem);
    let metadata = Metadata { origin: file.origin, ..Metadata::default() };
    Ok(LoadedEcosystem {
        ancestors,
        configuration,
        state: state.map_err(Error::invalid)?,
        metadata,
    })
}

impl Save for Ecosystems {
    fn write_state(
        ecosystem: &Ecosystem,
        rule: &Rule,
        settings: &Settings,
        metadata: &Metadata,
        output: &mut dyn Write,
    ) -> io::Result<()> {
        let mut settings = settings.to_json();
        settings.retain(|name, _| name != "steps" && !Role::Start.includes(name));
        let file = StateFile {
            format_version: FORMAT_VERSION,
            rule: rule.to_string(),
            origin: metadata.origin.clone(),
            settings,
            ecosystem: ecosystem.to_state(),
        };
        serde_json::to_writer(&mut *output, &file)?;
        writeln!(output)
    }
}
