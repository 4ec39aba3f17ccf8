//! A locked result directory, which is consistent whenever the process is killed.
//!
//! Work in progress is in `unfinished/`: the journals, and `staged/`, where new tables are built.
//! Writing a manifest into `staged/` commits them. They are then renamed into the directory, the
//! manifest last, by this process or by the next one that locks it.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use rulespace_output::{DirectoryLock, StagingDirectory, write_atomically};
use serde_json::json;

use crate::error::{Error, IoContext, Result, bail, ignore_missing};
use crate::manifest::{MANIFEST, Manifest};
use crate::results::Results;
use crate::specimens::{SPECIMEN_CHECKSUMS, SPECIMENS, preserve_edited_specimens};

pub const WORK_DIRECTORY: &str = "unfinished";
/// What [`write_atomically`] leaves if it is killed.
pub const TEMPORARY_MANIFEST: &str = ".manifest.json.new";

pub struct LockedDirectory {
    pub staging: StagingDirectory,
    _lock: DirectoryLock,
}

impl LockedDirectory {
    /// Creates the directory if necessary, and excludes other writers.
    pub fn lock(path: &Path) -> Result<Self> {
        let lock = DirectoryLock::acquire(path)?.ok_or_else(|| Error::Locked(path.into()))?;
        let staged = path.join(WORK_DIRECTORY).join("staged");
        Ok(Self { staging: StagingDirectory { path: staged, target: path.into() }, _lock: lock })
    }

    /// Splits the seed `offsets` where earlier requests did, and returns each range's journal.
    pub fn list_trial_journals(&self, offsets: Range<u64>) -> Result<Vec<(Range<u64>, PathBuf)>> {
        let mut bounds = read_journal_bounds(&self.staging.target)?;
        bounds.extend([offsets.start, offsets.end]);
        let bounds: Vec<u64> = bounds.range(offsets.start..).copied().collect();
        let ranges = bounds.array_windows().map(|&[start, end]| start..end);
        Ok(ranges.map(|range| (range.clone(), self.get_trial_journal(range))).collect())
    }

    /// Returns the one journal of a search of `seed_count` worlds, which continues that of any
    /// shorter search.
    pub fn claim_search_journal(&self, seed_count: u64) -> Result<PathBuf> {
        let path = self.get_trial_journal(0..seed_count);
        if let Some(&end) = read_journal_bounds(&self.staging.target)?.last() {
            fs::rename(self.get_trial_journal(0..end), &path).write_context(&path)?;
        }
        Ok(path)
    }

    fn get_trial_journal(&self, Range { start, end }: Range<u64>) -> PathBuf {
        self.staging.path.with_file_name(format!("seeds-{start}-{end}.log"))
    }

    /// Returns the journal of the probes whose inputs are identified by `inputs_id`.
    pub fn get_probe_journal(&self, inputs_id: &str) -> PathBuf {
        self.staging.path.with_file_name(format!("probes-{inputs_id}.log"))
    }

    /// If the staged tables are committed, publishes them and removes the work in progress.
    pub fn publish_committed(&self) -> Result<()> {
        let StagingDirectory { path: staged, target } = &self.staging;
        if !staged.join(MANIFEST).exists() {
            return Ok(());
        }
        // The files to be replaced may have been edited while the job ran.
        let previous = Results { directory: target.clone(), manifest: Manifest::read(target)? };
        let tables = previous.manifest.spec.get_table_names();
        for &name in tables {
            if staged.join(name).exists() && target.join(name).exists() {
                previous.verify_table(name)?;
            }
        }
        preserve_edited_specimens(staged, target)?;
        self.staging
            .publish_merging(&[tables, &[SPECIMENS, SPECIMEN_CHECKSUMS, MANIFEST]].concat())?;

        ignore_missing(fs::remove_file(target.join(TEMPORARY_MANIFEST))).write_context(target)?;
        for name in list_work_files(target)? {
            let is_probe_journal = name.starts_with("probes-") && name.ends_with(".log");
            if is_probe_journal || parse_bounds(&name).is_some() {
                fs::remove_file(staged.with_file_name(name)).write_context(target)?;
            }
        }
        // This fails, as intended, if the user has put files there.
        let _ = fs::remove_dir(target.join(WORK_DIRECTORY));
        Ok(())
    }
}

/// Refuses a directory without a manifest that has a file with one of these `names`.
pub fn check_absent(directory: &Path, names: &[&str]) -> Result<()> {
    if let Some(path) = names.iter().map(|name| directory.join(name)).find(|path| path.exists()) {
        bail!("{} exists but no manifest lists it; choose another directory", path.display());
    }
    Ok(())
}

pub fn write_manifest(directory: &Path, manifest: &Manifest) -> Result<()> {
    Ok(write_atomically(directory, MANIFEST, format!("{:#}\n", json!(manifest)).as_bytes())?)
}

/// Returns the seed offsets at which the journals of trials start and end.
pub fn read_journal_bounds(directory: &Path) -> Result<BTreeSet<u64>> {
    Ok(list_work_files(directory)?.iter().filter_map(|name| parse_bounds(name)).flatten().collect())
}

fn parse_bounds(file_name: &str) -> Option<[u64; 2]> {
    let (start, end) = file_name.strip_prefix("seeds-")?.strip_suffix(".log")?.split_once('-')?;
    Some([start.parse().ok()?, end.parse().ok()?])
}

fn list_work_files(directory: &Path) -> Result<Vec<String>> {
    let path = directory.join(WORK_DIRECTORY);
    let entries = ignore_missing(fs::read_dir(&path)).read_context(&path)?.into_iter().flatten();
    entries.map(|entry| Ok(entry.read_context(&path)?.file_name().display().to_string())).collect()
}
