//! A rule as square matrices of numbers from −1 to 1.

use rulespace_math::random::{Generator, Rng, create_generator};

/// Continuous entries are multiples of the reciprocal of this, which keeps a rule's text short.
const STEPS_PER_UNIT: f32 = 1000.0;

/// The rules that a search may run.
pub trait SearchSpace: Send + Sync {
    /// The form of its genomes.
    fn get_layout(&self) -> &Layout;

    /// Returns a text that is the same for every renaming of the genome's rule, or `None` to leave
    /// that rule out. The genome has each channel's matrix in turn, row by row.
    fn format_rule(&self, genome: &[f32]) -> Option<String>;
}

/// Draws up to `count` rules uniformly, with a fixed seed. They may repeat.
pub fn draw_rules(space: &dyn SearchSpace, count: usize) -> Vec<String> {
    let generator = &mut create_generator(0);
    let draw_rule = |_| space.format_rule(&space.get_layout().draw_genome(generator));
    (0..100 * count).filter_map(draw_rule).take(count).collect()
}

/// Which entries of a matrix are free.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// All of them.
    Full,
    /// The matrix equals its transpose.
    Symmetric,
    /// Those off the diagonal are 0.
    Diagonal,
}

/// One matrix of a genome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Channel {
    /// The number of evenly spaced values of an entry. With `None`, entries are continuous, and are
    /// scaled so that the largest magnitude is 1.
    pub level_count: Option<u8>,
    /// Which entries are free.
    pub shape: Shape,
}

impl Channel {
    /// Returns the index of the level nearest to `value`, or 0 in a continuous channel.
    pub fn get_level(self, value: f32) -> u8 {
        ((value + 1.0) / 2.0 * f32::from(self.level_count.unwrap_or(1) - 1)).round() as u8
    }

    pub(crate) fn draw_value(self, generator: &mut Generator) -> f32 {
        match self.level_count {
            Some(count) => get_level_value(draw_index(count.into(), generator) as u8, count),
            None => 2.0 * draw_unit(generator) - 1.0,
        }
    }
}

fn get_level_value(level: u8, level_count: u8) -> f32 {
    2.0 * f32::from(level) / f32::from(level_count - 1) - 1.0
}

/// The form of a space's genomes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The side of each matrix.
    pub colour_count: usize,
    /// The matrices.
    pub channels: Vec<Channel>,
}

impl Layout {
    /// Returns the number of entries in one matrix.
    pub fn get_matrix_size(&self) -> usize {
        self.colour_count * self.colour_count
    }

    /// Lists the index in a genome of each free entry, with its channel.
    pub(crate) fn list_genes(&self) -> Vec<(usize, Channel)> {
        let (side, size) = (self.colour_count, self.get_matrix_size());
        let genes = (0..size * self.channels.len()).map(|it| (it, self.channels[it / size]));
        let is_free = |(index, channel): &(usize, Channel)| match channel.shape {
            Shape::Full => true,
            Shape::Symmetric => index % size / side <= index % side,
            Shape::Diagonal => index % size / side == index % side,
        };
        genes.filter(is_free).collect()
    }

    /// Draws each free entry uniformly.
    pub(crate) fn draw_genome(&self, generator: &mut Generator) -> Vec<f32> {
        let size = self.get_matrix_size();
        let channels = self.channels.iter().flat_map(|channel| std::iter::repeat_n(channel, size));
        self.normalise(channels.map(|channel| channel.draw_value(generator)).collect())
    }

    /// Gives each matrix its channel's shape and values.
    pub(crate) fn normalise(&self, mut genome: Vec<f32>) -> Vec<f32> {
        let side = self.colour_count;
        for (matrix, channel) in genome.chunks_mut(side * side).zip(&self.channels) {
            for index in 0..matrix.len() {
                let (row, column, value) = (index / side, index % side, matrix[index]);
                matrix[index] = match (channel.shape, channel.level_count) {
                    (Shape::Diagonal, _) if row != column => 0.0,
                    (Shape::Symmetric, _) if row > column => matrix[column * side + row],
                    (_, Some(count)) => {
                        get_level_value(channel.get_level(value.clamp(-1.0, 1.0)), count)
                    }
                    (_, None) => value.clamp(-1.0, 1.0),
                };
            }
            if channel.level_count.is_none() {
                let largest = matrix.iter().fold(f32::MIN_POSITIVE, |max, it| max.max(it.abs()));
                let round = |value: f32| (value * STEPS_PER_UNIT).round() / STEPS_PER_UNIT;
                matrix.iter_mut().for_each(|value| *value = round(*value / largest));
            }
        }
        genome
    }
}

/// Draws an integer below `count`.
pub(crate) fn draw_index(count: usize, generator: &mut Generator) -> usize {
    ((u128::from(generator.next_u64()) * count as u128) >> 64) as usize
}

/// Draws a number from 0 up to 1.
pub(crate) fn draw_unit(generator: &mut Generator) -> f32 {
    (generator.next_u32() >> 8) as f32 / (1 << 24) as f32
}
