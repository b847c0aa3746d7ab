//! Copies and fills, which return as early as CUDA lets its own.

use std::sync::Arc;

use parking_lot::RwLock;

use super::errors::{Code, Outcome};
use super::flow::Action;
use super::memory::MemoryType;
use super::symbols::is_a_variable;
use super::{Handle, LIBRARY, Runtime, device, require};
use crate::task::Transfer;

// cudaMemcpyKind
pub(super) const HOST_TO_DEVICE: i32 = 1;
pub(super) const DEVICE_TO_HOST: i32 = 2;
pub(super) const DEVICE_TO_DEVICE: i32 = 3;
pub(super) const DEFAULT: i32 = 4;

#[derive(Clone, Copy)]
pub struct Rows {
    start: usize,
    pitch: usize,
    width: usize,
    height: usize,
}

impl Rows {
    pub fn one(start: usize, len: usize) -> Self {
        Self { start, pitch: len, width: len, height: 1 }
    }

    fn starts(self) -> impl Iterator<Item = usize> {
        (0..self.height).map(move |row| self.start + row * self.pitch)
    }

    fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// A variable of `symheap cc --cpu` looks like pageable memory, so the program's word counts too.
    fn kind(self, runtime: &Runtime, said_device: bool) -> Outcome<MemoryType> {
        require(self.width <= self.pitch, Code::InvalidPitchValue)?;
        let len =
            (self.height - 1).checked_mul(self.pitch).and_then(|it| it.checked_add(self.width));
        let len = len.ok_or(Code::InvalidValue)?;
        match runtime.classify(self.start, len)? {
            MemoryType::Pageable if said_device => {
                require(is_a_variable(self.start..self.start + len), Code::InvalidValue)?;
                Ok(MemoryType::Device)
            }
            kind => Ok(kind),
        }
    }

    /// # Safety
    /// Both are valid, and of one shape.
    unsafe fn copy_from(self, from: Self) {
        for (to, from) in self.starts().zip(from.starts()).filter(|(to, from)| to != from) {
            // SAFETY: the caller's promise.
            unsafe { Transfer { to: to as u64, from: from as u64, len: self.width }.run() };
        }
    }
}

/// Without a `stream`, the call is one of the synchronous ones.
pub fn copy(runtime: &Runtime, to: Rows, from: Rows, kind: i32, stream: Option<Handle>) -> Outcome {
    require((0..=DEFAULT).contains(&kind), Code::InvalidMemcpyDirection)?;
    if to.is_empty() {
        return runtime.healthy();
    }
    let kinds = [to.kind(runtime, kind & 1 != 0)?, from.kind(runtime, kind & 2 != 0)?];
    let on_device = kinds == [MemoryType::Device; 2];
    let handle = stream.unwrap_or(0);

    // The program may reuse a pageable source at once, but need not wait for the stream.
    if stream.is_some() && kind != DEFAULT && kinds == [MemoryType::Device, MemoryType::Pageable] {
        let state = &mut *runtime.state.lock();
        let key = state.resolve(handle)?;
        if state.stream(key).frontier.is_none() {
            return runtime.submit(state, key, staged(to, from)?, None).map(drop);
        }
    }
    let waits = kinds.contains(&MemoryType::Pageable) || blocks(stream, on_device);
    // SAFETY: the module's contract.
    queue(runtime, handle, on_device, waits, move || unsafe { to.copy_from(from) })
}

/// A call with no stream returns early only on device memory, and not even then once a PE has a
/// device heap: that sets `CU_CTX_SYNC_MEMOPS` on a GPU.
fn blocks(stream: Option<Handle>, on_device: bool) -> bool {
    stream.is_none() && (!on_device || LIBRARY.has_device_heap())
}

