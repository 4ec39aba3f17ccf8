//! Listing and checking devices.

use pyo3::prelude::*;
use rulespace::{Device, DeviceInfo};

use crate::errors::OrRaise;

/// Returns the name, backend, kind and any cause of rejection of each device.
#[pyfunction]
pub fn list_devices(py: Python<'_>) -> Vec<(String, &'static str, String, Option<String>)> {
    let to_tuple = |DeviceInfo { name, backend, kind, rejection }| (name, backend, kind, rejection);
    py.detach(rulespace::list_devices).into_iter().map(to_tuple).collect()
}

#[pyfunction]
pub fn check_device_allows_cpu(device: Option<&str>, work: &str) -> PyResult<()> {
    Device::from_name_or_env(device).and_then(|device| device.check_allows_cpu(work)).or_raise()
}
