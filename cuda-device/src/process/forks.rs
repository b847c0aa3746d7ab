//! Makes `fork` treat symmetric memory as it treats ordinary memory.
//!
//! That memory is shared with peers, so a child would share it too. Before a fork the parent copies
//! it, and the child moves the copies into its place. Linux has no copy-on-write for a shared
//! mapping that keeps the parent's later stores from the child. `posix_spawn`, `vfork`, `system`
//! and `popen` run no handlers, and cost nothing.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::{Deref, Range};
use std::os::fd::{BorrowedFd, IntoRawFd, OwnedFd, RawFd};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous};

use super::files::inode;
use super::snapshot::{PRIVATE, Snapshot};

/// The standard library's lock, because a child can release it: it has no table of waiters.
static HOOKS: Mutex<BTreeMap<u64, Hook>> = Mutex::new(BTreeMap::new());
/// The forks between the first process and this one. Relaxed: only a lone thread changes it.
static GENERATION: AtomicU64 = AtomicU64::new(0);
/// Relaxed: a child can only use a pointer that its parent got before the fork.
static COPIES_PEERS: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// This thread's fork. With the static library, a static would be among the very globals that
    /// parent and child still share.
    static FORK: Cell<Option<ManuallyDrop<Fork>>> = const { Cell::new(None) };
}

struct Fork {
    hooks: MutexGuard<'static, BTreeMap<u64, Hook>>,
    /// For each mapping: its pages, whose they are, and its copy if one was wanted and made.
    copies: Vec<(Range<usize>, Sharer, Option<Snapshot>)>,
}

/// Whose memory a shared mapping is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharer {
    /// The program's globals, without which no child can run.
    Program,
    /// A heap of this PE.
    Own,
    /// Another PE's, which a child gets only after [`copy_peers_at_fork`].
    Peer,
}

enum Hook {
    Mapping { pages: Range<usize>, sharer: Sharer, file: Option<KeptFile> },
    InChild(Box<dyn Fn() + Send>),
}

/// A descriptor that the program may have closed, and whose number it may have used again.
struct KeptFile {
    fd: RawFd,
    inode: Option<u64>,
}

impl KeptFile {
    fn get(&self) -> Option<BorrowedFd<'_>> {
        // SAFETY: the descriptor is open, and still this file.
        (inode(self.fd)? == self.inode?).then(|| unsafe { BorrowedFd::borrow_raw(self.fd) })
    }
}

impl Drop for KeptFile {
    fn drop(&mut self) {
        if self.get().is_some() {
            // SAFETY: the descriptor is this value's own.
            unsafe { libc::close(self.fd) };
        }
    }
}

/// Something to do at each fork of this process, until it is dropped.
pub struct ForkHook(u64);

impl ForkHook {
    /// Gives each child a private copy of `pages`. With their `file`, a fork's cost depends only on
    /// the pages that are in use.
    ///
    /// # Safety
    /// `pages` map a memory file from its start, readably, and stay so while the hook lives.
    pub unsafe fn copy(pages: Range<usize>, sharer: Sharer, file: Option<OwnedFd>) -> Self {
        if sharer != Sharer::Program {
            // A child made with no handlers, as by `_Fork`, then faults where it would have shared.
            // SAFETY: the advice changes nothing in this process.
            let _ = unsafe { madvise(pages.start as _, pages.len(), Advice::LinuxDontFork) };
        }
        let file = file.map(IntoRawFd::into_raw_fd).map(|fd| KeptFile { fd, inode: inode(fd) });
        Self::add(Hook::Mapping { pages, sharer, file })
    }

    /// Calls `work` in each child, once that has its copies. It must take no lock.
    pub fn in_child(work: impl Fn() + Send + 'static) -> Self {
        Self::add(Hook::InChild(Box::new(work)))
    }

    fn add(hook: Hook) -> Self {
        // Relaxed: it guards no data.
        static NEXT: AtomicU64 = AtomicU64::new(0);
        install_handlers();
        let id = NEXT.fetch_add(1, Relaxed);
        hooks().insert(id, hook);
        Self(id)
    }
}

