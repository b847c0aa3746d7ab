//! What the members of a team compare when a kernel's collective begins.

use std::fmt;

use super::abi::{OFFSET_BITS, PE_BITS};
use super::vocabulary::{Coded, shared_enum};
use super::{SymAddr, ring};
use crate::combine::{DataType, Reduction};

shared_enum! {
    /// Which collective a kernel calls.
    Pattern {
        /// A sync or barrier, or the sync that ends any other.
        Sync = 0,
        /// A broadcast.
        Broadcast = 1,
        /// An fcollect.
        Concatenate = 2,
        /// An alltoall.
        Exchange = 3,
        /// A reduction.
        Reduce = 4,
        /// A reduction whose result is shared out.
        ReduceScatter = 5,
        /// An alltoall with a count for each pair.
        ExchangeVarying = 6,
    }
}

/// A call, as `note_call` of `symheap/teams.cuh` writes it. The first word is, from the top: its
/// pattern; its root, or else `number << 8 | reduction`; and its bytes, or with counts an element's.
/// The others are the
/// addresses of its destination and source, packed as in a slot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Signature(pub [u64; 3]);

impl Signature {
    fn pattern(self) -> Pattern {
        Pattern::from_code(self.0[0] >> (OFFSET_BITS + PE_BITS)).unwrap_or(Pattern::Sync)
    }

    /// Its destination, if members must agree on one.
    pub fn dest(self) -> Option<SymAddr> {
        let has_one = !matches!(self.pattern(), Pattern::Sync | Pattern::ExchangeVarying);
        ring::address_in(self.0[1]).filter(|_| has_one)
    }

    /// Its source, if it is a reduction. No other collective's need be symmetric.
    pub fn source(self) -> Option<SymAddr> {
        let reduces = matches!(self.pattern(), Pattern::Reduce | Pattern::ReduceScatter);
        ring::address_in(self.0[2]).filter(|_| reduces)
    }
}

/// All but its addresses.
impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let len = self.0[0] % (1 << OFFSET_BITS);
        let detail = (self.0[0] >> OFFSET_BITS) % (1 << PE_BITS);
        let mut reduction = |name| {
            let known = Reduction::from_code(detail & 0xff).zip(DataType::from_code(detail >> 8));
            let what = known.map_or("?".into(), |(op, number)| format!("{op:?} of {number:?}"));
            write!(out, "{name} ({}) of {len} bytes", what.to_lowercase())
        };
        match self.pattern() {
            Pattern::Reduce => reduction("reduce"),
            Pattern::ReduceScatter => reduction("reduce_scatter"),
            Pattern::Sync => write!(out, "sync or barrier"),
            Pattern::Broadcast => write!(out, "broadcast of {len} bytes from member {detail}"),
            Pattern::Concatenate => write!(out, "fcollect of {len} bytes"),
            Pattern::Exchange => write!(out, "alltoall of {len} bytes"),
            Pattern::ExchangeVarying => write!(out, "alltoallv of {len}-byte elements"),
        }
    }
}
