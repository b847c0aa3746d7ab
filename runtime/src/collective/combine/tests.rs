//! Each host loop against Rust's own arithmetic, and against the devices'.

use bytemuck::Pod;
use half::{bf16, f16};
use symheap_cpu_device::{CpuDevice, Options};
use symheap_cuda_device::{BuiltIn, DevicePtr, Priority};

use crate::collective::device::Launcher;
use symheap_cuda_device::combine::DataType;
use symheap_cuda_device::combine::Reduction::{self, And, Max, Min, Or, Product, Sum, Xor};
use symheap_cuda_device::link::Coded;

use super::host;

fn check<T: Pod + std::fmt::Debug>(
    how: (DataType, Reduction),
    (left, right): (&[T], &[T]),
    agrees: impl Fn(T, T, T) -> bool,
) {
    assert_eq!(how.0.size(), size_of::<T>() as u64);
    assert!(how.0.has(how.1));
    for run in [host::combine_baseline, host::combine] {
        let mut result = left.to_vec();
        let (to, len) = (result.as_mut_ptr().cast(), size_of_val(left));
        // SAFETY: all have one length, and the output is the left input.
        unsafe { run(how, to, [to, right.as_ptr().cast()], len) };
        for ((&a, &b), &got) in left.iter().zip(right).zip(&result) {
            assert!(agrees(a, b, got), "{how:?} of {a:?} and {b:?} gave {got:?}");
        }
    }
}

fn noise<T: Pod>(seed: u64, count: usize) -> Vec<T> {
    let next = |x: &u64| Some(x.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1));
    let bytes = std::iter::successors(Some(seed), next).map(|x| (x >> 56) as u8);
    let bytes: Vec<u8> = bytes.take(count * size_of::<T>()).collect();
    bytes.chunks(size_of::<T>()).map(bytemuck::pod_read_unaligned).collect()
}

#[test]
fn integers_wrap_and_order_by_their_sign() {
    macro_rules! each {
        ($($number:ident $ty:ty),*) => {$(
            let (left, right) = (noise::<$ty>(1, 1003), noise::<$ty>(2, 1003));
            let ops: [(_, fn($ty, $ty) -> $ty); 7] = [
                (Sum, <$ty>::wrapping_add),
                (Product, <$ty>::wrapping_mul),
                (Min, Ord::min),
                (Max, Ord::max),
                (And, |a, b| a & b),
                (Or, |a, b| a | b),
                (Xor, |a, b| a ^ b),
            ];
            for (op, model) in ops {
                check((DataType::$number, op), (&left, &right), |a, b, got| got == model(a, b));
            }
        )*};
    }
    each!(I8 i8, I16 i16, I32 i32, I64 i64, U8 u8, U16 u16, U32 u32, U64 u64);
}

#[test]
fn floats_round_to_nearest_and_keep_nans() {
    macro_rules! each {
        ($($number:ident $ty:ty = $left:expr),*) => {$(
            for seed in 0..4 {
                let (left, right): (Vec<$ty>, Vec<$ty>) = ($left, noise(seed, 1 << 16));
                let ops: [(_, fn($ty, $ty) -> $ty); 4] = [
                    (Sum, |a, b| a + b),
                    (Product, |a, b| a * b),
                    (Min, |a, b| if b < a || b.is_nan() { b } else { a }),
                    (Max, |a, b| if b > a || b.is_nan() { b } else { a }),
                ];
                for (op, model) in ops {
                    check((DataType::$number, op), (&left, &right), |a, b, got| {
                        let wanted = model(a, b);
                        got.to_bits() == wanted.to_bits() || got.is_nan() && wanted.is_nan()
                    });
                }
            }
        )*};
    }
    each!(
        F16 f16 = (0..=u16::MAX).map(f16::from_bits).collect(),
        BF16 bf16 = (0..=u16::MAX).map(bf16::from_bits).collect(),
        F32 f32 = noise(9, 1 << 16),
        F64 f64 = noise(9, 1 << 16)
    );
}

#[test]
fn conversions_agree_with_the_half_crate() {
    macro_rules! each {
        ($($number:ident $ty:ty),*) => {$(
            // The counts leave a tail that no vector takes.
            let narrow: Vec<$ty> = (0..=u16::MAX).chain(1..8).map(<$ty>::from_bits).collect();
            let (wide, count) = (noise::<f32>(5, narrow.len()), narrow.len());
            let (mut widened, mut rounded) = (vec![0f32; count], vec![<$ty>::ZERO; count]);
            // SAFETY: all four have `count` elements.
            unsafe {
                host::convert(DataType::$number, true, widened.as_mut_ptr().cast(), narrow.as_ptr().cast(), count);
                host::convert(DataType::$number, false, rounded.as_mut_ptr().cast(), wide.as_ptr().cast(), count);
            }
            let same = |a: f32, b: f32| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
            for i in 0..count {
                assert!(same(widened[i], narrow[i].to_f32()), "{:?}", narrow[i]);
                assert!(same(rounded[i].to_f32(), <$ty>::from_f32(wide[i]).to_f32()), "{:?}", wide[i]);
            }
        )*};
    }
    each!(F16 f16, BF16 bf16);
}

