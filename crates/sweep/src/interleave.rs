//! Interleaving ordered streams of trials into one table, to join shards or ranges of seeds.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use crate::error::{Error, Result, check_stop};
use crate::journal::{JournalReader, split_rows};
use crate::manifest::Tables;
use crate::spec::{JobSpec, SEED_COLUMN};
use crate::table::{LineReader, ReopeningFile, TableWriter};
use crate::table::{choose_buffer_size, decode_table, find_table, get_raw_cell};

type TableLines = LineReader<Box<dyn BufRead + Send + Sync>>;

/// Opens the table `name` in `directory` after its header, with the memory budget of one shard.
pub fn open_lines(
    directory: &Path,
    name: &str,
    spec: &JobSpec,
    tables: &Tables,
) -> Result<(PathBuf, TableLines)> {
    let path = find_table(directory, name);
    let file = ReopeningFile::open(&path, 0, choose_buffer_size(spec.shard.count() as usize));
    let mut lines = LineReader::new(&path, decode_table(&path, file), tables.get_checksum(name));
    let _header = lines.read_line()?;
    Ok((path, lines))
}

/// Reads the runs of one rule at one grid point at a time. Consecutive rules may be equal, so a
/// group is recognized by its first seed.
pub struct GroupReader {
    pub path: PathBuf,
    lines: TableLines,
    first_seed: String,
    pending: Option<Vec<u8>>,
}

impl GroupReader {
    pub fn open(directory: &Path, spec: &JobSpec, tables: &Tables) -> Result<Self> {
        let (path, mut lines) = open_lines(directory, spec.get_table_names()[0], spec, tables)?;
        let pending = lines.read_line()?.map(Vec::from);
        Ok(Self { path, lines, first_seed: spec.first_seed.to_string(), pending })
    }

    /// Passes each line of the next group to `on_line`, or returns `false` at the end.
    pub fn read_group(&mut self, mut on_line: impl FnMut(&[u8]) -> Result<()>) -> Result<bool> {
        let Some(first_line) = self.pending.take() else { return Ok(false) };
        on_line(&first_line)?;
        while let Some(line) = self.lines.read_line()? {
            if get_raw_cell(line, SEED_COLUMN) == self.first_seed.as_bytes() {
                self.pending = Some(line.into());
                break;
            }
            on_line(line)?;
        }
        Ok(true)
    }
}

/// Copies the rows of the next trial, or returns `false` at the end.
type CopyTrial = Box<dyn FnMut(&mut TableWriter) -> Result<bool>>;

/// The trials of a file, in order.
pub struct TrialStream {
    path: PathBuf,
    /// The number of consecutive trials that it contributes in its turn.
    chunk_size: u64,
    copy_trial: CopyTrial,
}

impl TrialStream {
    pub fn from_journal(path: &Path, chunk_size: u64) -> Self {
        let mut reader = JournalReader::open(path);
        let copy_trial: CopyTrial = Box::new(move |table| {
            let Some(record) = reader.read_record()? else { return Ok(false) };
            split_rows(record).try_for_each(|row| table.write_line(row)).map(|()| true)
        });
        Self { path: path.into(), chunk_size, copy_trial }
    }

    /// Opens the table of trials in `directory`. With adaptive seeds, a whole group counts as a trial.
    pub fn from_table(
        directory: &Path,
        spec: &JobSpec,
        tables: &Tables,
        chunk_size: u64,
    ) -> Result<Self> {
        if spec.get_stopping_rule().is_some() {
            let mut groups = GroupReader::open(directory, spec, tables)?;
            let path = groups.path.clone();
            let copy_trial: CopyTrial =
                Box::new(move |table| groups.read_group(|line| table.write_line(line)));
            return Ok(Self { path, chunk_size, copy_trial });
        }
        let (path, mut lines) = open_lines(directory, spec.get_table_names()[0], spec, tables)?;
        let seeds = spec.select_seeds(0..tables.seed_count);
        let copy_trial: CopyTrial = if spec.as_sweep().is_some() {
            Box::new(move |table| {
                lines.read_line()?.map_or(Ok(false), |line| table.write_line(line).map(|()| true))
            })
        } else {
            // A world has any number of rows, including none, which start with its seed.
            let (mut pending, mut indices) = (lines.read_line()?.map(Vec::from), 0..seeds.count);
            Box::new(move |table| {
                let Some(index) = indices.next() else { return Ok(pending.is_some()) };
                let prefix = format!("{},", seeds.get(index));
                while let Some(line) = pending.take_if(|line| line.starts_with(prefix.as_bytes())) {
                    table.write_line(line)?;
                    pending = lines.read_line()?.map(Vec::from);
                }
                Ok(true)
            })
        };
        Ok(Self { path, chunk_size, copy_trial })
    }

    /// Copies one trial if `is_expected`, and otherwise checks that the stream has ended.
    fn advance(&mut self, table: &mut TableWriter, is_expected: bool) -> Result<()> {
        let is_copied = (self.copy_trial)(table)?;
        if is_copied == is_expected { Ok(()) } else { Err(Error::WrongLength(self.path.clone())) }
    }
}

/// Copies `chunk_count` chunks in round-robin order, which must exhaust the streams exactly.
pub fn interleave_streams(
    mut streams: Vec<TrialStream>,
    chunk_count: u64,
    table: &mut TableWriter,
    stop: &AtomicBool,
) -> Result<()> {
    for (_, index) in (0..chunk_count).zip((0..streams.len()).cycle()) {
        for _ in 0..streams[index].chunk_size {
            check_stop(stop)?;
            streams[index].advance(table, true)?;
        }
    }
    streams.iter_mut().try_for_each(|stream| stream.advance(table, false))
}
