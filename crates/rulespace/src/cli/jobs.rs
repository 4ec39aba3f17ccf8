//! The commands that write result directories: `sweep`, `merge`, `classify`, `compact` and `atlas`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use indicatif::ProgressBar;

use super::arguments::{MatrixFile, SettingFlags, Space, split_assignment};
use super::summary::print_summary;
use super::terminal::{create_progress_bar, install_stop_handler, print_message};
use crate::{Device, Palette, Phase, Plan, Progress, Result, Rule, Rules, SettingColumn, Shard};

/// Run many rules and write CSV files; the same command resumes
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace sweep --colours 3
  rulespace sweep --colours 4 --max-seeds 16
  rulespace sweep --colours 6 --sample 1000 --out six
  rulespace sweep --family elementary
  rulespace sweep n3r105 --steps 15000 --vary friction=0.9,0.98,1 --vary particles=100,200
  rulespace sweep --colours 5 --shard 7/100 --out shards/7")]
pub(super) struct Sweep {
    /// Run these rules instead of a whole space
    #[arg(value_name = "RULE", conflicts_with_all = SPACE_ONLY)]
    rule_texts: Vec<String>,
    /// Run the rules in a list, or in any CSV with a rule column; - is standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = SPACE_ONLY)]
    rules: Option<PathBuf>,
    #[command(flatten)]
    matrix: MatrixFile,
    #[command(flatten)]
    space: Space,
    /// Seeds for each rule; raise it later to extend a sweep
    #[arg(long, value_name = "K", default_value_t = 8)]
    seeds: u64,
    /// Adaptive seeds instead: a rule stops once its outcome is settled, or at K runs
    #[arg(long, value_name = "K", conflicts_with = "seeds")]
    max_seeds: Option<u64>,
    /// Run each of these values of a setting; repeat it for a grid
    #[arg(long, value_name = "NAME=A,B")]
    vary: Vec<String>,
    #[command(flatten)]
    job: JobArguments,
    #[command(flatten)]
    settings: SettingFlags,
}

const SPACE_ONLY: [&str; 6] = ["real", "limits", "sample", "sample_seed", "symmetric", "twin_free"];

impl Sweep {
    pub fn run(self, device: Device) -> Result<()> {
        let (options, flags) = (self.settings.parse_options()?, self.settings.parse_flags()?);
        let mut vary = Vec::new();
        for axis in &self.vary {
            let (name, values) = split_assignment("--vary", axis)?;
            flags.check_can_vary(name)?;
            vary.push((name.into(), values.split(',').map(String::from).collect()));
        }
        let (JobArguments { first_seed, shard, .. }, seeds) = (&self.job, self.seeds);
        let (rules, columns) = self.read_rules()?;
        let mut sweep =
            crate::Sweep { rules, options, vary, first_seed: *first_seed, seeds, shard: *shard };
        sweep.apply_columns(&columns)?;
        let plan = self.max_seeds.map_or_else(|| sweep.plan(), |max| sweep.plan_adaptive(max))?;
        self.job.run_plan(&plan, device, "runs")
    }

    fn read_rules(&self) -> Result<(Rules, Vec<SettingColumn>)> {
        let query = self.space.to_query();
        let mut rules = self
            .rule_texts
            .iter()
            .map(|text| Rule::parse(text, &query))
            .collect::<Result<Vec<_>>>()?;
        rules.extend(self.matrix.read_rule()?);
        let list = self.rules.as_deref().map(|path| Rule::read_list(path, &query));
        let (listed_rules, columns) = list.transpose()?.unwrap_or_default();
        rules.extend(listed_rules);
        if let Some(family) = self.space.filters.family {
            rules.iter().try_for_each(|rule| rule.check_family(family))?;
        }
        Ok((if rules.is_empty() { Rules::Space(query) } else { Rules::List(rules) }, columns))
    }
}

