//! Life-like worlds.

mod kernel;
mod layout;
pub mod logic;
mod stencil;

pub use kernel::LifeWorld;
pub use stencil::LifeKernel;
