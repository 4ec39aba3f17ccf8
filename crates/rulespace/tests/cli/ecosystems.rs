//! `evolve`, and ecosystems in sweeps and runs.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rulespace::{Colouring, Content, Ecosystem, Evolution, FOOD_COLOUR, Options, Results};
use serde_json::json;

use crate::sandbox::{Row, Sandbox, get_column, get_number, parse_rows};

/// An ecosystem with many generations in a few milliseconds.
pub const SMALL_ECOSYSTEM: &str =
    "--particles 40 --size 200 --lifespan 500 --mutation-rate 0.3 --birth-distance 60";

fn run_evolve(sandbox: &Sandbox, arguments: &str) -> Vec<Row> {
    parse_rows(&sandbox.run(&format!("evolve {arguments} {SMALL_ECOSYSTEM}")))
}

/// Sums `count` over the rows with equal keys.
fn sum_counts<K: Ord>(rows: &[Row], get_key: impl Fn(&Row) -> K) -> BTreeMap<K, f64> {
    let mut sums = BTreeMap::new();
    rows.iter().for_each(|row| *sums.entry(get_key(row)).or_default() += get_number(row, "count"));
    sums
}

#[test]
fn the_tables_agree_with_each_other_and_with_the_census() {
    let sandbox = Sandbox::new();
    let worlds =
        run_evolve(&sandbox, "n3r105 n3r36 --seed 5 --seeds 2 --steps 1050 --every 100 --out out");
    assert_eq!(worlds, sandbox.read_table("out/worlds.csv"));
    assert!(
        sandbox
            .read_text("out/population.csv")
            .starts_with("seed,step,rule,count\n5,0,n3r36,15\n5,0,n3r105,15\n")
    );
    let [population, history, abundance, lineages, genomes] =
        ["population", "history", "abundance", "lineages", "genomes"]
            .map(|name| sandbox.read_table(&format!("out/{name}.csv")));
    let get_sample = |row: &Row| [row["seed"].clone(), row["step"].clone()];
    let living = sum_counts(&population, get_sample);
    assert_eq!(get_column(&history, "step")[9..14], ["900", "1000", "1050", "0", "100"]);
    for row in &history {
        let [count, food, births, deaths] =
            ["living", "food", "births", "deaths"].map(|it| get_number(row, it));
        assert_eq!(
            (living[&get_sample(row)], count + food, 30.0 + births - deaths),
            (count, 40.0, count)
        );
    }

    let get_lineage = |row: &Row| [row["seed"].clone(), row["lineage"].clone()];
    let rules: BTreeMap<_, _> =
        lineages.iter().map(|row| (get_lineage(row), row["rule"].clone())).collect();
    assert_eq!(
        sum_counts(&abundance, |row| (get_sample(row), rules[&get_lineage(row)].clone())),
        sum_counts(&population, |row| (get_sample(row), row["rule"].clone()))
    );
    let mutation_count: f64 = worlds.iter().map(|row| get_number(row, "mutations")).sum();
    assert!(mutation_count > 20.0 && lineages.len() as f64 == 4.0 + mutation_count);

    let census = parse_rows(include_str!("../../../../data/binary-3/rules.csv"));
    assert!(genomes.iter().any(|genome| genome["rule"] != genome["canonical"]));
    for genome in &genomes {
        let row = census.iter().find(|row| row["rule"] == genome["canonical"]).unwrap();
        assert_eq!(
            (&genome["rule_outcome"], &genome["behaviours"]),
            (&row["outcome"], &row["behaviours"])
        );
    }
    let tree = sandbox.read_text("out/worlds/6/tree.nwk");
    assert_eq!(tree.matches("-n3r").count().to_string(), worlds[1]["lineages"]);
    assert!(sandbox.read_text("out/worlds/6/muller.svg").contains("<title>0: n3r105</title>"));
}

