//! Evaluating conditions on a table. A name or value that the table cannot have is an error.

use rulespace_input::format_excerpt;
use rulespace_sweep::TAGS_COLUMN;

use super::column::{Column, parse_number};
use super::condition::{Condition, Operator};
use super::table::Table;
use crate::configuration::name_outcome;
use crate::error::{Error, Result, bail};

/// Values that stand for an empty cell.
const EMPTY_VALUES: [&str; 6] = ["", "empty", "none", "null", "nan", "na"];

/// Whether each row satisfies a condition.
type Mask = Vec<bool>;
/// Returns the first row of a rule, given its text.
type FindRule<'a> = &'a dyn Fn(&str) -> Result<usize>;

impl Table {
    /// Returns the rows that satisfy all `conditions`, which have the syntax of `--where`.
    pub fn filter_rows(&self, conditions: &[String], find_rule: FindRule) -> Result<Vec<usize>> {
        let mut rows: Vec<usize> = (0..self.row_count).collect();
        for text in conditions {
            let mask =
                Condition::parse(text).and_then(|condition| self.evaluate(&condition, find_rule));
            let mask =
                mask.or_else(|cause| bail!("condition {}: {cause}", format_excerpt(text)))?;
            rows.retain(|&row| mask[row]);
        }
        Ok(rows)
    }

    fn evaluate(&self, condition: &Condition, find_rule: FindRule) -> Result<Mask> {
        match *condition {
            Condition::Any(ref parts) | Condition::All(ref parts) => {
                let is_all = matches!(condition, Condition::All(_));
                let mut mask = vec![is_all; self.row_count];
                for part in parts {
                    for (total, value) in mask.iter_mut().zip(self.evaluate(part, find_rule)?) {
                        *total = if is_all { *total & value } else { *total | value };
                    }
                }
                Ok(mask)
            }
            Condition::Not(ref inner) => {
                Ok(self.evaluate(inner, find_rule)?.iter().map(|b| !b).collect())
            }
            Condition::Name(name) => self.evaluate_name(name, find_rule),
            Condition::Comparison(left, operator, right) => {
                match (self.find_column(left), self.find_column(right)) {
                    (Ok(column), _) => self.evaluate_comparison(column, operator, right, find_rule),
                    (Err(_), Ok(column)) if parse_number(left).is_some() => {
                        self.evaluate_comparison(column, operator.to_reversed(), left, find_rule)
                    }
                    (Err(_), Err(error)) if parse_number(left).is_some() => Err(error),
                    (Err(error), _) => Err(error),
                }
            }
        }
    }

    fn evaluate_name(&self, name: &str, find_rule: FindRule) -> Result<Mask> {
        let tags = self.tags.iter().map(String::as_str);
        let compare = |column, operator, value| {
            self.evaluate_comparison(self.find_column(column)?, operator, value, find_rule)
        };
        if find_known("outcome", name, self.list_outcomes()).is_ok() {
            return compare(self.outcome_column, Operator::Equal, name);
        } else if find_known("tag", name, tags.clone()).is_ok() {
            return compare(TAGS_COLUMN, Operator::Has, name);
        }
        match self.find_column(name) {
            Ok(index) if self.is_boolean(&self.columns[index]) => {
                compare(name, Operator::Equal, "true")
            }
            Ok(_) => bail!(
                "the column {name} needs a comparison, such as \"{name}>0\"; \
                 in a shell, put quotes around it"
            ),
            Err(_) => {
                let names = self.list_outcomes().into_iter().chain(tags);
                let error = Error::unknown("tag or outcome", &name.to_lowercase(), names);
                match self.get_column(TAGS_COLUMN) {
                    Some(_) => Err(error),
                    None => bail!("{error} ({})", self.describe_missing_tags()),
                }
            }
        }
    }

