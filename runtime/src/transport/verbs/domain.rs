//! The protection domain of a port, and the memory registered in it.

use std::ffi::c_int;
use std::io;
use std::os::fd::AsRawFd;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use memmap2::{Advice, MmapOptions, MmapRaw};
use rustix::process::{Resource, getrlimit};

use super::handle::Handle;
use super::keys::LocalSpan;
use super::port::Port;
use super::sys::{self, Library};
use crate::base::error::Cause;
use crate::transport::NicAccess;
use crate::{Error, ErrorKind, Result};

// Never IBV_ACCESS_RELAXED_ORDERING, under which a signal could land before its data.
pub(super) const LOCAL: c_int = sys::IBV_ACCESS_LOCAL_WRITE as c_int;
pub(super) const REMOTE: c_int =
    LOCAL | (sys::IBV_ACCESS_REMOTE_WRITE | sys::IBV_ACCESS_REMOTE_READ) as c_int;

/// Everything that a transport makes belongs to its domain, and keeps it alive.
pub(super) struct Domain {
    pub raw: Handle<sys::ibv_pd>,
    pub port: Port,
    /// Bytes that count against the memlock limit. Only for messages, so accesses are relaxed.
    locked: AtomicU64,
}

impl Domain {
    pub fn new(port: Port) -> Result<Arc<Self>> {
        let &Library { ibv_alloc_pd, ibv_dealloc_pd, .. } = port.context.library;
        // SAFETY: the port outlives the handle, and all that is made in the domain keeps it alive.
        let raw = unsafe { Handle::new(ibv_alloc_pd(port.context.raw.as_ptr()), ibv_dealloc_pd) };
        let raw = raw.map_err(|cause| {
            let message = format!("cannot make a protection domain on {}", port.nic);
            Error::caused(ErrorKind::Network, message, cause)
        })?;
        Ok(Arc::new(Self { raw, port, locked: AtomicU64::new(0) }))
    }

    pub fn library(&self) -> &'static Library {
        self.port.context.library
    }

    pub fn context(&self) -> *mut sys::ibv_context {
        self.port.context.raw.as_ptr()
    }

    /// `doing` continues the sentence "cannot …".
    #[cold]
    pub fn error(&self, doing: &str, cause: impl Into<Cause>) -> Error {
        Error::caused(ErrorKind::Network, format!("cannot {doing} on {}", self.port.nic), cause)
    }

    /// Blames a broken connection on this port if that is down, and else on a `silent` peer.
    /// Requests fail before a port's state changes, so this is for when the grace has passed.
    #[cold]
    pub fn explain(&self, error: Error, silent: Option<usize>) -> Error {
        let hinted = |hint| Error::new(error.kind(), format!("{error}; {hint}"));
        let attributes = self.port.context.query_port(self.port.nic.port);
        match silent {
            _ if attributes.is_ok_and(|it| it.state != sys::IBV_PORT_ACTIVE) => {
                hinted("the port is down: check its cable")
            }
            Some(peer) => hinted("can the two ports reach each other at this MTU?").losing(peer),
            None => error,
        }
    }

    /// For a queue, whose memory the driver locks too.
    #[cold]
    pub fn creation_error(&self, what: &str, cause: io::Error) -> Error {
        let cause: Cause = match getrlimit(Resource::Memlock).current {
            Some(limit) if cause.kind() == io::ErrorKind::OutOfMemory => {
                let kib = limit / 1024;
                format!("{cause}; the memlock limit (ulimit -l) of {kib} KiB may be too low").into()
            }
            _ => cause.into(),
        };
        self.error(&format!("make {what}"), cause)
    }

    #[cold]
    fn registration_error(&self, len: u64, cause: io::Error) -> Error {
        let doing = format!("register {} KiB", len.div_ceil(1024));
        // The kernel says EPERM when the limit is zero.
        if !matches!(cause.raw_os_error(), Some(libc::ENOMEM | libc::EPERM | libc::EAGAIN)) {
            return self.error(&doing, cause);
        }
        let needed = (self.locked.load(Ordering::Relaxed) + len).div_ceil(1024);
        let advice = match getrlimit(Resource::Memlock).current {
            Some(limit) => format!(
                "the memlock limit is {} KiB and this PE needs at least {needed} KiB; raise it \
                 (ulimit -l unlimited) or use a smaller heap",
                limit / 1024
            ),
            None => format!(
                "memlock is unlimited, so the machine or the NIC cannot pin the {needed} KiB that \
                 this PE needs; use a smaller heap"
            ),
        };
        let message = format!("cannot {doing} on {}: {cause}; {advice}", self.port.nic);
        Error::new(ErrorKind::OutOfMemory, message)
    }
}