#[test]
fn threads_instruction_sets_and_repeats_change_no_byte() {
    let sandbox = Sandbox::new();
    let variants = [("a", "--threads 1"), ("b", "--threads 3 --simd scalar"), ("a", "--threads 2")];
    let hashes = variants.map(|(out, flags)| {
        run_evolve(&sandbox, &format!("--real --seeds 3 --steps 300 {flags} --out {out}"));
        sandbox.hash_files(out)
    });
    assert!(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
    assert!(sandbox.read_text("a/population.csv").contains(",n3w"));
}

#[test]
fn a_saved_state_continues_exactly_in_evolve_and_in_run() {
    let sandbox = Sandbox::new();
    run_evolve(&sandbox, "--ternary --seed 2 --steps 900 --every 100 --out whole");
    run_evolve(&sandbox, "--ternary --seed 2 --steps 403 --out first");
    sandbox.run("evolve --start first/worlds/2/state.json --steps 497 --every 100 --out second");
    sandbox.run("run --start first/worlds/2/state.json --steps 497 --save run.json");
    for name in ["worlds.csv", "genomes.csv", "worlds/2/state.json", "worlds/2/tree.nwk"] {
        assert_eq!(
            sandbox.read_text(&format!("whole/{name}")),
            sandbox.read_text(&format!("second/{name}"))
        );
    }
    assert_eq!(sandbox.read_text("run.json"), sandbox.read_text("whole/worlds/2/state.json"));
    assert_eq!(
        sandbox.read_table("whole/history.csv")[5..],
        sandbox.read_table("second/history.csv")[1..]
    );
}

#[test]
fn a_stopped_evolution_resumes_and_discards_rows_after_its_checkpoint() {
    let sandbox = Sandbox::new();
    let options = Options::from_toml(
        "particles = 40\nlifespan = 500\nmutation_rate = 0.3\nsize = 200\nbirth_distance = 60\nsteps = 500",
        "",
    )
    .unwrap();
    let plan = Evolution { options, every: 33.try_into().ok(), ..Evolution::new(Vec::new()) }
        .plan()
        .unwrap();
    plan.run(&sandbox.get_path("whole"), &AtomicBool::new(false), |_| ()).unwrap();
    for stop_step in [0, 33, 200, 450] {
        let stop = AtomicBool::new(false);
        let result = plan.run(&sandbox.get_path("out"), &stop, |done| {
            stop.store(done >= stop_step, Ordering::Relaxed)
        });
        assert!(result.unwrap_err().is_stop());
        assert_eq!(sandbox.read_json("out/manifest.json")["status"], "unfinished");
        let name = "out/unfinished/0/population.csv";
        sandbox.write_file(name, sandbox.read_text(name) + "0,999,n3r");
    }
    run_evolve(&sandbox, "--steps 500 --every 33 --out out");
    assert_eq!(sandbox.hash_files("out"), sandbox.hash_files("whole"));
}

#[test]
fn extinction_is_a_result() {
    let sandbox = Sandbox::new();
    let [world] =
        &run_evolve(&sandbox, "n3r511 --steps 20000 --fertile-neighbours 40 --out out")[..]
    else {
        panic!()
    };
    assert_eq!([&world["outcome"], &world["living"], &world["rule"]], ["extinct", "0", ""]);
    let last_sample = get_number(sandbox.read_table("out/population.csv").last().unwrap(), "step");
    assert!((last_sample..=last_sample + 100.0).contains(&get_number(world, "extinction_step")));
    assert_eq!(sandbox.read_text("out/worlds/0/tree.nwk"), ";\n");
    assert_eq!(sandbox.read_table("out/history.csv").len(), 201);
}

#[test]
fn a_muller_plot_has_a_bounded_number_of_bands() {
    let sandbox = Sandbox::new();
    run_evolve(&sandbox, "n3r105 --steps 40000 --out out");
    let abundance = sandbox.read_table("out/abundance.csv");
    assert!(sum_counts(&abundance, |row| row["lineage"].clone()).len() > 600);
    assert_eq!(sandbox.read_text("out/worlds/0/muller.svg").matches("<polygon").count(), 500);
}

#[test]
fn a_sweep_measures_the_worlds_that_evolve_records() {
    let sandbox = Sandbox::new();
    let worlds = run_evolve(&sandbox, "n2r2 n2r9 --seeds 2 --steps 600 --every 10 --out evolved");
    sandbox.run(&format!("sweep eco-n2r2+n2r9 --seeds 2 --steps 600 --vary neutral=false,true {SMALL_ECOSYSTEM} --out swept"));
    let runs = sandbox.read_table("swept/runs.csv");
    for name in ["seed", "outcome", "living", "births", "diversity", "first_share"] {
        assert_eq!(get_column(&runs[..2], name), get_column(&worlds, name));
    }
    assert_ne!(runs[0]["births"], runs[2]["births"]);
    let history = sandbox.read_table("evolved/history.csv");
    let expected = history[30..60].iter().map(|row| get_number(row, "living")).sum::<f64>() / 30.0;
    assert!((get_number(&runs[0], "carrying_capacity") - expected).abs() < 1e-3);

    sandbox.run(&format!(
        "sweep --family ecosystem --colours 2 --seeds 1 --steps 10 {SMALL_ECOSYSTEM} --out all"
    ));
    let rules = sandbox.read_table("all/rules.csv");
    assert_eq!(
        get_column(&rules, "first_ancestor").join("\n") + "\n",
        sandbox.run("list --colours 2")
    );
    assert!(
        sandbox.run("list --family ecosystem --colours 2 --real --sample 1").starts_with("eco-n2w")
    );
}

#[test]
fn an_animation_is_added_without_changing_the_results() {
    let sandbox = Sandbox::new();
    run_evolve(&sandbox, "--steps 100 --out out");
    let mut expected = sandbox.hash_files("out");
    let arguments = "--steps 100 --out out --frames 3 --pixels 64";
    run_evolve(&sandbox, &format!("{arguments} --gif --colour-by lineage"));
    let by_lineage = sandbox.read_bytes("out/animation.gif");
    run_evolve(&sandbox, &format!("{arguments} --gif out/animation.gif"));
    assert!(
        by_lineage.starts_with(b"GIF89a") && by_lineage != sandbox.read_bytes("out/animation.gif")
    );
    expected.extend(sandbox.hash_files("out").remove_entry(Path::new("animation.gif")));
    assert_eq!(sandbox.hash_files("out"), expected);
    sandbox.write_file("notes.gif", "mine");
    sandbox.assert_rejected("evolve --out other --gif notes.gif", "other than a rulespace picture");
}

#[test]
fn a_scene_shows_food_and_either_colours_or_lineages() {
    let ancestors = ["n3r0".parse().unwrap(), "n3r36".parse().unwrap()];
    let ecosystem = Ecosystem::new(&ancestors, &Options::default(), 0).unwrap();
    let count_colours = |colouring| {
        let Content::Discs { discs, .. } = ecosystem.scene(colouring).content else { panic!() };
        [0, 1, 2, FOOD_COLOUR]
            .map(|colour| discs.iter().filter(|disc| disc.colour == colour).count())
    };
    assert_eq!(count_colours(Colouring::Colour), [100; 4]);
    assert_eq!(count_colours(Colouring::Lineage), [150, 150, 0, 100]);
    assert_eq!(rulespace::Palette::default().get_colour_name(FOOD_COLOUR.into()), "grey");
    assert!((0..100).all(|id| rulespace::get_lineage_colour(id) != FOOD_COLOUR));
}

#[test]
fn bad_input_and_occupied_directories_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("evolve n3r105 --steps 10 --out done");
    sandbox.run_sweep("n2r2 --seeds 1", "sweep");
    sandbox.write_file("mine/population.csv", "mine");
    for (arguments, cause) in [
        ("evolve n3r105 --steps 20 --out done", "settings.steps is 10, not 20"),
        ("evolve --out sweep", "not from evolve"),
        ("evolve --out mine", "no manifest lists it"),
        ("sweep n2r2 --out done", "is from evolve, not from a sweep"),
        ("identify done/worlds/0/state.json", "holds an ecosystem"),
        ("evolve n3r105 n2r2", "one colour count and kind"),
        ("evolve floating-life", "must be a chase rule"),
        ("evolve --colours 9", "from 1 to 8 colours, got 9"),
        ("evolve --seeds 0", "seeds must be from 1 to 100000"),
        ("evolve --seed 18446744073709551615 --seeds 2", "the last seed"),
        ("evolve --mutation-rate 2", "a number from 0 to 1"),
        ("evolve --lifespan 5", "at least the event_interval of 10"),
        ("evolve --birth-distance 101", "at most the range of 100"),
        ("evolve n1r0 n1r1 --particles 1", "gives 1 founders, but the ancestors need 2"),
        ("evolve --law mohr", "only the yashin law"),
        ("evolve --dimensions 3", "only 2 dimensions"),
        ("evolve --shares 2:1:1", "not a setting of ecosystem rules"),
        ("evolve --gif n3r105", "put the ancestors before --gif"),
        ("evolve --gif --colour-by size", "unknown colouring"),
        ("evolve --start done/worlds/0/state.json --particles 9", "cannot change a stored one"),
        ("evolve --start done/worlds/0/state.json --size 500", "outside a world of size"),
        ("evolve --start sweep/manifest.json", "expected the state of an ecosystem"),
        ("run n3r105 --start done/worlds/0/state.json", "n3r105 does not apply"),
        ("run n3r105 --lifespan 100", "not a setting of chase rules"),
    ] {
        sandbox.assert_rejected(arguments, cause);
    }
}

