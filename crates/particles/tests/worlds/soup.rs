//! Soup worlds against the reference.

use rulespace_particles::{Boundary, Physics, World};

use crate::reference::{compute_distance, create_yashin_law, sum_forces};
use crate::{SOUP_RULE, create_binary_rule, create_conditions};

#[test]
fn each_step_matches_the_reference() {
    let mut type_counts = [0; 2];
    for (count, size, boundary, step_count, stride) in [
        (1, [200.0; 2], Boundary::Torus, 5, 1),
        (6, [200.0; 2], Boundary::Torus, 300, 1),
        (101, [300.0, 210.0], Boundary::Torus, 1100, 3),
        (150, [250.0, 400.0], Boundary::Walls, 300, 1),
        (17_001, [3300.0; 2], Boundary::Torus, 10, 200),
    ] {
        let softening = if boundary == Boundary::Walls { 7.0 } else { 1.0 };
        let physics = Physics { size, boundary, softening, ..Physics::soup() };
        let law = create_yashin_law(&physics, &create_binary_rule(1, 1));
        let mut before = create_conditions(count, 0.0).generate_particles(&physics, 3, 1);
        let mut world = World::soup(&physics, &SOUP_RULE, &before);
        for step in 0..step_count {
            world.advance(1).unwrap();
            let after = world.particles();
            for id in (step % stride..count).step_by(stride) {
                let mut excess = -f64::from(SOUP_RULE[id % 3].threshold);
                for other in (0..count).filter(|&other| other != id) {
                    let distance = compute_distance(&physics, &after[id], &after[other]);
                    if distance < physics.range {
                        let weight = f64::from(SOUP_RULE[other % 3].weight);
                        excess += weight / distance.max(softening).powi(2);
                    }
                }
                let sum = sum_forces(&physics, &law, |_| excess.signum() as f32, &after, id);
                let is_match = sum.matches_step(&physics, &before[id], &after[id]);
                assert!(is_match || excess.abs() < 1e-7, "{count} particles: step {step}, {id}");
                type_counts[usize::from(excess > 0.0)] += 1;
            }
            before = after;
        }
    }
    assert!(type_counts.iter().all(|&count| count > 10_000), "{type_counts:?}");
}
