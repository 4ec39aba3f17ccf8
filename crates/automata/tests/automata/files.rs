use proptest::prelude::*;
use rulespace_automata::*;

use crate::support::*;

#[test]
fn file_variants_hold_the_same_glider() {
    for text in [
        "#N Glider\r\n\r\nx = 3, y = 3, rule = B3/S23\r\nbo$2b\r\no$3o!\r\nFound in 1969!",
        "X=3,Y=3,RULE=B3/S23\rBO$2BO$3O!",
        "x = 0, y = 0\n.A$2.A$3A!",
        "x = 3, y = 3,\nbx$2by$3\no!",
        "!Name: Glider\nx = 3, y = 3 # the size\nbo$2bo$3o\n!",
        "#P -1 -1\n#R -1 -1\nx = 3, y = 3\nbo$2bo$3o!",
        "#r 23/3\nx = 3; y = 3\n b o $ 2b o $\n#C half way\n3o !",
        "bo$2bo$3o!",
        "bo$2bo$3o\n!",
        "!Name: Glider\n!\n\n.O\n..O\nOOO\n\n",
        "#P 0 0\n.*. \r\n..* \r\n*** ",
    ] {
        let pattern = Pattern::parse(text).unwrap();
        assert_eq!(pattern.cells.to_bytes(), [0, 1, 0, 0, 0, 1, 1, 1, 1], "{text}");
        assert_eq!(pattern.warnings, [""; 0], "{text}");
    }
    assert_eq!(Pattern::parse("O\n\nO").unwrap().cells.to_bytes(), [1, 0, 1]);
}

#[test]
fn rules_are_read_wherever_they_are_written() {
    for (text, warning) in [
        ("#r\tB36/S23\nx = 1, y = 1\no!", ""),
        ("#rB36/S23\nx = 1, y = 1\no!", ""),
        ("x = 1, y = 1, rule = B36/S23,\no!", ""),
        ("x = 1, y = 1, rule B36/S23:T0,0\no!", ""),
        ("#C Rule: B2/S\nx = 1, y = 1, rule = B36 / S23\no!", ""),
        ("x = 1, y = 1, rule = B36/S23, h = 0\no!", "\"h = 0\" was ignored"),
        ("x = 1, y = 1, z = 1, rule = B36/S23\no!", "\"z 1\" was ignored"),
        ("x = 1, y = 1, rule = B36/S23\no!\nx = 2, y = 1\n2o!", "after the closing !"),
        ("#R 23/36\nx = 1, y = 1\no!", "from a comment"),
        ("#C rule = B36/S23\nx = 1, y = 1\no!", "from a comment"),
        ("!Rule: HighLife\nO", "from a comment"),
        ("#C Rules of the game\n#r\u{a0}B36/S23\no!", ""),
    ] {
        let pattern = Pattern::parse(text).unwrap();
        assert_eq!(pattern.rule.unwrap().to_string(), "B36/S23", "{text}");
        assert_eq!(pattern.warnings.len(), usize::from(!warning.is_empty()), "{text}");
        assert!(pattern.warnings.concat().contains(warning), "{text}: {:?}", pattern.warnings);
    }
}

#[test]
fn invalid_files_are_refused_with_line_and_cause() {
    for (text, line, cause) in [
        ("", 1, "no pattern"),
        ("x = 3, y = 3\nbo$2bo$\n3o", 3, "no closing !"),
        ("#C\nx = 3, y = 3, rule = 345/3/6\n3A!", 2, "Generations"),
        ("!Rule: B2-a/S12\nOO", 2, "Hensel"),
        ("x = 3, y = 1\nA.B!", 2, "two states"),
        ("x = 3, y = 1\npA!", 2, "two states"),
        ("x = 3, y = 1\n99999999999999999999999o!", 2, "run length: expected at most"),
        ("x = 3, y = 1\n0o!", 2, "run length: expected at least 1"),
        ("x = 3, y = 1\n1 2o!", 2, "got ' '"),
        ("x = 1, y = 1\n1000000$1000000o!", 2, "got 1000000x1000001"),
        ("x = 210515, y = 183739\no!", 1, "got 210515x183739"),
        ("x = three, y = 3\no!", 1, "header: expected"),
        ("x = 1, y = 1\no\nx = 1, y = 1\no!", 3, "one pattern"),
        ("Bob!\nx = 1, y = 1\no!", 2, "one pattern"),
        ("#C rulespace second-order 2\nx = 1, y = 1\no!", 1, "expected 1, got \"2\""),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", 1, "Pos=X,Y"),
        ("#Life 1.05\n#P 0 0\n.*", 1, "Life 1.05"),
        ("#P 0 0\n**\n**\n#P 10 0\n**\n**", 4, "Life 1.05"),
        ("[M2] (golly 3.3)\n#R B3/S23\n$$..*$", 1, "macrocell"),
        ("x = 1, y = 1, rule = B03/S23:P8,8\no!", 2, "walls are always dead"),
        (" O\n  O\nOOO", 2, "indented"),
        (".O\n.?", 2, "got '?'"),
        ("#.#\n...", 1, "got '#'"),
    ] {
        let error = Pattern::parse(text).unwrap_err();
        assert!(error.line == line && error.cause.contains(cause), "{text}: {error}");
    }
}

