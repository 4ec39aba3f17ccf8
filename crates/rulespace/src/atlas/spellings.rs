//! The texts that name each rule of an atlas, whose page has no parser and looks them up.

use std::collections::BTreeSet;

use rulespace_automata::{LifeRule, Rule as CellRule};
use rulespace_render::atlas::{Abbreviation, Atlas, Spelling, normalize_spelling};
use rulespace_rules::ChaseRule;

use super::resolved_rule::ResolvedRule;
use crate::find::iter_other_notations;
use crate::rule::Rule;

/// The disk space for colour permutations. Those of 10,000 five-colour rules fit.
const MAX_PERMUTATION_BYTES: usize = 32 << 20;
/// What a spelling takes on disk besides its text.
const ROW_BYTES: usize = 12;
/// A Life-like rule is listed with its digits in every order if it has at most this many orders.
const MAX_DIGIT_ORDERS: usize = 12;

/// A rule of an atlas, and which other rules its entries stand for.
pub(super) struct ListedRule {
    rule: Rule,
    entry_index: usize,
    equivalent_rules: Vec<String>,
    represents_permutations: bool,
}

impl ListedRule {
    pub fn new(rule: &Rule, resolved: &ResolvedRule, entry_index: usize) -> Self {
        Self {
            rule: rule.clone(),
            entry_index,
            equivalent_rules: resolved.equivalent_rules.clone(),
            represents_permutations: resolved.matrix.as_ref().is_some_and(|it| it.represents_class),
        }
    }

    /// Keeps only the rules that are also equivalent in `other`, another entry of the same rule.
    pub fn restrict_class(&mut self, other: &Self) {
        self.equivalent_rules.retain(|rule| other.equivalent_rules.contains(rule));
        self.represents_permutations &= other.represents_permutations;
    }
}

/// Adds each rule's spellings, then its colour permutations, then their other notations, as far
/// as they fit. Small classes come first.
pub(super) fn add_spellings(atlas: &mut Atlas, mut rules: Vec<ListedRule>) {
    rules.sort_by_key(|listed| listed.entry_index);
    let rule_texts = atlas.entries.iter().map(|entry| entry.summary.rule.as_str());
    atlas.abbreviations = list_abbreviations(rule_texts);
    let mut add = |texts: Vec<String>, entry_index, is_equivalent| {
        let texts = BTreeSet::from_iter(texts.iter().map(|text| normalize_spelling(text)));
        let to_spelling = |text| Spelling { text, is_equivalent, entry_index };
        atlas.spellings.extend(texts.into_iter().map(to_spelling));
    };
    let mut matrices = Vec::new();
    for ListedRule { rule, entry_index, equivalent_rules, represents_permutations } in &rules {
        add(list_spellings(rule), *entry_index, false);
        let others = equivalent_rules.iter().filter_map(|text| text.parse().ok());
        add(others.flat_map(|rule| list_spellings(&rule)).collect(), *entry_index, true);
        if let (Rule::Chase(matrix), true) = (rule, represents_permutations) {
            matrices.push((matrix, *entry_index));
        }
    }

    matrices.sort_by_key(|(matrix, _)| matrix.colours());
    let mut free_bytes = MAX_PERMUTATION_BYTES;
    let notations: [fn(&ChaseRule) -> Vec<String>; 2] =
        [|matrix| vec![matrix.to_string()], |matrix| iter_other_notations(matrix).collect()];
    for format_matrix in notations {
        for &(matrix, entry_index) in &matrices {
            let bytes: usize = format_matrix(matrix).iter().map(|it| it.len() + ROW_BYTES).sum();
            let bytes = bytes.saturating_mul(count_permutations(matrix.colours()));
            if bytes > free_bytes {
                atlas.omits_equivalent_rules = true;
            } else if bytes > 0 {
                free_bytes -= bytes;
                let orders = list_permutations(&Vec::from_iter(0..matrix.colours()));
                let others = orders.iter().filter_map(|order| matrix.permute_colours(order).ok());
                let others = others.filter(|other| other != matrix);
                add(others.flat_map(|other| format_matrix(&other)).collect(), entry_index, true);
            }
        }
    }
}

