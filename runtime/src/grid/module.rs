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
use super::source::{self, RUNTIME_KERNELS, Variant};
use crate::base::op::Local;
use crate::context::Domain;
use crate::{LaunchConfig, Result};

/// Room for other members' pages while they are merged.
pub const SCRATCH_BYTES: u64 = 4 << 20;
/// How often a wait for the CPU device looks at the job's health.
const DOZE: Duration = Duration::from_millis(2);

/// The kernels of `symheap/grid/pages.cuh`, by their index in [`RUNTIME_KERNELS`].
#[derive(Clone, Copy)]
pub enum PageKernel {
    Snapshot = 1,
    Compare,
    Merge,
    Digest,
    Measure,
}

pub struct GridModule {
    pub device: Arc<dyn Device>,
    domain: Arc<Domain>,
    /// Idle between calls, so that the host may then touch the pinned memory.
    stream: Box<dyn Stream>,
    file_name: String,
    source: String,
    names: Vec<String>,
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

/// A kernel, and the one of its module that tells it of a launch.
pub struct KernelPair {
    pub kernel: Arc<dyn Kernel>,
    enter: Arc<dyn Kernel>,
}

/// # Safety
/// As for [`Device::compile`].
unsafe fn compile(
    device: &dyn Device,
    [name, source]: [&str; 2],
    names: &[String],
    variant: Variant,
) -> Result<Box<dyn Module>> {
    let page_kernels = if variant.is_watched { &RUNTIME_KERNELS[..1] } else { &RUNTIME_KERNELS };
    let kernels: Vec<_> =
        names.iter().map(String::as_str).chain(page_kernels.iter().copied()).collect();
    let epilogue = if variant.is_watched { String::new() } else { source::epilogue(names) };
    let text = source::prepare(name, source, variant)? + &epilogue;
    let source = Source { name, text: &text, kernels: &kernels };
    // SAFETY: the caller's promise; what `prepare` adds has no constructor.
    Ok(making_files(|| unsafe {
        if variant.is_watched { device.compile_watched(source) } else { device.compile(source) }
    })?)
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
    pub unsafe fn new(
        on: crate::Device<'_>,
        file_name: &str,
        source: &str,
        names: &[&str],
    ) -> Result<Self> {
        let (device, domain) = (on.memory.device.clone(), on.pe.job.context.domain.clone());
        let names: Vec<_> = names.iter().map(|name| (*name).to_owned()).collect();
        let variant = Variant::of(device.info(), false);
        Ok(Self {
            // SAFETY: the caller's promise.
            plain: unsafe { compile(&*device, [file_name, source], &names, variant) }?,
            stream: device.stream(Priority::Normal)?,
            launch_info: device.alloc_pinned(size_of::<LaunchInfo>())?,
            file_name: file_name.to_owned(),
            source: source.to_owned(),
            device,
            domain,
            names,
            pointees: HashMap::new(),
            watched: None,
            pieces: None,
            scratch: None,
        })
    }

    pub fn entry(&mut self, name: &str, watched: bool) -> Result<KernelPair> {
        let variant = Variant::of(self.device.info(), true);
        let module = match &mut self.watched {
            _ if !watched => &self.plain,
            Some(module) => module,
            absent => {
                let file = [&*self.file_name, &self.source];
                // SAFETY: `new` was promised this of the source.
                absent.insert(unsafe { compile(&*self.device, file, &self.names, variant) }?)
            }
        };
        Ok(KernelPair { kernel: module.kernel(name)?, enter: module.kernel(RUNTIME_KERNELS[0])? })
    }

    /// The size of what a kernel's parameter points to, or 0 if that has none.
    pub fn pointee_bytes(&mut self, name: &str, parameter: usize) -> Result<u64> {
        let kernel = self.names.iter().take_while(|listed| *listed != name).count();
        let key @ [phase, element] = [kernel as u64, parameter as u64];
        if !self.pointees.contains_key(&key) {
            let mut question = [Piece { phase, element, ..Piece::zeroed() }];
            // SAFETY: this page kernel uses no address.
            unsafe { self.run_on_pieces(PageKernel::Measure, &mut question) }?;
            self.pointees.insert(key, question[0].result);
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
        crate::job::outlast(&*self.stream);
        let ended = self.stream.is_idle();
        if ended.is_err()
            && let Ok(fresh) = self.device.stream(Priority::Normal)
        {
            self.stream = fresh;
        }
        ended.map_err(Into::into).and(waited)
    }

    /// Runs a page kernel on each piece, and fills in their results.
    ///
    /// # Safety
    /// The addresses that the page kernel uses have each piece's bytes.
    pub unsafe fn run_on_pieces(
        &mut self,
        page_kernel: PageKernel,
        pieces: &mut [Piece],
    ) -> Result<()> {
        if pieces.is_empty() {
            return Ok(());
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
        let kernel = self.plain.kernel(RUNTIME_KERNELS[page_kernel as usize])?;
        // SAFETY: the table has room and the stream is idle; the caller vouches for the pieces.
        unsafe {
            contents(table, pieces.len()).copy_from_slice(pieces);
            self.stream.launch(&kernel, config, &[bytes_of(&table.device())])?;
        }
        self.drain()?;
        let (table, _) = self.pieces.as_mut().expect("it was made above");
        // SAFETY: the stream is idle again.
        pieces.copy_from_slice(unsafe { contents(table, pieces.len()) });
        Ok(())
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
