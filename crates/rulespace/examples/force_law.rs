//! Adds a force law from outside the kernel, and runs it.
//!
//! `cargo run --release --example force_law`

use rulespace_particles::simd::*;
use rulespace_particles::{
    Failure, ForceParameters, InitialConditions, PairForce, Pairs, Physics, Weights, World,
};

/// The piecewise linear force of Tom Mohr's Particle Life. With `r = distance / range`:
///
/// ```text
/// 1 − r / β                                 r < β
/// weight · (1 − |2r − 1 − β| / (1 − β))     otherwise
/// ```
struct Tent {
    /// `β`: the radius of the repulsive core, as a fraction of the range.
    core_radius: f32,
}

impl PairForce for Tent {
    // Each vector holds sixteen pairs, so a branch becomes a `select`.
    #[inline(always)]
    fn compute_force<S: Simd>(&self, pairs: Pairs<S>, parameters: &ForceParameters) -> f32x16<S> {
        let (r, beta) = (pairs.distance / parameters.range, self.core_radius);
        let core = 1.0 - r / beta;
        let tent = 1.0 - (r * 2.0 - (1.0 + beta)).abs() / (1.0 - beta);
        r.simd_lt(beta).select(core, pairs.weight * tent)
    }
}

fn main() -> Result<(), Failure> {
    // A size with three entries would make the world three-dimensional.
    let unit_square = Physics::from_size([1.0, 1.0]);
    let physics = Physics { range: 0.1, strength: 4e-5, friction: 0.8, ..unit_square };

    // Each colour is attracted to itself and to the next, and repelled by the previous one.
    let weights = Weights::from_fn(3, |row, column| [-1.0, -0.5, 0.5][(3 + column - row) % 3]);
    let conditions = InitialConditions { particles: 600, ..InitialConditions::default() };
    let particles = conditions.generate_particles(&physics, weights.colours(), 0);
    let mut world = World::with_law(Tent { core_radius: 0.3 }, &physics, &weights, &particles);

    println!("step  mean speed");
    for _ in 0..5 {
        world.advance(200)?;
        let speed_sum: f32 = world.velocities().map(|[vx, vy]| (vx * vx + vy * vy).sqrt()).sum();
        println!("{:4}  {:.6}", world.steps(), speed_sum / particles.len() as f32);
    }
    Ok(())
}
