//! What a kernel of a checked job asks before a call. `include/symheap/requests.cuh` writes it.

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;

use super::abi::CheckQuestion;
use super::vocabulary::shared_enum;

shared_enum! {
    /// What a question is about, and what its operands are.
    Topic {
        /// A blocking put, or a signal: dest, source and the signal's word.
        Put = 0,
        /// A non-blocking put: the same.
        PutLater = 1,
        /// A get: source and dest.
        Get = 2,
        /// An atomic: its word.
        Atomic = 3,
        /// A wait or test: its words, the flags that leave some out, and the indices that it writes.
        Wait = 4,
        /// A collective: dest and source.
        Collective = 5,
        /// A call has ended that tells of other PEs.
        Learned = 6,
    }
}

/// A CUDA thread's indices, from x to z.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Position {
    block: [u32; 3],
    thread: [u32; 3],
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [block, thread] = [self.block, self.thread].map(|index| match index {
            [x, 0, 0] => x.to_string(),
            [x, y, z] => format!("({x}, {y}, {z})"),
        });
        write!(f, "block {block}, thread {thread}")
    }
}

/// A [`CheckQuestion`], as the host has read it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Question {
    /// What the kernel is about to do.
    pub topic: Topic,
    /// The target.
    pub pe: usize,
    /// Addresses with their extents in bytes; the topic says whose. One that is absent has address 0.
    pub operands: [(u64, u64); 3],
    /// How many evenly spaced elements each operand has; 0 unless it is strided.
    pub elements: u64,
    /// The bytes of one.
    pub element: u64,
    /// Who asks.
    pub position: Position,
}

impl Question {
    /// What a request of `Kind::Learned` stands for.
    pub fn learned() -> Self {
        let (operands, position) = Default::default();
        Self { topic: Topic::Learned, pe: 0, operands, elements: 0, element: 0, position }
    }

    /// `None` if the topic is unknown.
    pub fn read(question: &CheckQuestion) -> Option<Self> {
        // Relaxed: taking the request from the ring has acquired the bounce buffer.
        let [block, thread] = [&question.block, &question.thread].map(|packed| {
            let packed = packed.load(Relaxed);
            [packed as u32, (packed >> 32) as u16 as u32, (packed >> 48) as u32]
        });
        let what = question.what.load(Relaxed);
        Some(Self {
            topic: Topic::from_code(what & 0xff)?,
            pe: (what as u32 >> 8) as usize,
            operands: [0, 1, 2]
                .map(|i| (question.addresses[i].load(Relaxed), question.extents[i].load(Relaxed))),
            elements: question.elements.load(Relaxed),
            element: what >> 32,
            position: Position { block, thread },
        })
    }
}
