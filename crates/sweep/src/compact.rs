//! Compact directories: a sweep's `rules.csv` with fewer columns and digits, compressed, and no runs.

use std::fs::{self, File};
use std::io;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::difference::describe_difference;
use crate::directory::{LockedDirectory, WORK_DIRECTORY, check_absent, write_manifest};
use crate::error::{Error, IoContext, Result, bail, check_stop};
use crate::interleave::open_lines;
use crate::manifest::{COMPACT_FORMAT_VERSION, Compaction, Manifest, Status, Tables};
use crate::number::round_cell;
use crate::results::Results;
use crate::spec::{JobSpec, RULES, RUNS, SUMMARY, SweepSpec};
use crate::summary::SummaryBuilder;
use crate::table::{TableChecksum, TableWriter, encode_row, get_raw_cell};

/// The significant digits that a compact table can have. A sweep's own tables have the most.
const DIGIT_COUNTS: RangeInclusive<usize> = 1..=6;
const COMPRESSED_RULES: &str = "rules.csv.gz";
/// What queries, the explorer and `summary.csv` need, besides the labels and the varied settings.
const REQUIRED_COLUMNS: [&str; 8] =
    ["rule", "class_size", "symmetric", "agreement", "certainty", "tie", "runs", "canonical"];

/// Writes a compact copy of the sweep `source`. It keeps the labels, what identifies a row, and the
/// columns for which `is_selected` is true. Measurements are rounded to `digit_count` significant
/// digits, but never beyond the decimal point.
pub fn compact(
    source: &Results,
    output_directory: &Path,
    is_selected: impl Fn(&str) -> bool,
    digit_count: usize,
    stop: &AtomicBool,
) -> Result<Results> {
    let sweep = get_plain_sweep(source)?;
    if !DIGIT_COUNTS.contains(&digit_count) {
        let (min, max) = DIGIT_COUNTS.into_inner();
        bail!("digits must be from {min} to {max}, not {digit_count}");
    }
    let mut rows = source.rules()?;
    let is_kept = |name: &str| {
        let mut names = sweep.label_columns().chain(sweep.axis_names()).chain(REQUIRED_COLUMNS);
        is_selected(name) || names.any(|other| other == name)
    };
    // For each column of the source, nothing if it is dropped, or else whether it is rounded.
    let actions = Vec::from_iter(
        rows.columns().iter().map(|name| is_kept(name).then(|| sweep.measurements.contains(name))),
    );
    let columns = rows.columns().iter().filter(|name| is_kept(name)).cloned().collect();
    let source_compaction = source.manifest.tables.compaction.as_ref();
    let digit_count = source_compaction.map_or(digit_count, |it| it.digit_count.min(digit_count));
    let manifest = create_manifest(&source.manifest, Compaction { digit_count, columns });

    write_directory(output_directory, manifest, sweep, stop, |_| {
        let row = rows.read_row()?.ok_or_else(|| Error::WrongLength(RULES.into()))?;
        let cells = row.cells().zip(&actions).filter_map(|(cell, action)| {
            Some(if (*action)? { round_cell(cell, digit_count) } else { cell.into() })
        });
        encode_row(cells).map(String::into_bytes)
    })
}

/// Joins all the `shards` of `spec`, in order, into what [`compact`] makes of the unsplit sweep.
pub(crate) fn merge_compact_shards(
    shards: &[Results],
    spec: JobSpec,
    compaction: Compaction,
    output_directory: &Path,
    stop: &AtomicBool,
) -> Result<Results> {
    let (first, mut readers) = (&shards[0], Vec::new());
    let sweep = get_plain_sweep(first)?;
    for Results { directory, manifest } in shards {
        readers.push(open_lines(directory, RULES, &manifest.spec, &manifest.tables)?);
    }
    let template = Manifest { spec, user_fields: Default::default(), ..first.manifest.clone() };
    let manifest = create_manifest(&template, compaction);
    write_directory(output_directory, manifest, sweep, stop, |row_index| {
        let (path, lines) = &mut readers[row_index / sweep.point_count() % shards.len()];
        lines.read_line()?.map(Vec::from).ok_or_else(|| Error::WrongLength(path.clone()))
    })
}

fn get_plain_sweep(results: &Results) -> Result<&SweepSpec> {
    let (spec, path) = (&results.manifest.spec, results.directory.display());
    match spec.as_sweep() {
        Some(sweep) if sweep.search.is_none() => Ok(sweep),
        _ => bail!("{path} holds a {}, and only a sweep can be compacted", spec.get_kind_name()),
    }
}

