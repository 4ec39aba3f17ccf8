//! `rulespace._native`: the library in plain Python types. The package around it adds the
//! signatures, documentation and pandas frames that users see.

mod background;
mod columns;
mod devices;
mod ecosystem;
mod errors;
mod find;
mod jobs;
mod options;
mod remote;
mod rules;
mod world;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::io::{self, Write};

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        devices::{check_device_allows_cpu, list_devices},
        ecosystem::{Ecosystem, evolve, join_ancestors},
        find::{RuleIndex, neighbours},
        jobs::{Plan, Results, is_setting_column, merge},
        options::Options,
        remote::Worker,
        rules::{Query, Rule},
        world::{World, identify},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const DEFAULT_LIMIT: usize = rulespace::DEFAULT_LIMIT;

    #[pymodule_export]
    const DEFAULT_DIGITS: usize = rulespace::DEFAULT_DIGITS;

    /// Runs the command, and returns its exit code.
    #[pyfunction]
    fn main(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        let exit_code = py.detach(|| rulespace::cli::main(arguments));
        // Rust's runtime, which flushes at exit, does not run in a Python process.
        let _ = io::stdout().flush();
        exit_code
    }

    #[pyfunction]
    fn get_outcome_colour(outcome: &str) -> Option<String> {
        let [red, green, blue] = rulespace_render::get_outcome_colour(outcome)?;
        Some(format!("#{red:02x}{green:02x}{blue:02x}"))
    }
}
