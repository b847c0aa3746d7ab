//! Allocations, and what kind of memory an address lies in.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use symheap_cpu_device::flow::Action;
use symheap_cuda_device::DeviceBuffer;

use super::errors::{Code, Outcome};
use super::{Handle, Out, Runtime, device, give, require};

/// `cudaMemoryType`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub(super) enum Kind {
    Pageable,
    Pinned,
    Device,
    Managed,
}

struct Allocation {
    len: usize,
    kind: Kind,
    device: i32,
    /// It is from `cudaMallocAsync`.
    stream_ordered: bool,
    /// None for the program's own memory, which it has registered.
    buffer: Option<Box<dyn DeviceBuffer>>,
}

/// By their first addresses.
#[derive(Default)]
pub(super) struct Allocations(BTreeMap<usize, Allocation>);

impl Allocations {
    /// The one that `address` lies in, and how many of its bytes are left from there.
    fn find(&self, address: usize) -> Option<(&Allocation, usize)> {
        let (start, allocation) = self.0.range(..=address).next_back()?;
        Some((allocation, allocation.len.checked_sub(address - start).filter(|left| *left > 0)?))
    }

    pub fn keep_stream_ordered(&mut self) {
        self.0.retain(|_, allocation| allocation.stream_ordered);
    }

    /// Takes out the one that the runtime made at `address`, if it is of one of the `kinds`.
    fn take(&mut self, address: usize, kinds: &[Kind]) -> Outcome<Allocation> {
        let suits = |it: &Allocation| kinds.contains(&it.kind) && it.buffer.is_some();
        require(self.0.get(&address).is_some_and(suits), Code::InvalidValue)?;
        self.0.remove(&address).ok_or(Code::InvalidValue)
    }
}

#[repr(C)]
struct PointerAttributes {
    kind: Kind,
    device: i32,
    on_device: usize,
    on_host: usize,
}

impl Runtime {
    /// The kind of memory at `address`. A range that runs out of its allocation is refused.
    pub(super) fn classify(&self, address: usize, len: usize) -> Outcome<Kind> {
        require(address != 0 && address.checked_add(len).is_some(), Code::InvalidValue)?;
        if let Some((allocation, left)) = self.allocations.lock().find(address) {
            return require(len <= left, Code::InvalidValue).map(|()| allocation.kind);
        }
        let in_heap =
            |at: usize| crate::state::try_current().is_some_and(|on| on.is_on_device(at as u64));
        if !in_heap(address) {
            return Ok(Kind::Pageable);
        }
        require(in_heap(address + len.saturating_sub(1)), Code::InvalidValue).map(|()| Kind::Device)
    }

    fn allocate(&self, len: usize, kind: Kind, stream_ordered: bool) -> Outcome<usize> {
        self.healthy()?;
        if len == 0 {
            return Ok(0);
        }
        let buffer = self.flow.device().alloc(len).or(Err(Code::MemoryAllocation))?;
        let address = buffer.ptr().0 as usize;
        let device = device::CURRENT.get();
        let allocation = Allocation { len, kind, device, stream_ordered, buffer: Some(buffer) };
        self.allocations.lock().0.insert(address, allocation);
        Ok(address)
    }

    fn allocate_now(&self, pointer: Out<'_, usize>, len: usize, kind: Kind) -> Outcome {
        self.state.lock().forbid_strict_captures()?;
        give(pointer, || self.allocate(len, kind, false))
    }

    fn free(&self, address: usize, kinds: &[Kind]) -> Outcome {
        self.state.lock().forbid_strict_captures()?;
        if address == 0 {
            return self.healthy();
        }
        let waits = !self.allocations.lock().0.get(&address).is_some_and(|it| it.stream_ordered);
        // After a failure kernels may still be running, so the memory stays.
        if waits { self.drain() } else { self.healthy() }?;
        self.allocations.lock().take(address, kinds).map(drop)
    }

    /// A graph here has no memory of its own.
    fn check_uncaptured(&self, stream: Handle) -> Outcome {
        let state = &mut *self.state.lock();
        state.resolve(stream).and_then(|key| state.forbid_capture_of(key))
    }
}

