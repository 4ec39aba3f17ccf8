//! `--rules`, `--matrix`, `--config` and `--start`, in the encodings and layouts that common programs write.

use std::fs::File;

use crate::sandbox::{Sandbox, TINY_WORLD, assert_success, parse_particles};

/// The same text from Unix, Windows, Excel's two Unicode forms and an old Mac.
fn encode_variants(text: &str) -> [Vec<u8>; 5] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    [text.into(), windows.into(), marked.into(), wide, text.replace('\n', "\r").into()]
}

#[test]
fn list_of_rules_in_any_form_gives_the_same_sweep() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run_sweep("n2r2 n3r201 --seeds 1", "named");
    let table = sandbox.read_text("named/rules.csv");
    let pandas = table.lines().zip(["", "0", "1"]).map(|(line, index)| format!("{index},{line}\n"));
    let forms = [
        "# favourites\nN3R201\n\nn2r2\nn2r2\n".into(),
        table.replace(',', ";").replace('.', ",").replace("false", "FALSE"),
        pandas.collect(),
        sandbox.read_text("named/runs.csv"),
    ];
    for (index, bytes) in forms.iter().flat_map(|form| encode_variants(form)).enumerate() {
        sandbox.write_file("list", bytes);
        assert_eq!(sandbox.run_sweep("--rules list --seeds 1", &index.to_string()), expected);
    }
    let mut piped =
        sandbox.create_command(&format!("sweep --rules - --seeds 1 {TINY_WORLD} --out piped"));
    assert_success(piped.stdin(File::open(sandbox.get_path("list")).unwrap()));
    assert_eq!(sandbox.hash_files("piped"), expected);
}

#[test]
fn matrix_file_equals_its_rule_text() {
    let sandbox = Sandbox::new();
    for (matrix, flag, rule) in [
        ("1 0 0\n1 0 1\n1 0 0\n", "", "n3r105"),
        ("\tred\tblue\nred\t0\t1\nblue\t0\t0\n", "", "n2r2"),
        ("-1;0,5\n1;-0,25\n", "--weights", "n2w-1_0.5_1_-0.25"),
    ] {
        let expected = sandbox.run(&format!("run {rule} {TINY_WORLD}"));
        for bytes in encode_variants(matrix) {
            sandbox.write_file("matrix", bytes);
            assert_eq!(sandbox.run(&format!("run --matrix matrix {flag} {TINY_WORLD}")), expected);
        }
        let swept = sandbox.run_sweep(&format!("--matrix matrix {flag} --seeds 1"), rule);
        assert_eq!(
            swept,
            sandbox.run_sweep(&format!("{rule} --seeds 1"), &format!("{rule}-named"))
        );
    }
}

#[test]
fn config_equals_flags_and_is_overridden_by_them() {
    let sandbox = Sandbox::new();
    let flags = "--size 300x250 --boundary walls --shares 2:1 --threshold frozen_share=0.5";
    let expected = sandbox.run_sweep(&format!("n2r2 --seeds 1 {flags}"), "flags");
    let config = "# walled\nsteps = 10_000\nsize = [300, 250]\nBoundary = \"Walls\"\n\
                  shares = [2, 1]\n\n[thresholds]\nfrozen-share = 0.5\n";
    for (index, bytes) in encode_variants(config).iter().enumerate() {
        sandbox.write_file("config", bytes);
        assert_eq!(
            sandbox.run_sweep("n2r2 --seeds 1 --config config", &index.to_string()),
            expected
        );
    }
}

#[test]
fn state_from_python_is_read() {
    let sandbox = Sandbox::new();
    // An array's `tolist` makes the colours real numbers, and `None` becomes null.
    let state = "{\n\"format_version\": 1.0, \"bonds\": null, \"height\": 400.0,\n\
                 \"particles\": [[1.0, 150.5, 2e+01, 1e-05, -0.0], [0, 1, 2]], \"rule\": \"n2r2\"}\n";
    for bytes in encode_variants(state) {
        sandbox.write_file("state", bytes);
        sandbox.run("run --start state --steps 0 --save state");
        let expected = [[1.0, 150.5, 20.0, 1e-5, 0.0], [0.0, 1.0, 2.0, 0.0, 0.0]];
        assert_eq!(parse_particles(&sandbox.read_json("state")), expected);
    }
}

#[test]
fn setting_column_with_one_value_is_honoured() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run_sweep("n2r2 n2r5 --seeds 1 --friction 0.9", "flags");
    sandbox.write_file("one.csv", "rule,Friction\nn2r2,0.9\nn2r5,0.90\n");
    assert_eq!(sandbox.run_sweep("--rules one.csv --seeds 1", "column"), expected);

    let scan = sandbox.run_sweep("n2r2 n2r5 --seeds 1 --vary friction=0.9,1", "scan");
    for table in ["scan/rules.csv", "scan/runs.csv"] {
        sandbox.assert_rejected(&format!("sweep --rules {table}"), "add --vary friction=0.9,1,");
        let sweep = format!("--rules {table} --seeds 1");
        assert_eq!(sandbox.run_sweep(&format!("{sweep} --friction 0.9"), "given"), expected);
        assert_eq!(sandbox.run_sweep(&format!("{sweep} --vary friction=0.9,1"), "varied"), scan);
    }
}

#[test]
fn matlab_and_r_matrices_are_read() {
    let sandbox = Sandbox::new();
    let expected = sandbox.run(&format!("run n2r2 {TINY_WORLD}"));
    for matrix in ["[0 1;0 0]", "     [,1] [,2]\n[1,]    0    1\n[2,]    0    0\n"] {
        sandbox.write_file("matrix", matrix);
        assert_eq!(sandbox.run(&format!("run --matrix matrix {TINY_WORLD}")), expected);
    }
}
