//! The backtracking search.
//!
//! Rows are chosen from the most significant down, each in ascending order, so index 0 here is
//! the last colour. The search tracks every *candidate*: a partial permutation whose rows so far
//! equal the matrix's own. A candidate is pending until the row that it needs next is chosen. If it
//! then gives a smaller row, the prefix is not canonical; if a larger one, it is discarded.

use std::array;
use std::cmp::Ordering;

use super::partition::{Digits, Starts, UNUSED, WIDTH, compute_key, individualise_colour};
use crate::{Filters, Space, SpaceError};

/// A partial permutation that has matched `position` rows and chosen the colour for the next.
#[derive(Debug, Clone, Copy)]
pub(super) struct Candidate {
    pub(super) starts: Starts,
    pub(super) position: usize,
}

/// One row of the matrix being built.
#[derive(Debug, Clone, Default)]
pub(super) struct Level {
    /// The row numbers still to try, descending.
    pub(super) remaining_rows: Vec<u16>,
    /// The number of pending candidates for each colour before this row was chosen.
    pending_lengths: [usize; WIDTH],
    /// The matrix's own cells at this row.
    pub(super) starts: Starts,
    number: u16,
    pub(super) digits: Digits,
    pub(super) key: u64,
    /// Where each digit of each cell begins once this row has split the cells.
    split: [[u8; 3]; WIDTH],
}

/// Yields the canonical matrices in batches that differ only in the last row.
#[derive(Debug, Clone)]
pub(crate) struct OrderlyGenerator {
    pub(crate) space: Space,
    pub(super) colours: usize,
    /// The digits of each row number.
    pub(super) rows: Vec<Digits>,
    pub(super) levels: [Level; WIDTH],
    pub(super) depth: usize,
    pub(super) pending: [Vec<Candidate>; WIDTH],
    /// Scratch buffers for [`Self::screen_rows`], with an item for each possible row.
    pub(super) keys: Vec<u64>,
    pub(super) own_keys: Vec<u64>,
    pub(super) comparisons: Vec<u8>,
}

impl Level {
    fn split_cells(&self, starts: &Starts, digits: &Digits) -> Starts {
        array::from_fn(|colour| {
            self.split[usize::from(starts[colour])][usize::from(digits[colour])]
        })
    }
}

impl OrderlyGenerator {
    pub(crate) fn new(space: &Space) -> Result<Self, SpaceError> {
        let (colours, base) = (space.colours(), space.get_base());
        if colours > WIDTH {
            return Err(SpaceError::ListedColours(colours));
        }
        let pad_array = |unused, used: &dyn Fn(usize) -> usize| {
            array::from_fn(|index| if index < colours { used(index) as u8 } else { unused })
        };
        let to_digits =
            |number| pad_array(0, &|index| number / base.pow((colours - 1 - index) as u32) % base);
        let mut generator = Self {
            space: space.clone(),
            colours,
            rows: (0..base.pow(colours as u32)).map(to_digits).collect(),
            levels: Default::default(),
            depth: 0,
            pending: Default::default(),
            keys: Vec::new(),
            own_keys: Vec::new(),
            comparisons: Vec::new(),
        };
        // The full group is one cell. A subgroup has a root for each element, the identity first.
        let mirror_permutation = |permutation: &[u8]| {
            pad_array(UNUSED, &|index| colours - 1 - usize::from(permutation[colours - 1 - index]))
        };
        let roots: Vec<Starts> = match space.group.iter_subgroup() {
            Some(permutations) => permutations.map(mirror_permutation).collect(),
            None => vec![pad_array(UNUSED, &|_| 0)],
        };
        for root in &roots {
            generator.add_candidates(root, 0, 0);
        }
        generator.enter_level(0, &roots[0]);
        Ok(generator)
    }

