//! An append-only record of finished trials or probes that survives any interruption.
//!
//! A record is one line: a CRC-32 of its index and rows, a space, then the rows separated by tabs.
//! The journal ends at the first line with a wrong checksum, so a torn or zeroed region costs only
//! the work from there on.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::error::{Error, IoContext, Result, check_stop};
use crate::table::{BUFFER_SIZE, ReopeningFile};

/// The length of the checksum and its space.
const PREFIX_LENGTH: usize = 9;
/// Bounds the memory needed to read a damaged region without line terminators.
const MAX_LINE_LENGTH: u64 = 64 << 20;
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);
const FLUSHES_PER_SYNC: u64 = 10;

/// Accepts records from any thread, in any order, and writes them in order.
pub struct Journal {
    path: PathBuf,
    /// A second handle, so that syncing does not block `write_record`.
    file: File,
    state: Mutex<WriterState>,
}

struct WriterState {
    writer: BufWriter<File>,
    record_count: u64,
    /// Lines that arrived before an earlier one, by index.
    pending: BTreeMap<u64, Vec<u8>>,
    /// An error of the autosave thread that has not been returned yet.
    save_error: Option<Error>,
}

impl Journal {
    /// Opens or creates a journal, and truncates it after its last valid record.
    pub fn open(path: &Path, stop: &AtomicBool) -> Result<Self> {
        // Windows cannot truncate a file that is open for appending.
        let file = File::options().create(true).write(true).truncate(false).open(path);
        let (file, mut reader) = (file.write_context(path)?, JournalReader::open(path));
        while reader.read_record()?.is_some() {
            check_stop(stop)?;
        }
        file.set_len(reader.position.offset).write_context(path)?;
        let appender = File::options().append(true).open(path).write_context(path)?;
        let (writer, record_count) =
            (BufWriter::with_capacity(BUFFER_SIZE, appender), reader.position.index);
        let state =
            WriterState { writer, record_count, pending: BTreeMap::new(), save_error: None };
        Ok(Self { path: path.into(), file, state: Mutex::new(state) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The number of records with no gap, which is the index to resume from.
    pub fn record_count(&self) -> u64 {
        self.lock_state().record_count
    }

    /// Adds the record at `index`. It is held in memory until all earlier ones have arrived.
    pub fn write_record(&self, index: u64, rows: &[String]) -> Result<()> {
        let rows = rows.join("\t");
        let line = [&compute_prefix(index, rows.as_bytes()), rows.as_bytes(), b"\n"].concat();
        let state = &mut *self.lock_state();
        state.pending.insert(index, line);
        while let Some(line) = state.pending.remove(&state.record_count) {
            state.writer.write_all(&line).write_context(&self.path)?;
            state.record_count += 1;
        }
        state.save_error.take().map_or(Ok(()), Err)
    }

    /// Passes the records to the operating system, after which they survive a kill.
    pub fn flush(&self) -> Result<()> {
        self.lock_state().writer.flush().write_context(&self.path)
    }

    /// Saves the journal periodically while `work` writes to it, and once more afterwards.
    /// `on_save` receives the record count at the start and after every save.
    pub fn autosave_during(
        &self,
        mut on_save: impl FnMut(u64) + Send,
        work: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        on_save(self.record_count());
        let mut save = |should_sync: bool| {
            let record_count = self.record_count();
            let sync = || if should_sync { self.file.sync_data() } else { Ok(()) };
            if let Err(error) = self.flush().and_then(|()| sync().write_context(&self.path)) {
                self.lock_state().save_error = Some(error);
            }
            on_save(record_count);
        };
        let result = thread::scope(|scope| {
            // Dropping the sender ends the thread, also when `work` panics.
            let ((_sender, receiver), save) = (mpsc::channel::<()>(), &mut save);
            scope.spawn(move || {
                let is_running = |_: &u64| {
                    receiver.recv_timeout(FLUSH_INTERVAL) == Err(RecvTimeoutError::Timeout)
                };
                (1..).take_while(is_running).for_each(|tick| save(tick % FLUSHES_PER_SYNC == 0));
            });
            work()
        });
        save(true);
        self.lock_state().save_error.take().map_or(result, Err)
    }

    fn lock_state(&self) -> MutexGuard<'_, WriterState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn compute_prefix(index: u64, rows: &[u8]) -> [u8; PREFIX_LENGTH] {
    let mut hasher = crc32fast::Hasher::new_with_initial(index as u32);
    hasher.update(rows);
    let mut prefix = [b' '; PREFIX_LENGTH];
    hex::encode_to_slice(hasher.finalize().to_be_bytes(), &mut prefix[..8]).expect("8 digits fit");
    prefix
}

pub fn split_rows(record: &str) -> impl Iterator<Item = &str> {
    record.split_terminator('\t')
}

/// The index of a record, and its offset in bytes.
#[derive(Clone, Copy, Default)]
pub struct JournalPosition {
    index: u64,
    offset: u64,
}

pub struct JournalReader {
    path: PathBuf,
    reader: BufReader<ReopeningFile>,
    line: Vec<u8>,
    position: JournalPosition,
}

impl JournalReader {
    pub fn open(path: &Path) -> Self {
        Self::open_at(path, JournalPosition::default(), BUFFER_SIZE)
    }

    pub fn open_at(path: &Path, position: JournalPosition, buffer_size: usize) -> Self {
        let reader = ReopeningFile::open(path, position.offset, buffer_size);
        Self { path: path.into(), reader, line: Vec::new(), position }
    }

    /// The position of the next record.
    pub fn position(&self) -> JournalPosition {
        self.position
    }

    /// Returns the next record, which must exist.
    pub fn require_record(&mut self) -> Result<&str> {
        if self.read_record()?.is_none() {
            return Err(Error::WrongLength(self.path.clone()));
        }
        let rows = &self.line[PREFIX_LENGTH..self.line.len() - 1];
        Ok(str::from_utf8(rows).expect("read_record has checked it"))
    }

    /// Returns the next record, or `None` at the end of the valid ones.
    pub fn read_record(&mut self) -> Result<Option<&str>> {
        self.line.clear();
        let mut limited = self.reader.by_ref().take(MAX_LINE_LENGTH);
        limited.read_until(b'\n', &mut self.line).read_context(&self.path)?;
        let parts = self.line.strip_suffix(b"\n").and_then(|l| l.split_at_checked(PREFIX_LENGTH));
        let JournalPosition { index, offset } = &mut self.position;
        let parts = parts.filter(|(prefix, rows)| *prefix == compute_prefix(*index, rows));
        let record = parts.and_then(|(_, rows)| str::from_utf8(rows).ok());
        Ok(record.inspect(|_| (*index, *offset) = (*index + 1, *offset + self.line.len() as u64)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_of_any_row_count_are_read_in_order() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("journal");
        let journal = Journal::open(&path, &AtomicBool::new(false)).unwrap();
        journal.write_record(2, &["c".into()]).unwrap();
        journal.write_record(4, &["after a gap".into()]).unwrap();
        journal.write_record(0, &["a".into(), "b".into()]).unwrap();
        journal.write_record(1, &[]).unwrap();
        journal.flush().unwrap();
        assert_eq!(Journal::open(&path, &AtomicBool::new(false)).unwrap().record_count(), 3);

        let mut reader = JournalReader::open(&path);
        for expected in [&["a", "b"][..], &[], &["c"]] {
            assert_eq!(
                Vec::from_iter(split_rows(reader.read_record().unwrap().unwrap())),
                expected
            );
        }
        assert_eq!(reader.read_record().unwrap(), None);
    }
}
