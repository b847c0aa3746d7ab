//! Events: each is the step, or the point in a capture, at which it was last recorded.

use super::capture::Frontier;
use super::errors::{Code, Outcome};
use super::flow::{Action, Step};
use super::{Handle, Out, Runtime, State, give, new_handle, require};

const BLOCKING_SYNC: u32 = 1;
const DISABLE_TIMING: u32 = 2;

pub(super) struct Event {
    timed: bool,
    record: Recorded,
}

#[derive(Clone)]
enum Recorded {
    Queued(Option<Step>),
    Captured(Frontier),
}

impl State {
    fn event(&mut self, handle: Handle) -> Outcome<&mut Event> {
        self.events.get_mut(&handle).ok_or(Code::InvalidResourceHandle)
    }

    /// None if it has never been recorded.
    fn recorded_step(&mut self, event: Handle) -> Outcome<Option<Step>> {
        match self.event(event)?.record.clone() {
            Recorded::Queued(step) => Ok(step),
            Recorded::Captured(frontier) => {
                let _ = self.forbid_captures(|capture| capture.has(&frontier));
                Err(Code::CapturedEvent)
            }
        }
    }
}

fn create(runtime: &Runtime, flags: u32) -> Outcome<Handle> {
    require(flags <= BLOCKING_SYNC | DISABLE_TIMING, Code::InvalidValue)?;
    runtime.healthy()?;
    let event = Event { timed: flags & DISABLE_TIMING == 0, record: Recorded::Queued(None) };
    let handle = new_handle();
    runtime.state.lock().events.insert(handle, event);
    Ok(handle)
}

fn record(runtime: &Runtime, event: Handle, stream: Handle) -> Outcome {
    let state = &mut *runtime.state.lock();
    state.event(event)?;
    let key = state.resolve(stream)?;
    state.event(event)?.record = match state.stream(key).frontier.clone() {
        Some(frontier) => Recorded::Captured(frontier),
        None => Recorded::Queued(Some(runtime.submit(state, key, Action::default(), None)?)),
    };
    Ok(())
}

calls! {
    fn cudaEventCreate(runtime, event: Out<'_, Handle>) {
        give(event, || create(runtime, 0))
    }

    fn cudaEventCreateWithFlags(runtime, event: Out<'_, Handle>, flags: u32) {
        give(event, || create(runtime, flags))
    }

    fn cudaEventDestroy(runtime, event: Handle) {
        runtime.state.lock().events.remove(&event).map(drop).ok_or(Code::InvalidResourceHandle)
    }

    fn cudaEventRecord(runtime, event: Handle, stream: Handle) {
        record(runtime, event, stream)
    }

    fn cudaEventRecordWithFlags(runtime, event: Handle, stream: Handle, flags: u32) {
        require(flags == 0, Code::InvalidValue)?;
        record(runtime, event, stream)
    }

    fn cudaStreamWaitEvent(runtime, stream: Handle, event: Handle, flags: u32) {
        require(flags == 0, Code::InvalidValue)?;
        let state = &mut *runtime.state.lock();
        let key = state.resolve(stream)?;
        match state.event(event)?.record.clone() {
            Recorded::Captured(frontier) => state.join_capture(key, frontier),
            Recorded::Queued(None) => Ok(()),
            Recorded::Queued(step) => {
                state.forbid_capture_of(key).map_err(|_| Code::StreamCaptureIsolation)?;
                runtime.submit(state, key, Action::default(), step).map(drop)
            }
        }
    }

    fn cudaEventQuery(runtime, event: Handle) {
        let step = runtime.state.lock().recorded_step(event)?;
        runtime.query(step.as_slice())
    }

    fn cudaEventSynchronize(runtime, event: Handle) {
        let step = runtime.state.lock().recorded_step(event)?;
        runtime.wait(step.as_slice())
    }

    fn cudaEventElapsedTime(runtime, milliseconds: Out<'_, f32>, start: Handle, end: Handle) {
        let state = &mut *runtime.state.lock();
        let mut step = |event| {
            require(state.event(event)?.timed, Code::InvalidResourceHandle)?;
            state.recorded_step(event)?.ok_or(Code::InvalidResourceHandle)
        };
        give(milliseconds, || {
            let steps = [step(start)?, step(end)?];
            runtime.query(&steps)?;
            let (start, end) = steps[0].ended().zip(steps[1].ended()).ok_or(Code::NotReady)?;
            // Each difference stops at zero.
            Ok(((end - start).as_secs_f32() - (start - end).as_secs_f32()) * 1e3)
        })
    }
}
