//! The thread that calls the driver for the [service](super::service) while kernels may be running.
//! It may block for as long as they do, and they serve the queue themselves meanwhile.

use std::mem::offset_of;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::abi::{Line, State};
use super::service::ServiceShared;
use crate::{Error, Result};

/// How often the thread looks at a queue that is not empty.
const TICK: Duration = Duration::from_micros(500);
/// How long kernels may leave the queue untouched before the copy engines take its copies.
const PATIENCE: Duration = Duration::from_millis(100);

/// Returns once the thread has made its first calls, which the program's kernels could block.
pub(super) fn start(service: Arc<ServiceShared>) -> Result<JoinHandle<()>> {
    let (has_started, start) = std::sync::mpsc::channel::<()>();
    let thread = crate::spawn("symheap-service".into(), move || {
        let fail = |error| drop(service.failure.set(error));
        let adopted = service.device.adopt_thread().map_err(fail);
        drop(has_started);
        let _ = adopted.and_then(|()| run(&service).map_err(fail));
    });
    let _ = start.recv();
    thread.map_err(|cause| Error::system("pthread_create", cause))
}

fn run(service: &ServiceShared) -> Result<()> {
    let ServiceShared { queue, engines: [_, engine], link, .. } = service;
    let word = &link.pinned().engine_words[0].word;
    let (mut progress, mut since, mut probe) = (queue.progress(), Instant::now(), None);
    while !service.is_stopping.load(Relaxed) {
        if queue.is_empty() {
            std::thread::park();
            continue;
        }
        service.launch_if_needed()?;
        service.query()?;
        if queue.progress() != progress || !queue.awaits_service_kernel() {
            (progress, since, probe) = (queue.progress(), Instant::now(), None);
        } else if since.elapsed() >= PATIENCE {
            // The device is full of kernels that make no call. A copy that has been given to the
            // driver cannot be taken back, so a harmless one first shows that the way is clear.
            let (to, from) = (word.as_ptr().cast(), link.handle());
            // SAFETY: the link's memory outlives the engines, and the word is this thread's.
            let read = || engine.queue(|it| unsafe { it.copy_to_host(to, from, 8) });
            let position = probe.take().map_or_else(read, Ok)?;
            match engine.has_reached(position)? {
                true => service
                    .device
                    .kernel_activity()
                    .between_launches(|| serve_by_engine(service))?,
                false => probe = Some(position),
            }
        }
        std::thread::park_timeout(TICK);
    }
    Ok(())
}

fn serve_by_engine(service: &ServiceShared) -> Result<()> {
    let ServiceShared { queue, engines: [_, engine], link, .. } = service;
    queue.serve_copies(|copies, done| {
        // SAFETY: whoever queued the copies keeps their memory valid until they are done.
        let queued = copies
            .iter()
            .try_for_each(|copy| engine.queue(|it| unsafe { copy.queue_on(it) }).map(drop));
        let fields =
            [(offset_of!(State, queue_done), done), (offset_of!(State, service.copied), 0)];
        let write = |(line, (offset, value)): (&Line, (usize, u64))| {
            // Relaxed: the call to the driver orders it.
            line.word.store(value, Relaxed);
            // SAFETY: the link's memory outlives the engines, and no kernel is using the field.
            unsafe {
                engine.stream.copy_to_device(
                    link.handle() + offset as u64,
                    line.word.as_ptr().cast(),
                    8,
                )
            }
        };
        let counted =
            queued.and_then(|()| link.pinned().engine_words.iter().zip(fields).try_for_each(write));
        engine.stream.outlast();
        counted.and_then(|()| engine.stream.is_idle().map(drop))
    })
}
