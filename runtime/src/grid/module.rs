//! A compiled source on this PE's device, with the stream and memory that its launches use.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use bytemuck::{Pod, Zeroable, bytes_of};
use symheap_cuda_device::process::making_files;
use symheap_cuda_device::{
    Device, DeviceBuffer, DevicePtr, Kernel, Module, PinnedBuffer, Priority, Source, Stream,
};

use super::abi::{LaunchInfo, Piece, Report};
use super::share::boxes;
use super::source::{self, ENTER, MEASURE, RUNTIME_KERNELS, Variant};
use crate::base::op::Local;
use crate::context::Domain;
use crate::{LaunchConfig, Result};

/// Room for other members' pages while they are merged.
pub const SCRATCH_BYTES: u64 = 4 << 20;
/// How often a wait for the CPU device looks at the job's health.
const DOZE: Duration = Duration::from_millis(2);

pub struct GridModule {
    pub device: Arc<dyn Device>,
    domain: Arc<Domain>,
    /// Idle between calls, so that the host may then touch the pinned memory.
    stream: Box<dyn Stream>,
    program: Program,
    /// The answers of [`pointee_bytes`](Self::pointee_bytes) so far, by kernel and parameter.
    pointees: HashMap<[u64; 2], u64>,
    plain: Box<dyn Module>,
    /// Compiled when a launch is first watched.
    watched: Option<Box<dyn Module>>,
    launch_info: Box<dyn PinnedBuffer>,
    /// With the number that it has room for.
    pieces: Option<(Box<dyn PinnedBuffer>, usize)>,
    scratch: Option<Box<dyn DeviceBuffer>>,
}

/// A user's kernel, and its module's `enter`, which runs first to store the launch's description.
pub struct KernelPair {
    pub kernel: Arc<dyn Kernel>,
    enter: Arc<dyn Kernel>,
}

/// The user's source, and the names of its kernels.
pub struct Program {
    pub file_name: String,
    pub source: String,
    pub names: Vec<String>,
}

impl Program {
    /// # Safety
    /// As for [`Device::compile`].
    unsafe fn compile(&self, device: &dyn Device, is_watched: bool) -> Result<Box<dyn Module>> {
        let Self { file_name: name, source, names } = self;
        let added = if is_watched { &[ENTER][..] } else { &RUNTIME_KERNELS };
        let kernels = Vec::from_iter(names.iter().map(String::as_str).chain(added.iter().copied()));
        let epilogue = if is_watched { String::new() } else { source::epilogue(names) };
        let text =
            source::prepare(name, source, Variant::of(device.info(), is_watched))? + &epilogue;
        let source = Source { name, text: &text, kernels: &kernels };
        // SAFETY: the caller's promise; what `prepare` adds has no constructor.
        Ok(making_files(|| unsafe {
            if is_watched { device.compile_watched(source) } else { device.compile(source) }
        })?)
    }
}

/// # Safety
/// The buffer has room for `len` of `T`, and no kernel uses it while the result lives.
unsafe fn contents<T: Pod>(buffer: &mut Box<dyn PinnedBuffer>, len: usize) -> &mut [T] {
    // SAFETY: the caller's promise; pinned memory is initialised, and aligned to a page.
    unsafe { std::slice::from_raw_parts_mut(buffer.host().cast().as_ptr(), len) }
}

impl GridModule {
    /// # Safety
    /// As for [`Device::compile`].
    pub unsafe fn new(on: crate::Device<'_>, program: Program) -> Result<Self> {
        let (device, domain) = (on.memory.device.clone(), on.pe.job.context.domain.clone());
        Ok(Self {
            // SAFETY: the caller's promise.
            plain: unsafe { program.compile(&*device, false) }?,
            stream: device.stream(Priority::Normal)?,
            launch_info: device.alloc_pinned(size_of::<LaunchInfo>())?,
            device,
            domain,
            program,
            pointees: HashMap::new(),
            watched: None,
            pieces: None,
            scratch: None,
        })
    }

    pub fn entry(&mut self, name: &str, watched: bool) -> Result<KernelPair> {
        let module = match &mut self.watched {
            _ if !watched => &self.plain,
            Some(module) => module,
            // SAFETY: `new` was promised this of the source.
            absent => absent.insert(unsafe { self.program.compile(&*self.device, true) }?),
        };
        Ok(KernelPair { kernel: module.kernel(name)?, enter: module.kernel(ENTER)? })
    }

