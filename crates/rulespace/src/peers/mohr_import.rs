//! Reading the saves and the clipboard of Tom Mohr's particle-life-app.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use rulespace_input::{Row, Separator, format_excerpt, parse_rows, read_text_from, split_lines};
use rulespace_particles::Particle;
use rulespace_rules::parse_attractions;
use zip::ZipArchive;

use super::world::PeerWorld;
use crate::error::{Error, Result, bail};
use crate::settings::{Options, Value, to_argument};

/// The app's time step, which it does not store.
pub(super) const APP_DT: f64 = 0.02;
/// The app's friction is the share of velocity kept in this time.
pub(super) const APP_FRICTION_TIME: f64 = 1.0 / 60.0;
/// Above this share of the world's side, the app counts some pairs twice.
pub(super) const MAX_APP_RANGE: f64 = 1.0 / 3.0;
pub(super) const PARTICLE_COLUMNS: [&str; 5] = ["x", "y", "vx", "vy", "color"];

/// About five million particles.
const MAX_PARTICLE_BYTES: u64 = 256 << 20;
const MAX_OTHER_BYTES: u64 = 1 << 20;
/// The keys of `physics.toml`, and the app's defaults.
const DEFAULT_PHYSICS: [(&str, &str); 4] =
    [("boundaries", "periodic"), ("force", "1"), ("radius", "0.02"), ("friction", "0.85")];

pub(crate) fn is_archive(path: &Path) -> bool {
    let mut magic = [0; 2];
    // Reading from a pipe would consume its text.
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && &magic == b"PK"
}

/// Reads a save. Its friction is converted for the `dt` in `overrides`, if there is one.
pub(crate) fn read_save(path: &Path, overrides: &Options) -> Result<PeerWorld> {
    let archive = ZipArchive::new(BufReader::new(File::open(path).map_err(Error::invalid)?));
    let archive = &mut archive.map_err(Error::invalid)?;
    let physics = read_entry(archive, "physics.toml", MAX_OTHER_BYTES)?;
    let matrix = read_entry(archive, "matrix.tsv", MAX_OTHER_BYTES)?;
    let particles = read_entry(archive, "particles.tsv", MAX_PARTICLE_BYTES)?;
    if physics.is_none() && matrix.is_none() && particles.is_none() {
        bail!("the archive has none of particles.tsv, matrix.tsv and physics.toml");
    }
    let add_name = |name| move |cause| Error::Invalid(format!("{name}: {cause}"));
    let mut assumptions = Vec::new();
    let options = read_physics(&physics.unwrap_or_default(), overrides, &mut assumptions);
    let options = options.map_err(add_name("physics.toml"))?;
    let rule = matrix.map(|text| parse_attractions(&text, "matrix.tsv"));
    let particles = particles.map(|text| parse_particles(&text)).transpose();
    let particles = particles.map_err(add_name("particles.tsv"))?;
    assumptions.extend(particles.is_none().then(|| "10000 random particles".into()));

    let mut remark = format!("read as a save of Tom Mohr's app, with {}", assumptions.join(", "));
    remark += " for what it does not store";
    if options.values["range"] > Value::Number(MAX_APP_RANGE) {
        remark += "; at a radius above 1/3 the app counts some pairs twice, and rulespace does not";
    }
    Ok(PeerWorld { rule: rule.transpose().map_err(Error::invalid)?, options, particles, remark })
}

/// Returns the text of the entry called `name`, in any directory and letter case.
fn read_entry(
    archive: &mut ZipArchive<BufReader<File>>,
    name: &str,
    max_bytes: u64,
) -> Result<Option<String>> {
    let mut indices = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(Error::invalid)?;
        let file_name = entry.name_raw().rsplit(|byte| b"/\\".contains(byte)).next();
        if file_name.is_some_and(|it| it.eq_ignore_ascii_case(name.as_bytes())) {
            indices.push(index);
        }
    }
    let entry = match indices[..] {
        [] => return Ok(None),
        [index] => archive.by_index(index).map_err(Error::invalid)?,
        _ => bail!("expected one {name} in the archive, got {}", indices.len()),
    };
    if entry.size() > max_bytes {
        bail!("{name} would inflate to {} bytes, over the limit of {max_bytes}", entry.size());
    }
    // The declared size is the limit, since it may be false.
    let size = entry.size();
    Ok(Some(read_text_from(entry, name, size)?))
}

