//! The result directory of an evolution, which is consistent whenever the process is killed.
//!
//! Each seed runs in `unfinished/SEED/`. When all have ended, the results are built in
//! `unfinished/staged/` and renamed into the directory, the manifest last.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::iter::zip;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rulespace_input::read_text;
use rulespace_output::{DirectoryLock, StagingDirectory, write_atomically};
use rulespace_render::{MullerPlot, Palette};
use rulespace_sweep::diff_json;
use serde_json::{Value as Json, json};

use super::muller::read_muller_plot;
use super::recording::{Samples, read_checkpoint};
use super::tables::{RECORDED_TABLES, RESULT_TABLES, format_headers, format_result};
use crate::error::{Error, Result, bail};

const FORMAT_VERSION: u64 = 1;
const MANIFEST: &str = "manifest.json";
const MAX_MANIFEST_BYTES: u64 = 1 << 26;
const WORK_DIRECTORY: &str = "unfinished";
/// Has a directory for each seed, with its tree, its Muller plot and its final state.
const WORLD_DIRECTORY: &str = "worlds";

/// A directory that holds, or is to hold, the evolution that `spec` describes.
pub(super) struct ResultDirectory<'a> {
    pub path: &'a Path,
    pub spec: &'a Json,
}

impl ResultDirectory<'_> {
    /// Returns whether the evolution is finished, and refuses a directory that holds anything else.
    pub fn check_status(&self) -> Result<bool> {
        let (manifest_path, path) = (self.path.join(MANIFEST), self.path.display());
        if !manifest_path.exists() {
            let names = list_outputs().into_iter().chain([WORK_DIRECTORY]);
            if let Some(path) = names.map(|name| self.path.join(name)).find(|path| path.exists()) {
                bail!(
                    "{} exists but no manifest lists it; choose another directory",
                    path.display()
                );
            }
            return Ok(false);
        }
        let text = read_text(&manifest_path, MAX_MANIFEST_BYTES)?;
        let manifest: Json = serde_json::from_str(&text).unwrap_or_default();
        if !manifest["evolution"].is_object() {
            bail!("{path} holds a result that is not from evolve; choose another directory");
        }
        if manifest["format_version"] != FORMAT_VERSION {
            bail!(
                "{path} has format version {}, not {FORMAT_VERSION}; upgrade rulespace",
                manifest["format_version"]
            );
        }
        let differences = diff_json("", &manifest["evolution"], self.spec);
        if !differences.is_empty() {
            let summary = differences[..differences.len().min(4)].join("; ");
            bail!("{path} holds a different result ({summary}); choose another directory");
        }
        Ok(manifest["status"] == "finished")
    }

    /// Calls `record` unless the evolution is finished, and then publishes the results of `seeds`.
    pub fn complete(
        &self,
        seeds: RangeInclusive<u64>,
        samples: Samples,
        palette: Palette,
        record: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let work_directory = self.path.join(WORK_DIRECTORY);
        // Reading before locking leaves a refused or finished directory untouched, even if read-only.
        if self.check_status()? && !work_directory.exists() {
            return Ok(());
        }
        let Some(_lock) = DirectoryLock::acquire(self.path)? else {
            return Err(rulespace_sweep::Error::Locked(self.path.into()).into());
        };
        let staging =
            StagingDirectory { path: work_directory.join("staged"), target: self.path.into() };
        if !self.check_status()? {
            if !self.path.join(MANIFEST).exists() {
                self.write_manifest(self.path, "unfinished")?;
            }
            // A staged manifest shows that a killed process had staged everything else.
            if !staging.path.join(MANIFEST).exists() {
                record()?;
                staging
                    .stage(|staged| self.write_results(staged, seeds.clone(), samples, palette))?;
            }
            staging.publish_merging(&[list_outputs(), vec![MANIFEST]].concat())?;
        }
        staging.remove()?;
        for path in seeds.map(|seed| self.get_work_directory(seed)).filter(|path| path.exists()) {
            fs::remove_dir_all(&path).map_err(Error::from_write(&path))?;
        }
        // This fails, as intended, if the user has put files there.
        let _ = fs::remove_dir(work_directory);
        Ok(())
    }

    pub fn get_work_directory(&self, seed: u64) -> PathBuf {
        self.path.join(WORK_DIRECTORY).join(seed.to_string())
    }

    fn write_manifest(&self, directory: &Path, status: &str) -> Result<()> {
        let manifest = json!({
            "status": status,
            "format_version": FORMAT_VERSION,
            "program_version": env!("CARGO_PKG_VERSION"),
            "evolution": self.spec,
        });
        Ok(write_atomically(directory, MANIFEST, format!("{manifest:#}\n").as_bytes())?)
    }

    fn write_results(
        &self,
        staged: &Path,
        seeds: RangeInclusive<u64>,
        samples: Samples,
        palette: Palette,
    ) -> Result<()> {
        let to_error = Error::from_write(staged);
        let mut tables = Vec::new();
        for (name, header) in zip(list_outputs(), format_headers()) {
            let mut table = BufWriter::new(File::create(staged.join(name)).map_err(&to_error)?);
            table.write_all(header.as_bytes()).map_err(&to_error)?;
            tables.push(table);
        }
        let (recorded_tables, result_tables) = tables.split_at_mut(RECORDED_TABLES.len());
        for seed in seeds {
            let source = self.get_work_directory(seed);
            let Some((_, ecosystem)) = read_checkpoint(&source)? else {
                bail!("{} was removed during the run", source.display())
            };
            for (name, table) in zip(RECORDED_TABLES, &mut *recorded_tables) {
                let file = File::open(source.join(name));
                file.and_then(|mut file| io::copy(&mut file, table)).map_err(&to_error)?;
            }
            let results = format_result(&ecosystem.state, &ecosystem.list_population());
            for (rows, table) in zip(results, &mut *result_tables) {
                table.write_all(rows.as_bytes()).map_err(&to_error)?;
            }

            let target = staged.join(WORLD_DIRECTORY).join(seed.to_string());
            fs::create_dir_all(&target).map_err(&to_error)?;
            let plot = read_muller_plot(&source, samples, ecosystem.list_particles().len() as u64)?;
            let plot = MullerPlot { title: format!("{}, seed {seed}", ecosystem.rule()), ..plot };
            for (name, text) in [
                ("tree.nwk", ecosystem.format_newick() + "\n"),
                ("muller.svg", plot.format_svg(palette)?),
                ("state.json", ecosystem.format_state()),
            ] {
                write_atomically(&target, name, text.as_bytes())?;
            }
        }
        for mut table in tables {
            table.flush().and_then(|()| table.get_ref().sync_all()).map_err(&to_error)?;
        }
        self.write_manifest(staged, "finished")
    }
}

/// Lists the entries that are published before the manifest: the tables first.
fn list_outputs() -> Vec<&'static str> {
    [&RECORDED_TABLES[..], &RESULT_TABLES, &[WORLD_DIRECTORY]].concat()
}
