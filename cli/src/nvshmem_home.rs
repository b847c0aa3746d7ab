//! `symheap nvshmem-home`: the folder that `build.rs`, or `make install`, makes for `NVSHMEM_HOME`.

use std::process::ExitCode;

use anyhow::{Context, Result};

use crate::cc::HOW_TO_GET_THE_LIBRARY;

pub fn main() -> Result<ExitCode> {
    let program = std::env::current_exe().context("cannot find this program")?;
    let homes = ["nvshmem", "../lib/symheap/nvshmem"].map(|home| program.with_file_name(home));
    let files = ["include/nvshmem.h", "lib/libnvshmem.a", "lib/libnvshmem_host.so"];
    let home = homes.iter().find(|home| files.iter().all(|file| home.join(file).is_file()));
    let home = home
        .with_context(|| format!("neither of {homes:?} has {files:?}; {HOW_TO_GET_THE_LIBRARY}"))?;
    crate::console::Console::Output.say(home.canonicalize()?.display());
    Ok(ExitCode::SUCCESS)
}