    fn evaluate_comparison(
        &self,
        index: usize,
        operator: Operator,
        value: &str,
        find_rule: FindRule,
    ) -> Result<Mask> {
        let (name, column) = (self.column_names[index].as_str(), &self.columns[index]);
        let is_equality = matches!(operator, Operator::Equal | Operator::Has);
        let is_empty_value = EMPTY_VALUES.iter().any(|other| value.eq_ignore_ascii_case(other));
        let test_cells =
            |test: &dyn Fn(&str) -> bool| Ok(self.create_mask(|row| test(&column.get_cell(row))));
        let is_all_empty = || (0..self.row_count).all(|row| column.is_empty_at(row));
        let axis = self.varied.iter().find(|axis| axis.name == name);

        match (name, axis) {
            (_, Some(axis)) if is_equality => {
                let values = axis.values.iter().map(String::as_str);
                let number = parse_number(value);
                let equal = values.clone().find(|v| number.is_some() && parse_number(v) == number);
                let category = format!("value of {name}");
                let expected = equal.map_or_else(|| find_known(&category, value, values), Ok)?;
                test_cells(&|cell| cell == expected)
            }
            _ if is_equality && is_empty_value => Ok(self.create_mask(|r| column.is_empty_at(r))),
            _ if is_equality && [self.outcome_column, "second_outcome"].contains(&name) => {
                let expected = find_known("outcome", value, self.list_outcomes())?;
                test_cells(&|cell| name_outcome(cell) == expected)
            }
            (TAGS_COLUMN, _) if is_equality => {
                let known = || self.tags.iter().map(String::as_str);
                let tags = value.split_whitespace().map(|tag| find_known("tag", tag, known()));
                let tags = tags.collect::<Result<Vec<_>>>()?;
                test_cells(&|cell| tags.iter().all(|tag| cell.split(' ').any(|word| word == *tag)))
            }
            ("rule" | "canonical", _) if is_equality => {
                let expected = column.get_cell(find_rule(value)?);
                test_cells(&|cell| cell == expected)
            }
            _ if is_equality && self.is_boolean(column) => {
                let expected = match value.to_lowercase().as_str() {
                    "true" | "yes" | "1" => "true",
                    "false" | "no" | "0" => "false",
                    _ => bail!("{name} is true or false, not {}", format_excerpt(value)),
                };
                test_cells(&|cell| cell == expected)
            }
            _ if column.is_numeric() && parse_number(value).is_some() => {
                let compare = column.create_comparator(value);
                Ok(self.create_mask(|row| compare(row).is_some_and(|o| operator.accepts(o))))
            }
            // A column with no values at all may be one of text.
            _ if column.is_numeric() && !(is_equality && is_all_empty()) => {
                let other = self.find_column(value).ok().map(|index| &self.columns[index]);
                let Some(other) = other.filter(|other| other.is_numeric()) else {
                    let value = format_excerpt(value);
                    bail!(
                        "expected a number or a numeric column to compare with {name}, got {value}"
                    )
                };
                let compare = |row| column.compare_cells(other, row);
                Ok(self.create_mask(|row| compare(row).is_some_and(|o| operator.accepts(o))))
            }
            _ if operator == Operator::Has => {
                test_cells(&|cell| cell.split(' ').any(|word| word.eq_ignore_ascii_case(value)))
            }
            _ if is_equality => test_cells(&|cell| cell.eq_ignore_ascii_case(value)),
            _ => bail!("{name} is not numeric, so it takes only =, != and has"),
        }
    }

    fn create_mask(&self, test: impl Fn(usize) -> bool) -> Mask {
        (0..self.row_count).map(test).collect()
    }

    fn is_boolean(&self, column: &Column) -> bool {
        (0..self.row_count).all(|row| matches!(&*column.get_cell(row), "true" | "false"))
    }

    fn list_outcomes(&self) -> Vec<&str> {
        self.outcomes.iter().map(String::as_str).collect()
    }
}

/// Returns the one of `known_names` that is `name` in any letter case.
fn find_known<'a>(
    category: &str,
    name: &str,
    known_names: impl IntoIterator<Item = &'a str> + Clone,
) -> Result<&'a str> {
    let found = known_names.clone().into_iter().find(|known| known.eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::unknown(category, &name.to_lowercase(), known_names))
}
