//! The random number generator behind every initial state and sample.

pub use rand_chacha::ChaCha8Rng as Generator;
pub use rand_chacha::rand_core::Rng;
use rand_chacha::rand_core::SeedableRng;

/// Creates ChaCha8, keyed with the eight little-endian bytes of `seed` followed by zeros.
///
/// Use only its raw words: library distributions may change between releases.
pub fn create_generator(seed: u64) -> Generator {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    Generator::from_seed(key)
}

/// Draws uniformly from `0..bound`, rejecting the words that would cause modulo bias.
pub fn draw_below(bound: u32, generator: &mut Generator) -> u32 {
    loop {
        let word = generator.next_u32();
        if (word - word % bound).checked_add(bound - 1).is_some() {
            return word % bound;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_zero_gives_the_published_chacha8_keystream() {
        // The first bytes for an all-zero key and nonce, from draft-strombergson-chacha-test-vectors.
        let expected = [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6];
        assert_eq!(create_generator(0).next_u64().to_le_bytes(), expected);
    }
}
