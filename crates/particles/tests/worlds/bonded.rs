//! Bonded worlds against Yashin's program and the reference.

use rulespace_math::random::{Rng, create_generator};
use rulespace_particles::{
    BondParameters, BondedInteractions, Boundary, Particle, Physics, Weights, World,
};
use serde_json::{Value, from_value};

use crate::reference::{compute_distance, compute_offset, create_yashin_law, sum_forces};
use crate::{BOUNDARIES, create_conditions, create_floating_life};

fn parse_state(state: &Value) -> (Vec<Particle>, Vec<[u32; 2]>) {
    let rows: Vec<(u8, f64, f64, f32, f32)> = from_value(state["particles"].clone()).unwrap();
    let to_particle =
        |(colour, x, y, u, v)| Particle { colour, position: [x, y], velocity: [u, v] };
    (rows.into_iter().map(to_particle).collect(), from_value(state["bonds"].clone()).unwrap())
}

#[test]
fn agrees_with_the_java_program() {
    let cases: Vec<Value> =
        serde_json::from_str(include_str!("../data/bonded-steps.json")).unwrap();
    assert_eq!(cases.len(), 7);
    for case in cases {
        let (particles, bonds) = parse_state(&case["start"]);
        for (steps, expected) in case["after"].as_object().unwrap() {
            let mut world =
                World::bonded(&Physics::bonded(), &create_floating_life(), &particles, &bonds)
                    .unwrap();
            world.advance(steps.parse().unwrap()).unwrap();
            let (particles, bonds) = parse_state(expected);
            assert_eq!(world.bonds(), bonds, "{}", case["name"]);
            for (actual, expected) in world.particles().iter().zip(particles) {
                for axis in 0..2 {
                    assert!((actual.position[axis] - expected.position[axis]).abs() < 1e-3);
                    assert!((actual.velocity[axis] - expected.velocity[axis]).abs() < 1e-3);
                }
            }
        }
    }
}

fn list_partners(particle_count: usize, bonds: &[[u32; 2]]) -> Vec<Vec<usize>> {
    let mut partners = vec![Vec::new(); particle_count];
    for &[a, b] in bonds {
        partners[a as usize].push(b as usize);
        partners[b as usize].push(a as usize);
    }
    partners
}

/// Checks every step's bonds and limits, and the force on every `stride`-th particle.
/// Returns how many bonds broke and how many formed.
fn check_steps(
    mut world: World,
    rule: &BondedInteractions,
    step_count: usize,
    stride: usize,
) -> [usize; 2] {
    let (physics, BondParameters { length, pull, slack }) = (world.physics().clone(), rule.bonding);
    let (slack, mut changes) = (slack.unwrap_or(2.0 * physics.radius), [0; 2]);
    let law = create_yashin_law(&physics, &rule.weights);
    for step in 0..step_count {
        let (before, mut bonds) = (world.particles(), world.bonds());
        world.advance(1).unwrap();
        let after = world.particles();
        let (count, get_colour) = (after.len(), |id: usize| usize::from(after[id].colour));
        let get_distance = |a: usize, b: usize| compute_distance(&physics, &after[a], &after[b]);
        let get_limit = |a: usize| usize::from(rule.limits[get_colour(a)]);
        let count_free_bonds = |partners: &[usize], a: usize, b: usize| {
            let max_count = rule.pair_limits[get_colour(a) * rule.limits.len() + get_colour(b)];
            i32::from(max_count)
                - partners.iter().filter(|&&c| get_colour(c) == get_colour(b)).count() as i32
        };

        changes[0] +=
            bonds.extract_if(.., |&mut [a, b]| get_distance(a as _, b as _) > length).count();
        let mut partners = list_partners(count, &bonds);
        for a in (step % stride..count).step_by(stride) {
            let get_weight = |b: usize| {
                let is_saturated =
                    partners[a].len() == get_limit(a) || partners[b].len() == get_limit(b);
                let is_repelled = is_saturated && !partners[a].contains(&b);
                if is_repelled { 1.0 } else { rule.weights.get(get_colour(a), get_colour(b)) }
            };
            let mut sum = sum_forces(&physics, &law, get_weight, &after, a);
            for &b in &partners[a] {
                let offset = compute_offset(&physics, after[b].position, after[a].position);
                let force = if get_distance(a, b) > slack { pull * physics.strength } else { 0.0 };
                sum.force =
                    [0, 1].map(|axis| sum.force[axis] + force * offset[axis] / get_distance(a, b));
                sum.magnitude_sum += force + physics.strength / get_distance(a, b).powi(2);
                sum.is_near_discontinuity |= (get_distance(a, b) - slack).abs() < 1e-5;
            }
            assert!(sum.matches_step(&physics, &before[a], &after[a]), "step {step}, particle {a}");
        }

        let mut by_x: Vec<usize> = (0..count).collect();
        by_x.sort_by(|&a, &b| after[a].position[0].total_cmp(&after[b].position[0]));
        let mut near = Vec::new();
        for (index, &a) in by_x.iter().enumerate() {
            let is_in_strip = |&&b: &&usize| {
                physics.boundary == Boundary::Torus
                    || after[b].position[0] - after[a].position[0] < length
            };
            let candidates = by_x[index + 1..].iter().take_while(is_in_strip);
            near.extend(
                candidates
                    .map(|&b| (get_distance(a, b), a.min(b), a.max(b)))
                    .filter(|n| n.0 < length),
            );
        }
        near.sort_by(|a, b| a.partial_cmp(b).unwrap());
        for (_, a, b) in near {
            let can_bond = |a: usize, b| {
                partners[a].len() < get_limit(a) && count_free_bonds(&partners[a], a, b) > 0
            };
            if can_bond(a, b) && can_bond(b, a) && !partners[a].contains(&b) {
                partners[a].push(b);
                partners[b].push(a);
                bonds.push([a as u32, b as u32]);
                changes[1] += 1;
            }
        }
        bonds.sort_unstable();
        assert!(world.bonds() == bonds, "step {step}");
        for (a, partners) in list_partners(count, &world.bonds()).iter().enumerate() {
            assert!(
                partners.len() <= get_limit(a)
                    && partners.iter().all(|&b| count_free_bonds(partners, a, b) >= 0)
            );
        }
    }
    assert_eq!(world.bond_changes(), (changes[0] + changes[1]) as u64);
    changes
}

