//! The settings of particle worlds.

use std::f64::consts::{LN_2, PI};

use rulespace_analysis::MeasurementParameters;
use rulespace_particles::{
    BondParameters, Boundary, ByDimension, InitialConditions, Law, LawName, MAX_PAIRS, Physics,
    Scales, count_colours,
};

use super::law_settings::{
    check_law_settings, get_law_name, get_measurement_defaults, read_law_number, resolve_law,
};
use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::settings::{MAX_SIDE, Options, Resolver, Value, to_flag};

/// Positions have 32 bits, so this leaves about a thousand distinct ones within `range`.
const MAX_SIDE_IN_RANGES: f64 = 1e6;

#[derive(Clone, Debug)]
pub(crate) struct Parameters {
    pub step_count: u64,
    /// In a 3-D world, its size is that of the first two axes.
    pub physics: Physics,
    /// The size along z, in a 3-D world.
    pub depth: Option<f64>,
    pub start: InitialConditions,
    /// Only bonded worlds have these.
    pub bonding: Option<BondParameters>,
    /// The largest magnitude among the rule's weights.
    pub max_weight: f64,
    pub scales: Scales,
    pub measurement: MeasurementParameters,
}

impl Parameters {
    /// Returns the defaults of a family.
    pub fn new(physics: Physics, particle_count: usize, bonding: Option<BondParameters>) -> Self {
        let start = InitialConditions { particles: particle_count, ..InitialConditions::default() };
        let (scales, measurement) = (Scales::UNIT, MeasurementParameters::new(Scales::UNIT));
        Self {
            step_count: 0,
            physics,
            depth: None,
            start,
            bonding,
            max_weight: 1.0,
            scales,
            measurement,
        }
    }

    /// Returns these defaults, or those of the law and the dimension that `options` name.
    pub fn select_defaults(&self, family: Family, options: &Options) -> Result<Self> {
        let law = get_law_name(options).unwrap_or(LawName::Yashin);
        let has_depth = match (options.values.get("dimensions"), options.values.get("size")) {
            (Some(Value::Count(2)), Some(size @ Value::Volume(_))) => {
                bail!("size {size} has a depth, but dimensions is 2")
            }
            (Some(Value::Count(3)), _) | (_, Some(Value::Volume(_))) => true,
            _ => false,
        };
        if family != Family::Chase && law != LawName::Yashin {
            bail!("{family} rules have only the yashin law, not {law}");
        } else if family != Family::Chase && has_depth {
            bail!("{family} rules have only 2 dimensions, not 3");
        }
        check_law_settings(law, options)?;
        Ok(if has_depth {
            let physics = law.create_physics::<3>();
            let [width, height, depth] = physics.size;
            Self { physics: physics.with_size([width, height]), depth: Some(depth), ..self.clone() }
        } else if family == Family::Chase {
            Self { physics: law.create_physics(), ..self.clone() }
        } else {
            self.clone()
        })
    }

    /// Returns these defaults of `family`, overridden by the resolver's options.
    pub fn resolve(
        &self,
        family: Family,
        resolver: &mut Resolver,
        max_weight: f64,
    ) -> Result<Self> {
        let defaults = self.select_defaults(family, resolver.options)?;
        let [law, default_law] =
            [&defaults, self].map(|it| Value::Keyword(it.physics.law.get_name().into()));
        resolver.record_unless_default("law", law, &default_law);
        let dimension_count = Value::Count(defaults.get_sides().len() as u64);
        resolver.record_unless_default("dimensions", dimension_count, &Value::Count(2));
        let start = InitialConditions {
            particles: resolver.read_count("particles", self.start.particles as u64) as usize,
            temperature: resolver.read_number("temperature", self.start.temperature),
            shares: resolver.read_shares("shares", Vec::new()),
        };
        let (mut physics, depth) =
            defaults.resolve_physics(resolver, start.particles, max_weight)?;
        let bonding = self.bonding.map(|defaults| BondParameters {
            length: resolver.read_number("bond_length", defaults.length),
            pull: resolver.read_number("bond_pull", defaults.pull),
            slack: Some(resolver.read_number("bond_slack", 2.0 * physics.radius)),
        });
        let scales = Scales::new(&physics, &self.physics, max_weight);
        if !matches!(physics.law, Law::Yashin | Law::Wave { .. }) {
            // These laws have no `radius`, so it only sizes the discs in pictures.
            physics.radius = defaults.physics.radius * (physics.range / defaults.physics.range);
        }
        let defaults = get_measurement_defaults(&physics.law, scales);
        let measurement = MeasurementParameters {
            watched_share: resolver.read_number("watched_share", defaults.watched_share),
            window: resolver.read_count("window", defaults.window),
            still_distance: resolver.read_number("still_distance", defaults.still_distance),
            link_distance: resolver.read_number("link_distance", defaults.link_distance),
            kept_share: resolver.read_number("kept_share", defaults.kept_share),
            own_power: resolver.read_number("own_power", defaults.own_power),
            neighbour_distance: resolver
                .read_number("neighbour_distance", defaults.neighbour_distance),
            aligned_above: resolver.read_number("aligned_above", defaults.aligned_above),
            settled_share: resolver.read_number("settled_share", defaults.settled_share),
            min_cluster_size: resolver
                .read_count("min_cluster_size", defaults.min_cluster_size as u64)
                as usize,
            scales,
        };
        let step_count = resolver.settings.step_count;
        let parameters =
            Self { step_count, physics, depth, start, bonding, max_weight, scales, measurement };
        parameters.check()?;
        Ok(parameters)
    }

