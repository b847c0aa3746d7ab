//! Copies the product's lock-free files, line for line, with their atomics and locks renamed to
//! those of `models/sync.rs`. Their other imports find the stand-ins in the test's own crate.

use std::path::Path;
use std::{env, fs};

const FILES: [&str; 5] = [
    "cuda-device/src/link/service_queue.rs",
    "cuda-device/src/link/ring.rs",
    "runtime/src/base/try_lock.rs",
    "runtime/src/collective/mailbox.rs",
    "runtime/src/lock.rs",
];

fn main() -> std::io::Result<()> {
    let out = env::var_os("OUT_DIR").expect("Cargo sets it");
    for file in FILES.map(|file| Path::new("../..").join(file)) {
        println!("cargo::rerun-if-changed={}", file.display());
        let text = fs::read_to_string(&file)?;
        let product = text.split("\n#[cfg(test)]\n").next().unwrap_or_default();
        let renamed = product
            .replace("//!", "//")
            .replace("std::sync::atomic", "crate::sync")
            .replace("parking_lot", "crate::sync");
        fs::write(Path::new(&out).join(file.file_name().unwrap_or_default()), renamed)?;
    }
    Ok(())
}
