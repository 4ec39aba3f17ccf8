//! Count, run and classify whole spaces of simple rules.
//!
//! A [`Query`] names a space of rules, to count or list. A [`World`] is one [`Rule`] started from
//! one seed under some [`Options`]; it can be stepped, or run and labelled. A [`Sweep`] runs many
//! rules into a directory of CSV files.
//!
//! ```
//! use rulespace::{Options, Query, RunOptions, World};
//!
//! assert_eq!(Query::colours(3).count()?.classes, 104u32.into());
//!
//! let options = Options::default().with("particles", "100")?;
//! let mut world = World::new(&"n2r9".parse()?, &options, 0)?;
//! assert_eq!(world.run(RunOptions::default())?.outcome, "frozen");
//! # Ok::<(), rulespace::Error>(())
//! ```

// The modules are in layers, each of which imports from no later one.
mod error;
mod family;
mod settings;

mod automaton_rule;
mod description;
mod device;
mod hunar_link;
mod query;
mod rule;
mod rule_text;
mod space;

mod configuration;
mod instance;
mod model;
mod recorder;
mod series;

mod families;
mod peers;

mod registry;

mod jobs;
mod threads;
mod world;

mod atlas;
mod find;

mod compact;
mod evolution;

#[cfg(feature = "cli")]
mod explorer;

#[cfg(feature = "cli")]
pub mod cli;

pub use atlas::build_atlas;
pub use automaton_rule::AutomatonRule;
pub use compact::{DEFAULT_DIGITS, compact};
pub use description::RuleDescription;
pub use device::{Device, DeviceInfo, list_devices};
pub use error::{Error, Result};
pub use evolution::{Animation, Ecosystem, Evolution, EvolutionPlan, Founders, GenomeLabels};
pub use families::ecosystem::{Colouring, FOOD_COLOUR, get_lineage_colour};
pub use family::Family;
pub use find::{DEFAULT_LIMIT, MAX_PUBLISHED_COLOURS, Matches, Neighbour, RuleIndex, TopQuery};
pub use find::{list_neighbours, neighbours};
pub use hunar_link::HunarLink;
pub use jobs::{Census, Plan, Rules, Search, Sweep, Worker, classify, merge};
pub use jobs::{ColumnFunction, Columns, Snapshot, Snapshots};
pub use query::{Count, Query, Sample};
pub use rule::Rule;
pub use rule_text::{SettingColumn, is_setting_column};
pub use rulespace_ecosystem::{Life, Lineage, ParticleState, Totals};
pub use rulespace_particles::Particle;
pub use rulespace_render::{Content, Depth, Disc, Palette, Scene, Style};
pub use rulespace_search::Standing;
pub use rulespace_sweep::{
    Batch, Executor, Finished, Phase, Progress, Reply, Results, Shard, SummaryRow, TagSummaryRow,
    Trial,
};
pub use settings::Options;
pub use threads::thread_pool;
pub use world::{Outputs, Report, RunOptions, World, identify};
