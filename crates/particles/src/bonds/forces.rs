//! The forces along bonds, sixteen bonds at once.

use fearless_simd::{f32x16, prelude::*};

use super::rule::BondParameters;
use super::topology::BondTopology;
use crate::kernel::engine::Engine;
use crate::kernel::layout::{SlotArray, TILE_SIZE};
use crate::kernel::tile::Offsets;
use crate::pair_force::{KernelConstants, MIN_DISTANCE_SQUARED, PairForce};
use crate::simd::find_true_lanes;
use crate::{Physics, Yashin};

/// Up to sixteen bonds. Unused lanes have length zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
struct Batch {
    /// For each end, its true weight where the tiles use +1, and otherwise +1.
    weights: [[f32; TILE_SIZE]; 2],
    differences: [[u32; TILE_SIZE]; 2],
    /// The force on each end, along each axis.
    forces: [[[f32; TILE_SIZE]; 2]; 2],
    bonds: [[u32; 2]; TILE_SIZE],
    bond_count: usize,
}

/// The bonds in slot order, so that their sums depend only on the state and the sort.
#[derive(Clone, Debug)]
pub(super) struct BondForces {
    constants: KernelConstants,
    pub length_squared: f32,
    slack_squared: f32,
    pull: f32,
    batches: Vec<Batch>,
}

impl BondForces {
    pub fn new(
        engine: &Engine,
        physics: &Physics,
        constants: KernelConstants,
        bonding: BondParameters,
    ) -> Self {
        Self {
            constants,
            length_squared: engine.scale.to_squared(bonding.length),
            slack_squared: engine.scale.to_squared(bonding.slack.unwrap_or(2.0 * physics.radius)),
            pull: (bonding.pull * physics.strength) as f32,
            batches: Vec::new(),
        }
    }

    pub fn rebuild(&mut self, topology: &BondTopology) {
        let weight_divisor = self.constants.weight_divisor;
        self.batches.clear();
        let mut count = 0;
        for (slot, first) in (0..).zip(&topology.atoms) {
            for &partner in first.get_partners().iter().filter(|&&partner| partner > slot) {
                let (second, lane) = (&topology.atoms[partner as usize], count % TILE_SIZE);
                if lane == 0 {
                    self.batches.push(Batch::default());
                }
                let (batch, matrix) =
                    (&mut self.batches[count / TILE_SIZE], &topology.rule.weights);
                let [a, b] = [first.colour, second.colour].map(usize::from);
                let weights = [matrix.get(a, b), matrix.get(b, a)];
                let is_saturated = topology.is_saturated(first) | topology.is_saturated(second);
                [batch.weights[0][lane], batch.weights[1][lane]] =
                    if is_saturated { weights } else { [1.0; 2] }.map(|w| w / weight_divisor);
                batch.bonds[lane] = [slot, partner];
                batch.bond_count += 1;
                count += 1;
            }
        }
    }

    /// Computes the forces on the ends of the bonds, and returns the bonds that are too long.
    #[inline(always)]
    pub fn compute_forces<S: Simd>(&mut self, simd: S, engine: &Engine) -> Vec<[u32; 2]> {
        // A separate loop lets these scalar stores retire before the vector loads.
        for Batch { bonds, bond_count, differences, .. } in &mut self.batches {
            engine.coordinates.gather_differences(&bonds[..*bond_count], differences);
        }
        let (constants, mut overstretched) = (self.constants, Vec::new());
        let (zero, bias) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, MIN_DISTANCE_SQUARED));
        // The weight +1, which the tiles apply to a pair with a saturated particle.
        let unit = f32x16::splat(simd, 1.0 / constants.weight_divisor);
        for Batch { bonds, weights, differences, forces, .. } in &mut self.batches {
            let Offsets { components: [x, y], squared } =
                Offsets::new(differences, engine.scale.aspect, bias);
            let is_overstretched = squared.simd_gt(self.length_squared);
            if is_overstretched.any_true() {
                overstretched.extend(find_true_lanes(is_overstretched).map(|lane| bonds[lane]));
            }
            let distances @ [_, distance] = [squared, squared.sqrt()];
            let pull = squared.simd_gt(self.slack_squared).select(self.pull / distance, zero);
            let weights: [f32x16<S>; 2] = [weights[0].simd_into(simd), weights[1].simd_into(simd)];
            let applied = Yashin.evaluate_pairs(&constants, distances, unit);
            let first = Yashin.evaluate_pairs(&constants, distances, weights[0]) - applied;
            let second = Yashin.evaluate_pairs(&constants, distances, weights[1]) - applied;
            let (first, second) =
                (first * constants.strength - pull, pull - second * constants.strength);
            *forces = [[*(first * x), *(first * y)], [*(second * x), *(second * y)]];
        }
        overstretched
    }

    /// Adds the results of [`Self::compute_forces`] to `velocities`.
    pub fn apply_forces(&self, velocities: &mut SlotArray<f32>) {
        for Batch { bonds, bond_count, forces, .. } in &self.batches {
            for lane in 0..TILE_SIZE.min(*bond_count) {
                for (&slot, [x, y]) in bonds[lane].iter().zip(forces) {
                    let velocity = velocities.get(slot as usize);
                    velocities.set(slot as usize, [velocity[0] + x[lane], velocity[1] + y[lane]]);
                }
            }
        }
    }
}
