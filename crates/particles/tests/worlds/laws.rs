//! The built-in laws against their programs, the reference and their symmetries.

use rulespace_math::random::{Rng, create_generator};
use rulespace_particles::{
    Boundary, Law, LawName, PairValues, Particle, Physics, Scales, Weights, World,
};
use serde_json::Value;

use crate::law_reference::check_law_steps;
use crate::{BOUNDARIES, create_binary_rule, create_conditions};

pub const OTHER_LAWS: [LawName; 4] =
    [LawName::Mohr, LawName::CodeParade, LawName::Hunar, LawName::Wave];

fn parse_particles(state: &Value) -> Vec<Particle> {
    let rows: Vec<(u8, f64, f64, f32, f32)> =
        serde_json::from_value(state["particles"].clone()).unwrap();
    let to_particle =
        |(colour, x, y, vx, vy)| Particle { colour, position: [x, y], velocity: [vx, vy] };
    rows.into_iter().map(to_particle).collect()
}

fn parse_world(start: &Value) -> World {
    let get = |key: &str, default: f64| start[key].as_f64().unwrap_or(default);
    let get_radii = |key: &str| {
        PairValues::from_rows(serde_json::from_value(start[key].clone()).unwrap()).unwrap()
    };
    let defaults = start["law"].as_str().unwrap().parse::<LawName>().unwrap().create_physics::<2>();
    let law = match defaults.law.clone() {
        Law::Mohr { core_radius, dt } => Law::Mohr { core_radius, dt: get("dt", dt) },
        Law::CodeParade { .. } => Law::CodeParade {
            min_radius: get_radii("min_radius"),
            max_radius: get_radii("max_radius"),
            flat_force: start["flat_force"] == true,
        },
        _ => Law::Hunar { max_radius: get_radii("max_radius"), gravity: get("gravity", 0.0) },
    };
    let physics = Physics {
        law,
        size: [get("width", 0.0), get("height", 0.0)],
        boundary: start["boundary"].as_str().unwrap().parse().unwrap(),
        range: get("range", defaults.range),
        strength: get("strength", 1.0),
        friction: get("friction", defaults.friction),
        wall_margin: get("wall_margin", defaults.wall_margin),
        ..defaults
    };
    let (_, entries) = start["rule"].as_str().unwrap().split_once('w').unwrap();
    let entries: Vec<f32> = entries.split('_').map(|entry| entry.parse().unwrap()).collect();
    let colours = entries.len().isqrt();
    let weights = Weights::from_fn(colours, |a, b| entries[a * colours + b]);
    World::new(&physics, &weights, &parse_particles(start))
}

#[test]
fn the_original_programs_give_the_same_particles() {
    let cases: Vec<Value> = serde_json::from_str(include_str!("../data/law-steps.json")).unwrap();
    assert_eq!(cases.len(), 6);
    for case in cases {
        let mut world = parse_world(&case["start"]);
        let tolerance = 2e-4 * world.physics().range;
        for step in [1, 10] {
            world.advance(step - world.steps()).unwrap();
            let expected = parse_particles(&case["after"][step.to_string()]);
            assert_eq!(expected.len(), world.colours().len());
            for (actual, expected) in world.particles().into_iter().zip(expected) {
                let [dx, dy] = world.physics().get_displacement(actual.position, expected.position);
                let [dvx, dvy] = [0, 1].map(|i| (actual.velocity[i] - expected.velocity[i]).into());
                assert!(
                    [dx, dy, dvx, dvy].iter().all(|error| error.abs() < tolerance),
                    "{}, step {step}: expected {expected:?}, got {actual:?}",
                    case["name"]
                );
            }
        }
    }
}

