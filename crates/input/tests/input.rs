//! Decoding of text and parsing of tables.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rulespace_input::{Separator, UnclosedQuote, parse_rows, read_text, read_text_from};

fn format_rows(text: &str, separator: Separator) -> Vec<String> {
    let rows = parse_rows(text, separator).map(Result::unwrap);
    rows.map(|row| format!("{}:{}", row.line, row.cells.join("/"))).collect()
}

#[test]
fn byte_order_marks_select_the_encoding() {
    let with_bom = "\u{feff}né";
    let encode_utf16_with =
        |bytes: fn(u16) -> [u8; 2]| with_bom.encode_utf16().flat_map(bytes).collect();
    for bytes in [
        Vec::from("né"),
        with_bom.into(),
        encode_utf16_with(u16::to_le_bytes),
        encode_utf16_with(u16::to_be_bytes),
    ] {
        assert_eq!(read_text_from(&bytes[..], "f", 100).unwrap(), "né");
    }
    assert_eq!(read_text_from(&b"n\xe9e"[..], "f", 100).unwrap(), "n\u{fffd}e");
}

#[test]
fn the_limit_is_exact_and_applies_to_an_infinite_stream() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "abcd").unwrap();
    assert_eq!(read_text(&file, 4).unwrap(), "abcd");
    let error = read_text(&file, 3).unwrap_err().to_string();
    assert!(error.ends_with("is larger than the limit of 3 bytes"), "{error}");
    let error = read_text_from(std::io::repeat(b'a'), "stdin", 9).unwrap_err();
    assert_eq!(error.to_string(), "stdin is larger than the limit of 9 bytes");
    assert!(
        read_text("absent.csv", 9).unwrap_err().to_string().starts_with("cannot read absent.csv")
    );
}

#[test]
fn rows_keep_their_line_numbers() {
    let text = "sep=;\r\n# a;\"b\r;;\r\n;a; \"b;\nc\" ;;\n\"# d\";\n--;--\nhttp://e#f;#N/A";
    assert_eq!(Separator::list_candidates(text), [Separator::Semicolon]);
    assert_eq!(format_rows(text, Separator::Semicolon), ["4:/a/b;\nc", "8:http://e#f/#N/A"]);
    assert_eq!(format_rows("  a   \"b c\"  \r d ", Separator::Spaces), ["1:a/b c", "2:d"]);
}

#[test]
fn an_unclosed_quote_is_an_error() {
    assert_eq!(
        parse_rows("a\nb,\"c\nd", Separator::Comma).nth(1),
        Some(Err(UnclosedQuote { line: 2 }))
    );
    // The opening quote of a later cell does not close it.
    let first_row = parse_rows("a,\"b\nc,\"d\"\ne", Separator::Comma).next();
    assert_eq!(first_row, Some(Err(UnclosedQuote { line: 1 })));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn written_tables_round_trip(
        table in prop::collection::vec(prop::collection::vec("[a-z][é,;|#\" \t\r\n]{0,70}[a-z\"]", 1..4), 0..5),
        separator in prop::sample::select(Separator::list_candidates("")),
    ) {
        let mut writer = csv::WriterBuilder::new().delimiter(separator as u8).flexible(true).from_writer(vec![]);
        table.iter().for_each(|row| writer.write_record(row).unwrap());
        let text = String::from_utf8(writer.into_inner().unwrap()).unwrap();
        prop_assert_eq!(parse_rows(&text, separator).map(|row| row.unwrap().cells).collect::<Vec<_>>(), table);
    }
}

#[test]
fn truncated_utf16_ends_in_a_replacement_character() {
    for char_count in 0..200 {
        let bytes = [&b"\xff\xfe"[..], &b"a\0".repeat(char_count), b"a"].concat();
        let text = read_text_from(&bytes[..], "cut", 1000).unwrap();
        assert_eq!(text, "a".repeat(char_count) + "\u{fffd}");
    }
}