    /// Returns the physics and the depth.
    fn resolve_physics(
        &self,
        resolver: &mut Resolver,
        particle_count: usize,
        max_weight: f64,
    ) -> Result<(Physics, Option<f64>)> {
        let defaults = resolve_law(resolver, self.physics.clone(), max_weight);
        let law = defaults.law.get_name();
        let range = defaults.law.get_range();
        let range = range.unwrap_or_else(|| resolver.read_number("range", defaults.range));
        let sides = self.resolve_sides(resolver, particle_count, range)?;
        let boundary = resolver.read_keyword("boundary", defaults.boundary.into());
        let friction = resolver.read_number("friction", defaults.friction);
        let strength = resolver.read_number("strength", defaults.strength);
        let mut read = |name, default| read_law_number(resolver, law, name, default);
        let physics = Physics {
            size: [sides[0], sides[1]],
            boundary: boundary.parse().unwrap_or(defaults.boundary),
            friction,
            strength,
            range,
            max_speed: read("max_speed", defaults.max_speed),
            radius: read("radius", defaults.radius),
            softening: read("softening", defaults.softening),
            wall_margin: read("wall_margin", defaults.wall_margin),
            wall_push: read("wall_push", defaults.wall_push),
            wall_bounce: read("wall_bounce", defaults.wall_bounce),
            law: defaults.law,
        };
        Ok((physics, sides.get(2).copied()))
    }

    fn resolve_sides(
        &self,
        resolver: &mut Resolver,
        particle_count: usize,
        range: f64,
    ) -> Result<Vec<f64>> {
        let mut derived_sides = self.get_sides();
        if resolver.options.values.contains_key("particles") {
            // The size keeps the default density, down to the smallest that the range allows.
            let ratio = particle_count as f64 / self.start.particles as f64;
            let factor = if self.depth.is_none() { ratio.sqrt() } else { libm::cbrt(ratio) };
            for side in &mut derived_sides {
                *side = (*side * factor).max(2.0 * range).min(MAX_SIDE);
            }
        }
        let sides = match resolver.options.values.get("size") {
            None => derived_sides.clone(),
            Some(Value::Volume(size)) => size.into(),
            Some(Value::Size(size)) if self.depth.is_none() => size.into(),
            Some(&Value::Size([width, height])) if width == height => vec![width; 3],
            Some(size) => bail!("size must be W or WxHxD in 3 dimensions, not {size}"),
        };
        let is_changed = sides != self.get_sides() || sides != derived_sides;
        resolver.record("size", Value::from_sides(&sides), is_changed);
        Ok(sides)
    }

    /// Returns the length of each axis.
    pub fn get_sides(&self) -> Vec<f64> {
        self.physics.size.into_iter().chain(self.depth).collect()
    }

    /// Returns the physics in the world's own dimension.
    pub fn get_physics(&self) -> ByDimension<Physics, Physics<3>> {
        let [width, height] = self.physics.size;
        match self.depth {
            None => ByDimension::Two(self.physics.clone()),
            Some(depth) => ByDimension::Three(self.physics.with_size([width, height, depth])),
        }
    }

