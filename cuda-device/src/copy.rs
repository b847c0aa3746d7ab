//! The host's copy to and from memory that others use at the same time.
//!
//! A racing `memcpy` is undefined in Rust, and the C library's may tear a word: it cuts by length and
//! not by address, and moves long ranges as strings of bytes. Here every access is assembly, and no
//! two accesses share an aligned word. The processor is relied on to split an access only at an aligned
//! boundary of 8 bytes or more.

use std::arch::asm;

#[cfg(not(all(any(target_arch = "x86_64", target_arch = "aarch64"), target_endian = "little")))]
compile_error!("symheap supports little-endian x86_64 and aarch64");

/// The longest element that no transfer tears.
const WORD: usize = 8;

/// The side of a copy whose aligned elements move whole. If the other is aligned alike, so do its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Whole {
    /// The destination's, as for a put.
    To,
    /// The source's, as for a get.
    From,
}

impl Whole {
    /// Picks that side.
    #[inline(always)]
    pub fn of<T>(self, to: T, from: T) -> T {
        if self == Self::To { to } else { from }
    }
}

/// A function of AddressSanitizer's that takes a range, if the program has it. Only a query's result means anything.
macro_rules! sanitizer_hook {
    ($name:literal) => {{
        let function: *const ();
        #[cfg(target_arch = "x86_64")]
        asm!(concat!(".weak ", $name, "; mov {0}, [rip + ", $name, "@GOTPCREL]"),
            out(reg) function, options(pure, nomem, nostack, preserves_flags));
        #[cfg(target_arch = "aarch64")]
        asm!(concat!(".weak ", $name, "; adrp {0}, :got:", $name, "; ldr {0}, [{0}, :got_lo12:", $name, "]"),
            out(reg) function, options(pure, nomem, nostack, preserves_flags));
        std::mem::transmute::<*const (), Option<extern "C" fn(*const u8, usize) -> usize>>(function)
    }};
}

/// The length of the next piece of a transfer that has `left` bytes to go from the address or offset
/// `start`: at most `most`, and unless it is the last, ending on a word's boundary. So it is zero if
/// `most` does not reach one.
#[inline(always)]
pub fn piece_len(start: u64, left: u64, most: u64) -> u64 {
    if left <= most { left } else { most.saturating_sub(start.wrapping_add(most) % WORD as u64) }
}

/// The start and length of each such piece of a transfer. `most` is at least a word.
pub fn pieces(start: u64, len: usize, most: usize) -> impl Iterator<Item = (usize, usize)> {
    let at = move |done: usize| {
        let part = piece_len(start + done as u64, (len - done) as u64, most as u64);
        (done < len).then_some((done, part as usize))
    };
    std::iter::successors(at(0), move |(done, part)| at(done + part))
}

/// Moves `BYTES` with one load and one store, or 32 with two of each.
#[inline(always)]
unsafe fn step<const BYTES: usize>(to: *mut u8, from: *const u8) {
    #[cfg(test)]
    tests::note_step(to, from, BYTES);
    macro_rules! steps {
        ($($bytes:pat => $x86:literal, $arm:literal;)*) => {
            match BYTES {
                $($bytes => {
                    #[cfg(target_arch = "x86_64")]
                    asm!($x86, to = in(reg) to, from = in(reg) from,
                        out("rax") _, out("xmm0") _, out("xmm1") _, options(nostack, preserves_flags));
                    #[cfg(target_arch = "aarch64")]
                    asm!($arm, to = in(reg) to, from = in(reg) from,
                        out("v0") _, out("v1") _, options(nostack, preserves_flags));
                })*
            }
        };
    }
    // SAFETY: the caller of `copy` vouches for the bytes.
    unsafe {
        steps! {
            1 => "movzx eax, byte ptr [{from}]; mov [{to}], al", "ldr b0, [{from}]; str b0, [{to}]";
            2 => "movzx eax, word ptr [{from}]; mov [{to}], ax", "ldr h0, [{from}]; str h0, [{to}]";
            4 => "mov eax, [{from}]; mov [{to}], eax", "ldr s0, [{from}]; str s0, [{to}]";
            8 => "mov rax, [{from}]; mov [{to}], rax", "ldr d0, [{from}]; str d0, [{to}]";
            16 => "movups xmm0, [{from}]; movups [{to}], xmm0", "ldr q0, [{from}]; str q0, [{to}]";
            _ => "movups xmm0, [{from}]; movups xmm1, [{from} + 16]; movups [{to}], xmm0; movups [{to} + 16], xmm1",
                "ldp q0, q1, [{from}]; stp q0, q1, [{to}]";
        }
    }
}

