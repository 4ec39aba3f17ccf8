//! A specification paired with its model, and the one procedure that finishes a result directory.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use rulespace_core::Trial;

use crate::difference::describe_difference;
use crate::directory::{LockedDirectory, TEMPORARY_MANIFEST, WORK_DIRECTORY};
use crate::directory::{check_absent, read_journal_bounds, write_manifest};
use crate::error::{Error, Result, bail};
use crate::journal::Journal;
use crate::manifest::{Manifest, Status, Tables};
use crate::model::{CensusModel, JobModel, SpeciesCount, SweepModel};
use crate::results::Results;
use crate::rows::Rows;
use crate::rules_table::{derive_sweep_tables, validate_columns};
use crate::runner::{OnProgress, Progress};
use crate::search_tables::derive_search_tables;
use crate::spec::{CensusSpec, JobKind, JobSpec, SweepSpec};
use crate::species_table::CensusTables;
use crate::specimens::{SPECIMEN_CHECKSUMS, SPECIMENS, read_checksums};
use crate::table::{TableWriter, encode_row, find_table};

/// The fields of one kind of job, with a model of the same kind.
#[derive(Clone, Copy)]
pub enum BoundModel<'a> {
    Sweep(&'a SweepSpec, &'a dyn SweepModel),
    Census(&'a CensusSpec, &'a dyn CensusModel),
}

impl<'a> BoundModel<'a> {
    fn new(spec: &'a JobSpec, model: JobModel<'a>) -> Result<Self> {
        match (&spec.kind, model) {
            (JobKind::Sweep(sweep), JobModel::Sweep(model)) => Ok(Self::Sweep(sweep, model)),
            (JobKind::Census(census), JobModel::Census(model)) => Ok(Self::Census(census, model)),
            _ => bail!("expected a model of the job's kind, got a sweep paired with a census"),
        }
    }

    fn encode_header(self) -> Result<String> {
        match self {
            Self::Sweep(sweep, _) => sweep.encode_header(),
            Self::Census(census, _) => {
                let notes = census.note_columns.iter().map(String::as_str);
                encode_row(["seed", "species", "count"].into_iter().chain(notes))
            }
        }
    }
}

/// Runs trials, and returns the lines of `runs.csv` or `worlds.csv` of each.
pub fn run_trials(
    spec: &JobSpec,
    model: JobModel,
    trials: &[Trial],
    stop: &AtomicBool,
) -> Result<Vec<Vec<String>>> {
    match BoundModel::new(spec, model)? {
        BoundModel::Sweep(sweep, model) => {
            if let Some(trial) = trials.iter().find(|trial| trial.point >= sweep.point_count()) {
                bail!("point must be below {}, not {}", sweep.point_count(), trial.point);
            }
            let encode = |(trial, result): (&Trial, _)| {
                Ok(vec![sweep.encode_run(&trial.rule, trial.point, trial.seed, &result)?])
            };
            trials.iter().zip(model.run_trials(trials, stop)?).map(encode).collect()
        }
        BoundModel::Census(_, model) => {
            trials.iter().map(|trial| count_world(model, trial.seed, stop)).collect()
        }
    }
}

fn count_world(model: &dyn CensusModel, seed: u64, stop: &AtomicBool) -> Result<Vec<String>> {
    let mut counts = model.count_species(seed, stop)?;
    counts.sort_by(|a, b| a.species.cmp(&b.species));
    let encode = |SpeciesCount { species, count, notes }| {
        encode_row([seed.to_string(), species, count.to_string()].into_iter().chain(notes))
    };
    counts.into_iter().map(encode).collect()
}

/// Opens a finished directory, first deriving its tables and specimens again if any is missing.
/// A sweep may have any dynamics version. If nothing is missing, nothing is written.
pub fn restore_tables(
    directory: &Path,
    model: JobModel,
    stop: &AtomicBool,
    mut on_progress: impl FnMut(Progress) + Send,
) -> Result<Results> {
    let results = Results::open(directory)?;
    if has_derived_files(directory, &results.manifest.spec)? {
        return Ok(results);
    }
    results.runs()?;
    let job = Job::new(directory, &results.manifest.spec, model)?;
    job.complete(stop, &mut on_progress, |_, _, _, _| Err(Error::Unfinished(directory.into())))
}

