//! The command line. Data goes to standard output; progress and messages to standard error.

mod arguments;
mod census;
mod command;
mod devices;
mod evolve;
mod find;
mod jobs;
mod rules;
mod run;
mod search;
mod serve;
mod summary;
mod terminal;

pub use command::main;
