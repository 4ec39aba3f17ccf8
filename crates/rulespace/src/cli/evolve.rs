//! The `evolve` command.

use std::fs::File;
use std::io;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::{MatrixFile, SettingFlags};
use super::terminal::{
    create_progress_bar, install_stop_handler, is_stdout_terminal, print_message, print_table,
};
use crate::error::bail;
use crate::evolution::{GENOMES, WORLDS};
use crate::{
    Animation, Colouring, Device, Error, Evolution, Founders, Palette, Query, Result, Rule,
};

const MAX_PRINTED_ROWS: usize = 16;

/// Evolve creatures that eat, reproduce and die; the same command resumes
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace evolve --out random --gif
  rulespace evolve n3r0 n3r36 --neutral --steps 50000 --seeds 16 --out contest
  rulespace evolve n3r36 --mutation-rate 0.1 --lifespan 10000 --gif --colour-by lineage
  rulespace evolve --start random/worlds/0/state.json --out later
  rulespace sweep --family ecosystem --colours 3 --neutral    Each rule as sole ancestor")]
pub(super) struct Evolve {
    /// The ancestors, which are chase rules [default: a random genome for each set of colours]
    #[arg(value_name = "RULE")]
    ancestors: Vec<String>,
    #[command(flatten)]
    matrix: MatrixFile,
    /// The number of colours of random founders or of bare numbers [default: 3]
    #[arg(long, alias = "colors", value_name = "N")]
    colours: Option<usize>,
    /// Random founders and bare numbers are ternary rules
    #[arg(long)]
    ternary: bool,
    /// Random founders are real-valued rules
    #[arg(long, conflicts_with_all = ["ternary", "ancestors", "matrix"])]
    real: bool,
    /// The seed of the first ecosystem
    #[arg(long, alias = "first-seed", value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The number of ecosystems, with consecutive seeds
    #[arg(long, value_name = "K", default_value_t = 1)]
    seeds: u64,
    /// Continue the ecosystem in a state file
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["ancestors", "matrix", "colours", "ternary", "real", "seed", "seeds"])]
    start: Option<PathBuf>,
    /// Steps between samples [default: a power of ten that gives 50 or more, up to 10,000]
    #[arg(long, value_name = "K")]
    every: Option<NonZeroU64>,
    /// The result directory [default: one under results/, named after the work]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    pictures: Pictures,
    #[command(flatten)]
    settings: SettingFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
struct Pictures {
    /// Animate the end of the first ecosystem [default: DIR/animation.gif]
    #[arg(long, value_name = "FILE")]
    gif: Option<Option<PathBuf>>,
    /// What the animation's colours show: colour or lineage
    #[arg(
        long,
        alias = "color-by",
        value_name = "NAME",
        default_value = "colour",
        requires = "gif"
    )]
    colour_by: Colouring,
    /// Keep the last N frames [default: 150]
    #[arg(long, value_name = "N", requires = "gif")]
    frames: Option<NonZeroU64>,
    /// Steps between frames [default: 5]
    #[arg(long, value_name = "K", requires = "gif")]
    frame_interval: Option<NonZeroU64>,
    /// The longer side of the animation
    #[arg(long, value_name = "N", requires = "gif")]
    pixels: Option<u32>,
    /// The colours: default or colour-blind
    #[arg(long, value_name = "NAME", default_value = "default")]
    palette: Palette,
    /// Let the animation replace a file from another program
    #[arg(long, requires = "gif")]
    overwrite: bool,
}

impl Evolve {
    pub fn run(self, device: Device) -> Result<()> {
        device.check_allows_cpu("evolve")?;
        let (founders, options) = (self.read_founders()?, self.settings.parse_options()?);
        let Pictures {
            gif,
            colour_by: colouring,
            frames,
            frame_interval,
            pixels,
            palette,
            overwrite,
        } = self.pictures;
        if let Some(Some(path)) = &gif
            && path.to_string_lossy().parse::<Rule>().is_ok()
        {
            bail!("--gif takes {} as its file; put the ancestors before --gif", path.display());
        }
        let animation = gif.map(|path| Animation {
            path,
            colouring,
            pixels,
            frames,
            frame_interval,
            overwrite,
        });
        let plan = Evolution { founders, options, every: self.every, palette, animation }.plan()?;
        let directory = self.out.unwrap_or_else(|| plan.get_default_directory());
        let bar = create_progress_bar("steps", plan.count_steps());
        plan.run(&directory, install_stop_handler(), |done| bar.set_position(done))?;
        drop(bar);

        print_message(format_args!("results are in {}", directory.display()));
        match is_stdout_terminal() {
            true => print_survivors(&directory, self.seeds),
            false => {
                Ok(io::copy(&mut open_table(&directory, WORLDS)?, &mut io::stdout()).map(drop)?)
            }
        }
    }

    fn read_founders(&self) -> Result<Founders> {
        if let Some(path) = &self.start {
            return Ok(Founders::State(path.clone()));
        }
        let Self { colours, ternary, real, .. } = *self;
        let query = Query { colours, ternary, real, ..Query::default() };
        let rules = self.ancestors.iter().map(|text| Rule::parse(text, &query));
        let rules = rules.chain(self.matrix.read_rule().transpose()).collect::<Result<Vec<_>>>()?;
        let rules = vec![Rule::from_ancestors(&rules, &query)?];
        Ok(Founders::Ancestors { rules, first_seed: self.seed, seeds: self.seeds })
    }
}

fn open_table(directory: &Path, name: &str) -> Result<File> {
    let path = directory.join(name);
    File::open(&path)
        .map_err(|cause| Error::Invalid(format!("cannot read {}: {cause}", path.display())))
}

/// Prints each ecosystem with its commonest genome, and if there is only one, all its genomes.
fn print_survivors(directory: &Path, seed_count: u64) -> Result<()> {
    let world_columns = ["seed", "outcome", "extinction_step", "living", "genomes"];
    let genome_columns = ["rule", "count", "canonical", "rule_outcome", "behaviours"];
    if seed_count > 1 {
        return print_columns(directory, WORLDS, &[world_columns, genome_columns].concat());
    }
    print_columns(directory, WORLDS, &world_columns)?;
    print_columns(directory, GENOMES, &genome_columns)
}

/// Prints the first rows of a table, unless it has none.
fn print_columns(directory: &Path, name: &str, columns: &[&str]) -> Result<()> {
    let mut reader = csv::Reader::from_reader(open_table(directory, name)?);
    let header = reader.headers().map_err(Error::invalid)?.clone();
    let select_cells = |row: &csv::StringRecord| {
        let cells = header.iter().zip(row).filter(|(name, _)| columns.contains(name));
        cells.map(|(_, cell)| cell.to_owned()).collect::<Vec<_>>()
    };
    let (mut rows, mut records) = (vec![select_cells(&header)], reader.records());
    for row in records.by_ref().take(MAX_PRINTED_ROWS) {
        rows.push(select_cells(&row.map_err(Error::invalid)?));
    }
    if rows.len() > 1 {
        print_table(rows, columns.len())?;
    }
    if let rest @ 1.. = records.count() {
        print_message(format_args!("and {rest} more in {name}"));
    }
    Ok(())
}
