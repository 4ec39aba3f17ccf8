//! Every setting of every family. Flags, config keys, `--vary` and manifests follow this table.

use rulespace_input::format_excerpt;
use rulespace_particles::LawName;
use strum::VariantNames;

use super::value::Domain::{
    self, Between, Choice, Count, NonNegative, Pairs, Positive, Shares, Size,
};
use super::value::{MAX_F32, MAX_SIDE, MIN_LENGTH, Value};
use crate::error::{Error, Result, bail};

pub(crate) const MAX_PARTICLES: u64 = 10_000_000;
const MAX_STEPS: u64 = 1_000_000_000_000;
const MAX_LENGTH: f64 = MAX_SIDE / 2.0;
const LENGTH: Domain = Between(MIN_LENGTH, MAX_LENGTH);
const BOOLEAN: Domain = Choice(&["true", "false"]);

pub(crate) struct Setting {
    pub name: &'static str,
    pub domain: Domain,
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command has help"))]
    pub help: &'static str,
    /// Whether `-h` lists it, as well as `--help`.
    pub is_in_short_help: bool,
    role: Role,
}

/// What a setting affects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// The random initial state only.
    Start,
    /// The steps.
    Motion,
    /// The measurements only.
    Measurement,
}

impl Role {
    pub fn includes(self, name: &str) -> bool {
        SETTINGS.iter().any(|setting| setting.name == name && setting.role == self)
    }
}

impl Setting {
    const fn new(name: &'static str, domain: Domain, help: &'static str) -> Self {
        Self { name, domain, help, is_in_short_help: false, role: Role::Motion }
    }

    const fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    const fn in_short_help(mut self) -> Self {
        self.is_in_short_help = true;
        self
    }

    pub fn find(name: &str) -> Result<&'static Self> {
        let name = normalize_name(name);
        let names = SETTINGS.iter().map(|setting| setting.name);
        let setting = SETTINGS.iter().find(|setting| setting.name == name);
        setting.ok_or_else(|| Error::unknown("setting", &name, names))
    }

    pub fn parse(&self, text: &str) -> Result<Value> {
        let Some(value) = self.domain.parse(text) else {
            bail!("{} must be {}, not {}", self.name, self.domain, format_excerpt(text))
        };
        Ok(value)
    }
}

/// `Max-Speed` is `max_speed`. Users type `density`, which in tables is the final density.
pub(crate) fn normalize_name(name: &str) -> String {
    let name = name.trim().to_lowercase().replace(['-', ' '], "_");
    if name == "density" { "start_density".into() } else { name }
}

/// Returns the flag of a setting, without its leading dashes.
pub(crate) fn to_flag(name: &str) -> String {
    name.replace("start_density", "density").replace('_', "-")
}

/// Returns the flag that gives a setting its value, after a space.
pub(super) fn format_flag(name: &str, value: &Value) -> String {
    format!(" --{}={value}", to_flag(name))
}

