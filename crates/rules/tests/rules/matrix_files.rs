use itertools::Itertools;
use proptest::prelude::*;
use rulespace_rules::{ChaseRule, Kind, parse_matrix};

use crate::{create_seeded_config, generate_numbered_rules, generate_real_rules, parse_rule};

#[test]
fn equivalent_layouts_give_the_same_rule() {
    for text in [
        "1 0 0\n1 0 1\n1 0 0",
        "  1   0\t0 \r  1 0 1 # prey\r\r1 0 0\r",
        "Rule 105\n\n1, 0, 0\n1, 0, 1\n1, 0, 0\nfrom the article\n",
        "sep=;\r\nMine, again;;;\r\n;;;\r\n;1;0;0;\r\n;1;0;1;\r\n;1;0;0;\r\n",
        "1.0e+00 0.0 0\n1 0 1\n1 0 0",
        "1,0;0,0;0,0\n1,0;0,0;1,0\n1,0;0,0;0,0",
        "red,green,blue\n1,0,0\n1,0,1\n1,0,0",
        "red 1 0 0\ngreen 1 0 1\nblue 1 0 0",
        "\tRed\tGreen\tBlue\nred\t1\t0\t0\ngreen\t1\t0\t1\nblue\t1\t0\t0",
        "mover,blue,red,green\nred,0,1,0\ngreen,1,1,0\nblue,0,1,0",
        "       R G B\nred:   1 0 0\ngreen: 1 0 1\nblue:  1 0 0",
        "| | a | b | c |\n|---|:-:|---|---|\n| a | 1 | 0 | 0 |\n| b | 1 | 0 | 1 |\n| c | 1 | 0 | 0 |",
        "b,a,,c,note\n0,1,a,0,\n0,1,b,1,prey\n0,1,c,0,fast",
        ",0,1,2\n0,1,0,0\n1,1,0,1\n2,1,0,0",
        ",0,1,2\n1,1,0,1\n2,1,0,0\n0,1,0,0",
        "   0  1  2\n0  1  0  0\n1  1  0  1\n2  1  0  0",
        "0,1,2\n1,0,0\n1,0,1\n1,0,0",
        "0,1,0,0\n1,1,0,1\n2,1,0,0",
        ",red,green,blue\n0,1,0,0\n1,1,0,1\n2,1,0,0",
        ",0,1,2\na,1,0,0\nb,1,0,1\nc,1,0,0",
        "  a b c\ncolour\na 1 0 0\nb 1 0 1\nc 1 0 0",
        "m = np.array([[1, 0, 0], [1, 0, 1], [1, 0, 0]], dtype=int)",
        "[[1. 0. 0.]\n [1. 0.\n  1.]\n [1. 0. 0.]]",
        "[\n  [1, 0, 0],  # red\n  [1, 0, 1],\n  [1, 0, 0],\n]\n",
        "[1 0 0;1 0 1;1 0 0]",
        "% mine\nA = [1, 0, 0; 1, 0, 1\n     1, 0, 0;];",
        ">> A\n\nA =\n\n     1     0     0\n     1     0     1\n     1     0     0\n",
        "ans =\n\n  3×3 logical array\n\n   1   0   0\n   1   0   1\n   1   0   0\n",
        "3×3 Matrix{Int64}:\n 1  0  0\n 1  0  1\n 1  0  0",
        "> m\n     [,1] [,2] [,3]\n[1,]    1    0    0\n[2,]    1    0    1\n[3,]    1    0    0",
        "[,1] [,2] [,3]\n[1,]    1    0    0\n[2,]    1    0    1\n[3,]    1    0    0",
        "  [,1] [,2] [,3]\na    1    0    0\nb    1    0    1\nc    1    0    0",
        "     a b c\n[1,] 1 0 0\n[2,] 1 0 1\n[3,] 1 0 0",
        "      source\nmover  c a b\n     a 0 1 0\n     b 1 1 0\n     c 0 1 0",
        "\"V1\" \"V2\" \"V3\"\n\"1\" 1 0 0\n\"2\" 1 0 1\n\"3\" 1 0 0",
        "\"c\" \"a\" \"b\"\n\"a\" 0 1 0\n\"b\" 1 1 0\n\"c\" 0 1 0",
        "from to B R G\nred 0 1 0\ngreen 1 1 0\nblue 0 1 0",
        ",2,1,0\n0,0,0,1\n1,1,0,1\n2,0,0,1",
        "light red\t1\t0\t0\ncolour 1\t1\t0\t1\ncolour 2\t1\t0\t0",
        "a,b,c,note\n1,0,0,checked\n1,0,1,\n1,0,0,checked",
        "Ben's matrix (rows move) - 2024-01-05\n0 = attracted, 1 = repelled\n1 0 0\n1 0 1\n1 0 0",
        "```python\nimport numpy as np\nm = np.array(\n    [[1, 0, 0], [1, 0, 1], [1, 0, 0]],\n)\n```",
        "Out[3]: array([[1, 0, 0],\n       [1, 0, 1],\n       [1, 0, 0]], dtype=uint8)",
        "[1, 0, 0]\n[1, 0, 1]\n[1, 0, 0]",
        "Table [1]\n1 0 0\n1 0 1\n1 0 0",
    ] {
        assert_eq!(parse_matrix(text, "m", false), Ok(parse_rule("n3r105")), "{text}");
    }
}

