//! The errors of opening and using a device.

use rulespace_core::Stopped;

/// Why a device cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GpuError {
    /// A result differs from the CPU's.
    #[error("the GPU is not exact: {0}")]
    Inexact(String),
    /// The driver reset or removed the device, or it stopped responding.
    #[error("the GPU device was lost: {0}")]
    DeviceLost(String),
    /// A buffer or pipeline could not be allocated.
    #[error("the GPU is out of memory")]
    OutOfMemory,
    /// The driver rejected a request.
    #[error("the GPU driver reported an error: {0}")]
    Driver(String),
}

impl From<wgpu::Error> for GpuError {
    fn from(error: wgpu::Error) -> Self {
        match error {
            wgpu::Error::OutOfMemory { .. } => Self::OutOfMemory,
            error => Self::Driver(error.to_string()),
        }
    }
}

/// Why no device was opened.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpenError {
    /// No driver offers an adapter.
    #[error("no Vulkan or Metal adapter was found")]
    NoAdapter,
    /// There are only software adapters, and they were not allowed.
    #[error("the only adapter, {0}, is a software adapter")]
    SoftwareOnly(String),
    /// Every adapter was rejected. This is the one that would have been preferred.
    #[error("{adapter}: {cause}")]
    Rejected {
        /// Its name.
        adapter: String,
        /// Why it was rejected.
        cause: GpuError,
    },
}

/// Why a batch was abandoned. Each world is left at some step up to its target, from which any
/// stepper can continue it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StepError {
    /// The stop flag was set.
    #[error(transparent)]
    Stopped(#[from] Stopped),
    /// The device failed. Every later batch on it fails too.
    #[error(transparent)]
    Gpu(#[from] GpuError),
}
