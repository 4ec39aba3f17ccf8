//! The coordinates in which the surrogate compares genomes.
//!
//! There are three groups of equal weight. The entries themselves relate a rule to its relatives.
//! The other two are means over pairs and over colours, which renaming the colours leaves unchanged,
//! so they also relate rules of separate lineages.

use rulespace_math::random::create_generator;

use crate::genome::Layout;

/// The subsets of a pair's four entries, whose products describe it.
const PRODUCT_COUNT: usize = 16;
/// The subsets that describe one colour. Bit 0 is its own diagonal entry, bit 1 the other colour's,
/// bit 2 the entry in its row, and bit 3 the entry in its column.
const COLOUR_PRODUCTS: [usize; 6] = [0b0001, 0b0100, 0b1000, 0b0110, 0b1010, 0b1100];
/// The number of uniform genomes from which each feature's spread is estimated.
const CALIBRATION_SIZE: usize = 256;

pub(crate) struct FeatureMap<'a> {
    layout: &'a Layout,
    scales: Vec<f32>,
}

impl<'a> FeatureMap<'a> {
    /// Scales the features so that their variances over uniform genomes sum to about 1.
    pub fn new(layout: &'a Layout) -> Self {
        let generator = &mut create_generator(0);
        let draw_groups = |_| compute_groups(layout, &layout.draw_genome(generator));
        let samples = Vec::from_iter((0..CALIBRATION_SIZE).map(draw_groups));
        let mut scales = Vec::new();
        for (group, features) in samples[0].iter().enumerate() {
            for index in 0..features.len() {
                let values = samples.iter().map(|sample| sample[group][index]);
                let mean = values.clone().sum::<f32>() / CALIBRATION_SIZE as f32;
                let variance = values.map(|it| (it - mean) * (it - mean)).sum::<f32>()
                    / CALIBRATION_SIZE as f32;
                let scale = 1.0 / (variance * (samples[0].len() * features.len()) as f32).sqrt();
                scales.push(if variance > 1e-8 { scale } else { 0.0 });
            }
        }
        Self { layout, scales }
    }

    pub fn compute_features(&self, genome: &[f32]) -> Vec<f32> {
        let features = compute_groups(self.layout, genome).into_iter().flatten();
        features.zip(&self.scales).map(|(feature, scale)| feature * scale).collect()
    }
}

fn compute_groups(layout: &Layout, genome: &[f32]) -> [Vec<f32>; 3] {
    let side = layout.colour_count;
    let (mut pair_features, mut colour_features) = (Vec::new(), Vec::new());
    for matrix in genome.chunks(side * side) {
        let colours = Vec::from_iter((0..side).map(|colour| sum_products(matrix, side, colour)));
        let sum_over_colours =
            |a: usize, b: usize| colours.iter().map(|it| it[a] * it[b]).sum::<f32>();
        pair_features.extend((1..PRODUCT_COUNT).map(|subset| sum_over_colours(0, subset)));
        for (index, &a) in COLOUR_PRODUCTS.iter().enumerate() {
            colour_features
                .extend(COLOUR_PRODUCTS[..=index].iter().map(|&b| sum_over_colours(a, b)));
        }
    }
    [genome.to_vec(), pair_features, colour_features]
}

/// Sums the product of each subset of entries over the pairs of `colour` with another colour.
fn sum_products(matrix: &[f32], side: usize, colour: usize) -> [f32; PRODUCT_COUNT] {
    let mut sums = [0.0; PRODUCT_COUNT];
    for other in (0..side).filter(|&other| other != colour) {
        let pairs = [(colour, colour), (other, other), (colour, other), (other, colour)];
        let entries = pairs.map(|(row, column)| matrix[row * side + column]);
        let mut products = [1.0; PRODUCT_COUNT];
        for subset in 1..PRODUCT_COUNT {
            products[subset] =
                products[subset & (subset - 1)] * entries[subset.trailing_zeros() as usize];
        }
        sums.iter_mut().zip(products).for_each(|(sum, product)| *sum += product);
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::genome::{Channel, Shape};

    #[test]
    fn renaming_colours_changes_only_the_first_group() {
        let channel = Channel { level_count: Some(3), shape: Shape::Full };
        let layout = Layout { colour_count: 4, channels: vec![channel] };
        let (genome, order) = (layout.draw_genome(&mut create_generator(1)), [2, 0, 3, 1]);
        let renamed = Vec::from_iter((0..16).map(|it| genome[4 * order[it / 4] + order[it % 4]]));
        let [actual, expected] = [&renamed, &genome].map(|it| compute_groups(&layout, it));
        assert_ne!(actual[0], expected[0]);
        assert_eq!(actual[1..], expected[1..]);
        assert!(expected[1..].concat().iter().any(|&feature| feature != 0.0));
    }
}
