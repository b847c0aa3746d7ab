//! One ordinary kernel, launched across a team's PEs.
//!
//! Each member has a replica of each array, and knows for each page that is stale there which
//! member has it current. Before a launch a member fetches the pages that its blocks may touch, and
//! keeps a snapshot of those they may write. Afterwards it tells all which pages differ from that.
//! A page that one member changed stays there until it is needed. A page that several changed is
//! merged at once, byte by byte, by one of them. If that mixes two members' bytes in one element, the
//! launch is undone, and the members run their shares again in turn.
//!
//! This is the top layer, and may use all others. Start reading at `kernel`, and then `launch`.

mod abi;
mod array;
mod exchange;
mod footprint;
mod kernel;
mod launch;
mod merge;
mod module;
mod replica;
mod share;
mod snapshots;
mod source;

pub use abi::Use;
pub use array::{GridArg, GridArray, grid_value};
pub use footprint::Footprint;
pub use kernel::GridKernel;
pub use replica::Replica;
pub use source::cuda_form;

/// Some pages of an array, by number.
type Pages = std::ops::Range<u64>;

/// The pages that hold these bytes.
fn pages_of(bytes: std::ops::Range<u64>) -> Pages {
    if bytes.is_empty() { 0..0 } else { bytes.start / abi::PAGE..bytes.end.div_ceil(abi::PAGE) }
}
