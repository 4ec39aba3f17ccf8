//! The pruned genealogy and its Newick text against the complete record of mutations.

use std::collections::{BTreeMap, HashMap};

use rulespace_ecosystem::{Event, Lineage};

use crate::{create_ecosystem, create_fast_life_cycle, create_parameters};

/// Returns each leaf's label, with the number and depth of each node from the root down to it.
fn parse_newick(text: &str) -> BTreeMap<String, Vec<(usize, u64)>> {
    let (mut parents, mut lengths, mut leaves) = (Vec::new(), Vec::new(), Vec::new());
    let (mut open_nodes, mut closed_node) = (Vec::new(), None);
    for token in text.split_inclusive(['(', ')', ',', ';']) {
        let (body, delimiter) = token.split_at(token.len() - 1);
        let node = closed_node.take().unwrap_or_else(|| {
            parents.push(open_nodes.last().copied());
            lengths.push(0);
            parents.len() - 1
        });
        if let Some((label, length)) = body.split_once(':') {
            lengths[node] = length.parse().unwrap();
            leaves.extend((!label.is_empty()).then(|| (label.to_owned(), node)));
        }
        match delimiter {
            "(" => open_nodes.push(node),
            ")" => closed_node = open_nodes.pop(),
            _ => {}
        }
    }
    assert!(open_nodes.is_empty() && text.ends_with(';'));
    let list_path = |leaf| {
        let nodes =
            Vec::from_iter(std::iter::successors(Some(leaf), |&node: &usize| parents[node]));
        let add_depth = |depth: &mut u64, node: usize| {
            *depth += lengths[node];
            Some((node, *depth))
        };
        nodes.into_iter().rev().scan(0, add_depth).collect()
    };
    leaves.into_iter().map(|(label, leaf)| (label, list_path(leaf))).collect()
}

/// Returns the step at which the histories of two different lineages split.
fn find_split_step(lineages: &HashMap<u64, Lineage>, mut ids: [u64; 2]) -> u64 {
    // The step at which each history last left the lineage that it is now traced to.
    let mut steps = [u64::MAX; 2];
    while ids[0] != ids[1] {
        let later = usize::from(ids[1] > ids[0]);
        let Lineage { parent: Some(parent), origin_step, .. } = lineages[&ids[later]] else {
            return 0;
        };
        (ids[later], steps[later]) = (parent, origin_step);
    }
    steps[0].min(steps[1])
}

#[test]
fn the_tree_is_bounded_and_has_the_split_steps_of_the_full_record() {
    let mut ecosystem = create_ecosystem(
        "eco-n3r105+n3r110",
        &create_parameters(40, 200.0, create_fast_life_cycle(0.4)),
        0,
    );
    let mut record: HashMap<_, _> =
        ecosystem.list_lineages().into_iter().map(|it| (it.id, it)).collect();
    for step_count in [0, 50, 200, 1000, 20_000] {
        let mut add_mutation = |event: Event| {
            if let Event::Mutation(mutant) = event {
                record.insert(mutant.id, mutant.clone());
            }
        };
        ecosystem.advance_with(step_count, &mut add_mutation).unwrap();
        let (living, leaves) =
            (ecosystem.take_census().lineages, parse_newick(&ecosystem.format_newick()));
        assert!(living.len() >= 2 && ecosystem.list_lineages().len() < 2 + 2 * living.len());
        assert_eq!(leaves.len(), living.len());
        let get_path = |id: u64| &leaves[&format!("{id}-{}", record[&id].genome)];
        for (index, &(a, _)) in living.iter().enumerate() {
            assert_eq!(get_path(a).last().unwrap().1, ecosystem.get_step());
            for &(b, _) in &living[..index] {
                let common = get_path(a).iter().rfind(|node| get_path(b).contains(node)).unwrap();
                assert_eq!(common.1, find_split_step(&record, [a, b]), "lineages {a} and {b}");
            }
        }
    }
    assert!(record.len() > 2000);
}

#[test]
fn real_valued_genomes_are_quoted() {
    let parameters = create_parameters(40, 200.0, create_fast_life_cycle(0.0));
    let mut ecosystem = create_ecosystem("eco-n2w1_0_-0.5_1", &parameters, 0);
    ecosystem.advance(7).unwrap();
    assert_eq!(ecosystem.format_newick(), "('0-n2w1_0_-0.5_1':7);");
}
