//! Random access to `runs.csv`, which can be too large for memory.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::PathBuf;

use csv::{ByteRecord, Reader, ReaderBuilder, StringRecord};
use rulespace_search::Role;
use rulespace_sweep::Results;

use super::collection::TableRow;
use crate::atlas::cells::Cells;
use crate::error::{Error, Result};
use crate::find::Table;

pub(super) struct RunIndex {
    path: PathBuf,
    header: StringRecord,
    /// For each row of `rules.csv`, the byte offset of its first run.
    offsets: Vec<u64>,
    is_search: bool,
}

pub(super) struct RunRow<'a> {
    header: &'a StringRecord,
    cells: StringRecord,
}

impl Cells for RunRow<'_> {
    fn get_text(&self, column: &str) -> Cow<'_, str> {
        let index = self.header.iter().position(|name| name == column);
        index.and_then(|index| self.cells.get(index)).unwrap_or_default().into()
    }
}

impl RunIndex {
    /// Returns `None` unless the file is intact, uncompressed, and has the runs of `rules`.
    pub fn build(results: &Results, rules: &Table) -> Option<Self> {
        let path = results.verify_table("runs.csv").ok()?;
        path.extension().filter(|&extension| extension == "csv")?;
        let mut reader = Reader::from_path(&path).ok()?;
        let header = reader.headers().ok()?.clone();
        let is_search = results.manifest().spec.get_search().is_some();
        let offsets = match is_search {
            true => find_held_out_runs(reader, rules)?,
            false => find_consecutive_runs(reader, rules)?,
        };
        Some(Self { path, header, offsets, is_search })
    }

    /// Iterates over the runs that a row of `rules.csv` summarises.
    pub fn read_runs(&self, row: TableRow) -> Result<impl Iterator<Item = Result<RunRow<'_>>>> {
        let (rule, run_count) = (row.get_text("rule").into_owned(), row.get_integer("runs")?);
        let mut file = File::open(&self.path).map_err(Error::invalid)?;
        file.seek(SeekFrom::Start(self.offsets[row.1])).map_err(Error::invalid)?;
        let is_other_run = move |cells: &StringRecord| {
            self.is_search && !(cells[0] == rule && is_held_out(cells.as_byte_record()))
        };
        let records = ReaderBuilder::new().has_headers(false).from_reader(file).into_records();
        let records = records.filter(move |cells| !cells.as_ref().is_ok_and(&is_other_run));
        Ok(records.take(run_count as usize).map(|cells| {
            Ok(RunRow { header: &self.header, cells: cells.map_err(Error::invalid)? })
        }))
    }
}

/// A sweep's runs are in the order of its rules.
fn find_consecutive_runs(mut reader: Reader<File>, rules: &Table) -> Option<Vec<u64>> {
    let (mut offsets, mut record) = (Vec::with_capacity(rules.row_count), ByteRecord::new());
    for row in (0..rules.row_count).map(|row| TableRow(rules, row)) {
        offsets.push(reader.position().byte());
        let rule = row.get_text("rule");
        for _ in 0..row.get_integer("runs").ok()? {
            let has_record = reader.read_byte_record(&mut record).ok()?;
            (has_record && record.get(0)? == rule.as_bytes()).then_some(())?;
        }
    }
    Some(offsets)
}

/// A search's runs are in the order of their seeds, and only the held-out ones are summarised.
fn find_held_out_runs(mut reader: Reader<File>, rules: &Table) -> Option<Vec<u64>> {
    let (mut offsets, mut record) = (HashMap::new(), ByteRecord::new());
    while reader.read_byte_record(&mut record).ok()? {
        if is_held_out(&record) {
            offsets.entry(record[0].to_vec()).or_insert(record.position()?.byte());
        }
    }
    let find_offset = |row| offsets.get(TableRow(rules, row).get_text("rule").as_bytes()).copied();
    (0..rules.row_count).map(find_offset).collect()
}

/// The role is the last column of a search's runs.
fn is_held_out(record: &ByteRecord) -> bool {
    record.iter().next_back() == Some(<&str>::from(Role::Score).as_bytes())
}
