//! Species codes.

use petgraph::algo::is_isomorphic_matching;
use petgraph::graph::UnGraph;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rulespace_input::format_excerpt;
use rulespace_molecules::{MAX_SIZE, Species};

use crate::{Bonds, permute_graph};

/// Creates a random tree, with further bonds for those of `attempt_count` random pairs that fit.
fn generate_graph(
    size: u32,
    colour_count: u32,
    attempt_count: u32,
    rng: &mut ChaCha8Rng,
) -> (Vec<u8>, Bonds) {
    let mut bonds = Bonds::new();
    let mut try_add_bond = |a: u32, b: u32| {
        let has_free_valence =
            |end| bonds.as_flattened().iter().filter(|&&index| index == end).count() < 3;
        let is_added =
            a < b && has_free_valence(a) && has_free_valence(b) && !bonds.contains(&[a, b]);
        bonds.extend(is_added.then_some([a, b]));
        is_added
    };
    (1..size).for_each(|next| while !try_add_bond(rng.next_u32() % next, next) {});
    (0..attempt_count).for_each(|_| _ = try_add_bond(rng.next_u32() % size, rng.next_u32() % size));
    ((0..size).map(|_| (rng.next_u32() % colour_count) as u8).collect(), bonds)
}

fn is_isomorphic(a: &(Vec<u8>, Bonds), b: &(Vec<u8>, Bonds)) -> bool {
    let [a, b] = [a, b].map(|(colours, bonds)| {
        let mut graph = UnGraph::<u8, ()>::default();
        colours.iter().for_each(|&colour| _ = graph.add_node(colour));
        graph.extend_with_edges(bonds.iter().map(|&[a, b]| (a, b)));
        graph
    });
    is_isomorphic_matching(&a, &b, |a, b| a == b, |_, _| true)
}

#[test]
fn codes_agree_with_petgraph() {
    let (mut rng, mut isomorphic_count) = (ChaCha8Rng::seed_from_u64(0), 0);
    for (size, colour_count, attempt_count) in
        [(5, 3, 3), (7, 2, 6), (8, 2, 300), (10, 1, 500), (12, 1, 900)]
    {
        let graphs = [0; 120].map(|_| generate_graph(size, colour_count, attempt_count, &mut rng));
        let codes = graphs.each_ref().map(|graph| Species::from_graph(&graph.0, &graph.1).unwrap());
        for (a, graph) in graphs.iter().enumerate() {
            assert!(is_isomorphic(graph, &codes[a].to_graph().unwrap()));
            for b in 0..a {
                assert_eq!(codes[a] == codes[b], is_isomorphic(graph, &graphs[b]));
                isomorphic_count += usize::from(codes[a] == codes[b]);
            }
        }
    }
    assert!(isomorphic_count > 300, "{isomorphic_count}");
}

#[test]
fn large_and_symmetric_graphs_keep_their_pinned_codes_under_permutation() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let tree: Bonds = (1..63).map(|index| [(index - 1) / 2, index]).collect();
    let prism = (0..64)
        .map(|index| [index, (index + 2) % 64])
        .chain((0..32).map(|index| [2 * index, 2 * index + 1]));
    // Sixteen diamonds in a ring have over 2¹⁶ automorphisms.
    let diamond = [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3], [3, 4]];
    let diamond_ring =
        (0..16).flat_map(|index| diamond.map(|bond| bond.map(|end| (4 * index + end) % 64)));
    let mut graphs = vec![
        (vec![0; 63], tree),
        (vec![0; 64], prism.collect()),
        (vec![0; 64], diamond_ring.collect()),
    ];
    graphs.extend(
        (0..192).map(|n| {
            generate_graph(n / 3 + 1, 1 + n % 4, [0, 60, 30_000][n as usize % 3], &mut rng)
        }),
    );

    let mut digest = 0u64;
    for (colours, bonds) in graphs {
        let species = Species::from_graph(&colours, &bonds).unwrap();
        let (colours, bonds) = permute_graph(&colours, &bonds, &mut rng);
        assert_eq!(Species::from_graph(&colours, &bonds).as_ref(), Some(&species));
        assert_eq!(species.as_str().to_uppercase().parse().as_ref(), Ok(&species));
        assert!(species.get_size() == Some(colours.len()) && species.as_str().len() <= 232);
        digest = species
            .as_str()
            .bytes()
            .fold(digest, |sum, byte| sum.wrapping_mul(131) ^ u64::from(byte));
    }
    assert_eq!(digest, 4_889_246_676_970_037_590, "stored species codes would no longer match");
}

#[test]
fn invalid_codes_and_graphs_have_no_species() {
    for text in ["", "m1-", "m4-caca", "m2-a0b", "m3-ccc-fff", "m3-ccc-000", "m2-a9", "m3-ccc-é2"]
    {
        let message = text.parse::<Species>().unwrap_err().to_string();
        assert_eq!(
            message,
            format!("expected a species code such as m4-acca, got {}", format_excerpt(text))
        );
    }
    for bonds in [&[][..], &[[0, 2]], &[[0, 1], [1, 0]], &[[0, 1], [1, 1]], &[[0, 257]]] {
        assert_eq!(Species::from_graph(&[0, 0], bonds), None);
    }
    let chain: Bonds = (0..MAX_SIZE as u32).map(|index| [index, index + 1]).collect();
    assert_eq!(Species::from_graph(&[0; MAX_SIZE + 1], &chain), "huge".parse().ok());
}
