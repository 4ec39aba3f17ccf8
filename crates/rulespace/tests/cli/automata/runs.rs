use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use rulespace::{Content, Options, RunOptions, World};

use crate::sandbox::{Sandbox, get_column, parse_rows};

#[test]
fn rule_notations_and_instruction_sets_give_identical_runs() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run("run B3/S23 --size 40x30");
    for rule in ["b3s23", "23/3", "S23/B3", "life", "life:T40,30", "life --simd scalar"] {
        assert_eq!(sandbox.run(&format!("run {rule} --size 40x30")), expected, "{rule}");
    }
    assert_eq!(sandbox.run("run B3/S23:T40,30"), expected);
    assert_eq!(
        sandbox.run("run life:P40,30"),
        sandbox.run("run life --size 40x30 --boundary dead")
    );
    assert_eq!(sandbox.run("run W30:T99"), sandbox.run("run W30:T99 --size 99"));
    assert!(sandbox.run("show highlife").contains("born with 3 or 6"));
}

#[test]
fn invalid_requests_are_rejected_with_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.write_file("row.rle", "x = 10, y = 1\n10o!");
    sandbox.write_file("state.json", r#"{"particles": [[0, 1, 1, 0, 0]]}"#);
    for (arguments, cause) in [
        ("run life:T50 --size 60", "size is set to 60"),
        ("run life:T50 --boundary walls", "boundary is set to walls"),
        ("run B2/S/3", "Generations"),
        ("run W256", "W0 to W255"),
        ("run life --size 10.5", "whole number"),
        ("run life --friction 0.9", "not a setting of life"),
        ("run life --steps 1e9", "steps must be at most 100000000"),
        ("run W30 --size 10x20", "one row"),
        ("run W30 --second-order", "not a setting of elementary"),
        ("run --start row.rle --size 9", "does not fit"),
        ("run --start row.rle --density 0.1", "random start"),
        ("run n2r9 --start row.rle", "rule for particles"),
        ("run life --start state.json", "rule for cells"),
        ("census W110", "elementary rules have no molecules or objects"),
        ("census life --second-order", "first-order"),
        ("count --family life --ternary", "does not apply"),
    ] {
        sandbox.assert_rejected(arguments, cause);
    }
}

#[test]
fn continued_run_equals_uninterrupted_run() {
    for start in ["life --size 33x21", "life --second-order --boundary walls", "W110 --size 77"] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("run {start} --steps 1501 --save whole.rle"));
        sandbox.run(&format!("run {start} --steps 700 --save part.rle"));
        sandbox.run("run --start part.rle --steps 801 --save part.rle");
        assert_eq!(sandbox.read_text("part.rle"), sandbox.read_text("whole.rle"), "{start}");
    }
}

#[test]
fn default_size_fits_the_pattern() {
    let sandbox = Sandbox::new();
    sandbox.write_file("r.cells", "!Name: R-pentomino\r\n.OO\r\nOO\r\n.O\r\n");
    let settled = parse_rows(&sandbox.run("run --start r.cells --size 1000 --steps 1103"));
    assert_eq!(get_column(&settled, "density"), ["0.000116"]);

    sandbox.write_file("wide.rle", "x = 300, y = 1, rule = B36/S23\n300o!");
    sandbox.run("run --start wide.rle --steps 0 --save placed.rle");
    assert!(sandbox.read_text("placed.rle").contains("B36/S23:T364,100\n50$32b300o!"));
}

#[test]
fn cycle_detection_does_not_change_the_final_scene() {
    for (rule, size) in [("life", "20"), ("W170", "23")] {
        let options = Options::default().with("size", size).unwrap().with("steps", "5003").unwrap();
        let create_world = || World::new(&rule.parse().unwrap(), &options, 1).unwrap();
        let (mut measured, mut plain) = (create_world(), create_world());
        let report = measured.run(RunOptions::default()).unwrap();
        assert!(
            report.measurements.iter().any(|&(name, value)| name == "period" && value.is_some())
        );
        plain.advance(5003).unwrap();
        assert_eq!(measured.scene(), plain.scene());

        let (sandbox, run) = (Sandbox::new(), format!("run {rule} --size {size} --seed 1"));
        let drawn = sandbox.run(&format!("{run} --steps 5003 --png a.png --gif a.gif --frames 3"));
        assert_eq!(drawn, report.csv);
        assert!(sandbox.read_bytes("a.png").starts_with(b"\x89PNG"));
        assert!(sandbox.read_bytes("a.gif").starts_with(b"GIF8"));
    }
}