fn create_manifest(source: &Manifest, compaction: Compaction) -> Manifest {
    Manifest {
        status: Status::Unfinished,
        format_version: COMPACT_FORMAT_VERSION,
        program_version: env!("CARGO_PKG_VERSION").into(),
        tables: Tables { compaction: Some(compaction), ..Tables::default() },
        ..source.clone()
    }
}

/// Finishes the directory at `path`, unless it is finished. `read_line` is called with the index of
/// each row of `rules.csv` in turn.
fn write_directory(
    path: &Path,
    mut manifest: Manifest,
    sweep: &SweepSpec,
    stop: &AtomicBool,
    read_line: impl FnMut(usize) -> Result<Vec<u8>>,
) -> Result<Results> {
    // Reading before locking leaves a refused or finished directory untouched, even if read-only.
    if let Some(results) = open_finished(path, &manifest)? {
        return Ok(results);
    }
    let directory = LockedDirectory::lock(path)?;
    if let Some(results) = open_finished(path, &manifest)? {
        return Ok(results);
    }
    write_manifest(path, &manifest)?;
    let checksums = (directory.staging)
        .stage(|staged| write_tables(staged, &manifest, sweep, stop, read_line))?;
    directory.staging.publish_merging(&[COMPRESSED_RULES, SUMMARY])?;
    // This fails, as intended, if the user has put files there.
    let _ = fs::remove_dir(path.join(WORK_DIRECTORY));
    manifest.tables.sha256.extend(checksums);
    (manifest.status, manifest.tables.seed_count) = (Status::Finished, manifest.spec.seed_count);
    write_manifest(path, &manifest)?;
    Results::open(path)
}

/// Opens `path` if it holds the finished result of `expected`, and refuses any other result.
fn open_finished(path: &Path, expected: &Manifest) -> Result<Option<Results>> {
    let Some(stored) = Manifest::read_optional(path)? else {
        let names = [RUNS, RULES, COMPRESSED_RULES, SUMMARY, WORK_DIRECTORY];
        return check_absent(path, &names).map(|()| None);
    };
    let mismatch = (stored.tables.describe_compaction_mismatch(&expected.tables))
        .or_else(|| describe_difference(stored.spec, &expected.spec));
    if let Some(mismatch) = mismatch {
        bail!("{} holds a different result ({mismatch}); choose another directory", path.display());
    } else if stored.status == Status::Unfinished {
        return Ok(None);
    }
    let results = Results::open(path)?;
    [RULES, SUMMARY].iter().try_for_each(|name| results.verify_table(name).map(drop))?;
    Ok(Some(results))
}

fn write_tables(
    directory: &Path,
    manifest: &Manifest,
    sweep: &SweepSpec,
    stop: &AtomicBool,
    mut read_line: impl FnMut(usize) -> Result<Vec<u8>>,
) -> Result<[TableChecksum; 2]> {
    let columns = manifest.tables.compaction.as_ref().map_or(&[][..], |it| &it.columns);
    let [outcome_column, size_column] =
        ["outcome", "class_size"].map(|name| columns.iter().position(|other| other == name));
    let (mut table, mut summary) =
        (TableWriter::create(directory, RULES)?, SummaryBuilder::new(sweep));
    table.write_row(columns)?;
    for row_index in 0..manifest.spec.count_groups() as usize {
        check_stop(stop)?;
        let line = read_line(row_index)?;
        let get_cell = |column: Option<usize>| str::from_utf8(get_raw_cell(&line, column?)).ok();
        let outcome = get_cell(outcome_column);
        let Some(label_index) = sweep.labels().position(|label| Some(label) == outcome) else {
            bail!("{RULES}, row {row_index}: expected an outcome in {:?}", sweep.outcomes)
        };
        let class_size = get_cell(size_column).and_then(|cell| cell.parse().ok());
        summary.add_rule(row_index % sweep.point_count(), label_index, class_size.as_ref());
        table.write_line(line)?;
    }
    let (checksum, path) = (table.finish()?, directory.join(COMPRESSED_RULES));
    compress_file(&directory.join(RULES), &path).write_context(&path)?;
    Ok([checksum, summary.write_table(directory)?])
}

fn compress_file(source: &Path, target: &Path) -> io::Result<()> {
    let mut encoder = GzEncoder::new(File::create(target)?, Compression::best());
    io::copy(&mut File::open(source)?, &mut encoder)?;
    encoder.finish()?.sync_all()
}
