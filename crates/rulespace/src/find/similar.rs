//! `similar`: the rules nearest to one in their measurements.

use rulespace_sweep::format_number;

use super::index::RuleIndex;
use super::matches::Matches;
use crate::error::{Result, bail};
use crate::rule::Rule;

impl RuleIndex {
    /// Returns the `limit` other rules nearest to `rule`, among the rows that satisfy `conditions`.
    ///
    /// The columns are `rule`, `distance` and, unless settings are varied, the labels.
    pub fn similar(&self, rule: &Rule, conditions: &[String], limit: usize) -> Result<Matches<'_>> {
        let nearest = self.find_nearest_rows(rule, conditions, limit)?;
        let note =
            nearest.is_empty().then(|| format!("no other rule of {} matches", self.table.name));
        let mut columns = vec![self.find_column("rule")?];
        if self.get_sweep().point_count() == 1 {
            columns.extend(self.list_label_columns());
        }
        let mut names: Vec<_> = columns.iter().map(|&c| self.column_names()[c].as_str()).collect();
        names.insert(1, "distance");
        let format_row = move |(row, distance)| {
            let mut cells: Vec<_> = columns.iter().map(|&c| self.get_cell(row, c).into()).collect();
            cells.insert(1, format_number(distance));
            cells
        };
        Ok(Matches::new(names, nearest.into_iter().map(format_row), note))
    }

    /// Returns the first matching row and the distance of each rule of [`Self::similar`].
    ///
    /// The distance is the root mean square difference of the standardised measurements. Where
    /// settings are varied, each row is compared with the row of `rule` at the same settings.
    pub fn find_nearest_rows(
        &self,
        rule: &Rule,
        conditions: &[String],
        limit: usize,
    ) -> Result<Vec<(usize, f64)>> {
        self.find_nearest_among(rule, self.filter_rows(conditions)?, limit)
    }

    /// Does the same among `rows`, which must be ascending.
    pub(crate) fn find_nearest_among(
        &self,
        rule: &Rule,
        mut rows: Vec<usize>,
        limit: usize,
    ) -> Result<Vec<(usize, f64)>> {
        let (targets, features) = (self.find_rows(rule)?, self.get_features());
        if !targets.clone().any(|row| features.is_measured(row)) {
            bail!(
                "{rule} has no measurements in {}: its runs failed or were too short",
                self.table.name
            );
        }
        let (rules, point_count) = (&self.table.columns[self.find_column("rule")?], targets.len());
        let target_rule = rules.get_cell(targets.start);
        rows.retain(|&row| rules.get_cell(row) != target_rule);

        let compute_distance = |rows: &[usize]| {
            let squares = rows.iter().map(|&row| {
                f64::from(features.compute_squared_distance(row, targets.start + row % point_count))
            });
            (rows[0], (squares.sum::<f64>() / rows.len() as f64).sqrt())
        };
        let mut nearest: Vec<_> = (rows.chunk_by(|a, b| a / point_count == b / point_count))
            .filter(|rows| rows.iter().any(|&row| features.is_measured(row)))
            .map(compute_distance)
            .collect();
        let compare = |a: &(usize, f64), b: &(usize, f64)| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0));
        if limit < nearest.len() {
            nearest.select_nth_unstable_by(limit, compare);
            nearest.truncate(limit);
        }
        nearest.sort_unstable_by(compare);
        Ok(nearest)
    }
}