#[test]
fn equivalent_number_formats_give_the_same_weights() {
    for text in
        ["-1,0.5\n1,-0.25", "−1;0,5\n+1;−0,25", "-1 0,5\n1 -0,25", "-1,\"0,5\"\n1,\"-0,25\""]
    {
        assert_eq!(parse_matrix(text, "m", true), Ok(parse_rule("n2w-1_0.5_1_-0.25")), "{text}");
    }
}

#[test]
fn invalid_or_ambiguous_tables_are_rejected_with_line_and_cause() {
    for (text, weights, line, cause) in [
        ("0 1\n1 -1", false, 2, "--weights"),
        ("0 1 1\n1 x 0\n0 0 1", false, 2, "\"x\" is not"),
        ("O 1 1\n1 0 0\n0 0 1", false, 1, "\"O\" is not"),
        (",a,b\na,n/a,1\nb,0,1", false, 2, "\"n/a\" is not"),
        ("0 1\nO 1", false, 2, "\"O\" is not"),
        ("0 1 1\n1 0\n0 0 1", false, 2, "expected 3 cells as on line 3, got 2"),
        ("0 1\n1", false, 2, "expected 2 cells as on line 1, got 1"),
        ("1 1\n1 0\n0 0", false, 3, "not square"),
        (",0,1\n1,,0\n0,1,", false, 2, "empty"),
        ("0 1\n0 1 1\n1 0 0", false, 1, "got 2"),
        ("x,0,1\n0,1,1\n1,0,0", false, 1, "\"x\" is not"),
        ("0,1,1\n1,0,0", false, 1, "labels or entries"),
        ("red,green,blue\n0,1,1\n1,0,0", false, 2, "labels or entries"),
        ("0,0,1,2\n0,1,0,0\n1,1,0,1\n2,1,0,0", true, 1, "labels or entries"),
        (",red,blue\nred,0,1\ngreen,1,1", false, 1, "do not match the row names"),
        (",red,red\nred,0,1\nred,1,1", false, 1, "do not match the row names"),
        (",0,1\n0,0,1\n5,1,1", false, 3, "not square"),
        ("0 1\n1 0\nand\n1 1\n0 0", false, 1, "unexpected \"0 1\""),
        ("1,000;2\n1;2", true, 1, "ambiguous"),
        ("1 nan\n1 2", true, 1, "not a finite"),
        ("np.array([[0, 1], [0, 0]]).T", false, 1, "\".T\""),
        ("-np.array([[0, 1], [0, 0]])", true, 1, "unexpected"),
        (",1,0\n0,0,1\n1,0,0", false, 1, "labels or entries"),
        (",0,1\n1,0,1\n0,0,0", false, 1, "labels or entries"),
        (",0.5,1\n0.5,2,3\n1,3,4", true, 1, "a cell is empty"),
        (",0,0\n1,0,1\n1,0,0", false, 1, "a cell is empty"),
        ("x,0,1\nred,1,1\ngreen,0", false, 3, "got 2"),
        ("  b a\nthe movers are the rows\na 0 1\nb 0 0", false, 1, "do not match"),
        ("a 0 1\nb 0 0\n\n1 1\n0 0", false, 1, "unexpected \"a 0 1\""),
        (",0,1\nred,0,1", false, 2, "unexpected \"red 0 1\""),
        ("0,1\n0,1\nx,0", false, 3, "\"x\" is not"),
        ("red,,0,1\ngreen,0,1,1\nblue,1,0,0", false, 1, "a cell is empty"),
        ("[[[0, 1], [0, 0]]]", false, 1, "unexpected"),
        ("Rule 1", false, 1, "unexpected \"Rule 1\""),
        ("no numbers", false, 1, "got \"no numbers\""),
        ("[[0, 1],\n [0, 0]", false, 1, "unexpected \"[[0, 1],\""),
        ("[[0,, 1],\n [0, 0]]", false, 1, "empty"),
        ("[0 1\n 0 x]", false, 2, "\"x\" is not"),
        ("[[0, 1],\n [0]]", false, 2, "not square"),
    ] {
        let error = parse_matrix(text, "m.csv", weights).unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("m.csv, line {line}: ")) && error.contains(cause),
            "{text}: {error}"
        );
    }
}

