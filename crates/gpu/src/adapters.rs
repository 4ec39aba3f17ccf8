//! The adapters that the installed drivers offer.

/// What an adapter runs on, from the most to the least preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum AdapterKind {
    /// A GPU with its own memory.
    Discrete,
    /// A GPU that shares the CPU's memory.
    Integrated,
    /// A virtual machine's view of a GPU.
    Virtual,
    /// The driver does not say.
    Other,
    /// An emulation on the CPU.
    Software,
}

/// The description of an adapter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AdapterInfo {
    /// The name that its driver gives.
    pub name: String,
    /// `vulkan` or `metal`.
    pub backend: &'static str,
    /// What it runs on.
    pub kind: AdapterKind,
}

/// Loads the drivers, and returns their adapters in order of preference.
pub(crate) fn find_adapters() -> Vec<(AdapterInfo, wgpu::Adapter)> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    let found = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let mut adapters: Vec<_> =
        found.into_iter().map(|adapter| (describe_adapter(&adapter), adapter)).collect();
    adapters.sort_by_key(|(info, _)| info.kind);
    adapters
}

fn describe_adapter(adapter: &wgpu::Adapter) -> AdapterInfo {
    let info = adapter.get_info();
    let kind = match info.device_type {
        wgpu::DeviceType::DiscreteGpu => AdapterKind::Discrete,
        wgpu::DeviceType::IntegratedGpu => AdapterKind::Integrated,
        wgpu::DeviceType::VirtualGpu => AdapterKind::Virtual,
        wgpu::DeviceType::Other => AdapterKind::Other,
        wgpu::DeviceType::Cpu => AdapterKind::Software,
    };
    AdapterInfo { name: info.name, backend: info.backend.to_str(), kind }
}
