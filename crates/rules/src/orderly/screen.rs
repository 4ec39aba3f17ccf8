//! The fast path: compares all possible values of a row in one pass.

use super::generator::{Level, OrderlyGenerator};
use super::partition::{Starts, compute_key, compute_score};

const TIED: u8 = 1;
const NOT_MINIMAL: u8 = 2;

impl OrderlyGenerator {
    /// Tests every possible value of this row against the pending candidates. Most last rows are
    /// decided here, with one addition and one comparison for each candidate.
    pub(super) fn screen_rows(&mut self) {
        let (depth, base) = (self.depth, self.space.get_base());
        // In a symmetric matrix, earlier rows have fixed this one's leading digits.
        let fixed_count = if self.space.filters.symmetric { depth } else { 0 };
        let count = base.pow((self.colours - fixed_count) as u32);
        let append = |sum, level: &Level| sum * base + usize::from(level.digits[depth]);
        let first = self.levels[..fixed_count].iter().fold(0, append) * count;
        let fill_keys = |keys: &mut Vec<u64>, starts: &Starts| {
            keys.resize(count, 0);
            keys[0] = compute_key(starts, &self.rows[first]);
            let mut filled_count = 1;
            for &start in starts[fixed_count..self.colours].iter().rev() {
                let (lower, upper) = keys.split_at_mut(filled_count);
                for digit in 1..base {
                    let added = compute_score(start, digit as u8);
                    let block = upper[(digit - 1) * filled_count..].iter_mut();
                    block.zip(&*lower).for_each(|(key, lower)| *key = lower + added);
                }
                filled_count *= base;
            }
        };
        // Keys are below 2^63, so signs of differences compare them, and that vectorises anywhere.
        let compare_keys = |key: u64, own: u64| {
            let is_less = |bound: u64| (key.wrapping_sub(bound) >> 63) as u8;
            (is_less(own) * NOT_MINIMAL) | (is_less(own + 1) * TIED)
        };
        self.comparisons.clear();
        self.comparisons.resize(count, 0);
        let own = &self.levels[depth].starts;
        for candidate in self.pending[depth]
            .iter()
            .filter(|candidate| candidate.position < depth || candidate.starts != *own)
        {
            fill_keys(&mut self.keys, &candidate.starts);
            let pairs = self.comparisons.iter_mut().zip(&self.keys);
            if candidate.position < depth {
                let own = self.levels[candidate.position].key;
                pairs.for_each(|(comparison, &key)| *comparison |= compare_keys(key, own));
            } else {
                fill_keys(&mut self.own_keys, own);
                let pairs = pairs.zip(&self.own_keys);
                pairs.for_each(|((comparison, &key), &own)| {
                    *comparison |= compare_keys(key, own) & NOT_MINIMAL
                });
            }
        }
        let remaining_rows = &mut self.levels[depth].remaining_rows;
        remaining_rows.resize(count, 0);
        let mut kept_count = 0;
        for (index, &comparison) in self.comparisons.iter().enumerate().rev() {
            remaining_rows[kept_count] = (first + index) as u16;
            kept_count += usize::from(comparison < NOT_MINIMAL);
        }
        remaining_rows.truncate(kept_count);
    }

    /// Moves the last rows that complete a canonical matrix into `last_rows`.
    pub(super) fn collect_last_rows(&mut self, last_rows: &mut Vec<u16>) {
        let (twin_free, count) = (self.space.filters.twin_free, self.comparisons.len() as u16);
        last_rows.extend(self.levels[self.depth].remaining_rows.drain(..).rev());
        let first = last_rows[0] / count * count;
        last_rows.retain(|&number| {
            let is_tied = self.comparisons[usize::from(number - first)] == TIED;
            if is_tied || twin_free {
                self.set_row(number);
            }
            !self.must_have_twins() && (!is_tied || self.is_minimal())
        });
    }
}
