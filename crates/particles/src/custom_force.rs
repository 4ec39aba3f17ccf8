//! A [`PairForce`] from another crate, behind a pointer.

use std::fmt;
use std::sync::Arc;

use crate::kernel::kernel_law::{KernelLaw, SumChunk};
use crate::laws::yashin::{BoundForce, create_step};
use crate::pair_force::KernelConstants;
use crate::{PairForce, Physics, Weights};

type BindForce<const D: usize> =
    dyn Fn(&Physics<D>, f32) -> (KernelConstants, SumChunk<D>) + Send + Sync;

/// The function that binds the force to a world's parameters and largest weight.
#[derive(Clone)]
pub(crate) struct CustomForce<const D: usize>(Arc<BindForce<D>>);

impl<const D: usize> CustomForce<D> {
    pub fn new<F: PairForce + 'static>(force: F) -> Self {
        let force = Arc::new(force);
        Self(Arc::new(move |physics, max_weight| {
            let (force, constants) =
                (force.clone(), KernelConstants::new::<F, D>(physics, max_weight));
            (constants, Arc::new(move |pass| pass.run(BoundForce(&*force, constants), [])))
        }))
    }

    pub fn create_kernel_law(&self, physics: &Physics<D>, weights: &Weights) -> KernelLaw<D> {
        let (constants, sum_chunk) = (self.0)(physics, weights.get_max_magnitude());
        create_step(physics, weights, constants, sum_chunk)
    }
}

impl<const D: usize> fmt::Debug for CustomForce<D> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("CustomForce")
    }
}
