//! CUDA's events, without their timing.

use std::sync::Arc;

use cudarc::driver::sys::{CUevent, CUevent_flags, CUresult, CUstream, CUstreamCaptureMode};

use super::context::{Context, Owned};
use super::driver::{call, query};
use crate::{Event, Result};

/// The end of a stream's work so far.
///
/// # Safety
/// The stream is alive and is not capturing, and its context has been entered.
pub(super) unsafe fn record(context: &Arc<Context>, stream: CUstream) -> Result<Event> {
    let flags = CUevent_flags::CU_EVENT_DISABLE_TIMING as u32;
    // SAFETY: it writes only its result.
    let raw = unsafe { query!(cuEventCreate(_, flags)) }?;
    // SAFETY: it is destroyed only here. The driver does not wait for it.
    let event = Owned::new(context, raw, |raw| unsafe { call!(cuEventDestroy_v2(raw)) });
    // SAFETY: the caller's promise.
    unsafe { call!(cuEventRecord(raw, stream)) }?;
    Ok(Event::new(move || has_occurred(&event)))
}

fn has_occurred(event: &Owned<CUevent>) -> Result<bool> {
    let _entered = event.context.enter()?;
    // In the default mode a query would break a capture that the application has under way.
    let mut mode = CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
    // SAFETY: the event is alive, and the exchanges write only `mode`.
    let answer = unsafe {
        call!(cuThreadExchangeStreamCaptureMode(&mut mode))?;
        let answer = call!(cuEventQuery(event.raw));
        call!(cuThreadExchangeStreamCaptureMode(&mut mode))?;
        answer
    };
    match answer {
        Err(failure) if failure.is(CUresult::CUDA_ERROR_NOT_READY) => Ok(false),
        answer => Ok(answer.map(|()| true)?),
    }
}
