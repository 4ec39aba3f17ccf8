//! Any pattern that is accepted round-trips through RLE.

#![no_main]

use rulespace::{Options, World};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, options) = (rulespace_fuzz::decode_text(bytes), Options::default());
    if let Ok(mut world) = World::parse(&text, "input.rle".as_ref(), None, &options) {
        let state = world.state();
        // This writes the world as text and parses it again.
        world.set_parameters(None, &options).unwrap();
        assert!(world.state().content == state.content);
    }
});
