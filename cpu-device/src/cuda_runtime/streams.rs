//! Streams: each is the steps that its next piece of work must follow.

use std::cell::Cell;
use std::ffi::c_void;

use symheap_cuda_device::Priority;

use super::capture::Frontier;
use super::errors::{Code, Outcome};
use super::flow::{Action, Step};
use super::{Handle, IN_HOST_FUNCTION, Out, Runtime, State, give, new_handle, require};

pub(super) const LEGACY: Handle = 1;
const PER_THREAD: Handle = 2;
const NON_BLOCKING: u32 = 1;

thread_local! {
    /// The stream that 0 stands for in the call that this thread is making.
    static DEFAULT: Cell<Handle> = const { Cell::new(LEGACY) };
}

/// Makes a call of a file that was compiled with `--default-stream per-thread`.
pub(super) fn with_own_default(call: impl FnOnce() -> Code) -> Code {
    DEFAULT.set(PER_THREAD);
    let code = call();
    DEFAULT.set(LEGACY);
    code
}

#[derive(Default)]
pub(super) struct Stream {
    /// Its latest step, which follows all the others.
    pub last: Option<Step>,
    pub frontier: Option<Frontier>,
    /// It is not ordered with the legacy default stream.
    non_blocking: bool,
    urgent: bool,
    /// It stays until its work has ended, for those who must wait for that.
    destroyed: bool,
}

impl Stream {
    pub fn priority(&self) -> Priority {
        if self.urgent { Priority::High } else { Priority::Normal }
    }

    fn pending(&self) -> Option<Step> {
        self.last.clone().filter(|step| step.ended().is_none())
    }
}

impl State {
    /// The key of the stream that the program calls `handle`.
    pub(super) fn resolve(&mut self, handle: Handle) -> Outcome<Handle> {
        thread_local!(static OWN: Handle = new_handle());
        let key = match if handle == 0 { DEFAULT.get() } else { handle } {
            LEGACY => LEGACY,
            PER_THREAD => OWN.with(|own| *own),
            _ if self.streams.get(&handle).is_some_and(|stream| !stream.destroyed) => handle,
            _ => return Err(Code::InvalidResourceHandle),
        };
        self.stream(key);
        Ok(key)
    }

    pub(super) fn stream(&mut self, key: Handle) -> &mut Stream {
        self.streams.entry(key).or_default()
    }

    fn blocking(&self) -> impl Iterator<Item = &Stream> {
        self.streams.values().filter(|stream| !stream.non_blocking)
    }

    /// The origins of the captures that the legacy stream would have to wait for.
    pub(super) fn blocking_captures(&self) -> Vec<Handle> {
        self.blocking().filter_map(|stream| Some(stream.frontier.as_ref()?.origin)).collect()
    }

    /// What new work in a stream must follow. The legacy stream and the blocking ones wait for
    /// each other.
    pub(super) fn dependencies(&mut self, key: Handle) -> Outcome<Vec<Step>> {
        if key != LEGACY {
            let stream = self.stream(key);
            let (own, blocking) = (stream.pending(), !stream.non_blocking);
            let legacy = self.stream(LEGACY).pending().filter(|_| blocking);
            return Ok(own.into_iter().chain(legacy).collect());
        }
        let dependencies = self.blocking().filter_map(Stream::pending).collect();
        let capturing = self.blocking_captures();
        let outcome = self.forbid_captures(|capture| capturing.contains(&capture.origin));
        outcome.map(|()| dependencies).map_err(|_| Code::StreamCaptureImplicit)
    }

    /// What a stream that is synchronised or queried has to finish.
    pub(super) fn outstanding(&mut self, handle: Handle) -> Outcome<Vec<Step>> {
        let key = self.resolve(handle)?;
        self.forbid_capture_of(key)?;
        let own = Vec::from_iter(self.stream(key).pending());
        if key == LEGACY { self.dependencies(key) } else { Ok(own) }
    }
}

impl Runtime {
    /// Queues `action` and returns its step, or adds it to the stream's capture.
    pub(super) fn enqueue(&self, stream: Handle, action: Action) -> Outcome<Option<Step>> {
        let state = &mut *self.state.lock();
        let key = state.resolve(stream)?;
        if state.stream(key).frontier.is_some() {
            return state.capture(key, action).map(|()| None);
        }
        self.submit(state, key, action, None).map(Some)
    }

    /// Queues `action` in a stream that is not capturing, and also after `other`.
    pub(super) fn submit(
        &self,
        state: &mut State,
        key: Handle,
        action: Action,
        other: Option<Step>,
    ) -> Outcome<Step> {
        self.healthy()?;
        let mut dependencies = state.dependencies(key)?;
        dependencies.extend(other);
        let stream = state.stream(key);
        // SAFETY: the module's contract.
        let step = unsafe { self.flow.submit(action, stream.priority(), &dependencies) };
        Ok(stream.last.insert(step).clone())
    }

