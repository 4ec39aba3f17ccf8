//! The devices that can take a sweep's steps.

use std::env;

use rulespace_gpu::{AdapterReport, Gpu};
use strum::VariantNames;

use crate::error::{Error, Result, bail};

/// Where the steps of a sweep are taken. It never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, VariantNames)]
#[strum(serialize_all = "lowercase", parse_err_ty = Error, parse_err_fn = create_parse_error)]
pub enum Device {
    /// An exact hardware GPU if it covers the job and the job is large. Otherwise, or after a fault,
    /// the CPU.
    #[default]
    Auto,
    /// The CPU. No driver is loaded.
    Cpu,
    /// Any exact adapter. It is an error if there is none, if it does not cover the job, or if it fails.
    Gpu,
}

fn create_parse_error(name: &str) -> Error {
    Error::unknown("device", name, Device::VARIANTS.iter().copied())
}

impl Device {
    /// Parses `name`, or without one the environment variable `RULESPACE_DEVICE`, if it is set.
    pub fn from_name_or_env(name: Option<&str>) -> Result<Self> {
        let variable = env::var_os("RULESPACE_DEVICE").filter(|value| !value.is_empty());
        let variable = variable.as_deref().map(|value| value.to_string_lossy());
        name.or(variable.as_deref()).map_or(Ok(Self::Auto), str::parse)
    }

    /// Rejects [`Self::Gpu`] for `work` that runs only on the CPU.
    pub fn check_allows_cpu(self, work: &str) -> Result<()> {
        if self == Self::Gpu {
            bail!("the GPU runs only sweeps of chase rules, not {work}; use --device auto or cpu");
        }
        Ok(())
    }
}

/// The CPU or a graphics adapter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeviceInfo {
    /// `cpu`, or the name that the adapter's driver gives.
    pub name: String,
    /// `cpu`, `vulkan` or `metal`.
    pub backend: &'static str,
    /// `cpu`, `discrete`, `integrated`, `virtual`, `other` or `software`.
    pub kind: String,
    /// Why it failed the self-check, or `None` if it is exact.
    pub rejection: Option<String>,
}

/// Lists the CPU, and then every adapter in order of preference, running the self-check on each.
pub fn list_devices() -> Vec<DeviceInfo> {
    let cpu =
        DeviceInfo { name: "cpu".into(), backend: "cpu", kind: "cpu".into(), rejection: None };
    let describe_adapter = |AdapterReport { info, rejection }| DeviceInfo {
        name: info.name,
        backend: info.backend,
        kind: info.kind.to_string(),
        rejection: rejection.map(|cause| cause.to_string()),
    };
    std::iter::once(cpu).chain(Gpu::list_adapters().into_iter().map(describe_adapter)).collect()
}
