//! A merge reads a manifest and resolves its settings before it looks for any table.

#![no_main]

use std::sync::atomic::AtomicBool;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (shard, out) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(shard.path().join("manifest.json"), bytes).unwrap();
    let _ = rulespace::merge(&[shard.path()], out.path(), &AtomicBool::new(false));
});
