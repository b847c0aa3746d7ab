//! The checked-in C++ form of the link's layout, and its stamp, are those that Rust defines.

use std::fmt::Debug;
use std::path::Path;

use symheap_cuda_device::combine::{DataType, Reduction};
use symheap_cuda_device::link::abi::{CONSTANTS, Kind, write_structs};
use symheap_cuda_device::link::*;

fn write_enum<T: Copy + Debug>(out: &mut String, name: &str, all: &[T], code: fn(T) -> u8) {
    let variants: Vec<_> = all.iter().map(|&v| format!("  {v:?} = {},\n", code(v))).collect();
    *out += &format!("\nenum class {name} {{\n{}}};\n", variants.concat());
}

/// A hash of the definitions in [`header`].
fn stamp() -> u64 {
    // FNV-1a, which unlike the standard library's hash is the same in every build.
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    definitions().bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// The text of `include/symheap/abi.cuh`.
fn header() -> String {
    format!(
        "{}\nconstexpr u64 SYMHEAP_STAMP = {:#x};\n\n\
         }}  // namespace detail\n}}  // namespace symheap\n\n#undef SYMHEAP_ASSERT_OFFSET\n",
        definitions(),
        stamp()
    )
}

fn definitions() -> String {
    let mut out = String::from(
        "// Generated from cuda-device/src/link/abi.rs by scripts/regenerate. Do not edit.\n\
         #pragma once\n\n\
         #ifdef __CUDACC_RTC__  // NVRTC has no offsetof\n\
         #define SYMHEAP_ASSERT_OFFSET(type, field, offset)\n\
         #else\n\
         #define SYMHEAP_ASSERT_OFFSET(type, field, offset) \\\n  \
         static_assert(__builtin_offsetof(type, field) == offset, \"layout\");\n\
         #endif\n\n\
         namespace symheap {\n",
    );
    macro_rules! enums {
        ($($name:ident),*) => { $(write_enum(&mut out, stringify!($name), $name::ALL, |v| v as u8);)* };
    }
    enums!(Status, Compare, SignalOp, Reduction);
    out += "\nnamespace detail {\n\nusing u32 = unsigned int;\nusing u64 = unsigned long long;\n\n";
    for (name, value) in CONSTANTS {
        out += &format!("constexpr u64 SYMHEAP_{name} = {value};\n");
    }
    enums!(Segment, AtomicOp, Awaited, Call, Kind, DataType, Pattern, Topic);
    write_structs(&mut out).expect("writing to a string");
    out
}

#[test]
fn abi_header_and_stamp_are_current() {
    let stamp = format!("{:#x}\n", stamp());
    for (file, wanted) in [("include/symheap/abi.cuh", header()), ("src/link/stamp.in", stamp)] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
        if std::env::var_os("SYMHEAP_REGENERATE").is_some() {
            std::fs::write(&path, &wanted).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == wanted, "run scripts/regenerate");
    }
}