#[test]
fn random_rules_match_the_reference_and_keep_their_limits() {
    let mut generator = create_generator(2);
    let mut draw_below = |bound: u32| generator.next_u32() % bound;
    let mut changes = [0; 2];
    for seed in 0..50 {
        let (colours, max_weight) = (1 + draw_below(5) as usize, if seed < 40 { 1.0 } else { 2.5 });
        let entries: Vec<f32> =
            (0..colours * colours).map(|_| (draw_below(3) as f32 - 1.0) * max_weight).collect();
        let rule = BondedInteractions {
            weights: Weights::from_fn(colours, |a, b| entries[a * colours + b]),
            limits: (0..colours).map(|_| draw_below(4) as u8).collect(),
            pair_limits: (0..colours * colours).map(|_| draw_below(4) as u8).collect(),
            bonding: BondParameters {
                length: [20.0, 50.0, 100.0][draw_below(3) as usize],
                pull: [0.0, 0.002, 0.015][draw_below(3) as usize],
                slack: [None, Some(17.0)][draw_below(2) as usize],
            },
        };
        let physics = Physics {
            size: [0; 2].map(|_| f64::from(200 + draw_below(400))),
            boundary: BOUNDARIES[seed % 2],
            friction: [0.98, 1.0][draw_below(2) as usize],
            max_speed: f64::from(1 + draw_below(4)),
            ..Physics::bonded()
        };
        let conditions = create_conditions(1 + draw_below(120) as usize, 1.0);
        let particles = conditions.generate_particles(&physics, colours, seed as u64);
        let world = World::bonded(&physics, &rule, &particles, &[]).unwrap();
        let [broken, formed] = check_steps(world, &rule, 200, 2);
        changes = [changes[0] + broken, changes[1] + formed];
    }
    assert!(changes[0] > 1000 && changes[1] > changes[0], "{changes:?}");
}

#[test]
fn a_world_of_several_chunks() {
    let physics = Physics { size: [60_000.0, 500.0], ..Physics::bonded() };
    let conditions = create_conditions(17_001, 2.0);
    let world = World::bonded(
        &physics,
        &create_floating_life(),
        &conditions.generate_particles(&physics, 3, 0),
        &[],
    );
    assert!(check_steps(world.unwrap(), &create_floating_life(), 15, 300)[0] > 100);
}

#[test]
fn a_subsystem_keeps_the_bonds_among_its_particles() {
    let particles = create_conditions(6, 0.0).generate_particles(&Physics::bonded(), 3, 0);
    let bonds = [[5, 2], [0, 1], [4, 1], [1, 2]];
    let world =
        World::bonded(&Physics::bonded(), &create_floating_life(), &particles, &bonds).unwrap();
    assert_eq!(world.bonds(), [[0, 1], [1, 2], [1, 4], [2, 5]]);
    let subsystem =
        world.extract_subsystem(world.physics(), &[5, 1, 2], &[5, 1, 2].map(|id| particles[id]));
    assert_eq!(subsystem.bonds(), [[0, 2], [1, 2]]);
}

#[test]
fn invalid_bonds_are_rejected_with_their_cause() {
    let particles = create_conditions(6, 0.0).generate_particles(&Physics::bonded(), 3, 0);
    let get_error = |range, bonds: &[[u32; 2]]| {
        let physics = Physics { range, ..Physics::bonded() };
        World::bonded(&physics, &create_floating_life(), &particles, bonds).unwrap_err().to_string()
    };
    assert_eq!(get_error(40.0, &[]), "the bond length 50 may not exceed the range 40");
    for (bonds, message) in [
        ([[0, 1], [2, 6]], "bond [2, 6] names a missing particle: there are 6, numbered from 0"),
        ([[0, 1], [2, 2]], "bond [2, 2] joins a particle to itself"),
        ([[0, 1], [1, 0]], "bond [1, 0] is listed twice"),
        ([[0, 1], [2, 0]], "bond [2, 0] puts particle 0 over its bond limit of 1"),
        ([[0, 1], [3, 1]], "bond [3, 1] puts particle 1 over its limit of 1 for colour 0"),
    ] {
        assert_eq!(get_error(100.0, &bonds), message);
    }
}
