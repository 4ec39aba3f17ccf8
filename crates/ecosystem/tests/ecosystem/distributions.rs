//! Deaths, mutations and drift against their stated distributions.

use std::collections::HashMap;
use std::iter::zip;

use rulespace_ecosystem::{Event, LifeCycle};
use rulespace_rules::Kind;

use crate::{create_ecosystem, create_fast_life_cycle, create_parameters};

/// Checks Pearson's statistic against its 99.9% quantile, in Wilson and Hilferty's approximation.
#[track_caller]
fn assert_fits(counts: &[u64], probabilities: &[f64]) {
    let total = counts.iter().sum::<u64>() as f64;
    assert!(probabilities.iter().all(|probability| total * probability > 5.0), "{counts:?}");
    let terms = zip(counts, probabilities)
        .map(|(&count, p)| (count as f64 - total * p).powi(2) / (total * p));
    let (statistic, degrees) = (terms.sum::<f64>(), counts.len() as f64 - 1.0);
    let variance = 2.0 / (9.0 * degrees);
    let limit = degrees * (1.0 - variance + 3.09 * variance.sqrt()).powi(3);
    assert!(statistic < limit, "chi-squared is {statistic}, over {limit}, for {counts:?}");
}

#[track_caller]
fn assert_uniform(counts: &[u64]) {
    assert_fits(counts, &vec![1.0 / counts.len() as f64; counts.len()]);
}

#[test]
fn lifetimes_are_geometric_with_the_lifespan_as_their_mean() {
    let mut ecosystem = create_ecosystem(
        "eco-n3r105",
        &create_parameters(60, 250.0, create_fast_life_cycle(0.0)),
        0,
    );
    let mut counts = [0; 30];
    let mut add_death = |event: Event| {
        if let Event::Death { lifetime } = event {
            assert!(lifetime >= 10 && lifetime.is_multiple_of(10));
            counts[(lifetime as usize / 10 - 1).min(29)] += 1;
        }
    };
    ecosystem.advance_with(30_000, &mut add_death).unwrap();
    let mut expected = Vec::from_iter((0..29).map(|round| 0.1 * 0.9_f64.powi(round)));
    expected.push(0.9_f64.powi(29));
    assert_fits(&counts, &expected);
    let totals = ecosystem.get_totals();
    assert!(totals.deaths > 15_000);
    assert!((totals.living_steps as f64 / totals.deaths as f64 - 100.0).abs() < 2.5);
}

#[test]
fn the_dead_return_at_rest_and_uniformly_and_extinction_is_final() {
    let life_cycle = LifeCycle { lifespan: 10, birth_distance: 0.0, ..LifeCycle::default() };
    let mut parameters = create_parameters(2000, 0.0, life_cycle);
    parameters.physics.size = [3000.0, 1000.0];
    let mut ecosystem = create_ecosystem("eco-n3r0", &parameters, 0);
    let before = ecosystem.list_particles();
    ecosystem.advance(1_000_000_000_000).unwrap();
    assert_eq!(ecosystem.get_totals().extinction_step, Some(10));
    assert_eq!((ecosystem.get_step(), ecosystem.format_newick()), (1_000_000_000_000, ";".into()));

    let (mut cells, mut shifts) = ([0; 16], [0; 4]);
    for (old, new) in zip(&before[..1500], ecosystem.list_particles()) {
        assert_eq!((new.velocity, new.life), ([0.0; 2], None));
        cells[(new.position[0] / 750.0) as usize * 4 + (new.position[1] / 250.0) as usize] += 1;
        shifts[((new.position[0] - old.position[0]).rem_euclid(3000.0) / 750.0) as usize] += 1;
    }
    assert_uniform(&cells);
    assert_uniform(&shifts);
}

#[test]
fn mutations_change_one_uniform_entry_to_a_uniform_other_value() {
    for ancestors in ["eco-n3r", "eco-n3t", "eco-n3w"] {
        let mut ecosystem = create_ecosystem(
            ancestors,
            &create_parameters(60, 250.0, create_fast_life_cycle(0.3)),
            0,
        );
        let mut genomes: HashMap<_, _> =
            ecosystem.list_lineages().into_iter().map(|it| (it.id, it.genome)).collect();
        let (mut entries, mut values, mut colours) = ([0; 9], [0; 10], [0; 3]);
        let mut add_mutation = |event: Event| {
            let Event::Mutation(mutant) = event else { return };
            let (old, new) = (genomes[&mutant.parent.unwrap()].weights(), mutant.genome.weights());
            let changed = Vec::from_iter((0..9).filter(|&index| old[index] != new[index]));
            let [index] = changed[..] else { panic!("{old:?} became {new:?}") };
            entries[index] += 1;
            let bin = match mutant.genome.kind() {
                Kind::Real => ((new[index] + 1.0) * 5.0).min(9.0),
                _ => (new[index] - old[index]).rem_euclid(3.0) - 1.0,
            };
            values[bin as usize] += 1;
            assert!(genomes.insert(mutant.id, mutant.genome.clone()).is_none());
        };
        for _ in 0..1000 {
            ecosystem.advance_with(10, &mut add_mutation).unwrap();
            let lives = ecosystem.list_particles().into_iter().filter_map(|it| it.life);
            for life in lives.filter(|life| life.birth_step == ecosystem.get_step()) {
                colours[usize::from(life.colour)] += 1;
            }
        }
        let totals = ecosystem.get_totals();
        assert_eq!((entries.iter().sum(), colours.iter().sum()), (totals.mutations, totals.births));
        assert_fits(&[totals.mutations, totals.births - totals.mutations], &[0.3, 0.7]);
        assert_uniform(&entries);
        assert_uniform(&colours);
        // A binary entry has only one other value.
        match ancestors {
            "eco-n3t" => assert_uniform(&values[..2]),
            "eco-n3w" => assert_uniform(&values),
            _ => {}
        }
    }
}

#[test]
fn random_founders_are_uniform() {
    let ecosystem =
        create_ecosystem("eco-n2t", &create_parameters(8000, 5000.0, LifeCycle::default()), 0);
    let counts = Vec::from_iter(ecosystem.take_census().genomes.iter().map(|it| it.1 as u64 / 2));
    assert_eq!(counts.len(), 81);
    assert_uniform(&counts);
}

/// Seven founders in three lineages have the shares 3, 2 and 2.
#[test]
fn a_neutral_marker_fixes_as_often_as_its_starting_share() {
    let mut parameters = create_parameters(14, 200.0, create_fast_life_cycle(0.2));
    (parameters.living_share, parameters.life_cycle.is_neutral) = (0.5, true);
    let mut fixations = [0; 3];
    for seed in 0..1500 {
        let mut ecosystem = create_ecosystem("eco-n1r1+n1r1+n1r1", &parameters, seed);
        assert_eq!(ecosystem.take_census().founders, [3, 2, 2]);
        let winner = loop {
            ecosystem.advance(100).unwrap();
            let counts = ecosystem.take_census().founders;
            if let Some(index) = counts.iter().position(|&count| count == ecosystem.count_living())
            {
                break index;
            }
        };
        fixations[winner] += u64::from(ecosystem.count_living() > 0);
    }
    assert_fits(&fixations, &[3.0 / 7.0, 2.0 / 7.0, 2.0 / 7.0]);
}
