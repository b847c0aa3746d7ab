//! The program's streams, as the library's own calls use them.

use std::sync::Arc;

use symheap::Result;
use symheap::internal::invalid;
use symheap_cuda_device::{Event, Kernel, LaunchConfig};

use super::errors::{Code, Outcome};
use super::{Handle, RUNTIME, Runtime};

fn with_runtime<T>(work: impl FnOnce(&Runtime) -> Outcome<T>) -> Result<T> {
    Runtime::usable().and_then(work).map_err(|code| {
        let failure = RUNTIME.get().and_then(|runtime| runtime.as_ref().ok()?.flow.failure());
        match (code, failure) {
            (Code::InvalidResourceHandle, _) => invalid("there is no such stream".into()),
            (_, Some(failure)) => failure.clone().into(),
            _ => invalid(format!("the stream refused it with CUDA error {}", code as i32)),
        }
    })
}

/// Returns the kernel's end, unless it was captured into a graph.
///
/// # Safety
/// The arguments suit the kernel, and stay valid for as long as the stream or a graph has it.
pub unsafe fn launch(
    stream: Handle,
    kernel: &Arc<dyn Kernel>,
    config: LaunchConfig,
    args: &[&[u8]],
) -> Result<Option<Event>> {
    with_runtime(|runtime| {
        let action =
            runtime.flow.launch(kernel, config, args).or(Err(Code::InvalidConfiguration))?;
        let step = runtime.enqueue(stream, action)?;
        Ok(step.map(|step| Event::new(move || Ok(step.ended().is_some()))))
    })
}

pub fn await_stream(stream: Handle) -> Result<()> {
    with_runtime(|runtime| {
        let steps = runtime.state.lock().outstanding(stream)?;
        runtime.wait(&steps)
    })
}

pub fn await_all() -> Result<()> {
    if RUNTIME.get().is_some() { with_runtime(Runtime::drain) } else { Ok(()) }
}