#[test]
fn complex_products_fuse_nothing() {
    macro_rules! each {
        ($($number:ident $ty:ty),*) => {$(
            let values = |seed| -> Vec<[$ty; 2]> {
                noise::<[i16; 2]>(seed, 99).iter().map(|z| z.map(|x| <$ty>::from(x) / 7.0)).collect()
            };
            let inputs = (&*values(1), &*values(2));
            check((DataType::$number, Sum), inputs, |a, b, got| got == [a[0] + b[0], a[1] + b[1]]);
            check((DataType::$number, Product), inputs, |a, b, got| {
                got == [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
            });
        )*};
    }
    each!(C32 f32, C64 f64);
}

/// The `long double` of a small integer, or a NaN.
fn long_double(value: Option<i32>) -> u128 {
    let (sign, exponent, digits) = match value.map(f64::from).map(f64::to_bits) {
        None => (0, 0x7fff, 1 << 63),
        Some(bits) => (bits >> 63, (bits >> 52 & 0x7ff) + 0x3fff - 0x3ff, bits << 12),
    };
    let top = u128::from(sign << 15 | exponent);
    // The x87's format stores the leading one.
    match cfg!(target_arch = "x86_64") {
        true => top << 64 | u128::from(1 << 63 | digits >> 1),
        false => top << 112 | u128::from(digits) << 48,
    }
}

#[test]
fn long_doubles_compute_and_keep_nans() {
    let values = [Some(-7), Some(3), Some(i32::from(i16::MAX)), None];
    let pairs: Vec<_> = values.iter().flat_map(|&a| values.map(|b| (a, b))).collect();
    let (left, right): (Vec<_>, Vec<_>) =
        pairs.iter().map(|&(a, b)| (long_double(a), long_double(b))).unzip();
    let value_of = |bits| values.into_iter().find(|&value| long_double(value) == bits).unwrap();
    for op in [Sum, Product, Min, Max] {
        let model = |(a, b): (i32, i32)| [a + b, a * b, a.min(b), a.max(b)][op as usize];
        check((DataType::LongDouble, op), (&left, &right), |a, b, got| {
            got == long_double(value_of(a).zip(value_of(b)).map(model))
        });
    }
}

/// A NaN's sign and payload differ between processors, so each becomes all ones.
fn with_one_nan(ty: DataType, mut bytes: Vec<u8>) -> Vec<u8> {
    let (size, infinity): (_, u64) = match ty {
        DataType::F16 => (2, f16::INFINITY.to_bits().into()),
        DataType::BF16 => (2, bf16::INFINITY.to_bits().into()),
        DataType::F32 | DataType::C32 => (4, f32::INFINITY.to_bits().into()),
        DataType::F64 | DataType::C64 => (8, f64::INFINITY.to_bits()),
        _ => return bytes,
    };
    for float in bytes.chunks_mut(size) {
        let bits = float.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
        if bits % (1 << (8 * size - 1)) > infinity {
            float.fill(0xff);
        }
    }
    bytes
}

#[test]
fn the_host_agrees_with_the_kernel_as_cpp_and_as_ptx() {
    const LEN: usize = 16 << 10;
    let device =
        CpuDevice::open(Options { multiprocessors: Some(1), ..Options::default() }).unwrap();
    let ptx = device.load_ptx(BuiltIn::Collective.ptx().0, &[]).unwrap();
    let for_gpus = ptx.kernel("symheap_collective").unwrap();
    let kernels = [("C++", device.built_in(BuiltIn::Collective).unwrap()), ("PTX", for_gpus)];
    let kernels =
        kernels.map(|(name, kernel)| (name, Launcher::new(device.info(), kernel, DevicePtr(0), 1)));
    let stream = device.stream(Priority::Normal).unwrap();

    // The inputs, and then the result. Their first elements pair zeros, infinities and NaNs of each width.
    let memory = device.alloc_pinned(3 * LEN).unwrap();
    let edges = [0, 1 << 63, 0x7c00 << 48, 0x7f80 << 48, 0xfff0 << 48, 1, u64::MAX];
    let mut inputs = noise::<u64>(3, 2 * LEN / 8);
    for (index, pair) in edges.iter().flat_map(|&a| edges.map(|b| (a, b))).enumerate() {
        (inputs[index], inputs[LEN / 8 + index]) = pair;
    }
    let [left, right, to] =
        [0, LEN, 2 * LEN].map(|offset| memory.host().as_ptr().wrapping_add(offset));
    let on_device = [2 * LEN, 0, LEN].map(|offset| memory.device() + offset as u64);

    for &ty in DataType::ALL.iter().filter(|&&ty| ty != DataType::LongDouble) {
        for &op in Reduction::ALL.iter().filter(|&&op| ty.has(op)) {
            // SAFETY: the three ranges lie apart in the buffer, and each kernel ends before the next use.
            unsafe {
                let take_result = || {
                    let result = std::slice::from_raw_parts(to, LEN).to_vec();
                    to.write_bytes(0, LEN);
                    with_one_nan(ty, result)
                };
                left.copy_from(inputs.as_ptr().cast(), 2 * LEN);
                host::combine((ty, op), to, [left, right], LEN);
                let on_host = take_result();
                for (name, kernel) in &kernels {
                    kernel.combine(&*stream, (ty, op), on_device, LEN as u64).unwrap();
                    stream.outlast();
                    assert!(take_result() == on_host, "{op:?} of {ty:?} differs in {name}");
                }
            }
        }
    }
}
