//! Saving an ecosystem, and continuing it exactly.

use rulespace_particles::{Boundary, KernelState};
use rulespace_rules::{Ancestors, ChaseRule};
use serde::{Deserialize, Serialize};

use crate::genealogy::Lineage;
use crate::world::{Food, Organism};
use crate::{Ecosystem, Parameters, Totals};

/// Leaves room for any number of further steps and events.
const MAX_COUNT: u64 = 1 << 62;

/// Everything about an ecosystem that its ancestors and parameters do not give.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    seed: u64,
    step: u64,
    totals: Totals,
    genealogy: Vec<LineageRow>,
    living: Vec<LivingRow>,
    food: Vec<FoodRow>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kernel: Option<KernelState>,
}

/// A lineage's id, parent, origin step, genome and split step.
type LineageRow = (u64, Option<u64>, u64, String, u64);
/// A particle's index, x, y, vx, vy, colour, lineage and birth step.
type LivingRow = (u32, f64, f64, f64, f64, u8, u64, u64);
/// A particle's index, x and y.
type FoodRow = (u32, f64, f64);

/// A state is inconsistent in itself, or with the ancestors or parameters.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct StateError(String);

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(StateError(format!($($message)*)));
        }
    };
}

impl State {
    /// Returns the number of particles, living or not.
    pub fn count_particles(&self) -> usize {
        self.living.len() + self.food.len()
    }

    fn read_lineages(&self, ancestors: &Ancestors) -> Result<Vec<Lineage>, StateError> {
        let mut lineages: Vec<Lineage> = Vec::new();
        let founder_count = self.genealogy.iter().take_while(|row| row.1.is_none()).count() as u64;
        for (index, &(id, parent, origin_step, ref genome, split_step)) in
            self.genealogy.iter().enumerate()
        {
            let name = format!("genealogy[{index}]");
            let genome: ChaseRule =
                genome.parse().map_err(|cause| StateError(format!("{name}: {cause}")))?;
            let max_weight = ancestors.get_max_weight();
            ensure!(
                (genome.colours(), genome.kind()) == (ancestors.colours(), ancestors.kind())
                    && genome.weights().iter().all(|weight| weight.abs() <= max_weight),
                "{name}: {genome} cannot descend from {ancestors}"
            );
            let (min_id, min_step) =
                lineages.last().map_or((0, 0), |it| (it.id + 1, it.origin_step));
            let ids = min_id..founder_count + self.totals.mutations;
            ensure!(ids.contains(&id), "{name}: expected an id in {ids:?}, got {id}");
            let steps = min_step..=if parent.is_some() { self.step } else { 0 };
            ensure!(
                steps.contains(&origin_step),
                "{name}: expected a step in {steps:?}, got {origin_step}"
            );
            let founder = match parent {
                None => (id == index as u64 && id < founder_count).then_some((id, 0)),
                Some(parent) => {
                    let index = lineages.binary_search_by_key(&parent, |lineage| lineage.id);
                    index.ok().map(|index| (lineages[index].founder, lineages[index].origin_step))
                }
            };
            let (founder, parent_step) = founder.ok_or_else(|| {
                StateError(format!("{name}: expected the founders first, numbered from 0, and each other lineage after its parent"))
            })?;
            let steps = parent_step..=origin_step;
            ensure!(
                steps.contains(&split_step),
                "{name}: expected a split step in {steps:?}, got {split_step}"
            );
            lineages.push(Lineage {
                id,
                parent,
                founder,
                origin_step,
                split_step,
                genome,
                count: 0,
            });
        }
        Ok(lineages)
    }

    fn check_counts(&self) -> Result<(), StateError> {
        let Totals { births, deaths, mutations, .. } = self.totals;
        for (name, count) in
            [("step", self.step), ("births", births), ("deaths", deaths), ("mutations", mutations)]
        {
            ensure!(count < MAX_COUNT, "{name} must be below {MAX_COUNT}, not {count}");
        }
        let living = self.living.iter().map(|row| row.0);
        let mut indices = Vec::from_iter(living.chain(self.food.iter().map(|row| row.0)));
        indices.sort_unstable();
        let count = indices.len();
        ensure!(
            indices.into_iter().eq(0..count as u32),
            "expected each particle index below {count} once, among living and food"
        );
        Ok(())
    }
}

