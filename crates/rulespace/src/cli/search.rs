//! The `search` command.

use std::path::PathBuf;

use clap::Args;

use super::arguments::{Filters, SettingFlags};
use super::jobs::run_plan;
use crate::{Device, Query, Result};

/// Find the best and most varied rules of a space that is too large to list
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace search --colours 6 --out six && rulespace atlas six
  rulespace search --colours 5 --real --maximise glider_count --descriptors colour_mixing,drift_speed
  rulespace search --colours 4 --real --law mohr --maximise 'spin*milling' --evaluations 10000
  rulespace search --family bonded --maximise species_diversity --descriptors molecule_size=1:20")]
pub(super) struct Search {
    /// The number of colours
    #[arg(long, alias = "colors", value_name = "N")]
    colours: Option<usize>,
    #[command(flatten)]
    filters: Filters,
    /// Search real-valued matrices, with weights from -1 to 1
    #[arg(long)]
    real: bool,
    /// Worlds to run, repeats included; raise it later to extend a search
    #[arg(long, value_name = "K", default_value_t = crate::Search::new(Query::default()).evaluations)]
    evaluations: u64,
    /// A measurement, or a product such as spin*milling [default: speed*clustered_share]
    #[arg(long, alias = "maximize", value_name = "COLUMN")]
    maximise: Option<String>,
    /// The archive's axes, each NAME or NAME=LOW:HIGH [default: cluster_size,link_turnover]
    #[arg(long, value_name = "COLUMN,COLUMN", value_delimiter = ',')]
    descriptors: Vec<String>,
    /// Bins on each axis [default: 12, for two axes]
    #[arg(long, value_name = "N")]
    bins: Option<usize>,
    /// map-elites, or random as a baseline [default: map-elites]
    #[arg(long, value_name = "NAME")]
    strategy: Option<String>,
    /// The seed of the search's choices
    #[arg(long, value_name = "S", default_value_t = 0)]
    search_seed: u64,
    /// The seed of the first world; each later world has the next
    #[arg(long, value_name = "S", default_value_t = 0)]
    first_seed: u64,
    /// The result directory [default: one under results/, named after the work]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
}

impl Search {
    pub fn run(self, device: Device) -> Result<()> {
        let search = crate::Search {
            query: Query { real: self.real, ..self.filters.to_query(self.colours) },
            options: self.settings.parse_options()?,
            evaluations: self.evaluations,
            maximise: self.maximise,
            descriptors: self.descriptors,
            bins: self.bins,
            strategy: self.strategy,
            search_seed: self.search_seed,
            first_seed: self.first_seed,
        };
        run_plan(&search.plan()?, self.out, device, "worlds")
    }
}
