//! `neighbours`: the rules that differ from one in a single entry.

use rulespace_automata::{ElementaryRule, LifeRule, Rule as CellRule};
use rulespace_rules::ChaseRule;

use super::index::{RuleIndex, create_matrix};
use super::matches::Matches;
use crate::error::{Error, Result, bail};
use crate::rule::Rule;
use crate::settings::Options;

/// A rule that differs from another in one entry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Neighbour {
    /// The rule, with the other's naming of colours.
    pub rule: Rule,
    /// The colour that moves or, in an automaton, the cell's state.
    pub row: usize,
    /// The colour that it reacts to, the number of live neighbours in a Life-like rule, or
    /// `2 · left + right` in an elementary rule.
    pub column: usize,
}

/// Lists the rules one entry away from `rule`, row by row. A bonded rule keeps its bond limits.
pub fn list_neighbours(rule: &Rule) -> Result<Vec<Neighbour>> {
    let mut neighbours = Vec::new();
    let mut add = |rule, row, column| neighbours.push(Neighbour { rule, row, column });
    match rule {
        Rule::HunarLink(link) => return list_neighbours(&Rule::Chase(link.matrix().clone())),
        Rule::Chase(matrix) => {
            for (matrix, row, column) in list_changed_matrices(matrix)? {
                add(Rule::Chase(matrix), row, column);
            }
        }
        Rule::Bonded(rule) => {
            for (matrix, row, column) in list_changed_matrices(rule.matrix())? {
                add(Rule::Bonded(rule.with_matrix(&matrix).map_err(Error::invalid)?), row, column);
            }
        }
        Rule::Automaton(automaton) => match automaton.rule {
            CellRule::Life(rule) => {
                for bit in 0..18 {
                    let rule = LifeRule::from_number(rule.number() ^ 1 << bit);
                    let rule = CellRule::Life(rule.expect("the number has 18 bits"));
                    add(Rule::Automaton(rule.into()), bit / 9, bit % 9);
                }
            }
            CellRule::Elementary(ElementaryRule(number)) => {
                for (state, sides) in (0..8).map(|index| (index / 4, index % 4)) {
                    let bit = 4 * (sides / 2) + 2 * state + sides % 2;
                    let rule = CellRule::Elementary(ElementaryRule(number ^ 1 << bit));
                    add(Rule::Automaton(rule.into()), state, sides);
                }
            }
        },
        Rule::Ecosystem(_) => bail!("{rule} is an ecosystem; name one of its ancestors instead"),
        Rule::Soup(_) => bail!("{rule} has real-valued entries, so it has no neighbours"),
    }
    Ok(neighbours)
}

/// Lists each matrix that has one entry changed to another digit, with its row and column.
fn list_changed_matrices(matrix: &ChaseRule) -> Result<Vec<(ChaseRule, usize, usize)>> {
    let Ok(values) = matrix.kind().get_digit_weights() else {
        bail!("{matrix} has real-valued entries, so it has no neighbours")
    };
    let (mut matrices, mut weights) = (Vec::new(), matrix.weights().to_vec());
    for (index, &original) in matrix.weights().iter().enumerate() {
        for &value in values.iter().filter(|&&value| value != original) {
            weights[index] = value;
            let changed = create_matrix(matrix.kind(), &weights).expect("the kind has this value");
            matrices.push((changed, index / matrix.colours(), index % matrix.colours()));
        }
        weights[index] = original;
    }
    Ok(matrices)
}

/// Returns the table `rule,canonical,row,column` of [`list_neighbours`].
///
/// With `index`, classes are those of that sweep, and its labels follow: a row for each
/// combination of its varied settings, or one row of empty cells for a class that it lacks.
pub fn neighbours<'a>(rule: &Rule, index: Option<&'a RuleIndex>) -> Result<Matches<'a>> {
    const COLUMNS: [&str; 4] = ["rule", "canonical", "row", "column"];
    let neighbours = list_neighbours(&rule.split_suffix(&mut Options::default())?)?;
    let texts: Vec<String> = neighbours.iter().map(|other| other.rule.to_string()).collect();
    let classes: Vec<String> = match index {
        Some(index) => {
            // This reports a rule of another family by the user's own text.
            index.find_rows_of_each(std::slice::from_ref(rule))?;
            texts.iter().map(|text| index.find_canonical(text)).collect::<Result<_>>()?
        }
        None => (rule.family().tabulate_rules(texts.iter().cloned())?.skip(1))
            .map(|facts| Ok(facts?.pop().unwrap_or_default()))
            .collect::<Result<_>>()?,
    };
    let rules: Vec<Rule> = neighbours.iter().map(|other| other.rule.clone()).collect();
    let rows = (neighbours.into_iter().zip(texts).zip(classes)).map(|((other, text), class)| {
        vec![text, class, other.row.to_string(), other.column.to_string()]
    });
    let Some(index) = index else { return Ok(Matches::new(COLUMNS, rows, None)) };

    let (found, labels) = (index.find_rows_of_each(&rules)?, index.list_label_columns());
    let missing_count = found.iter().filter(|rows| rows.is_none()).count();
    let note = (missing_count > 0).then(|| {
        let (name, count) = (&index.table.name, rules.len());
        format!(
            "{name} does not hold {missing_count} of the {count} neighbours; their labels are empty"
        )
    });
    let names: Vec<_> = labels.iter().map(|&label| index.column_names()[label].as_str()).collect();
    let rows = rows.zip(found).flat_map(move |(cells, found)| {
        let stored_rows = found.map_or(vec![None], |rows| rows.map(Some).collect());
        let add_labels = |row: Option<usize>| {
            let get_label = |&label| row.map(|row| index.get_cell(row, label).into());
            let labels = labels.iter().map(|label| get_label(label).unwrap_or_default());
            cells.iter().cloned().chain(labels).collect()
        };
        stored_rows.into_iter().map(add_labels).collect::<Vec<Vec<String>>>()
    });
    Ok(Matches::new(COLUMNS.into_iter().chain(names), rows, note))
}
