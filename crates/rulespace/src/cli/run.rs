//! The `run` command.

use std::io::{self, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;

use super::arguments::{OneRule, SettingFlags};
use super::terminal::{
    create_progress_bar, install_stop_handler, is_stdout_terminal, print_message, print_table,
};
use crate::{Error, Outputs, Palette, Report, Result, RunOptions, Style, World};

/// Run one world and label it
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace run n3r105 --seed 3 --png chase.png --gif chase.gif
  rulespace run n2r3 --series n2r3.csv --trajectory n2r3.gsd
  rulespace run n2r9 --steps 2000 --save threads.json
  rulespace run --start threads.json --steps 15000 --friction 0.9
  rulespace run B3/S23 --size 200 --density 0.3 --save ash.rle
  rulespace run W110 --size 800 --steps 500 --png space-time.png")]
pub(super) struct Run {
    #[command(flatten)]
    rule: OneRule,
    /// The seed of the random start [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Start from a state file, an RLE or .cells pattern, or a Particle Life program's file
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    settings: SettingFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Files")]
struct Files {
    /// Save the final state: JSON, RLE for cells, or .zip and .tsv for Tom Mohr's app
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Draw the final state with trails, or a space-time picture
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,
    /// Animate the end of the run
    #[arg(long, value_name = "FILE")]
    gif: Option<PathBuf>,
    /// Write the run as extended XYZ, or as GSD if FILE ends in .gsd
    #[arg(long, value_name = "FILE")]
    trajectory: Option<PathBuf>,
    /// Write the instantaneous measurements over the run, as CSV
    #[arg(long, value_name = "FILE")]
    series: Option<PathBuf>,
    /// The colours: default or colour-blind
    #[arg(long, value_name = "NAME", default_value = "default")]
    palette: Palette,
    /// The longer side of a picture
    #[arg(long, value_name = "N")]
    pixels: Option<u32>,
    /// Keep the last N frames [default: 150 for --gif, all for --trajectory]
    #[arg(long, value_name = "N")]
    frames: Option<NonZeroU64>,
    /// Steps between frames and rows [default: 5 for --gif and 100 for --series, times the time scale, or 1 with cells; 100 for --trajectory]
    #[arg(long, value_name = "K")]
    every: Option<NonZeroU64>,
    /// Replace a file that holds a different result, or a picture from another program
    #[arg(long)]
    overwrite: bool,
}

impl Run {
    pub fn run(self) -> Result<()> {
        let options = self.settings.parse_options()?;
        let mut world = match &self.start {
            Some(path) => World::load_with_seed(
                path,
                self.rule.parse_optional()?.as_ref(),
                &options,
                self.seed,
            )?,
            None => World::new(&self.rule.parse_required()?, &options, self.seed.unwrap_or(0))?,
        };
        world.remark().into_iter().for_each(print_message);
        let Files { save, png, gif, trajectory, series, palette, pixels, frames, every, overwrite } =
            self.files;
        let style = Style { palette, pixels };
        let outputs =
            Outputs { save, png, gif, trajectory, series, style, frames, every, overwrite };
        let is_only_file = outputs.count_files() == 1;

        let bar = create_progress_bar("steps", world.get_run_length());
        let progress = |step| bar.set_position(step);
        let report = world.run(RunOptions {
            outputs,
            stop: Some(install_stop_handler()),
            progress: Some(&progress),
        });
        drop(bar);
        let report = report.map_err(|error| match error {
            // A closed pipe is no error, unless it cost another file.
            Error::Write { cause, .. }
                if is_only_file && cause.kind() == io::ErrorKind::BrokenPipe =>
            {
                cause.into()
            }
            other => other,
        })?;
        report.failure.iter().for_each(print_message);
        report.remark.iter().for_each(print_message);
        if is_stdout_terminal() {
            Ok(print_report(&world, &report)?)
        } else {
            Ok(io::stdout().write_all(report.csv.as_bytes())?)
        }
    }
}

fn print_report(world: &World, report: &Report) -> io::Result<()> {
    let outcome = if report.outcome.is_empty() { "no label" } else { report.outcome };
    let bold = anstyle::Style::new().bold();
    let tags = report.behaviours.join(", ");
    let tags = if tags.is_empty() { tags } else { format!(" ({tags})") };
    writeln!(anstream::stdout(), "{}: {bold}{outcome}{bold:#}{tags}", world.rule())?;
    let measured = report.measurements.iter().filter_map(|&(name, value)| Some((name, value?)));
    let rows: Vec<_> =
        measured.map(|(name, value)| vec![format!("  {name}"), value.to_string()]).collect();
    if rows.is_empty() { Ok(()) } else { print_table(rows, 2) }
}
