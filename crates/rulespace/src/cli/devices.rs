//! The `devices` command.

use clap::Args;

use super::terminal::{print_csv, print_message};
use crate::{DeviceInfo, Result, list_devices};

/// List the CPU and the GPUs, and whether each gives exact results
#[derive(Args)]
#[command(after_help = "Examples:
  rulespace devices")]
pub(super) struct Devices;

impl Devices {
    pub fn run(self) -> Result<()> {
        let mut rows = vec![["name", "backend", "kind", "exact"].map(String::from).to_vec()];
        for DeviceInfo { name, backend, kind, rejection } in list_devices() {
            rejection.iter().for_each(|cause| print_message(format_args!("{name}: {cause}")));
            rows.push(vec![name, backend.into(), kind, rejection.is_none().to_string()]);
        }
        Ok(print_csv(&rows)?)
    }
}
