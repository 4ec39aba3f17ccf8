//! The initial state of an ecosystem.

use rulespace_math::random::{Generator, create_generator};
use rulespace_rules::{Ancestors, ChaseRule};

use crate::genealogy::Lineage;
use crate::world::{Food, Organism};
use crate::{Ecosystem, Parameters};

/// Creates the generator of the random choices at `step`. It has no state to save. Stream 0 of the
/// same key gives the initial positions.
pub(crate) fn create_step_generator(seed: u64, step: u64) -> Generator {
    let mut generator = create_generator(seed);
    generator.set_stream(step + 1);
    generator
}

impl Ecosystem {
    /// Creates the random initial state of `seed`: the particles of a chase world, of which the
    /// first are alive, in consecutive and equal shares of the ancestors. Without ancestors, the
    /// founders draw one genome for each set of colours.
    ///
    /// # Panics
    /// If `parameters` are not as their fields describe.
    pub fn new(ancestors: &Ancestors, parameters: &Parameters, seed: u64) -> Self {
        let (colour_count, founder_count) = (ancestors.colours(), parameters.count_founders());
        let mut genomes = ancestors.rules().to_vec();
        let is_random = genomes.is_empty();
        if is_random {
            let generator = &mut create_step_generator(seed, 0);
            genomes.resize_with(founder_count.div_ceil(colour_count), || {
                ChaseRule::draw(colour_count, ancestors.kind(), generator)
                    .expect("the ancestors have a valid colour count")
            });
        }
        let genome_count = genomes.len();
        let create_lineage = |(id, genome)| Lineage {
            id,
            parent: None,
            founder: id,
            origin_step: 0,
            split_step: 0,
            genome,
            count: 0,
        };
        let lineages = (0..).zip(genomes).map(create_lineage).collect();
        let mut ecosystem = Self::create_empty(ancestors, parameters, seed, lineages);

        let mut motions = Vec::new();
        let particles =
            parameters.start.generate_particles(&parameters.physics, colour_count, seed);
        for (index, state) in particles.into_iter().enumerate() {
            let (particle, position) = (index as u32, ecosystem.world.to_point(state.position));
            if index >= founder_count {
                ecosystem.food.push(Food { particle, position });
                continue;
            }
            let lineage = match is_random {
                true => index / colour_count,
                false => index * genome_count / founder_count,
            };
            ecosystem.genealogy.lineages[lineage].count += 1;
            let (colour, lineage) = (state.colour, lineage as u32);
            ecosystem.organisms.push(Organism { particle, colour, lineage, birth_step: 0 });
            motions.push((position, state.velocity));
        }
        ecosystem.totals.extinction_step = (founder_count == 0).then_some(0);
        ecosystem.update_world(&motions);
        ecosystem
    }
}
