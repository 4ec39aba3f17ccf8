//! Advancing an ecosystem: steps, and the births and deaths between them.

use rayon::prelude::*;
use rulespace_core::Simulation;
use rulespace_math::random::{Generator, Rng, draw_below};
use rulespace_particles::Failure;
use rulespace_particles::individual::{NeighbourSearch, Point};

use crate::founders::create_step_generator;
use crate::genealogy::Lineage;
use crate::world::{Food, Organism};
use crate::{Ecosystem, LifeCycle};

/// The food that one thread searches at a time.
const FOOD_CHUNK_SIZE: usize = 4096;
/// Food is ordered along horizontal strips of this many fixed-point units: 1/128 of a torus.
const FOOD_STRIP_HEIGHT: u32 = 1 << 25;
/// The genealogy is pruned when it has grown by this many lineages and an eighth.
const MIN_PRUNED_GROWTH: usize = 8;

/// A change to the population.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// A birth founded this lineage. Its `parent` is that of the mother.
    Mutation(&'a Lineage),
    /// A particle died.
    Death {
        /// The steps since its birth.
        lifetime: u64,
    },
}

/// Food that is to become a daughter.
struct Birth {
    food_index: usize,
    mother: usize,
}

impl Ecosystem {
    /// Takes `step_count` steps. How steps are divided between calls never changes the state.
    pub fn advance(&mut self, step_count: u64) -> Result<(), Failure> {
        self.advance_with(step_count, &mut |_| ())
    }

    /// The same, and reports each event in order.
    pub fn advance_with(
        &mut self,
        mut step_count: u64,
        report: &mut dyn FnMut(Event),
    ) -> Result<(), Failure> {
        let interval = self.life_cycle.event_interval;
        while step_count > 0 && !self.organisms.is_empty() {
            let count = step_count.min(interval - self.get_step() % interval);
            self.world.advance(count)?;
            step_count -= count;
            let living_steps = count.wrapping_mul(self.organisms.len() as u64);
            self.totals.living_steps = self.totals.living_steps.wrapping_add(living_steps);
            if self.get_step().is_multiple_of(interval) {
                self.apply_events(report);
            }
        }
        self.world.advance(step_count)
    }

    /// Births and deaths both act on the particles that were alive before this round.
    fn apply_events(&mut self, report: &mut dyn FnMut(Event)) {
        let generator = &mut create_step_generator(self.seed, self.get_step());
        let (births, deaths) = (self.find_births(), self.draw_deaths(generator));
        if births.is_empty() && deaths.is_empty() {
            return;
        }
        let mut is_dead = vec![false; self.organisms.len()];
        deaths.iter().for_each(|&id| is_dead[id] = true);
        let capacity = self.organisms.len() + births.len();
        let (mut organisms, mut motions) =
            (Vec::with_capacity(capacity), Vec::with_capacity(capacity));
        for id in
            self.world.get_sorted_ids().iter().map(|&id| id as usize).filter(|&id| !is_dead[id])
        {
            organisms.push(self.organisms[id]);
            motions.push(self.world.get_motion(id));
        }
        for &Birth { food_index, mother } in &births {
            let Food { particle, position } = self.food[food_index];
            organisms.push(self.create_daughter(particle, mother, generator, report));
            motions.push((position, self.world.get_motion(mother).1));
        }
        let (mut eaten, mut indices) = (births.iter().map(|it| it.food_index).peekable(), 0..);
        self.food.retain(|_| indices.next().and_then(|index| eaten.next_if_eq(&index)).is_none());
        for id in deaths {
            let Organism { particle, lineage, birth_step, .. } = self.organisms[id];
            self.genealogy.lineages[lineage as usize].count -= 1;
            self.food.push(Food { particle, position: self.draw_position(generator) });
            self.totals.deaths += 1;
            report(Event::Death { lifetime: self.get_step() - birth_step });
        }
        // Consecutive searches then visit the same boxes. The sort is fast on ordered runs.
        self.food.sort_by_key(|&Food { position: [x, y], .. }| (y / FOOD_STRIP_HEIGHT, x));
        self.organisms = organisms;
        self.totals.extinction_step = self.organisms.is_empty().then(|| self.get_step());
        if self.genealogy.lineages.len()
            > self.pruned_size + self.pruned_size / 8 + MIN_PRUNED_GROWTH
        {
            let indices = self.genealogy.prune();
            self.organisms.iter_mut().for_each(|it| it.lineage = indices[it.lineage as usize]);
            self.pruned_size = self.genealogy.lineages.len();
        }
        self.update_world(&motions);
    }