/// Memory that the NIC can reach.
pub(super) struct Region {
    _raw: Handle<sys::ibv_mr>,
    pub local_key: u32,
    pub remote_key: u32,
    locked: u64,
    domain: Arc<Domain>,
}

impl Region {
    /// Opens memory to peers. A dma-buf starts at the page that `address` lies in.
    ///
    /// # Safety
    /// The memory outlives the region, and may be written at any time.
    pub unsafe fn expose(
        domain: &Arc<Domain>,
        address: u64,
        len: u64,
        access: &NicAccess,
    ) -> Result<Self> {
        let NicAccess::DmaBuf(fd) = access else {
            // SAFETY: the caller vouches for the memory.
            return unsafe { Self::by_address(domain, address, len, REMOTE) };
        };
        let cannot = |why: &str| domain.error("register a dma-buf", why);
        let too_old = || cannot("libibverbs is too old; install rdma-core 34 or later");
        let register = domain.library().ibv_reg_dmabuf_mr.ok_or_else(too_old)?;
        let (pd, skip) = (domain.raw.as_ptr(), address % rustix::param::page_size() as u64);
        // SAFETY: the caller vouches for the memory. `address` and `skip` have the same offset in
        // their pages, as the call requires.
        let raw = unsafe { register(pd, skip, len as usize, address, fd.as_raw_fd(), REMOTE) };
        // SAFETY: it has just been registered.
        unsafe { Self::adopt(domain, raw, 0) }.map_err(|cause| match cause.kind() {
            io::ErrorKind::OutOfMemory => {
                let advice = "the GPU's BAR1 aperture may be full (nvidia-smi -q -d MEMORY)";
                Error::new(
                    ErrorKind::OutOfMemory,
                    cannot(&format!("{cause}; {advice}")).to_string(),
                )
            }
            _ => {
                let advice = "it takes Linux 5.12 or later, and a NIC whose driver has dma-buf";
                cannot(&format!("{cause}; {advice}"))
            }
        })
    }

    /// # Safety
    /// As for [`Self::expose`].
    unsafe fn by_address(domain: &Arc<Domain>, at: u64, len: u64, access: c_int) -> Result<Self> {
        let (register, pd) = (domain.library().ibv_reg_mr, domain.raw.as_ptr());
        // SAFETY: the caller vouches for the memory, and the library does not dereference it.
        unsafe { Self::adopt(domain, register(pd, at as _, len as usize, access), len) }
            .map_err(|cause| domain.registration_error(len, cause))
    }

    pub fn span(&self, address: u64, len: u64, on_device: bool, orders_writes: bool) -> LocalSpan {
        let Self { local_key, remote_key, .. } = *self;
        LocalSpan { address, len, local_key, remote_key, on_device, orders_writes }
    }

    /// # Safety
    /// A call to register memory in `domain` has just returned `raw`.
    unsafe fn adopt(domain: &Arc<Domain>, raw: *mut sys::ibv_mr, locked: u64) -> io::Result<Self> {
        // SAFETY: the caller's promise. Work that names it after its end fails, and touches nothing.
        let (_raw, &sys::ibv_mr { lkey, rkey, .. }) =
            unsafe { (Handle::new(raw, domain.library().ibv_dereg_mr)?, &*raw) };
        domain.locked.fetch_add(locked, Ordering::Relaxed);
        Ok(Self { _raw, local_key: lkey, remote_key: rkey, locked, domain: domain.clone() })
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        self.domain.locked.fetch_sub(self.locked, Ordering::Relaxed);
    }
}

/// Registered memory of the transport's own.
pub(super) struct NicBuffer {
    // Before `pages`, so that the NIC lets go of them first.
    pub region: Region,
    pages: MmapRaw,
}

impl NicBuffer {
    /// Peers can address it if `access` is [`REMOTE`], and not if it is [`LOCAL`].
    pub fn new(domain: &Arc<Domain>, len: usize, access: c_int) -> Result<Self> {
        let cannot = |cause| Error::system("map a network buffer", cause);
        let pages = MmapRaw::from(MmapOptions::new().len(len).map_anon().map_err(cannot)?);
        // Before Linux 5.12, copy-on-write after a fork would part these pages from the NIC's.
        pages.advise(Advice::DontFork).map_err(cannot)?;
        // SAFETY: `pages` outlives the region, and is only reached through raw pointers.
        let region =
            unsafe { Region::by_address(domain, pages.as_ptr() as u64, len as u64, access) }?;
        Ok(Self { region, pages })
    }

    /// A range of the buffer, as work requests name it.
    #[inline]
    pub fn slice(&self, offset: usize, len: usize) -> sys::ibv_sge {
        assert!(offset + len <= self.pages.len());
        let addr = self.pages.as_mut_ptr() as u64 + offset as u64;
        sys::ibv_sge { addr, length: len as u32, lkey: self.region.local_key }
    }
}
