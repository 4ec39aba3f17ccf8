//! Comparisons with Golly. Without `bgolly` they are skipped, except where `CI` is set.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use rulespace_automata::*;
use rulespace_math::random::{Rng, create_generator};

use crate::support::*;

fn has_bgolly(test_name: &str) -> bool {
    let Err(error) = Command::new("bgolly").output() else { return true };
    assert!(env::var_os("CI").is_none(), "CI is set, but bgolly cannot be run: {error}");
    // The test harness captures `eprintln!`, but not direct writes.
    let message = format!("skipped {test_name}: bgolly cannot be run: {error}\n");
    std::io::stderr().write_all(message.as_bytes()).unwrap();
    false
}

/// Runs a file up to `generation`, and returns the standard output.
fn run_bgolly(file: &Path, generation: u64, options: &[&str]) -> String {
    let mut command = Command::new("bgolly");
    let output = command.args(["-m", &generation.to_string()]).args(options).arg(file).output();
    String::from_utf8_lossy(&output.unwrap().stdout).into_owned()
}

fn find_rle_files(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).expect("GOLLY_PATTERNS is Golly's Patterns directory");
    entries
        .map(|entry| entry.unwrap().path())
        .flat_map(|path| if path.is_dir() { find_rle_files(&path) } else { vec![path] })
        .filter(|path| path.extension().is_some_and(|extension| extension == "rle"))
        .collect()
}

/// Returns the `o` cells of RLE relative to their bounding box, since bgolly saves no position.
fn decode_cells(text: &str) -> Vec<[usize; 2]> {
    let runs = text.lines().filter(|line| !line.starts_with(['#', 'x'])).collect::<String>();
    let grid = Pattern::parse(&format!("x = 0, y = 0\n{runs}")).unwrap().cells;
    let corner = [0, 1].map(|axis| grid.iter_live_cells().map(|c| c[axis]).min().unwrap_or(0));
    grid.iter_live_cells().map(|[x, y]| [x - corner[0], y - corner[1]]).collect()
}

/// Asserts that both programs save the same cells `step_count` steps after loading `text`.
fn assert_matches_bgolly(text: &str, step_count: u64) {
    let directory = tempfile::tempdir().unwrap();
    let (input, output) = (directory.path().join("in.rle"), directory.path().join("out.rle"));
    fs::write(&input, text).unwrap();
    let mut world = load_world(text);
    world.advance(step_count);
    run_bgolly(&input, world.get_generation(), &["-q", "-q", "-o", output.to_str().unwrap()]);
    let (expected, actual) = (fs::read_to_string(&output).unwrap(), world.to_rle());
    assert!(
        decode_cells(&expected) == decode_cells(&actual),
        "{step_count} steps after\n{text}\nexpected\n{expected}\ngot\n{actual}"
    );
}

#[test]
fn saved_soups_continue_in_bgolly() {
    if !has_bgolly("saved_soups_continue_in_bgolly") {
        return;
    }
    for (seed, rule) in (0..).zip(sample_rules(LifeRule::iter_all(), 120, 0).unwrap()) {
        let has_walls = seed % 2 == 0 && !rule.apply(false, 0);
        let boundary = if has_walls { Boundary::Walls } else { Boundary::Torus };
        let shape = Shape::new(5 + seed * 37 % 150, 5 + seed * 11 % 100, boundary).unwrap();
        let mut world = create_soup(&rule.to_string(), shape, seed);
        world.advance(seed % 3);
        assert_matches_bgolly(&world.to_rle(), 70 + seed % 7);
    }
}

#[test]
fn random_rules_topologies_and_placements_match_bgolly() {
    if !has_bgolly("random_rules_topologies_and_placements_match_bgolly") {
        return;
    }
    assert_matches_bgolly("x = 0, y = 0, rule = B3/S23:P20,20\n3o!", 4);
    let mut generator = create_generator(0);
    let mut draw = |bound: u32| generator.next_u32() % bound;
    for _ in 0..300 {
        // B0 is excluded between walls, where it is refused.
        let (topology, mask) = [('T', !0), ('P', !1)][draw(2) as usize];
        let rule = LifeRule::from_number(draw(1 << 18) & mask).unwrap();
        let (width, height) = (12 + draw(9), 12 + draw(9));
        let (x, y) = (draw(8) as i32 - 6, draw(8) as i32 - 6);
        let extension = match draw(5) {
            0 => format!("#CXRLE Pos={x},{y}\n"),
            1 => format!("#CXRLE Pos={x},{y} Gen={}\n", draw(9)),
            2 => format!("#CXRLE Gen={}\n", draw(9)),
            _ => String::new(),
        };
        let mut draw_side = || [0, 1, 4, 4, 4, 7, 12, 30][draw(8) as usize];
        let size = format!("x = {}, y = {}", draw_side(), draw_side());
        let rule = format!("{rule}:{topology}{width},{height}");
        let header = match draw(6) {
            0 => format!("#r\t{rule}\n{size}"),
            1 => format!("{size}, rule = {rule},"),
            2 => format!("#r {rule}"),
            _ => format!("{size}, rule = {rule}"),
        };
        let mut draw_row = || (0..4).map(|_| ['b', 'o'][draw(2) as usize]).collect::<String>();
        let runs = [draw_row(), draw_row(), draw_row(), draw_row()].join("$");
        assert_matches_bgolly(&format!("{extension}{header}\n{runs}!\n"), 1 + u64::from(draw(24)));
    }
}

#[test]
fn gollys_life_like_patterns_load_with_bgollys_population() {
    if !has_bgolly("gollys_life_like_patterns_load_with_bgollys_population") {
        return;
    }
    let directory = env::var_os("GOLLY_PATTERNS").unwrap_or("/usr/share/golly/Patterns".into());
    let mut loaded_count = 0;
    for file in find_rle_files(directory.as_ref()) {
        match Pattern::parse(&rulespace_input::read_text(&file, u64::MAX).unwrap()) {
            Ok(pattern) => {
                let output = run_bgolly(&file, 0, &[]);
                let expected = output.lines().find_map(|line| line.strip_prefix("0: ")).unwrap();
                let actual = pattern.cells.count_live_cells().to_string();
                assert_eq!(actual, expected.trim().replace(',', ""), "{file:?}");
                let is_trailing_text = |warning: &String| warning.contains("after the closing !");
                assert!(
                    pattern.warnings.iter().all(is_trailing_text),
                    "{file:?}: {:?}",
                    pattern.warnings
                );
                loaded_count += 1;
            }
            Err(error) => assert!(
                error.cause.starts_with("unsupported rule") || error.cause.starts_with("size:"),
                "{file:?}: {error}"
            ),
        }
    }
    assert!(
        loaded_count >= 144,
        "expected the 144 supported files of Golly 3.3, got {loaded_count}"
    );
}
