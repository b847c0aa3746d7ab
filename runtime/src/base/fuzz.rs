//! Hands a test's checks to libFuzzer, which `scripts/fuzz` links.

use std::ffi::{CString, c_char, c_int};
use std::sync::OnceLock;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

const SEEDS: usize = 100;

unsafe extern "C" {
    fn LLVMFuzzerRunDriver(
        count: *mut c_int,
        arguments: *mut *mut *const c_char,
        test: unsafe extern "C" fn(*const u8, usize) -> c_int,
    ) -> c_int;
}

static CHECK: OnceLock<fn(&[u8])> = OnceLock::new();

/// A panic aborts here, which libFuzzer reports with its input.
///
/// # Safety
/// `bytes` is not null, and has `len` bytes.
unsafe extern "C" fn test(bytes: *const u8, len: usize) -> c_int {
    // SAFETY: the caller's promise.
    CHECK.get().unwrap()(unsafe { std::slice::from_raw_parts(bytes, len) });
    0
}

/// Mutates values of `seeds` for `FUZZ_SECONDS`, in the folder `FUZZ_CORPUS`, and ends the process.
pub fn run(seeds: impl Strategy<Value = Vec<u8>>, check: fn(&[u8])) {
    CHECK.set(check).expect("a process runs one fuzz test");
    let [seconds, corpus] = ["FUZZ_SECONDS", "FUZZ_CORPUS"].map(|it| std::env::var(it).expect(it));
    let mut runner = TestRunner::deterministic();
    for number in 0..SEEDS {
        let seed = seeds.new_tree(&mut runner).unwrap().current();
        std::fs::write(format!("{corpus}/seed-{number}"), seed).unwrap();
    }
    let arguments = [
        "fuzz".into(),
        format!("-max_total_time={seconds}"),
        format!("-artifact_prefix={corpus}-"),
        "-max_len=8192".into(),
        corpus,
    ]
    .map(|argument| CString::new(argument).unwrap());
    let mut pointers = arguments.each_ref().map(|argument| argument.as_ptr());
    let (mut count, mut first) = (pointers.len() as c_int, pointers.as_mut_ptr());
    // SAFETY: there are so many C strings, and libFuzzer gives `test` a buffer of its own.
    assert_eq!(unsafe { LLVMFuzzerRunDriver(&mut count, &mut first, test) }, 0);
}
