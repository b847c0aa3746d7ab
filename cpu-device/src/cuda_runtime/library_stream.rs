//! A program's `cudaStream_t`, as a [`Stream`] on which the library queues its own work.

use std::sync::Arc;

use symheap_cuda_device::{DevicePtr, Event, Kernel, LaunchConfig, Result, Stream};

use super::Handle;
use super::errors::Code;
use super::flow::Action;
use super::library::with_runtime;
use crate::task::{Transfer, write_word};

/// Work goes into a graph while the stream captures. Dropping this leaves the stream alone.
pub struct ProgramStream(pub Handle);

impl ProgramStream {
    /// If `work` stands for some `on_device`, it waits for a multiprocessor in discrete mode.
    fn call(&self, on_device: bool, work: impl Fn() + Send + Sync + 'static) -> Result<()> {
        with_runtime(|runtime| runtime.enqueue(self.0, Action::call(on_device, work)).map(drop))
    }

    /// # Safety
    /// The ranges do not overlap, and stay valid for as long as the stream or a graph has the copy.
    unsafe fn copy(&self, on_device: bool, to: u64, from: u64, len: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        self.call(on_device, move || unsafe { Transfer { to, from, len }.run() })
    }
}

impl Stream for ProgramStream {
    unsafe fn copy_to_device(&self, to: DevicePtr, from: *const u8, len: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.copy(false, to.0, from as u64, len) }
    }

    unsafe fn copy_to_host(&self, to: *mut u8, from: DevicePtr, len: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.copy(false, to as u64, from.0, len) }
    }

    unsafe fn copy_on_device(&self, to: DevicePtr, from: DevicePtr, len: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.copy(true, to.0, from.0, len) }
    }

    unsafe fn write_word(&self, word: DevicePtr, size: u8, value: u64) -> Result<()> {
        // SAFETY: the caller's promise.
        self.call(false, move || unsafe { write_word(word, size, value) })
    }

    unsafe fn launch(
        &self,
        kernel: &Arc<dyn Kernel>,
        config: LaunchConfig,
        args: &[&[u8]],
    ) -> Result<()> {
        with_runtime(|runtime| {
            let action =
                runtime.flow.launch(kernel, config, args).or(Err(Code::InvalidConfiguration))?;
            runtime.enqueue(self.0, action).map(drop)
        })
    }

    fn record(&self) -> Result<Option<Event>> {
        with_runtime(|runtime| {
            let state = &mut *runtime.state.lock();
            let key = state.resolve(self.0)?;
            let stream = state.stream(key);
            let last = stream.last.clone();
            let has_ended = move || Ok(last.as_ref().is_none_or(|step| step.ended().is_some()));
            Ok(stream.frontier.is_none().then(|| Event::new(has_ended)))
        })
    }

    fn is_idle(&self) -> Result<bool> {
        with_runtime(|runtime| {
            let steps = runtime.state.lock().outstanding(self.0)?;
            runtime.healthy().map(|()| steps.is_empty())
        })
    }
}