#[test]
fn one_cell_under_rule_90_draws_pascals_triangle() {
    let options = Options::default().with("size", "7").unwrap().with("steps", "3").unwrap();
    let text = "x = 1, y = 1, rule = W90\no!";
    let mut world = World::parse(text, "one.rle".as_ref(), None, &options).unwrap();
    world.run(RunOptions::default()).unwrap();
    let states = ["0001000", "0010100", "0100010", "1010101"].concat();
    let states = states.bytes().map(|digit| digit - b'0').collect();
    assert_eq!(world.scene().content, Content::Cells { columns: 7, states });
}

#[test]
fn world_that_ends_empty_is_dead() {
    for world in ["life --density 0.01", "life --density 0", "life --density 1", "W0"] {
        let row = Sandbox::new().run_world(world);
        assert_eq!([&row["outcome"], &row["density"]], ["dead", "0"], "{world}");
    }
}

#[test]
fn patterns_run_as_in_golly_or_are_rejected() {
    let sandbox = Sandbox::new();
    // The expected rule and population are those of `bgolly`.
    for (pattern, step_count, rule, population) in [
        ("#r\tB2/S\nx = 2, y = 1\n2o!\n", 1, "B2/S", 4),
        ("x = 3, y = 1, rule = B36/S23,\n3o!\n", 1, "B36/S23", 3),
        ("x = 0, y = 0, rule = B3/S23:P20,20\n3o!\n", 4, "B3/S23", 0),
    ] {
        sandbox.write_file("pattern", pattern);
        let mut world =
            World::load(&sandbox.get_path("pattern"), None, &Options::default()).unwrap();
        world.advance(step_count).unwrap();
        let Content::Cells { states, .. } = world.state().content else { panic!("expected cells") };
        assert_eq!(states.iter().filter(|&&state| state == 1).count(), population, "{pattern}");
        let row = sandbox.run_world(&format!("--start pattern --steps {step_count}"));
        assert_eq!(row["rule"], rule);
    }
    sandbox.write_file("b0", "x = 1, y = 1, rule = B03/S23:P8,8\no!\n");
    sandbox
        .assert_rejected("run --start b0 --steps 2", "under a B0 rule, the border of Golly's :P");
    sandbox.write_file("blocks", "#P 0 0\n**\n**\n#P 10 0\n**\n**\n");
    sandbox.assert_rejected("run --start blocks", "line 4: Life 1.05 (#P blocks)");
}

#[test]
fn run_reports_progress() {
    let options = Options::default().with("size", "512").unwrap();
    let mut world = World::new(&"seeds".parse().unwrap(), &options, 0).unwrap();
    let steps = Mutex::new(Vec::new());
    let record_step = |step| steps.lock().unwrap().push(step);
    world.run(RunOptions { progress: Some(&record_step), ..RunOptions::default() }).unwrap();
    let steps = steps.into_inner().unwrap();
    assert!(steps.len() > 2 && steps.is_sorted() && steps.last() == Some(&10_000), "{steps:?}");
}

#[test]
fn progress_reports_do_not_prevent_skipping_a_cycle() {
    let options = Options::from_toml("size = 1000\ndensity = 0.01\nsteps = 1e7", "config").unwrap();
    let mut world = World::new(&"life".parse().unwrap(), &options, 0).unwrap();
    let report_count = AtomicUsize::new(0);
    let count_report = |_| assert!(report_count.fetch_add(1, Ordering::Relaxed) < 5000);
    world.run(RunOptions { progress: Some(&count_report), ..RunOptions::default() }).unwrap();
    assert_eq!(world.steps(), 10_000_000);
}
