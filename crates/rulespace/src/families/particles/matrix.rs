//! What follows from an attraction matrix: its table, its sentences and its chase graph.

use anstyle::{AnsiColor, Style};
use rulespace_render::Palette;
use rulespace_render::atlas::Matrix;
use rulespace_rules::{ChaseRule, Kind};

use crate::description::{RuleDescription, format_colour, format_matrix, join_words};
use crate::space::to_cell;

/// The columns that [`format_graph_cells`] fills.
pub(super) const GRAPH_COLUMNS: [&str; 8] = [
    "chasing_pairs",
    "cycles",
    "shortest_cycle",
    "longest_cycle",
    "cycle_lengths",
    "components",
    "largest_component",
    "twins",
];

pub(super) fn format_graph_cells(rule: &ChaseRule) -> [String; 8] {
    let graph = rule.to_chase_graph();
    let (cycles, components) = (graph.count_cycles(), graph.find_components());
    let iter_lengths = || cycles.iter().flat_map(|cycles| &cycles.by_length);
    [
        graph.count_chasing_pairs().to_string(),
        to_cell(cycles.as_ref().map(|cycles| cycles.count())),
        to_cell(iter_lengths().map(|(&length, _)| length).min()),
        to_cell(iter_lengths().map(|(&length, _)| length).max()),
        iter_lengths()
            .map(|(length, count)| format!("{length}x{count}"))
            .collect::<Vec<_>>()
            .join(" "),
        components.len().to_string(),
        to_cell(components.iter().map(Vec::len).max()),
        rule.find_twins().iter().map(|twins| twins.len() - 1).sum::<usize>().to_string(),
    ]
}

pub(super) fn create_atlas_matrix(rule: &ChaseRule, represents_class: bool) -> Matrix {
    let arcs = rule.to_chase_graph().iter_arcs().collect();
    Matrix { weights: rule.weights().into(), arcs, represents_class }
}

pub(super) fn describe_matrix(rule: &ChaseRule, palette: Palette) -> RuleDescription {
    let table = format_matrix(palette, rule.colours(), |row, column| {
        let weight = rule.weight(row, column);
        let (word, style) = match weight {
            ..0.0 => ("attracted", AnsiColor::Green.on_default()),
            0.0 => ("indifferent", Style::new().dimmed()),
            _ => ("repelled", AnsiColor::Magenta.on_default()),
        };
        let text = if rule.kind() == Kind::Real { format!("{weight:+}") } else { word.into() };
        format!("{style}{text}{style:#}")
    });
    let graph = rule.to_chase_graph();
    let format_name = |colour| format_colour(palette, colour);
    let format_sets = |sets: Vec<Vec<usize>>| {
        let sets = sets.into_iter().filter(|set| set.len() > 1);
        let sets: Vec<_> =
            sets.map(|set| join_words(set.into_iter().map(format_name), "and")).collect();
        if sets.is_empty() { "none".into() } else { sets.join("; ") }
    };
    let cycles = graph.count_cycles().map_or("too many to count".into(), |cycles| {
        let counts = cycles.by_length.iter();
        join_words(counts.map(|(length, count)| format!("{count} of length {length}")), "and")
    });
    let names: Vec<_> = (0..rule.colours()).map(|colour| palette.get_colour_name(colour)).collect();
    RuleDescription {
        paragraphs: vec![
            format!("What the row's colour does near the column's:\n{table}"),
            describe_pairs(rule, palette),
        ],
        facts: vec![
            ("symmetric", if rule.is_symmetric() { "yes" } else { "no" }.into()),
            ("twins", format_sets(rule.find_twins())),
            ("chasing pairs", graph.count_chasing_pairs().to_string()),
            ("chase cycles", cycles),
            ("strong components", format_sets(graph.find_components())),
        ],
        dot: Some(graph.to_dot(&names)),
    }
}

fn describe_pairs(rule: &ChaseRule, palette: Palette) -> String {
    let mut lines = Vec::new();
    for i in 0..rule.colours() {
        for j in i..rule.colours() {
            // Sort the two so that the more attracted comes first.
            let (i, j) = if rule.weight(i, j) <= rule.weight(j, i) { (i, j) } else { (j, i) };
            let (a, b) = (format_colour(palette, i), format_colour(palette, j));
            lines.push(match (rule.weight(i, j), rule.weight(j, i)) {
                (..0.0, _) if i == j => format!("{a} clumps together"),
                (0.0, _) if i == j => format!("{a} ignores its own colour"),
                _ if i == j => format!("{a} spreads out"),
                (..0.0, ..0.0) => format!("{a} and {b} attract each other"),
                (..0.0, 0.0) => format!("{a} follows {b}, which ignores it"),
                (..0.0, _) => format!("{a} chases {b}"),
                (0.0, 0.0) => format!("{a} and {b} ignore each other"),
                (0.0, _) => format!("{b} avoids {a}, which ignores it"),
                _ => format!("{a} and {b} repel each other"),
            });
        }
    }
    lines.join("\n")
}
