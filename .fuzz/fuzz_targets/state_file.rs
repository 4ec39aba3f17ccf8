//! Any state that is accepted can be stepped.

#![no_main]

use rulespace::{Options, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = rulespace_fuzz::decode_text(bytes);
    if let Ok(mut world) = World::parse(&text, "input".as_ref(), None, &Options::default()) {
        let _ = world.advance(2);
    }
});
