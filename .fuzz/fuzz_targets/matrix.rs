//! Any matrix that parses round-trips through its rule text.

#![no_main]

use rulespace_rules::{ChaseRule, parse_matrix};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = rulespace_fuzz::decode_text(bytes);
    for weights in [false, true] {
        if let Ok(rule) = parse_matrix(&text, "input", weights) {
            assert_eq!(rule.to_string().parse::<ChaseRule>().unwrap(), rule);
        }
    }
});
