//! Any rule that parses round-trips through its text.

#![no_main]

use rulespace::{Query, Rule};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for query in [Query::default(), Query { ternary: true, ..Query::colours(3) }] {
        if let Ok(rule) = Rule::parse(text, &query) {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
        }
    }
});
