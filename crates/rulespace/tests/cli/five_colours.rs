//! `data/binary-5`, against the canonical forms, the simulator and an independent sample.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rulespace::Rule;

use crate::published::{get_data_directory, read_manifest, read_table, read_text};
use crate::sandbox::{Sandbox, parse_rows};

const SET: &str = "binary-5";
const SAMPLE: &str = "robustness/five-colours";
const CLASS_COUNT: usize = 291_968;

static TABLE: LazyLock<String> =
    LazyLock::new(|| read_text(&get_data_directory().join(SET).join("rules.csv")).unwrap());

fn read_column(name: &str) -> Vec<&'static str> {
    let mut rows = TABLE.lines().map(|line| line.split(','));
    let index = rows.next().unwrap().position(|other| other == name).unwrap();
    rows.map(|mut cells| cells.nth(index).unwrap()).collect()
}

#[test]
fn the_rules_are_distinct_and_canonical_and_their_classes_hold_every_matrix() {
    let (rules, sizes) = (read_column("rule"), read_column("class_size"));
    assert_eq!([rules.len(), BTreeSet::from_iter(&rules).len()], [CLASS_COUNT; 2]);
    assert_eq!(sizes.iter().map(|size| size.parse::<u64>().unwrap()).sum::<u64>(), 1 << 25);
    assert!(rules == read_column("canonical"));
    for (text, size) in rules.into_iter().zip(sizes) {
        let Ok(Rule::Chase(rule)) = text.parse() else { panic!("{text} is not a chase rule") };
        let class = rule.find_class().unwrap();
        assert_eq!((class.canonical, class.size), (rule, size.parse().unwrap()));
    }
}

/// The census was run on a GPU, and `sample-5` on a CPU with the same seeds.
#[test]
fn the_rows_of_the_same_seed_sample_are_in_the_table() {
    let (sandbox, header) = (Sandbox::new(), TABLE.lines().next().unwrap());
    let source = get_data_directory().join("sample-5").display().to_string();
    let source = shlex::try_quote(&source).unwrap();
    sandbox.run(&format!("compact {source} --columns {header} --out small"));
    let sample = read_text(&sandbox.get_path("small/rules.csv")).unwrap();
    let lines = BTreeSet::from_iter(TABLE.lines());
    assert_eq!(sample.lines().filter(|line| lines.contains(line)).count(), 1 + 1500);
}

#[test]
fn sampled_rows_replay() {
    let sample = read_text(&get_data_directory().join(SAMPLE).join("rules.csv")).unwrap();
    for (set, table, row_count) in [(SET, &*TABLE, 6), (SAMPLE, &sample, 2)] {
        let (manifest, lines) = (read_manifest(set.as_ref()), Vec::from_iter(table.lines()));
        let mut random = ChaCha8Rng::seed_from_u64(5);
        let indices = (0..row_count).map(|_| 1 + random.next_u32() as usize % (lines.len() - 1));
        let indices = [0].into_iter().chain(BTreeSet::from_iter(indices));
        let expected = parse_rows(&Vec::from_iter(indices.map(|index| lines[index])).join("\n"));

        let rules = Vec::from_iter(expected.iter().map(|row| row["rule"].as_str())).join(" ");
        let seeds =
            format!("--first-seed {} --max-seeds {}", manifest["first_seed"], manifest["seeds"]);
        let sandbox = Sandbox::new();
        sandbox.run(&format!("sweep {rules} {seeds} --device cpu --out full"));
        sandbox.run(&format!("compact full --columns {} --out small", lines[0]));
        let mut replayed = parse_rows(&read_text(&sandbox.get_path("small/rules.csv")).unwrap());
        replayed.sort_by_key(|row| expected.iter().position(|other| other["rule"] == row["rule"]));
        assert_eq!(replayed, expected);
    }
}

/// Sixteen shares are compared, so the limit is wider than a 95% interval.
#[test]
fn shares_are_within_three_standard_errors_of_a_sample_on_other_seeds() {
    let (manifest, sample_manifest) = (read_manifest(SET.as_ref()), read_manifest(SAMPLE.as_ref()));
    assert_eq!(sample_manifest["seeds"], manifest["seeds"]);
    assert!(sample_manifest["first_seed"].as_u64() >= manifest["seeds"].as_u64());

    let sample = read_table(format!("{SAMPLE}/rules.csv"));
    for (column, key) in [("outcome", "outcomes"), ("behaviours", "behaviours")] {
        let sampled_cells = Vec::from_iter(sample.iter().map(|row| row[column].as_str()));
        let cells = read_column(column);
        for label in manifest[key].as_array().unwrap() {
            let compute_share = |cells: &[&str]| {
                let has_label = |cell: &&&str| cell.split(' ').any(|word| word == label);
                cells.iter().filter(has_label).count() as f64 / cells.len() as f64
            };
            let (share, sampled_share) = (compute_share(&cells), compute_share(&sampled_cells));
            let standard_error = (share * (1.0 - share) / sample.len() as f64).sqrt();
            let difference = (share - sampled_share).abs();
            assert!(difference < 3.0 * standard_error, "{label}: {share} and {sampled_share}");
        }
    }
}

#[test]
fn the_table_is_under_12_megabytes() {
    let path = get_data_directory().join(SET).join("rules.csv.gz");
    assert!(path.metadata().unwrap().len() < 12_000_000);
}
