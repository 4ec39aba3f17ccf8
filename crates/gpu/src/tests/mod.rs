//! These are one test program, so that the shaders are compiled once.

mod equivalence;
mod faults;
mod laws;
mod support;
