//! `--check`: compares each call's arguments with the allocations and with each other, and watches
//! the buffers of operations that are under way. Only the PE that makes a call checks it.
//! Start with [`Checker::observe`], and for a context with [`Tracker`].

mod allocations;
mod calls;
mod executable;
mod kernels;
mod outstanding;
mod site;
mod sources;
mod tracker;

use std::fmt::Display;

use allocations::Allocations;
use outstanding::{Outstanding, Use};
use parking_lot::{Mutex, RwLock};
use site::Site;
pub use site::with_caller;
use sources::Sources;
pub(super) use tracker::Tracker;

use crate::base::op::SymAddr;
use crate::context::observer::{Event, Origin};
use crate::context::{Domain, Operand};
use crate::{Error, ErrorKind, Result};

/// What a PE of a checked job knows.
#[derive(Default)]
pub(crate) struct Checker {
    allocations: RwLock<Allocations>,
    outstanding: Outstanding,
    sources: Sources,
    /// The first bug in a kernel's call that the host has not been told of.
    kernel_finding: Mutex<Option<Error>>,
}

/// `call` continues "PE 3's …".
#[cold]
fn finding(domain: &Domain, call: impl Display, why: impl Display) -> Error {
    Error::new(ErrorKind::CheckFailed, format!("PE {}'s {call}: {why}", domain.rank))
}

impl Checker {
    pub fn observe(&self, domain: &Domain, event: Event<'_>) -> Result<()> {
        match event {
            Event::Call(call, operands) => self.examine(domain, call, operands)?,
            Event::Operation(pe, op, mode) => self.operation(domain, pe, op, mode)?,
            Event::OnStream(operation) => self.on_stream(domain, operation)?,
            Event::Allocated { at, len, room, caller: (name, location) } => {
                self.allocations.write().add(at, len, room, Site::here(name, location))
            }
            Event::Freed(at, (name, location)) => {
                self.freed(domain, at, Site::here(name, location))?
            }
            Event::BadFree(at) => {
                let why = self.allocations.read().why_not_a_start(domain, at);
                why.map_or(Ok(()), |why| Err(finding(domain, "free", why)))?
            }
            Event::CollectiveStarted { team, number, buffers } => {
                self.note_use(domain, Use::Collective { team, number }, &buffers)
            }
            Event::CollectiveFinished { team: id, number: last } => self.outstanding.end(
                |it| matches!(it, Use::Collective { team, number } if team == id && number <= last),
            ),
            Event::KernelsSynchronized => self.kernel_finding.lock().take().map_or(Ok(()), Err)?,
            _ => {}
        }
        Ok(())
    }

    pub fn note_learning(&self) -> bool {
        self.sources.note_learning(Origin::Host)
    }

    /// Refuses operands that leave their allocations, or that overlap.
    fn examine(&self, domain: &Domain, call: impl Display, operands: &[Operand]) -> Result<()> {
        let allocations = self.allocations.read();
        for (index, operand) in operands.iter().enumerate() {
            let described = |operand: &Operand| operand.describe(domain);
            let sym_addr = domain.segments.locate(operand.address);
            let objection = |at| allocations.objection(domain, at, operand.extent());
            if let Some(why) = sym_addr.and_then(objection) {
                return Err(finding(domain, call, format!("{} {why}", described(operand))));
            }
            if let Some(other) = operands[..index].iter().find(|other| other.clashes(operand)) {
                let holder = sym_addr.and_then(|at| allocations.holder(domain, at));
                let holder = holder.map(|it| format!(", in {it}")).unwrap_or_default();
                let why = format!("{} overlaps {}{holder}", described(other), described(operand));
                return Err(finding(domain, call, why));
            }
        }
        Ok(())
    }

    /// Notes a free, after which nothing may be under way on the allocation.
    fn freed(&self, domain: &Domain, at: SymAddr, site: Site) -> Result<()> {
        let mut allocations = self.allocations.write();
        let found = self.outstanding.take_of(at).zip(allocations.holder(domain, at));
        let why = found.map(|(operation, it)| format!("{operation} is still under way on {it}"));
        allocations.free(at, site);
        why.map_or(Ok(()), |why| Err(finding(domain, "free", why)))
    }
}
