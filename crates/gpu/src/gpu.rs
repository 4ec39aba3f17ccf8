//! A device that has passed the self-check.

use std::sync::OnceLock;

use rulespace_particles::{Boundary, InitialConditions, LawName, Physics, Weights, World};
use strum::VariantArray;

use crate::adapters::{AdapterInfo, AdapterKind, find_adapters};
use crate::arithmetic_check::select_rounding;
use crate::device::Device;
use crate::error::{GpuError, OpenError};
use crate::queue::{Job, JobQueue};
use crate::records::{MAX_PARTICLE_COUNT, Records, STATUS_ADVANCED};
use crate::shaders::{Rounding, create_step_source};

/// The workgroup sizes. A world runs in the smallest that has a slot for each particle.
pub(crate) const SLOT_COUNTS: [usize; 3] = [256, 512, MAX_PARTICLE_COUNT];

/// There is a pipeline for each law and workgroup size.
pub(crate) const PIPELINE_COUNT: usize = LawName::VARIANTS.len() * SLOT_COUNTS.len();

/// Returns the index of the pipeline for a world of at most [`MAX_PARTICLE_COUNT`] particles.
pub(crate) fn find_pipeline(world: &World) -> usize {
    let size_index = SLOT_COUNTS.partition_point(|&count| count < world.colours().len());
    world.physics().law.get_name() as usize * SLOT_COUNTS.len() + size_index
}

/// An adapter, and the result of its self-check.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AdapterReport {
    /// The adapter.
    pub info: AdapterInfo,
    /// Why it is not usable, or `None` if it is exact.
    pub rejection: Option<GpuError>,
}

/// An exact device, which the [`GpuStepper`](crate::GpuStepper)s of any number of threads share.
pub struct Gpu {
    info: AdapterInfo,
    pub(crate) device: Device,
    pub(crate) queue: JobQueue,
    rounding: Rounding,
    /// Each is compiled and checked when it is first needed.
    pub(crate) pipelines: [OnceLock<Result<wgpu::ComputePipeline, GpuError>>; PIPELINE_COUNT],
}

impl Gpu {
    /// Opens the most preferred adapter that passes the self-check.
    pub fn open(allow_software: bool) -> Result<Self, OpenError> {
        let mut first_error = None;
        for (info, adapter) in find_adapters() {
            let name = info.name.clone();
            let result = if allow_software || info.kind != AdapterKind::Software {
                Self::new(info, &adapter)
                    .map_err(|cause| OpenError::Rejected { adapter: name, cause })
            } else {
                Err(OpenError::SoftwareOnly(name))
            };
            match result {
                Ok(gpu) => return Ok(gpu),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error.unwrap_or(OpenError::NoAdapter))
    }

    /// Runs the self-check on every adapter, and lists them in order of preference.
    pub fn list_adapters() -> Vec<AdapterReport> {
        let check_adapter = |(info, adapter): (AdapterInfo, _)| {
            let rejection = Self::new(info.clone(), &adapter).err();
            AdapterReport { info, rejection }
        };
        find_adapters().into_iter().map(check_adapter).collect()
    }

    /// Returns the description of the adapter.
    pub fn info(&self) -> &AdapterInfo {
        &self.info
    }

    /// Returns the first fault, if there has been one. No later result can be trusted.
    pub fn check_health(&self) -> Result<(), GpuError> {
        self.device.check_health()
    }

    /// Makes every later batch fail, as a fault does.
    pub fn disable(&self, cause: GpuError) {
        self.device.record_error(cause);
    }

    /// Returns the most particles in a world that this device advances.
    pub fn get_max_particle_count(&self) -> usize {
        let limits = self.device.handle.limits();
        let max_size =
            limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x);
        // The shader takes 16 bytes a slot, and under 5 KiB besides.
        let max_slots = limits.max_compute_workgroup_storage_size.saturating_sub(5 << 10) / 16;
        let is_supported = |&slot_count: &usize| slot_count <= max_size.min(max_slots) as usize;
        SLOT_COUNTS.into_iter().rfind(is_supported).unwrap_or(0)
    }

    fn new(info: AdapterInfo, adapter: &wgpu::Adapter) -> Result<Self, GpuError> {
        let device = Device::new(adapter)?;
        let rounding = select_rounding(&device)?;
        let (queue, pipelines) = (JobQueue::new(), Default::default());
        let gpu = Self { info, device, queue, rounding, pipelines };
        gpu.get_pipeline(0).map(|_| gpu)
    }

    /// Returns the pipeline at an `index` from [`find_pipeline`].
    pub(crate) fn get_pipeline(&self, index: usize) -> Result<wgpu::ComputePipeline, GpuError> {
        let create_pipeline = || {
            let law = LawName::VARIANTS[index / SLOT_COUNTS.len()];
            let slot_count = SLOT_COUNTS[index % SLOT_COUNTS.len()];
            let source = create_step_source(self.rounding, law, slot_count);
            let pipeline = self.device.create_pipeline(&source)?;
            self.check_pipeline(&pipeline, law, slot_count - 1).map(|()| pipeline)
        };
        let result = self.pipelines[index].get_or_init(create_pipeline).clone();
        result.map_err(|error| self.device.record_error(error))
    }

    /// Compares a short run of a hot rectangular world with the CPU's, for each boundary.
    fn check_pipeline(
        &self,
        pipeline: &wgpu::ComputePipeline,
        law: LawName,
        particle_count: usize,
    ) -> Result<(), GpuError> {
        const STEP_COUNT: u32 = 24;
        let defaults: Physics = law.create_physics();
        let unit = defaults.range / 100.0;
        let size = [1.3, 1.9].map(|side| side * particle_count as f64 * unit);
        let temperature = (2.0 * unit / defaults.law.get_time_step()).powi(2);
        let weights = Weights::from_fn(3, |row, column| 0.37 * row as f32 - 0.61 * column as f32);
        let start =
            InitialConditions { particles: particle_count, temperature, shares: Vec::new() };
        let mut records = Records::default();
        let mut worlds = [Boundary::Torus, Boundary::Walls].map(|boundary| {
            let physics = Physics { size, boundary, max_speed: 2.7, ..defaults.clone() };
            let world = World::new(&physics, &weights, &start.generate_particles(&physics, 3, 0));
            assert!(records.add_world(&world, STEP_COUNT), "the shader covers these settings");
            world
        });
        let job = Job { pipeline: pipeline.clone(), records, time_share: 0.0 };
        let records = self.queue.run_job(&self.device, job, || Ok::<(), GpuError>(()))?;
        let mut worlds = worlds.iter_mut().enumerate();
        worlds.try_for_each(|(index, world)| verify_record(&records, index, world))
    }
}

/// Advances `world` on the CPU as the GPU advanced its record at `index`, and compares the two.
pub(crate) fn verify_record(
    records: &Records,
    index: usize,
    world: &mut World,
) -> Result<(), GpuError> {
    let record = &records.worlds[index];
    let difference = match world.advance(record.step_count.into()) {
        Ok(()) if record.status == STATUS_ADVANCED => records.find_difference(index, world),
        result => Some(format!("expected {result:?}, got status {}", record.status)),
    };
    let step = world.steps();
    difference.map_or(Ok(()), |text| Err(GpuError::Inexact(format!("step {step}, {text}"))))
}
