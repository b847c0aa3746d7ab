//! Bounce buffers: host memory that data passes through when one end cannot reach the other.
//!
//! Start with [`pool`], which hands them out. [`pipeline`] moves device memory through them to and
//! from a network, at either end of a transfer. [`initiator`] is one context's use of the pipeline.
//! Nothing here knows which transport it serves.

mod initiator;
mod pipeline;
mod pool;
#[cfg(test)]
mod tests;

pub(crate) use self::initiator::Initiator;
pub(super) use self::pipeline::{Direction, Fragment, Pipeline, Transfer, TransferId, Wire};
pub(crate) use self::pool::{BounceBuffer, BouncePool, CopyId, LANES, SHORTEST_LANE, lane_bytes};
