//! The force laws. Each module has one's formula, integrator, walls, default world and scales.
//!
//! In every formula `w` is the weight in the row of the particle that moves, `d` is the distance,
//! a positive `f` repels, and `F` is the vector sum over the neighbours. Coincident particles exert
//! nothing on each other. The programs that three of the laws come from store `−w`.

pub mod codeparade;
pub mod hunar;
pub mod mohr;
pub mod wave;
pub mod yashin;

use crate::kernel::kernel_law::KernelLaw;
use crate::{Law, LawName, Physics, Weights};

impl LawName {
    /// Returns the law's default world, which holds 200 particles.
    pub fn create_physics<const D: usize>(self) -> Physics<D> {
        match self {
            Self::Yashin => yashin::create_physics(),
            Self::Mohr => mohr::create_physics(),
            Self::CodeParade => codeparade::create_physics(),
            Self::Hunar => hunar::create_physics(),
            Self::Wave => wave::create_physics(),
        }
    }
}

pub(crate) fn create_kernel_law<const D: usize>(
    physics: &Physics<D>,
    weights: &Weights,
) -> KernelLaw<D> {
    match &physics.law {
        Law::Yashin => yashin::create_kernel_law(physics, weights),
        Law::Mohr { core_radius, dt } => {
            mohr::create_kernel_law(physics, weights, core_radius, *dt)
        }
        Law::CodeParade { min_radius, max_radius, flat_force } => {
            codeparade::create_kernel_law(physics, weights, [min_radius, max_radius], *flat_force)
        }
        Law::Hunar { max_radius, gravity } => {
            hunar::create_kernel_law(physics, weights, max_radius, *gravity)
        }
        Law::Wave { wavelength, phase } => {
            wave::create_kernel_law(physics, weights, *wavelength, *phase)
        }
    }
}

/// Returns the distance between neighbours in a cluster, and the acceleration that a weight of 1
/// typically gives there, in length per step².
pub(crate) fn get_contact<const D: usize>(physics: &Physics<D>) -> [f64; 2] {
    match &physics.law {
        Law::Yashin => yashin::get_contact(physics),
        Law::Wave { .. } => wave::get_contact(physics),
        Law::Mohr { core_radius, dt } => mohr::get_contact(physics, core_radius, *dt),
        Law::CodeParade { min_radius, max_radius, .. } => {
            codeparade::get_contact(physics, [min_radius, max_radius])
        }
        Law::Hunar { max_radius, .. } => hunar::get_contact(physics, max_radius),
    }
}