/// Copies `len` bytes, touching each once. The ranges may overlap.
///
/// # Safety
/// `from` may be read, and `to` written, for `len` bytes.
#[inline(never)]
pub unsafe fn copy(to: *mut u8, from: *const u8, len: usize, whole: Whole) {
    let start = whole.of(to.addr(), from.addr());
    // SAFETY: the caller's promise.
    unsafe {
        match sanitizer_hook!("__asan_loadN") {
            None => copy_from_phase(to, from, len, start),
            Some(_) => copy_sanitized(to, from, len, start),
        }
    }
}

/// As [`copy`], but keeps the aligned elements of both sides whole. The ranges do not overlap.
///
/// # Safety
/// As for `copy`.
pub unsafe fn copy_whole_on_both_sides(to: *mut u8, from: *const u8, len: usize) {
    const PIECE: usize = 4096;
    // SAFETY: the caller's promise; the buffer holds one piece, and less than a word of the last.
    unsafe {
        if to.addr() % WORD == from.addr() % WORD {
            return copy(to, from, len, Whole::To);
        }
        let (mut buffer, mut written) = ([0u8; PIECE + WORD], 0);
        for (read, part) in pieces(from.addr() as u64, len, PIECE) {
            copy(buffer.as_mut_ptr().add(read - written), from.add(read), part, Whole::From);
            let (to, held) = (to.add(written), read + part - written);
            let ready = piece_len(to.addr() as u64, (len - written) as u64, held as u64) as usize;
            copy(to, buffer.as_ptr(), ready, Whole::To);
            buffer.copy_within(ready..held, 0);
            written += ready;
        }
    }
}

/// Shows the ranges to the program's AddressSanitizer, which cannot see into assembly.
#[cold]
#[inline(never)]
unsafe fn copy_sanitized(to: *mut u8, from: *const u8, len: usize, start: usize) {
    // SAFETY: the caller of `copy` vouches for the bytes.
    unsafe {
        let sides = [
            (from, sanitizer_hook!("__asan_loadN")),
            (to.cast_const(), sanitizer_hook!("__asan_storeN")),
        ];
        for (range, access) in sides {
            // The sanitizer names the kind of fault by the first byte that it is shown.
            if let Some((first_bad, access)) =
                sanitizer_hook!("__asan_region_is_poisoned").zip(access)
                && let bad @ 1.. = first_bad(range, len)
            {
                access(range.with_addr(bad), 1);
            }
        }
        copy_from_phase(to, from, len, start);
    }
}