impl Drop for ForkHook {
    fn drop(&mut self) {
        hooks().remove(&self.0);
    }
}

/// Notes that the program holds a pointer into a peer's memory, which a child could follow. Until
/// then forks are spared the copying of every heap of the host.
#[inline]
pub fn copy_peers_at_fork() {
    if !COPIES_PEERS.load(Relaxed) {
        COPIES_PEERS.store(true, Relaxed);
    }
}

/// Tells a process from its forked children, with no system call.
#[derive(Clone, Copy)]
pub struct Process(u64);

impl Process {
    /// The calling process.
    pub fn current() -> Self {
        install_handlers();
        Self(GENERATION.load(Relaxed))
    }

    /// False in a forked child of that process.
    #[inline]
    pub fn is_current(self) -> bool {
        self.0 == GENERATION.load(Relaxed)
    }
}

/// A value that a forked child never drops. The child lacks the threads that it would wait for, and
/// the connections and NIC queues that it would close are still the parent's.
pub struct ParentOnly<T> {
    value: ManuallyDrop<T>,
    owner: Process,
}

impl<T> From<T> for ParentOnly<T> {
    fn from(value: T) -> Self {
        Self { value: ManuallyDrop::new(value), owner: Process::current() }
    }
}

impl<T> Deref for ParentOnly<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Drop for ParentOnly<T> {
    fn drop(&mut self) {
        if self.owner.is_current() {
            // SAFETY: the value is not used again.
            unsafe { ManuallyDrop::drop(&mut self.value) };
        }
    }
}

fn hooks() -> MutexGuard<'static, BTreeMap<u64, Hook>> {
    HOOKS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// In a C program that is before `main`. So the copies have what the program's own handlers write
/// before a fork, and are in place when those run in the child.
fn install_handlers() {
    static ONCE: Once = Once::new();
    // SAFETY: the handlers do not unwind, and the library is never unloaded.
    ONCE.call_once(|| unsafe {
        libc::pthread_atfork(Some(before_fork), Some(in_parent), Some(in_child));
    });
}

fn is_wanted(sharer: Sharer) -> bool {
    sharer != Sharer::Peer || COPIES_PEERS.load(Relaxed)
}

extern "C" fn before_fork() {
    let hooks = hooks();
    let copy = |hook: &Hook| {
        let Hook::Mapping { pages, sharer, file } = hook else { return None };
        // SAFETY: the promise of `ForkHook::copy`.
        let take = || unsafe { Snapshot::take(pages, file.as_ref().and_then(KeptFile::get)) };
        let complain = |cause: &_| {
            crate::note!("a forked child cannot have its own copy of symmetric memory: {cause}");
        };
        let copy = is_wanted(*sharer).then(|| take().inspect_err(complain).ok()).flatten();
        Some((pages.clone(), *sharer, copy))
    };
    let copies = hooks.values().filter_map(copy).collect();
    FORK.set(Some(ManuallyDrop::new(Fork { hooks, copies })));
}

extern "C" fn in_parent() {
    drop(FORK.take().map(ManuallyDrop::into_inner));
}

extern "C" fn in_child() {
    let Some(fork) = FORK.take() else { return };
    let Fork { mut hooks, copies } = ManuallyDrop::into_inner(fork);
    // No static is touched before this loop ends, since it may still be the parent's.
    for (pages, sharer, copy) in copies {
        // SAFETY: the child has one thread, and the pages are the hook's.
        unsafe {
            if copy.is_some_and(|copy| copy.install(pages.start)) {
                continue;
            } else if sharer == Sharer::Program {
                libc::_exit(127);
            }
            // A stray access faults, and nothing else is ever mapped there.
            let (start, flags) = (pages.start as *mut c_void, PRIVATE | MapFlags::FIXED);
            let _ = mmap_anonymous(start, pages.len(), ProtFlags::empty(), flags);
        }
    }
    GENERATION.fetch_add(1, Relaxed);
    // The child's memory is now ordinary, so its own forks need none of these.
    for hook in std::mem::take(&mut *hooks).into_values() {
        if let Hook::InChild(work) = hook {
            work();
        }
    }
}
