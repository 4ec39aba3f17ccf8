//! The labels that well-known rules must get in the default world, on two sets of seeds.

use crate::sandbox::{Sandbox, get_column};

const FIRST_SEEDS: [u64; 2] = [0, 8];

fn assert_outcome(rules: &str, allowed: &[&str]) {
    for first in FIRST_SEEDS {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("sweep {rules} --first-seed {first} --out out"));
        let table = sandbox.read_table("out/rules.csv");
        assert_eq!(table.len(), rules.split(' ').count());
        for row in table {
            assert!(allowed.contains(&row["outcome"].as_str()), "from seed {first}: {row:?}");
        }
    }
}

#[test]
fn symmetric_rules_freeze() {
    let sandbox = Sandbox::new();
    let lists =
        (1..=3).map(|colours| sandbox.run(&format!("list --colours {colours} --symmetric")));
    sandbox.write_file("symmetric.txt", lists.collect::<String>());
    for seed in FIRST_SEEDS {
        sandbox.run(&format!(
            "sweep --rules symmetric.txt --first-seed {seed} --seeds 1 --out {seed}"
        ));
        assert_eq!(
            get_column(&sandbox.read_table(&format!("{seed}/rules.csv")), "outcome"),
            ["frozen"; 28]
        );
    }
}

#[test]
fn active_transient_can_end_frozen() {
    assert_outcome("n2r3", &["frozen"]);
}

#[test]
fn streams_are_chasing() {
    assert_outcome("n2r5 n3r105", &["chasing"]);
}

#[test]
fn chasing_pairs_are_chasing_or_gliders() {
    assert_outcome("n2r2", &["chasing", "gliders"]);
}

#[test]
fn gases_are_chaotic() {
    assert_outcome("n2r11 n3r311 n3r371", &["chaotic"]);
}

#[test]
fn self_propelled_clusters_are_gliders() {
    assert_outcome("n3r73 n3r81", &["gliders"]);
}

#[test]
fn chasing_is_not_a_fallback() {
    for (run, expected) in [
        // Self-propelled comets that push or exchange other particles.
        ("n4r4431 --seed 0", "gliders"),
        ("n4r5277 --seed 0", "gliders"),
        ("n4r5522 --seed 3", "gliders"),
        // At rest from step 9,000.
        ("n4r461 --seed 5", "frozen"),
        // Swarms, with and without slow gliders beside them.
        ("n4r5081 --seed 5", "chasing"),
        ("n2r5 --seed 1", "chasing"),
        // Cells in a gas.
        ("n4r13423 --seed 0", "chaotic"),
        ("n4r6059 --seed 1", "chaotic"),
    ] {
        assert_eq!(Sandbox::new().run_world(run)["outcome"], expected, "{run}");
    }
}

/// The tags that each run has and lacks were model-labelled from its pictures.
#[test]
fn example_runs_have_their_behaviours() {
    for (rule, seed, present, absent) in [
        ("n4r6593", 5, "turbulent", ""),
        ("n4r6838", 1, "turbulent", ""),
        ("n3r99", 3, "turbulent", "comet"),
        ("n4r6059", 1, "cell gas", ""),
        ("n4r4908", 1, "cell", ""),
        ("n4r13433", 2, "cell", ""),
        ("n4r7338", 2, "mixed sorted", "cell"),
        ("n4r4431", 0, "comet", "turbulent swarm pursuit"),
        ("n4r5522", 3, "comet", ""),
        ("n4r5277", 0, "comet", ""),
        ("n4r29747", 0, "chain", ""),
        ("n4r29757", 2, "chain", ""),
        ("n4r13486", 1, "chain", ""),
        ("n4r40181", 0, "gas", "chain swarm lattice"),
        ("n2r5", 1, "swarm", "turbulent cell comet droplet"),
        ("n4r29801", 4, "swarm", ""),
        ("n3r221", 1, "swarm", ""),
        ("n4r457", 0, "pursuit", ""),
        ("n4r888", 0, "pursuit", ""),
        ("n2r2", 7, "pursuit", ""),
        ("n4r991", 7, "droplet", ""),
        ("n4r473", 1, "droplet", ""),
        ("n4r365", 19, "crystal", ""),
        ("n2r15", 0, "lattice", "gas"),
        ("n2r9", 0, "chain", "droplet"),
        ("n2r6", 0, "sorted", "mixed"),
        ("n2r0", 0, "mixed", "sorted"),
    ] {
        let row = Sandbox::new().run_world(&format!("{rule} --seed {seed}"));
        let has_tag = |tag| row["behaviours"].split(' ').any(|other| other == tag);
        assert!(present.split(' ').all(has_tag), "{row:?}");
        assert!(!absent.split_whitespace().any(has_tag), "{row:?}");
    }
}
