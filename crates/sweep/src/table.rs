//! CSV files with a checksum, as lines.
//!
//! The checksum is the SHA-256 of the file as written. Verification ignores a byte order mark,
//! carriage returns and blank lines, which change no cell. A table that has been compressed with
//! gzip is read in its place, and has the same checksum.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use sha2::{Digest, Sha256};

use crate::error::{Error, IoContext, Result, bail};

pub const BUFFER_SIZE: usize = 1 << 16;

/// The total size of the buffers of files that are read side by side.
const TOTAL_BUFFER_SIZE: usize = 32 << 20;

/// Returns the buffer size for each of `file_count` files that are read side by side.
pub fn choose_buffer_size(file_count: usize) -> usize {
    (TOTAL_BUFFER_SIZE / file_count).clamp(2048, BUFFER_SIZE)
}

/// A table's file name and its checksum.
pub type TableChecksum = (String, String);

/// Returns a line of CSV without its terminator. Control characters are refused, so that a row is
/// always one line.
pub fn encode_row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().buffer_capacity(256).from_writer(Vec::new());
    for cell in cells {
        let cell = cell.as_ref();
        if cell.bytes().any(|byte| byte.is_ascii_control()) {
            bail!("{cell:?} holds a control character");
        }
        writer.write_field(cell).expect("writing to a Vec cannot fail");
    }
    writer.write_record(None::<&[u8]>).expect("writing to a Vec cannot fail");
    let mut bytes = writer.into_inner().expect("writing to a Vec cannot fail");
    bytes.pop();
    Ok(String::from_utf8(bytes).expect("quoting preserves UTF-8"))
}

/// Returns the cell at `index` in a line of CSV, with any quotes, or nothing if the line is shorter.
pub fn get_raw_cell(line: &[u8], index: usize) -> &[u8] {
    let mut is_quoted = false;
    let mut cells = line.split(|&byte| {
        is_quoted ^= byte == b'"';
        byte == b',' && !is_quoted
    });
    cells.nth(index).unwrap_or_default()
}

pub struct TableWriter {
    name: &'static str,
    path: PathBuf,
    file: BufWriter<File>,
    hasher: Sha256,
}

impl TableWriter {
    pub fn create(directory: &Path, name: &'static str) -> Result<Self> {
        let path = directory.join(name);
        let file = BufWriter::with_capacity(BUFFER_SIZE, File::create(&path).write_context(&path)?);
        Ok(Self { name, path, file, hasher: Sha256::new() })
    }

    pub fn write_row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<()> {
        self.write_line(encode_row(cells)?)
    }

    pub fn write_line(&mut self, line: impl AsRef<[u8]>) -> Result<()> {
        for part in [line.as_ref(), b"\n"] {
            self.hasher.update(part);
            self.file.write_all(part).write_context(&self.path)?;
        }
        Ok(())
    }

    /// Makes the file durable.
    pub fn finish(mut self) -> Result<TableChecksum> {
        self.file
            .flush()
            .and_then(|()| self.file.get_ref().sync_all())
            .write_context(&self.path)?;
        Ok((self.name.into(), hex::encode(self.hasher.finalize())))
    }
}

/// Reads a table's lines, header included, and verifies the checksum at the end.
pub struct LineReader<R> {
    path: PathBuf,
    reader: R,
    line: Vec<u8>,
    hasher: Sha256,
    checksum: String,
    is_first_line: bool,
}

impl<R: BufRead> LineReader<R> {
    pub fn new(path: &Path, reader: R, checksum: &str) -> Self {
        let (path, checksum) = (path.into(), checksum.into());
        Self { path, reader, line: vec![], hasher: Sha256::new(), checksum, is_first_line: true }
    }

    pub fn read_line(&mut self) -> Result<Option<&[u8]>> {
        self.line.clear();
        while self.line.is_empty() {
            if self.reader.read_until(b'\n', &mut self.line).read_context(&self.path)? == 0 {
                let is_intact = hex::encode(self.hasher.clone().finalize()) == self.checksum;
                return if is_intact {
                    Ok(None)
                } else {
                    Err(Error::EditedTable(self.path.clone()))
                };
            }
            while self.line.pop_if(|byte| matches!(byte, b'\n' | b'\r')).is_some() {}
        }
        let mut line = self.line.as_slice();
        if std::mem::take(&mut self.is_first_line) {
            line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        }
        self.hasher.update(line);
        self.hasher.update(b"\n");
        Ok(Some(line))
    }
}

/// Returns the path of the table `name`, or of `name.gz` if only that exists.
pub fn find_table(directory: &Path, name: &str) -> PathBuf {
    let path = directory.join(name);
    let compressed = path.with_added_extension("gz");
    if !path.exists() && compressed.exists() { compressed } else { path }
}

/// Returns the text of the table at `path`, given the bytes of its file.
pub fn decode_table<'a>(
    path: &Path,
    file: BufReader<impl Read + Send + Sync + 'a>,
) -> Box<dyn BufRead + Send + Sync + 'a> {
    if path.extension().is_some_and(|extension| extension == "gz") {
        return Box::new(BufReader::with_capacity(file.capacity(), MultiGzDecoder::new(file)));
    }
    Box::new(file)
}

/// Verifies a table's checksum and returns the file at its start.
pub fn open_verified(path: &Path, checksum: &str) -> Result<File> {
    let mut file = File::open(path).read_context(path)?;
    let text = decode_table(path, BufReader::with_capacity(BUFFER_SIZE, &file));
    let mut lines = LineReader::new(path, text, checksum);
    while lines.read_line()?.is_some() {}
    drop(lines);
    file.rewind().read_context(path)?;
    Ok(file)
}

/// A file that is open only during each read, so that thousands can be read side by side.
pub struct ReopeningFile {
    path: PathBuf,
    offset: u64,
}

impl ReopeningFile {
    pub fn open(path: &Path, offset: u64, buffer_size: usize) -> BufReader<Self> {
        BufReader::with_capacity(buffer_size, Self { path: path.into(), offset })
    }
}

impl Read for ReopeningFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        file.read(buffer).inspect(|&length| self.offset += length as u64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_raw_cell_is_found_after_quoted_commas_and_quotes() {
        let line = encode_row(["1,\"2\",3", "7", "fast"]).unwrap();
        let cells = [1, 2, 3].map(|index| get_raw_cell(line.as_bytes(), index));
        assert_eq!(cells, ["7", "fast", ""].map(str::as_bytes));
    }
}