/// Creates a world with random parameters. The seed selects the boundary, the colour count and the
/// form of the radii.
pub fn create_random_world<const D: usize>(
    name: LawName,
    seed: usize,
    particle_count: usize,
) -> (World<D>, Weights) {
    let mut generator = create_generator(seed as u64);
    let mut draw =
        |low: f64, high: f64| low + (high - low) * f64::from(generator.next_u32()) / 4.3e9;
    let colours = [3, 6, 1, 17][seed / 6 % 4];
    let entries: Vec<f32> = (0..colours * colours).map(|_| draw(-1.0, 1.0) as f32).collect();
    let weights = Weights::from_fn(colours, |a, b| entries[a * colours + b]);
    let [row_count, column_count] = [[1, 1], [colours, 1], [colours; 2]][seed % 3];
    let [first, second] = [draw(0.0, 1.0), draw(0.0, 1.0)];
    let mut draw_radii = |low, high| {
        let rows = (0..row_count).map(|_| (0..column_count).map(|_| draw(low, high)).collect());
        PairValues::from_rows(rows.collect()).unwrap()
    };
    let law = match name {
        LawName::Yashin => Law::Yashin,
        LawName::Mohr => Law::Mohr { core_radius: draw_radii(0.1, 0.6), dt: 0.02 + 0.1 * first },
        LawName::CodeParade => Law::CodeParade {
            min_radius: draw_radii(5.0, 20.0),
            max_radius: draw_radii(15.0, 70.0),
            flat_force: first < 0.4,
        },
        LawName::Hunar => Law::Hunar { max_radius: draw_radii(30.0, 90.0), gravity: first - 0.5 },
        LawName::Wave => Law::Wave { wavelength: 30.0 + 60.0 * first, phase: 20.0 * second - 10.0 },
    };
    let defaults = name.create_physics::<D>();
    let range = law.get_range().unwrap_or(defaults.range * draw(0.5, 2.0));
    let scale = (particle_count as f64 / 60.0).max(1.0).powf(1.0 / D as f64);
    let physics = Physics {
        law,
        size: [0; D].map(|_| range * draw(2.0, 3.5) * scale.round()),
        boundary: BOUNDARIES[seed % 2],
        friction: defaults.friction * draw(0.8, 1.0),
        strength: defaults.strength * draw(0.5, 1.5),
        wall_margin: range * draw(0.0, 0.5),
        range,
        ..defaults
    };
    let speed = 0.02 * range / physics.law.get_time_step();
    let conditions = create_conditions(particle_count, speed * speed);
    let mut particles = conditions.generate_particles(&physics, colours, seed as u64);
    particles[0].position = particles[particle_count - 1].position;
    (World::new(&physics, &weights, &particles), weights)
}

fn check_random_worlds<const D: usize>() {
    for name in OTHER_LAWS {
        let check_world = |seed| {
            let (world, weights) = create_random_world::<D>(name, seed, 1 + seed * 17 % 70);
            check_law_steps(world, &weights, 40)
        };
        assert!((0..24).map(check_world).sum::<usize>() > 50_000, "{name}");
    }
}

#[test]
fn random_parameters_in_2d() {
    check_random_worlds::<2>();
}

#[test]
fn random_parameters_in_3d() {
    check_random_worlds::<3>();
}

#[test]
fn a_flat_3d_world_moves_as_the_2d_world_does() {
    for (name, seed) in OTHER_LAWS.into_iter().flat_map(|name| [(name, 0), (name, 5)]) {
        let (mut expected, weights) = create_random_world::<2>(name, seed, 61);
        let [width, height] = expected.physics().size;
        let physics = expected.physics().with_size([width, height, width]);
        let embed = |particle: Particle| {
            let mut particle = particle.to_dimension::<3>();
            particle.position[2] = width / 2.0;
            particle
        };
        let particles: Vec<_> = expected.particles().into_iter().map(embed).collect();
        let mut world = World::new(&physics, &weights, &particles);
        let depth = world.positions()[0][2];
        world.advance(1100).unwrap();
        expected.advance(1100).unwrap();
        let particles = world.particles();
        assert!(particles.iter().all(|it| it.position[2] == depth && it.velocity[2] == 0.0));
        let projected: Vec<Particle> = particles.iter().map(Particle::to_dimension).collect();
        assert!(projected == expected.particles(), "{name}, seed {seed}");
    }
}

