//! Running one ecosystem into its work directory, which any later process can resume.
//!
//! The directory holds the rows so far of each recorded table, and a checkpoint: a state and the
//! length of each table at that state. Rows past those lengths are discarded on resuming.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::iter::zip;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rulespace_ecosystem::Event;
use rulespace_input::read_text;
use rulespace_output::write_atomically;

use super::handle::Ecosystem;
use super::tables::{RECORDED_TABLES, format_lineage, format_sample};
use crate::error::{Error, Result, bail};
use crate::recorder::Schedule;
use crate::settings::Options;
use crate::world::{MAX_STATE_BYTES, add_path};

/// A line with the tables' lengths, and then the state file.
const CHECKPOINT: &str = "checkpoint";
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
/// A large world runs at least this many times as long as its last checkpoint took.
const MIN_RUN_TO_CHECKPOINT_RATIO: u32 = 50;
const LINEAGE_TABLE: usize = RECORDED_TABLES.len() - 1;

type TableLengths = [u64; RECORDED_TABLES.len()];

/// Reads the checkpoint in `directory`, if there is one.
pub(super) fn read_checkpoint(directory: &Path) -> Result<Option<(TableLengths, Ecosystem)>> {
    let path = directory.join(CHECKPOINT);
    if !path.exists() {
        return Ok(None);
    }
    let text = read_text(&path, MAX_STATE_BYTES)?;
    let (lengths, state) = text.split_once('\n').unwrap_or_default();
    let lengths = serde_json::from_str(lengths).map_err(Error::invalid);
    let checkpoint = lengths.and_then(|it| Ok((it, Ecosystem::parse(state, &Options::default())?)));
    checkpoint.map(Some).map_err(add_path(&path))
}

/// Runs or resumes an ecosystem to the last of `samples`, and leaves its checkpoint there.
/// `add_progress` is called with each number of steps that is done or found done.
pub(super) fn record_ecosystem(
    directory: &Path,
    create_ecosystem: impl FnOnce() -> Result<Ecosystem>,
    samples: Samples,
    stop: &AtomicBool,
    add_progress: impl Fn(u64),
) -> Result<()> {
    let to_error = Error::from_write(directory);
    let (mut tables, mut ecosystem) = match read_checkpoint(directory)? {
        Some((lengths, ecosystem)) => (Tables::open(directory, lengths)?, ecosystem),
        None => {
            let ecosystem = create_ecosystem()?;
            fs::create_dir_all(directory).map_err(&to_error)?;
            let mut tables = Tables::open(directory, TableLengths::default())?;
            tables.write_start(&ecosystem).map_err(&to_error)?;
            (tables, ecosystem)
        }
    };
    add_progress(ecosystem.steps().saturating_sub(samples.first_step));
    let mut deadline = Instant::now() + CHECKPOINT_INTERVAL;
    while let Some(sample_step) = samples.find_next(ecosystem.steps()) {
        let is_stopped = stop.load(Ordering::Relaxed);
        if is_stopped || Instant::now() > deadline {
            let start = Instant::now();
            tables.write_checkpoint(&ecosystem)?;
            deadline = Instant::now()
                + CHECKPOINT_INTERVAL.max(start.elapsed() * MIN_RUN_TO_CHECKPOINT_RATIO);
        }
        if is_stopped {
            return Err(Error::Stopped);
        }
        let step_count = ecosystem.get_poll_interval().min(sample_step - ecosystem.steps());
        let (seed, mut rows) = (ecosystem.seed(), String::new());
        ecosystem.state.advance_with(step_count, &mut |event| {
            if let Event::Mutation(lineage) = event {
                rows += &format_lineage(seed, lineage);
            }
        })?;
        tables.files[LINEAGE_TABLE].write_all(rows.as_bytes()).map_err(&to_error)?;
        if ecosystem.steps() == sample_step {
            tables.write_sample(&ecosystem).map_err(&to_error)?;
        }
        add_progress(step_count);
    }
    tables.write_checkpoint(&ecosystem)
}

/// The steps of a run's samples: the first, each later multiple of the interval, and the last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Samples {
    pub first_step: u64,
    pub last_step: u64,
    pub interval: u64,
}

impl Samples {
    /// Returns the step of the first sample after `step`.
    pub fn find_next(self, step: u64) -> Option<u64> {
        let Self { last_step, interval, .. } = self;
        Schedule { first_step: 0, last_step, interval }.find_next(step + 1)
    }
}

struct Tables<'a> {
    directory: &'a Path,
    files: Vec<BufWriter<File>>,
}

impl<'a> Tables<'a> {
    /// Opens the tables for appending, cut to `lengths`.
    fn open(directory: &'a Path, lengths: TableLengths) -> Result<Self> {
        let mut files = Vec::new();
        for (name, expected) in zip(RECORDED_TABLES, lengths) {
            let path = directory.join(name);
            let to_error = Error::from_write(&path);
            let file = File::options().create(true).write(true).truncate(false).open(&path);
            let mut file = file.map_err(&to_error)?;
            let actual = file.metadata().map_err(&to_error)?.len();
            if actual < expected {
                bail!(
                    "{}: expected at least {expected} bytes, got {actual}; remove {} to run that seed again",
                    path.display(),
                    directory.display()
                );
            }
            file.set_len(expected).and_then(|()| file.seek(SeekFrom::End(0))).map_err(&to_error)?;
            files.push(BufWriter::new(file));
        }
        Ok(Self { directory, files })
    }

    fn write_start(&mut self, ecosystem: &Ecosystem) -> io::Result<()> {
        for lineage in ecosystem.list_lineages() {
            self.files[LINEAGE_TABLE]
                .write_all(format_lineage(ecosystem.seed(), &lineage).as_bytes())?;
        }
        self.write_sample(ecosystem)
    }

    fn write_sample(&mut self, ecosystem: &Ecosystem) -> io::Result<()> {
        let mut tables = zip(&mut self.files, format_sample(&ecosystem.state));
        tables.try_for_each(|(file, rows)| file.write_all(rows.as_bytes()))
    }

    fn write_checkpoint(&mut self, ecosystem: &Ecosystem) -> Result<()> {
        let sync_file = |file: &mut BufWriter<File>| {
            file.flush().and_then(|()| file.get_ref().sync_data())?;
            file.stream_position()
        };
        let lengths: io::Result<Vec<u64>> = self.files.iter_mut().map(sync_file).collect();
        let lengths = lengths.map_err(Error::from_write(self.directory))?;
        let text = format!("{lengths:?}\n{}", ecosystem.format_state());
        Ok(write_atomically(self.directory, CHECKPOINT, text.as_bytes())?)
    }
}
