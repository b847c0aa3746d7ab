//! The addresses that are sure to be the program's host memory, so that no driver need be asked.
//!
//! Nothing here remembers an answer for memory that the program could unmap, since a device
//! allocation may take its addresses next.

use std::cell::OnceCell;
use std::mem::MaybeUninit;
use std::ops::Range;

use super::{any_loaded_object, making_files};

/// Linux places no mapping of its own choice this close below the top of the main thread's stack.
/// With no `ulimit -s`, the C library counts all the free addresses below as that stack.
const DEEPEST_STACK: usize = 128 << 20;

thread_local! {
    static STACK: OnceCell<Range<usize>> = const { OnceCell::new() };
}

/// The executable, the heap that `brk` grows, and the calling thread's live stack frames.
pub(crate) struct OwnMemory {
    /// The executable is never unloaded, as a shared object may be.
    executable: Vec<Range<usize>>,
    /// The kernel moves the break over no other mapping, so all from here to the break is heap.
    heap_start: usize,
}

impl OwnMemory {
    pub fn find() -> Self {
        let mut executable = Vec::new();
        any_loaded_object(&mut |first, headers| {
            let loaded = headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
            executable.extend(loaded.map(|header| {
                let start = (first.dlpi_addr + header.p_vaddr) as usize;
                start..start + header.p_memsz as usize
            }));
            true
        });
        // A heap that is still empty is not listed, and will start at the break.
        Self { executable, heap_start: listed_heap_start().unwrap_or_else(program_break) }
    }

    /// False says nothing: most of what `mmap` gives is host memory too.
    pub fn contains(&self, address: usize) -> bool {
        is_in_callers_frame(address)
            || (self.heap_start..program_break()).contains(&address)
            || self.executable.iter().any(|segment| segment.contains(&address))
    }
}

fn listed_heap_start() -> Option<usize> {
    let maps = making_files(|| std::fs::read("/proc/self/maps")).ok()?;
    let maps = String::from_utf8_lossy(&maps);
    let heap = maps.lines().find(|line| line.split_whitespace().nth(5) == Some("[heap]"))?;
    usize::from_str_radix(heap.split_once('-')?.0, 16).ok()
}

/// The end of the heap, which glibc knows with no system call; 0 if that fails.
fn program_break() -> usize {
    // SAFETY: an increment of zero changes nothing.
    let end = unsafe { libc::sbrk(0) }.addr();
    if end == usize::MAX { 0 } else { end }
}

fn is_in_callers_frame(address: usize) -> bool {
    let marker = 0u8;
    let here = (&raw const marker).addr();
    STACK.with(|stack| {
        let stack = stack.get_or_init(|| making_files(thread_stack).unwrap_or_default());
        // A coroutine or a signal handler may be on another stack, whose end is not known.
        stack.contains(&here) && (here..stack.end).contains(&address)
    })
}

fn thread_stack() -> Option<Range<usize>> {
    let (mut attributes, mut start, mut len) = (MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only once the first call has filled them.
    unsafe {
        (libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0)
            .then_some(())?;
        libc::pthread_attr_getstack(attributes.as_ptr(), &mut start, &mut len);
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
    }
    let end = start.addr() + len;
    Some(end - len.min(DEEPEST_STACK)..end)
}
