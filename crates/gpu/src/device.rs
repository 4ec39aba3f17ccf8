//! A wgpu device that runs compute pipelines, and returns its errors instead of panicking.

use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

use wgpu::BufferUsages;
use wgpu::wgt::PollType;

use crate::error::GpuError;

/// The wait after which a device counts as lost.
const DISPATCH_TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Device {
    pub handle: wgpu::Device,
    queue: wgpu::Queue,
    /// Binding 0 of every pipeline.
    zero_buffer: wgpu::Buffer,
    /// The first error. No result is trusted after it.
    error: Arc<OnceLock<GpuError>>,
}

/// The buffers of one dispatch at a time, which grow on demand: for each binding, the storage
/// buffer and the one that it is read back through.
#[derive(Default)]
pub(crate) struct Buffers(Vec<[Option<wgpu::Buffer>; 2]>);

/// The contents of a storage buffer, as consecutive parts.
pub(crate) struct Binding<'a> {
    pub parts: Vec<&'a mut [u8]>,
    /// Whether the parts are overwritten by what the shader leaves in the buffer.
    pub is_output: bool,
}

impl Device {
    pub fn new(adapter: &wgpu::Adapter) -> Result<Self, GpuError> {
        let descriptor =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (handle, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| GpuError::Driver(error.to_string()))?;
        let error = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&error), Arc::clone(&error));
        handle.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(GpuError::from(error))));
        handle.set_device_lost_callback(move |reason, message| {
            _ = on_loss.set(GpuError::DeviceLost(format!("{reason:?} {message}").trim().into()));
        });
        let zero_buffer = create_buffer(&handle, 16, BufferUsages::UNIFORM);
        Ok(Self { handle, queue, zero_buffer, error })
    }

    /// Returns the first error, if there has been one.
    pub fn check_health(&self) -> Result<(), GpuError> {
        self.error.get().cloned().map_or(Ok(()), Err)
    }

    /// Makes every later call fail, and returns the first error.
    pub fn record_error(&self, error: GpuError) -> GpuError {
        self.error.get_or_init(|| error).clone()
    }

    pub fn create_pipeline(&self, source: &str) -> Result<wgpu::ComputePipeline, GpuError> {
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let module =
            self.handle.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let pipeline = self.handle.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions::default(),
            cache: None,
        });
        self.check_health().map(|()| pipeline)
    }

    /// Uploads `bindings`, which are numbered from 1, runs one dispatch and waits for its outputs.
    pub fn dispatch(
        &self,
        pipeline: &wgpu::ComputePipeline,
        workgroup_count: usize,
        buffers: &mut Buffers,
        bindings: &mut [Binding<'_>],
    ) -> Result<(), GpuError> {
        buffers.0.resize(bindings.len(), [None, None]);
        let mut resources = vec![self.zero_buffer.as_entire_binding()];
        let mut outputs = Vec::new();
        for (binding, [storage, readback]) in bindings.iter_mut().zip(&mut buffers.0) {
            let size = binding.parts.iter().map(|part| part.len() as u64).sum();
            let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
            let storage = self.reserve_buffer(storage, size, usage);
            self.upload_parts(storage, size, &binding.parts)?;
            resources.push(storage.as_entire_binding());
            if binding.is_output {
                let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
                outputs.push((binding, storage, self.reserve_buffer(readback, size, usage), size));
            }
        }
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let bind_group = self.handle.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &entries,
        });

        let mut encoder = self.handle.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bind_group, &[]);
        pass.dispatch_workgroups(workgroup_count as u32, 1, 1);
        drop(pass);
        for &(_, storage, readback, size) in &outputs {
            encoder.copy_buffer_to_buffer(storage, 0, readback, 0, size);
        }
        let commands = encoder.finish();
        self.check_health()?;
        self.queue.submit([commands]);

        let (sender, receiver) = mpsc::channel();
        for &(_, _, readback, size) in &outputs {
            let sender = sender.clone();
            readback.map_async(wgpu::MapMode::Read, ..size, move |result| _ = sender.send(result));
        }
        for _ in &outputs {
            self.wait_for_mapping(&receiver)?;
        }
        for (binding, _, readback, size) in outputs {
            let view =
                readback.get_mapped_range(..size).map_err(|error| self.record_loss(error))?;
            let mut offset = 0;
            for part in &mut binding.parts {
                part.copy_from_slice(&view[offset..offset + part.len()]);
                offset += part.len();
            }
            drop(view);
            readback.unmap();
        }
        self.check_health()
    }

    fn reserve_buffer<'a>(
        &self,
        buffer: &'a mut Option<wgpu::Buffer>,
        size: u64,
        usage: BufferUsages,
    ) -> &'a wgpu::Buffer {
        buffer.take_if(|buffer| buffer.size() < size);
        buffer.get_or_insert_with(|| create_buffer(&self.handle, size.next_power_of_two(), usage))
    }

    fn upload_parts(
        &self,
        buffer: &wgpu::Buffer,
        size: u64,
        parts: &[&mut [u8]],
    ) -> Result<(), GpuError> {
        let mut view = wgpu::BufferSize::new(size)
            .and_then(|size| self.queue.write_buffer_with(buffer, 0, size))
            .ok_or_else(|| self.record_loss("an upload failed"))?;
        let mut offset = 0;
        for part in parts {
            view.slice(offset..offset + part.len()).copy_from_slice(part);
            offset += part.len();
        }
        Ok(())
    }

    /// Polls through wgpu-core, because `wgpu::Device::poll` panics if the device is lost. It does
    /// not block in the driver, where some spin, and where a later dispatch would delay this one.
    fn wait_for_mapping(
        &self,
        receiver: &mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
    ) -> Result<(), GpuError> {
        const POLL_INTERVAL: Duration = Duration::from_micros(200);
        let start = Instant::now();
        while start.elapsed() < DISPATCH_TIMEOUT {
            let status = self.handle.as_core().map(|device| device.poll(PollType::Poll));
            status.transpose().map_err(|error| self.record_loss(error))?;
            self.check_health()?;
            if let Ok(result) = receiver.recv_timeout(POLL_INTERVAL) {
                return result.map_err(|error| self.record_loss(error));
            }
        }
        Err(self.record_loss(format!("a dispatch did not finish in {DISPATCH_TIMEOUT:?}")))
    }

    fn record_loss(&self, cause: impl ToString) -> GpuError {
        self.record_error(GpuError::DeviceLost(cause.to_string()))
    }
}

fn create_buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    device.create_buffer(&descriptor)
}
