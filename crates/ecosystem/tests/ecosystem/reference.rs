//! Motion and births against the chase world and scalar all-pairs references.

use std::collections::HashMap;
use std::iter::zip;

use rulespace_ecosystem::{LifeCycle, Parameters, ParticleState};
use rulespace_math::random::create_generator;
use rulespace_math::vector::norm;
use rulespace_particles::{Boundary, Weights, World};
use rulespace_rules::{ChaseRule, Kind};

use crate::{IMMORTAL, create_ecosystem, create_parameters, reload_ecosystem};

fn disable_events(parameters: &Parameters) -> Parameters {
    let life_cycle =
        LifeCycle { birth_distance: 0.0, lifespan: IMMORTAL, ..parameters.life_cycle.clone() };
    Parameters { life_cycle, ..parameters.clone() }
}

/// A dense, oblong world with many births, deaths and mutants.
fn create_busy_parameters(boundary: Boundary) -> Parameters {
    let life_cycle = LifeCycle { lifespan: 300, mutation_rate: 0.5, ..LifeCycle::default() };
    let mut parameters = create_parameters(300, 0.0, life_cycle);
    (parameters.physics.size, parameters.physics.boundary) = ([330.0, 250.0], boundary);
    parameters
}

#[test]
fn particle_count_is_conserved_at_every_step() {
    let mut ecosystem = create_ecosystem("eco-n3r", &create_busy_parameters(Boundary::Torus), 0);
    for _ in 0..500 {
        ecosystem.advance(1).unwrap();
        let (census, totals) = (ecosystem.take_census(), ecosystem.get_totals());
        let particles = ecosystem.list_particles();
        let living_count = particles.iter().filter(|particle| particle.life.is_some()).count();
        assert_eq!((particles.len(), census.living_count + census.food_count), (300, 300));
        assert_eq!(living_count as u64, 225 + totals.births - totals.deaths);
        assert_eq!(census.genomes.iter().map(|genome| genome.1).sum::<usize>(), living_count);
        assert_eq!(census.founders.iter().sum::<usize>(), living_count);
    }
    assert!(ecosystem.get_totals().births > 200 && ecosystem.get_totals().deaths > 200);
}

#[test]
fn one_genome_without_events_has_the_bits_of_the_chase_world() {
    let generator = &mut create_generator(0);
    let mut rules = Vec::from_iter((1..=8).map(|colours| {
        let kind = [Kind::Binary, Kind::Ternary, Kind::Real][colours % 3];
        (ChaseRule::draw(colours, kind, generator).unwrap(), 60 + colours, 1200)
    }));
    // A weight above 1 sets the repulsion in contact, and 9,000 living particles fill two chunks.
    rules.extend(
        [("n2w-3_0.5_2_-1", 50, 1200), ("n3r105", 12_000, 25)]
            .map(|it| (it.0.parse().unwrap(), it.1, it.2)),
    );
    for (seed, (rule, particle_count, step_count)) in (0..).zip(rules) {
        let side = (1000.0 * particle_count as f64).sqrt();
        let mut parameters =
            disable_events(&create_parameters(particle_count, side, LifeCycle::default()));
        parameters.physics.boundary = [Boundary::Torus, Boundary::Walls][seed as usize % 2];
        parameters.start.temperature = 0.1;
        let mut ecosystem = create_ecosystem(&format!("eco-{rule}"), &parameters, seed);
        let Parameters { physics, start, .. } = &parameters;
        let founder_count = parameters.count_founders();
        let founders = &start.generate_particles(physics, rule.colours(), seed)[..founder_count];
        let mut world = World::new(
            physics,
            &Weights::from_fn(rule.colours(), |a, b| rule.weight(a, b)),
            founders,
        );

        let initial = ecosystem.list_particles();
        ecosystem.advance(step_count).unwrap();
        world.advance(step_count).unwrap();
        let actual = ecosystem.list_particles();
        for (actual, expected) in zip(&actual, world.particles()) {
            assert_eq!(
                (actual.position, actual.velocity),
                (expected.position, expected.velocity),
                "{rule}"
            );
        }
        assert_eq!(actual[founder_count..], initial[founder_count..], "food moved under {rule}");
    }
}

