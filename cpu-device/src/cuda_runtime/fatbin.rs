//! Finds the PTX in the fat binaries that nvcc puts in a program.
//!
//! A fat binary is a header and a row of entries, each the code of one translation unit for one
//! architecture. NVIDIA publishes only the wrapper (`fatbinary_section.h`); the other layouts are
//! those that nvcc 13 writes.

use std::io::Read;

const WRAPPER_MAGIC: u32 = 0x4662_43b1;
/// The wrapper of `-rdc` units that nvlink has joined.
const WRAPPER_LINKED: u32 = 2;
const MAGIC: u32 = 0xba55_ed50;

const KIND_PTX: u16 = 1;
const FLAG_LZ4: u64 = 0x2000;
const FLAG_ZSTD: u64 = 0x8000;
/// The `a` and `f` of `compute_90a` and `compute_100f`.
const FLAGS_SPECIFIC: u64 = 0x30_0000;

/// The compute capability that the CPU device reports, times ten.
pub(super) const ARCHITECTURE: u32 = 90;

/// `__fatBinC_Wrapper_t`.
#[repr(C)]
pub(super) struct Wrapper {
    magic: u32,
    version: u32,
    data: *const Header,
    /// If linked, the fat binary of each unit, and then null.
    units: *const *const Header,
}

#[repr(C)]
struct Header {
    magic: u32,
    version: u16,
    header_len: u16,
    len: u64,
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Entry {
    kind: u16,
    version: u16,
    header_len: u32,
    /// With the padding.
    len: u64,
    compressed_len: u32,
    _options_and_isa: [u32; 2],
    architecture: u32,
    _name: [u32; 2],
    flags: u64,
    _reserved: u64,
    plain_len: u64,
}

/// One translation unit's PTX.
pub(super) struct Ptx {
    pub text: String,
    pub architecture: u32,
}

pub(super) enum Obstacle {
    /// With the architecture of the machine code or LTO IR that is there.
    NoPtx(Option<u32>),
    Malformed(String),
}

fn malformed(why: impl ToString) -> Obstacle {
    Obstacle::Malformed(why.to_string())
}

/// The units to link, one unless the program was built with `-rdc`.
///
/// # Safety
/// nvcc made the wrapper, in an object that is still loaded.
pub(super) unsafe fn units(wrapper: &Wrapper) -> Result<Vec<Ptx>, Obstacle> {
    if wrapper.magic != WRAPPER_MAGIC {
        return Err(malformed("its wrapper has an unknown format"));
    }
    // SAFETY: the caller's promise; each header gives the length of what follows it.
    unsafe {
        let ptx = |header: *const Header| {
            let Header { magic: MAGIC, header_len, len, .. } = *header else {
                return Err(malformed("it has an unknown format"));
            };
            let entries = header.cast::<u8>().add(header_len.into());
            best_ptx(std::slice::from_raw_parts(entries, len as usize))
        };
        match ptx(wrapper.data) {
            // nvlink writes machine code alone, so the PTX stays with the units.
            Err(Obstacle::NoPtx(_)) if wrapper.version == WRAPPER_LINKED => {
                let units = (0..).map(|index| *wrapper.units.add(index));
                units.take_while(|unit| !unit.is_null()).map(ptx).collect()
            }
            whole => whole.map(|ptx| vec![ptx]),
        }
    }
}

fn best_ptx(mut bytes: &[u8]) -> Result<Ptx, Obstacle> {
    let mut entries = Vec::new();
    while bytes.len() >= size_of::<Entry>() {
        // SAFETY: the bytes are there, and any are a valid entry.
        let entry = unsafe { bytes.as_ptr().cast::<Entry>().read_unaligned() };
        let body = bytes.get(size_of::<Entry>().max(entry.header_len as usize)..);
        let parts = body.and_then(|body| body.split_at_checked(entry.len as usize));
        let (payload, rest) = parts.ok_or_else(|| malformed("an entry runs past its end"))?;
        entries.push((entry, payload));
        bytes = rest;
    }
    // The newest that a GPU of this capability would take, or else the oldest of the others.
    let distance = |Entry { architecture, flags, .. }: Entry| {
        let is_specific = flags & FLAGS_SPECIFIC != 0;
        (architecture > ARCHITECTURE, architecture.abs_diff(ARCHITECTURE), is_specific)
    };
    let candidates = entries.iter().filter(|(entry, _)| entry.kind == KIND_PTX);
    let Some(&(entry, payload)) = candidates.min_by_key(|(entry, _)| distance(*entry)) else {
        return Err(Obstacle::NoPtx(entries.first().map(|(entry, _)| entry.architecture)));
    };
    let mut text = String::from_utf8_lossy(&decompress(entry, payload)?).into_owned();
    text.truncate(text.find('\0').unwrap_or(text.len()));
    Ok(Ptx { text, architecture: entry.architecture })
}

fn decompress(entry: Entry, payload: &[u8]) -> Result<Vec<u8>, Obstacle> {
    let compressed = &payload[..payload.len().min(entry.compressed_len as usize)];
    if entry.flags & FLAG_LZ4 != 0 {
        lz4_flex::block::decompress(compressed, entry.plain_len as usize).map_err(malformed)
    } else if entry.flags & FLAG_ZSTD != 0 {
        let mut decoder = ruzstd::decoding::StreamingDecoder::new(compressed).map_err(malformed)?;
        let mut plain = Vec::new();
        decoder.read_to_end(&mut plain).map_err(malformed)?;
        Ok(plain)
    } else {
        Ok(payload.to_vec())
    }
}
