//! A list of rules is never silently empty.

#![no_main]

use rulespace::{Rule, is_setting_column};
use rulespace_rules::parse_rule_list;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = rulespace_fuzz::decode_text(bytes);
    if let Ok(list) = parse_rule_list(&text, "input", str::parse::<Rule>, is_setting_column) {
        assert!(!list.rules.is_empty());
    }
});