    /// Refills `last_rows`, ascending and never empty, and returns the number to add to each.
    pub(crate) fn next_batch(&mut self, last_rows: &mut Vec<u16>) -> Option<u128> {
        last_rows.clear();
        loop {
            let depth = self.depth;
            if depth + 1 == self.colours && !self.levels[depth].remaining_rows.is_empty() {
                self.collect_last_rows(last_rows);
                if !last_rows.is_empty() {
                    let append = |sum, level: &Level| {
                        (sum + u128::from(level.number)) * self.rows.len() as u128
                    };
                    return Some(self.levels[..depth].iter().fold(0, append));
                }
            }
            let Some(number) = self.levels[depth].remaining_rows.pop() else {
                self.depth = depth.checked_sub(1)?;
                continue;
            };
            for (candidates, &length) in
                self.pending.iter_mut().zip(&self.levels[depth].pending_lengths)
            {
                candidates.truncate(length);
            }
            self.set_row(number);
            if self.record_split() && !self.must_have_twins() && self.is_minimal() {
                let level = &self.levels[depth];
                self.enter_level(depth + 1, &level.split_cells(&level.starts, &level.digits));
            }
        }
    }

    fn enter_level(&mut self, depth: usize, starts: &Starts) {
        self.depth = depth;
        self.levels[depth].starts = individualise_colour(starts, depth);
        self.levels[depth].pending_lengths = self.pending.each_ref().map(Vec::len);
        self.screen_rows();
    }

    pub(super) fn set_row(&mut self, number: u16) {
        let level = &mut self.levels[self.depth];
        level.number = number;
        level.digits = self.rows[usize::from(number)];
        level.key = compute_key(&level.starts, &level.digits);
    }

    /// Records how the chosen row splits the cells, unless sorting one would make the row smaller.
    fn record_split(&mut self) -> bool {
        let Level { starts, digits, split, .. } = &mut self.levels[self.depth];
        split[usize::from(UNUSED)][0] = UNUSED;
        for position in (0..self.colours).rev() {
            split[usize::from(starts[position])][usize::from(digits[position])] = position as u8;
        }
        (1..self.colours)
            .all(|index| starts[index] != starts[index - 1] || digits[index - 1] <= digits[index])
    }

    /// Whether no candidate that was pending on the chosen row gives a smaller matrix.
    pub(super) fn is_minimal(&mut self) -> bool {
        let depth = self.depth;
        (0..self.pending[depth].len())
            .all(|index| self.advance_candidate(self.pending[depth][index], depth, depth + 1))
    }

    /// Applies the row of `colour` to `candidate`. Returns false if that gives a smaller matrix.
    fn advance_candidate(&mut self, candidate: Candidate, colour: usize, row_count: usize) -> bool {
        let (digits, level) = (&self.levels[colour].digits, &self.levels[candidate.position]);
        match compute_key(&candidate.starts, digits).cmp(&level.key) {
            Ordering::Equal if candidate.position + 1 < self.colours => self.add_candidates(
                &level.split_cells(&candidate.starts, digits),
                candidate.position + 1,
                row_count,
            ),
            ordering => ordering.is_ge(),
        }
    }

    /// Adds a candidate for each colour eligible for `position`. Returns false if one is smaller.
    fn add_candidates(&mut self, starts: &Starts, position: usize, row_count: usize) -> bool {
        (0..self.colours).filter(|&colour| usize::from(starts[colour]) == position).all(|colour| {
            let candidate = Candidate { starts: individualise_colour(starts, colour), position };
            if colour < row_count {
                return self.advance_candidate(candidate, colour, row_count);
            }
            self.pending[colour].push(candidate);
            true
        })
    }

    /// Whether twins are excluded and more colours are equal than the remaining rows can separate.
    pub(super) fn must_have_twins(&self) -> bool {
        let Filters { symmetric, twin_free } = self.space.filters;
        let rows = &self.levels[..=self.depth];
        let are_equal = |a: usize, b: usize| {
            rows[a].number == rows[b].number
                && rows.iter().all(|row| row.digits[a] == row.digits[b])
        };
        twin_free && {
            // Equal rows of a symmetric matrix imply equal columns.
            let remaining_count = if symmetric { 0 } else { self.colours - rows.len() };
            let capacity = self.space.get_base().pow(remaining_count as u32);
            (capacity..rows.len()).any(|a| (0..a).filter(|&b| are_equal(a, b)).count() >= capacity)
        }
    }
}
