//! `search`.

use std::collections::BTreeSet;
use std::fs;

use crate::devices::check_adapter;
use crate::sandbox::{FileHashes, Row, Sandbox, TINY_WORLD, get_column, get_number, parse_rows};

fn run_search(sandbox: &Sandbox, arguments: &str, out: &str) -> FileHashes {
    sandbox.run(&format!("search {arguments} {TINY_WORLD} --min-cluster-size 3 --out {out}"));
    sandbox.hash_files(out)
}

fn list_candidates(sandbox: &Sandbox, out: &str) -> Vec<String> {
    let runs = sandbox.read_table(&format!("{out}/runs.csv")).into_iter();
    runs.filter(|row| row["role"] == "candidate").map(|row| row["rule"].clone()).collect()
}

#[test]
fn threads_instruction_sets_and_extension_give_identical_files() {
    let sandbox = Sandbox::new();
    let expected =
        run_search(&sandbox, "--colours 4 --real --evaluations 230 --threads 1", "whole");
    run_search(&sandbox, "--colours 4 --real --evaluations 101 --simd scalar", "parts");
    let first_runs = sandbox.read_text("parts/runs.csv");
    let actual = run_search(&sandbox, "--colours 4 --real --evaluations 230 --threads 3", "parts");
    assert_eq!(actual, expected);
    assert!(sandbox.read_text("whole/runs.csv").starts_with(&first_runs));
    assert_eq!(sandbox.read_table("whole/runs.csv").len(), 230);

    for name in ["elites", "growth", "rules", "summary"] {
        fs::remove_file(sandbox.get_path(&format!("parts/{name}.csv"))).unwrap();
    }
    assert_eq!(run_search(&sandbox, "--colours 4 --real --evaluations 230", "parts"), expected);
    assert_ne!(
        run_search(&sandbox, "--colours 4 --real --evaluations 230 --search-seed 1", "other"),
        expected
    );
}

#[test]
fn search_is_identical_on_the_gpu() {
    if check_adapter() {
        let sandbox = Sandbox::new();
        let [cpu, gpu] = ["cpu", "gpu"].map(|device| {
            run_search(
                &sandbox,
                &format!("--colours 5 --evaluations 120 --device {device}"),
                device,
            )
        });
        assert_eq!(gpu, cpu);
    }
}

#[test]
fn elites_are_the_means_of_held_out_runs_that_replay() {
    let sandbox = Sandbox::new();
    let arguments = "--maximise speed*cluster_count --descriptors Drift-Speed,colour_mixing=0:1.5";
    run_search(&sandbox, &format!("--colours 5 --ternary --evaluations 400 {arguments}"), "out");
    let (runs, elites) = (sandbox.read_table("out/runs.csv"), sandbox.read_table("out/elites.csv"));
    let header = "rule,objective,runs,drift_speed,colour_mixing,outcome,behaviours,";
    assert!(sandbox.read_text("out/elites.csv").starts_with(header));
    assert_eq!(BTreeSet::from_iter(get_column(&runs, "seed")).len(), 400);
    assert!(elites.len() > 10 && elites.is_sorted_by_key(|row| -get_number(row, "objective")));
    let cells = elites.iter().map(|row| [&row["drift_speed_bin"], &row["colour_mixing_bin"]]);
    assert_eq!(BTreeSet::from_iter(cells).len(), elites.len());

    let get_objective = |row: &Row| get_number(row, "speed") * get_number(row, "cluster_count");
    for elite in &elites {
        let own_runs = runs.iter().filter(|row| row["rule"] == elite["rule"]);
        let (scores, others): (Vec<_>, Vec<_>) = own_runs.partition(|row| row["role"] == "score");
        let get_mean = |rows: &[&Row], get_value: &dyn Fn(&Row) -> f64| {
            rows.iter().map(|row| get_value(row)).sum::<f64>() / rows.len() as f64
        };
        for (column, expected) in [
            ("runs", scores.len() as f64),
            ("selection_runs", others.len() as f64),
            ("objective", get_mean(&scores, &get_objective)),
            ("selection_objective", get_mean(&others, &get_objective)),
            ("drift_speed", get_mean(&scores, &|row| get_number(row, "drift_speed"))),
        ] {
            assert!((get_number(elite, column) - expected).abs() <= 1e-5 * expected, "{column}");
        }
        let bounds = ["low", "high"].map(|it| get_number(elite, &format!("colour_mixing_{it}")));
        let mixing = get_mean(&others, &|row| get_number(row, "colour_mixing")).min(1.5);
        assert!(others.len() >= 2 && (bounds[0]..=bounds[1]).contains(&mixing), "{elite:?}");
    }
    let growth = sandbox.read_table("out/growth.csv").pop().unwrap();
    assert_eq!(
        [&growth["evaluations"], &growth["best_objective"]],
        ["400", &elites[0]["objective"]]
    );
    let top = parse_rows(&sandbox.run("top out --by speed --limit 1000"));
    assert_eq!(
        BTreeSet::from_iter(get_column(&top, "rule")),
        BTreeSet::from_iter(get_column(&elites, "rule"))
    );

    for mut row in runs.into_iter().step_by(57) {
        row.remove("role");
        let arguments = format!("{} --seed {} --min-cluster-size 3", row["rule"], row["seed"]);
        assert_eq!(sandbox.run_world(&format!("{arguments} {TINY_WORLD}")), row);
    }
}

