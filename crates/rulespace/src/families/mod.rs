//! The models: one for each family of rules.

pub(crate) mod automata;
pub(crate) mod ecosystem;
pub(crate) mod particles;
