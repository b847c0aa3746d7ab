//! Measurements that have figures of their own.

pub mod kernels;
pub mod overlap;
pub mod reduce;
pub mod staged;
pub mod start_up;
