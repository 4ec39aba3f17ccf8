//! The statistics of one rule's runs.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;

use crate::certainty::CertaintyCache;
use crate::error::{Error, Result, check_stop};
use crate::number::{format_number, format_optional};
use crate::rows::{Row, Rows};
use crate::spec::{JobSpec, OUTCOME_COLUMN, RUNS, SweepSpec};

/// A rule's second most frequent outcome is reported if it has one run in this many.
const SECOND_OUTCOME_ONE_IN: u64 = 4;

/// The runs of one rule at one grid point.
pub struct RunGroup {
    pub rule: String,
    /// The number of runs with each of [`SweepSpec::labels`].
    counts: Vec<u64>,
    /// The number of runs with each tag.
    tag_counts: Vec<u64>,
    /// The sum and the number of each measurement's non-empty cells.
    sums: Vec<(f64, u64)>,
}

impl RunGroup {
    pub fn new(sweep: &SweepSpec) -> Self {
        Self {
            rule: String::new(),
            counts: vec![0; sweep.labels().count()],
            tag_counts: vec![0; sweep.tags.len()],
            sums: vec![(0.0, 0); sweep.measurements.len()],
        }
    }

    /// Consecutive rules of a list may be equal, so the group ends where the first seed recurs.
    pub fn read(
        runs: &mut Rows,
        spec: &JobSpec,
        sweep: &SweepSpec,
        stop: &AtomicBool,
    ) -> Result<Self> {
        let mut group = Self::new(sweep);
        let is_later = |row: &Row| row.parse_integer("seed").ok() != Some(spec.first_seed);
        for index in 0..spec.seed_count {
            check_stop(stop)?;
            let is_required = index == 0 || sweep.stopping.is_none();
            match runs.read_row_if(|row| is_required || is_later(row))? {
                Some(row) => group.add_run(row, sweep)?,
                None if is_required => return Err(Error::WrongLength(RUNS.into())),
                None => break,
            }
        }
        Ok(group)
    }

    /// Adds a row of `runs.csv`.
    pub fn add_run(&mut self, row: &Row, sweep: &SweepSpec) -> Result<()> {
        row.text("rule")?.clone_into(&mut self.rule);
        let outcome = row.text("outcome")?;
        let index = sweep.labels().position(|label| label == outcome);
        self.counts[index.ok_or_else(|| row.to_error("an outcome", outcome))?] += 1;
        for tag in row.tags() {
            let index = sweep.tags.iter().position(|other| other == tag);
            self.tag_counts[index.ok_or_else(|| row.to_error("a tag", tag))?] += 1;
        }
        let cells = row.cells().skip(OUTCOME_COLUMN + sweep.label_columns().count());
        for (cell, (sum, cell_count)) in cells.zip(&mut self.sums) {
            if let Some(value) = row.parse_cell(cell)? {
                *sum += value;
                *cell_count += 1;
            }
        }
        Ok(())
    }

    /// Returns the mean of a measurement's non-empty cells.
    pub fn get_mean(&self, index: usize) -> Option<f64> {
        let (sum, count) = self.sums[index];
        (count > 0).then(|| sum / count as f64)
    }

    /// Returns each label with its index, most frequent first, with ties in the sweep's order.
    pub fn rank_labels<'a>(&self, sweep: &'a SweepSpec) -> Vec<(usize, &'a str)> {
        let mut labels: Vec<_> = sweep.labels().enumerate().collect();
        labels.sort_by_key(|&(index, label)| {
            let priority = sweep.tie_order.iter().position(|other| other == label);
            (Reverse(self.counts[index]), priority.unwrap_or(usize::MAX))
        });
        labels
    }

    /// Returns the class with the most runs, given each outcome's class. The earliest wins a tie.
    fn find_modal_class(&self, classes: &[String]) -> String {
        let count_runs = |class: &&String| -> u64 {
            let counts = classes.iter().zip(&self.counts);
            counts.filter(|(other, _)| other == class).map(|(_, count)| count).sum()
        };
        let mode = classes.iter().rev().max_by_key(count_runs);
        mode.filter(|class| count_runs(class) > 0).cloned().unwrap_or_default()
    }

    /// Returns the cells from `outcome` to the last mean.
    pub fn format_statistics(
        &self,
        sweep: &SweepSpec,
        ranking: &[(usize, &str)],
        certainties: &mut CertaintyCache,
    ) -> Vec<String> {
        let run_count: u64 = self.counts.iter().sum();
        let [(first_count, first), (second_count, second)] =
            [ranking[0], ranking[1]].map(|(index, label)| (self.counts[index], label));
        let format_share = |count: u64| format_number(count as f64 / run_count as f64);
        let mut cells = vec![first.to_owned()];
        cells.extend(sweep.format_tags(|index| 2 * self.tag_counts[index] > run_count));
        cells.push(format_share(first_count));
        if sweep.has_certainty() {
            // Failing and being unlabelled are candidates only for a rule that has such runs.
            let is_candidate =
                |&index: &usize| index < sweep.outcomes.len() || self.counts[index] > 0;
            let indices = ranking.iter().map(|&(index, _)| index).filter(is_candidate);
            let counts = indices.map(|index| self.counts[index]).collect();
            cells.push(format_number(certainties.get_certainty(counts)));
        }
        cells.extend([
            (second_count == first_count).to_string(),
            if second_count * SECOND_OUTCOME_ONE_IN >= run_count { second } else { "" }.to_owned(),
            run_count.to_string(),
        ]);
        cells.extend(self.counts[..=sweep.outcomes.len()].iter().map(u64::to_string));
        cells.extend(self.tag_counts.iter().copied().map(format_share));
        cells.extend(sweep.groupings.values().map(|classes| self.find_modal_class(classes)));
        cells.extend((0..self.sums.len()).map(|index| format_optional(self.get_mean(index))));
        cells
    }
}
