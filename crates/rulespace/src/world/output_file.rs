//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use rulespace_render::is_rulespace_image;

use crate::error::{Error, Result, bail};

/// A file that is opened before the run, so that a bad path is found before any work is done.
pub(crate) struct OutputFile {
    path: PathBuf,
    writer: BufWriter<Sink>,
    may_replace: bool,
}

enum Sink {
    Temporary(AtomicWriteFile),
    /// A device or pipe, which must not be replaced by a file.
    Stream(File),
}

/// Whether `path` is a regular file that is not empty.
pub(super) fn has_contents(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0)
}

pub(super) fn create_conflict_error(path: &Path, contents: &str) -> Error {
    Error::invalid(format!(
        "{} holds {contents}; choose another name or add --overwrite",
        path.display()
    ))
}

/// Returns a function that adds `path` to a renderer's failure to write.
pub(crate) fn convert_render_error(path: &Path) -> impl Fn(rulespace_render::Error) -> Error {
    |error| match error {
        rulespace_render::Error::Write(cause) => Error::from_write(path)(cause),
        other => other.into(),
    }
}

impl OutputFile {
    pub fn create(path: &Path, may_replace: bool) -> Result<Self> {
        let open_temporary =
            |path: &Path| AtomicWriteFile::options().read(true).open(path).map(Sink::Temporary);
        let sink = match fs::metadata(path) {
            _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
                Err(io::ErrorKind::IsADirectory.into())
            }
            Ok(metadata) if !metadata.is_file() => {
                File::options().append(true).open(path).map(Sink::Stream)
            }
            // A symbolic link keeps pointing at the file.
            Ok(_) => path.canonicalize().and_then(|target| open_temporary(&target)),
            Err(_) => open_temporary(path),
        };
        let writer = BufWriter::new(sink.map_err(Error::from_write(path))?);
        Ok(Self { path: path.into(), writer, may_replace })
    }

    /// Creates a picture. Without `overwrite`, it replaces only one that rulespace wrote.
    pub fn create_picture(path: &Path, overwrite: bool) -> Result<Self> {
        if !overwrite && has_contents(path) && !is_rulespace_image(path) {
            return Err(create_conflict_error(path, "something other than a rulespace picture"));
        }
        Self::create(path, overwrite || has_contents(path))
    }

    /// Renames the file into place, unless that would replace different contents. In that case, with
    /// `keep_on_conflict`, it is written under another name, which the error gives.
    pub fn commit(self, keep_on_conflict: bool) -> Result<()> {
        let (path, to_error) = (&self.path, Error::from_write(&self.path));
        let sink = self.writer.into_inner().map_err(|error| to_error(error.into_error()))?;
        let Sink::Temporary(mut file) = sink else { return Ok(()) };
        if self.may_replace
            || !has_contents(path)
            || is_equal(&mut file, path).map_err(&to_error)?
        {
            return file.commit().map_err(to_error);
        } else if !keep_on_conflict {
            return Err(create_conflict_error(path, "a different result"));
        }
        let mut other_path = path.clone();
        while other_path.symlink_metadata().is_ok() {
            other_path.add_extension("new");
        }
        let copied =
            file.rewind().and_then(|()| io::copy(&mut file, &mut File::create_new(&other_path)?));
        copied.map_err(Error::from_write(&other_path))?;
        bail!(
            "{} differs from this run's result, which is in {}",
            path.display(),
            other_path.display()
        )
    }
}

fn is_equal(file: &mut AtomicWriteFile, path: &Path) -> io::Result<bool> {
    let other = File::open(path)?;
    if file.stream_position()? != other.metadata()?.len() {
        return Ok(false);
    }
    file.rewind()?;
    for (a, b) in BufReader::new(file).bytes().zip(BufReader::new(other).bytes()) {
        if a? != b? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

impl Seek for OutputFile {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.writer.seek(position)
    }
}

impl Seek for Sink {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        match self {
            Self::Temporary(file) => file.seek(position),
            Self::Stream(file) => file.seek(position),
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Temporary(file) => file.write(bytes),
            Self::Stream(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