    /// Lists the food near a fertile particle, in order, each with the nearest such particle.
    fn find_births(&self) -> Vec<Birth> {
        let LifeCycle { birth_distance, fertile_distance, fertile_neighbours, .. } =
            self.life_cycle;
        let search_chunk = |(chunk_index, chunk): (usize, &[Food])| {
            let mut near_food = NeighbourSearch::new(&self.world, birth_distance);
            let mut near_mother = NeighbourSearch::new(&self.world, fertile_distance);
            let mut is_fertile = |id: usize| {
                let neighbours = near_mother.find_neighbours(self.world.get_motion(id).0).iter();
                neighbours.filter(|other| other.id as usize != id).count() >= fertile_neighbours
            };
            let mut births = Vec::new();
            for (food_index, food) in (chunk_index * FOOD_CHUNK_SIZE..).zip(chunk) {
                let candidates = near_food.find_neighbours(food.position);
                // Non-negative floats order as their bits do.
                candidates.sort_unstable_by_key(|it| (it.distance_squared.to_bits(), it.id));
                let mother = candidates.iter().map(|it| it.id as usize).find(|&id| is_fertile(id));
                births.extend(mother.map(|mother| Birth { food_index, mother }));
            }
            births
        };
        if self.food.len() <= FOOD_CHUNK_SIZE {
            return search_chunk((0, &self.food));
        }
        self.food.par_chunks(FOOD_CHUNK_SIZE).enumerate().flat_map_iter(search_chunk).collect()
    }

    /// Lists the organisms that die, in order. The gaps between independent deaths are geometric,
    /// so this draws one number for each death instead of one for each organism.
    fn draw_deaths(&self, generator: &mut Generator) -> Vec<usize> {
        let probability = self.life_cycle.event_interval as f64 / self.life_cycle.lifespan as f64;
        let (log_survival, mut next) = (libm::log1p(-probability), 0_usize);
        let draw_death = || {
            let gap = libm::log(draw_uniform(generator)) / log_survival;
            let id = next.saturating_add(gap as usize);
            next = id.saturating_add(1);
            (id < self.organisms.len()).then_some(id)
        };
        std::iter::from_fn(draw_death).collect()
    }

    fn create_daughter(
        &mut self,
        particle: u32,
        mother: usize,
        generator: &mut Generator,
        report: &mut dyn FnMut(Event),
    ) -> Organism {
        let (birth_step, mut lineage) = (self.get_step(), self.organisms[mother].lineage);
        let colour = draw_below(self.colour_count as u32, generator) as u8;
        let lineages = &mut self.genealogy.lineages;
        if draw_uniform(generator) < self.life_cycle.mutation_rate {
            let founder_count = lineages.partition_point(|lineage| lineage.parent.is_none());
            let parent = &lineages[lineage as usize];
            let mutant = Lineage {
                id: founder_count as u64 + self.totals.mutations,
                parent: Some(parent.id),
                founder: parent.founder,
                origin_step: birth_step,
                split_step: birth_step,
                genome: parent.genome.mutate(generator),
                count: 1,
            };
            report(Event::Mutation(&mutant));
            lineage = lineages.len() as u32;
            lineages.push(mutant);
            self.totals.mutations += 1;
        } else {
            lineages[lineage as usize].count += 1;
        }
        self.totals.births += 1;
        Organism { particle, colour, lineage, birth_step }
    }

    fn draw_position(&self, generator: &mut Generator) -> Point {
        self.world.to_point(self.physics().size.map(|side| side * draw_uniform(generator)))
    }
}

/// Draws uniformly from between 0 and 1, both excluded.
fn draw_uniform(generator: &mut Generator) -> f64 {
    ((generator.next_u64() >> 12) as f64 + 0.5) / (1_u64 << 52) as f64
}

impl Simulation for Ecosystem {
    type Failure = Failure;

    fn get_step(&self) -> u64 {
        Self::get_step(self)
    }

    fn advance(&mut self, step_count: u64) -> Result<(), Failure> {
        Self::advance(self, step_count)
    }

    fn get_poll_interval(&self) -> u64 {
        match self.organisms.len() {
            0 => 1 << 40,
            count => (500_000 / (count + self.food.len()) as u64).max(1),
        }
    }
}
