//! A change of the length unit.

use rulespace_particles::{InitialConditions, Physics, World};

use crate::{BOUNDARIES, create_binary_rule, create_floating_life};

/// Returns the parameters of a 400 × 300 world with every length multiplied by `scale`.
pub fn scale_physics(scale: f64) -> Physics {
    let base = Physics::from_size([400.0, 300.0]);
    Physics {
        size: base.size.map(|side| side * scale),
        max_speed: base.max_speed * scale,
        strength: base.strength * scale.powi(3),
        range: base.range * scale,
        radius: base.radius * scale,
        softening: base.softening * scale,
        wall_margin: base.wall_margin * scale,
        // It is a multiple of `strength`.
        wall_push: base.wall_push / scale.powi(2),
        ..base
    }
}

#[test]
fn scaling_lengths_by_a_power_of_two_scales_the_trajectory() {
    for boundary in BOUNDARIES {
        let run = |scale: f64| {
            let physics = Physics { boundary, ..scale_physics(scale) };
            let mut rule = create_floating_life();
            rule.bonding.length *= scale;
            rule.bonding.pull /= scale.powi(2);
            let particles = InitialConditions::default().generate_particles(&physics, 3, 0);
            let worlds = [
                World::new(&physics, &create_binary_rule(3, 105), &particles),
                World::bonded(&physics, &rule, &particles, &[]).unwrap(),
            ];
            worlds.map(|mut world| {
                world.advance(1200).unwrap();
                let positions = world.positions().into_iter().flatten();
                (positions.map(|x| x / scale).collect::<Vec<_>>(), world.bonds())
            })
        };
        let expected = run(1.0);
        for exponent in [-26, -9, 1, 10] {
            assert!(run(2f64.powi(exponent)) == expected, "{boundary}, scale 2^{exponent}");
        }
    }
}
