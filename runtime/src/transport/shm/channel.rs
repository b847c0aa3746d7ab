//! The memory through which the PEs of a host send requests to one of them: a channel for each.

use std::os::fd::BorrowedFd;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use memmap2::{Advice, MmapRaw};
use rustix::thread::futex;

use crate::base::op::{Atomic, AtomicOp, Width};
use crate::transport::bounce::SHORTEST_LANE;
use crate::{Error, ErrorKind, Result};

pub const SLOTS: usize = 256;
/// The most that one request moves, so that it fits any bounce buffer.
pub const FRAGMENT_BYTES: usize = SHORTEST_LANE;
/// A page costs memory only once it has carried something.
pub const DATA_BYTES: usize = 8 * FRAGMENT_BYTES;

#[derive(Clone, Copy)]
pub enum Action {
    /// Each names `len` bytes of the channel's data, from `start` on.
    Put {
        start: usize,
        len: usize,
    },
    Get {
        start: usize,
        len: usize,
    },
    Atomic(Atomic),
}

/// An operation on the target's device heap.
#[derive(Clone, Copy)]
pub struct Request {
    pub offset: u64,
    pub action: Action,
    /// It must follow all earlier requests.
    pub is_ordered: bool,
}

/// It changes hands with the channel's counts, so its accesses are relaxed.
#[repr(C, align(64))]
pub struct Slot {
    /// `width << 24 | op << 16 | is_ordered << 8 | kind`, the offset, and the action's two numbers.
    words: [AtomicU64; 4],
    /// An atomic's old value.
    pub result: AtomicU64,
}

impl Slot {
    pub fn write(&self, Request { offset, action, is_ordered }: Request) {
        let (what, first, second) = match action {
            Action::Put { start, len } => (0, start as u64, len as u64),
            Action::Get { start, len } => (1, start as u64, len as u64),
            Action::Atomic(Atomic { op, width, operand, expected }) => {
                ((width as u64) << 24 | (op as u64) << 16 | 2, operand, expected)
            }
        };
        let words = [what | u64::from(is_ordered) << 8, offset, first, second];
        self.words.iter().zip(words).for_each(|(word, value)| word.store(value, Relaxed));
    }

    pub fn read(&self) -> Result<Request> {
        let [what, offset, first, second] = self.words.each_ref().map(|word| word.load(Relaxed));
        let (start, len) = (first as usize, second as usize);
        let fits = (1..=FRAGMENT_BYTES).contains(&len) && start <= DATA_BYTES - len;
        let atomic =
            |(op, width)| Action::Atomic(Atomic { op, width, operand: first, expected: second });
        let action = match what & 0xff {
            0 if fits => Some(Action::Put { start, len }),
            1 if fits => Some(Action::Get { start, len }),
            2 => {
                AtomicOp::from_code(what >> 16 & 0xff).zip(Width::from_code(what >> 24)).map(atomic)
            }
            _ => None,
        };
        let malformed = || {
            Error::new(ErrorKind::Network, "a peer has left a malformed request in shared memory")
        };
        Ok(Request {
            offset,
            action: action.ok_or_else(malformed)?,
            is_ordered: what >> 8 & 1 != 0,
        })
    }
}

/// A word with a cache line to itself.
#[repr(C, align(128))]
pub struct Line<T>(pub T);

/// One initiator's requests, which complete in order.
#[repr(C)]
pub struct Channel {
    /// The initiator writes it.
    pub submitted: Line<AtomicU64>,
    /// The target writes it.
    pub completed: Line<AtomicU64>,
    slots: [Slot; SLOTS],
    data: [AtomicU64; DATA_BYTES / 8],
}

impl Channel {
    pub fn slot(&self, number: u64) -> &Slot {
        &self.slots[number as usize % SLOTS]
    }

    /// The address of a byte of the data.
    pub fn data(&self, start: usize) -> *mut u8 {
        self.data.as_ptr().cast_mut().cast::<u8>().wrapping_add(start)
    }
}

/// Not zero while the target's progress thread sleeps, or is about to.
type Doorbell = Line<AtomicU32>;

/// A target's doorbell and channels, mapped.
pub struct Inbox(MmapRaw);

impl Inbox {
    /// The length of the file for a job of `size` PEs.
    pub fn bytes(size: usize) -> u64 {
        (size_of::<Doorbell>() + size * size_of::<Channel>()) as u64
    }

    pub fn map(file: BorrowedFd<'_>) -> Result<Self> {
        let pages = MmapRaw::map_raw(&file)
            .map_err(|cause| Error::system("map a peer's channels", cause))?;
        // A core dump would read, and so allocate, every untouched page.
        let _ = pages.advise(Advice::DontDump);
        Ok(Self(pages))
    }

    pub fn channel(&self, initiator: usize) -> &Channel {
        assert!(Self::bytes(initiator + 1) <= self.0.len() as u64);
        // SAFETY: the channel lies within the mapping, is aligned, and is all atomics.
        unsafe { &*self.0.as_ptr().add(Self::bytes(initiator) as usize).cast() }
    }

    fn doorbell(&self) -> &AtomicU32 {
        // SAFETY: it starts the mapping, which is never empty.
        unsafe { &*self.0.as_ptr().cast() }
    }

    /// Wakes the target, if it sleeps.
    pub fn ring(&self) {
        // Pairs with the fence in `sleep_unless`: this sees the flag, or that sees the work.
        fence(SeqCst);
        if self.doorbell().load(Relaxed) != 0 && self.doorbell().swap(0, Relaxed) != 0 {
            let _ = futex::wake(self.doorbell(), futex::Flags::empty(), 1);
        }
    }

    /// Sleeps until the next [`ring`](Self::ring) at the latest.
    pub fn sleep_unless(&self, has_work: impl FnOnce() -> bool) {
        self.doorbell().store(1, Relaxed);
        // Pairs with the fence in `ring`.
        fence(SeqCst);
        if !has_work() {
            let _ = futex::wait(self.doorbell(), futex::Flags::empty(), 1, None);
        }
        self.doorbell().store(0, Relaxed);
    }
}
