//! A law in the kernel's terms. Its loops are behind pointers, so the engine is compiled once.

use std::array::from_fn;
use std::fmt;
use std::sync::Arc;

use super::force_sum::VelocityUpdate;
use super::integrator::{Integrator, MoveChunk};
use super::tile_force::{ForcePass, TileForce};
use crate::Weights;

pub(crate) type SumChunk<const D: usize> = Arc<dyn Fn(ForcePass<D>) + Send + Sync>;

/// The pair force of a world.
#[derive(Clone)]
pub(crate) struct KernelForce<const D: usize> {
    pub sum_chunk: SumChunk<D>,
    /// The weights as the force takes them.
    pub weights: Weights,
    /// A matrix for each of its coefficients.
    pub coefficients: Vec<Weights>,
    /// Its other numbers, for another device.
    pub constants: Vec<f32>,
}

#[derive(Clone, Debug)]
pub(crate) struct KernelLaw<const D: usize> {
    pub force: KernelForce<D>,
    pub update: VelocityUpdate,
    pub integrator: Integrator<D>,
    pub move_chunk: MoveChunk<D>,
    /// Whether a step applies the forces and then moves, instead of the reverse.
    pub is_force_first: bool,
    /// False if particles typically cross the skin in one step, so that lists serve only once.
    pub has_skin: bool,
}

impl<const D: usize> KernelForce<D> {
    /// `get_pair` gives the weight and the coefficients for a row and a column.
    pub fn new<const N: usize>(
        force: impl TileForce<N> + Send + Sync + 'static,
        constants: &[f32],
        colour_count: usize,
        get_pair: impl Fn(usize, usize) -> (f64, [f64; N]),
    ) -> Self {
        let create_matrix =
            |index: usize| Weights::from_fn(colour_count, |a, b| get_pair(a, b).1[index] as f32);
        let coefficients: Vec<_> = (0..N).map(create_matrix).collect();
        let first = from_fn(|index| coefficients[index].get(0, 0));
        Self {
            sum_chunk: Arc::new(move |pass| pass.run(force, first)),
            weights: Weights::from_fn(colour_count, |a, b| get_pair(a, b).0 as f32),
            coefficients,
            constants: constants.to_vec(),
        }
    }
}

impl<const D: usize> fmt::Debug for KernelForce<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("KernelForce").finish_non_exhaustive()
    }
}
