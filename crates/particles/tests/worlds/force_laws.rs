//! Force laws that are defined outside the crate, against the reference.

use rulespace_particles::simd::*;
use rulespace_particles::{ForceParameters, PairForce, Pairs, Physics, Weights, World, Yashin};

use crate::reference::{check_chase_steps, create_yashin_law};
use crate::{BOUNDARIES, create_conditions};

/// Evaluates the default law in world units, without its optimised path.
struct UnoptimisedYashin;

impl PairForce for UnoptimisedYashin {
    #[inline(always)]
    fn compute_force<S: Simd>(&self, pairs: Pairs<S>, parameters: &ForceParameters) -> f32x16<S> {
        Yashin.compute_force(pairs, parameters)
    }
}

/// A law that is nonlinear in the weight, nonzero at the range and infinite at distance 0.
struct SingularLaw {
    offset: f32,
}

impl PairForce for SingularLaw {
    #[inline(always)]
    fn compute_force<S: Simd>(&self, pairs: Pairs<S>, parameters: &ForceParameters) -> f32x16<S> {
        let Pairs { distance, weight, .. } = pairs;
        let is_coincident = distance.simd_lt(1e-9);
        let force = (weight * weight + self.offset) * parameters.range / distance;
        is_coincident.select(f32x16::splat(distance.simd, f32::INFINITY), force)
    }
}

fn create_weights() -> Weights {
    Weights::from_fn(3, |a, b| a as f32 * 0.7 - b as f32 * 1.3)
}

#[test]
fn the_default_law_in_world_units() {
    for boundary in BOUNDARIES {
        let physics = Physics { boundary, softening: 7.0, ..Physics::from_size([300.0, 230.0]) };
        let (weights, conditions) = (create_weights(), create_conditions(99, 0.5));
        let particles = conditions.generate_particles(&physics, 3, 0);
        let world = World::with_law(UnoptimisedYashin, &physics, &weights, &particles);
        let law = create_yashin_law(&physics, &weights);
        assert!(check_chase_steps(world, law, &weights, 200, 1) > 100_000);
    }
}

#[test]
fn a_singular_law_in_3d_with_coincident_particles() {
    for boundary in BOUNDARIES {
        let physics =
            Physics { boundary, strength: 1e-3, ..Physics::from_size([300.0, 230.0, 250.0]) };
        let mut particles = create_conditions(99, 0.0).generate_particles(&physics, 3, 0);
        particles[1].position = particles[0].position;
        let weights = create_weights();
        let world = World::with_law(SingularLaw { offset: 0.5 }, &physics, &weights, &particles);
        let law = |distance: f64, weight: f64| (weight * weight + 0.5) * 100.0 / distance;
        assert!(check_chase_steps(world, law, &weights, 200, 1) > 100_000);
    }
}
