//! The automata against reference implementations, published values and Golly.

mod census;
mod files;
mod golly;
mod measurements;
mod rules;
mod stepping;
mod support;
