//! Generic addresses. One in global or constant memory is the host's own; each other state space
//! has a window, which the top byte selects and where the host has nothing.

use crate::ptx::syntax::Space;

pub const SHARED: u64 = 0xf1 << 56;
pub const LOCAL: u64 = 0xf2 << 56;
pub const PARAMETERS: u64 = 0xf3 << 56;
pub const FUNCTIONS: u64 = 0xf4 << 56;

/// The lowest bit of a pointer to a member function says whether it is virtual, so it stays clear.
pub const FUNCTION_STRIDE: u64 = 16;
/// Shared variables lie further apart than any is long, so an overrun never reaches another.
pub const SHARED_STRIDE: u64 = 256 << 10;
/// Shared addresses have 32 bits, and the first stride is left empty.
pub const MAX_SHARED_VARIABLES: usize = ((1 << 32) / SHARED_STRIDE - 1) as usize;

#[inline(always)]
pub fn space_of(address: u64) -> Space {
    match address & 0xff << 56 {
        SHARED => Space::Shared,
        LOCAL => Space::Local,
        PARAMETERS => Space::Parameter,
        _ => Space::Global,
    }
}

#[inline(always)]
pub fn to_generic(space: Space, address: u64) -> u64 {
    match space {
        Space::Shared => SHARED + u64::from(address as u32),
        // A kernel's parameters are named by generic addresses, and a function's are local.
        Space::Local | Space::Parameter if space_of(address) != Space::Parameter => {
            LOCAL.wrapping_add(address)
        }
        _ => address,
    }
}

pub fn from_generic(space: Space, address: u64) -> u64 {
    match (space, space_of(address)) {
        (Space::Shared, _) => address.wrapping_sub(SHARED),
        (Space::Local | Space::Parameter, Space::Local) => address - LOCAL,
        _ => address,
    }
}