    /// The size of what a kernel's parameter points to, or 0 if that has none.
    pub fn pointee_bytes(&mut self, name: &str, parameter: usize) -> Result<u64> {
        let kernel = self.program.names.iter().take_while(|listed| *listed != name).count();
        let key @ [phase, element] = [kernel as u64, parameter as u64];
        if !self.pointees.contains_key(&key) {
            let question = Piece { phase, element, ..Piece::zeroed() };
            // SAFETY: this page kernel uses no address.
            let answer = unsafe { self.run_on(MEASURE, vec![question]) }?;
            self.pointees.insert(key, answer[0].result);
        }
        Ok(self.pointees[&key])
    }

    /// The scratch's address, for kernels and as a transfer's buffer.
    pub fn scratch(&mut self) -> Result<(u64, Local)> {
        let DevicePtr(address) = match &mut self.scratch {
            Some(scratch) => scratch.ptr(),
            absent => absent.insert(self.device.alloc(SCRATCH_BYTES as usize)?).ptr(),
        };
        Ok(match self.device.info().host_addressable {
            true => (address, Local::Private(std::ptr::with_exposed_provenance_mut(address as _))),
            false => (address, Local::Device(DevicePtr(address))),
        })
    }

    /// Waits for the stream even if the job fails: its kernels wait for no one, and use memory
    /// that the caller may free. A stream that has failed is replaced.
    fn drain(&mut self) -> Result<()> {
        let has_ended = || {
            self.stream.doze(DOZE);
            Ok(!matches!(self.stream.is_idle(), Ok(false)))
        };
        let about = || "in a wait for its share of a grid".into();
        let waited = self.domain.health.wait_until(about, has_ended);
        self.stream.outlast();
        let ended = self.stream.is_idle();
        if ended.is_err()
            && let Ok(fresh) = self.device.stream(Priority::Normal)
        {
            self.stream = fresh;
        }
        ended.map_err(Into::into).and(waited)
    }

    /// Runs a kernel of `pages.cuh` on each piece, and returns them with their results.
    ///
    /// # Safety
    /// The addresses that the page kernel uses have each piece's bytes.
    pub unsafe fn run_on(&mut self, kernel: &str, pieces: Vec<Piece>) -> Result<Vec<Piece>> {
        if pieces.is_empty() {
            return Ok(pieces);
        }
        let threads = Variant::of(self.device.info(), false).threads;
        let (table, _) = match &mut self.pieces {
            Some(table) if table.1 >= pieces.len() => table,
            short => {
                let room = pieces.len().next_power_of_two();
                let table = self.device.alloc_pinned(room * size_of::<Piece>())?;
                short.insert((table, room))
            }
        };
        let config = LaunchConfig::new(pieces.len() as u32, threads);
        let kernel = self.plain.kernel(kernel)?;
        // SAFETY: the table has room and the stream is idle; the caller vouches for the pieces.
        unsafe {
            contents(table, pieces.len()).copy_from_slice(&pieces);
            self.stream.launch(&kernel, config, &[bytes_of(&table.device())])?;
        }
        self.drain()?;
        let (table, _) = self.pieces.as_mut().expect("it was made above");
        // SAFETY: the stream is idle again.
        Ok(unsafe { contents(table, pieces.len()) }.to_vec())
    }

    /// Runs a share of a grid. Returns how that went, and what the kernel has reported.
    ///
    /// # Safety
    /// The arguments suit the kernel, and what it does with them is sound.
    pub unsafe fn run(
        &mut self,
        KernelPair { kernel, enter }: &KernelPair,
        (config, share): (LaunchConfig, Range<u64>),
        launch_info: &LaunchInfo,
        args: &[&[u8]],
    ) -> (Result<()>, Report) {
        // SAFETY: the buffer is of that size, and the stream is idle.
        unsafe { contents(&mut self.launch_info, 1)[0] = *launch_info };
        let (stream, address) = (&self.stream, self.launch_info.device());
        let announce = |first: [u32; 3]| {
            let args = [bytes_of(&address), bytes_of(&first), bytes_of(&config.grid)];
            // SAFETY: these are the parameters of `enter`.
            unsafe { stream.launch(enter, LaunchConfig::new(1, 1), &args) }
        };
        let queued = match self.device.info().launches_partial_grids {
            _ if share.is_empty() => Ok(()),
            false => boxes(config.grid, share).into_iter().try_for_each(|blocks| {
                let mut part = config;
                part.grid = blocks.count;
                // SAFETY: the caller's promise.
                announce(blocks.first).and_then(|()| unsafe { stream.launch(kernel, part, args) })
            }),
            // SAFETY: the caller's promise.
            true => announce([0; 3])
                .and_then(|()| unsafe { stream.launch_part(kernel, config, share, args) }),
        };
        let outcome = self.drain().and(queued.map_err(Into::into));
        // SAFETY: a `LaunchInfo` begins with its report, and the stream is idle again.
        (outcome, unsafe { contents(&mut self.launch_info, 1)[0] })
    }
}
