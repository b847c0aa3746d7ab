//! CUDA's events, without their timing.

use std::sync::Arc;

use cudarc::driver::sys::{CUevent, CUevent_flags, CUresult, CUstream, CUstreamCaptureMode};

use super::context::Context;
use super::driver::{call, query};
use crate::{Event, Result};

struct CudaEvent {
    context: Arc<Context>,
    raw: CUevent,
}

// SAFETY: the driver's handles are valid on every thread, and its calls are thread-safe.
unsafe impl Send for CudaEvent {}
// SAFETY: as above.
unsafe impl Sync for CudaEvent {}

/// The end of a stream's work so far.
///
/// # Safety
/// The stream is alive and is not capturing, and its context has been entered.
pub(super) unsafe fn record(context: &Arc<Context>, stream: CUstream) -> Result<Event> {
    let flags = CUevent_flags::CU_EVENT_DISABLE_TIMING as u32;
    // SAFETY: it writes only its result.
    let raw = unsafe { query!(cuEventCreate(_, flags)) }?;
    let event = CudaEvent { context: context.clone(), raw };
    // SAFETY: the caller's promise.
    unsafe { call!(cuEventRecord(raw, stream)) }?;
    Ok(Event::new(move || event.has_occurred()))
}

impl CudaEvent {
    fn has_occurred(&self) -> Result<bool> {
        let _entered = self.context.enter()?;
        // In the default mode a query would break a capture that the application has under way.
        let mut mode = CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED;
        // SAFETY: the event is alive, and the exchanges write only `mode`.
        let answer = unsafe {
            call!(cuThreadExchangeStreamCaptureMode(&mut mode))?;
            let answer = call!(cuEventQuery(self.raw));
            call!(cuThreadExchangeStreamCaptureMode(&mut mode))?;
            answer
        };
        match answer {
            Err(failure) if failure.is(CUresult::CUDA_ERROR_NOT_READY) => Ok(false),
            answer => Ok(answer.map(|()| true)?),
        }
    }
}

impl Drop for CudaEvent {
    fn drop(&mut self) {
        // SAFETY: created in `record`, and destroyed only here. The driver does not wait for it.
        self.context.clean_up(|| unsafe { call!(cuEventDestroy_v2(self.raw)) });
    }
}
