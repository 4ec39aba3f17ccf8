//! Output directories that stay consistent when the process is killed.
//!
//! Temporary names are fixed, so the next writer clears whatever a killed one left. The caller
//! must therefore hold a [`DirectoryLock`].

mod lock;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

pub use lock::DirectoryLock;

/// A failed change to the file system.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {cause}", path.display())]
pub struct WriteError {
    /// The file or directory.
    pub path: PathBuf,
    /// The operating system's error.
    pub cause: io::Error,
}

/// A directory in which output is completed before it is renamed into a target directory.
///
/// Entries of the target that are not named in a call to publish are never changed.
#[derive(Debug)]
pub struct StagingDirectory {
    /// The staging directory, which belongs to the program, on the file system of `target`.
    pub path: PathBuf,
    /// The existing directory that receives the output.
    pub target: PathBuf,
}

impl StagingDirectory {
    /// Calls `write` with the emptied staging directory, which is removed if `write` fails.
    pub fn stage<T, E: From<WriteError>>(
        &self,
        write: impl FnOnce(&Path) -> Result<T, E>,
    ) -> Result<T, E> {
        self.remove()?;
        fs::create_dir_all(&self.path).map_err(with_path(&self.path))?;
        sync_parent(&self.path)?;
        // This removal only frees space: if it fails, the next call repeats it.
        write(&self.path).inspect_err(|_| drop(self.remove()))
    }

    /// Renames the staged entries into the target in the order of `names`, then removes the
    /// staging directory. A directory is merged file by file into an existing one.
    ///
    /// Names that are not staged are skipped, so a second call completes an interrupted one. Stage
    /// the last name with [`write_atomically`], and its presence shows that the rest are complete.
    pub fn publish_merging(&self, names: &[&str]) -> Result<(), WriteError> {
        for name in names {
            let (source, target) = (self.path.join(name), self.target.join(name));
            let result = if source.is_dir() && target.is_dir() {
                fs::read_dir(&source).and_then(|mut entries| {
                    entries.try_for_each(|entry| {
                        let name = entry?.file_name();
                        fs::rename(source.join(&name), target.join(&name))
                    })
                })
            } else {
                fs::rename(&source, &target)
            };
            ignore_missing(result, &target)?;
            sync_parent(&target)?;
        }
        self.remove()
    }

    /// Like [`Self::publish_merging`], but first withdraws the target's entries, in reverse order.
    /// Whenever the last name exists in the target, all the entries are of one version.
    pub fn publish_replacing(&self, names: &[&str]) -> Result<(), WriteError> {
        for name in names.iter().rev() {
            let target = self.target.join(name);
            ignore_missing(fs::rename(&target, self.path.join(format!(".{name}.old"))), &target)?;
        }
        self.publish_merging(names)
    }

    /// Removes the staging directory, if it exists.
    pub fn remove(&self) -> Result<(), WriteError> {
        ignore_missing(fs::remove_dir_all(&self.path), &self.path)
    }
}

/// Durably replaces the file `name` in `directory`, through the temporary file `.{name}.new`.
pub fn write_atomically(directory: &Path, name: &str, bytes: &[u8]) -> Result<(), WriteError> {
    let (temporary, path) = (directory.join(format!(".{name}.new")), directory.join(name));
    File::create(&temporary)
        .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()))
        .and_then(|()| fs::rename(&temporary, &path))
        .map_err(with_path(&path))?;
    sync_parent(&path)
}

/// Returns a function that attaches `path` to an I/O error.
pub fn with_path(path: &Path) -> impl Fn(io::Error) -> WriteError {
    move |cause| WriteError { path: path.to_owned(), cause }
}

fn ignore_missing(result: io::Result<()>, path: &Path) -> Result<(), WriteError> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other.map_err(with_path(path)),
    }
}

/// Makes the directory entry of `path` survive a power failure, where the file system can.
fn sync_parent(path: &Path) -> Result<(), WriteError> {
    if !cfg!(unix) {
        return Ok(());
    }
    match File::open(path.with_file_name(".")).and_then(|directory| directory.sync_all()) {
        Err(e) if matches!(e.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        other => other.map_err(with_path(path)),
    }
}