/// `start` is the address of the side to keep whole.
#[inline(always)]
unsafe fn copy_from_phase(mut to: *mut u8, mut from: *const u8, mut len: usize, start: usize) {
    macro_rules! advance {
        ($bytes:literal if $wanted:expr) => {
            if $wanted {
                step::<$bytes>(to, from);
                (to, from, len) =
                    (to.wrapping_add($bytes), from.wrapping_add($bytes), len - $bytes);
            }
        };
    }
    // SAFETY: the caller's promise; no step is longer than what is left.
    unsafe {
        if to.addr().wrapping_sub(from.addr()) < len {
            return copy_backwards(to, from, len, start);
        }
        // The commonest short puts.
        if start.is_multiple_of(WORD) && matches!(len, 16 | 32 | 64) {
            advance!(32 if len == 64);
            return if len == 16 { step::<16>(to, from) } else { step::<32>(to, from) };
        }
        let lead = start.wrapping_neg() % WORD;
        if lead != 0 {
            advance!(1 if lead & 1 != 0 && len >= 1);
            advance!(2 if lead & 2 != 0 && len >= 2);
            advance!(4 if lead & 4 != 0 && len >= 4);
        }
        #[cfg(target_arch = "x86_64")]
        if len >= wide::LEAST && is_x86_feature_detected!("avx") {
            advance!(8 if to.addr() & 8 != 0);
            advance!(16 if to.addr() & 16 != 0);
            advance!(32 if to.addr() & 32 != 0);
            let done = wide::copy(to, from, len);
            (to, from, len) = (to.wrapping_add(done), from.wrapping_add(done), len - done);
        }
        while len >= 32 {
            advance!(32 if true);
        }
        advance!(16 if len >= 16);
        advance!(8 if len >= 8);
        if len != 0 {
            advance!(4 if len >= 4);
            advance!(2 if len >= 2);
            if len != 0 {
                step::<1>(to, from);
            }
        }
    }
}

