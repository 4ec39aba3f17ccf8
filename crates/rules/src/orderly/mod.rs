//! Orderly generation of canonical matrices.

mod generator;
mod partition;
mod screen;

pub(crate) use generator::OrderlyGenerator;