#[rustfmt::skip]
pub(crate) const SETTINGS: &[Setting] = &[
    Setting::new("steps", Count(0, MAX_STEPS), "Steps in all").in_short_help(),
    Setting::new("law", Choice(LawName::VARIANTS), "The force law: yashin, mohr, codeparade, hunar or wave").in_short_help(),
    Setting::new("dimensions", Count(2, 3), "2 or 3").in_short_help(),
    Setting::new("particles", Count(1, MAX_PARTICLES), "Particles; without --size, the size follows").with_role(Role::Start).in_short_help(),
    Setting::new("size", Size, "Width, height and any depth: W, WxH or WxHxD").in_short_help(),
    Setting::new("boundary", Choice(&["torus", "walls"]), "torus or walls; for cells, walls are a dead border").in_short_help(),
    Setting::new("friction", Positive(1.0), "The share of velocity kept each step; 1 is no friction").in_short_help(),
    Setting::new("strength", Positive(MAX_F32), "The factor on the forces").in_short_help(),
    Setting::new("range", LENGTH, "The cutoff distance of the force").in_short_help(),
    Setting::new("temperature", NonNegative(MAX_F32), "The variance of each starting velocity component").with_role(Role::Start).in_short_help(),
    Setting::new("shares", Shares, "Relative amounts of each colour, such as 2:1:1").with_role(Role::Start).in_short_help(),
    Setting::new("start_density", NonNegative(1.0), "Each cell's chance of starting alive").with_role(Role::Start).in_short_help(),
    Setting::new("second_order", BOOLEAN, "XOR each Life-like generation with its grandparent").in_short_help(),
    Setting::new("max_speed", Positive(MAX_F32), "The speed cap"),
    Setting::new("radius", NonNegative(MAX_LENGTH), "Particles closer than two radii always repel"),
    Setting::new("softening", LENGTH, "The force stops growing below this distance"),
    Setting::new("wall_margin", NonNegative(MAX_LENGTH), "How near a wall its push is felt"),
    Setting::new("wall_push", NonNegative(MAX_F32), "The push of a wall, as a multiple of the strength"),
    Setting::new("wall_bounce", NonNegative(1.0), "The share of speed kept in a bounce"),
    Setting::new("core_radius", Pairs(0.0, 1.0), "mohr: the radius of the repulsive core, as a share of the range"),
    Setting::new("dt", Between(1e-6, 1e6), "mohr: the time step"),
    Setting::new("min_radius", Pairs(0.0, MAX_LENGTH), "codeparade: the radius of the repulsive core: R, one for each colour as A:B, or for each pair as A:B/C:D"),
    Setting::new("max_radius", Pairs(MIN_LENGTH, MAX_LENGTH), "codeparade, hunar: the cutoff distance: R, A:B or A:B/C:D"),
    Setting::new("flat_force", BOOLEAN, "codeparade: the force is constant between the two radii"),
    Setting::new("gravity", Between(-1e6, 1e6), "hunar: the force along y, as a multiple of the strength"),
    Setting::new("wavelength", LENGTH, "wave: the period of the force's sine"),
    Setting::new("phase", Between(-1e6, 1e6), "wave: the phase of that sine, in radians"),
    Setting::new("bond_length", LENGTH, "Bonds form below this length and break above it"),
    Setting::new("bond_pull", NonNegative(MAX_F32), "The pull of a bond, as a multiple of the strength"),
    Setting::new("bond_slack", NonNegative(MAX_SIDE), "Bonds this short do not pull [default: two radii]"),
    Setting::new("mutation_rate", NonNegative(1.0), "ecosystems: the probability that one entry of a daughter's genome changes"),
    Setting::new("lifespan", Count(1, MAX_STEPS), "ecosystems: the mean lifetime, in steps"),
    Setting::new("neutral", BOOLEAN, "ecosystems: mutations are inherited and recorded, but never expressed"),
    Setting::new("living_share", NonNegative(1.0), "ecosystems: the share of particles that start alive").with_role(Role::Start),
    Setting::new("event_interval", Count(1, MAX_STEPS), "ecosystems: the steps between rounds of births and deaths"),
    Setting::new("fertile_neighbours", Count(0, MAX_PARTICLES), "ecosystems: the living neighbours that make a particle fertile"),
    Setting::new("fertile_distance", NonNegative(MAX_LENGTH), "ecosystems: the distance within which those neighbours count"),
    Setting::new("birth_distance", NonNegative(MAX_LENGTH), "ecosystems: food this close to a fertile particle becomes its daughter"),
    Setting::new("watched_share", Positive(1.0), "The share of the run, at its end, that is measured").with_role(Role::Measurement),
    Setting::new("window", Count(10, MAX_STEPS), "Steps in a measuring window, a multiple of 10").with_role(Role::Measurement),
    Setting::new("still_distance", Positive(MAX_F32), "A particle that travels less in a window is still").with_role(Role::Measurement),
    Setting::new("link_distance", Positive(MAX_F32), "Particles this close belong to one cluster").with_role(Role::Measurement),
    Setting::new("kept_share", Positive(1.0), "The share of its members that a glider keeps").with_role(Role::Measurement),
    Setting::new("own_power", NonNegative(MAX_F32), "The share of its speed that a glider keeps when alone").with_role(Role::Measurement),
    Setting::new("neighbour_distance", Positive(MAX_F32), "Particles this close are neighbours").with_role(Role::Measurement),
    Setting::new("aligned_above", Between(-1.0, 1.0), "The alignment above which a particle is chasing").with_role(Role::Measurement),
    Setting::new("settled_share", NonNegative(1.0), "The share of still particles in a settled world").with_role(Role::Measurement),
    Setting::new("min_cluster_size", Count(2, MAX_PARTICLES), "The fewest particles in a cluster whose shape and motion are measured").with_role(Role::Measurement),
];

/// The run-level thresholds of all families. Each is a field of some model's `Thresholds`.
#[rustfmt::skip]
pub(super) const THRESHOLDS: &[&str] = &[
    "boiling_damage", "boiling_unrest", "cell_share", "chain_share", "comet_share", "comet_turnover",
    "crystal_share", "droplet_share", "frozen_activity", "frozen_share", "frozen_speed", "gas_share",
    "glider_weight", "lattice_share", "mixed_share", "pursuit_limit", "pursuit_share", "pushed_limit",
    "ring_damage", "ring_unrest", "short_period", "sliding_unrest", "sorted_share", "swarm_share",
    "turbulent_share", "turbulent_speed", "turbulent_turnover",
];
