//! Canonical rules in ascending order, as values or as text.

use std::io::{self, Write};

use num_traits::ToPrimitive;

use crate::orderly::OrderlyGenerator;
use crate::{ChaseRule, MAX_LISTED_COLOURS, Space, SpaceError};

/// The maximum number of classes that [`Space::verify_count`] will list.
pub const MAX_VERIFIED_CLASSES: u64 = 1_000_000_000;

/// The result of checking a count against a listing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verification {
    /// The listing has as many rules as were counted.
    Agrees,
    /// Nothing was checked: the space has too many classes or colours to list.
    TooLarge,
}

impl Space {
    /// Every class's canonical rule, ascending, in constant memory.
    pub fn list_rules(&self) -> Result<Listing, SpaceError> {
        Ok(Listing {
            generator: OrderlyGenerator::new(self)?,
            leading: 0,
            last_rows: Vec::new(),
            taken_count: 0,
        })
    }

    /// Checks [`Self::count_classes`] against [`Self::list_rules`], which share no logic.
    pub fn verify_count(&self) -> Result<Verification, SpaceError> {
        match self.count_classes().to_u64() {
            Some(counted @ ..=MAX_VERIFIED_CLASSES) if self.colours() <= MAX_LISTED_COLOURS => {
                let listed = self.list_rules()?.count() as u64;
                if listed != counted {
                    return Err(SpaceError::CountMismatch { counted, listed });
                }
                Ok(Verification::Agrees)
            }
            _ => Ok(Verification::TooLarge),
        }
    }
}

/// The canonical rules of a space. `count`, `nth` and `step_by` skip rules without building them.
#[derive(Debug, Clone)]
pub struct Listing {
    generator: OrderlyGenerator,
    /// The current batch's numbers are `leading` plus each of `last_rows`.
    leading: u128,
    last_rows: Vec<u16>,
    taken_count: usize,
}

impl Listing {
    /// Takes up to `max_count` numbers, as their common `leading` part and each one's last row.
    fn take_batch(&mut self, max_count: usize) -> Option<(u128, &[u16])> {
        if self.taken_count == self.last_rows.len() {
            self.taken_count = 0;
            self.leading = self.generator.next_batch(&mut self.last_rows)?;
        }
        let start = self.taken_count;
        self.taken_count += max_count.min(self.last_rows.len() - start);
        Some((self.leading, &self.last_rows[start..self.taken_count]))
    }

    pub(crate) fn next_number(&mut self) -> Option<u128> {
        self.take_batch(1).map(|(leading, rows)| leading + u128::from(rows[0]))
    }

    /// Writes the remaining rules, one per line, many times faster than printing each.
    /// The output needs no buffer of its own.
    pub fn write_to(mut self, mut writer: impl Write) -> io::Result<()> {
        /// Consecutive numbers mostly differ only in their last four digits, so the rest is reused.
        const SUFFIX_COUNT: u128 = 10_000;
        const MAX_LINE_BYTES: usize = 48;
        const MAX_CHUNK_BYTES: usize = 1 << 15;

        let space = &self.generator.space;
        let prefix = format!("n{}{}", space.colours(), space.kind.to_letter());
        let suffixes: Vec<[u8; 4]> = (0..SUFFIX_COUNT)
            .map(|suffix| [1000, 100, 10, 1].map(|unit| b'0' + (suffix / unit % 10) as u8))
            .collect();
        let mut chunk = vec![0; MAX_CHUNK_BYTES + MAX_LINE_BYTES];
        let (mut line, mut length, mut filled_length) = ([0; MAX_LINE_BYTES], 0, 0);
        // The first rules are the slowest to find, so they are sent without waiting for a full chunk.
        let mut chunk_size = 1;
        let mut shared_prefix_range = 0..0;
        while let Some((leading, rows)) = self.take_batch(usize::MAX) {
            for number in rows.iter().map(|&row| leading + u128::from(row)) {
                let slot = &mut chunk[filled_length..filled_length + MAX_LINE_BYTES];
                if number < shared_prefix_range.end {
                    slot.copy_from_slice(&line);
                    slot[length - 5..length - 1]
                        .copy_from_slice(&suffixes[(number - shared_prefix_range.start) as usize]);
                } else {
                    let mut rest = &mut line[..];
                    writeln!(rest, "{prefix}{number}")?;
                    length = MAX_LINE_BYTES - rest.len();
                    slot.copy_from_slice(&line);
                    if number >= SUFFIX_COUNT {
                        let start = number - number % SUFFIX_COUNT;
                        shared_prefix_range = start..start + SUFFIX_COUNT;
                    }
                }
                filled_length += length;
                if filled_length >= chunk_size {
                    writer.write_all(&chunk[..filled_length])?;
                    (filled_length, chunk_size) = (0, MAX_CHUNK_BYTES.min(2 * chunk_size));
                }
            }
        }
        writer.write_all(&chunk[..filled_length])?;
        writer.flush()
    }
}

impl Iterator for Listing {
    type Item = ChaseRule;

    fn next(&mut self) -> Option<ChaseRule> {
        let number = self.next_number()?;
        Some(self.generator.space.decode_rule(&number.into()))
    }

    fn nth(&mut self, mut skip_count: usize) -> Option<ChaseRule> {
        while skip_count > 0 {
            skip_count -= self.take_batch(skip_count)?.1.len();
        }
        self.next()
    }

    fn count(mut self) -> usize {
        std::iter::from_fn(|| Some(self.take_batch(usize::MAX)?.1.len())).sum()
    }
}
