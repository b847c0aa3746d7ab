//! Keeps a PE's sockets from its forked children. A death shows as the closing of those sockets,
//! which a child that outlived the PE would put off.
//!
//! `fork` copies a process, so this table is the process's and not a PE's. It takes no lock, since
//! the child has none of the threads that might hold one.

use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Once, OnceLock};

use symheap_cuda_device::process::identity;

const PAGE: usize = 4096;
/// By descriptor, the inode of the socket that it last was, or 0. So closing needs no entry: the
/// number's next user has another inode. Relaxed: an entry guards no data.
static INODES: [OnceLock<Box<[AtomicU64]>>; 256] = [const { OnceLock::new() }; 256];

/// In children forked from now on, the descriptor is a socket that leads nowhere.
pub(crate) fn withhold(socket: impl AsFd) {
    static HANDLER: Once = Once::new();
    // SAFETY: the handler only loads atomics and makes system calls, which a forked child may.
    HANDLER.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(disown)) });
    let fd = socket.as_fd().as_raw_fd();
    if let (Some(page), Some(inode)) = (INODES.get(fd as usize / PAGE), socket_inode(fd)) {
        let page = page.get_or_init(|| (0..PAGE).map(|_| AtomicU64::new(0)).collect());
        page[fd as usize % PAGE].store(inode, Relaxed);
    }
}

fn socket_inode(fd: RawFd) -> Option<u64> {
    identity(fd).filter(|it| it.st_mode & libc::S_IFMT == libc::S_IFSOCK).map(|it| it.st_ino)
}

extern "C" fn disown() {
    let pages = INODES.iter().enumerate().filter_map(|(number, page)| Some((number, page.get()?)));
    for (number, page) in pages {
        for (fd, inode) in ((number * PAGE) as RawFd..).zip(page) {
            let inode = inode.load(Relaxed);
            if inode != 0 && socket_inode(fd) == Some(inode) {
                replace(fd);
            }
        }
    }
}

/// The number stays open, for the child's copy of its owner may yet close it.
fn replace(fd: RawFd) {
    // SAFETY: the child has one thread, so nothing uses or takes the number meanwhile. Closing
    // first leaves room for the new socket even at the limit.
    unsafe {
        libc::close(fd);
        let blank = libc::socket(libc::AF_UNIX, libc::SOCK_STREAM | libc::SOCK_CLOEXEC, 0);
        if blank != fd {
            libc::dup3(blank, fd, libc::O_CLOEXEC);
            libc::close(blank);
        }
    }
}
