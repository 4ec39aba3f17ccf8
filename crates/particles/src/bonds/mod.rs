//! Bonded worlds: breaking bonds, their forces, and forming them.
//!
//! A saturated particle, one at its bond limit, takes an extra type whose weights are all +1, so
//! the tiles do not depend on the topology. [`forces`] then corrects the few pairs that are bonded.

mod candidates;
mod forces;
pub(crate) mod rule;
pub(crate) mod topology;

use fearless_simd::dispatch;

use crate::kernel::engine::{Engine, Rebuilds};
use crate::pair_force::KernelConstants;
use crate::{Failure, Physics, Weights, Yashin};
use candidates::BondCandidates;
use forces::BondForces;
use topology::BondTopology;

#[derive(Clone, Debug)]
pub(crate) struct Bonds {
    pub topology: BondTopology,
    forces: BondForces,
    candidates: BondCandidates,
    /// The number of bonds that have formed or broken.
    pub change_count: u64,
}

impl Bonds {
    pub fn new(engine: &Engine, physics: &Physics, topology: BondTopology) -> Self {
        let max_weight = Self::create_type_weights(&topology.rule.weights).get_max_magnitude();
        let constants = KernelConstants::new::<Yashin, 2>(physics, max_weight);
        let forces = BondForces::new(engine, physics, constants, topology.rule.bonding);
        let candidates = BondCandidates::new(topology.atoms.len());
        Self { topology, forces, candidates, change_count: 0 }
    }

    /// Extends the matrix of the colours by the saturated type.
    pub fn create_type_weights(weights: &Weights) -> Weights {
        let last = weights.colours();
        Weights::from_fn(last + 1, |a, b| if a.max(b) == last { 1.0 } else { weights.get(a, b) })
    }

    /// Breaks the bonds that are too long, and applies the forces of the others.
    pub fn apply_bonds(&mut self, engine: &mut Engine, rebuilds: Rebuilds) -> Result<(), Failure> {
        if rebuilds.is_reordered {
            self.topology.reorder_atoms(&engine.slots);
            self.update_slots(engine, 0..engine.slots.len() as u32);
        }
        let old_change_count = self.change_count;
        while let broken = dispatch!(engine.level, simd => self.forces.compute_forces(simd, engine))
            && !broken.is_empty()
        {
            broken.iter().for_each(|&bond| self.topology.remove_bond(bond));
            self.record_changes(engine, &broken);
        }
        self.forces.apply_forces(&mut engine.velocities);

        if !(rebuilds.is_reordered
            || rebuilds.has_new_lists
            || self.change_count > old_change_count)
        {
            return Ok(());
        }
        // Under older lists, each particle may still move by a whole skin before they are rebuilt.
        let margin = if rebuilds.has_new_lists { engine.skin } else { 2.0 * engine.skin };
        let limit = engine.scale.to_padded_squared(self.topology.rule.bonding.length + margin);
        dispatch!(engine.level, simd => self.candidates.rebuild(simd, engine, &self.topology, limit))
    }

    /// Bonds the near pairs, shortest first and then by id, while the limits allow.
    pub fn form_bonds(&mut self, engine: &mut Engine) {
        let limit = self.forces.length_squared;
        let mut near =
            dispatch!(engine.level, simd => self.candidates.find_near(simd, engine, limit));
        near.retain(|&(_, pair)| self.topology.check_bond(pair).is_ok());
        if near.is_empty() {
            return;
        }
        near.sort_unstable_by_key(|&(squared, pair)| {
            let [a, b] = pair.map(|slot| self.topology.atoms[slot as usize].id);
            (squared, a.min(b), a.max(b))
        });
        let pairs = near.into_iter().map(|(_, pair)| pair);
        let formed: Vec<_> =
            pairs.filter(|&pair| self.topology.try_add_bond(pair).is_ok()).collect();
        self.record_changes(engine, &formed);
    }

    fn record_changes(&mut self, engine: &mut Engine, bonds: &[[u32; 2]]) {
        self.change_count += bonds.len() as u64;
        self.update_slots(engine, bonds.as_flattened().iter().copied());
    }

    /// Updates what is derived from the topology, after changes to these `slots`.
    fn update_slots(&mut self, engine: &mut Engine, slots: impl Iterator<Item = u32>) {
        let (topology, saturated_type) = (&self.topology, self.topology.rule.limits.len() as u8);
        for slot in slots.map(|slot| slot as usize) {
            let atom = &topology.atoms[slot];
            let type_id = if topology.is_saturated(atom) { saturated_type } else { atom.colour };
            engine.types.set(slot, type_id);
            self.candidates.masks.set(slot, [topology.get_acceptance_mask(atom), 1 << atom.colour]);
        }
        self.forces.rebuild(topology);
    }
}