#[test]
fn text_that_could_change_the_matrix_is_named() {
    for (text, line, unexpected) in [
        ("np.transpose([[0, 1], [0, 0]])", 1, "np.transpose("),
        ("np.transpose(\n[[0, 1], [0, 0]]\n)", 1, "np.transpose("),
        ("np.flipud(np.array([[0, 1], [0, 0]]))", 1, "np.flipud(np.array("),
        ("m = [[0, 1], [0, 0]]\nm = m[::-1]", 2, "m = m[::-1]"),
        ("m -= [[0, 1], [0, 0]]", 1, "m -="),
        ("not [[0, 1], [0, 0]]", 1, "not"),
        ("1 - [[0, 1], [0, 0]]", 1, "1 -"),
        ("1 -\n[[0, 1], [0, 0]]", 1, "1 -"),
        ("-[[0, 1], [0, 0]]", 1, "-"),
        ("A = ~[0 1; 0 0]", 1, "A = ~"),
        ("[0 1; 0 0]'", 1, "'"),
        ("[0 1; 0 0] / 2", 1, "/ 2"),
        ("np.array([[0.5, 1], [0, 0]], dtype=int)", 1, "dtype=int"),
        ("np.array([[-1, 1], [0, 0]], dtype=bool)", 1, "dtype=bool"),
        ("t(matrix(c(0, 1, 0, 0), 2))", 1, "t(matrix(c(0"),
        ("A =\n\n   1.0e-03 *\n\n   0.1 0.2\n   0.3 0.4", 3, "1.0e-03 *"),
        ("1.0e+03 *\na 0 1\nb 0 0", 1, "1.0e+03 *"),
        ("in units of 1e-3\n0 1\n0 0", 1, "in units of 1e-3"),
        ("×1000\n0 1\n0 0", 1, "×1000"),
        ("Transposed\n0 1\n0 0", 1, "Transposed"),
        ("0 1\n0 0\n.T", 3, ".T"),
        ("A =\n0 1\n0 0\nA = A'", 4, "A = A'"),
        ("A =\n0 1\n0 0\nA = 1 - A", 4, "A = 1 - A"),
        ("0 1\n0 0 '", 2, "0 0 '"),
        ("- 1 0\n- 1 1", 1, "- 1 0"),
    ] {
        let error = parse_matrix(text, "m", true).unwrap_err().to_string();
        let expected = format!("m, line {line}: unexpected \"{unexpected}");
        assert!(error.starts_with(&expected), "{text}: {error}");
    }
}

#[test]
fn two_colour_and_one_colour_layouts_are_accepted() {
    for text in [
        "[0 1;0 0]",
        "Rule 2\n0 1\n0 0",
        ",0,1\n0,0,1\n1,0,0",
        "   0  1\n0  0  1\n1  0  0\n\n[2 rows x 2 columns]",
        "0,1\n0,1\n0,0",
        "colour,1,0\n0,1,0\n1,0,0",
        "\"\",\"V1\",\"V2\"\n\"1\",0,1\n\"2\",0,0",
        "     [,1] [,2]\n[1,]    0    1\n[2,]    0    0",
    ] {
        assert_eq!(parse_matrix(text, "m", false), Ok(parse_rule("n2r2")), "{text}");
    }
    for text in ["1", "Matrix\n1.0", "[[1]]", "     [,1]\n[1,]    1", ",red\nred,1"] {
        assert_eq!(parse_matrix(text, "m", false), Ok(parse_rule("n1r1")), "{text}");
    }
}