/// If it `waits`, `work` never runs after the return, though a kernel's failure ends the wait.
fn queue(
    runtime: &Runtime,
    stream: Handle,
    on_device: bool,
    waits: bool,
    work: impl Fn() + Send + Sync + 'static,
) -> Outcome {
    let wanted = Arc::new(RwLock::new(true));
    let still_wanted = wanted.clone();
    let action = Action::call(on_device, move || {
        let wanted = still_wanted.read();
        if *wanted {
            work();
        }
    });
    let Some(step) = runtime.enqueue(stream, action)?.filter(|_| waits) else {
        return runtime.healthy();
    };
    runtime.wait(&[step]).inspect_err(|_| *wanted.write() = false)
}

fn staged(to: Rows, from: Rows) -> Outcome<Action> {
    let mut bytes = Vec::<u8>::new();
    bytes.try_reserve_exact(from.width * from.height).or(Err(Code::MemoryAllocation))?;
    for row in from.starts() {
        // SAFETY: the module's contract.
        bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(row as _, from.width) });
    }
    Ok(Action::call(false, move || {
        let from = Rows { start: bytes.as_ptr() as usize, pitch: from.width, ..from };
        // SAFETY: `bytes` holds the rows, and the module's contract covers `to`.
        unsafe { to.copy_from(from) }
    }))
}

fn fill(runtime: &Runtime, to: Rows, value: i32, stream: Option<Handle>) -> Outcome {
    if to.is_empty() {
        return runtime.healthy();
    }
    let waits = blocks(stream, to.kind(runtime, true)? == MemoryType::Device);
    queue(runtime, stream.unwrap_or(0), true, waits, move || {
        // SAFETY: the module's contract.
        to.starts().for_each(|row| unsafe { (row as *mut u8).write_bytes(value as u8, to.width) });
    })
}

calls! {
    fn cudaMemcpy(runtime, to: usize, from: usize, len: usize, kind: i32) {
        copy(runtime, Rows::one(to, len), Rows::one(from, len), kind, None)
    }

    fn cudaMemcpyAsync(runtime, to: usize, from: usize, len: usize, kind: i32, stream: Handle) {
        copy(runtime, Rows::one(to, len), Rows::one(from, len), kind, Some(stream))
    }

    fn cudaMemcpyPeer(runtime, to: usize, to_device: i32, from: usize, from_device: i32, len: usize) {
        device::check(to_device).and(device::check(from_device))?;
        copy(runtime, Rows::one(to, len), Rows::one(from, len), DEVICE_TO_DEVICE, Some(0))
    }

    fn cudaMemcpyPeerAsync(
        runtime, to: usize, to_device: i32, from: usize, from_device: i32,
        len: usize, stream: Handle,
    ) {
        device::check(to_device).and(device::check(from_device))?;
        copy(runtime, Rows::one(to, len), Rows::one(from, len), DEVICE_TO_DEVICE, Some(stream))
    }

    fn cudaMemset(runtime, start: usize, value: i32, len: usize) {
        fill(runtime, Rows::one(start, len), value, None)
    }

    fn cudaMemsetAsync(runtime, start: usize, value: i32, len: usize, stream: Handle) {
        fill(runtime, Rows::one(start, len), value, Some(stream))
    }

    fn cudaMemcpy2D(
        runtime, to: usize, pitch: usize, from: usize, from_pitch: usize,
        width: usize, height: usize, kind: i32,
    ) {
        let to = Rows { start: to, pitch, width, height };
        copy(runtime, to, Rows { start: from, pitch: from_pitch, ..to }, kind, None)
    }

    fn cudaMemcpy2DAsync(
        runtime, to: usize, pitch: usize, from: usize, from_pitch: usize,
        width: usize, height: usize, kind: i32, stream: Handle,
    ) {
        let to = Rows { start: to, pitch, width, height };
        copy(runtime, to, Rows { start: from, pitch: from_pitch, ..to }, kind, Some(stream))
    }

    fn cudaMemset2D(runtime, start: usize, pitch: usize, value: i32, width: usize, height: usize) {
        fill(runtime, Rows { start, pitch, width, height }, value, None)
    }

    fn cudaMemset2DAsync(
        runtime, start: usize, pitch: usize, value: i32,
        width: usize, height: usize, stream: Handle,
    ) {
        fill(runtime, Rows { start, pitch, width, height }, value, Some(stream))
    }
}
