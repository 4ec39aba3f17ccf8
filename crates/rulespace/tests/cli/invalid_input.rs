//! Invalid input gives a one-line error with its cause and a non-zero exit code, and writes no file.

use crate::sandbox::Sandbox;

#[rustfmt::skip]
const COMMANDS: &[(&str, &str)] = &[
    ("sweeep", "sweep"),
    ("count --colours 0", "from 1 to 32"),
    ("count --colours 1..99999999999", "from 1 to 32"),
    ("count --colours 5..2", "range"),
    ("count --family chace", "did you mean chase"),
    ("count --threads 0", "--threads"),
    ("count --threads 1000000", "threads"),
    ("count --simd mmx", "scalar"),
    ("list", "--colours"),
    ("list --colours 9", "--sample"),
    ("list --colours 3 --sample 105", "only 104"),
    ("show", "name a rule"),
    ("show n2r16", "largest 2-colour binary rule is 15"),
    ("show 105", "--colours"),
    ("show n3r105 --colours 2", "3 colours"),
    ("show 'two\nlines'", "two\\nlines"),
    ("run n2w1_1_1", "4 weights"),
    ("run n1wnan", "finite"),
    ("run n2r2 --seed -1", "--seed"),
    ("run n2r2 --particles 0", "particles"),
    ("run n2r2 --particles 1e15", "particles"),
    ("run n2r2 --particles 1000000 --size 200", "pairs"),
    ("run n2r2 --steps 1.5", "steps"),
    ("run n2r2 --friction NaN", "friction"),
    ("run n2r2 --friction 0,98", "friction"),
    ("run n2r2 --strength 0", "strength"),
    ("run n2r2 --range inf", "range"),
    ("run n2r2 --temperature -1", "temperature"),
    ("run n2r2 --range 0.0001", "at most 1000000 times the range"),
    ("run n2r2 --size 0", "size"),
    ("run n2r2 --size 400x199", "twice the range"),
    ("run n2r2 --boundary sphere", "torus or walls"),
    ("run n2r2 --shares 1:2:3", "3 amounts"),
    ("run n2r2 --shares 0:0", "shares"),
    ("run n2r2 --shares 1000:1", "give colour 1 none of the 200 particles"),
    ("sweep --colours 2 --vary shares=1:1,1:1000", "give colour 0 none"),
    ("census floating-life --shares 1:1:1e-6", "give colour 2 none"),
    ("run n2r2 --temperature 100", "max_speed 1 would cut off"),
    ("sweep n2r2 --temperature 0.1 --vary max_speed=0.1,1", "max_speed 0.1 would cut off"),
    ("census floating-life --temperature 100", "would cut off"),
    ("run n2r2 --window 15", "multiple of 10"),
    ("run n2r2 --fricton 1", "--friction"),
    ("run n2r2 --threshold frozen_shar=1", "did you mean frozen_share"),
    ("run n2r2 --threshold frozen_share=80", "from 0 to 1"),
    ("run n2r2 --config absent.toml", "absent.toml"),
    ("run --start .", "cannot read"),
    ("run --start state.json --particles 5", "particles"),
    ("run --start state.json --png state.json", "two different files"),
    ("run n2r2 --steps 1e12 --png a.png --pixels 0", "pixels"),
    ("run n2r2 --steps 1e12 --save a.json --png absent/a.png", "absent/a.png"),
    ("run n2r2 --steps 1e12 --save finished", "cannot write finished"),
    ("run n2r2 --steps 1e12 --save absent/", "cannot write absent/"),
    ("run n2r2 --steps 1e12 --png a --gif a", "two different files"),
    ("sweep", "--colours"),
    ("sweep --colours 2 --steps 1e12 --out state.json/out", "state.json/out"),
    ("sweep --colours 2 --seeds 0", "seeds"),
    ("sweep --colours 2 --first-seed 18446744073709551615", "last seed"),
    ("sweep --colours 2 --shard 0/3", "--shard"),
    ("sweep --colours 2 --shard 4/3", "--shard"),
    ("sweep --colours 2 --vary friction", "NAME=VALUE"),
    ("sweep --colours 2 --vary fricton=1", "did you mean friction"),
    ("sweep --colours 2 --vary friction=1,1.0", "twice"),
    ("sweep --colours 2 --vary friction=0.9,2", "friction"),
    ("sweep --colours 2 --vary friction=0.9 --friction 1", "both set and varied"),
    ("sweep --colours 2 --vary size=400,100", "twice the range"),
    ("sweep --colours 2 --shares 1:2:3", "3 amounts"),
    ("sweep n2r2 --sample 1", "--sample"),
    ("sweep n2r2 --seed 3", "--sample-seed"),
    ("sweep --rules -", "no rules"),
    ("merge absent --out out", "absent"),
    ("merge unfinished --out out", "is unfinished"),
    ("classify unfinished", "is unfinished"),
    ("classify absent", "absent"),
    ("atlas unfinished", "is unfinished"),
    ("atlas .", "manifest.json"),
];

