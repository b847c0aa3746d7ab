//! The PTX interpreter.

mod collectives;
mod compiled;
mod control;
#[path = "../cpu_support/mod.rs"]
mod cpu_support;
mod failures;
mod instructions;
mod modules;
mod random;
mod weight;

use std::sync::Arc;

use symheap_cuda_device::{Device, Kernel, LaunchConfig, Result};

const HEADER: &str = ".version 9.0\n.target sm_90\n.address_size 64\n";

/// A module whose kernel `k` has `body`. There `%words` is the kernel's parameter, `%me` is the
/// thread's place in its block, and `%mine` the address of the word with that number.
fn module(declarations: &str, body: &str) -> String {
    format!(
        "{HEADER}{declarations}
.visible .entry k(.param .u64 words) {{
  .reg .pred %p<9>; .reg .b16 %h<9>; .reg .b32 %r<9>, %me; .reg .b64 %d<9>, %words, %mine;
  ld.param.u64 %words, [words];
  mov.u32 %me, %tid.x;
  mad.wide.u32 %mine, %me, 4, %words;
{body}
}}"
    )
}

fn load(device: &dyn Device, ptx: &str) -> Arc<dyn Kernel> {
    device.load_ptx(ptx, &["k"]).unwrap_or_else(|error| panic!("{error}")).kernel("k").unwrap()
}

/// Runs one block over 128 zeroed words, and returns them.
fn try_block(threads: u32, declarations: &str, body: &str) -> Result<Vec<u32>> {
    let device = cpu_support::plain();
    let kernel = load(&*device, &module(declarations, body));
    cpu_support::run(&*device, &kernel, LaunchConfig::new(1, threads).shared_bytes(64), 128)
}

/// As [`try_block`], and returns each thread's `%r0`.
#[track_caller]
fn results(threads: u32, declarations: &str, body: &str) -> Vec<u32> {
    match try_block(threads, declarations, &format!("{body}\n st.global.u32 [%mine], %r0;")) {
        Ok(words) => words[..threads as usize].to_vec(),
        Err(error) => panic!("{body}\n{error}"),
    }
}

fn each(threads: u32, value: impl Fn(u32) -> u32) -> Vec<u32> {
    (0..threads).map(value).collect()
}
