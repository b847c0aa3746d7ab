//! An access to global memory in PTX's memory model, and how it is done on real memory.
//!
//! Each access is one access of the processor, so nothing aligned tears. An ordering becomes a
//! fence beside a relaxed access, and pairs with whatever the kernel's author meant it to.
#![allow(clippy::useless_conversion, clippy::unnecessary_cast, reason = "words differ in size")]

use std::sync::atomic::Ordering::{self, Relaxed};
use std::sync::atomic::{self, AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use crate::address_map::Region;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Weak,
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    Sc,
}

impl Order {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::Sc)
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::Sc)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Cta,
    Gpu,
    Sys,
}

#[derive(Debug, Clone, Copy)]
pub struct Access {
    /// The number in its block of the thread that makes it.
    pub thread: usize,
    /// A multiple of the size.
    pub address: u64,
    /// 1, 2, 4 or 8 bytes; a load or a store may have 16, on which CUB's scans count.
    pub size: u64,
    pub order: Order,
    pub scope: Scope,
    pub region: Region,
}

#[cfg(target_arch = "x86_64")]
type Vector = std::arch::x86_64::__m128i;
#[cfg(target_arch = "aarch64")]
type Vector = std::arch::aarch64::uint64x2_t;

/// Evaluates `$body` with `$word` as the atomic integer that an access names.
macro_rules! with_word {
    ($access:expr, $word:ident => $body:expr) => {
        with_word!($access, $word => $body, 1 AtomicU8, 2 AtomicU16, 4 AtomicU32, _ AtomicU64)
    };
    ($access:expr, $word:ident => $body:expr, $($size:tt $atomic:ty),*) => {
        match $access.size {
            $($size => {
                // SAFETY: the caller promises a valid and aligned address.
                let $word = unsafe { <$atomic>::from_ptr($access.address as _) };
                $body
            })*
        }
    };
}

/// # Safety
/// The access's bytes are readable.
#[inline(always)]
pub unsafe fn load(access: Access) -> u128 {
    let bits = match access.size {
        // SAFETY: the caller promises a valid and aligned address, and any bits are a number.
        16 => unsafe {
            std::mem::transmute::<Vector, u128>((access.address as *const Vector).read_volatile())
        },
        _ => with_word!(access, word => word.load(Relaxed).into()),
    };
    acquire(access.order);
    bits
}

/// # Safety
/// The access's bytes are writable.
#[inline(always)]
pub unsafe fn store(access: Access, bits: u128) {
    release(access.order);
    match access.size {
        // SAFETY: the caller promises a valid and aligned address, and any bits are a vector.
        16 => unsafe {
            (access.address as *mut Vector)
                .write_volatile(std::mem::transmute::<u128, Vector>(bits))
        },
        _ => with_word!(access, word => word.store(bits as _, Relaxed)),
    }
}

/// Gives a word's new value from its old one.
pub type Modify<'a> = &'a dyn Fn(u64) -> u64;

/// Replaces a word atomically, and returns its old value.
///
/// # Safety
/// The access's bytes are writable.
pub unsafe fn update(access: Access, new: Modify<'_>) -> u64 {
    release(access.order);
    let old = with_word!(access, word => {
        let (Ok(old) | Err(old)) = word.fetch_update(Relaxed, Relaxed, |old| Some(new(old.into()) as _));
        old.into()
    });
    acquire(access.order);
    old
}

pub fn fence(order: Order, scope: Scope) {
    // A block's threads share an OS thread, which is in order with itself.
    if scope > Scope::Cta {
        atomic::fence(if order == Order::Sc { Ordering::SeqCst } else { Ordering::AcqRel });
    }
}

#[inline(always)]
fn acquire(order: Order) {
    if order.acquires() {
        atomic::fence(Ordering::Acquire);
    }
}

#[inline(always)]
fn release(order: Order) {
    if order.releases() {
        atomic::fence(Ordering::Release);
    }
}
