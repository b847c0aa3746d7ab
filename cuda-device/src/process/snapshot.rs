//! A private copy of a shared mapping. Reading a hole of a memory file would allocate it, so only
//! the pages that hold something are read, and a huge untouched heap costs nothing.

use std::ffi::c_void;
use std::io;
use std::ops::Range;
use std::os::fd::BorrowedFd;

use rustix::fs::{SeekFrom, seek};
use rustix::mm::{Advice, MapFlags, ProtFlags, madvise, mmap_anonymous, munmap};
use rustix::param::page_size;

pub(super) const PRIVATE: MapFlags = MapFlags::PRIVATE.union(MapFlags::NORESERVE);

pub(super) struct Snapshot {
    copy: *mut c_void,
    len: usize,
}

impl Snapshot {
    /// # Safety
    /// `pages` map a memory file from its start, which is `file` if that is given.
    pub unsafe fn take(pages: &Range<usize>, file: Option<BorrowedFd<'_>>) -> io::Result<Self> {
        let runs = file.map_or_else(|| resident(pages), |file| written(file, pages.len()))?;
        let (len, access) = (pages.len(), ProtFlags::READ | ProtFlags::WRITE);
        // SAFETY: the kernel chooses addresses that nothing uses, and the runs lie in both mappings.
        unsafe {
            let copy = mmap_anonymous(std::ptr::null_mut(), len, access, PRIVATE)?;
            // Huge pages would make a sparse heap's copy 512 times its size.
            let _ = madvise(copy, len, Advice::LinuxNoHugepage);
            for offset in runs.into_iter().flat_map(|run| run.step_by(8)) {
                // A word that a peer writes meanwhile is copied old or new. `memcpy` could tear
                // it, and a sanitizer would object there to the red zones between globals.
                let word = ((pages.start + offset) as *const u64).read_volatile();
                // Pages that a NIC has made resident, but that hold only zeros, stay free.
                if word != 0 {
                    copy.byte_add(offset).cast::<u64>().write(word);
                }
            }
            Ok(Self { copy, len })
        }
    }

    /// Moves the copy to `start`, and says whether that worked.
    ///
    /// # Safety
    /// The copy was taken from there, and no other thread runs.
    pub unsafe fn install(self, start: usize) -> bool {
        let Self { copy, len } = *std::mem::ManuallyDrop::new(self);
        let flags = libc::MREMAP_MAYMOVE | libc::MREMAP_FIXED;
        // SAFETY: the caller's promise.
        unsafe { libc::syscall(libc::SYS_mremap, copy, len, len, flags, start) != -1 }
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        // SAFETY: the mapping is the one that `take` made.
        let _ = unsafe { munmap(self.copy, self.len) };
    }
}

/// The offsets at which a file has data.
fn written(file: BorrowedFd<'_>, len: usize) -> io::Result<Vec<Range<usize>>> {
    let (mut runs, mut at) = (Vec::new(), 0);
    while at < len as u64 {
        let first = match seek(file, SeekFrom::Data(at)) {
            Err(rustix::io::Errno::NXIO) => break,
            found => found?,
        };
        at = seek(file, SeekFrom::Hole(first))?;
        runs.push(first as usize..len.min(at as usize));
    }
    Ok(runs)
}

/// The same for a mapping whose file is closed, at a small cost for each page of it.
fn resident(pages: &Range<usize>) -> io::Result<Vec<Range<usize>>> {
    let page = page_size();
    // A page in swap looks like a hole. Asking twice covers one that moves meanwhile.
    let was_swapped = is_partly_swapped(pages);
    let mut flags = vec![0u8; pages.len().div_ceil(page)];
    // SAFETY: it writes one byte for each page.
    if unsafe { libc::mincore(pages.start as *mut c_void, pages.len(), flags.as_mut_ptr()) } != 0 {
        return Err(io::Error::last_os_error());
    }
    if was_swapped || is_partly_swapped(pages) {
        flags.fill(1);
    }
    let present = flags.into_iter().enumerate().filter(|(_, flag)| flag & 1 != 0);
    Ok(present.map(|(index, _)| index * page..(index + 1) * page).collect())
}

fn is_partly_swapped(pages: &Range<usize>) -> bool {
    let memory = rustix::system::sysinfo();
    memory.freeswap != memory.totalswap
        && std::fs::read("/proc/self/smaps")
            .map_or(true, |smaps| shows_swap(&String::from_utf8_lossy(&smaps), pages))
}

/// Whether `smaps`, as proc(5) describes it, counts any swap in mappings that start in `pages`.
fn shows_swap(smaps: &str, pages: &Range<usize>) -> bool {
    let mut inside = false;
    smaps.lines().any(|line| {
        let start = line.split_once('-').and_then(|(hex, _)| usize::from_str_radix(hex, 16).ok());
        inside = start.map_or(inside, |start| pages.contains(&start));
        inside && line.strip_prefix("Swap:").is_some_and(|amount| amount.trim() != "0 kB")
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn swap_counts_only_in_the_mapping_that_is_asked_about() {
        let smaps = "1000-2000 rw-s 0 00:01 7 /memfd:a-b\nSwap:   0 kB\nSwapPss: 0 kB\n\
                     2000-4000 rw-s 0 00:01 8 /memfd:c\nRss: 4 kB\nSwap:   4 kB\n";
        assert!(!super::shows_swap(smaps, &(0x1000..0x2000)));
        assert!(super::shows_swap(smaps, &(0x2000..0x4000)));
    }
}
