//! Each force law's shader against the CPU.

use rulespace_particles::{Boundary, Law, LawName, PairValues, Particle, Physics, World};

use super::support::{
    assert_exact_on_gpu, compare_with_cpu, create_weights, create_world, get_gpu,
};

const BOUNDARIES: [Boundary; 2] = [Boundary::Torus, Boundary::Walls];

/// Returns unequal values from `low` to `high` for three colours.
fn create_radii(low: f64, high: f64) -> PairValues {
    let rows = [[0.0, 0.7, 0.2], [1.0, 0.4, 0.9], [0.5, 0.1, 0.6]];
    let scale_row = |row: [f64; 3]| row.map(|share| low + share * (high - low)).into();
    PairValues::from_rows(rows.map(scale_row).into()).unwrap()
}

/// Compares small rectangular worlds under `law` and under its defaults, across a checkpoint.
fn check_law(law: Law) {
    let Some(gpu) = get_gpu() else { return };
    let defaults: Physics = law.get_name().create_physics();
    let weights = create_weights(3, &[-1.0, -0.63, -0.21, 0.0, 0.37, 1.0], 1);
    let mut worlds = Vec::new();
    for (law, boundary) in
        [law, defaults.law.clone()].iter().flat_map(|it| BOUNDARIES.map(|b| (it, b)))
    {
        let size = [2.9, 3.4].map(|side| side * defaults.range);
        let physics = Physics { law: law.clone(), size, boundary, ..defaults.clone() };
        let mut particles = create_world(&physics, &weights, 37, 2).particles();
        particles[0].position = particles[1].position;
        let speed = (0.3 * defaults.range / law.get_time_step()) as f32;
        particles.iter_mut().step_by(3).for_each(|particle| particle.velocity = [speed, -speed]);
        let mut world = World::new(&physics, &weights, &particles);
        world.restore(900, None);
        worlds.push(world);

        // A lone particle's velocity decays through the subnormal numbers.
        let position = size.map(|side| side / 2.0);
        let lone = Particle { colour: 0, position, velocity: [1e-36, -1e-30] };
        worlds.push(World::new(&physics, &weights, &[lone]));
    }
    for step_count in [1, 37, 130] {
        assert_exact_on_gpu(gpu, &mut worlds, |_| step_count);
    }
}

#[test]
fn mohr() {
    check_law(Law::Mohr { core_radius: create_radii(0.0, 0.6), dt: 0.07 });
}

#[test]
fn codeparade() {
    let (min_radius, max_radius) = (create_radii(20.0, 5.0), create_radii(15.0, 60.0));
    check_law(Law::CodeParade { min_radius, max_radius, flat_force: true });
}

#[test]
fn hunar() {
    check_law(Law::Hunar { max_radius: create_radii(30.0, 100.0), gravity: -0.3 });
}

#[test]
fn wave() {
    check_law(Law::Wave { wavelength: 17.0, phase: 2.0 });
}

#[test]
fn radii_that_do_not_fit_the_workgroup_are_left_to_the_cpu() {
    let Some(gpu) = get_gpu() else { return };
    let physics = LawName::CodeParade.create_physics();
    let mut worlds = [16, 17].map(|colour_count| {
        create_world(&physics, &create_weights(colour_count, &[-1.0, 1.0], 0), 40, 0)
    });
    let (counts, _) = compare_with_cpu(gpu, &mut worlds, |index| 3 + index as u64);
    assert_eq!((counts.gpu, counts.cpu), (3, 4));
}
