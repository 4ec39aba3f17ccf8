//! Molecules of worlds, catalogues and folds.

use rulespace_core::{CpuStepper, observe};
use rulespace_math::vector::{norm, subtract};
use rulespace_molecules::{
    Kind, Molecule, Population, PopulationObserver, find_molecules, parse_catalogue,
};
use rulespace_particles::{InitialConditions, Particle, Physics, Scales, World};

use crate::{
    Bonds, create_floating_life, create_probe, create_random_world, create_world, load_creatures,
    run_probe,
};

fn measure_population(world: &mut World, step: u64) -> Population {
    let observer = PopulationObserver::new(Some(create_probe()), step);
    observe(&mut CpuStepper::default(), world, observer).unwrap().unwrap()
}

#[test]
fn a_chain_round_the_torus_is_unwrapped_and_a_ring_is_spanning() {
    let particles: Vec<_> = (0..10)
        .map(|i| Particle { colour: 2, position: [40.0 * f64::from(i), 9.0], velocity: [0.0; 2] })
        .collect();
    let bonds: Bonds = (0..10).map(|i| [i, (i + 1) % 10]).collect();
    let chain =
        find_molecules(&create_world(&Physics::default(), &particles, &bonds[1..])).remove(0);
    assert_eq!(chain.species.as_str(), "m10-cccccccccc");
    assert!((chain.particles[1].position[0] + 360.0).abs() < 1e-6);

    let mut world = create_world(&Physics::default(), &particles, &bonds);
    let ring = find_molecules(&world).remove(0);
    assert_eq!(ring.species.as_str(), "spanning");
    assert_eq!(run_probe(&create_probe(), &ring), None);
    assert_eq!(measure_population(&mut world, 0).glider_share, Some(0.0));
}

#[test]
fn population_of_a_glider_and_two_single_particles() {
    let (_, mut particles, bonds) = load_creatures().remove(1);
    particles.extend([100.0, 300.0].map(|x| Particle { position: [x; 2], ..particles[0] }));
    let actual = measure_population(&mut create_world(&Physics::bonded(), &particles, &bonds), 10);
    assert_eq!((actual.molecule_count, actual.mean_size, actual.species_count), (3, 2.0, 2));
    assert!((actual.diversity - 0.636_514).abs() < 1e-6, "{actual:?}");
    assert_eq!(actual.glider_share, Some(4.0 / 6.0));
}

#[test]
fn glider_share_over_several_batches_equals_that_of_separate_probes() {
    let physics = Physics { size: [3200.0, 2400.0], ..Physics::bonded() };
    let conditions = InitialConditions { particles: 3200, ..InitialConditions::default() };
    let mut world = create_world(&physics, &conditions.generate_particles(&physics, 3, 0), &[]);
    let actual = measure_population(&mut world, 500);
    assert_eq!(world.steps(), 500);

    let (probe, mut molecules) = (create_probe(), find_molecules(&world));
    assert!(molecules.iter().filter(|molecule| molecule.ids.len() > 1).count() > 256);
    molecules.retain(|molecule| run_probe(&probe, molecule).unwrap().kind == Kind::Glider);
    let expected: usize = molecules.iter().map(|molecule| molecule.ids.len()).sum();
    assert!(expected > 0);
    assert_eq!(actual.glider_share, Some(expected as f64 / 3200.0));
}

/// Yashin's program gives 113 molecules per world, of which 11 are `m4-acca`.
#[test]
fn floating_life_statistics_match_yashins_program() {
    let mut molecules = Vec::new();
    for seed in 0..4 {
        let mut world = create_random_world(&[], seed);
        world.advance(10_000).unwrap();
        molecules.extend(find_molecules(&world));
    }
    assert!((100..135).contains(&(molecules.len() / 4)), "{}", molecules.len());
    molecules.retain(|molecule| molecule.species.as_str() == "m4-acca");
    assert!((6..16).contains(&(molecules.len() / 4)), "{}", molecules.len());
}

const CATALOGUE: &str = r#"[{"key": "", "links": [], "nodes": [{"kindIndex": 1, "radius": 1, "x": 0, "y": 0}]},
    {"links": [{"a": 1, "b": 0}], "nodes": [{"kindIndex": 2, "radius": 0.25, "x": 0.25, "y": 0.5},
    {"kindIndex": 0, "radius": 0.25, "x": 0.75, "y": 0.5}]}]"#;

#[test]
fn catalogue_entries_are_parsed_in_order_at_the_length_scale() {
    for length in [1.0, 0.125] {
        let scales = Scales { length, time: 1.0 };
        let parsed = parse_catalogue(CATALOGUE, &create_floating_life(), scales).unwrap();
        assert_eq!([parsed[0].species.as_str(), parsed[1].species.as_str()], ["m1-b", "m2-ac"]);
        assert_eq!(parsed[1].particles[1].position, [5.0 * length, 0.0]);
    }
}

#[test]
fn catalogue_errors_name_the_entry_and_the_value() {
    for (from, to, expected) in [
        (
            r#""kindIndex": 2"#,
            r#""kindIndex": 3"#,
            "entry 2: node 0: expected kindIndex below 3, got 3",
        ),
        (r#""radius": 1"#, r#""radius": 0"#, "entry 1: node 0: expected a positive radius"),
        (r#""x": 0.75"#, r#""x": 1e9"#, "got x = 1000000000.0, y = 0.5, radius = 0.25"),
        (r#""a": 1"#, r#""a": 2"#, "entry 2: bond [2, 0]"),
        (r#"{"a": 1, "b": 0}"#, "", "entry 2: expected 1 connected component, got 2"),
        (r#""links": [],"#, "", "missing field `links` at line 1"),
    ] {
        let result =
            parse_catalogue(&CATALOGUE.replace(from, to), &create_floating_life(), Scales::UNIT);
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_fold_round_trip_preserves_bond_colours_and_lengths() {
    // Each key combines a bond's pair of colours with its length.
    let get_bond_keys = |molecule: &Molecule| {
        let compute_key = |bond: &[u32; 2]| {
            let [a, b] = bond.map(|index| molecule.particles[index as usize]);
            let length = norm(subtract(a.position, b.position));
            1000.0 * f64::from((1 << a.colour) + (1 << b.colour)) + length
        };
        let mut keys: Vec<f64> = molecule.bonds.iter().map(compute_key).collect();
        keys.sort_by(f64::total_cmp);
        keys
    };
    for (_, particles, bonds) in load_creatures() {
        let original =
            find_molecules(&create_world(&Physics::bonded(), &particles, &bonds)).remove(0);
        let fold = original.encode_fold(50.0).unwrap();
        let decoded = Molecule::from_fold(&original.species, &fold, 50.0).unwrap();
        for (expected, actual) in get_bond_keys(&original).iter().zip(get_bond_keys(&decoded)) {
            assert!((expected - actual).abs() < 0.15, "expected {expected}, got {actual}");
        }
        assert_eq!(Molecule::from_fold(&original.species, &format!("{fold}_1"), 50.0), None);
    }
}
