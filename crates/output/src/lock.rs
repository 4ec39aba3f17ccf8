//! Excluding other writers from a directory.

use std::fs::{self, File, TryLockError};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crate::{WriteError, with_path};

/// A process that has just been killed keeps its lock until its last write returns.
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);

/// Excludes other writers from a directory until it is dropped.
#[derive(Debug)]
pub struct DirectoryLock(File);

impl DirectoryLock {
    /// Creates the directory if necessary, and locks it. Returns `None` if another writer has it.
    pub fn acquire(path: &Path) -> Result<Option<Self>, WriteError> {
        fs::create_dir_all(path).map_err(with_path(path))?;
        // The file is never removed, since two processes could then each lock their own.
        let file =
            File::options().create(true).write(true).truncate(false).open(path.join(".lock"));
        let (file, start) = (file.map_err(with_path(path))?, Instant::now());
        while let Err(error) = file.try_lock() {
            match error {
                TryLockError::Error(cause) => return Err(with_path(path)(cause)),
                _ if start.elapsed() < LOCK_TIMEOUT => thread::sleep(LOCK_TIMEOUT / 50),
                _ => return Ok(None),
            }
        }
        Ok(Some(Self(file)))
    }
}

impl Drop for DirectoryLock {
    fn drop(&mut self) {
        // Closing alone would leave the lock with any child process forked meanwhile.
        let _ = self.0.unlock();
    }
}