/// A command that takes a file, the file, and the cause.
#[rustfmt::skip]
const FILES: &[(&str, &str, &str)] = &[
    ("sweep --rules", "n2r2\nn2r99\n", "bad, line 2: rule number too large"),
    ("sweep --rules", "", "no rules"),
    ("sweep --rules", "rule,range\nn2r2,50\nn2r5,80\n", "range column has 2 values"),
    ("sweep --rules", "rule,range,Range\nn2r2,50,80\n", "range column has 2 values"),
    ("sweep --rules", "rule;friction\nn2r2;0,9\n", "friction column: friction must be a number"),
    ("sweep --rules", "rule;range\nn2r2;1,000\n", "decimal point"),
    ("run --matrix", "np.transpose([[0, 1], [0, 0]])", "transpose"),
    ("run --weights --matrix", "1.0e-03 *\n1 2\n3 4\n", "1.0e-03"),
    ("run --matrix", ",1,0\n0,0,1\n1,0,0\n", "line 1"),
    ("run --matrix", "0 1\n0.5 0\n", "--weights"),
    ("run --matrix", "1 1 1\n1 0 0\n", "not square"),
    ("run n2r2 --config", "steps = 5\nfricton = 1\n", "bad, line 2: unknown setting \"fricton\"; did you mean friction?"),
    ("run n2r2 --config", "steps = 5\nSteps = 6\n", "given twice"),
    ("run n2r2 --config", "friction = nan\n", "bad, line 1: friction"),
    ("run n2r2 --config", "\nfriction 1\n", "bad, line 2"),
    ("run n2r2 --config", "seeds = 5\n", "command line"),
    ("run --start", "", "bad: "),
    ("run --start", r#"{"rule": "n2r2", "particles": [[0, 1, 1"#, "line 1"),
    ("run --start", r#"{"rule": "n2r2", "particles": []}"#, "particles, not 0"),
    ("run --start", r#"{"particles": [[0, 1, 1]]}"#, "no rule"),
    ("run --start", r#"{"rule": "n2r2", "particles": [[2, 1, 1]]}"#, "colour 2"),
    ("run --start", r#"{"rule": "n2r2", "particles": [[0.5, 1, 1]]}"#, "whole number"),
    ("run --start", r#"{"rule": "n2r2", "particles": [[0, 1, 1, 0]]}"#, "4 numbers"),
    ("run --start", r#"{"rule": "n2r2", "particles": [[0, NaN, 1]]}"#, "line 1"),
    ("run --start", r#"{"rule": "n2r2", "boundary": "walls", "particles": [[0, 1, 900]]}"#, "outside"),
    ("run --start", r#"{"rule": "n2r2", "particles": [[0, 1, 900]]}"#, "add a width and height"),
    ("run --start", r#"{"rule": "n2r2", "widht": 500, "particles": [[0, 1, 1]]}"#, "did you mean width"),
    ("run --start", r#"{"format_version": 999}"#, "upgrade"),
];

#[test]
fn invalid_arguments_are_rejected() {
    let sandbox = Sandbox::new().with_fixtures();
    for (arguments, cause) in COMMANDS {
        sandbox.assert_rejected(arguments, cause);
    }
}

#[test]
fn invalid_files_are_rejected() {
    let sandbox = Sandbox::new();
    for (arguments, contents, cause) in FILES {
        sandbox.write_file("bad", contents);
        sandbox.assert_rejected(&format!("{arguments} bad"), cause);
    }
}

#[test]
fn truncated_result_files_are_rejected() {
    for (name, cause) in [("runs.csv", "truncated"), ("manifest.json", "not a rulespace manifest")]
    {
        let sandbox = Sandbox::new().with_fixtures();
        let name = format!("finished/{name}");
        sandbox.write_file(&name, &sandbox.read_bytes(&name)[..500]);
        for arguments in ["atlas finished", "classify finished", "merge finished --out out"] {
            sandbox.assert_rejected(arguments, cause);
        }
    }
}
