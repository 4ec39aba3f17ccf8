//! Life-like and elementary rules.

mod census;
mod runs;
mod sweeps;
