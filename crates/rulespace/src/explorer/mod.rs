//! The results and the live worlds that `rulespace serve` shows.

mod backend;
mod census;
mod collection;
mod export;
mod fields;
mod replay;
mod run_index;
mod spec;
mod sweep;
mod world;

pub(crate) use backend::create_backend;
