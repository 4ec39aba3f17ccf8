//! Statistics of a world's molecules.

use std::collections::BTreeMap;

use rulespace_core::{Observer, ProbeRequest, ProbeResult};
use rulespace_particles::World;

use crate::{Kind, Molecule, MoleculeObserver, Probe, find_molecules};

/// The most probes that are requested at once, which bounds their memory.
const MAX_BATCH_SIZE: usize = 256;

/// What a sweep records of a bonded world. Single particles count as molecules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Population {
    /// The number of molecules.
    pub molecule_count: usize,
    /// The mean number of particles in a molecule.
    pub mean_size: f64,
    /// The number of species. `huge` and `spanning` count as one each.
    pub species_count: usize,
    /// The Shannon entropy of the molecules' species, in nats.
    pub diversity: f64,
    /// The share of particles in molecules that the probe classifies as gliders, if they were probed.
    pub glider_share: Option<f64>,
}

/// Measures the [`Population`] at one step, which it requests again for each batch of probes.
#[derive(Clone, Debug)]
pub struct PopulationObserver {
    probe: Option<Probe>,
    step: u64,
    /// Empty until the first snapshot.
    molecules: Vec<Molecule>,
    /// The indices of the molecules that have no probe result yet, descending.
    pending: Vec<usize>,
    gliding_particle_count: usize,
}

impl PopulationObserver {
    /// Creates an observer of the world's state at `step`. Without a `probe` it finds no gliders.
    pub fn new(probe: Option<Probe>, step: u64) -> Self {
        Self { probe, step, molecules: Vec::new(), pending: Vec::new(), gliding_particle_count: 0 }
    }
}

impl Observer<World> for PopulationObserver {
    type Output = Population;
    type Probe = MoleculeObserver;

    fn get_next_sample_step(&self) -> Option<u64> {
        (self.molecules.is_empty() || self.probe.is_some() && !self.pending.is_empty())
            .then_some(self.step)
    }

    fn add_snapshot(&mut self, world: &World) -> Vec<ProbeRequest<World, MoleculeObserver>> {
        if self.molecules.is_empty() {
            self.molecules = find_molecules(world);
            // A single particle cannot glide, and `huge` and `spanning` have no size.
            let needs_probe = |&index: &usize| self.molecules[index].species.get_size() > Some(1);
            self.pending = (0..self.molecules.len()).rev().filter(needs_probe).collect();
        }
        let Some(probe) = &self.probe else { return Vec::new() };
        let batch = self.pending.iter().rev().take(MAX_BATCH_SIZE);
        batch.filter_map(|&index| probe.create_request(&self.molecules[index])).collect()
    }

    fn add_probe_results(&mut self, results: Vec<ProbeResult<World, MoleculeObserver>>) {
        for (result, index) in results.into_iter().zip(std::iter::from_fn(|| self.pending.pop())) {
            if result.is_ok_and(|behaviour| behaviour.kind == Kind::Glider) {
                self.gliding_particle_count += self.molecules[index].ids.len();
            }
        }
    }

    fn finish(self) -> Population {
        let (molecule_count, mut counts, mut particle_count) =
            (self.molecules.len(), BTreeMap::new(), 0.0);
        for molecule in &self.molecules {
            *counts.entry(&molecule.species).or_insert(0.0) += 1.0;
            particle_count += molecule.ids.len() as f64;
        }
        let shares = counts.values().map(|count: &f64| count / molecule_count as f64);
        Population {
            molecule_count,
            mean_size: particle_count / molecule_count as f64,
            species_count: counts.len(),
            diversity: shares.fold(0.0, |sum, share| sum - share * libm::log(share)),
            glider_share: self.probe.map(|_| self.gliding_particle_count as f64 / particle_count),
        }
    }
}
