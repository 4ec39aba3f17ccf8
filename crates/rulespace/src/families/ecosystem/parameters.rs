//! The settings of ecosystems.

use rulespace_ecosystem::LifeCycle;
use rulespace_rules::Ancestors;

use crate::error::{Result, bail};
use crate::families::particles;
use crate::family::Family;
use crate::settings::{Resolver, Role};

const DEFAULT_STEPS: u64 = 100_000;

#[derive(Clone, Debug)]
pub(crate) struct Parameters {
    pub world: rulespace_ecosystem::Parameters,
    /// The same world as the other particle families describe it.
    pub particles: particles::Parameters,
    ancestor_count: usize,
}

impl Parameters {
    pub fn resolve(resolver: &mut Resolver, ancestors: Option<&Ancestors>) -> Result<Self> {
        resolver.set_default_steps(DEFAULT_STEPS);
        let defaults = rulespace_ecosystem::Parameters::default();
        let max_weight = ancestors.map_or(1.0, Ancestors::get_max_weight).into();
        let particles = particles::Parameters::new(
            defaults.physics,
            defaults.start.particles,
            None,
        )
        .resolve(Family::Ecosystem, resolver, max_weight)?;
        // Colours are equally likely and motion is not measured, so these are rejected if given.
        resolver.settings.values.retain(|&(name, _)| {
            name == "watched_share" || name != "shares" && !Role::Measurement.includes(name)
        });
        let world = rulespace_ecosystem::Parameters {
            physics: particles.physics.clone(),
            start: particles.start.clone(),
            living_share: resolver.read_number("living_share", defaults.living_share),
            life_cycle: resolve_life_cycle(resolver, defaults.life_cycle, particles.physics.range)?,
        };
        Ok(Self { world, particles, ancestor_count: ancestors.map_or(0, |it| it.rules().len()) })
    }

    /// Rejects a start in which some ancestor would have no particle.
    pub fn check_start(&self) -> Result<()> {
        self.particles.check_start()?;
        let (actual, expected) = (self.world.count_founders(), self.ancestor_count.max(1));
        if actual < expected {
            bail!(
                "living_share {} of {} particles gives {actual} founders, but the ancestors need \
                 {expected}; raise --living-share or --particles",
                self.world.living_share,
                self.world.start.particles
            );
        }
        Ok(())
    }
}

fn resolve_life_cycle(
    resolver: &mut Resolver,
    defaults: LifeCycle,
    range: f64,
) -> Result<LifeCycle> {
    let life_cycle = LifeCycle {
        event_interval: resolver.read_count("event_interval", defaults.event_interval),
        fertile_neighbours: resolver
            .read_count("fertile_neighbours", defaults.fertile_neighbours as u64)
            as usize,
        fertile_distance: resolver.read_number("fertile_distance", defaults.fertile_distance),
        birth_distance: resolver.read_number("birth_distance", defaults.birth_distance),
        mutation_rate: resolver.read_number("mutation_rate", defaults.mutation_rate),
        lifespan: resolver.read_count("lifespan", defaults.lifespan),
        is_neutral: resolver.read_keyword("neutral", "false") == "true",
    };
    let LifeCycle { event_interval, lifespan, fertile_distance, birth_distance, .. } = life_cycle;
    if lifespan < event_interval {
        bail!("lifespan must be at least the event_interval of {event_interval}, not {lifespan}");
    }
    for (name, distance) in
        [("fertile_distance", fertile_distance), ("birth_distance", birth_distance)]
    {
        if distance > range {
            bail!("{name} must be at most the range of {range}, not {distance}");
        }
    }
    Ok(life_cycle)
}
