//! `count`, `list` and `show`.

use crate::sandbox::{Sandbox, assert_success, compute_sha256, get_column, get_stderr, parse_rows};

#[test]
fn counts_are_the_known_sequences() {
    // The first three are OEIS A000595, A004105 and A000666.
    let sequences = [
        (
            "",
            "2 10 104 3044 291968 96928992 112282908928 458297100061728 6666621572153927936 \
             349390545493499839161856",
        ),
        ("--ternary", "3 45 3411 1809459 7071729867 208517974495911 47481903377454219975"),
        ("--symmetric", "2 6 20 90 544 5096 79264 2208612 113743760"),
        ("--twin-free", "2 8 88 2778 280752 95512632"),
    ];
    for (filter, classes) in sequences {
        let last = classes.split(' ').count();
        let counted =
            parse_rows(&Sandbox::new().run(&format!("count --colours 1..{last} {filter}")));
        assert_eq!(get_column(&counted, "classes").join(" "), classes);
    }
}

#[test]
fn count_is_csv_and_can_be_verified() {
    let output = Sandbox::new().create_command("count --colors 4 --verify").output().unwrap();
    assert_eq!(output.stdout, b"colours,matrices,classes\n4,65536,3044\n");
    assert!(output.status.success() && get_stderr(&output).contains("verified"));
}

#[test]
fn lists_have_the_known_hashes() {
    for (colours, hash) in [
        (3, "9b9633596c7810813a9e9078cc91f69aa54bcf7cfac2059550a79f72329f3da7"),
        (4, "9666f7c57f5f5fcecc431cf1830d6f659722d24d889fee8a0085796feb5fb609"),
        (5, "f3d074a477226f8beca68c4a41b7f9a1365b4aa5c6696ccabbc3a9800760c873"),
    ] {
        let list = Sandbox::new().run(&format!("list --colours {colours}"));
        assert_eq!(compute_sha256(list.replace(&format!("n{colours}r"), "")), hash);
    }
}

#[test]
fn show_describes_the_rule_and_its_class() {
    let sandbox = Sandbox::new();
    let shown = sandbox.run("show n2r2");
    for sentence in ["beige chases red", "red clumps together", "beige clumps together"] {
        assert!(shown.contains(sentence), "{shown}");
    }
    let shown = sandbox.run("show 201 --colours 3");
    let facts: Vec<Vec<_>> = shown.lines().map(|line| line.split_whitespace().collect()).collect();
    for fact in [&["rule", "n3r201"][..], &["canonical", "n3r105"], &["class", "size", "6"]] {
        assert!(facts.contains(&fact.to_vec()), "{shown}");
    }
}

#[test]
fn show_honours_colour_environment_variables() {
    let sandbox = Sandbox::new();
    let plain = sandbox.run("show n3r105");
    let mut command = sandbox.create_command("show n3r105");
    assert!(!plain.contains('\x1b'));
    assert!(assert_success(command.env("CLICOLOR_FORCE", "1")).contains("\x1b[38;2;"));
    assert_eq!(assert_success(command.env("NO_COLOR", "1")), plain);
}

#[test]
fn chase_graph_edges_point_from_chaser_to_target() {
    let dot = Sandbox::new().run("show n2r2 --dot");
    let arcs: Vec<_> = dot.lines().filter(|line| line.contains("->")).map(str::trim).collect();
    assert!(dot.starts_with("digraph") && dot.contains("beige"), "{dot}");
    assert!(matches!(arcs[..], [arc] if arc.starts_with("1 -> 0")), "{dot}");
}
