//! How often each function has been called, by any thread of the process.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};

use parking_lot::Mutex;

static COUNTS: Mutex<BTreeMap<&str, u64>> = Mutex::new(BTreeMap::new());

pub fn count(call: &'static str) {
    *COUNTS.lock().entry(call).or_default() += 1;
}

/// The calls of the functions whose names start with `prefix`. It forgets those, so they are in no
/// later answer.
#[unsafe(no_mangle)]
unsafe extern "C" fn standInTakeCalls(prefix: *const c_char) -> u64 {
    // SAFETY: the caller passes a C string.
    let prefix = unsafe { CStr::from_ptr(prefix) }.to_string_lossy();
    let mut counts = COUNTS.lock();
    let named = counts.iter_mut().filter(|(call, _)| call.starts_with(&*prefix));
    named.map(|(_, count)| std::mem::take(count)).sum()
}
