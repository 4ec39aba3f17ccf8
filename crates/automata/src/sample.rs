//! Seeded samples of rules. Users publish seeds, so the use of random words must not change.

use rulespace_math::random::{Rng, create_generator};

use crate::error::WorldError;

/// Draws `size` distinct rules uniformly by selection sampling, and returns them in input order.
pub fn sample_rules<R>(
    rules: impl Iterator<Item = R>,
    size: usize,
    seed: u64,
) -> Result<Vec<R>, WorldError> {
    let mut rules: Vec<R> = rules.collect();
    if size > rules.len() {
        return Err(WorldError::SampleSize(size, rules.len()));
    }
    let mut generator = create_generator(seed);
    let (mut needed, mut remaining) = (size as u64, rules.len() as u64);
    rules.retain(|_| {
        // Rejecting words from `bound` up removes the modulo bias.
        let bound = (1 << 32) / remaining * remaining;
        let mut words = std::iter::repeat_with(|| u64::from(generator.next_u32()));
        let selected = words.find(|&word| word < bound).is_some_and(|w| w % remaining < needed);
        needed -= u64::from(selected);
        remaining -= 1;
        selected
    });
    Ok(rules)
}
