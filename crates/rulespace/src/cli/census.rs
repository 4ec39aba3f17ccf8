//! The commands that look for species: `census` and `identify`.

use std::path::PathBuf;

use clap::Args;

use super::arguments::SettingFlags;
use super::jobs::JobArguments;
use super::terminal::print_csv;
use crate::{Device, Result, Rule};

/// Count the molecules or objects in a rule's worlds; the same command resumes
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace census floating-life --worlds 1000 --out creatures && rulespace atlas creatures
  rulespace census B3/S23 --out ash")]
pub(super) struct Census {
    /// The rule, such as floating-life or B3/S23
    rule: String,
    /// Worlds to search; raise it later to extend a census
    #[arg(long, value_name = "K", default_value_t = 100)]
    worlds: u64,
    #[command(flatten)]
    job: JobArguments,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Census {
    pub fn run(self, device: Device) -> Result<()> {
        let census = crate::Census {
            rule: self.rule.parse()?,
            options: self.settings.parse_options()?,
            first_seed: self.job.first_seed,
            worlds: self.worlds,
            shard: self.job.shard,
        };
        self.job.run_plan(&census.plan()?, device, "worlds")
    }
}

/// Name and probe each molecule or Life-like object in a file
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace run floating-life --save world.json && rulespace identify world.json
  rulespace identify molecules.json")]
pub(super) struct Identify {
    /// A state file, a pattern, or the molecules.json of Yashin's catalogue
    file: PathBuf,
    /// The rule to probe under [default: the file's, or floating-life]
    #[arg(long)]
    rule: Option<String>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Identify {
    pub fn run(self) -> Result<()> {
        let rule: Option<Rule> = self.rule.map(|text| text.parse()).transpose()?;
        let rows = crate::identify(&self.file, rule.as_ref(), &self.settings.parse_options()?)?;
        Ok(print_csv(&rows)?)
    }
}
