//! Adaptive seeds: the stopping rule, and the scheduler that applies it.
//!
//! A group is one rule at one grid point. It takes consecutive seeds until one label leads every
//! other by a fixed number of runs. Each round asks for the fewest runs that could give it that
//! lead, so its runs are exactly those of a test after every run.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rulespace_core::{Scheduler, Trial};

use crate::spec::{OUTCOME_COLUMN, SweepSpec};
use crate::table::get_raw_cell;

/// The maximum number of groups in one shard of an adaptive sweep, whose counts are held in memory.
pub const MAX_ADAPTIVE_GROUPS: u64 = 100_000_000;

/// Each group's rule and grid point, in order.
pub type Groups<'a> = Box<dyn Iterator<Item = (Arc<str>, usize)> + Send + 'a>;

/// The number of runs with each label, for each of a number of groups.
pub struct LabelCounts<'a> {
    labels: Vec<&'a str>,
    lead: u64,
    counts: Vec<u16>,
}

impl<'a> LabelCounts<'a> {
    pub fn new(sweep: &'a SweepSpec, lead: u64, group_count: usize) -> Self {
        let labels = Vec::from_iter(sweep.labels());
        Self { counts: vec![0; group_count * labels.len()], labels, lead }
    }

    pub fn group_count(&self) -> usize {
        self.counts.len() / self.labels.len()
    }

    pub fn clear(&mut self) {
        self.counts.fill(0);
    }

    /// Counts a line of `runs.csv`. An unknown label is reported when the tables are derived.
    pub fn add_run(&mut self, group: usize, line: &[u8]) {
        let (cell, label_count) = (get_raw_cell(line, OUTCOME_COLUMN), self.labels.len());
        let index = self.labels.iter().position(|label| label.as_bytes() == cell);
        self.counts[group * label_count + index.unwrap_or(label_count - 1)] += 1;
    }

    /// Returns the seed offsets of the group's next round, of which there are none once it has
    /// settled or has had `max_run_count` runs.
    pub fn get_next_offsets(&self, group: usize, max_run_count: u64) -> Range<u64> {
        let (mut run_count, mut first, mut second) = (0, 0, 0);
        for &count in &self.counts[group * self.labels.len()..][..self.labels.len()] {
            let count = u64::from(count);
            run_count += count;
            (first, second) = (first.max(count), second.max(count.min(first)));
        }
        let end = run_count + self.lead.saturating_sub(first - second);
        run_count..end.min(max_run_count).max(run_count)
    }

    /// Estimates the runs that all groups will have had in the end, from those of binary chase
    /// rules: 4/3 of the lead for a new group, and twice its next round for an unsettled one.
    pub fn estimate_total(&self, max_run_count: u64) -> u64 {
        let estimate_group = |group| match self.get_next_offsets(group, max_run_count) {
            Range { start: 0, end } => (4 * end).div_ceil(3),
            Range { start, end } => start + 2 * (end - start),
        };
        (0..self.group_count()).map(|group| estimate_group(group).min(max_run_count)).sum()
    }
}

/// What stays the same over all the journals of an adaptive sweep.
pub struct AdaptiveSweep<'a> {
    pub list_groups: &'a (dyn Fn() -> Groups<'a> + Sync),
    pub first_seed: u64,
    /// The limit of the last journal.
    pub max_seed_count: u64,
    /// Receives the estimated number of runs of the whole sweep before each round.
    pub estimated_total: &'a AtomicU64,
}

/// Continues every group from its `counts` until it settles or has `max_run_count` runs.
pub struct AdaptiveScheduler<'a, 'b> {
    sweep: &'b AdaptiveSweep<'a>,
    counts: &'b mut LabelCounts<'a>,
    max_run_count: u64,
    round_size: u64,
    /// The trials of this round that have not been asked for, and not been told.
    unasked_count: u64,
    untold_count: u64,
    /// The groups after the one being asked for. Listing them again saves storing their rules.
    groups: Groups<'a>,
    group: (Arc<str>, usize),
    ask_cursor: Cursor,
    tell_cursor: Cursor,
}

/// A position among the trials of a round.
#[derive(Default)]
struct Cursor {
    /// The index of the group after the current one.
    next_group: usize,
    /// The current group's remaining seed offsets.
    offsets: Range<u64>,
}

impl Cursor {
    fn advance_group(&mut self, counts: &LabelCounts, max_run_count: u64) {
        self.offsets = counts.get_next_offsets(self.next_group, max_run_count);
        self.next_group += 1;
    }
}

impl<'a, 'b> AdaptiveScheduler<'a, 'b> {
    pub fn new(
        sweep: &'b AdaptiveSweep<'a>,
        counts: &'b mut LabelCounts<'a>,
        max_run_count: u64,
    ) -> Self {
        let mut scheduler = Self {
            sweep,
            counts,
            max_run_count,
            round_size: 0,
            unasked_count: 0,
            untold_count: 0,
            groups: Box::new(std::iter::empty()),
            group: ("".into(), 0),
            ask_cursor: Cursor::default(),
            tell_cursor: Cursor::default(),
        };
        scheduler.start_round();
        scheduler
    }

    /// Whether every group has had its runs. It has not if too few groups were listed.
    pub fn is_finished(&self) -> bool {
        self.round_size == 0
    }

    fn start_round(&mut self) {
        let counts = &*self.counts;
        let offsets = |group| counts.get_next_offsets(group, self.max_run_count);
        self.round_size = (0..counts.group_count()).map(offsets).map(|it| it.end - it.start).sum();
        (self.unasked_count, self.untold_count) = (self.round_size, self.round_size);
        (self.ask_cursor, self.tell_cursor) = Default::default();
        self.groups = (self.sweep.list_groups)();
        let total = counts.estimate_total(self.sweep.max_seed_count);
        self.sweep.estimated_total.store(total, Ordering::Relaxed);
    }
}

impl Scheduler for AdaptiveScheduler<'_, '_> {
    fn get_round_size(&self) -> u64 {
        self.round_size
    }

    fn ask(&mut self) -> Option<Trial> {
        let unasked_count = self.unasked_count.checked_sub(1)?;
        while self.ask_cursor.offsets.is_empty() {
            self.group = self.groups.next()?;
            self.ask_cursor.advance_group(self.counts, self.max_run_count);
        }
        self.unasked_count = unasked_count;
        let ((rule, point), offset) = (self.group.clone(), self.ask_cursor.offsets.next()?);
        Some(Trial { rule, point, seed: self.sweep.first_seed + offset })
    }

    fn tell(&mut self, _trial_index: u64, rows: &[&str]) {
        while self.tell_cursor.offsets.next().is_none() {
            self.tell_cursor.advance_group(self.counts, self.max_run_count);
        }
        let line = rows.first().map_or("", |row| row);
        self.counts.add_run(self.tell_cursor.next_group - 1, line.as_bytes());
        self.untold_count -= 1;
        if self.untold_count == 0 {
            self.start_round();
        }
    }
}