/// Join the shards of a sweep or census
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace merge shards/* --out five")]
pub(super) struct Merge {
    /// The shards' directories, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The directory for the whole
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Merge {
    pub fn run(self) -> Result<()> {
        print_summary(&crate::merge(&self.shards, &self.out, install_stop_handler())?)
    }
}

/// Relabel a sweep from its stored measurements, into a new directory
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace classify three --threshold frozen_share=0.95 --out three-strict")]
pub(super) struct Classify {
    /// A finished sweep, which is left as it is
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// The new directory [default: one inside DIR, named after the thresholds]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Classify {
    pub fn run(self) -> Result<()> {
        let options = self.settings.parse_options()?;
        let changes = options.thresholds.iter().map(|(name, value)| format!("-{name}-{value}"));
        let out = self.out.unwrap_or_else(|| {
            self.directory.join(format!("relabelled{}", changes.collect::<String>()))
        });
        print_summary(&crate::classify(&self.directory, &options, &out, install_stop_handler())?)
    }
}

/// Make a small copy of a sweep to publish, without its runs
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace compact five --columns drift_speed,glider_count --out five-small")]
pub(super) struct Compact {
    /// A finished sweep or shard, which is left as it is
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// The columns of rules.csv to keep besides the labels [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    columns: Option<Vec<String>>,
    /// The significant digits of each measurement, from 1 to 6
    #[arg(long, value_name = "K", default_value_t = crate::DEFAULT_DIGITS)]
    digits: usize,
    /// The new directory
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Compact {
    pub fn run(self) -> Result<()> {
        let Self { directory, columns, digits, out } = &self;
        let stop = install_stop_handler();
        print_summary(&crate::compact(directory, columns.as_deref(), *digits, out, stop)?)
    }
}

/// Turn a sweep or census into a site that opens from disk
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace sweep --colours 3 --out three && rulespace atlas three")]
pub(super) struct Atlas {
    /// A finished sweep or census
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// The colours: default or colour-blind
    #[arg(long, value_name = "NAME", default_value = "default")]
    palette: Palette,
}

impl Atlas {
    pub fn run(self) -> Result<()> {
        let bar = create_progress_bar("worlds", 0);
        let page = crate::build_atlas(
            &self.directory,
            self.palette,
            install_stop_handler(),
            |done, total| {
                bar.set_length(total as u64);
                bar.set_position(done as u64);
            },
        );
        drop(bar);
        Ok(writeln!(io::stdout(), "{}", page?.display())?)
    }
}

/// Where the work goes, and which part of it.
#[derive(Args)]
pub(super) struct JobArguments {
    /// The first seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub first_seed: u64,
    /// Do only the I-th of N equal parts, for merge to join
    #[arg(long, value_name = "I/N", default_value = "1/1", hide_default_value = true)]
    pub shard: Shard,
    /// The result directory [default: one under results/, named after the work]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl JobArguments {
    pub fn run_plan(self, plan: &Plan, device: Device, unit: &str) -> Result<()> {
        run_plan(plan, self.out, device, unit)
    }
}

/// Runs the plan, with a progress bar that counts in `unit`.
pub(super) fn run_plan(
    plan: &Plan,
    output_directory: Option<PathBuf>,
    device: Device,
    unit: &str,
) -> Result<()> {
    plan.remark().into_iter().for_each(print_message);
    let mut bar: Option<(Phase, ProgressBar)> = None;
    let directory = output_directory.unwrap_or_else(|| plan.default_folder());
    let results = plan.run_on_device(
        device,
        &directory,
        install_stop_handler(),
        |Progress { phase, done, total, resumed, standing }| {
            bar.take_if(|(current_phase, _)| *current_phase != phase);
            let (_, bar) = bar.get_or_insert_with(|| {
                let unit = if phase == Phase::Probes { "species probes" } else { unit };
                if resumed > 0 {
                    // An adaptive total is poorly estimated until the stored runs are read.
                    let total = if plan.is_adaptive() { "" } else { &format!(" of {total}") };
                    print_message(format_args!("resuming: {resumed}{total} {unit} are stored"));
                }
                let bar = create_progress_bar(unit, total).with_position(resumed);
                bar.reset_eta();
                (phase, bar)
            });
            bar.set_length(total);
            bar.set_position(done);
            if done == total {
                bar.set_message(", making the tables");
            } else if let Some(standing) = standing {
                bar.set_message(format!(", {standing}"));
            }
        },
    );
    drop(bar);
    print_summary(&results?)
}
