//! The `rulespace` command and library, tested end to end.

mod adaptive_seeds;
mod automata;
mod behaviour_columns;
mod census;
mod compact;
mod devices;
mod ecosystems;
mod executor;
mod explorer;
mod families;
mod find;
mod five_colours;
mod fixtures;
mod input_files;
#[cfg(unix)]
mod interruptions;
mod invalid_input;
mod laws;
mod outcomes;
mod output_files;
mod peer_files;
mod pictures;
mod published;
mod real_rules;
mod reproducible;
mod round_trips;
mod rule_commands;
mod runs;
mod sandbox;
mod scales;
mod search;
mod series;
mod sweeps;
mod worlds;
