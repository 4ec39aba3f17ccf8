use itertools::Itertools;
use proptest::prelude::*;

use crate::{create_real_rule, create_seeded_config, generate_rules, parse_rule};

#[test]
fn the_attracted_colour_is_the_source_of_the_arc() {
    let graph = parse_rule("n2r2").to_chase_graph();
    assert_eq!(graph.iter_arcs().collect_vec(), [(1, 0)]);
    assert_eq!((graph.count_chasing_pairs(), graph.find_components()), (1, vec![vec![0], vec![1]]));
    assert_eq!(parse_rule("n2w0_-1_0_0").to_chase_graph().count_chasing_pairs(), 0);
}

#[test]
fn a_ring_is_one_cycle_and_one_component() {
    let graph =
        create_real_rule(32, |i, j| if (i + 1) % 32 == j { -1.0 } else { 1.0 }).to_chase_graph();
    assert_eq!(graph.count_cycles().unwrap().by_length, [(32, 1)].into());
    assert_eq!(graph.find_components(), [(0..32).collect_vec()]);
}

#[test]
fn dense_graphs_are_counted_up_to_the_work_limit() {
    let count_tournament_cycles = |colours| {
        let weight = |i, j| if (colours + j - i) % colours <= colours / 2 { -1.0 } else { 1.0 };
        create_real_rule(colours, weight).to_chase_graph().count_cycles()
    };
    // A regular tournament on n colours has (n³ − n) / 24 triangles.
    assert_eq!(count_tournament_cycles(15).unwrap().by_length[&3], 140);
    assert_eq!(count_tournament_cycles(31), None);
}

#[test]
fn twins_have_equal_rows_and_columns() {
    assert_eq!(parse_rule("n3r0").find_twins(), [[0, 1, 2]]);
    assert_eq!(create_real_rule(5, |i, j| (i % 3 * j.min(3) % 3) as f32).find_twins(), [[0, 3]]);
    assert!(parse_rule("n2r9").find_twins().is_empty());
}

#[test]
fn names_are_escaped_in_dot() {
    let dot = parse_rule("n2r2").to_chase_graph().to_dot(&["a\"];\\"]);
    assert!(dot.contains(r#"0 [ label = "a\"];\\" ]"#) && dot.contains("1 -> 0"), "{dot}");
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn cycles_match_brute_force(rule in generate_rules(7)) {
        let graph = rule.to_chase_graph();
        let arcs = graph.iter_arcs().collect_vec();
        let cycles = graph.count_cycles().unwrap();
        let mut total = 0;
        for length in 2..=rule.colours() {
            let is_cycle = |path: &Vec<usize>| (0..length).all(|index| arcs.contains(&(path[index], path[(index + 1) % length])));
            let count = ((0..rule.colours()).permutations(length).filter(is_cycle).count() / length) as u128;
            prop_assert_eq!(cycles.by_length.get(&length).copied().unwrap_or(0), count);
            total += count;
        }
        prop_assert_eq!(cycles.count(), total);
    }
}
