//! `manifest.json`: which job a directory holds, and whether it is finished.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::difference::diff_json;
use crate::error::{Error, IoContext, Result, bail, ignore_missing};
use crate::spec::JobSpec;

/// The newest version of the directory layout. A directory gets the oldest that can hold its job.
pub const FORMAT_VERSION: u64 = 4;
pub const COMPACT_FORMAT_VERSION: u64 = 4;

pub const MANIFEST: &str = "manifest.json";

/// Whether a directory's tables hold all that its manifest describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The job is running, or was interrupted.
    Unfinished,
    /// Every table is complete.
    Finished,
}

/// A directory's `manifest.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// Whether the job is finished.
    pub status: Status,
    /// The version of the directory layout.
    pub format_version: u64,
    /// The version that last wrote the directory. It never blocks a resume or a merge.
    pub program_version: String,
    /// The job.
    #[serde(flatten)]
    pub spec: JobSpec,
    pub(crate) tables: Tables,
    /// Top-level keys that the user added, which are kept when the manifest is rewritten.
    #[serde(flatten)]
    pub(crate) user_fields: Map<String, Value>,
}

/// The tables in the directory. During an extension they have fewer seeds than the job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tables {
    #[serde(rename = "seeds")]
    pub seed_count: u64,
    pub sha256: BTreeMap<String, String>,
    #[serde(rename = "compact", default, skip_serializing_if = "Option::is_none")]
    pub compaction: Option<Compaction>,
}

/// What the `rules.csv` of a compact directory keeps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Compaction {
    #[serde(rename = "digits")]
    pub digit_count: usize,
    pub columns: Vec<String>,
}

impl Tables {
    pub fn get_checksum(&self, name: &str) -> &str {
        self.sha256.get(name).map_or("", String::as_str)
    }

    /// Describes how these tables differ from `expected` in being compact.
    pub fn describe_compaction_mismatch(&self, expected: &Self) -> Option<String> {
        match (&self.compaction, &expected.compaction) {
            (Some(_), None) => Some("it is compact".into()),
            (None, Some(_)) => Some("it is not compact".into()),
            (actual, expected) => diff_json("", &json!(actual), &json!(expected)).pop(),
        }
    }
}

impl Manifest {
    /// Reads the manifest of a directory, finished or not.
    pub fn read(directory: &Path) -> Result<Self> {
        Self::read_optional(directory)?.ok_or_else(|| Error::NoManifest(directory.into()))
    }

    pub(crate) fn read_optional(directory: &Path) -> Result<Option<Self>> {
        let path = directory.join(MANIFEST);
        let Some(text) = ignore_missing(fs::read_to_string(&path)).read_context(&path)? else {
            return Ok(None);
        };
        let path = path.display();
        let invalid =
            |cause| Error::Invalid(format!("{path} is not a rulespace manifest: {cause}"));
        let json: Value =
            serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(invalid)?;
        // The version is checked first, since a newer layout may have any structure.
        if let Some(version) = json["format_version"].as_u64().filter(|&v| v > FORMAT_VERSION) {
            bail!("{path} has format version {version}, over {FORMAT_VERSION}; upgrade rulespace");
        } else if json["evolution"].is_object() {
            bail!("{path} is from evolve, not from a sweep, census or search");
        }
        serde_json::from_value(json).map(Some).map_err(invalid)
    }
}