#[test]
fn an_inconsistent_state_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("run eco-n2r2 --particles 8 --steps 5 --save valid.json");
    for (pointer, value, cause) in [
        ("/format_version", json!(2), "upgrade rulespace"),
        ("/ecosystem/step", json!(u64::MAX), "step must be below"),
        ("/ecosystem/genealogy/0/0", json!(1), "genealogy[0]: expected an id"),
        ("/ecosystem/genealogy/0/1", json!(0), "genealogy[0]"),
        ("/ecosystem/genealogy/0/3", json!("n3r0"), "cannot descend from eco-n2r2"),
        ("/ecosystem/living/1/0", json!(0), "each particle index below 8 once"),
        ("/ecosystem/living/1/3", json!(1e39), "outside the range of f32"),
        ("/ecosystem/living/1/5", json!(2), "living[1]: expected a colour below 2, got 2"),
        ("/ecosystem/living/1/6", json!(7), "lineage 7 is not in the genealogy"),
        ("/ecosystem/living/1/7", json!(6), "a birth step of at most 5"),
        ("/ecosystem/food/0/1", json!(-1), "food[0]"),
    ] {
        let mut state = sandbox.read_json("valid.json");
        *state.pointer_mut(pointer).unwrap() = value;
        sandbox.write_file("state.json", state.to_string());
        sandbox.assert_rejected("evolve --start state.json --steps 20", cause);
    }
}

