//! Making a genome from one or two others.

use rulespace_math::random::Generator;

use crate::genome::{Channel, Layout, draw_index, draw_unit};

/// The standard deviations of a step in every continuous entry.
const STEP_SIZES: [f32; 3] = [0.16, 0.4, 0.8];
const MAX_CHANGED_ENTRIES: usize = 6;

pub(crate) struct Mutator<'a> {
    layout: &'a Layout,
    genes: Vec<(usize, Channel)>,
}

impl<'a> Mutator<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, genes: layout.list_genes() }
    }

    /// Applies one operator, chosen at random, to `parent`.
    pub fn mutate(&self, parent: &[f32], mate: &[f32], generator: &mut Generator) -> Vec<f32> {
        let mut child = parent.to_vec();
        let operator = draw_index(4, generator);
        match operator {
            0 => self.copy_colour(&mut child, generator),
            1 => self.cross(&mut child, mate, generator),
            _ => {}
        }
        if operator > 1 || draw_index(2, generator) == 0 {
            self.perturb(&mut child, generator);
        }
        self.layout.normalise(child)
    }

    /// Makes one colour a twin of another, which leads to the rules of fewer colours.
    fn copy_colour(&self, child: &mut [f32], generator: &mut Generator) {
        let side = self.layout.colour_count;
        let [source, target] = [(); 2].map(|()| draw_index(side, generator));
        for matrix in child.chunks_mut(side * side) {
            matrix.copy_within(source * side..(source + 1) * side, target * side);
            matrix.chunks_mut(side).for_each(|row| row[target] = row[source]);
        }
    }

    /// Moves along the line to `mate`. A discrete entry takes the mate's value with that probability.
    fn cross(&self, child: &mut [f32], mate: &[f32], generator: &mut Generator) {
        let share = 0.4 * draw_normal(generator);
        for &(index, channel) in &self.genes {
            if channel.level_count.is_none() {
                child[index] += share * (mate[index] - child[index]);
            } else if draw_unit(generator) < share.abs() {
                child[index] = mate[index];
            }
        }
    }

    /// Takes a step in all continuous entries, or changes a few entries.
    fn perturb(&self, child: &mut [f32], generator: &mut Generator) {
        let is_continuous = self.genes.iter().all(|(_, channel)| channel.level_count.is_none());
        if is_continuous && draw_index(2, generator) == 0 {
            let size = STEP_SIZES[draw_index(STEP_SIZES.len(), generator)];
            let add_step = |&(index, _): &(usize, _)| child[index] += size * draw_normal(generator);
            return self.genes.iter().for_each(add_step);
        }
        for _ in 0..=draw_index(MAX_CHANGED_ENTRIES, generator) {
            let (index, channel) = self.genes[draw_index(self.genes.len(), generator)];
            let previous = child[index];
            while child[index] == previous {
                child[index] = channel.draw_value(generator);
            }
        }
    }
}

/// Draws a sum of three uniform numbers, which is nearly standard normal.
fn draw_normal(generator: &mut Generator) -> f32 {
    2.0 * (draw_unit(generator) + draw_unit(generator) + draw_unit(generator)) - 3.0
}
