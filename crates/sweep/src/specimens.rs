//! The `specimens/` directory of a census, and the checksum list that identifies edited files.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::{IoContext, Result, ignore_missing};
use crate::model::Specimen;
use crate::table::TableWriter;

pub const SPECIMENS: &str = "specimens";
/// The checksum and path of each specimen as generated, in the format of `sha256sum`.
pub const SPECIMEN_CHECKSUMS: &str = "specimens.sha256";
/// File systems allow 255 bytes, which must also hold the extension.
const MAX_STEM_LENGTH: usize = 240;

/// Writes specimens and their checksum list into a staging directory.
pub struct SpecimenWriter<'a> {
    directory: &'a Path,
    checksums: TableWriter,
}

impl<'a> SpecimenWriter<'a> {
    pub fn create(directory: &'a Path) -> Result<Self> {
        fs::create_dir(directory.join(SPECIMENS)).write_context(directory)?;
        Ok(Self { directory, checksums: TableWriter::create(directory, SPECIMEN_CHECKSUMS)? })
    }

    /// Returns the file's relative path. Its stem is `code`, if that is a portable file name.
    pub fn write_file(&mut self, code: &str, specimen: &Specimen) -> Result<String> {
        let is_portable = code.len() <= MAX_STEM_LENGTH
            && code.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'));
        let stem = if is_portable { code } else { &compute_checksum(code)[..32] };
        let name = format!("{SPECIMENS}/{stem}.{}", specimen.extension);
        let path = self.directory.join(&name);
        fs::write(&path, &specimen.text).write_context(&path)?;
        self.checksums.write_line(format!("{}  {name}", compute_checksum(&specimen.text)))?;
        Ok(name)
    }

    pub fn finish(self) -> Result<()> {
        self.checksums.finish().map(drop)
    }
}

/// Returns each specimen's checksum by relative path. Versions before 0.3.0 wrote no list.
pub fn read_checksums(directory: &Path) -> Result<Option<HashMap<String, String>>> {
    let path = directory.join(SPECIMEN_CHECKSUMS);
    let parse_line =
        |line: &str| line.split_once("  ").map(|(sum, name)| (name.into(), sum.into()));
    let text = ignore_missing(fs::read_to_string(&path)).read_context(&path)?;
    Ok(text.map(|text| text.lines().filter_map(parse_line).collect()))
}

/// Ensures that publishing `staged` into `target` loses no file of the user's. It is idempotent.
///
/// A file that differs from the target's checksum list stays, and its staged version is dropped.
/// Without a list, edited and outdated files look alike, so both move to `specimens/previous/`.
pub fn preserve_edited_specimens(staged: &Path, target: &Path) -> Result<()> {
    let (checksums, staged) = (read_checksums(target)?, staged.join(SPECIMENS));
    for entry in ignore_missing(fs::read_dir(&staged)).read_context(&staged)?.into_iter().flatten()
    {
        let entry = entry.read_context(&staged)?;
        let file_name = entry.file_name().display().to_string();
        let name = format!("{SPECIMENS}/{file_name}");
        let (path, staged_path) = (target.join(&name), entry.path());
        let Some(bytes) = ignore_missing(fs::read(&path)).read_context(&path)? else { continue };
        let checksum = compute_checksum(&bytes);
        if let Some(checksums) = &checksums {
            if checksums.get(&name) != Some(&checksum) {
                fs::remove_file(&staged_path).write_context(&staged_path)?;
            }
        } else if bytes != fs::read(&staged_path).read_context(&staged_path)? {
            // The checksum in the name keeps an earlier backup from being replaced.
            let backups = target.join(SPECIMENS).join("previous");
            let backup = backups.join(file_name.replace('.', &format!(".{}.", &checksum[..8])));
            fs::create_dir_all(&backups).write_context(&backups)?;
            fs::rename(&path, &backup).write_context(&backup)?;
        }
    }
    Ok(())
}

fn compute_checksum(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}