    fn check(&self) -> Result<()> {
        let Physics { range, boundary, wall_margin, .. } = self.physics;
        let sides = self.get_sides();
        let size = format_sides(&sides);
        let [min_side, max_side] =
            [f64::min, f64::max].map(|select| sides.iter().copied().fold(sides[0], select));
        let MeasurementParameters { window, neighbour_distance, link_distance, .. } =
            self.measurement;
        let name = if self.physics.law.get_range().is_some() { "max_radius" } else { "range" };
        if boundary == Boundary::Torus && min_side < 2.0 * range {
            bail!(
                "a torus of {size} is narrower than twice the {name} of {range}; \
                 raise --size, lower --{} or use --boundary walls",
                to_flag(name)
            );
        }
        if max_side > MAX_SIDE_IN_RANGES * range {
            bail!(
                "size must be at most {MAX_SIDE_IN_RANGES} times the {name} of {range}, not {size}"
            );
        }
        let is_clamped = self.physics.law.get_name() == LawName::CodeParade;
        if is_clamped && boundary == Boundary::Walls && min_side <= 2.0 * wall_margin {
            bail!(
                "walls with a wall_margin of {wall_margin} leave no room in {size}; raise --size"
            );
        }
        if let Some(bonding) = &self.bonding {
            bonding.check(&self.physics).map_err(Error::invalid)?;
        }
        if !window.is_multiple_of(10) {
            bail!("window must be a multiple of 10, not {window}");
        }
        let (cutoff, particle_count) =
            (range.max(neighbour_distance).max(link_distance), self.start.particles);
        let ball = PI * cutoff * cutoff * self.depth.map_or(1.0, |_| 4.0 / 3.0 * cutoff);
        let share_in_range = (ball / sides.iter().product::<f64>()).min(1.0);
        let max_pairs = MAX_PAIRS / 4;
        if (particle_count as f64).powi(2) / 2.0 * share_in_range > max_pairs as f64 {
            bail!(
                "{particle_count} particles in {size} put over {max_pairs} pairs in range; raise --size"
            );
        }
        Ok(())
    }

    /// Rejects a temperature or shares that would have little or no effect.
    pub fn check_start(&self) -> Result<()> {
        let InitialConditions { particles, temperature, shares } = &self.start;
        // Initial speeds have a Rayleigh distribution.
        let (median_speed, max_speed) = ((2.0 * LN_2 * temperature).sqrt(), self.physics.max_speed);
        if median_speed > max_speed && self.step_count > 0 {
            bail!(
                "temperature {temperature} gives a median speed of {median_speed:.3}, which max_speed \
                 {max_speed} would cut off in the first step; lower --temperature or raise --max-speed"
            );
        }
        let counts = count_colours(*particles, shares.len().max(1), shares);
        if let Some(colour) =
            (0..shares.len()).find(|&colour| shares[colour] > 0.0 && counts[colour] == 0)
        {
            bail!(
                "shares {} give colour {colour} none of the {particles} particles; raise --particles, \
                 or set its share to 0",
                Value::Shares(shares.clone())
            );
        }
        Ok(())
    }

    /// Rejects shares or radii that are for another number of colours.
    pub fn check_colour_count(&self, colour_count: usize) -> Result<()> {
        let count = self.start.shares.len();
        if count != 0 && count != colour_count {
            bail!("shares has {count} amounts, but the rule has {colour_count} colours");
        }
        for (name, values) in self.physics.law.list_pair_values() {
            if let Some(count) = values.count_colours().filter(|&count| count != colour_count) {
                bail!("{name} is for {count} colours, but the rule has {colour_count}");
            }
        }
        Ok(())
    }

    /// Returns the colours' shares, unless their counts are within one of each other.
    pub fn get_unequal_shares(&self) -> Option<&[f64]> {
        let InitialConditions { particles, shares, .. } = &self.start;
        let counts = count_colours(*particles, shares.len().max(1), shares);
        (counts.iter().max()? - counts.iter().min()? > 1).then_some(shares)
    }
}

/// Returns `WxH` or `WxHxD`, also for equal sides.
pub(super) fn format_sides(sides: &[f64]) -> String {
    sides.iter().map(f64::to_string).collect::<Vec<_>>().join("x")
}
