//! The published data cannot drift from the code: seeded random rows of each set are replayed.

use std::path::{Path, PathBuf};
use std::{fs, io};

use flate2::read::GzDecoder;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde_json::Value;

use crate::sandbox::{Row, Sandbox, compute_sha256, get_column, list_paths, parse_rows};

pub fn get_data_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../data")
}

pub fn read_table(name: impl AsRef<Path>) -> Vec<Row> {
    parse_rows(&read_text(&get_data_directory().join(name)).unwrap())
}

/// Reads `path`, or else its compressed copy.
pub fn read_text(path: &Path) -> io::Result<String> {
    fs::read_to_string(path).or_else(|_| {
        io::read_to_string(GzDecoder::new(fs::File::open(path.with_added_extension("gz"))?))
    })
}

pub fn read_manifest(set: &Path) -> Value {
    serde_json::from_slice(&fs::read(get_data_directory().join(set).join("manifest.json")).unwrap())
        .unwrap()
}

/// Returns the data sets that contain `file`. Ecosystems and searches have tests of their own.
fn find_sets_with(file: &str) -> Vec<PathBuf> {
    let paths = list_paths(&get_data_directory())
        .into_iter()
        .filter(|path| [file.into(), format!("{file}.gz")].iter().any(|name| path.ends_with(name)));
    let mut sets: Vec<PathBuf> = paths.map(|path| path.parent().unwrap().into()).collect();
    sets.retain(|set| !set.starts_with("ecosystems") && !set.starts_with("search"));
    sets.sort();
    sets
}

/// Samples `count` rows, seeded by the length of the table.
fn sample_rows(rows: &[Row], count: usize) -> Vec<&Row> {
    let mut random = ChaCha8Rng::seed_from_u64(rows.len() as u64);
    (0..count).map(|_| &rows[random.next_u32() as usize % rows.len()]).collect()
}

#[track_caller]
fn assert_cells_equal<'a>(
    stored: &Row,
    replayed: &Row,
    columns: impl IntoIterator<Item = &'a str>,
) {
    for name in columns {
        assert_eq!(stored[name], replayed[name], "{name} of {stored:?}");
    }
}

/// Returns the non-default flags of a set. Only the robustness sets take them from their manifests,
/// so that a changed default fails the others.
fn format_setting_flags(set: &Path, manifest: &Value) -> String {
    if set.starts_with("phases") {
        return " --steps 20000".into();
    } else if let Ok(name) = set.strip_prefix("laws") {
        let name = name.display().to_string();
        return if name == "3d" { " --dimensions 3".into() } else { format!(" --law {name}") };
    } else if !set.starts_with("robustness") {
        return String::new();
    }
    let get_fields = |name: &str| manifest[name].as_object().unwrap();
    let settings = get_fields("settings").iter().map(|(name, value)| {
        let separator = if name == "size" { "x" } else { ":" };
        let value = value.to_string().replace(['[', ']'], "").replace(',', separator);
        format!(" --{} {value}", name.replace('_', "-"))
    });
    let thresholds = get_fields("thresholds").iter();
    settings.chain(thresholds.map(|(name, value)| format!(" --threshold {name}={value}"))).collect()
}

#[test]
fn rules_replay_with_all_their_seeds() {
    let mut sets = find_sets_with("rules.csv");
    // The compact sets are replayed with the five-colour census.
    sets.retain(|set| read_manifest(set)["tables"]["compact"].is_null());
    assert_eq!(sets.len(), 51);
    for set in sets {
        let (manifest, stored) = (read_manifest(&set), read_table(set.join("rules.csv")));
        let (first, seeds) = (&manifest["first_seed"], &manifest["seeds"]);
        let flag = if manifest["stopping"].is_null() { "--seeds" } else { "--max-seeds" };
        for row in sample_rows(&stored, if set.components().count() == 1 { 2 } else { 1 }) {
            let mut sweep = format!("sweep {} --first-seed {first} {flag} {seeds}", row["rule"]);
            for axis in manifest["varied"].as_array().unwrap() {
                let name = axis["name"].as_str().unwrap();
                sweep += &format!(" --vary {name}={}", row[name]);
            }
            let sandbox = Sandbox::new();
            sandbox.run(&format!("{sweep}{} --out out", format_setting_flags(&set, &manifest)));
            assert_eq!(sandbox.read_table("out/rules.csv"), std::slice::from_ref(row), "{set:?}");
        }
    }
}

