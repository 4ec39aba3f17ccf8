//! `summary.csv`: how many rules had each outcome.

use std::path::Path;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::error::Result;
use crate::number::format_optional;
use crate::rows::Row;
use crate::spec::{SUMMARY, SweepSpec};
use crate::table::{TableChecksum, TableWriter};

/// The columns before the varied settings.
pub const SUMMARY_COLUMNS: [&str; 6] =
    ["outcome", "rules", "share", "share_low", "share_high", "weighted_share"];
/// The standard normal quantile of a 95% interval.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// One outcome at one point of the grid.
#[derive(Clone, Debug, PartialEq)]
pub struct SummaryRow {
    /// One of the model's outcomes, `failed`, or empty for unlabelled rules.
    pub outcome: String,
    /// The number of rules with that outcome.
    pub rules: u64,
    /// Their share of the rules, unless there are no rules.
    pub share: Option<f64>,
    /// The 95% Wilson interval of `share`, if the rules were sampled.
    pub interval: Option<(f64, f64)>,
    /// Their share with each rule weighted by its class size, if every rule has one.
    pub weighted_share: Option<f64>,
    /// The value of each varied setting.
    pub varied: Vec<String>,
}

impl SummaryRow {
    pub(crate) fn from_row<'a>(row: &Row, axes: impl Iterator<Item = &'a str>) -> Result<Self> {
        Ok(Self {
            outcome: row.text("outcome")?.into(),
            rules: row.parse_integer("rules")?,
            share: row.number("share")?,
            interval: row.number("share_low")?.zip(row.number("share_high")?),
            weighted_share: row.number("weighted_share")?,
            varied: axes.map(|name| row.text(name).map(String::from)).collect::<Result<_>>()?,
        })
    }
}

/// Accumulates the rule count and total class size for each grid point and label.
pub struct SummaryBuilder<'a> {
    sweep: &'a SweepSpec,
    totals: Vec<Vec<(u64, BigUint)>>,
    is_weighted: bool,
}

impl<'a> SummaryBuilder<'a> {
    pub fn new(sweep: &'a SweepSpec) -> Self {
        let point_totals = vec![(0, BigUint::ZERO); sweep.labels().count()];
        Self { sweep, totals: vec![point_totals; sweep.point_count()], is_weighted: true }
    }

    pub fn add_rule(&mut self, point: usize, label_index: usize, class_size: Option<&BigUint>) {
        let (rule_count, weight) = &mut self.totals[point][label_index];
        *rule_count += 1;
        *weight += class_size.unwrap_or(&BigUint::ZERO);
        self.is_weighted &= class_size.is_some();
    }

    pub fn write_table(&self, directory: &Path) -> Result<TableChecksum> {
        let sweep = self.sweep;
        let mut table = TableWriter::create(directory, SUMMARY)?;
        table.write_row(SUMMARY_COLUMNS.into_iter().chain(sweep.axis_names()))?;
        for (point, totals) in self.totals.iter().enumerate() {
            let total: u64 = totals.iter().map(|(count, _)| count).sum();
            let total_weight: BigUint = totals.iter().map(|(_, weight)| weight).sum();
            let is_sampled = sweep.rules.sampled_from.is_some() && total > 0;
            for (index, (label, (count, weight))) in sweep.labels().zip(totals).enumerate() {
                if index >= sweep.outcomes.len() && *count == 0 {
                    continue;
                }
                let share = (total > 0).then(|| *count as f64 / total as f64);
                let (low, high) =
                    is_sampled.then(|| compute_wilson_interval(*count, total)).unzip();
                let weighted = compute_ratio(weight, &total_weight).filter(|_| self.is_weighted);
                let mut cells = vec![label.to_owned(), count.to_string()];
                cells.extend([share, low, high, weighted].map(format_optional));
                table.write_row(cells.iter().map(String::as_str).chain(sweep.get_point(point)))?;
            }
        }
        table.finish()
    }
}

fn compute_ratio(numerator: &BigUint, denominator: &BigUint) -> Option<f64> {
    // Both are shifted right equally if they would overflow an `f64`.
    let shift = denominator.bits().saturating_sub(1000);
    let to_f64 = |value: &BigUint| (value >> shift).to_f64();
    if denominator.is_zero() { None } else { Some(to_f64(numerator)? / to_f64(denominator)?) }
}

/// Returns the 95% Wilson score interval.
pub fn compute_wilson_interval(successes: u64, trials: u64) -> (f64, f64) {
    let (k, n) = (successes as f64, trials as f64);
    let upper = k + Z_95 * Z_95 / 2.0 + Z_95 * (k * (n - k) / n + Z_95 * Z_95 / 4.0).sqrt();
    // The lower root comes from the roots' product, which is exactly 0 with no successes.
    (k * k / (n * upper), upper / (n + Z_95 * Z_95))
}
