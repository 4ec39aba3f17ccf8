//! Censuses of molecules, and `identify`.

use std::collections::BTreeMap;
use std::fs;

use crate::sandbox::{Sandbox, compute_sha256, get_column, get_number, parse_rows};

const SMALL_CENSUS: &str = "census floating-life --particles 40 --steps 1500";

#[test]
fn floating_life_agrees_with_the_published_counts() {
    // Yashin's program gives 113 molecules a world, 11.0 of them the four-particle glider.
    let sandbox = Sandbox::new();
    let species = parse_rows(&sandbox.run("census floating-life --worlds 8 --out out"));
    let glider = &species[0];
    assert_eq!(
        [&glider["species"], &glider["name"], &glider["kind"]],
        ["m4-acca", "glider", "glider"]
    );
    assert!(
        (get_number(glider, "per_world_low")..get_number(glider, "per_world_high")).contains(&11.0)
    );
    let molecule_count: f64 = species.iter().map(|row| get_number(row, "per_world")).sum();
    assert!((108.0..128.0).contains(&molecule_count), "{molecule_count}");

    for row in species.iter().filter(|row| row["kind"] == "glider") {
        let colours = row["species"].split('-').nth(1).unwrap();
        assert!(colours.contains('a') && colours.contains('c'), "{row:?}");
    }
}

#[test]
fn species_and_growth_tables_are_derived_from_worlds_csv() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SMALL_CENSUS} --worlds 6 --first-seed 9 --out out"));
    let (worlds, species) =
        (sandbox.read_table("out/worlds.csv"), sandbox.read_table("out/species.csv"));

    sandbox.run("run floating-life --particles 40 --steps 1500 --seed 11 --save 11.json");
    let mut counts = BTreeMap::new();
    for molecule in parse_rows(&sandbox.run("identify 11.json")) {
        *counts.entry(molecule["species"].clone()).or_insert(0.0) += 1.0;
    }
    let stored = worlds.iter().filter(|row| row["seed"] == "11");
    assert_eq!(
        counts,
        stored.map(|row| (row["species"].clone(), get_number(row, "count"))).collect()
    );

    for row in &species {
        let containing: Vec<_> =
            worlds.iter().filter(|world| world["species"] == row["species"]).collect();
        assert_eq!(
            get_number(row, "count"),
            containing.iter().map(|world| get_number(world, "count")).sum::<f64>()
        );
        assert_eq!(
            (get_number(row, "worlds"), &row["first_seed"]),
            (containing.len() as f64, &containing[0]["seed"])
        );
        let specimen = parse_rows(&sandbox.run(&format!("identify out/{}", row["specimen"])));
        assert_eq!(get_column(&specimen, "species"), [&row["species"]]);
    }
    let particle_count: f64 =
        species.iter().map(|row| get_number(row, "size") * get_number(row, "count")).sum();
    assert_eq!(particle_count, 6.0 * 40.0);
    assert!(species.is_sorted_by(|a, b| get_number(a, "count") >= get_number(b, "count")));

    let last = sandbox.read_table("out/growth.csv").pop().unwrap();
    let count_species_in =
        |count| get_column(&species, "worlds").into_iter().filter(|&n| n == count).count() as f64;
    let growth =
        ["worlds", "species", "in_one_world", "in_two_worlds"].map(|name| get_number(&last, name));
    assert_eq!(growth, [6.0, species.len() as f64, count_species_in("1"), count_species_in("2")]);
}

#[test]
fn extended_and_merged_censuses_equal_a_single_run() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SMALL_CENSUS} --worlds 7 --threads 1 --out whole"));
    // The hash changes only together with the dynamics version.
    let pinned = (2, "f0f31813803d1629bf88770fff78c25f19c4b7bdb96f7554a5f28c8ebedc6c64");
    let version = sandbox.read_json("whole/manifest.json")["dynamics_version"].as_u64().unwrap();
    assert_eq!((version, compute_sha256(sandbox.read_bytes("whole/species.csv")).as_str()), pinned);

    for worlds in [2, 7] {
        sandbox.run(&format!("{SMALL_CENSUS} --worlds {worlds} --out extended"));
        for shard in 1..=3 {
            sandbox
                .run(&format!("{SMALL_CENSUS} --worlds {worlds} --shard {shard}/3 --out {shard}"));
        }
    }
    sandbox.run("merge 3 1 2 --out merged");
    assert_eq!(sandbox.hash_files("extended"), sandbox.hash_files("whole"));
    assert_eq!(sandbox.hash_files("merged"), sandbox.hash_files("whole"));
    sandbox.assert_rejected("merge 3 1 --out short", "2/3");

    sandbox.write_file("extended/specimens/notes.txt", "kept");
    fs::remove_file(sandbox.get_path("extended/species.csv")).unwrap();
    sandbox.run(&format!("{SMALL_CENSUS} --worlds 7 --out extended"));
    assert_eq!(sandbox.read_bytes("extended/species.csv"), sandbox.read_bytes("whole/species.csv"));
    assert_eq!(sandbox.read_text("extended/specimens/notes.txt"), "kept");
}

#[test]
fn diverged_worlds_are_counted_as_failed() {
    let species = parse_rows(
        &Sandbox::new().run(&format!("{SMALL_CENSUS} --strength 1e30 --worlds 2 --out out")),
    );
    assert_eq!(
        (get_column(&species, "species"), get_column(&species, "count")),
        (vec!["failed"], vec!["2"])
    );
}

#[test]
fn invalid_census_requests_are_rejected() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SMALL_CENSUS} --worlds 1 --out census"));
    sandbox.run("run n2r9 --steps 0 --save chase.json");
    sandbox.assert_rejected("census n3r105 --out out", "chase rules have no molecules");
    sandbox.assert_rejected("census floating-life --worlds 0 --out out", "worlds must be");
    sandbox.assert_rejected("census floating-life --bond-length 200 --out out", "range");
    sandbox.assert_rejected("sweep floating-life --out census", "different result");
    sandbox.assert_rejected("classify census", "census");
    sandbox.assert_rejected("identify chase.json", "forms no bonds");
}

#[test]
fn molecule_that_circles_is_not_still() {
    let census = "census floating-life --first-seed 16 --worlds 1 --out out";
    let species = parse_rows(&Sandbox::new().run(census));
    let row = species.iter().find(|row| row["species"] == "m13-abbb2c0b2a0b2a0b2a0ca").unwrap();
    assert_eq!(row["kind"], "glider");
    assert!((0.14..0.16).contains(&get_number(row, "speed")), "{row:?}");
}

#[test]
fn glider_share_of_a_run_agrees_with_identify() {
    let sandbox = Sandbox::new();
    let run = sandbox.run_world("floating-life --particles 200 --steps 3000 --save state.json");
    let molecules = parse_rows(&sandbox.run("identify state.json"));
    let gliders = molecules.iter().filter(|molecule| molecule["kind"] == "glider");
    let particle_count: f64 = gliders.map(|molecule| get_number(molecule, "size")).sum();
    assert_eq!(get_number(&run, "glider_molecule_share"), particle_count / 200.0);
}