#[test]
fn runs_replay() {
    let sets = find_sets_with("runs.csv");
    assert_eq!(sets.len(), 18);
    for set in sets {
        for row in sample_rows(&read_table(set.join("runs.csv")), 4) {
            let flags = format_setting_flags(&set, &Value::Null);
            let replayed =
                Sandbox::new().run(&format!("run {} --seed {}{flags}", row["rule"], row["seed"]));
            assert_eq!(parse_rows(&replayed), std::slice::from_ref(row), "{set:?}");
        }
    }
}

#[test]
fn elites_and_finalists_of_searches_replay() {
    for (set, flags) in
        [("six-colours", ""), ("pulsation", ""), ("gliders", ""), ("mohr", "--law mohr")]
    {
        let mut elites = read_table(format!("search/{set}/elites.csv"));
        elites.retain(|row| row["runs"] == "1");
        let row = sample_rows(&elites, 1)[0];
        let replayed =
            Sandbox::new().run_world(&format!("{} --seed {} {flags}", row["rule"], row["seed"]));
        let columns = replayed.keys().filter(|name| row.contains_key(*name));
        assert_cells_equal(row, &replayed, columns.map(String::as_str));
    }
    for (set, flags) in [("finalists", ""), ("mohr-finalists", "--law mohr")] {
        let runs = read_table(format!("search/{set}/runs.csv"));
        let row = sample_rows(&runs, 1)[0];
        let replayed =
            Sandbox::new().run_world(&format!("{} --seed {} {flags}", row["rule"], row["seed"]));
        assert_eq!(replayed, *row);
    }
}

#[test]
fn life_like_classes_replay() {
    let classes = read_table("life/classes.csv");
    assert_eq!(classes.len(), 131_328);
    for row in sample_rows(&classes, 30) {
        let replayed = parse_rows(&Sandbox::new().run(&format!("run {} --seed 0", row["rule"])));
        assert_cells_equal(row, &replayed[0], row.keys().map(String::as_str));
    }
}

#[test]
fn species_of_one_world_replay_from_its_seed() {
    let mut species = read_table("floating-life/species.csv");
    species.retain(|row| row["worlds"] == "1");
    for row in sample_rows(&species, 4) {
        let sandbox = Sandbox::new();
        let seed = &row["first_seed"];
        sandbox.run(&format!("census floating-life --first-seed {seed} --worlds 1 --out out"));
        let rows = sandbox.read_table("out/species.csv");
        let replayed = rows.iter().find(|other| other["species"] == row["species"]).unwrap();
        assert_cells_equal(
            row,
            replayed,
            ["size", "count", "kind", "speed", "spin", "period", "soup_spin"],
        );
    }
}

#[test]
fn tables_match_their_checksums_and_total_under_35_megabytes() {
    for set in find_sets_with("manifest.json") {
        let manifest = read_manifest(&set);
        assert_eq!(manifest["status"], "finished");
        for (name, checksum) in manifest["tables"]["sha256"].as_object().unwrap() {
            if let Ok(text) = read_text(&get_data_directory().join(&set).join(name)) {
                assert_eq!(*checksum, compute_sha256(text.replace('\r', "")), "{set:?} {name}");
            }
        }
    }
    let sizes = list_paths(&get_data_directory())
        .into_iter()
        .map(|path| get_data_directory().join(path).metadata().unwrap())
        .filter(fs::Metadata::is_file)
        .map(|metadata| metadata.len());
    assert!(sizes.sum::<u64>() < 35_000_000);
}

#[test]
fn readme_has_the_outcomes_of_the_data() {
    let readme =
        fs::read_to_string(get_data_directory().join("../README.md")).unwrap().replace(',', "");
    assert!(readme.contains("| Colours | Rules | Frozen | Chasing | Chaotic | Gliders |"));
    for colours in 1..=5 {
        let summary = read_table(format!("binary-{colours}/summary.csv"));
        let counts = get_column(&summary, "rules");
        let total: u64 = counts.iter().map(|count| count.parse::<u64>().unwrap()).sum();
        let line = format!("| {colours} | {total} | {} |", counts.join(" | "));
        assert!(readme.contains(&line), "the README lacks {line}");
    }
}

#[test]
fn counts_are_those_of_the_command() {
    let published = read_table("counts.csv");
    assert_eq!(published.len(), 72);
    for set in published.chunks(12) {
        let flags = [&set[0]["kind"], &set[0]["filter"]].into_iter();
        let flags = flags
            .filter(|flag| *flag != "binary" && *flag != "all")
            .map(|flag| format!(" --{flag}"));
        let counted = parse_rows(
            &Sandbox::new().run(&format!("count --colours 1..12{}", flags.collect::<String>())),
        );
        for (stored, counted) in set.iter().zip(counted) {
            assert!(counted.iter().all(|(name, cell)| stored[name] == *cell), "{stored:?}");
        }
    }
}
