//! Arguments that several commands have.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};
use rulespace_input::format_excerpt;

use crate::error::bail;
use crate::settings::{SETTINGS, to_flag};
use crate::{Family, Options, Query, Result, Rule, Sample};

/// Which kinds of rule.
#[derive(Args)]
pub(super) struct Filters {
    /// chase, bonded, soup, life, elementary or ecosystem [default: chase]
    #[arg(long)]
    pub family: Option<Family>,
    /// Allow indifference as well as attraction and repulsion
    #[arg(long)]
    ternary: bool,
    /// Keep only symmetric matrices
    #[arg(long)]
    symmetric: bool,
    /// Leave out rules with twin colours, which behave as smaller rules
    #[arg(long)]
    twin_free: bool,
    /// For bonded rules: keep this rule's bond limits [default: floating-life]
    #[arg(long, value_name = "RULE")]
    limits: Option<Rule>,
}

impl Filters {
    pub fn to_query(&self, colours: Option<usize>) -> Query {
        let Self { family, ternary, symmetric, twin_free, .. } = *self;
        Query {
            family: family.unwrap_or_default(),
            colours,
            ternary,
            symmetric,
            twin_free,
            limits: self.limits.clone(),
            ..Query::default()
        }
    }
}

/// One space of rules, or a sample of it.
#[derive(Args)]
pub(super) struct Space {
    /// The number of colours
    #[arg(long, alias = "colors", value_name = "N")]
    colours: Option<usize>,
    #[command(flatten)]
    pub filters: Filters,
    /// Sample real-valued matrices, with weights uniform from -1 to 1
    #[arg(long)]
    real: bool,
    /// Draw this many classes, uniformly and without repeats
    #[arg(long, value_name = "K")]
    sample: Option<NonZeroUsize>,
    /// The seed of that draw
    #[arg(long, alias = "seed", value_name = "S", requires = "sample", default_value_t = 0)]
    sample_seed: u64,
}

impl Space {
    pub fn to_query(&self) -> Query {
        let sample = self.sample.map(|size| Sample { size: size.into(), seed: self.sample_seed });
        Query { sample, real: self.real, ..self.filters.to_query(self.colours) }
    }
}

/// A matrix in a file.
#[derive(Args)]
pub(super) struct MatrixFile {
    /// Take the rule from a square table of 0 (attracted) and 1 (repelled)
    #[arg(long, value_name = "FILE")]
    matrix: Option<PathBuf>,
    /// The table holds real numbers, positive repelling
    #[arg(long, requires = "matrix")]
    weights: bool,
    /// The table holds real numbers, positive attracting, as in Particle Life
    #[arg(long, requires = "matrix", conflicts_with = "weights")]
    attraction: bool,
}

impl MatrixFile {
    pub fn read_rule(&self) -> Result<Option<Rule>> {
        let read = |path| match self.attraction {
            true => Rule::read_attractions(path),
            false => Rule::read_matrix(path, self.weights),
        };
        self.matrix.as_deref().map(read).transpose()
    }
}

/// One rule.
#[derive(Args)]
pub(super) struct OneRule {
    /// The rule, such as n3r105, B3/S23 or W110
    #[arg(conflicts_with = "matrix")]
    rule: Option<String>,
    /// The number of colours of a rule given as a bare number
    #[arg(long, alias = "colors", value_name = "N", requires = "rule")]
    colours: Option<usize>,
    /// A bare number is a ternary rule
    #[arg(long, requires = "rule")]
    ternary: bool,
    #[command(flatten)]
    file: MatrixFile,
}

impl OneRule {
    pub fn parse_optional(&self) -> Result<Option<Rule>> {
        let query = Query { colours: self.colours, ternary: self.ternary, ..Query::default() };
        self.rule
            .as_ref()
            .map_or_else(|| self.file.read_rule(), |text| Rule::parse(text, &query).map(Some))
    }

    pub fn parse_required(&self) -> Result<Rule> {
        match self.parse_optional()? {
            Some(rule) => Ok(rule),
            None => bail!("name a rule, such as n3r105, or give --matrix FILE"),
        }
    }
}

/// A flag for each setting, with `--config` and `--threshold`.
pub(super) struct SettingFlags(ArgMatches);

impl SettingFlags {
    /// The config file's options, overridden by the flags.
    pub fn parse_options(&self) -> Result<Options> {
        let config = self.0.get_one::<PathBuf>("config").map(|path| Options::read(path));
        Ok(config.transpose()?.unwrap_or_default().overridden_by(&self.parse_flags()?))
    }

    pub fn parse_flags(&self) -> Result<Options> {
        let mut options = Options::default();
        for setting in SETTINGS {
            if let Some(value) = self.0.get_one::<String>(setting.name) {
                options.set(setting.name, value)?;
            }
        }
        for threshold in self.0.get_many::<String>("threshold").into_iter().flatten() {
            let (name, value) = split_assignment("--threshold", threshold)?;
            options.set_threshold(name, value)?;
        }
        Ok(options)
    }
}

impl Args for SettingFlags {
    fn augment_args(command: Command) -> Command {
        let settings = SETTINGS.iter().map(|setting| {
            let argument = Arg::new(setting.name).long(to_flag(setting.name)).value_name("VALUE");
            let argument = match setting.parse("true").is_ok() {
                true => argument.num_args(0..=1).require_equals(true).default_missing_value("true"),
                false => argument,
            };
            argument.help(setting.help).hide_short_help(!setting.is_in_short_help)
        });
        let config = Arg::new("config").long("config").value_name("FILE");
        let config = config
            .value_parser(clap::value_parser!(PathBuf))
            .help("Settings in TOML; flags override them");
        let threshold = Arg::new("threshold").long("threshold").value_name("NAME=VALUE");
        let threshold = threshold
            .action(ArgAction::Append)
            .help("A run-level threshold, such as frozen_share=0.9");
        command.args(
            settings.chain([config, threshold]).map(|argument| argument.help_heading("Settings")),
        )
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for SettingFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0 = matches.clone();
        Ok(())
    }
}

/// Splits the `NAME=VALUE` after `flag`.
pub(super) fn split_assignment<'a>(flag: &str, text: &'a str) -> Result<(&'a str, &'a str)> {
    match text.split_once('=') {
        Some(parts) => Ok(parts),
        None => bail!("{flag} takes NAME=VALUE, not {}", format_excerpt(text)),
    }
}