#[test]
fn a_stored_state_opens() {
    let text = include_str!("../fixtures/ecosystem/state.json");
    let mut ecosystem = Ecosystem::parse(text, &Options::default()).unwrap();
    assert_eq!((ecosystem.steps(), ecosystem.list_particles().len()), (537, 16));
    assert_eq!(ecosystem.format_newick(), include_str!("../fixtures/ecosystem/tree.nwk").trim());
    ecosystem.advance(100).unwrap();
}

/// Each set's tables match their checksums, and one of its shortest runs is replayed.
#[test]
fn published_ecosystems_replay() {
    let (data, sandbox) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data/ecosystems"), Sandbox::new());
    let read_shortest_row = |name: &str| {
        let rows = parse_rows(&fs::read_to_string(data.join(name)).unwrap());
        rows.into_iter().min_by_key(|row| get_number(row, "deaths") as u64).unwrap()
    };
    let assert_replays = |stored: &Row, command: String| {
        let replayed = parse_rows(&sandbox.run(&command)).remove(0);
        assert!(replayed.iter().all(|(name, cell)| stored[name] == *cell), "{stored:?}");
    };
    for (set, flags, varied) in [
        ("ancestors", "", &["neutral"][..]),
        ("examples", "--neutral", &["steps"]),
        ("scan", "", &["mutation_rate", "size"]),
    ] {
        let results = Results::open(&data.join(set)).unwrap();
        assert!(results.runs().is_ok() && results.rules().is_ok());
        let row = &read_shortest_row(&format!("{set}/runs.csv"));
        let varied = String::from_iter(
            varied.iter().map(|name| format!(" --{}={}", name.replace('_', "-"), row[*name])),
        );
        assert_replays(row, format!("run {} --seed {} {flags}{varied}", row["rule"], row["seed"]));
    }
    for (set, first_seed) in [("tournament", 0), ("contests", 200)] {
        assert!(Results::open(&data.join(set)).unwrap().rules().is_ok());
        let row = read_shortest_row(&format!("{set}/rules.csv"));
        let flags = format!("--mutation-rate 0 --steps 20000 --first-seed {first_seed} --seeds 4");
        sandbox.run(&format!("sweep {} {flags} --out {set}", row["rule"]));
        assert_eq!(sandbox.read_table(&format!("{set}/rules.csv")), [row]);
    }
    for table in ["founders/worlds.csv", "descendants.csv"] {
        let row = &read_shortest_row(table);
        let start = row.get("ancestor").map(|rule| format!("{rule} --neutral={}", row["neutral"]));
        assert_replays(row, format!("evolve {} --seed {}", start.unwrap_or_default(), row["seed"]));
    }
}