    /// Waits for all the work that is queued now.
    pub(super) fn drain(&self) -> Outcome {
        let mut state = self.state.lock();
        let steps: Vec<_> = state.streams.values().filter_map(Stream::pending).collect();
        let unloaded = std::mem::take(&mut state.unloaded);
        drop(state);
        // After a failure copies may still be running, so the modules stay.
        self.wait(&steps).inspect_err(|_| std::mem::forget(unloaded))
    }
}

fn host_function(function: impl Fn() + Send + Sync + 'static) -> Action {
    Action::call(false, move || {
        IN_HOST_FUNCTION.set(true);
        function();
        IN_HOST_FUNCTION.set(false);
    })
}

fn create(runtime: &Runtime, flags: u32, priority: i32) -> Outcome<Handle> {
    require(flags <= NON_BLOCKING, Code::InvalidValue)?;
    let (handle, state) = (new_handle(), &mut *runtime.state.lock());
    let stream = state.stream(handle);
    (stream.non_blocking, stream.urgent) = (flags == NON_BLOCKING, priority < 0);
    Ok(handle)
}

calls! {
    fn cudaStreamCreate(runtime, stream: Out<'_, Handle>) {
        give(stream, || create(runtime, 0, 0))
    }

    fn cudaStreamCreateWithFlags(runtime, stream: Out<'_, Handle>, flags: u32) {
        give(stream, || create(runtime, flags, 0))
    }

    fn cudaStreamCreateWithPriority(runtime, stream: Out<'_, Handle>, flags: u32, priority: i32) {
        give(stream, || create(runtime, flags, priority))
    }

    fn cudaDeviceGetStreamPriorityRange(_, least: Out<'_, i32>, greatest: Out<'_, i32>) {
        least.map(|least| least.write(0));
        greatest.map(|greatest| greatest.write(-1));
        Ok(())
    }

    fn cudaStreamGetId(runtime, stream: Handle, id: Out<'_, u64>) {
        give(id, || Ok(runtime.state.lock().resolve(stream)? as u64))
    }

    fn cudaStreamDestroy(runtime, stream: Handle) {
        require(stream > PER_THREAD, Code::InvalidResourceHandle)?;
        let state = &mut *runtime.state.lock();
        let key = state.resolve(stream)?;
        state.stream(key).destroyed = true;
        state.abandon_capture(key);
        state.streams.retain(|_, stream| !stream.destroyed || stream.pending().is_some());
        Ok(())
    }

    fn cudaStreamGetFlags(runtime, stream: Handle, flags: Out<'_, u32>) {
        let state = &mut *runtime.state.lock();
        give(flags, || state.resolve(stream).map(|key| state.stream(key).non_blocking.into()))
    }

    fn cudaStreamGetPriority(runtime, stream: Handle, priority: Out<'_, i32>) {
        let state = &mut *runtime.state.lock();
        give(priority, || state.resolve(stream).map(|key| -i32::from(state.stream(key).urgent)))
    }

    fn cudaStreamQuery(runtime, stream: Handle) {
        let steps = runtime.state.lock().outstanding(stream)?;
        runtime.query(&steps)
    }

    fn cudaStreamSynchronize(runtime, stream: Handle) {
        let steps = runtime.state.lock().outstanding(stream)?;
        runtime.wait(&steps)
    }

    fn cudaLaunchHostFunc(
        runtime,
        stream: Handle,
        function: Option<unsafe extern "C" fn(*mut c_void)>,
        data: usize,
    ) {
        let function = function.ok_or(Code::InvalidValue)?;
        // SAFETY: the module's contract.
        runtime.enqueue(stream, host_function(move || unsafe { function(data as _) })).map(drop)
    }

    fn cudaStreamAddCallback(
        runtime,
        stream: Handle,
        callback: Option<unsafe extern "C" fn(Handle, Code, *mut c_void)>,
        data: usize,
        flags: u32,
    ) {
        let callback = callback.filter(|_| flags == 0).ok_or(Code::InvalidValue)?;
        let status = || runtime.healthy().err().unwrap_or(Code::Success);
        // SAFETY: the module's contract.
        let action = host_function(move || unsafe { callback(stream, status(), data as _) });
        let state = &mut *runtime.state.lock();
        let key = state.resolve(stream)?;
        state.forbid_capture_of(key)?;
        runtime.submit(state, key, action.despite_failure(), None).map(drop)
    }
}
