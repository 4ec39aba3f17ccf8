//! Result directories, tested through the public API with mock models.

mod adaptive;
mod census;
mod certainty;
mod compressed;
mod executors;
mod formats;
mod refusals;
mod resume;
mod shards;
mod support;
mod tables;
mod tags;
