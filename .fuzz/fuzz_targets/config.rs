//! Planning a sweep under any config that parses does not panic.

#![no_main]

use rulespace::{Options, Query, Rules, Sweep};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(options) = Options::from_toml(&rulespace_fuzz::decode_text(bytes), "input") {
        let _ = Sweep { options, ..Sweep::new(Rules::Space(Query::colours(3))) }.plan();
    }
});