/// Quadratic time or recursion on these inputs would stall the test or overflow the stack.
#[test]
fn oversized_input_is_rejected() {
    const COUNT: usize = 100_000;
    for (text, cause) in [
        (String::new(), "expected a table of numbers"),
        (("0 ".repeat(33) + "\n").repeat(33), "expected at most 32 rows, got 33"),
        ("0\n".repeat(1 << 20), "at most 1048576 bytes, got 2097152"),
        ("0\n".repeat(COUNT), "not square"),
        ("0,".repeat(COUNT), "not square"),
        ("[".repeat(COUNT), "got \"[[["),
        ("[1]".repeat(COUNT), "expected a table of numbers"),
        ("a\n".repeat(COUNT) + &"b,".repeat(COUNT) + "0,1", "unexpected \"b b"),
    ] {
        let error = parse_matrix(&text, "m", false).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

fn format_cells(rule: &ChaseRule) -> Vec<Vec<String>> {
    let format_cell = |weight: &f32| {
        if rule.kind() == Kind::Real { *weight } else { weight.max(0.0) }.to_string()
    };
    rule.weights().chunks(rule.colours()).map(|row| row.iter().map(format_cell).collect()).collect()
}

fn generate_separators() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&[",", ", ", ";", "\t", " ", " | "][..])
}

proptest! {
    #![proptest_config(create_seeded_config())]

    #[test]
    fn tables_round_trip(
        original in prop_oneof![generate_numbered_rules(Kind::Binary, 4), generate_numbered_rules(Kind::Binary, 32), generate_real_rules(6)],
        separator in generate_separators(),
        line_end in prop::sample::select(&["\n", "\r\n", "\r", "\n\n"][..]),
        label in prop::option::of(prop::sample::select(&["", "colour"][..])),
        title in prop::sample::select(&["", "Matrix\n", "# 0 1\n"][..]),
    ) {
        let mut rows = format_cells(&original);
        if let Some(label) = label.filter(|_| rows.len() > 1) {
            let names = (0..rows.len()).map(|colour| format!("{label}{colour}")).collect_vec();
            rows.iter_mut().zip(&names).for_each(|(row, name)| row.insert(0, name.clone()));
            rows.insert(0, [vec![String::new()], names].concat());
            // Reversed, the labels 0 and 1 are indistinguishable from entries.
            if !label.is_empty() || rows.len() > 3 {
                rows.iter_mut().for_each(|row| row[1..].reverse());
            }
        }
        let text = title.to_owned() + &rows.iter().map(|row| row.join(separator)).join(line_end);
        prop_assert_eq!(parse_matrix(&text, "m", original.kind() == Kind::Real), Ok(original), "{}", text);
    }

    #[test]
    fn a_corrupt_cell_is_rejected(
        original in generate_numbered_rules(Kind::Binary, 4).prop_filter("has other cells", |rule| rule.colours() > 1),
        separator in generate_separators(),
        index in 0..144usize,
        corrupt_cell in prop::sample::select(&["x", "2", "#N/A", "?"][..]),
    ) {
        let (mut rows, colours) = (format_cells(&original), original.colours());
        rows[index / colours % colours][index % colours] = corrupt_cell.to_owned();
        let text = rows.iter().map(|row| row.join(separator)).join("\n");
        let error = parse_matrix(&text, "m", false).unwrap_err();
        prop_assert!(error.message.contains(corrupt_cell), "{}: {}", text, error);
        prop_assert_eq!(error.line, Some(index / colours % colours + 1), "{}", text);
    }

    #[test]
    fn error_messages_are_one_line(text in "[012ab,;|#\"\\[\\]é−. \t\r\n-]{0,30}", weights: bool) {
        prop_assert!(parse_matrix(&text, "m", weights).err().is_none_or(|error| !error.to_string().contains('\n')));
    }
}
