//! The random initial state of a world.

use std::f64::consts::TAU;

use rulespace_math::random::{Rng, create_generator};

use crate::{Particle, Physics};

/// The parameters of a random initial state.
#[derive(Clone, Debug, PartialEq)]
pub struct InitialConditions {
    /// The particle count.
    pub particles: usize,
    /// The variance of each initial velocity component.
    pub temperature: f64,
    /// The relative amount of each colour; empty for equal shares.
    pub shares: Vec<f64>,
}

impl Default for InitialConditions {
    fn default() -> Self {
        Self { particles: 200, temperature: 0.0, shares: Vec::new() }
    }
}

impl InitialConditions {
    /// Generates uniformly distributed particles. Positions depend only on `seed` and the size.
    pub fn generate_particles<const D: usize>(
        &self,
        physics: &Physics<D>,
        colours: usize,
        seed: u64,
    ) -> Vec<Particle<D>> {
        let mut generator = create_generator(seed);
        let mut draw_uniform = || (f64::from(generator.next_u32()) + 0.5) / 2f64.powi(32);
        let generate_particle = |colour| {
            let position = physics.size.map(|side| side * draw_uniform());
            let mut velocity = [0.0; D];
            for components in velocity.chunks_mut(2) {
                // Box–Muller. It draws at temperature 0 too, so that positions do not change.
                let (radial, angular) = (draw_uniform(), draw_uniform());
                if self.temperature > 0.0 {
                    let speed = (-2.0 * self.temperature * libm::log(radial)).sqrt();
                    let (sine, cosine) = libm::sincos(TAU * angular);
                    let normals = [(speed * cosine) as f32, (speed * sine) as f32];
                    components.copy_from_slice(&normals[..components.len()]);
                }
            }
            Particle { colour, position, velocity }
        };
        let counts = count_colours(self.particles, colours, &self.shares);
        interleave_colours(&counts).map(generate_particle).collect()
    }
}

/// Apportions `particles` among the colours by largest remainder. Empty `shares` are equal.
pub fn count_colours(particles: usize, colours: usize, shares: &[f64]) -> Vec<usize> {
    let equal_shares = vec![1.0; colours];
    let shares = if shares.is_empty() { &equal_shares } else { shares };
    let total: f64 = shares.iter().sum();
    let quotas: Vec<f64> = shares.iter().map(|share| share / total * particles as f64).collect();
    let mut counts: Vec<usize> = quotas.iter().map(|&quota| quota as usize).collect();
    let mut by_remainder: Vec<usize> = (0..shares.len()).collect();
    by_remainder.sort_by(|&a, &b| quotas[b].fract().total_cmp(&quotas[a].fract()));
    for &colour in by_remainder.iter().take(particles - counts.iter().sum::<usize>()) {
        counts[colour] += 1;
    }
    counts
}

/// Yields the colours round-robin until each has its count, so that equal shares give `i mod N`.
fn interleave_colours(counts: &[usize]) -> impl Iterator<Item = u8> {
    (0..counts.iter().copied().max().unwrap_or(0)).flat_map(move |round| {
        (0..).zip(counts).filter(move |&(_, &count)| round < count).map(|(colour, _)| colour)
    })
}
