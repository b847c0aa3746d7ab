//! Local buffers that are registered, or that lie in device memory.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, RangeBounds};

use bytemuck::Pod;
use symheap_cuda_device::DevicePtr;

use super::slice::{LocalBuffer, resolve};
use crate::base::error::invalid;
use crate::base::op::{Local, bytes_of};
use crate::{DataPath, Destination, Pe, Result, Source};

/// Unregisters a buffer when dropped. Every transfer borrows its buffer, so none is under way then.
struct RegistrationGuard<'pe> {
    pe: &'pe Pe,
    start: u64,
}

impl<'pe> RegistrationGuard<'pe> {
    /// None for an empty buffer.
    ///
    /// # Safety
    /// The memory outlives the result.
    unsafe fn new(pe: &'pe Pe, buffer: Local, len: usize) -> Result<Option<Self>> {
        if len == 0 {
            return Ok(None);
        }
        pe.domain().health.check_process()?;
        // SAFETY: the caller's promise.
        unsafe { pe.domain().register_buffer(buffer, len as u64) }?;
        Ok(Some(Self { pe, start: pe.domain().segments.address_of_local(buffer) }))
    }
}

impl Drop for RegistrationGuard<'_> {
    fn drop(&mut self) {
        // A forked child would end its parent's registration.
        let domain = self.pe.domain();
        let _ = domain.health.check_process().and_then(|()| domain.buffers.unregister(self.start));
    }
}

/// Host memory that the NIC and the copy engines use in place, from [`Pe::register`]. It is a
/// slice, and any part of it can be a transfer's local buffer.
pub struct HostBuffer<'pe, T> {
    // This field is first, so that the registration ends before the memory is freed.
    _registered: Option<RegistrationGuard<'pe>>,
    elements: Vec<T>,
}

impl<T> HostBuffer<'_, T> {
    /// Ends the registration.
    pub fn into_vec(self) -> Vec<T> {
        self.elements
    }
}

impl<T> std::fmt::Debug for HostBuffer<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "a host buffer of {} elements", self.len())
    }
}

impl<T> Deref for HostBuffer<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.elements
    }
}

impl<T> DerefMut for HostBuffer<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.elements
    }
}

/// Device memory outside the heap, as a transfer's local buffer. From [`Pe::device_buffer`].
pub struct DeviceBuffer<'a, T> {
    pe: &'a Pe,
    local: Local,
    len: usize,
    registered: Option<RegistrationGuard<'a>>,
    /// A slice of another buffer, which cannot be registered: the registration could end during a
    /// transfer of the whole, or be leaked and outlast it.
    is_part: bool,
    elements: PhantomData<T>,
}

impl<T: Pod> DeviceBuffer<'_, T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// A part of it, which shares its registration.
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<DeviceBuffer<'_, T>> {
        let (start, end) = resolve(range, self.len)?;
        let local = self.local + bytes_of::<T>(start);
        Ok(DeviceBuffer { local, len: end - start, registered: None, is_part: true, ..*self })
    }

    /// Lets the NIC use it in place until it is dropped, if the heap's [`DataPath`] is not staged.
    /// This, and dropping it, may wait for running kernels. A [`slice`](Self::slice) is refused.
    pub fn register(mut self) -> Result<Self> {
        if self.is_part {
            let message = "a slice shares its buffer's registration: register the whole";
            return Err(invalid(message.into()));
        }
        let bytes = self.len * size_of::<T>();
        // SAFETY: `device_buffer` was promised the memory.
        self.registered = unsafe { RegistrationGuard::new(self.pe, self.local, bytes) }?;
        Ok(self)
    }
}

impl<T> std::fmt::Debug for DeviceBuffer<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let address = self.pe.domain().segments.address_of_local(self.local);
        write!(f, "a device buffer of {} elements at {address:#x}", self.len)
    }
}

impl<T: Pod> Source<T> for &DeviceBuffer<'_, T> {
    fn buffer(&self) -> LocalBuffer<'_> {
        LocalBuffer { local: self.local, len: self.len, owner: Some(self.pe) }
    }
}

impl<T: Pod> Destination<T> for &DeviceBuffer<'_, T> {
    fn buffer_mut(&mut self) -> LocalBuffer<'_> {
        Source::buffer(self)
    }
}

impl Pe {
    /// Registers host memory with the NIC and the device, so that the CPU does not copy transfers
    /// from and to it. This, and dropping the result, may wait for running kernels.
    ///
    /// ```
    /// # let pe = symheap::Pe::init()?;
    /// let array = pe.alloc::<u32>(symheap::Memory::Host, 1024)?;
    /// let mut buffer = pe.register(vec![7; 2048])?;
    /// array.put(&buffer[..1024], pe.rank())?;
    /// pe.quiet()?;
    /// array.get(&mut buffer[1024..], pe.rank())?;
    /// # Ok::<(), symheap::Error>(())
    /// ```
    pub fn register<T: Pod>(&self, mut elements: Vec<T>) -> Result<HostBuffer<'_, T>> {
        let (start, len) = (elements.as_mut_ptr().cast::<u8>(), size_of_val(&*elements));
        // SAFETY: the result owns the memory, and never moves it.
        let _registered = unsafe { RegistrationGuard::new(self, Local::Private(start), len) }?;
        Ok(HostBuffer { _registered, elements })
    }

    /// `len` elements at a device address, such as `cudaMalloc` gives. The [device](Self::device)
    /// must be open.
    ///
    /// # Safety
    /// The memory stays allocated until the result is dropped, no other `DeviceBuffer` overlaps it,
    /// and Rust holds no reference into it.
    pub unsafe fn device_buffer<T: Pod>(
        &self,
        address: u64,
        len: usize,
    ) -> Result<DeviceBuffer<'_, T>> {
        let memory = self.job.kernels.get().and(self.domain().device.get());
        let info = memory.map(|memory| memory.device.info()).ok_or_else(|| {
            invalid("a device buffer needs the device to be open: call Pe::device first".into())
        })?;
        let (bytes, segments) = (bytes_of::<T>(len), &self.domain().segments);
        let start = std::ptr::with_exposed_provenance_mut(address as usize);
        let local = match segments.locate(address) {
            Some(at) => segments.check_range(at, bytes, 1).map(|()| Local::Symmetric(at))?,
            _ if bytes == 0 || (info.host_addressable && address != 0) => Local::Private(start),
            _ if !info.identifies_pointers && address != 0 => Local::Device(DevicePtr(address)),
            _ => match self.domain().foreign(start, bytes)? {
                local @ Local::Device(_) => local,
                _ => return Err(invalid(format!("{address:#x} is not device memory"))),
            },
        };
        let (registered, elements) = (None, PhantomData);
        Ok(DeviceBuffer { pe: self, local, len, registered, is_part: false, elements })
    }

    /// How the network reaches this PE's device heap. None until the device is open, and in a job
    /// that has no network.
    pub fn data_path(&self) -> Option<DataPath> {
        self.domain().data_path(self.rank())
    }
}