/// Returns the world's settings, and adds each default that it takes to `assumptions`.
fn read_physics(text: &str, overrides: &Options, assumptions: &mut Vec<String>) -> Result<Options> {
    let table: toml::Table = text.to_lowercase().parse().map_err(Error::invalid)?;
    let keys = DEFAULT_PHYSICS.map(|(key, _)| key);
    if let Some(key) = table.keys().find(|key| !keys.contains(&key.as_str())) {
        return Err(Error::unknown("key", key, keys));
    }
    let dt = if let Some(&Value::Number(dt)) = overrides.values.get("dt") { dt } else { APP_DT };
    assumptions.push(format!("dt {dt}"));
    let [boundaries, force, radius, friction] = DEFAULT_PHYSICS.map(|(key, default)| {
        let Some(value) = table.get(key) else {
            assumptions.push(format!("{key} {default}"));
            return default.into();
        };
        to_argument(&serde_json::json!(value))
    });
    let boundary = match boundaries.as_str() {
        "periodic" => "torus",
        "clamped" => "walls",
        other => bail!("boundaries must be periodic or clamped, not {}", format_excerpt(other)),
    };
    let Some(kept_share) = friction.parse::<f64>().ok().filter(|it| (0.0..=1.0).contains(it))
    else {
        bail!("friction must be a number from 0 to 1, not {}", format_excerpt(&friction))
    };
    let friction = (libm::pow(kept_share, dt / APP_FRICTION_TIME) * 1e10).round().max(1.0) / 1e10;
    Options::from_texts([
        ("law", "mohr"),
        ("particles", "10000"),
        ("size", "1"),
        ("boundary", boundary),
        ("strength", &force),
        ("range", &radius),
        ("friction", &friction.to_string()),
    ])
}

fn parse_particles(text: &str) -> Result<Vec<Particle>> {
    /// The most rows of titles above the header.
    const MAX_TITLE_ROWS: usize = 20;
    let find_columns = |row: &Row| {
        let find_column = |name: &str| {
            row.cells.iter().position(|cell| cell.to_lowercase().replace("ou", "o") == name)
        };
        PARTICLE_COLUMNS.map(find_column).into_iter().collect::<Option<Vec<_>>>()
    };
    for separator in Separator::list_candidates(text) {
        let mut rows = parse_rows(text, separator);
        let mut first_rows = rows.by_ref().take(MAX_TITLE_ROWS).flatten();
        if let Some((columns, width)) =
            first_rows.find_map(|row| Some((find_columns(&row)?, row.cells.len())))
        {
            let parse_row = |row: Row| {
                let particle = parse_particle(&row, &columns, width);
                particle.map_err(|cause| Error::Invalid(format!("line {}: {cause}", row.line)))
            };
            return rows.map(|row| parse_row(row.map_err(Error::invalid)?)).collect();
        }
    }
    bail!("expected a header with the columns {}", PARTICLE_COLUMNS.join(", "))
}

fn parse_particle(row: &Row, columns: &[usize], width: usize) -> Result<Particle> {
    if row.cells.len() > width {
        bail!("expected {width} cells, got {}", row.cells.len());
    }
    let parse_cell = |index: usize, max: f64, is_signed: bool| {
        let (cell, min) = (row.get_cell(columns[index]), if is_signed { -max } else { 0.0 });
        let number = cell.replace(',', ".").parse().ok().filter(|it| (min..=max).contains(it));
        let (name, cell) = (PARTICLE_COLUMNS[index], format_excerpt(cell));
        let message = || format!("{name} must be a number from {min:?} to {max:?}, not {cell}");
        number.ok_or_else(|| Error::Invalid(message()))
    };
    let colour = parse_cell(4, u8::MAX.into(), false)?;
    if colour.fract() != 0.0 {
        bail!("color must be a whole number, not {colour}");
    }
    Ok(Particle {
        colour: colour as u8,
        position: [parse_cell(0, 1.0, false)?, parse_cell(1, 1.0, false)?],
        velocity: [parse_cell(2, 1e38, true)? as f32, parse_cell(3, 1e38, true)? as f32],
    })
}

/// Returns `None` unless `text` is a matrix that is laid out as the app lays it out. The sign of
/// any other table is unknown.
pub(super) fn parse_clipboard(text: &str) -> Option<Result<PeerWorld>> {
    let has_six_decimals = |cell: &&str| {
        let (whole, decimals) = cell.split_once(['.', ',']).unwrap_or_default();
        whole.parse::<i64>().is_ok()
            && decimals.len() >= 6
            && decimals.bytes().all(|byte| byte.is_ascii_digit())
    };
    let cells = split_lines(text).flat_map(|line| line.split('\t')).map(str::trim);
    let cell_count = Some(cells.filter(has_six_decimals).count()).filter(|&count| count > 0)?;
    let rule = match parse_attractions(text, "the matrix") {
        Ok(rule) => Some(rule).filter(|it| it.weights().len() == cell_count)?,
        Err(cause) => return Some(Err(Error::invalid(cause))),
    };
    let remark = "read as the clipboard of Tom Mohr's app, where positive attracts; by default it \
        has 10000 particles in a torus of 1x1, range 0.02, strength 1 and dt 0.02";
    let options = read_physics("", &Options::default(), &mut Vec::new());
    Some(options.map(|mut options| {
        // The law's own default follows `dt`.
        options.values.remove("friction");
        PeerWorld { rule: Some(rule), options, particles: None, remark: remark.into() }
    }))
}
