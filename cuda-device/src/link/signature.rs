//! What the members of a team compare when a kernel's collective begins.

use std::fmt;

use super::abi::{OFFSET_BITS, PE_BITS};
use super::vocabulary::{Coded, shared_enum};
use crate::combine::Reduction;

shared_enum! {
    /// Which collective a kernel calls.
    Pattern {
        /// A sync or barrier, or the meeting that ends any other.
        Meeting = 0,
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
    }
}

/// A call, as `signature` of `symheap/collectives.cuh` packs it: from the top, its pattern; its
/// root, or else `element size << 8 | reduction`; and its bytes.
pub struct Signature(pub u64);

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (len, rest) = (self.0 % (1 << OFFSET_BITS), self.0 >> OFFSET_BITS);
        let detail = rest % (1 << PE_BITS);
        let mut reduction = |name| {
            let op = Reduction::from_code(detail & 0xff).map_or("?".into(), |op| format!("{op:?}"));
            write!(out, "{name} ({op}) of {len} bytes in elements of {}", detail >> 8)
        };
        match Pattern::from_code(rest >> PE_BITS).unwrap_or(Pattern::Meeting) {
            Pattern::Reduce => reduction("reduce"),
            Pattern::ReduceScatter => reduction("reduce_scatter"),
            Pattern::Meeting => write!(out, "sync or barrier"),
            Pattern::Broadcast => write!(out, "broadcast of {len} bytes from member {detail}"),
            Pattern::Concatenate => write!(out, "fcollect of {len} bytes"),
            Pattern::Exchange => write!(out, "alltoall of {len} bytes"),
        }
    }
}
