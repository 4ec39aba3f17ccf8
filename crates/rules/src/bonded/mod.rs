//! Bonded rules: a matrix with limits on bonds.

mod rule;
mod space;
mod text;

pub use rule::BondedRule;
pub use space::BondedSpace;
