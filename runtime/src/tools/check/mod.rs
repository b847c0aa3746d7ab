//! `--check`: compares each call's arguments with the allocations and with each other, and watches
//! the buffers of operations that are under way. Only the PE that makes a call checks it.

mod books;
mod calls;
mod executable;
mod kernels;
mod operand;
mod outstanding;
mod site;
mod sources;
mod watcher;

use std::fmt::Display;

use parking_lot::{Mutex, RwLock};

use crate::base::op::SymmetricAddress;
use crate::segment::Space;
use crate::{Error, ErrorKind, Result};
use books::Books;
pub use operand::Operand;
use outstanding::Outstanding;
pub(crate) use site::Site;
pub use site::{Routine, with_caller};
pub(crate) use sources::MARK_BYTES;
use sources::Sources;
pub(super) use watcher::Tracker;

/// What a PE of a checked job knows.
#[derive(Default)]
pub(crate) struct Checker {
    books: RwLock<Books>,
    outstanding: Outstanding,
    sources: Sources,
    /// The first bug in a kernel's call that the host has not been told of.
    kernel_finding: Mutex<Option<Error>>,
}

/// `call` continues "PE 3's …".
#[cold]
fn finding(space: &Space, call: impl Display, why: impl Display) -> Error {
    Error::new(ErrorKind::CheckFailed, format!("PE {}'s {call}: {why}", space.rank))
}

impl Checker {
    /// Refuses operands that leave their allocations, or that overlap.
    pub fn examine(&self, space: &Space, call: impl Display, operands: &[Operand]) -> Result<()> {
        let books = self.books.read();
        for (index, operand) in operands.iter().enumerate() {
            let described = |operand: &Operand| operand.describe(space);
            let place = space.locate(operand.address);
            if let Some(why) = place.and_then(|at| books.objection(space, at, operand.extent())) {
                return Err(finding(space, call, format!("{} {why}", described(operand))));
            }
            if let Some(other) = operands[..index].iter().find(|other| other.clashes(operand)) {
                let holder = place.and_then(|at| books.holder(space, at));
                let holder = holder.map(|it| format!(", in {it}")).unwrap_or_default();
                let why = format!("{} overlaps {}{holder}", described(other), described(operand));
                return Err(finding(space, call, why));
            }
        }
        Ok(())
    }

    /// Notes an allocation of `len` bytes, which takes `room` with its red zone.
    pub fn allocated(&self, at: SymmetricAddress, len: u64, room: u64, site: Site) {
        self.books.write().add(at, len, room, site);
    }

    /// Notes a free, after which nothing may be under way on the allocation.
    pub fn freed(&self, space: &Space, at: SymmetricAddress, site: Site) -> Result<()> {
        let mut books = self.books.write();
        let outcome =
            self.outstanding.take_of(at).zip(books.holder(space, at)).map(|(use_, it)| {
                finding(space, "free", format!("{use_} is still under way on {it}"))
            });
        books.free(at, site);
        outcome.map_or(Ok(()), Err)
    }

    /// Why there is nothing to free or resize at `at`, if the books can tell.
    pub fn bad_free(&self, space: &Space, at: SymmetricAddress) -> Option<Error> {
        Some(finding(space, "free", self.books.read().why_not_a_start(space, at)?))
    }
}