fn has_derived_files(directory: &Path, spec: &JobSpec) -> Result<bool> {
    let specimens = read_checksums(directory)?.unwrap_or_default();
    let mut names = specimens.keys().map(String::as_str).chain([SPECIMENS]);
    let has_specimens = spec.as_sweep().is_some() || names.all(|it| directory.join(it).exists());
    let tables = &spec.get_table_names()[1..];
    Ok(has_specimens && tables.iter().all(|name| find_table(directory, name).exists()))
}

/// A validated job, and the directory that is to hold its result.
pub struct Job<'a> {
    path: &'a Path,
    spec: JobSpec,
    pub model: BoundModel<'a>,
    /// The dynamics versions whose stored trials can be reused. `spec` has the last.
    valid_versions: RangeInclusive<u32>,
}

impl<'a> Job<'a> {
    pub fn new(path: &'a Path, spec: &'a JobSpec, model: JobModel<'a>) -> Result<Self> {
        spec.validate()?;
        let (model, version) = (BoundModel::new(spec, model)?, spec.dynamics_version);
        let valid_versions = match model {
            BoundModel::Sweep(sweep, model) => {
                validate_columns(sweep, model.rule_describer()).map(|()| version..=version)?
            }
            BoundModel::Census(_, model) => model.valid_dynamics_versions(),
        };
        let (oldest, current) = valid_versions.clone().into_inner();
        if !valid_versions.contains(&version) {
            bail!(
                "the census has dynamics version {version}, but this program can probe the worlds \
                 of versions {oldest} to {current} only; run the census again into a new directory"
            );
        }
        let spec = JobSpec { dynamics_version: current, ..spec.clone() };
        Ok(Self { path, spec, model, valid_versions })
    }

    /// Brings the directory to the job's result. Unless it has the trials already, `write_trials`
    /// writes all their rows, given the tables that the directory has so far.
    pub fn complete(
        &self,
        stop: &AtomicBool,
        on_progress: OnProgress,
        write_trials: impl FnOnce(&LockedDirectory, &Tables, &mut TableWriter, OnProgress) -> Result<()>,
    ) -> Result<Results> {
        let (path, spec) = (self.path, &self.spec);
        // Reading before locking leaves a refused or finished directory untouched, even if read-only.
        if let Some(stored) = self.read_compatible_manifest()?
            && self.has_trials(&stored)
            && stored.spec.dynamics_version == spec.dynamics_version
            && has_derived_files(path, spec)?
            && ![WORK_DIRECTORY, TEMPORARY_MANIFEST].iter().any(|name| path.join(name).exists())
        {
            return self.verify_tables(&stored).and_then(|()| Results::open(path));
        }

        let directory = LockedDirectory::lock(path)?;
        if self.read_compatible_manifest()?.is_some() {
            directory.publish_committed()?;
        }
        let stored = self.read_compatible_manifest()?;
        stored.iter().try_for_each(|stored| self.verify_tables(stored))?;
        let has_trials = stored.as_ref().is_some_and(|stored| self.has_trials(stored));
        let (tables, user_fields) = stored.map(|m| (m.tables, m.user_fields)).unwrap_or_default();
        let mut manifest = Manifest {
            status: Status::Unfinished,
            format_version: spec.get_format_version(),
            program_version: env!("CARGO_PKG_VERSION").into(),
            spec: spec.clone(),
            tables,
            user_fields,
        };
        if !has_trials {
            write_manifest(path, &manifest)?;
        }
        directory.staging.stage(|staged| {
            let (name, tables) = (spec.get_table_names()[0], &mut manifest.tables);
            if !has_trials {
                let mut table = TableWriter::create(staged, name)?;
                table.write_line(self.model.encode_header()?)?;
                write_trials(&directory, tables, &mut table, on_progress)?;
                tables.sha256.extend([table.finish()?]);
            }
            let table_path = find_table(if has_trials { path } else { staged }, name);
            let seeds = spec.select_seeds(0..spec.seed_count);
            let checksums: Vec<_> = match self.model {
                BoundModel::Sweep(sweep, model) if let Some(search) = &sweep.search => {
                    let describer = model.rule_describer();
                    derive_search_tables(&table_path, sweep, search, describer, staged, stop)?
                }
                BoundModel::Sweep(sweep, model) => {
                    let rows = Rows::open(&table_path)?;
                    derive_sweep_tables(rows, spec, sweep, model.rule_describer(), staged, stop)?
                        .into()
                }
                BoundModel::Census(census, model) => {
                    let rows = Rows::open(&table_path)?;
                    let inputs = format!("{}-{}", spec.dynamics_version, tables.get_checksum(name));
                    let journal = Journal::open(&directory.get_probe_journal(&inputs), stop)?;
                    let tables = CensusTables { census, model, seeds, directory: staged, stop };
                    tables.derive(rows, &journal, on_progress)?.into()
                }
            };
            tables.sha256.extend(checksums);
            Ok::<_, Error>(())
        })?;
        (manifest.status, manifest.tables.seed_count) = (Status::Finished, spec.seed_count);
        write_manifest(&directory.staging.path, &manifest)?;
        directory.publish_committed()?;
        Results::open(path)
    }

