//! A first-come, first-served lock in one symmetric 64-bit word: an MCS queue of PEs.
//!
//! On the lock's home PE, the word's first half names the queue's last PE. On every PE, the second
//! half names that PE's successor and says whether the lock was handed to it. A name is a PE's
//! number plus one. So each PE waits on its own memory.

use crate::base::op::{Atomic, AtomicOp, SymAddr, Width};
use crate::base::wait::Wait;
use crate::context::Context;
use crate::segment::named;
use crate::{Error, ErrorKind, Result};

const GRANTED: u64 = 1 << 31;

/// One PE's view of a lock, which one of its threads uses at a time.
pub struct Lock<'a> {
    context: &'a Context,
    tail: SymAddr,
    node: SymAddr,
    home: usize,
    own_name: u64,
}

impl<'a> Lock<'a> {
    pub(crate) fn new(context: &'a Context, word: SymAddr) -> Self {
        let domain = &context.domain;
        // Neighbours in an array, and separate allocations, get different homes.
        let home = (word.offset / 8 + word.offset / 64) as usize % domain.size;
        Self { context, tail: word, node: word + 4, home, own_name: domain.rank as u64 + 1 }
    }

    /// Joins the queue, and waits for this PE's turn.
    pub fn acquire(&self) -> Result<()> {
        match self.apply(self.tail, AtomicOp::Swap, self.own_name, 0, self.home)? {
            0 => Ok(()),
            last if last == self.own_name => {
                Err(self.context.domain.fail(misuse("this PE already holds the lock")))
            }
            last => {
                self.apply(self.node, AtomicOp::Or, self.own_name, 0, last as usize - 1)?;
                let about = || Wait { behind: Some(last as usize - 1), ..self.about("a wait for") };
                self.await_node(about, GRANTED).map(drop)
            }
        }
    }

    /// Takes the lock if nobody holds it.
    pub fn try_acquire(&self) -> Result<bool> {
        let free = || {
            Ok((self.apply(self.tail, AtomicOp::CompareSwap, self.own_name, 0, self.home)? == 0)
                .then_some(()))
        };
        Ok(self.context.test(|| self.about("a try for"), free)?.is_some())
    }

    /// Completes the context's operations, and hands the lock on.
    pub fn release(&self) -> Result<()> {
        self.context.quiet()?;
        let successor =
            match self.apply(self.tail, AtomicOp::CompareSwap, 0, self.own_name, self.home)? {
                0 => return Err(misuse("the lock is not held")),
                last if last == self.own_name => None,
                _ => Some(self.await_node(|| self.about("the hand-over of"), GRANTED - 1)?),
            };
        // Out of the queue, or past its one successor, nobody else writes this PE's node.
        self.apply(self.node, AtomicOp::Swap, 0, 0, self.context.domain.rank)?;
        successor.map_or(Ok(()), |name| {
            self.apply(self.node, AtomicOp::Or, GRANTED, 0, name as usize - 1).map(drop)
        })
    }

    fn about(&self, what: &str) -> Wait {
        format!("in {what} the lock at {}", named(self.tail)).into()
    }

    fn await_node(&self, about: impl Fn() -> Wait, mask: u64) -> Result<u64> {
        self.context.wait_for(about, || {
            Ok(Some(self.context.observe(self.node, 4)? & mask).filter(|&bits| bits != 0))
        })
    }

    fn apply(
        &self,
        at: SymAddr,
        op: AtomicOp,
        operand: u64,
        expected: u64,
        pe: usize,
    ) -> Result<u64> {
        // Each step follows the last: pairs with the acquire of the PE that sees this one.
        std::sync::atomic::fence(std::sync::atomic::Ordering::Release);
        self.context.fetch(at, Atomic { op, width: Width::Four, operand, expected }, pe)
    }
}

fn misuse(message: &str) -> Error {
    Error::new(ErrorKind::InvalidArgument, message)
}
