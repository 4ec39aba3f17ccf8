//! Stratified sampling of a table that is too long to hold in memory.

/// 2⁶⁴ divided by the golden ratio. Its multiples modulo 2⁶⁴ are a low-discrepancy sequence.
const GOLDEN_RATIO_STEP: u64 = 0x9E37_79B9_7F4A_7C15;

/// Selects rows from a stream, in constant memory.
///
/// Outcomes share the limit equally, and those with few rows leave their unused quota to the rest.
/// An outcome's rows are divided into as many equal strata as its quota, and one row is selected
/// from each. The offset in the stratum varies, because a fixed stride could select the same value
/// of a varied setting every time. A table within the limit is selected whole.
#[derive(Clone, Debug)]
pub struct RowSampler {
    outcomes: Vec<OutcomeCounts>,
}

#[derive(Clone, Copy, Debug, Default)]
struct OutcomeCounts {
    total: u64,
    quota: u64,
    seen: u64,
    selected: u64,
}

impl RowSampler {
    /// Plans to select `limit` rows, and at least one of each outcome, given outcome `totals`.
    pub fn new(totals: &[u64], limit: usize) -> Self {
        let mut outcomes: Vec<_> =
            totals.iter().map(|&total| OutcomeCounts { total, ..Default::default() }).collect();
        let mut rarest_first: Vec<_> = outcomes.iter_mut().collect();
        rarest_first.sort_by_key(|counts| counts.total);
        let mut unassigned = limit as u64;
        for (counts, remaining) in rarest_first.into_iter().zip((1..=totals.len() as u64).rev()) {
            counts.quota = (unassigned / remaining).max(1).min(counts.total);
            unassigned = unassigned.saturating_sub(counts.quota);
        }
        Self { outcomes }
    }

    /// Returns whether the next row is selected, given the index of its outcome in the totals.
    /// Rows beyond those totals are not selected.
    pub fn select_next(&mut self, outcome_index: usize) -> bool {
        let counts = self.outcomes.get_mut(outcome_index);
        let Some(counts) = counts.filter(|counts| counts.selected < counts.quota) else {
            return false;
        };
        let [start, end] = [counts.selected, counts.selected + 1]
            .map(|index| u128::from(index) * u128::from(counts.total) / u128::from(counts.quota));
        let fraction = u128::from((counts.selected + 1).wrapping_mul(GOLDEN_RATIO_STEP));
        let is_selected = u128::from(counts.seen) == start + (((end - start) * fraction) >> 64);
        counts.seen += 1;
        counts.selected += u64::from(is_selected);
        is_selected
    }
}