#[test]
fn exhausted_space_has_each_class_once() {
    let sandbox = Sandbox::new();
    // The numbers of classes under all renamings, and under the one that exchanges two colours.
    for (index, (space, class_count)) in
        [("--colours 3", 104), ("--colours 3 --shares 2:1:1", 272), ("--colours 3 --twin-free", 88)]
            .into_iter()
            .enumerate()
    {
        run_search(&sandbox, &format!("{space} --bins 2 --evaluations 5000"), &index.to_string());
        let rules = list_candidates(&sandbox, &index.to_string());
        assert_eq!(rules.len(), class_count, "{space}");
        sandbox.run(&format!("sweep {space} --steps 0 --seeds 1 --out sweep-{index}"));
        let listed = sandbox.read_table(&format!("sweep-{index}/rules.csv"));
        let actual = BTreeSet::from_iter(rules.iter().map(String::as_str));
        assert_eq!(actual, BTreeSet::from_iter(get_column(&listed, "rule")), "{space}");
    }
}

#[test]
fn every_kind_of_space_is_searched_without_repeating_a_class() {
    let sandbox = Sandbox::new();
    let spaces = [
        "--colours 2 --real --symmetric",
        "--colours 3 --real --law mohr",
        "--colours 3 --dimensions 3",
        "--colours 12",
        "--family bonded --colours 2 --ternary",
        "--family bonded --limits floating-life",
    ];
    for (index, space) in spaces.into_iter().enumerate() {
        let world = "--particles 12 --steps 30 --window 10 --descriptors speed";
        sandbox.run(&format!(
            "search {space} {world} --maximise speed --evaluations 150 --out {index}"
        ));
        let rules = list_candidates(&sandbox, &index.to_string());
        sandbox.write_file("rules.txt", rules.join("\n"));
        sandbox.run(&format!(
            "sweep --rules rules.txt --steps 0 --seeds 1 --particles 2 --out classes-{index}"
        ));
        let classes = sandbox.read_table(&format!("classes-{index}/rules.csv"));
        assert_eq!(
            BTreeSet::from_iter(get_column(&classes, "canonical")).len(),
            rules.len(),
            "{space}"
        );
        assert!(rules.len() > 70 && !sandbox.read_table(&format!("{index}/elites.csv")).is_empty());
        let is_symmetric = classes.iter().all(|row| row["symmetric"] == "true");
        assert_eq!(is_symmetric, space.contains("--symmetric"), "{space}");
    }
}

#[test]
fn invalid_or_changed_search_is_refused() {
    let sandbox = Sandbox::new();
    run_search(&sandbox, "--colours 4 --evaluations 60", "out");
    sandbox.run_sweep("--colours 1", "sweep");
    for (arguments, cause) in [
        ("--maximise glider_cuont", "did you mean glider_count?"),
        ("--maximise speed*", "unknown measurement"),
        ("--descriptors speed,outcome", "unknown measurement"),
        ("--descriptors speed=1:1", "the range of speed must be finite and not empty, not 1:1"),
        ("--descriptors speed=0:inf", "must be finite"),
        ("--descriptors speed=0-1", "LOW:HIGH"),
        ("--descriptors speed,speed", "given twice"),
        ("--bins 0", "1 to 10000 cells"),
        ("--bins 101", "1 to 10000 cells"),
        ("--evaluations 0", "evaluations must be from 1 to 100000000"),
        ("--evaluations 59", "has 60 evaluations, more than the 59"),
        ("--strategy genetic", "map-elites, random"),
        ("--strategy random", r#"search.strategy is "map-elites", not "random""#),
        ("--search-seed 1", "search.search_seed is 0, not 1"),
        ("--maximise spin", "search.maximise"),
        ("--ternary", "rules.selection.ternary"),
        ("--real --ternary", "--ternary does not apply"),
        ("--family soup", "not soup rules"),
    ] {
        let world = format!("{TINY_WORLD} --min-cluster-size 3");
        sandbox
            .assert_rejected(&format!("search --colours 4 {arguments} {world} --out out"), cause);
    }
    sandbox.assert_rejected("search --colours 4 --steps 100", "needs --steps 3000");
    sandbox.assert_rejected("search --colours 4 --out sweep", "it is a sweep, not a search");
    sandbox.assert_rejected("sweep --colours 4 --out out", "it is a search, not a sweep");
    sandbox.assert_rejected("merge out --out merged", "has no shards");
    sandbox.assert_rejected("classify out --out relabelled", "holds a search");
}

#[test]
fn atlas_has_a_picture_and_a_working_command_for_each_elite() {
    let sandbox = Sandbox::new();
    run_search(&sandbox, "--colours 4 --evaluations 80 --bins 4", "out");
    sandbox.run("atlas out");
    let (page, elites) =
        (sandbox.read_text("out/atlas/index.html"), sandbox.read_table("out/elites.csv"));
    let commands =
        Vec::from_iter(page.lines().filter_map(|it| it.strip_prefix("<code>rulespace run ")));
    assert!(commands.len() > 1 && commands.len() == elites.len());
    for (index, (command, elite)) in commands.into_iter().zip(elites).enumerate() {
        let row = sandbox.run_world(command.strip_suffix("</code>").unwrap());
        assert_eq!([&row["rule"], &row["seed"]], [&elite["rule"], &elite["seed"]]);
        assert!(page.contains(&format!(r#"<img src="data/{index}.png" alt="{}""#, elite["rule"])));
        assert!(sandbox.read_bytes(&format!("out/atlas/data/{index}.gif")).starts_with(b"GIF89a"));
    }
}
