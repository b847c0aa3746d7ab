//! Reductions of C's `long double`, for which Rust has no type. A GPU has none either.

use std::arch::asm;

use symheap_cuda_device::combine::Reduction::{self, Max, Min, Product, Sum};

/// # Safety
/// As for [`host::combine`](super::host::combine).
#[inline(never)]
pub unsafe fn combine(op: Reduction, to: *mut u8, [left, right]: [*const u8; 2], len: usize) {
    for at in (0..len).step_by(16) {
        // SAFETY: the caller's promise.
        unsafe { combine_one(op, to.add(at), left.add(at), right.add(at)) }
    }
}

/// It is the x87's 80-bit format, padded to 16 bytes.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
unsafe fn combine_one(op: Reduction, to: *mut u8, left: *const u8, right: *const u8) {
    // The instructions find `right` in st(0) and `left` in st(1), and leave the result in st(0).
    macro_rules! x87 {
        ($($instructions:expr),*) => {
            asm!("fld tbyte ptr [{1}]; fld tbyte ptr [{2}]", $($instructions,)* "fstp tbyte ptr [{0}]; fstp st(0)",
                in(reg) to, in(reg) left, in(reg) right, out("st(0)") _, out("st(1)") _, out("st(2)") _,
                out("st(3)") _, out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _, options(nostack))
        };
    }
    // After a comparison, takes `right` if that said "below" or "unordered", unless `left` is a NaN.
    macro_rules! choose {
        ($compare:literal) => {
            x87!($compare, "fcmovnb st, st(1); fxch; fucomi st, st(0); fcmovnu st, st(1)")
        };
    }
    // SAFETY: the caller's promise; the x87's stack is left empty.
    unsafe {
        match op {
            Sum => x87!("fadd st, st(1)"),
            Product => x87!("fmul st, st(1)"),
            Min => choose!("fucomi st, st(1)"),
            Max => choose!("fxch; fucomi st, st(1); fxch"),
            _ => unreachable!("a long double has no {op:?}"),
        }
    }
}

/// It is IEEE binary128, which the compiler's runtime library computes with.
#[cfg(target_arch = "aarch64")]
#[inline(always)]
unsafe fn combine_one(op: Reduction, to: *mut u8, left: *const u8, right: *const u8) {
    use crate::base::opaque::{BaselineVector, Vector};

    // SAFETY: the caller's promise. These functions take two numbers in v0 and v1, and return a number in
    // v0 or an `int` in w0.
    unsafe {
        macro_rules! call {
            ($function:literal, $a:expr, $b:expr) => {{
                let (number, int): (BaselineVector, i32);
                asm!(concat!("bl ", $function), inout("v0") $a => number, in("v1") $b, lateout("x0") int, clobber_abi("C"));
                (number, int)
            }};
        }
        let [a, b] = [left, right].map(|at| BaselineVector::load(at, 0));
        let result = match op {
            Sum => call!("__addtf3", a, b).0,
            Product => call!("__multf3", a, b).0,
            Min | Max if call!("__unordtf2", b, b).1 != 0 => b,
            Min if call!("__lttf2", b, a).1 < 0 => b,
            Max if call!("__lttf2", a, b).1 < 0 => b,
            Min | Max => a,
            _ => unreachable!("a long double has no {op:?}"),
        };
        result.store(to, 0);
    }
}