impl Ecosystem {
    /// Returns the state from which [`Self::from_state`] continues.
    pub fn to_state(&self) -> State {
        let to_lineage_row = |Lineage { id, parent, origin_step, split_step, genome, .. }| {
            (id, parent, origin_step, genome.to_string(), split_step)
        };
        let to_living_row = |(id, organism): (usize, &Organism)| {
            let (position, velocity) = self.world.get_motion(id);
            let ([x, y], [vx, vy]) = (self.world.to_position(position), velocity.map(f64::from));
            let lineage = self.genealogy.lineages[organism.lineage as usize].id;
            (organism.particle, x, y, vx, vy, organism.colour, lineage, organism.birth_step)
        };
        let to_food_row = |food: &Food| {
            let [x, y] = self.world.to_position(food.position);
            (food.particle, x, y)
        };
        State {
            seed: self.seed,
            step: self.get_step(),
            totals: self.totals,
            genealogy: self.list_lineages().into_iter().map(to_lineage_row).collect(),
            living: self.organisms.iter().enumerate().map(to_living_row).collect(),
            food: self.food.iter().map(to_food_row).collect(),
            kernel: self.world.get_kernel_state(),
        }
    }

    /// Continues from `state`. Under the parameters that it was saved with, every later state is
    /// that of the saved ecosystem. Those of the initial state are ignored.
    pub fn from_state(
        ancestors: &Ancestors,
        parameters: &Parameters,
        state: &State,
    ) -> Result<Self, StateError> {
        state.check_counts()?;
        let lineages = state.read_lineages(ancestors)?;
        let mut ecosystem = Self::create_empty(ancestors, parameters, state.seed, lineages);
        let Self { world, genealogy, organisms, food, colour_count, .. } = &mut ecosystem;
        let (size, boundary) = (parameters.physics.size, parameters.physics.boundary);
        let read_position = |name: &str, index: usize, position: [f64; 2]| {
            // A wall's own coordinate may have been rounded outwards.
            let limits = if boundary == Boundary::Walls {
                world.to_position(world.to_point(size))
            } else {
                size
            };
            let is_inside =
                (0..2).all(|axis| (0.0..=limits[axis].max(size[axis])).contains(&position[axis]));
            ensure!(is_inside, "{name}[{index}]: {position:?} is outside a world of size {size:?}");
            Ok(world.to_point(position))
        };

        let mut motions = Vec::new();
        for (index, &(particle, x, y, vx, vy, colour, id, birth_step)) in
            state.living.iter().enumerate()
        {
            let velocity = [vx as f32, vy as f32];
            ensure!(
                velocity.iter().all(|component| component.is_finite()),
                "living[{index}]: the velocity [{vx:e}, {vy:e}] is outside the range of f32"
            );
            ensure!(
                usize::from(colour) < *colour_count,
                "living[{index}]: expected a colour below {colour_count}, got {colour}"
            );
            ensure!(
                birth_step <= state.step,
                "living[{index}]: expected a birth step of at most {}, got {birth_step}",
                state.step
            );
            let lineage = genealogy.find_index(id).ok_or_else(|| {
                StateError(format!("living[{index}]: lineage {id} is not in the genealogy"))
            })?;
            genealogy.lineages[lineage].count += 1;
            organisms.push(Organism { particle, colour, lineage: lineage as u32, birth_step });
            motions.push((read_position("living", index, [x, y])?, velocity));
        }
        for (index, &(particle, x, y)) in state.food.iter().enumerate() {
            food.push(Food { particle, position: read_position("food", index, [x, y])? });
        }
        let extinction_step = state.totals.extinction_step.unwrap_or(state.step);
        let extinction_step = motions.is_empty().then_some(extinction_step);
        ecosystem.totals = Totals { extinction_step, ..state.totals };
        ecosystem.update_world(&motions);
        ecosystem.world.restore(state.step, state.kernel.as_ref());
        Ok(ecosystem)
    }
}