#[test]
fn each_particle_moves_by_its_own_row_or_under_neutral_by_its_founders() {
    for (ancestors, is_neutral) in [("eco-n3r", false), ("eco-n3t", true), ("eco-n7w", false)] {
        let mut parameters = create_busy_parameters(Boundary::Torus);
        (parameters.life_cycle.is_neutral, parameters.physics.max_speed) = (is_neutral, 100.0);
        let mut ecosystem = create_ecosystem(ancestors, &parameters, 1);
        ecosystem.advance(303).unwrap();
        let before = ecosystem.list_particles();
        ecosystem.advance(1).unwrap();
        let after = ecosystem.list_particles();
        let lineages: HashMap<_, _> =
            ecosystem.list_lineages().into_iter().map(|it| (it.id, it)).collect();
        assert!(lineages.values().filter(|it| it.parent.is_some() && it.count > 0).count() > 20);

        for (index, (old, new)) in zip(&before, &after).enumerate() {
            let Some(life) = new.life else { continue };
            let lineage = &lineages[&life.lineage];
            let genome = &lineages[&if is_neutral { lineage.founder } else { lineage.id }].genome;
            let mut expected = old.velocity.map(|component| 0.98 * f64::from(component));
            for (_, other) in after.iter().enumerate().filter(|it| it.0 != index) {
                let Some(other_life) = other.life else { continue };
                let offset = parameters.physics.get_displacement(other.position, new.position);
                let distance = norm(offset);
                let weight = match distance {
                    ..10.0 => 1.0,
                    ..100.0 => genome.weight(life.colour.into(), other_life.colour.into()).into(),
                    _ => 0.0,
                };
                let force = weight / distance.max(1.0).powi(2);
                (0..2).for_each(|axis| expected[axis] += force * offset[axis] / distance);
            }
            let error = norm([0, 1].map(|axis| f64::from(new.velocity[axis]) - expected[axis]));
            assert!(error < 1e-5, "{ancestors}: particle {index} is off by {error}");
        }
    }
}

#[test]
fn births_match_brute_force() {
    let mut birth_count = 0;
    for (seed, boundary) in zip(0..20, [Boundary::Torus, Boundary::Walls].into_iter().cycle()) {
        let mut parameters = create_busy_parameters(boundary);
        parameters.life_cycle.fertile_neighbours = seed as usize % 4;
        let mut ecosystem = create_ecosystem("eco-n3r", &parameters, seed);
        ecosystem.advance(10 * seed + 9).unwrap();
        // The same step without its events shows the positions that the births depend on.
        (parameters.life_cycle.lifespan, parameters.life_cycle.mutation_rate) = (IMMORTAL, 0.0);
        let [before, after] = [&disable_events(&parameters), &parameters].map(|parameters| {
            let mut copy = reload_ecosystem(&ecosystem, "eco-n3r", parameters);
            copy.advance(1).unwrap();
            copy.list_particles()
        });

        let get_distance = |a: &ParticleState, b: &ParticleState| {
            norm(parameters.physics.get_displacement(a.position, b.position))
        };
        let living = Vec::from_iter(before.iter().filter(|particle| particle.life.is_some()));
        let fertile = Vec::from_iter(living.iter().filter(|particle| {
            let count = living.iter().filter(|other| get_distance(particle, other) < 15.0).count();
            count > parameters.life_cycle.fertile_neighbours
        }));
        for (old, new) in zip(&before, &after) {
            let near =
                fertile.iter().filter(|it| old.life.is_none() && get_distance(old, it) < 20.0);
            let Some(mother) =
                near.min_by(|a, b| get_distance(old, a).total_cmp(&get_distance(old, b)))
            else {
                assert_eq!(old, new);
                continue;
            };
            let life = new.life.expect("food near a fertile particle is born");
            assert_eq!(
                (life.lineage, life.birth_step),
                (mother.life.unwrap().lineage, 10 * seed + 10)
            );
            assert_eq!((new.position, new.velocity), (old.position, mother.velocity));
            birth_count += 1;
        }
    }
    assert!(birth_count > 100, "{birth_count}");
}

#[test]
fn founders_have_equal_shares_of_colours_and_ancestors() {
    let ecosystem = create_ecosystem("eco-n3r0+n3r36+n3r0+n3r105", &Parameters::default(), 0);
    let mut counts = [[0; 3]; 4];
    for life in ecosystem.list_particles().iter().filter_map(|particle| particle.life) {
        counts[life.lineage as usize][usize::from(life.colour)] += 1;
    }
    assert_eq!(counts, [[25; 3]; 4]);
    let genomes = ecosystem.take_census().genomes;
    assert_eq!(format!("{genomes:?}"), "[(n3r0, 150), (n3r36, 75), (n3r105, 75)]");
    let expected = -(0.5 * 0.5_f64.ln() + 0.5 * 0.25_f64.ln());
    assert!((ecosystem.take_census().compute_diversity().unwrap() - expected).abs() < 1e-12);
    assert_eq!(
        create_ecosystem("eco-n3r", &Parameters::default(), 0).take_census().founders,
        [3; 100]
    );
}
