//! A force law as the kernel evaluates it, and the choice of its loop for a chunk.

use fearless_simd::{Fallback, Level, dispatch, f32x16, prelude::*};

use super::force_sum::{Chunk, VelocityUpdate};
use super::layout::Group;
use super::particle_types::{ParticleTypes, TileValues, WeightLookup};
use super::tile::Coordinates;

/// Sixteen ordered pairs. Lengths are in kernel units.
#[derive(Clone, Copy)]
pub(crate) struct TilePairs<S: Simd, const N: usize> {
    pub squared: f32x16<S>,
    pub distance: f32x16<S>,
    pub weight: f32x16<S>,
    /// What else the force depends on that may differ between pairs of colours.
    pub coefficients: [f32x16<S>; N],
}

/// A force with `N` coefficients for each pair of colours, besides the weight.
pub(crate) trait TileForce<const N: usize>: Copy {
    /// Returns force / distance on the first particle of each pair: positive to repel, zero out of
    /// range, and finite for coincident particles.
    ///
    /// It is inlined for both particles of a pair, so what they share is computed once.
    fn evaluate_pairs<S: Simd>(&self, pairs: TilePairs<S, N>) -> f32x16<S>;
}

/// The force sum of one chunk, to be run with some law.
pub(crate) struct ForcePass<'a, const D: usize> {
    pub level: Level,
    pub chunk: &'a mut Chunk<D>,
    pub coordinates: &'a Coordinates<D>,
    pub types: &'a ParticleTypes,
    pub update: VelocityUpdate,
    pub velocities: &'a mut [Group<f32, D>],
}

type PortableTile<'a> = &'a dyn Fn([usize; 2], [f32x16<Fallback>; 2]) -> [f32x16<Fallback>; 2];

impl<const D: usize> ForcePass<'_, D> {
    /// Sums `force`, with these `coefficients` for every pair unless the types have tables of them.
    pub fn run<const N: usize>(self, force: impl TileForce<N>, coefficients: [f32; N]) {
        match (&self.types.lookup, &self.types.coefficients) {
            (WeightLookup::Packed(weights), _) => self.run_fused(force, weights, &coefficients),
            (WeightLookup::Tables(weights), None) => self.run_fused(force, weights, &coefficients),
            (WeightLookup::Tables(weights), Some(tables)) => {
                if const { N > 0 } {
                    self.run_fused(force, weights, tables);
                }
            }
        }
    }

    /// The same, with a loop of its own also for each instruction set that emulates FMA.
    pub fn run_on_every_level(self, force: impl TileForce<0>) {
        match &self.types.lookup {
            WeightLookup::Packed(weights) => {
                dispatch!(self.level, simd => self.sum_tiles(simd, force, weights, &[]))
            }
            WeightLookup::Tables(weights) => {
                dispatch!(self.level, simd => self.sum_tiles(simd, force, weights, &[]))
            }
        }
    }

    /// Emulated FMA is slow to run and to compile, so processors without the instruction share one
    /// loop between all laws.
    fn run_fused<const N: usize>(
        self,
        force: impl TileForce<N>,
        weights: &impl TileValues<1>,
        coefficients: &impl TileValues<N>,
    ) {
        macro_rules! sum_tiles {
            ($simd:ident) => {
                $simd.vectorize(
                    #[inline(always)]
                    || self.sum_tiles($simd, force, weights, coefficients),
                )
            };
        }
        match self.level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx512(simd) => sum_tiles!(simd),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Level::Avx2(simd) => sum_tiles!(simd),
            #[cfg(target_arch = "aarch64")]
            Level::Neon(simd) => sum_tiles!(simd),
            _ => {
                let ids = &self.types.ids;
                self.sum_portable_tiles(&|[group, neighbour], distances| {
                    let values = (weights, coefficients);
                    load_row(Fallback::new(), force, values, ids[group])(neighbour, distances)
                });
            }
        }
    }

    #[inline(always)]
    fn sum_tiles<S: Simd, const N: usize>(
        self,
        simd: S,
        force: impl TileForce<N>,
        weights: &impl TileValues<1>,
        coefficients: &impl TileValues<N>,
    ) {
        let ids = &self.types.ids[..];
        self.chunk.apply_forces(
            simd,
            #[inline(always)]
            |group| load_row(simd, force, (weights, coefficients), ids[group]),
            self.coordinates,
            self.update,
            self.velocities,
        );
    }

    #[inline(never)]
    fn sum_portable_tiles(self, evaluate: PortableTile) {
        let Self { chunk, coordinates, update, velocities, .. } = self;
        let load_row = |group| move |neighbour, distances| evaluate([group, neighbour], distances);
        chunk.apply_forces(Fallback::new(), load_row, coordinates, update, velocities);
    }
}

/// Returns a function from a neighbour group and the tile's squared distances and distances to
/// force / distance on a group with these `types`, and on the neighbour.
#[inline(always)]
fn load_row<S: Simd, const N: usize>(
    simd: S,
    force: impl TileForce<N>,
    (weights, coefficients): (&impl TileValues<1>, &impl TileValues<N>),
    types: [u8; 4],
) -> impl Fn(usize, [f32x16<S>; 2]) -> [f32x16<S>; 2] {
    let get_weights = weights.load_row(simd, types);
    let get_coefficients = coefficients.load_row(simd, types);
    #[inline(always)]
    move |neighbour, [squared, distance]| {
        let ([[weight], [other_weight]], [coefficients, others]) =
            (get_weights(neighbour), get_coefficients(neighbour));
        let first = TilePairs { squared, distance, weight, coefficients };
        let second = TilePairs { weight: other_weight, coefficients: others, ..first };
        [force.evaluate_pairs(first), force.evaluate_pairs(second)]
    }
}
