//! The step that reductions are made of, `to[i] = left[i] op right[i]`, on the host or in a kernel.

use std::sync::Arc;

use crate::link::vocabulary::shared_enum;
use crate::{Device, DevicePtr, Kernel, LaunchConfig, Priority, Result, Stream};

shared_enum! {
    /// What a reduction's elements are.
    DataType {
        /// `i8`
        I8 = 0,
        /// `i16`
        I16 = 1,
        /// `i32`
        I32 = 2,
        /// `i64`
        I64 = 3,
        /// `u8`
        U8 = 4,
        /// `u16`
        U16 = 5,
        /// `u32`
        U32 = 6,
        /// `u64`
        U64 = 7,
        /// IEEE binary16.
        F16 = 8,
        /// bfloat16.
        BF16 = 9,
        /// `f32`
        F32 = 10,
        /// `f64`
        F64 = 11,
        /// A complex number of two `f32`.
        C32 = 12,
        /// A complex number of two `f64`.
        C64 = 13,
        /// C's `long double`, which only the host can compute with.
        LongDouble = 14,
    }
}

shared_enum! {
    /// How a reduction combines two elements.
    #[non_exhaustive]
    exported Reduction {
        /// Adds; integers wrap.
        Sum = 0,
        /// Multiplies; integers wrap.
        Product = 1,
        /// Takes the smaller, or a NaN if either is one.
        Min = 2,
        /// Takes the larger, or a NaN if either is one.
        Max = 3,
        /// Bitwise and, of integers.
        And = 4,
        /// Bitwise or, of integers.
        Or = 5,
        /// Bitwise exclusive or, of integers.
        Xor = 6,
    }
}

impl DataType {
    /// The bytes of one element.
    pub fn size(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 | Self::C32 => 8,
            Self::C64 | Self::LongDouble => 16,
        }
    }

    /// What an element's address is a multiple of.
    pub fn align(self) -> u64 {
        if matches!(self, Self::C32 | Self::C64) { self.size() / 2 } else { self.size() }
    }

    /// Whether `op` is defined on such numbers.
    pub fn has(self, op: Reduction) -> bool {
        match op {
            Reduction::Sum | Reduction::Product => true,
            Reduction::Min | Reduction::Max => !matches!(self, Self::C32 | Self::C64),
            _ => self as u8 <= Self::U64 as u8,
        }
    }
}

type HostLoop = unsafe extern "C" fn(*mut u8, *const u8, *const u8, usize, u32, u32);

unsafe extern "C" {
    fn symheap_combine_baseline(_: *mut u8, _: *const u8, _: *const u8, _: usize, _: u32, _: u32);
    #[cfg(target_arch = "x86_64")]
    fn symheap_combine_avx2(_: *mut u8, _: *const u8, _: *const u8, _: usize, _: u32, _: u32);
}

#[inline]
fn widest_loop() -> HostLoop {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        return symheap_combine_avx2;
    }
    symheap_combine_baseline
}

/// Combines `len` bytes of host memory, in code that the Rust compiler cannot see into.
///
/// # Safety
/// The ranges are valid and aligned for `number`, and `to` equals each input or lies apart from it.
#[inline]
pub unsafe fn on_host(
    (number, op): (DataType, Reduction),
    to: *mut u8,
    [left, right]: [*const u8; 2],
    len: usize,
) {
    // SAFETY: the caller's promise; the processor has the loop's instructions.
    unsafe { widest_loop()(to, left, right, len, number as u32, op as u32) }
}

/// The reduction kernel, loaded, and a stream for it.
pub struct OnDevice {
    stream: Box<dyn Stream>,
    kernel: Arc<dyn Kernel>,
    most_blocks: u64,
}

impl OnDevice {
    /// May synchronise.
    pub fn load(device: &dyn Device) -> Result<Self> {
        Ok(Self {
            stream: device.stream(Priority::High)?,
            kernel: device.combine_kernel()?,
            most_blocks: 8 * u64::from(device.info().multiprocessors),
        })
    }

    /// Queues the combination of `len` bytes, more than none.
    ///
    /// # Safety
    /// As for [`on_host`], until [`is_idle`](Self::is_idle); `number` is not `LongDouble`.
    pub unsafe fn start(
        &self,
        (number, op): (DataType, Reduction),
        to: DevicePtr,
        [left, right]: [DevicePtr; 2],
        len: u64,
    ) -> Result<()> {
        const THREADS: u32 = 256;
        let blocks = (len / number.size()).div_ceil(THREADS.into()).min(self.most_blocks);
        let [to, left, right, len] = [to.0, left.0, right.0, len].map(u64::to_le_bytes);
        let [number, op] = [number as u32, op as u32].map(u32::to_le_bytes);
        let args: [&[u8]; 6] = [&to, &left, &right, &len, &number, &op];
        // SAFETY: the caller's promise; these are the parameters of `kernels/combine.cu`.
        unsafe {
            self.stream.launch(&self.kernel, LaunchConfig::new(blocks as u32, THREADS), &args)
        }
    }

    /// Whether all that was started has ended.
    pub fn is_idle(&self) -> Result<bool> {
        self.stream.is_idle()
    }
}

#[cfg(test)]
mod tests;
