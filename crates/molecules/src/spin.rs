//! The rotation of molecules in their own world, among their neighbours.

use rulespace_core::{NoProbe, Observer, ProbeRequest};
use rulespace_math::vector::{Vector, add, subtract};
use rulespace_particles::{Scales, World};

use crate::rotation::Pose;
use crate::{Molecule, find_molecules};

/// The steps between frames in the default world.
const FRAME_INTERVAL: u64 = 20;
/// Spin is averaged over this many intervals, or over all that a shorter run has.
const MAX_INTERVAL_COUNT: u64 = 25;

/// Finds the molecules at the end of a run, each with its mean spin in unsigned radians per step.
/// The spin is `None` for `huge` and `spanning`, and in a run shorter than one frame interval.
#[derive(Clone, Debug)]
pub struct SpinObserver {
    final_step: u64,
    interval: u64,
    /// Each particle's unwrapped position and velocity in each frame.
    frames: Vec<Vec<(Vector, [f32; 2])>>,
    molecules: Vec<Molecule>,
}

impl SpinObserver {
    /// Creates an observer of a run from step 0 to `final_step`.
    pub fn new(final_step: u64, scales: Scales) -> Self {
        let interval = scales.scale_steps(FRAME_INTERVAL, 1);
        Self { final_step, interval, frames: Vec::new(), molecules: Vec::new() }
    }

    fn compute_spin(&self, molecule: &Molecule) -> Option<f64> {
        let [_, .., last] = &self.frames[..] else { return None };
        molecule.species.get_size()?;
        let ids = molecule.ids.iter().map(|&id| id as usize);
        let poses = self.frames.iter().map(|frame| {
            let positions = (ids.clone().zip(&molecule.particles))
                .map(|(id, particle)| add(particle.position, subtract(frame[id].0, last[id].0)));
            let velocities = ids.clone().map(|id| frame[id].1.map(f64::from));
            Pose::new(positions.collect(), velocities, self.interval)
        });
        let poses: Vec<Pose> = poses.collect();
        let angle: f64 = poses.array_windows().map(|[a, b]| a.compute_rotation_to(b)).sum();
        Some(angle.abs() / ((poses.len() as u64 - 1) * self.interval) as f64)
    }
}

impl Observer<World> for SpinObserver {
    type Output = Vec<(Molecule, Option<f64>)>;
    type Probe = NoProbe;

    fn get_next_sample_step(&self) -> Option<u64> {
        let interval_count = MAX_INTERVAL_COUNT.min(self.final_step / self.interval);
        let remaining = interval_count.checked_sub(self.frames.len() as u64)?;
        Some(self.final_step - remaining * self.interval)
    }

    fn add_snapshot(&mut self, world: &World) -> Vec<ProbeRequest<World, NoProbe>> {
        self.frames.push(world.unwrapped_positions().into_iter().zip(world.velocities()).collect());
        if self.get_next_sample_step().is_none() {
            self.molecules = find_molecules(world);
        }
        Vec::new()
    }

    fn finish(self) -> Self::Output {
        self.molecules
            .iter()
            .map(|molecule| (molecule.clone(), self.compute_spin(molecule)))
            .collect()
    }
}
