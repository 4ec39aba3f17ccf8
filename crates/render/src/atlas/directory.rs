//! The atlas's output directory, in which files that the user added are kept.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::Path;

use rulespace_output::{StagingDirectory, with_path};

use crate::Error;

/// The file that marks a directory as an atlas. A build holds a lock on it.
const MARKER: &str = "rulespace-atlas.txt";
const MARKER_TEXT: &str = "rulespace atlas, format 1\n\
    Open index.html. Rebuilding replaces it and the assets and data directories.\n";
const STAGING_NAME: &str = ".rulespace-staging";

/// Calls `write` to fill a staging directory with `index.html`, `assets` and `data`, which then
/// replace those in `directory`.
pub(super) fn publish_site<T>(
    directory: &Path,
    write: impl FnOnce(&Path) -> Result<T, Error>,
) -> Result<T, Error> {
    let marker = directory.join(MARKER);
    let (was_present, was_atlas) = (directory.symlink_metadata().is_ok(), marker.is_file());
    if was_present && !was_atlas && !fs::read_dir(directory).is_ok_and(|files| files.count() == 0) {
        return Err(Error::NotAnAtlas(directory.into()));
    }
    fs::create_dir_all(directory).map_err(with_path(directory))?;
    let lock = File::options().create(true).write(true).truncate(false).open(&marker);
    let mut lock = lock.map_err(with_path(&marker))?;
    // Other errors are ignored, because some network file systems have no locks.
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        return Err(Error::Locked(directory.into()));
    }
    lock.write_all(MARKER_TEXT.as_bytes()).map_err(with_path(&marker))?;

    let staging = StagingDirectory { path: directory.join(STAGING_NAME), target: directory.into() };
    let result = staging.stage(write).inspect_err(|_| {
        // A failed first build removes what it created.
        let _ = (!was_atlas).then(|| fs::remove_file(&marker));
        let _ = (!was_present).then(|| fs::remove_dir(directory));
    })?;
    staging.publish_replacing(&["assets", "data", "index.html"])?;
    Ok(result)
}

/// Writes a file at the relative path `name`, creating its parent directory.
pub(super) fn write_file(directory: &Path, name: &str, bytes: &[u8]) -> Result<(), Error> {
    let path = directory.join(name);
    let parent = path.parent().unwrap_or(directory);
    Ok(fs::create_dir_all(parent)
        .and_then(|()| fs::write(&path, bytes))
        .map_err(with_path(&path))?)
}