#[test]
fn patterns_are_placed_as_in_golly_and_never_cropped() {
    let get_cells = |text: &str| {
        let (pattern, life) = (Pattern::parse(text).unwrap(), "life".parse().unwrap());
        let world = pattern.create_life_world(life, create_torus(6, 5), false, Level::new());
        world.map(|world| world.to_grid().iter_live_cells().collect::<Vec<_>>())
    };
    assert_eq!(get_cells("#CXRLE Pos=900,900\nx = 2, y = 1\n2o!"), Ok(vec![[2, 2], [3, 2]]));
    assert_eq!(get_cells("#CXRLE Pos=-3,2\nx = 1, y = 1, rule = life:T6,5\no!"), Ok(vec![[0, 4]]));
    assert_eq!(get_cells("x = 0, y = 0, rule = life:P6,5\no!"), Ok(vec![[0, 0]]));
    assert_eq!(get_cells("x = 1, y = 1, rule = life:P6,5\n2o!"), Ok(vec![[3, 2], [4, 2]]));
    for (text, size) in
        [("#CXRLE Pos=3,0\nx = 1, y = 1, rule = life:T6,5\no!", "1x1"), ("7o!", "7x1")]
    {
        let expected = format!("the {size} pattern does not fit in the 6x5 world");
        assert_eq!(get_cells(text).unwrap_err().to_string(), expected);
    }
}

#[test]
fn the_saved_format_is_fixed() {
    for text in [
        "#CXRLE Pos=-2,-1 Gen=7\n#C rulespace second-order 1\n#C rulespace before 2$3bo!\n\
         x = 4, y = 3, rule = B3/S23:P4,3\nb2o$o!\n",
        "#CXRLE Pos=-2,-1 Gen=7\n#C rulespace inverted true\n\
         x = 4, y = 3, rule = B03/S23:T4,3\nb2o$o!\n",
    ] {
        assert_eq!(load_world(text).to_rle(), text);
    }
}

#[test]
fn tags_are_read_with_any_white_space() {
    let text = "#C\trulespace\u{a0}second-order  1\n#C rulespace\tbefore o!\nx = 1, y = 1\n!";
    assert!(Pattern::parse(text).unwrap().is_second_order());
}

#[test]
fn b0_worlds_saved_by_version_0_2_keep_their_cells() {
    for topology in ['T', 'P'] {
        let text =
            format!("#CXRLE Pos=-2,-1 Gen=7\nx = 4, y = 3, rule = B03/S23:{topology}4,3\nb2o$o!");
        assert_eq!(load_world(&text).to_grid().count_live_cells(), 3);
        assert!(Pattern::parse(&text).unwrap().warnings[0].contains("Golly inverts"));
    }
}

proptest! {
    #![proptest_config(create_config(200))]

    #[test]
    fn a_saved_world_continues_its_run(mut world in any_world(), step_count in 0..9u64) {
        world.advance(step_count);
        prop_assert_eq!(Pattern::parse(&world.to_rle()).unwrap().warnings, [""; 0]);
        let mut copy = load_world(&world.to_rle());
        prop_assert_eq!(rulespace_core::Simulation::get_step(&copy), 0);
        world.advance(5);
        copy.advance(5);
        prop_assert_eq!(copy.to_grid(), world.to_grid());
        prop_assert_eq!(copy.to_previous_grid(), world.to_previous_grid());
        prop_assert_eq!(copy.get_generation(), step_count + 5);
    }

    #[test]
    fn a_saved_elementary_world_is_read_back(number: u8, row in any_grid(1)) {
        let rule = ElementaryRule(number);
        let saved = Pattern::parse(&ElementaryWorld::new(rule, &row).unwrap().to_rle()).unwrap();
        prop_assert_eq!(saved.rule, Some(Rule::Elementary(rule)));
        let world = saved.create_elementary_world(rule, saved.shape.unwrap()).unwrap();
        prop_assert_eq!(world.to_grid(), row);
    }

    #[test]
    fn every_truncation_is_refused(world in any_world(), fraction in 0.0..1.0) {
        let text = world.to_rle();
        let length = (fraction * (text.len() - 1) as f64) as usize;
        let cause = Pattern::parse(&text[..length]).unwrap_err().cause;
        let causes = ["no closing !", "no pattern", "expected", "unsupported rule"];
        prop_assert!(causes.iter().any(|expected| cause.contains(expected)), "{}", cause);
    }
}
