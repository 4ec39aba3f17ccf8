//! The bonded family.

use rayon::prelude::*;
use rulespace_core::{CpuStepper, Observer, Simulation, Stopped, observe};
use rulespace_molecules::{Population, PopulationObserver, Probe, create_interactions};
use rulespace_particles::{BondParameters, BondedInteractions, Particle, Physics, World};
use rulespace_render::Palette;
use rulespace_render::atlas::Matrix;
use rulespace_rules::BondedRule;
use rulespace_search::SearchSpace;

use super::bonded_space::create_bonded_space;
use super::family::ParticleFamily;
use super::matrix::{GRAPH_COLUMNS, create_atlas_matrix, describe_matrix, format_graph_cells};
use super::parameters::Parameters;
use super::search_space::create_bonded_search_space;
use super::space::find_share_classes;
use crate::description::{RuleDescription, format_colour, format_matrix, join_words};
use crate::error::{Error, Result, bail};
use crate::family::Family;
use crate::query::Query;
use crate::rule::Rule;
use crate::space::{RuleRow, RuleSpace, RuleTable};

/// A probe's steps grow with the time scale. At this one, a world's probes take minutes.
const MAX_PROBED_TIME_SCALE: f64 = 1000.0;

pub(crate) struct Bonded;

pub(super) fn convert_interactions(
    rule: &BondedRule,
    parameters: &Parameters,
) -> BondedInteractions {
    create_interactions(rule, parameters.bonding.unwrap_or_default())
}

pub(super) fn create_bonded_world(
    rule: &BondedRule,
    parameters: &Parameters,
    particles: &[Particle],
    bonds: &[[u32; 2]],
) -> Result<World> {
    let interactions = convert_interactions(rule, parameters);
    World::bonded(&parameters.physics, &interactions, particles, bonds).map_err(Error::invalid)
}

pub(super) fn create_probe(rule: &BondedRule, parameters: &Parameters) -> Result<Probe> {
    let Parameters { physics, scales, .. } = parameters;
    if scales.time > MAX_PROBED_TIME_SCALE {
        bail!(
            "molecules can be probed in a world up to {MAX_PROBED_TIME_SCALE} times slower than the \
             default one, not {}; raise --strength, --friction or --max-speed",
            scales.time
        );
    }
    Ok(Probe::new(physics, &convert_interactions(rule, parameters), *scales))
}

/// Runs the probes in parallel, since a large world has thousands of molecules.
fn measure_population(
    world: &World,
    probe: Option<Probe>,
    stepper: CpuStepper,
) -> Result<Population> {
    let mut observer = PopulationObserver::new(probe, world.get_step());
    while observer.get_next_sample_step().is_some() {
        let results = (observer.add_snapshot(world).into_par_iter())
            .map_with(stepper, |stepper, mut probe| {
                observe(stepper, &mut probe.state, probe.observer)
            })
            .collect::<Result<_, Stopped>>()?;
        observer.add_probe_results(results);
    }
    Ok(observer.finish())
}

impl ParticleFamily for Bonded {
    type Rule = BondedRule;

    const FAMILY: Family = Family::Bonded;
    const EXTRA_COLUMNS: &[&str] = &[
        "molecule_count",
        "molecule_size",
        "species_count",
        "species_diversity",
        "glider_molecule_share",
    ];

    fn get_defaults() -> Parameters {
        Parameters::new(Physics::bonded(), 800, Some(BondParameters::default()))
    }

    fn convert_rule(rule: &Rule) -> Option<BondedRule> {
        if let Rule::Bonded(rule) = rule { Some(rule.clone()) } else { None }
    }

    fn count_colours(rule: &BondedRule) -> usize {
        rule.colours()
    }

    fn create_world(rule: &BondedRule, parameters: &Parameters, particles: &[Particle]) -> World {
        create_bonded_world(rule, parameters, particles, &[]).expect("no bonds exceed no limit")
    }

    fn measure_extra_columns(
        world: &mut World,
        rule: &BondedRule,
        parameters: &Parameters,
        stepper: &mut CpuStepper,
    ) -> Result<Vec<Option<f64>>> {
        let Population { molecule_count, mean_size, species_count, diversity, glider_share } =
            measure_population(world, create_probe(rule, parameters).ok(), *stepper)?;
        let values = [molecule_count as f64, mean_size, species_count as f64, diversity].map(Some);
        Ok([&values[..], &[glider_share]].concat())
    }

    fn create_space(query: &Query, grid: &[Parameters]) -> Result<Box<dyn RuleSpace>> {
        create_bonded_space(query, grid)
    }

    fn create_search_space(query: &Query, parameters: &Parameters) -> Result<Box<dyn SearchSpace>> {
        create_bonded_search_space(query, parameters)
    }

    fn create_rule_table(grid: &[Parameters]) -> Result<RuleTable> {
        let has_equal_shares = find_share_classes(grid)?.is_empty();
        Ok(RuleTable::new(
            ["matrix", "bond_limits"].into_iter().chain(GRAPH_COLUMNS),
            move |text| {
                let rule: BondedRule = text.parse().map_err(Error::invalid)?;
                let class = rule.find_class().ok().filter(|_| has_equal_shares);
                let limits = rule.limits().iter().map(u8::to_string).collect::<Vec<_>>().join("_");
                Ok(RuleRow {
                    colour_count: rule.colours(),
                    number: None,
                    is_symmetric: rule.matrix().is_symmetric(),
                    class: class.map(|class| (class.canonical.to_string(), class.size)),
                    family_cells: [
                        &[rule.matrix().to_string(), limits],
                        &format_graph_cells(rule.matrix())[..],
                    ]
                    .concat(),
                })
            },
        ))
    }

    fn describe_rule(rule: &BondedRule, palette: Palette) -> RuleDescription {
        let (mut description, colours) = (describe_matrix(rule.matrix(), palette), rule.colours());
        let limits = rule.limits().iter().enumerate();
        description.paragraphs.push(format!(
            "The most bonds from the row's colour to the column's:\n{}\nIn all: {}",
            format_matrix(palette, colours, |row, column| rule.pair_limits()
                [row * colours + column]
                .to_string()),
            join_words(
                limits.map(|(colour, limit)| format!("{} {limit}", format_colour(palette, colour))),
                "and"
            )
        ));
        description.with_identity((rule, rule.find_name()), rule.find_class(), rule.to_link())
    }

    fn get_matrix(rule: &BondedRule, _: &Parameters) -> Option<Matrix> {
        Some(create_atlas_matrix(rule.matrix(), false))
    }
}
