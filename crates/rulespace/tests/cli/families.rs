//! Bonded and soup rules through `run`, `list` and `sweep`.

use crate::sandbox::{Sandbox, TINY_WORLD, compute_sha256, get_column, get_number, parse_rows};

#[test]
fn rows_match_pinned_hashes_on_any_instruction_set() {
    // Each hash changes together with its family's dynamics version, or not at all.
    for (rule, pinned) in [
        ("floating-life", (4, "a39dc7f65b14951fdbbcc88253a4886ec1f8f44d6f6acb793478b4e0a3967e7b")),
        ("layered-cells", (4, "99fdf8e3196123f9b8968d93fcc2308cceabf265d2b84108c064a01a3ebd23a0")),
    ] {
        let sandbox = Sandbox::new();
        let sweep = format!("sweep {rule} --particles 70 --steps 3000 --seeds 2");
        sandbox.run(&format!("{sweep} --out best"));
        sandbox.run(&format!("{sweep} --simd scalar --threads 1 --out scalar"));
        assert_eq!(sandbox.hash_files("best"), sandbox.hash_files("scalar"));
        let version = sandbox.read_json("best/manifest.json")["dynamics_version"].as_u64().unwrap();
        assert_eq!((version, compute_sha256(sandbox.read_bytes("best/runs.csv")).as_str()), pinned);
    }
}

#[test]
fn saved_world_continues_with_its_bonds() {
    for rule in ["floating-life", "ring-cells"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("run {rule} --particles 60 --steps 1700 --save whole.json"));
        sandbox.run(&format!("run {rule} --particles 60 --steps 1000 --save half.json"));
        sandbox.run("run --start half.json --steps 700 --save rest.json");
        assert_eq!(sandbox.read_text("rest.json"), sandbox.read_text("whole.json"));
        let bonded = !sandbox.read_json("half.json")["bonds"].as_array().unwrap().is_empty();
        assert_eq!(bonded, rule == "floating-life");
    }
}

#[test]
fn link_printed_by_show_parses_as_the_same_rule() {
    let sandbox = Sandbox::new();
    let shown = sandbox.run("show floating-life");
    let link = shown.lines().find_map(|line| line.strip_prefix("link")).unwrap().trim();
    assert!(link.ends_with("#3-45-10-42-42-20-25-37"));
    assert_eq!(sandbox.run(&format!("show '{link}'")), shown);
}

#[test]
fn only_permutations_that_preserve_bond_limits_are_collapsed() {
    let sandbox = Sandbox::new();
    let count_listed =
        |flags: &str| sandbox.run(&format!("list --family bonded {flags}")).lines().count();
    assert_eq!(count_listed(""), 512);
    // Two colours with the same limits, and two with different ones.
    assert_eq!(count_listed("--limits bonded-2-10-0-0-5-5"), 10);
    assert_eq!(count_listed("--limits bonded-2-9-0-0-5-5"), 16);
    sandbox.assert_rejected("list --family bonded --colours 4", "--limits");
    sandbox.assert_rejected("list --family soup --ternary", "--ternary");
    sandbox.assert_rejected("sweep --family soup --shares 2:1 --out out", "equal shares");
    sandbox.assert_rejected("run n2r9 --bond-length 20", "not a setting of chase rules");
}

#[test]
fn sweeps_of_each_space_have_their_columns_and_an_atlas() {
    let sandbox = Sandbox::new();
    sandbox.run_sweep("--family bonded --sample 5 --seeds 1", "bonded");
    for run in sandbox.read_table("bonded/runs.csv") {
        assert!(
            (get_number(&run, "molecule_count") * get_number(&run, "molecule_size") - 24.0).abs()
                < 1e-3
        );
        let replayed = parse_rows(&sandbox.run(&format!("run {} {TINY_WORLD}", run["rule"])));
        assert_eq!(replayed, [run]);
    }
    sandbox.run_sweep("--family soup --colours 1 --seeds 1", "soup");
    let listed = sandbox.run("list --family soup --colours 1");
    assert_eq!(
        get_column(&sandbox.read_table("soup/rules.csv"), "rule"),
        listed.lines().collect::<Vec<_>>()
    );
    for directory in ["bonded", "soup"] {
        sandbox.run(&format!("atlas {directory}"));
        let image_count = sandbox
            .read_text(&format!("{directory}/atlas/data/index.js"))
            .matches("\"shown\"")
            .count();
        assert_eq!(image_count, sandbox.read_table(&format!("{directory}/rules.csv")).len());
    }
}
