//! The default order of `top`: weighted farthest-point sampling of the lively rows.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rulespace_sweep::Outcome;

use super::index::{RowGroups, RuleIndex};

/// The outcomes of worlds that have stopped.
const STATIC_OUTCOMES: [&str; 2] = ["frozen", "dead"];
/// The measurement of liveliness, for particles and for automata.
const LIVELINESS_COLUMNS: [&str; 2] = ["drift_speed", "input_entropy_variance"];
/// The number of candidates in each tier that are sampled by distance, which takes quadratic time.
const MAX_SAMPLED_ROWS: usize = 4096;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Activity {
    Moving,
    Static,
    Unknown,
}

struct Candidate {
    row: usize,
    /// From 0 to 1.
    liveliness: f32,
    /// The activity, and whether a better row has the same class. Lower tiers come first.
    tier: (Activity, bool),
    /// The row's rank by liveliness among those of its tier with the same outcome and tags.
    turn: u32,
}

impl RuleIndex {
    /// Orders `rows` so that every prefix is lively and varied, and returns the first `limit`.
    pub(crate) fn select_lively_rows(&self, rows: &[usize], limit: usize) -> Vec<usize> {
        let mut selected = Vec::new();
        for tier in self.rank_candidates(rows).chunk_by(|a, b| a.tier == b.tier) {
            let (pool, rest) = tier.split_at(tier.len().min(MAX_SAMPLED_ROWS));
            selected.extend(self.sample_farthest(pool, limit - selected.len()));
            selected
                .extend(rest.iter().map(|candidate| candidate.row).take(limit - selected.len()));
        }
        selected
    }

    /// Sorts by tier, and within a tier takes the liveliest row with each label in turn.
    fn rank_candidates(&self, rows: &[usize]) -> Vec<Candidate> {
        let [outcomes, agreements] = ["outcome", "agreement"].map(|name| self.get_column(name));
        let motions = LIVELINESS_COLUMNS.iter().find_map(|name| self.get_column(name));
        let get_motion = |row| motions.and_then(|column| column.get_number(row)).unwrap_or(0.0);
        let mean_motion = rows.iter().map(|&row| get_motion(row)).sum::<f64>() / rows.len() as f64;

        let create_candidate = |&row: &usize| {
            let activity = match &*outcomes.map(|column| column.get_cell(row)).unwrap_or_default() {
                outcome if STATIC_OUTCOMES.contains(&outcome) => Activity::Static,
                outcome if outcome.is_empty() || outcome == Outcome::Failed.name() => {
                    Activity::Unknown
                }
                _ => Activity::Moving,
            };
            let agreement = agreements.and_then(|column| column.get_number(row)).unwrap_or(1.0);
            let motion = get_motion(row) / (get_motion(row) + mean_motion).max(f64::MIN_POSITIVE);
            Candidate {
                row,
                liveliness: (agreement * motion) as f32,
                tier: (activity, false),
                turn: 0,
            }
        };
        let mut candidates: Vec<_> = rows.iter().map(create_candidate).collect();
        candidates.sort_by(|a, b| a.tier.cmp(&b.tier).then(b.liveliness.total_cmp(&a.liveliness)));

        let RowGroups { class_ids, label_ids } = self.get_groups();
        let mut is_class_seen = vec![false; self.row_count()];
        let mut turn_counts = vec![[0; 2]; self.row_count()];
        for Candidate { row, tier: (_, is_repeat), turn, .. } in &mut candidates {
            *is_repeat = std::mem::replace(&mut is_class_seen[class_ids[*row]], true);
            let turn_count = &mut turn_counts[label_ids[*row]][usize::from(*is_repeat)];
            *turn_count += 1;
            *turn = *turn_count;
        }
        candidates.sort_by_key(|candidate| (candidate.tier, candidate.turn));
        candidates
    }

    /// Repeatedly takes the candidate with the highest liveliness times distance to the nearest one
    /// taken, over one plus the number taken with its labels. The earliest wins a tie.
    ///
    /// A score can only fall, so a candidate is brought up to date only when it heads the heap.
    fn sample_farthest(&self, pool: &[Candidate], limit: usize) -> Vec<usize> {
        // The bits of a float that is not negative have its order.
        let compute_score = |index: usize, square: f32, divisor: f32| {
            (pool[index].liveliness * square.sqrt() / divisor).to_bits()
        };
        // For each candidate, the squared distance, the divisor, and how many rows they cover.
        let mut states = vec![(f32::MAX, 1.0, 0); pool.len()];
        let mut heap: BinaryHeap<_> = (0..pool.len())
            .map(|index| (compute_score(index, f32::MAX, 1.0), Reverse(index)))
            .collect();
        let (features, label_ids) = (self.get_features(), &self.get_groups().label_ids);
        let mut taken = Vec::new();
        while taken.len() < limit
            && let Some((_, Reverse(index))) = heap.pop()
        {
            let (row, (square, divisor, seen_count)) = (pool[index].row, &mut states[index]);
            if *seen_count == taken.len() {
                taken.push(row);
                continue;
            }
            for &other in &taken[*seen_count..] {
                *square = square.min(features.compute_squared_distance(row, other));
                *divisor += f32::from(label_ids[row] == label_ids[other]);
            }
            *seen_count = taken.len();
            heap.push((compute_score(index, *square, *divisor), Reverse(index)));
        }
        taken
    }
}
