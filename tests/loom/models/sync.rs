//! Loom's atomics and locks, with a switch that relaxes the orderings on one line of the product.

use std::collections::BTreeSet;
use std::panic::Location;
use std::process::Command;
pub use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock};

/// Has the line that is relaxed, as `file:line`.
const RELAXED_LINE: &str = "SYMHEAP_LOOM_RELAXED";

std::thread_local! {
    /// The product's lines that have asked for an ordering. Loom's threads share the test's.
    static ORDERED_LINES: std::cell::RefCell<BTreeSet<(&'static str, u32)>> = Default::default();
}

#[track_caller]
fn granted(asked: Ordering) -> Ordering {
    static RELAXED: LazyLock<Option<String>> = LazyLock::new(|| std::env::var(RELAXED_LINE).ok());
    let caller = Location::caller();
    let file = caller.file().strip_prefix(env!("OUT_DIR"));
    let Some(file) = file.filter(|_| asked != Ordering::Relaxed) else { return asked };
    ORDERED_LINES.with_borrow_mut(|lines| lines.insert((file, caller.line())));
    let is_relaxed = RELAXED.as_ref().is_some_and(|it| *it == format!("{file}:{}", caller.line()));
    if is_relaxed { Ordering::Relaxed } else { asked }
}

/// As [`check`]. The model must also meet `orderings` lines that have one, and fail, in a process of
/// its own, with any one of them relaxed.
pub fn verify(orderings: usize, model: fn()) {
    check(model);
    if std::env::var_os(RELAXED_LINE).is_some() {
        return;
    }
    let lines = ORDERED_LINES.take();
    assert_eq!(lines.len(), orderings, "{lines:?}");
    for (file, line) in lines {
        let mut again = Command::new(std::env::current_exe().unwrap());
        again.args(["--exact", "--nocapture", std::thread::current().name().unwrap()]);
        let ended = again.env(RELAXED_LINE, format!("{file}:{line}")).output().unwrap();
        let said = String::from_utf8_lossy(&ended.stderr);
        let is_caught = ["Causality violation", "assertion"].iter().any(|it| said.contains(it));
        assert!(!ended.status.success() && is_caught, "{file}:{line} is not missed:\n{said}");
    }
}

/// Runs `model` in every interleaving with up to two preemptions, or `LOOM_MAX_PREEMPTIONS`.
pub fn check(model: fn()) {
    let mut checker = loom::model::Builder::new();
    checker.preemption_bound.get_or_insert(2);
    checker.max_branches = 10_000;
    checker.check(model);
}

/// Runs `work` on a thread of loom's.
pub fn spawn<S: 'static>(shared: &Arc<S>, work: impl FnOnce(&S) + 'static) -> Thread {
    let shared = shared.clone();
    loom::thread::spawn(move || work(&shared))
}

pub type Thread = loom::thread::JoinHandle<()>;

pub fn spin<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    loop {
        match poll() {
            Some(value) => return value,
            None => loom::thread::yield_now(),
        }
    }
}

#[track_caller]
pub fn fence(order: Ordering) {
    let order = granted(order);
    if order != Ordering::Relaxed {
        loom::sync::atomic::fence(order);
    }
}

#[derive(Default)]
pub struct AtomicBool(loom::sync::atomic::AtomicBool);

impl AtomicBool {
    pub fn new(value: bool) -> Self {
        Self(loom::sync::atomic::AtomicBool::new(value))
    }

    #[track_caller]
    pub fn swap(&self, value: bool, order: Ordering) -> bool {
        self.0.swap(value, granted(order))
    }

    #[track_caller]
    pub fn store(&self, value: bool, order: Ordering) {
        self.0.store(value, granted(order));
    }
}

#[derive(Default)]
pub struct AtomicU64(pub loom::sync::atomic::AtomicU64);

impl AtomicU64 {
    #[track_caller]
    pub fn fetch_add(&self, value: u64, order: Ordering) -> u64 {
        self.0.fetch_add(value, granted(order))
    }

    #[track_caller]
    pub fn load(&self, order: Ordering) -> u64 {
        self.0.load(granted(order))
    }

    #[track_caller]
    pub fn store(&self, value: u64, order: Ordering) {
        self.0.store(value, granted(order));
    }
}

/// Memory in which any race is an error.
#[derive(Default)]
pub struct Plain(loom::cell::Cell<u64>);

impl Plain {
    pub fn get(&self) -> u64 {
        self.0.get()
    }

    pub fn set(&self, value: u64) {
        self.0.set(value);
    }
}

#[derive(Default)]
pub struct Mutex<T>(loom::sync::Mutex<T>);

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(loom::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> loom::sync::MutexGuard<'_, T> {
        self.0.lock().unwrap()
    }
}
