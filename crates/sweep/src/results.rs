//! Reading a finished directory.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, bail};
use crate::manifest::{Manifest, Status};
use crate::rows::Rows;
use crate::spec::{ELITES, RULES, SPECIES, SUMMARY, SweepSpec};
use crate::summary::SummaryRow;
use crate::table::{decode_table, find_table, open_verified};
use crate::tag_summary::{TagSummaryRow, summarize_tags};

/// A finished directory. Each table's checksum is verified before its first row is returned.
/// If `NAME.csv` is absent, `NAME.csv.gz` is read in its place.
#[derive(Clone, Debug)]
pub struct Results {
    pub(crate) directory: PathBuf,
    pub(crate) manifest: Manifest,
}

impl Results {
    /// Opens `directory`, refusing one that is unfinished or in a newer format.
    pub fn open(directory: &Path) -> Result<Self> {
        let manifest = Manifest::read(directory)?;
        match manifest.status {
            Status::Finished => Ok(Self { directory: directory.into(), manifest }),
            Status::Unfinished => Err(Error::Unfinished(directory.into())),
        }
    }

    /// The directory's manifest.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The directory's path.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// The rows of `runs.csv`, or of a census's `worlds.csv`.
    pub fn runs(&self) -> Result<Rows> {
        self.open_table(self.manifest.spec.get_table_names()[0])
    }

    /// The rows of a census's `species.csv`.
    pub fn species(&self) -> Result<Rows> {
        self.open_table(SPECIES)
    }

    /// The rows of `rules.csv`.
    pub fn rules(&self) -> Result<Rows> {
        self.open_table(RULES)
    }

    /// The rows of a search's `elites.csv`.
    pub fn elites(&self) -> Result<Rows> {
        self.open_table(ELITES)
    }

    /// The rows of `summary.csv`.
    pub fn summary(&self) -> Result<Vec<SummaryRow>> {
        let axis_names =
            || self.manifest.spec.as_sweep().into_iter().flat_map(SweepSpec::axis_names);
        self.open_table(SUMMARY)?.map(|row| SummaryRow::from_row(&row?, axis_names())).collect()
    }

    /// Counts the rules with each tag at each grid point, from `rules.csv`.
    pub fn summarize_tags(&self) -> Result<Vec<TagSummaryRow>> {
        match self.manifest.spec.as_sweep().filter(|sweep| !sweep.tags.is_empty()) {
            Some(sweep) => summarize_tags(self.rules()?, sweep),
            None => Ok(Vec::new()),
        }
    }

    /// Verifies the checksum of the table `name`, and returns its path, which may end in `.gz`.
    pub fn verify_table(&self, name: &str) -> Result<PathBuf> {
        self.open_file(name).map(|(path, _)| path)
    }

    /// Verifies the checksum of the table `name`, and returns its text.
    pub fn open_text(&self, name: &str) -> Result<impl BufRead + use<>> {
        self.open_file(name).map(|(path, file)| decode_table(&path, BufReader::new(file)))
    }

    fn open_table(&self, name: &str) -> Result<Rows> {
        self.open_file(name).and_then(|(path, file)| Rows::new(&path, file))
    }

    fn open_file(&self, name: &str) -> Result<(PathBuf, File)> {
        let (directory, names) = (self.directory.clone(), self.manifest.spec.get_table_names());
        if !names.contains(&name) {
            let kind = self.manifest.spec.get_kind_name();
            bail!("{} holds a {kind}, which has no {name}", directory.display());
        }
        if name == names[0] && self.manifest.tables.compaction.is_some() {
            bail!(
                "{} is compact, so it has no {name}; use the original sweep",
                directory.display()
            );
        }
        let path = find_table(&directory, name);
        let is_derivable = name != names[0] && find_table(&directory, names[0]).exists();
        match open_verified(&path, self.manifest.tables.get_checksum(name)) {
            Ok(file) => Ok((path, file)),
            Err(Error::Read { cause, .. }) if cause.kind() == ErrorKind::NotFound => {
                if is_derivable {
                    Err(Error::MissingDerivedTable { path, directory })
                } else {
                    Err(Error::MissingTable(path))
                }
            }
            Err(Error::EditedTable(_)) if is_derivable => Err(Error::EditedDerivedTable(path)),
            Err(error) => Err(error),
        }
    }
}
