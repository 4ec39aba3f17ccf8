//! Parsing the arguments, and dispatching to a subcommand.

use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use rulespace_particles::InstructionSet;
use strum::VariantNames;

use super::terminal::print_message;
use super::{census, devices, evolve, find, jobs, rules, run, search, serve};
use crate::{Device, Error, Result};

/// Count, run and classify whole spaces of simple rules
#[derive(Parser)]
#[command(name = "rulespace", bin_name = "rulespace", version, max_term_width = 100)]
#[command(after_help = "Examples:
  rulespace sweep --colours 3        Run and label all 104 three-colour rules
  rulespace run n3r105 --gif a.gif   Watch one of them")]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to use; never changes a result [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "Machine")]
    threads: Option<NonZeroUsize>,

    /// Where a sweep runs: auto, cpu or gpu; never changes a result [default: RULESPACE_DEVICE, or auto]
    #[arg(long, global = true, value_name = "NAME", help_heading = "Machine")]
    device: Option<String>,

    /// Use only avx512, avx2, sse4 or scalar instructions; never changes a result
    #[arg(
        long,
        global = true,
        env = "RULESPACE_SIMD",
        value_name = "SET",
        help_heading = "Machine",
        hide_short_help = true
    )]
    simd: Option<String>,
}

#[derive(Subcommand)]
enum Command {
    Count(rules::Count),
    List(rules::List),
    Show(rules::Show),
    Run(run::Run),
    Sweep(jobs::Sweep),
    Search(search::Search),
    Census(census::Census),
    Evolve(evolve::Evolve),
    Identify(census::Identify),
    Merge(jobs::Merge),
    Classify(jobs::Classify),
    Compact(jobs::Compact),
    Top(find::Top),
    Similar(find::Similar),
    #[command(alias = "neighbors")]
    Neighbours(find::Neighbours),
    Atlas(jobs::Atlas),
    Serve(serve::Serve),
    Devices(devices::Devices),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:
  rulespace completions bash > ~/.local/share/bash-completion/completions/rulespace")]
    Completions {
        shell: clap_complete::Shell,
    },
}

/// Runs the command in `arguments`, the first of which is the program, and gives its exit code:
/// 0 for success, 1 for an error, 2 for bad usage and 130 after Ctrl-C.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let definition = Cli::command().mut_subcommands(|command| command.allow_negative_numbers(true));
    let parsed =
        definition.try_get_matches_from(arguments).and_then(|found| Cli::from_arg_matches(&found));
    match parsed.map(Cli::run) {
        Ok(Ok(())) => 0,
        Ok(Err(Error::Stream(cause))) if cause.kind() == io::ErrorKind::BrokenPipe => 0,
        Ok(Err(error)) if error.is_stop() => {
            print_message(error);
            130
        }
        Ok(Err(error)) => {
            print_message(format_args!("error: {error}"));
            1
        }
        Err(usage) => report_usage(&usage),
    }
}

/// Prints help as clap writes it, and a usage error in one line.
fn report_usage(usage: &clap::Error) -> u8 {
    if usage.use_stderr() && usage.kind() != ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand {
        let text = usage.to_string();
        let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let lines =
            lines.take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
        print_message(lines.collect::<Vec<_>>().join(" ").replace(" tip: ", "; "));
    } else {
        // A closed pipe cannot be reported.
        let _ = usage.print();
    }
    usage.exit_code() as u8
}

impl Cli {
    fn run(self) -> Result<()> {
        if let Some(name) = self.simd.filter(|name| !name.is_empty()) {
            let names = InstructionSet::VARIANTS.iter().copied();
            let set: InstructionSet =
                name.parse().map_err(|_| Error::unknown("instruction set", &name, names))?;
            set.force().map_err(Error::invalid)?;
        }
        let device = Device::from_name_or_env(self.device.as_deref())?;
        let pool = crate::thread_pool(self.threads.map(usize::from))?;
        pool.install(|| match self.command {
            Command::Count(command) => command.run(),
            Command::List(command) => command.run(),
            Command::Show(command) => command.run(),
            Command::Run(command) => device.check_allows_cpu("run").and_then(|()| command.run()),
            Command::Sweep(command) => command.run(device),
            Command::Search(command) => command.run(device),
            Command::Census(command) => command.run(device),
            Command::Identify(command) => {
                device.check_allows_cpu("identify").and_then(|()| command.run())
            }
            Command::Evolve(command) => command.run(device),
            Command::Merge(command) => command.run(),
            Command::Classify(command) => command.run(),
            Command::Compact(command) => command.run(),
            Command::Top(command) => command.run(),
            Command::Similar(command) => command.run(),
            Command::Neighbours(command) => command.run(),
            Command::Atlas(command) => {
                device.check_allows_cpu("atlas").and_then(|()| command.run())
            }
            Command::Serve(command) => {
                device.check_allows_cpu("serve").and_then(|()| command.run())
            }
            Command::Devices(command) => command.run(),
            Command::Completions { shell } => {
                // Straight to a closed pipe, the generator would panic.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "rulespace", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
        })
    }
}
