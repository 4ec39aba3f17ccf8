//! The entries of a census: each species, animated from its specimen.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use rulespace_input::read_text;
use rulespace_render::atlas::{Atlas, Catalog, ClipSettings, Details, Entry, Gait, Summary};
use rulespace_render::{Content, Palette, Scene};
use rulespace_sweep::Results;

use super::catalog::{create_catalog, get_title};
use super::cells::Cells;
use super::clip::record_clip;
use crate::error::{Result, bail};
use crate::families::automata::describe_uncounted;
use crate::rule::Rule;
use crate::settings::Options;
use crate::world::World;

/// Bounds the size of the animations on disk.
const MAX_SPECIES: usize = 3500;
/// Steps for a molecule to settle into its gait, at unit time scale.
const SETTLING_STEPS: u64 = 1000;
/// A generated specimen takes a few kilobytes.
const MAX_SPECIMEN_BYTES: u64 = 1 << 20;

/// Builds the field guide in `site`.
pub(super) fn build_census_atlas(
    results: &Results,
    palette: Palette,
    site: &Path,
    stop: &AtomicBool,
    progress: impl Fn(usize, usize) + Sync,
) -> Result<()> {
    let (rows, directory) = (results.species()?, results.directory());
    let catalog =
        create_catalog(&results.manifest().spec, get_title(directory), rows.columns(), palette)?;
    let (mut atlas, mut specimens) = (Atlas::new(catalog), Vec::new());
    for row in rows {
        let row = row?;
        // The table is commonest first.
        let is_counted = count_species(&row, &mut atlas.catalog).is_some();
        if is_counted && !row.get_text("specimen").is_empty() && specimens.len() < MAX_SPECIES {
            let specimen = Specimen::read(directory, &row).ok();
            let details = read_details(&row, specimen.as_ref())?;
            atlas.entries.push(Entry { summary: read_summary(&row, &atlas.catalog), details });
            specimens.push(specimen);
        }
    }
    let simulate = |index: usize| specimens[index].as_ref()?.record_clip(stop);
    Ok(atlas.build(site, simulate, progress, stop)?)
}

/// Adds a row of `species.csv` to the totals, and returns the index of its kind. A row that stands
/// for what the census left out becomes a note instead.
pub(crate) fn count_species(row: &impl Cells, catalog: &mut Catalog) -> Option<usize> {
    if let Some(note) = describe_uncounted(&row.get_text("species"), &row.get_text("count")) {
        catalog.notes.push(format!("Left out are {note}."));
        return None;
    }
    Some(catalog.count_entry(0, &read_kind(row), std::iter::empty()))
}

fn read_kind(row: &impl Cells) -> String {
    Some(row.get_text("kind"))
        .filter(|kind| !kind.is_empty())
        .map_or("not probed".into(), Into::into)
}

pub(crate) fn read_summary(row: &impl Cells, catalog: &Catalog) -> Summary {
    Summary {
        rule: row.get_text("species").into(),
        name: row.get_text("name").into(),
        outcome: read_kind(row),
        agreement: row.get_number("kind_share"),
        values: row.list_numbers(&catalog.measurements),
        ..Summary::default()
    }
}

pub(crate) fn read_details(row: &impl Cells, specimen: Option<&Specimen>) -> Result<Details> {
    let format_command = |specimen: &Specimen| {
        let name = specimen.path.with_extension("gif");
        let name = name.file_name().unwrap_or_default().to_string_lossy();
        format!(
            "{} --gif={}",
            specimen.format_command(),
            shlex::try_quote(&name).unwrap_or_default()
        )
    };
    Ok(Details {
        gaits: row.get_text("gaits").split(" / ").filter_map(parse_gait).collect(),
        seed: row.get_integer("first_seed")?,
        command: specimen.map(format_command).unwrap_or_default(),
        ..Details::default()
    })
}

/// Parses text such as `gear 0.0272 x19` or `still x32`.
fn parse_gait(text: &str) -> Option<Gait> {
    let (behaviour, count) = text.rsplit_once(" x")?;
    let (kind, rate) = behaviour.split_once(' ').unwrap_or((behaviour, ""));
    Some(Gait { kind: kind.into(), rate: rate.parse().ok(), count: count.parse().ok()? })
}

/// A file of `specimens/`.
pub(crate) struct Specimen {
    path: PathBuf,
    text: String,
}

impl Specimen {
    /// Reads the specimen of a row of `species.csv`, which must be inside the census's `directory`.
    pub fn read(directory: &Path, row: &impl Cells) -> Result<Self> {
        let cell = row.get_text("specimen");
        let Some(name) = Path::new(&*cell).file_name() else {
            bail!("{} has no specimen", row.get_text("species"))
        };
        let (path, root) = (directory.join("specimens").join(name), directory.canonicalize());
        if !path.canonicalize().is_ok_and(|path| root.is_ok_and(|root| path.starts_with(root))) {
            bail!("{cell} is missing, or links to a file outside the census's directory");
        }
        Ok(Self { text: read_text(&path, MAX_SPECIMEN_BYTES)?, path })
    }

    pub fn load_world(&self, rule: Option<&Rule>, options: &Options) -> Result<World> {
        World::parse(&self.text, &self.path, rule, options)
    }

    /// Returns the start of a command that runs the specimen. It holds the file's text, so that it
    /// works in any directory, and for the readers of a published atlas.
    pub fn format_command(&self) -> String {
        let is_json = self.text.trim_start().starts_with('{');
        let lines: Vec<_> = self.text.lines().map(str::trim).collect();
        let text = lines.join(if is_json { " " } else { "\n" });
        let text = shlex::try_quote(&text).unwrap_or_default();
        format!("printf %s {text} | rulespace run --start=/dev/stdin")
    }

    /// Returns its animation once it has settled, unless it fails or is stopped.
    pub fn record_clip(&self, stop: &AtomicBool) -> Option<Vec<Scene>> {
        let world = self.load_world(None, &Options::default()).ok()?;
        let (clip, settling_steps) = match world.state().content {
            Content::Cells { .. } => (ClipSettings::from_cell_count(0), 0),
            Content::Discs { .. } => (ClipSettings::from_disc_count(0), SETTLING_STEPS),
        };
        let mut instance = world.instance;
        let step_count = settling_steps + clip.every * (clip.frame_count - 1);
        let last_step = instance.get_scales().scale_steps(step_count, 1);
        record_clip(&mut *instance, last_step, clip, stop)
    }
}
