//! Each of the executor's ways of switching and guarding stacks, built without warnings and run.

use std::process::Command;

fn check(compiler: &str, flags: &[&str], emulator: &str) {
    let directory = tempfile::tempdir().unwrap();
    let program = directory.path().join("switching");
    let built = Command::new(compiler)
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["-std=c++17", "-O2", "-Wall", "-Wextra", "-Werror", "-Iinclude"])
        .args(flags)
        .args(["tests/cpu_support/switching.cpp", "-o"])
        .arg(&program)
        .status()
        .unwrap_or_else(|error| panic!("{compiler}: {error}"));
    assert!(built.success());

    let output = Command::new(emulator).arg(&program).output();
    let output = output.unwrap_or_else(|error| panic!("{emulator}: {error}"));
    let thread = |seed: u64| (1..=10).map(move |n| seed * (n + 3) * (4 * seed + n));
    let block: u64 = (0..100).flat_map(thread).sum();
    let overflow = |thread| {
        format!("thread ({thread}, 0, 0) of block (0, 0, 0) overflowed its stack of 1 MiB\n")
    };
    assert!(output.status.success(), "{output:?}");
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        format!("{block}.0\n{}.0\n", 2 * block) + &overflow(10) + &overflow(90)
    );
}

#[test]
fn this_machines_switch_keeps_registers() {
    check("g++", &[], "env");
}

#[test]
fn stacks_are_guarded_on_older_kernels_and_past_the_budget_of_mappings() {
    check("g++", &["-DSYMHEAP_CPU_MARKED_GUARDS=0", "-DSYMHEAP_CPU_PROTECTED_GUARDS=50"], "env");
}

#[test]
#[ignore = "needs aarch64-linux-gnu-g++ and qemu-aarch64"]
fn the_aarch64_switch_keeps_registers() {
    // The emulator accepts the advice, and ignores it.
    check("aarch64-linux-gnu-g++", &["-static", "-DSYMHEAP_CPU_MARKED_GUARDS=0"], "qemu-aarch64");
}