    /// Refuses to write into a directory that is also the input `source`.
    pub fn check_not_source(&self, source: &Path) -> Result<()> {
        if fs::canonicalize(self.path).is_ok_and(|path| source.canonicalize().ok() == Some(path)) {
            bail!("{} is both read and written; choose another output directory", source.display());
        }
        Ok(())
    }

    /// Describes how `stored` differs from this job, accepting any valid dynamics version.
    pub fn describe_mismatch(&self, mut stored: JobSpec) -> Option<String> {
        if self.valid_versions.contains(&stored.dynamics_version) {
            stored.dynamics_version = self.spec.dynamics_version;
        }
        describe_difference(stored, &self.spec)
    }

    /// Returns the directory's manifest, if any, or refuses a directory that holds anything else.
    fn read_compatible_manifest(&self) -> Result<Option<Manifest>> {
        let Some(manifest) = Manifest::read_optional(self.path)? else {
            return self.check_absent(&[WORK_DIRECTORY]).map(|()| None);
        };
        let (path, seed_count) = (self.path.display(), self.spec.seed_count);
        let stored_spec = JobSpec { seed_count, ..manifest.spec.clone() };
        let mismatch = manifest.tables.describe_compaction_mismatch(&Tables::default());
        if let Some(mismatch) = mismatch.or_else(|| self.describe_mismatch(stored_spec)) {
            bail!("{path} holds a different result ({mismatch}); choose another directory");
        }
        let bounds = read_journal_bounds(self.path)?;
        let stored = bounds.into_iter().fold(manifest.tables.seed_count, u64::max);
        if seed_count < stored {
            let unit = self.spec.get_search().map_or("seeds", |_| "evaluations");
            bail!(
                "{path} has {stored} {unit}, more than the {seed_count} requested; \
                 request at least {stored} or choose another directory"
            );
        }
        Ok(Some(manifest))
    }

    /// Refuses a directory that has one of the job's output files, or one of `other_names`.
    fn check_absent(&self, other_names: &[&str]) -> Result<()> {
        let specimens = self.spec.as_sweep().map_or(&[SPECIMENS, SPECIMEN_CHECKSUMS][..], |_| &[]);
        check_absent(self.path, &[self.spec.get_table_names(), specimens, other_names].concat())
    }

    /// Refuses edited or unlisted tables, which can be neither extended nor replaced.
    fn verify_tables(&self, stored: &Manifest) -> Result<()> {
        if stored.tables.seed_count == 0 {
            return self.check_absent(&[]);
        }
        let results = Results { directory: self.path.into(), manifest: stored.clone() };
        results.runs()?;
        let derived = &self.spec.get_table_names()[1..];
        let mut present = derived.iter().filter(|name| find_table(self.path, name).exists());
        present.try_for_each(|name| results.verify_table(name).map(drop))
    }

    fn has_trials(&self, stored: &Manifest) -> bool {
        stored.status == Status::Finished && stored.tables.seed_count == self.spec.seed_count
    }
}
