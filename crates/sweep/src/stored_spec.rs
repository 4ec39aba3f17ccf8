//! The JSON form of a [`JobSpec`].

use std::collections::BTreeMap;

use rulespace_search::SearchParameters;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::{Map, Value};

use crate::error::{Error, bail};
use crate::shard::Shard;
use crate::spec::{CensusSpec, GridAxis, JobKind, JobSpec, RuleSelection};
use crate::spec::{StoppingRule, SweepSpec, UserColumns};

impl Serialize for JobSpec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredSpec::from(self.clone()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for JobSpec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredSpec::deserialize(deserializer)?.try_into().map_err(de::Error::custom)
    }
}

/// A census is stored as a marked sweep of one rule. Default directory names hash this text, so
/// the keys and their order are fixed, and a new key is omitted when it is unused.
#[derive(Serialize, Deserialize)]
struct StoredSpec {
    #[serde(rename = "census", skip_serializing_if = "Option::is_none")]
    kind_tag: Option<bool>,
    family: String,
    dynamics_version: u32,
    rules: RuleSelection,
    settings: Map<String, Value>,
    thresholds: Map<String, Value>,
    varied: Vec<GridAxis>,
    first_seed: u64,
    seeds: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stopping: Option<StoppingRule>,
    shard: Shard,
    outcomes: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tie_order: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    groupings: BTreeMap<String, Vec<String>>,
    #[serde(rename = "behaviours", default, skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    measurements: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    user_columns: Option<UserColumns>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    search: Option<SearchParameters>,
}

impl From<JobSpec> for StoredSpec {
    fn from(spec: JobSpec) -> Self {
        let (kind_tag, sweep) = match spec.kind {
            JobKind::Sweep(sweep) => (None, sweep),
            JobKind::Census(CensusSpec { rule, note_columns: measurements }) => {
                let selection = serde_json::json!({ "rule": rule });
                let rules = RuleSelection { selection, count: 1, sampled_from: None };
                (Some(true), SweepSpec { rules, measurements, ..SweepSpec::default() })
            }
        };
        Self {
            kind_tag,
            family: spec.family,
            dynamics_version: spec.dynamics_version,
            rules: sweep.rules,
            settings: spec.settings,
            thresholds: sweep.thresholds,
            varied: sweep.varied,
            first_seed: spec.first_seed,
            seeds: spec.seed_count,
            stopping: sweep.stopping,
            shard: spec.shard,
            outcomes: sweep.outcomes,
            tie_order: sweep.tie_order,
            groupings: sweep.groupings,
            tags: sweep.tags,
            measurements: sweep.measurements,
            user_columns: sweep.user_columns,
            search: sweep.search,
        }
    }
}

impl TryFrom<StoredSpec> for JobSpec {
    type Error = Error;

    fn try_from(stored: StoredSpec) -> Result<Self, Error> {
        let StoredSpec { family, dynamics_version, settings, .. } = stored;
        let StoredSpec { kind_tag, first_seed, seeds: seed_count, shard, .. } = stored;
        let sweep = SweepSpec {
            rules: stored.rules,
            thresholds: stored.thresholds,
            varied: stored.varied,
            stopping: stored.stopping,
            outcomes: stored.outcomes,
            tie_order: stored.tie_order,
            groupings: stored.groupings,
            tags: stored.tags,
            measurements: stored.measurements,
            user_columns: stored.user_columns,
            search: stored.search,
        };
        let kind = match (kind_tag, sweep.rules.selection["rule"].clone()) {
            (Some(true), Value::String(rule)) => {
                JobKind::Census(CensusSpec { rule, note_columns: sweep.measurements })
            }
            (Some(true), other) => bail!("rules.selection.rule: expected a string, got {other}"),
            _ => JobKind::Sweep(sweep),
        };
        let spec = Self { family, dynamics_version, settings, first_seed, seed_count, shard, kind };
        spec.validate().map(|()| spec)
    }
}
