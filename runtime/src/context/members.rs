//! The numbering of PEs that a team, and a context made from one, uses.

use crate::Result;
use crate::segment::no_such_pe;

/// Some of the job's PEs, evenly spaced, and numbered from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Members {
    pub start: usize,
    pub stride: isize,
    pub size: usize,
}

impl Members {
    /// The member that is the job's PE `pe`, if any.
    pub fn member(self, pe: usize) -> Option<usize> {
        let distance = pe as isize - self.start as isize;
        let member = usize::try_from(distance / self.stride).ok()?;
        (distance % self.stride == 0 && member < self.size).then_some(member)
    }

    /// The job's number for a member.
    #[inline(always)]
    pub fn world_pe(self, member: usize) -> Result<usize> {
        self.try_world_pe(member).ok_or_else(|| no_such_pe(member as i64, "team", self.size))
    }

    #[inline(always)]
    pub(super) fn try_world_pe(self, member: usize) -> Option<usize> {
        (member < self.size).then(|| self.start.wrapping_add_signed(member as isize * self.stride))
    }
}
