//! Uniform sampling of classes.
//!
//! Published results cite their seeds, so the random words drawn and their use must never change.

use std::collections::BTreeSet;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rulespace_math::random::{Generator, Rng, create_generator, draw_below};

use crate::{ChaseRule, MAX_SAMPLE_SIZE, Space, SpaceError};

/// A sample of at least one class in this many is selected from the listing, because
/// rejecting duplicates would waste many draws.
const DENSE_SAMPLE_RATIO: usize = 4;

impl Space {
    /// The canonical rules of `size` different classes, ascending. Every such set is equally likely.
    pub fn sample_rules(
        &self,
        size: usize,
        seed: u64,
    ) -> Result<impl ExactSizeIterator<Item = ChaseRule> + Clone + Send + use<>, SpaceError> {
        let class_count = self.count_classes();
        check_sample_size(size, class_count.clone())?;
        let mut generator = create_generator(seed);
        let numbers = match class_count.to_u32() {
            Some(class_count) if class_count as usize <= size * DENSE_SAMPLE_RATIO => {
                self.select_numbers(size, class_count, &mut generator)?
            }
            _ => self.draw_numbers(size, &mut generator)?,
        };
        let space = self.clone();
        Ok(numbers.into_iter().map(move |number| space.decode_rule(&number)))
    }

    /// Selection sampling: each listed class is taken with probability needed / remaining.
    fn select_numbers(
        &self,
        size: usize,
        class_count: u32,
        generator: &mut Generator,
    ) -> Result<Vec<BigUint>, SpaceError> {
        let mut listing = self.list_rules()?;
        let mut numbers = Vec::with_capacity(size);
        for (remaining, number) in
            (1..=class_count).rev().zip(std::iter::from_fn(|| listing.next_number()))
        {
            if (draw_below(remaining, generator) as usize) < size - numbers.len() {
                numbers.push(number.into());
            }
        }
        Ok(numbers)
    }

    fn draw_numbers(
        &self,
        size: usize,
        generator: &mut Generator,
    ) -> Result<Vec<BigUint>, SpaceError> {
        draw_classes(self.compute_terms(), size, generator, |permutation, generator| {
            let rule = self.draw_fixed_rule(permutation, generator);
            if self.filters.twin_free && !rule.find_twins().is_empty() {
                return Ok(None);
            }
            Ok(self.group.find_class(&rule)?.canonical.to_number())
        })
    }

    /// Draws uniformly from the matrices that `permutation` fixes.
    pub(crate) fn draw_fixed_rule(
        &self,
        permutation: &[u8],
        generator: &mut Generator,
    ) -> ChaseRule {
        let weight = || self.weights[draw_below(self.get_base() as u32, generator) as usize];
        let weights = draw_fixed_entries(permutation, self.filters.symmetric, weight);
        ChaseRule::from_fn(permutation.len(), self.kind, |i, j| weights[i * permutation.len() + j])
    }
}

pub(crate) fn check_sample_size(size: usize, class_count: BigUint) -> Result<(), SpaceError> {
    if BigUint::from(size) > class_count {
        return Err(SpaceError::SampleTooLarge { size, class_count });
    }
    if size > MAX_SAMPLE_SIZE { Err(SpaceError::SampleLimit(size)) } else { Ok(()) }
}

/// Dixon and Wilf's method. Every class has equally many pairs of a permutation and a rule that it
/// fixes, so a uniform pair gives a uniform class. `draw_class` draws the rule.
pub(crate) fn draw_classes<T: Ord>(
    mut terms: Vec<(Vec<u8>, BigUint)>,
    size: usize,
    generator: &mut Generator,
    draw_class: impl Fn(&[u8], &mut Generator) -> Result<Option<T>, SpaceError>,
) -> Result<Vec<T>, SpaceError> {
    let mut total = BigUint::ZERO;
    for (_, weight) in &mut terms {
        total += &*weight;
        weight.clone_from(&total);
    }
    let mut canonicals = BTreeSet::new();
    while canonicals.len() < size {
        let offset = draw_big_below(&total, generator);
        let (permutation, _) = &terms[terms.partition_point(|(_, end)| *end <= offset)];
        canonicals.extend(draw_class(permutation, generator)?);
    }
    Ok(canonicals.into_iter().collect())
}

/// Draws a square table that `permutation` fixes, with one draw for each orbit of entries.
pub(crate) fn draw_fixed_entries<T: Copy>(
    permutation: &[u8],
    symmetric: bool,
    mut draw: impl FnMut() -> T,
) -> Vec<T> {
    let colours = permutation.len();
    let mut entries = vec![None; colours * colours];
    for entry in 0..entries.len() {
        let value = entries[entry].or_else(|| Some(draw()));
        let (mut i, mut j) = (entry / colours, entry % colours);
        while entries[i * colours + j].is_none() {
            entries[i * colours + j] = value;
            if symmetric {
                entries[j * colours + i] = value;
            }
            (i, j) = (permutation[i].into(), permutation[j].into());
        }
    }
    entries.into_iter().flatten().collect()
}

fn draw_big_below(bound: &BigUint, generator: &mut Generator) -> BigUint {
    let word_count = bound.bits().div_ceil(32);
    loop {
        let drawn = BigUint::new((0..word_count).map(|_| generator.next_u32()).collect());
        let drawn = drawn >> (word_count * 32 - bound.bits());
        if drawn < *bound {
            return drawn;
        }
    }
}