/// Lists the short forms of the numbered kinds of rule among `rule_texts`.
pub(crate) fn list_abbreviations(
    rule_texts: impl Iterator<Item = impl AsRef<str>>,
) -> Vec<Abbreviation> {
    let mut prefixes = BTreeSet::new();
    for text in rule_texts {
        let prefix = text.as_ref().trim_end_matches(|c: char| c.is_ascii_digit());
        let is_numbered = prefix == "W" || prefix.starts_with('n') && prefix.ends_with(['r', 't']);
        if is_numbered && !prefixes.contains(prefix) {
            prefixes.insert(prefix.to_owned());
        }
    }
    let mut abbreviations = Vec::new();
    for prefix in prefixes {
        let mut forms = vec![("", String::new()), ("rule", String::new())];
        if let Some((colours, kind)) = prefix[1..].split_at_checked(prefix.len().saturating_sub(2))
            && !kind.is_empty()
        {
            let kind_flag = if kind == "t" { "--ternary" } else { "" };
            let flags = ["--colours", "--colours=", "--colors", "--colors="];
            forms.extend(flags.map(|flag| ("", format!("{flag}{colours}{kind_flag}"))));
        }
        abbreviations.extend(forms.into_iter().map(|(before, after)| Abbreviation {
            before: before.into(),
            after,
            prefix: prefix.to_lowercase(),
        }));
    }
    abbreviations
}

/// Lists texts that parse as `rule`, or as the same matrix.
fn list_spellings(rule: &Rule) -> Vec<String> {
    let mut texts = vec![rule.to_string()];
    texts.extend(rule.name().map(String::from));
    match rule {
        Rule::Chase(matrix) => texts.extend(iter_other_notations(matrix)),
        Rule::Bonded(rule) => texts.extend(rule.to_link()),
        Rule::Automaton(automaton) => {
            if let CellRule::Life(rule) = automaton.rule {
                texts.extend(rule.iter_names().map(String::from).chain(list_life_spellings(rule)));
            }
        }
        Rule::Soup(_) | Rule::HunarLink(_) | Rule::Ecosystem(_) => {}
    }
    texts
}

fn list_life_spellings(rule: LifeRule) -> Vec<String> {
    let halves = [false, true].map(|is_alive| {
        Vec::from_iter(('0'..='8').zip(0..).filter(|it| rule.apply(is_alive, it.1)).map(|it| it.0))
    });
    let order_count: usize = halves.iter().map(|half| count_permutations(half.len())).product();
    let [births, survivals] = halves.map(|digits| {
        let orders =
            if order_count <= MAX_DIGIT_ORDERS { list_permutations(&digits) } else { vec![digits] };
        Vec::from_iter(orders.into_iter().map(String::from_iter))
    });
    let pairs = births.iter().flat_map(|b| survivals.iter().map(move |s| (b, s)));
    let spellings = pairs.flat_map(|(b, s)| {
        let lettered =
            ["/", "_", ""].map(|gap| [format!("b{b}{gap}s{s}"), format!("s{s}{gap}b{b}")]);
        let births_only = s.is_empty().then(|| format!("b{b}"));
        lettered.into_iter().flatten().chain([format!("{s}/{b}")]).chain(births_only)
    });
    spellings.collect()
}

fn count_permutations(item_count: usize) -> usize {
    (1..=item_count).fold(1, usize::saturating_mul)
}

fn list_permutations<T: Copy>(items: &[T]) -> Vec<Vec<T>> {
    items.iter().fold(vec![Vec::new()], |orders, &item| {
        let insert_item = |order: &[T], index| [&order[..index], &[item], &order[index..]].concat();
        (orders.iter())
            .flat_map(|order| (0..=order.len()).map(move |index| insert_item(order, index)))
            .collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_parser_reads_every_spelling_as_its_rule() {
        let mut count = 0;
        for text in ["B3/S23", "B2/S", "B/S", "B3678/S34678", "W110", "floating-life", "ring-cells"]
        {
            let rule: Rule = text.parse().unwrap();
            for spelling in list_spellings(&rule) {
                let parsed = normalize_spelling(&spelling).parse::<Rule>();
                assert_eq!(parsed.ok().as_ref(), Some(&rule), "{spelling}");
                count += 1;
            }
        }
        assert!(count > 50, "{count}");
    }

    #[test]
    fn abbreviations_expand_to_each_numbered_kind() {
        let abbreviations = list_abbreviations(["n3r0", "n12t5", "W30", "n1w-1", "B3/S23"].iter());
        let expand = |text| -> Vec<_> {
            let text = normalize_spelling(text);
            abbreviations.iter().filter_map(|it| it.expand_text(&text)).collect()
        };
        assert_eq!(expand("Rule 201"), ["w201", "n12t201", "n3r201"]);
        assert_eq!(expand("201 --colours 3"), ["n3r201"]);
        assert_eq!(expand("7 --colors=12 --ternary"), ["n12t7"]);
        assert_eq!(expand("rule"), [""; 0]);
    }
}
