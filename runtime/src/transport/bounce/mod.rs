//! Bounce buffers: pinned host memory between device memory and a network that cannot reach it.

mod pool;

pub(crate) use self::pool::*;