calls! {
    fn cudaMalloc(runtime, pointer: Out<'_, usize>, len: usize) {
        runtime.allocate_now(pointer, len, Kind::Device)
    }

    fn cudaMallocManaged(runtime, pointer: Out<'_, usize>, len: usize, flags: u32) {
        require(len > 0 && matches!(flags, 1 | 2), Code::InvalidValue)?;
        runtime.allocate_now(pointer, len, Kind::Managed)
    }

    fn cudaHostAlloc(runtime, pointer: Out<'_, usize>, len: usize, flags: u32) {
        require(flags < 8, Code::InvalidValue)?;
        runtime.allocate_now(pointer, len, Kind::Pinned)
    }

    fn cudaMallocAsync(runtime, pointer: Out<'_, usize>, len: usize, stream: Handle) {
        runtime.check_uncaptured(stream)?;
        give(pointer, || runtime.allocate(len, Kind::Device, true))
    }

    fn cudaFree(runtime, pointer: usize) {
        runtime.free(pointer, &[Kind::Device, Kind::Managed])
    }

    fn cudaFreeHost(runtime, pointer: usize) {
        runtime.free(pointer, &[Kind::Pinned])
    }

    fn cudaFreeAsync(runtime, pointer: usize, stream: Handle) {
        runtime.check_uncaptured(stream)?;
        if pointer == 0 {
            return Ok(());
        }
        let taken = runtime.allocations.lock().take(pointer, &[Kind::Device])?;
        // Leaked if the step never runs, since a kernel that does may still use it.
        let buffer = std::mem::ManuallyDrop::new(Mutex::new(taken.buffer));
        runtime.enqueue(stream, Action::call(false, move || drop(buffer.lock().take()))).map(drop)
    }

    fn cudaHostRegister(runtime, pointer: usize, len: usize, flags: u32) {
        let end = pointer.checked_add(len).filter(|_| pointer != 0 && len > 0 && flags < 16);
        let allocations = &mut runtime.allocations.lock().0;
        let below = allocations.range(..end.ok_or(Code::InvalidValue)?).next_back();
        let is_new = below.is_none_or(|(start, allocation)| start + allocation.len <= pointer);
        require(is_new, Code::HostMemoryAlreadyRegistered)?;
        let device = device::CURRENT.get();
        let (kind, stream_ordered) = (Kind::Pinned, false);
        allocations.insert(pointer, Allocation { len, kind, device, stream_ordered, buffer: None });
        Ok(())
    }

    fn cudaHostUnregister(runtime, pointer: usize) {
        runtime.drain()?;
        let allocations = &mut runtime.allocations.lock().0;
        let is_registered = allocations.get(&pointer).is_some_and(|it| it.buffer.is_none());
        require(is_registered, Code::HostMemoryNotRegistered)?;
        allocations.remove(&pointer);
        Ok(())
    }

    fn cudaMemGetInfo(runtime, available: Out<'_, usize>, total: Out<'_, usize>) {
        let memory = runtime.flow.device().info().memory as usize;
        let used: usize = runtime.allocations.lock().0.values().map(|it| it.len).sum();
        give(available, || Ok(memory.saturating_sub(used)))?;
        give(total, || Ok(memory))
    }

    fn cudaPointerGetAttributes(runtime, attributes: Out<'_, PointerAttributes>, pointer: usize) {
        give(attributes, || {
            let kind = runtime.classify(pointer, 1).unwrap_or(Kind::Pageable);
            let device = match runtime.allocations.lock().find(pointer) {
                Some((allocation, _)) => allocation.device,
                None if kind == Kind::Device => device::CURRENT.get(),
                // cudaInvalidDeviceId
                None => -2,
            };
            let unless = |other| if kind == other { 0 } else { pointer };
            let (on_device, on_host) = (unless(Kind::Pageable), unless(Kind::Device));
            Ok(PointerAttributes { kind, device, on_device, on_host })
        })
    }
}