fn check_momentum<const D: usize>() {
    for name in OTHER_LAWS.into_iter().chain([LawName::Yashin]) {
        let physics = Physics::<D> { friction: 1.0, max_speed: 1e9, ..name.create_physics() };
        let particles = create_conditions(101, 0.0).generate_particles(&physics, 2, 4);
        let mut world = World::new(&physics, &create_binary_rule(2, 6), &particles);
        world.advance(500).unwrap();
        for axis in 0..D {
            let components = || world.velocities().map(|velocity| f64::from(velocity[axis]));
            let (sum, magnitude): (f64, f64) =
                (components().sum(), components().map(f64::abs).sum());
            assert!(sum.abs() < 2e-6 * magnitude, "{name}: {sum} of {magnitude}");
        }
    }
}

#[test]
fn symmetric_rules_conserve_momentum_without_friction() {
    check_momentum::<2>();
    check_momentum::<3>();
}

#[test]
fn the_largest_radius_is_the_range() {
    let max_radius = PairValues::from_rows(vec![vec![20.0], vec![150.0]]).unwrap();
    let law = Law::Hunar { max_radius, gravity: 0.0 };
    let physics = Physics { law, boundary: Boundary::Walls, ..LawName::Hunar.create_physics() };
    let particles = [(0, 100.0), (1, 240.0)].map(|(colour, x)| Particle {
        colour,
        position: [x, 200.0],
        velocity: [0.0; 2],
    });
    let mut world = World::new(&physics, &create_binary_rule(2, 0), &particles);
    world.advance(1).unwrap();
    assert_eq!(world.physics().range, 150.0);
    let speeds: Vec<_> =
        world.velocities().map(|[vx, _]| f64::from(vx) / physics.strength).collect();
    assert!(speeds[0] == 0.0 && (speeds[1] + 1.0).abs() < 1e-6, "{speeds:?}");
}

#[test]
fn pair_values_take_their_shortest_form() {
    let create =
        |rows: &[&[f64]]| PairValues::from_rows(rows.iter().map(|it| it.to_vec()).collect());
    assert_eq!(create(&[&[2.0, 2.0], &[2.0, 2.0]]), Some(2.0.into()));
    assert_eq!(create(&[&[1.0, 1.0], &[2.0, 2.0]]), create(&[&[1.0], &[2.0]]));
    let matrix = create(&[&[1.0, 3.0], &[2.0, 2.0]]).unwrap();
    assert_eq!([matrix.get(0, 1), matrix.get(1, 0), matrix.get_max()], [3.0, 2.0, 3.0]);
    assert_eq!((matrix.count_colours(), PairValues::from(1.0).count_colours()), (Some(2), None));
    for rows in [&[][..], &[&[1.0, 2.0][..]], &[&[1.0], &[1.0, 2.0]], &[&[]]] {
        assert_eq!(create(rows), None);
    }
}

/// Halving `dt` while keeping the friction per unit of time samples the same motion twice as often.
#[test]
fn scales_follow_the_units_of_a_law() {
    let get_scales = |physics: &Physics| Scales::new(physics, &Physics::default(), 1.0);
    let physics = LawName::Mohr.create_physics();
    let scales = get_scales(&physics);
    let larger = get_scales(&Physics { range: 10.0 * physics.range, ..physics.clone() });
    assert!((larger.length / scales.length - 10.0).abs() < 1e-9 && larger.time == scales.time);
    let law = Law::Mohr { core_radius: 0.3.into(), dt: 0.01 };
    let finer = get_scales(&Physics { law, friction: physics.friction.sqrt(), ..physics });
    assert!(finer.length == scales.length && (1.8..2.3).contains(&(finer.time / scales.time)));
}
