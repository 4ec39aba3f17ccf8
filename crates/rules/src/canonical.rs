//! Canonical forms, by individualisation and refinement.
//!
//! The search assigns positions from the most significant down, so position 0 is the last colour.
//! Colours that the rows so far do not distinguish share a cell of an ordered partition. Assigning
//! one fixes its whole row, since the smallest row has every cell sorted, and that sort refines the
//! partition.

use std::cmp::Ordering;

use crate::error::ensure;
use crate::group::is_swap_invariant;
use crate::limits::MAX_EXHAUSTIVE_COLOURS;
use crate::{ChaseRule, MAX_COLOURS, PermutationGroup, SpaceError};

/// The number of entries that the search may examine above [`MAX_EXHAUSTIVE_COLOURS`].
const MAX_EXAMINED_ENTRIES: usize = 30_000_000;

/// An equivalence class: the rules that differ only by a permutation of colours.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Class<Rule = ChaseRule> {
    /// The representative: for a chase rule, the member with the smallest number.
    pub canonical: Rule,
    /// The number of rules in the class.
    pub size: u128,
}

impl ChaseRule {
    /// Finds the rule's class under all permutations. See [`PermutationGroup::find_class`].
    pub fn find_class(&self) -> Result<Class, SpaceError> {
        PermutationGroup::all(self.colours())?.find_class(self)
    }
}

impl PermutationGroup {
    /// Finds the class of `rule`, which must have the group's colour count.
    ///
    /// Up to 10 colours the search always completes. Above that, a highly symmetric rule gives
    /// [`SpaceError::SearchLimit`], deterministically.
    pub fn find_class(&self, rule: &ChaseRule) -> Result<Class, SpaceError> {
        let (colours, expected) = (rule.colours(), self.colours());
        ensure!(colours == expected, "expected a rule with {expected} colours, got {colours}");
        let mut search = Search::new(rule);
        if let Some(permutations) = self.iter_subgroup() {
            for order in permutations {
                let order = collect_colours(order.iter().rev().copied());
                search.search_position(0, &Partition { order, starts: u64::MAX }, 1)?;
            }
        } else {
            let (order, starts) = (collect_colours(0..colours as u8), u64::MAX << colours | 1);
            search.search_position(0, &Partition { order, starts }, 1)?;
        }
        let weight = |i, j| search.best[colours * colours - 1 - (i * colours + j)];
        let canonical = ChaseRule::from_fn(colours, rule.kind(), weight);
        Ok(Class { canonical, size: self.count_elements() / search.multiplicity })
    }
}

fn collect_colours(colours: impl Iterator<Item = u8>) -> [u8; MAX_COLOURS] {
    let mut order = [0; MAX_COLOURS];
    order.iter_mut().zip(colours).for_each(|(slot, colour)| *slot = colour);
    order
}

/// The colour at each position, and a bit for each position where a cell starts.
#[derive(Clone, Copy)]
struct Partition {
    order: [u8; MAX_COLOURS],
    starts: u64,
}

struct Search<'a> {
    rule: &'a ChaseRule,
    /// For each colour, the lowest colour with which swapping it preserves the matrix.
    representatives: [u8; MAX_COLOURS],
    /// The smallest matrix so far, most significant entry first; it may lack its last rows.
    best: Vec<f32>,
    /// The number of permutations that give `best`.
    multiplicity: u128,
    remaining_budget: usize,
}

impl<'a> Search<'a> {
    fn new(rule: &'a ChaseRule) -> Self {
        let colours = rule.colours();
        let is_swappable = |a, b| is_swap_invariant(colours, |i, j| rule.weight(i, j), a, b);
        let representatives =
            (0..colours).map(|a| (0..a).find(|&b| is_swappable(a, b)).unwrap_or(a) as u8);
        let remaining_budget =
            if colours <= MAX_EXHAUSTIVE_COLOURS { usize::MAX } else { MAX_EXAMINED_ENTRIES };
        Self {
            rule,
            representatives: collect_colours(representatives),
            best: Vec::with_capacity(colours * colours),
            multiplicity: 0,
            remaining_budget,
        }
    }

    /// Tries each colour that may take `position`. This branch occurs `multiplicity` times.
    fn search_position(
        &mut self,
        position: usize,
        partition: &Partition,
        multiplicity: u128,
    ) -> Result<(), SpaceError> {
        let colours = self.rule.colours();
        if position == colours {
            self.multiplicity += multiplicity;
            return Ok(());
        }
        let cell_size = 1 + (partition.starts >> (position + 1)).trailing_zeros() as usize;
        let (cell, representatives) = (position..position + cell_size, self.representatives);
        let get_group = |index: usize| representatives[usize::from(partition.order[index])];
        let are_swappable = |a, b| get_group(a) == get_group(b);
        let mut row = [0.0; MAX_COLOURS];
        let row = &mut row[..colours];

        // Descending only after the smallest row is known prunes the branches with larger rows.
        let mut minimal_mask = 0u64;
        for index in cell.clone().filter(|&a| !(position..a).any(|b| are_swappable(a, b))) {
            self.remaining_budget =
                self.remaining_budget.checked_sub(colours).ok_or(SpaceError::SearchLimit)?;
            self.individualise_colour(partition, index, position, row);
            let best = self.best.get(position * colours..(position + 1) * colours);
            match best.and_then(|best| (*row).partial_cmp(best)) {
                Some(Ordering::Greater) => {}
                Some(Ordering::Equal) => minimal_mask |= 1 << index,
                Some(Ordering::Less) | None => {
                    self.best.truncate(position * colours);
                    self.best.extend_from_slice(row);
                    self.multiplicity = 0;
                    minimal_mask = 1 << index;
                }
            }
        }
        for index in cell.clone().filter(|index| minimal_mask >> index & 1 == 1) {
            let copy_count = cell.clone().filter(|&other| are_swappable(other, index)).count();
            let refined = self.individualise_colour(partition, index, position, row);
            self.search_position(position + 1, &refined, multiplicity * copy_count as u128)?;
        }
        Ok(())
    }

    /// Moves the colour at `index` to `position`, writes its smallest row and refines the cells.
    fn individualise_colour(
        &self,
        partition: &Partition,
        index: usize,
        position: usize,
        row: &mut [f32],
    ) -> Partition {
        let Partition { mut order, mut starts } = *partition;
        order.swap(position, index);
        starts |= 1 << (position + 1);
        let weights = &self.rule.weights()[usize::from(order[position]) * row.len()..];
        for next in 0..row.len() {
            row[next] = weights[usize::from(order[next])];
            let mut slot = next;
            while starts >> slot & 1 == 0 && row[slot] < row[slot - 1] {
                row.swap(slot, slot - 1);
                order.swap(slot, slot - 1);
                slot -= 1;
            }
        }
        for next in position + 1..row.len() {
            starts |= u64::from(row[next] != row[next - 1]) << next;
        }
        Partition { order, starts }
    }
}