/// For a destination that starts inside the source. `start` is that of the side to keep whole.
#[cold]
unsafe fn copy_backwards(to: *mut u8, from: *const u8, mut len: usize, start: usize) {
    while len != 0 {
        let bytes = 1 << (start + len).trailing_zeros().min(len.ilog2()).min(5);
        len -= bytes;
        let (to, from) = (to.wrapping_add(len), from.wrapping_add(len));
        // SAFETY: the caller of `copy` vouches for the bytes.
        unsafe {
            match bytes {
                1 => step::<1>(to, from),
                2 => step::<2>(to, from),
                4 => step::<4>(to, from),
                8 => step::<8>(to, from),
                16 => step::<16>(to, from),
                _ => step::<32>(to, from),
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod wide {
    use std::arch::asm;

    pub const LEAST: usize = 256;
    /// A longer copy would only empty the caches, so its stores bypass them.
    const LONGEST_CACHED: usize = 16 << 20;

    /// Copies whole rows of 128 bytes, and returns how many bytes that was.
    ///
    /// # Safety
    /// The processor has AVX, and both ranges have `len` bytes, at least 128.
    #[inline(always)]
    pub unsafe fn copy(to: *mut u8, from: *const u8, len: usize) -> usize {
        let len = len & !127;
        #[cfg(test)]
        (0..len)
            .step_by(32)
            .for_each(|at| super::tests::note_step(to.wrapping_add(at), from.wrapping_add(at), 32));
        macro_rules! rows {
            ($store:literal, $last:literal) => {
                asm!(
                    ".p2align 4",
                    "2:",
                    "vmovups ymm0, [rsi]; vmovups ymm1, [rsi + 32]",
                    "vmovups ymm2, [rsi + 64]; vmovups ymm3, [rsi + 96]",
                    concat!($store, " [rdi], ymm0; ", $store, " [rdi + 32], ymm1"),
                    concat!($store, " [rdi + 64], ymm2; ", $store, " [rdi + 96], ymm3"),
                    "sub rsi, -128; sub rdi, -128; cmp rdi, rdx; jne 2b",
                    "vzeroupper",
                    $last,
                    in("rdi") to, in("rsi") from, in("rdx") to.wrapping_add(len),
                    clobber_abi("C"), options(nostack),
                )
            };
        }
        // SAFETY: the caller's promise. The fence gives bypassing stores the order of ordinary ones.
        unsafe {
            if len > LONGEST_CACHED && to.addr().is_multiple_of(64) {
                rows!("vmovntps", "sfence");
            } else {
                rows!("vmovups", "");
            }
        }
        len
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    thread_local! {
        /// The destination, source and length of each step, while they are wanted.
        static STEPS: RefCell<Option<Vec<(usize, usize, usize)>>> = const { RefCell::new(None) };
    }

    pub fn note_step(to: *mut u8, from: *const u8, len: usize) {
        STEPS.with_borrow_mut(|steps| {
            steps.iter_mut().for_each(|it| it.push((to.addr(), from.addr(), len)))
        });
    }

    #[test]
    fn no_two_steps_share_an_aligned_element() {
        let mut bytes = vec![0u8; 2000];
        let base = bytes.as_mut_ptr();
        let starts = (0..16).chain(1000..1016).flat_map(|to| (0..9).map(move |from| (to, from)));
        for ((to, from), len) in
            starts.flat_map(|it| (0..70).chain([301, 512]).map(move |len| (it, len)))
        {
            for whole in [Some(Whole::To), Some(Whole::From), None] {
                let (to, from) = (base.wrapping_add(to), base.wrapping_add(from));
                STEPS.set(Some(Vec::new()));
                // SAFETY: both ranges lie in the vector, and are apart where they must be.
                unsafe {
                    match whole {
                        Some(whole) => copy(to, from, len, whole),
                        None if to.addr() < from.addr() + len => continue,
                        None => copy_whole_on_both_sides(to, from, len),
                    }
                }
                let steps = STEPS.take().unwrap();
                for side in whole.map_or(vec![Whole::To, Whole::From], |side| vec![side]) {
                    let range = side.of(to, from).addr()..side.of(to, from).addr() + len;
                    let steps = steps.iter().map(|&(to, from, len)| (side.of(to, from), len));
                    let steps: Vec<_> = steps.filter(|(start, _)| range.contains(start)).collect();
                    assert_eq!(steps.iter().map(|(_, len)| len).sum::<usize>(), len);
                    for (cut, size) in
                        steps.iter().flat_map(|step| [2, 4, 8].map(|size| (step.0, size)))
                    {
                        let element = cut / size * size;
                        let is_inside = range.start <= element && element + size <= range.end;
                        assert!(cut == element || !is_inside, "{range:x?} was cut at {cut:x}");
                    }
                }
            }
        }
    }

    #[test]
    fn any_copy_gives_what_memmove_does() {
        let bytes: Vec<u8> = (0..20_000u32).map(|index| (index % 251) as u8).collect();
        let near = (0..40).flat_map(|to| [0, 3, 8, 13, 39].map(|from| (to, from)));
        let far = (0..9).flat_map(|to| (0..9).map(move |from| (10_000 + 9 * to, from)));
        for (to, from) in near.chain(far) {
            for len in (0..70).chain([255, 256, 263, 300, 511, 1024, 4095, 4097, 8200]) {
                let mut due = bytes.clone();
                due.copy_within(from..from + len, to);
                for whole in [Some(Whole::To), Some(Whole::From), None] {
                    let mut copied = bytes.clone();
                    let start = copied.as_mut_ptr();
                    // SAFETY: both ranges lie in the vector, and are apart where they must be.
                    unsafe {
                        match whole {
                            Some(whole) => copy(start.add(to), start.add(from), len, whole),
                            None if to.abs_diff(from) < len => continue,
                            None => copy_whole_on_both_sides(start.add(to), start.add(from), len),
                        }
                    }
                    assert!(copied == due, "{len} bytes from {from} to {to}, {whole:?}");
                }
            }
        }
    }

    #[test]
    fn a_copy_that_bypasses_the_caches_is_complete() {
        let from = Vec::from_iter(0..251u8).repeat(70_000);
        let mut to = vec![0; from.len()];
        // SAFETY: both vectors have the bytes.
        unsafe { copy(to.as_mut_ptr().add(3), from.as_ptr().add(3), from.len() - 3, Whole::To) };
        assert!(to[3..] == from[3..] && to[..3] == [0; 3]);
    }

    #[test]
    fn pieces_cover_a_transfer_and_meet_on_word_boundaries() {
        for (start, len) in (0..9).flat_map(|start| (0..80).map(move |len| (start, len))) {
            let mut end = 0;
            for (done, part) in pieces(start, len, 20) {
                assert!(done == end && (1..=20).contains(&part));
                assert!(done == 0 || (start as usize + done).is_multiple_of(WORD));
                end += part;
            }
            assert_eq!(end, len);
        }
    }
}
