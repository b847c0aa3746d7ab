//! The library's end of the GPU process, which starts when there is first code to load.

use std::collections::BTreeMap;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Child, Command};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use serde::de::DeserializeOwned;

use crate::codes::*;
use crate::config::{CONFIG, attribute};
use crate::entry::broken;
use crate::memory::{ARENA, Physical};
use crate::protocol::{self, Access, Reply, Request};

struct Process {
    child: Mutex<Child>,
    control: UnixStream,
}

static PROCESS: OnceLock<Process> = OnceLock::new();

/// What kernels can reach, by address. Held while the process starts or is told of a change.
static REACHABLE: Mutex<BTreeMap<u64, (Arc<Physical>, Access)>> = Mutex::new(BTreeMap::new());

impl Process {
    fn get() -> &'static Self {
        if let Some(process) = PROCESS.get() {
            return process;
        }
        let reachable = REACHABLE.lock();
        PROCESS.get_or_init(|| {
            let program = std::env::var_os("STAND_IN_GPU_PROGRAM")
                .unwrap_or_else(|| broken("STAND_IN_GPU_PROGRAM must name stand-in-gpu"));
            let (control, theirs) = UnixStream::pair().expect("socketpair");
            let multiprocessors = CONFIG.attributes[&attribute::MULTIPROCESSORS];
            let child = Command::new(program)
                .args([ARENA.to_string(), multiprocessors.to_string()])
                .stdin(OwnedFd::from(theirs))
                .spawn();
            let process = Self { child: Mutex::new(child.expect("stand-in-gpu starts")), control };
            for (&address, (memory, access)) in reachable.iter() {
                process.map(address, memory, Some(access));
            }
            process
        })
    }

    fn ask<T: DeserializeOwned>(
        &self,
        request: &Request,
        memory: Option<BorrowedFd<'_>>,
    ) -> Reply<T> {
        let (ours, theirs) = UnixStream::pair().expect("socketpair");
        let descriptors: Vec<_> = [theirs.as_fd()].into_iter().chain(memory).collect();
        let sent = protocol::send_descriptors(self.control.as_fd(), &descriptors);
        drop(theirs);
        let reply = sent
            .and_then(|()| protocol::write(&ours, request))
            .and_then(|()| protocol::read(&ours));
        reply.unwrap_or_else(|error| {
            Err((LAUNCH_FAILED, format!("the GPU process has died: {error}")))
        })
    }

    fn map(&self, address: u64, memory: &Physical, access: Option<&Access>) {
        let (len, file) = (memory.view.len(), access.map(|_| memory.file.as_fd()));
        let request = Request::Map { address, len, access: access.cloned().unwrap_or_default() };
        // If the process has died, the next launch says so.
        let _: Reply<()> = self.ask(&request, file);
    }
}

/// Lets kernels reach memory, or changes which GPUs' kernels may.
pub fn map(address: u64, memory: &Arc<Physical>, access: Access) {
    let mut reachable = REACHABLE.lock();
    if let Some(process) = PROCESS.get() {
        process.map(address, memory, Some(&access));
    }
    reachable.insert(address, (memory.clone(), access));
}

pub fn unmap(address: u64) {
    let mut reachable = REACHABLE.lock();
    if let (Some((memory, _)), Some(process)) = (reachable.remove(&address), PROCESS.get()) {
        process.map(address, &memory, None);
    }
}

pub fn ask<T: DeserializeOwned>(request: &Request) -> Reply<T> {
    Process::get().ask(request, None)
}

/// Waits for a piece of a stream's work.
pub fn run<T: DeserializeOwned>(request: &Request) -> Result<T> {
    ask(request).map_err(|(code, reason)| {
        eprintln!("the stand-in's kernel failed: {reason}");
        code
    })
}

pub fn stop() {
    if let Some(process) = PROCESS.get() {
        let _ = process.control.shutdown(std::net::Shutdown::Both);
        let _ = process.child.lock().wait();
    }
}
