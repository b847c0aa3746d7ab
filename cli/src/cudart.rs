//! The library that takes the place of `libcudart.so.13`, so that programs which nvcc built run on
//! the CPU device. Its source is in `cli/cudart`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::cc::HOW_TO_GET_THE_LIBRARY;

const LIBRARY: &str = "libsymheap_cudart.so";

fn find() -> Result<PathBuf> {
    let program = std::env::current_exe().context("cannot find this program")?;
    let files =
        ["deps/symheap", "../lib/symheap"].map(|it| program.with_file_name(it).join(LIBRARY));
    let file = files.iter().find(|file| file.is_file());
    let file =
        file.with_context(|| format!("neither of {files:?} exists; {HOW_TO_GET_THE_LIBRARY}"))?;
    Ok(file.canonicalize()?)
}

/// `symheap cudart`: prints the library's path, for other launchers' `LD_PRELOAD`.
pub fn main() -> Result<ExitCode> {
    println!("{}", find()?.display());
    Ok(ExitCode::SUCCESS)
}

/// The variables that preload the library into a job's processes. There are none where the command
/// was installed alone, since Rust programs need no more than that.
pub fn variables() -> Vec<(&'static str, String)> {
    let Ok(file) = find() else { return Vec::new() };
    // The user's own entries come first, so they keep their effect.
    let extend = |name: &'static str, entry: &str| match std::env::var(name) {
        Ok(own) if !own.is_empty() => (name, format!("{own}:{entry}")),
        _ => (name, entry.to_owned()),
    };
    // AddressSanitizer would refuse to start after a preloaded library. This one allocates nothing.
    let mut variables = vec![extend("ASAN_OPTIONS", "verify_asan_link_order=0")];
    let path = file.to_string_lossy();
    if path.contains(' ') {
        // A space ends an entry of LD_PRELOAD, and cannot be quoted.
        variables.push(extend("LD_LIBRARY_PATH", path.trim_end_matches(LIBRARY)));
        variables.push(extend("LD_PRELOAD", LIBRARY));
    } else {
        variables.push(extend("LD_PRELOAD", &path));
    }
    variables
}
