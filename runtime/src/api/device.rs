//! Compiling and launching kernels.

use std::sync::Arc;

use bytemuck::Pod;
use symheap_cuda_device::link::abi::MOST_REDUCING;
use symheap_cuda_device::link::{Call, Fault, Signature, Status};
use symheap_cuda_device::{self as backend, DeviceKind};

use crate::heap::device::DeviceMemory;
use crate::pe::Kernels;
use crate::space::no_such_pe;
use crate::{Array, Element, Error, ErrorKind, LaunchConfig, Pe, Result, Slice, Stream};

/// The device variable in which `nvshmem.h` looks for its PE.
pub(crate) const NVSHMEM_HANDLE: &std::ffi::CStr = c"symheap_nv_handle";

/// A PE's GPU, or the CPU standing in for one. From [`Pe::device`].
#[derive(Clone, Copy)]
pub struct Device<'pe> {
    pub(crate) pe: &'pe Pe,
    pub(crate) memory: &'pe DeviceMemory,
    pub(crate) kernels: &'pe Kernels,
}

/// A compiled `__global__` function, from [`Device::compile`] or [`Device::load_ptx`].
#[derive(Clone)]
pub struct Kernel<'pe> {
    device: Device<'pe>,
    name: String,
    code: Arc<dyn backend::Kernel>,
}

impl Pe {
    /// This PE's device. Collective if it is not open yet, which a device allocation also sees to.
    ///
    /// With CUDA it is the GPU of the calling thread's context, or else the one that placement
    /// gives the PE.
    pub fn device(&self) -> Result<Device<'_>> {
        let kernels = match self.kernels.get() {
            Some(kernels) => kernels,
            None => self.attach_device(&mut self.collective.lock())?,
        };
        Ok(Device {
            pe: self,
            memory: self.space().device.get().expect("kernels have a device"),
            kernels,
        })
    }

    /// As [`device`](Self::device), which refuses a thread's context from `cuCtxCreate`: only a
    /// GPU's primary context can be kept alive.
    ///
    /// # Safety
    /// The calling thread's context outlives the PE.
    pub unsafe fn adopt_cuda_context(&self) -> Result<Device<'_>> {
        self.space().may_adopt_any_context.get_or_init(|| ());
        self.device()
    }

    /// Waits for the kernels launched from Rust. A kernel that crashed fails the job.
    pub(crate) fn await_kernels(&self) -> Result<()> {
        let Some(kernels) = self.kernels.get() else { return Ok(()) };
        self.await_idle("in a wait for kernels and streams to end", || {
            // Under the lock, so that the application cannot destroy a stream that is being asked.
            let others = kernels.other_streams.lock();
            others.iter().try_fold(kernels.stream.is_idle()?, |idle, it| Ok(idle && it.is_idle()?))
        })
    }

    pub(super) fn await_idle(
        &self,
        what: &str,
        is_idle: impl Fn() -> backend::Result<bool>,
    ) -> Result<()> {
        let ended = self.context.wait_for(|| what.into(), || Ok(is_idle()?.then_some(())));
        ended.map_err(|error| self.space().fail(error))
    }

    #[inline]
    pub(crate) fn kernel_fault(&self) -> Result<()> {
        let space = self.space();
        let Some(memory) = space.device.get() else { return Ok(()) };
        match memory.link.take_fault().filter(|fault| fault.status != Status::CheckFailed) {
            Some(fault) => Err(describe(fault, self.size())),
            None => {
                space.checker.as_ref().and_then(|it| it.take_kernel_finding()).map_or(Ok(()), Err)
            }
        }
    }
}

fn describe(Fault { status, call, pe, address, len }: Fault, size: usize) -> Error {
    let invalid = |why: &str| (ErrorKind::InvalidArgument, why.to_owned());
    let (kind, why) = match status {
        Status::NoSuchPe if call == Call::Collective => {
            let message = format!("a kernel's broadcast was refused: its team has no member {pe}");
            return Error::new(ErrorKind::NoSuchPe, message);
        }
        Status::Mismatch => {
            let other = match pe {
                -1 => "another member did not; some member's error names both calls".to_owned(),
                _ => format!("PE {pe} called {}", Signature(address)),
            };
            let message = format!("a kernel called {}, but {other}", Signature(len));
            return Error::new(ErrorKind::InvalidArgument, message);
        }
        Status::NoSuchPe => (ErrorKind::NoSuchPe, no_such_pe(pe, "job", size).to_string()),
        Status::NotSymmetric => {
            (ErrorKind::NotSymmetric, "the address is in no symmetric heap".into())
        }
        Status::Misaligned => (ErrorKind::Misaligned, "the word is not aligned to its size".into()),
        Status::NoSuchTeam => invalid("this PE is in no team of that number"),
        Status::BadStride => invalid("a stride is less than 1"),
        Status::Overlap => invalid("the destination overlaps the source"),
        Status::BadOperation => invalid("there is no such operation or comparison for the type"),
        Status::TeamTooLarge => invalid(&format!("a reduction has up to {MOST_REDUCING} members")),
        _ => (ErrorKind::OutOfRange, "the range runs past the heap's end".into()),
    };
    let whom = if call == Call::Collective { "team" } else { "PE" };
    let call = format!("{call:?}").to_lowercase();
    let what = format!("{call} of {len} bytes at {address:#x} on {whom} {pe}");
    Error::new(kind, format!("a kernel's {what} was refused: {why}"))
}

impl<'pe> Device<'pe> {
    /// The device's name.
    pub fn name(&self) -> &'pe str {
        &self.memory.device.info().name
    }

    /// Whether it is a GPU.
    pub fn is_gpu(&self) -> bool {
        self.memory.device.info().kind == DeviceKind::Cuda
    }

    /// How many blocks of any size can run at once, and so wait on each other.
    pub fn multiprocessors(&self) -> u32 {
        self.memory.device.info().multiprocessors
    }

    /// Compiles CUDA C++, which may include `<symheap.cuh>` or `<nvshmem.h>`, and returns the
    /// kernels named. Diagnostics call the source `file_name`.
    ///
    /// Loading code can wait for the GPU's running kernels, so do it before any of them waits.
    ///
    /// # Safety
    /// The CPU device loads the source into this process as C++, and so runs its static constructors
    /// and, later, its destructors. They must be sound. Device code as CUDA allows it has none.
    pub unsafe fn compile<const N: usize>(
        &self,
        file_name: &str,
        source: &str,
        kernels: [&str; N],
    ) -> Result<[Kernel<'pe>; N]> {
        // SAFETY: the caller's promise.
        let module = unsafe {
            self.memory.device.compile(backend::Source {
                name: file_name,
                text: source,
                kernels: &kernels,
            })
        }?;
        self.kernels_of(&*module, kernels)
    }

    /// Loads PTX on a GPU, and returns the kernels that have these names in it. The CPU device
    /// runs no PTX, and gives [`Unavailable`](ErrorKind::Unavailable).
    pub fn load_ptx<const N: usize>(
        &self,
        ptx: &str,
        kernels: [&str; N],
    ) -> Result<[Kernel<'pe>; N]> {
        self.kernels_of(&*self.memory.device.load_ptx(ptx, &kernels)?, kernels)
    }

    fn kernels_of<const N: usize>(
        &self,
        module: &dyn backend::Module,
        kernels: [&str; N],
    ) -> Result<[Kernel<'pe>; N]> {
        // SAFETY: `nvshmem.h` gives this name 64 bits.
        unsafe { module.set_variable(NVSHMEM_HANDLE, self.handle()) }?;
        let load = |name: &&str| {
            Ok(Kernel { device: *self, name: (*name).to_owned(), code: module.kernel(name)? })
        };
        let loaded = kernels.iter().map(load).collect::<Result<Vec<_>>>()?;
        Ok(loaded.try_into().unwrap_or_else(|_| unreachable!("one kernel for each name")))
    }

    /// Waits until the kernels launched so far and the work of every [`Stream`] have ended, and
    /// their operations are complete.
    ///
    /// The first wrong call that any of them made is the error, and the job goes on.
    pub fn synchronize(&self) -> Result<()> {
        self.pe.await_kernels()?;
        self.complete()
    }

    /// Completes the operations of the kernels that have ended.
    pub(super) fn complete(&self) -> Result<()> {
        self.kernels.proxy.complete(self.pe.space())?;
        // A kernel whose wait was aborted has ended too, but has not done its work.
        self.pe.space().health.check()?;
        self.pe.kernel_fault()
    }

    /// What a kernel takes as its `symheap::Pe`, for launches made by other means than [`Kernel`].
    pub fn handle(&self) -> u64 {
        self.memory.link.handle().0
    }
}

impl Kernel<'_> {
    /// Queues the kernel behind this PE's earlier ones, after a [`quiet`](Pe::quiet), and returns.
    ///
    /// # Safety
    /// The arguments have the types of the kernel's parameters (their number and sizes are checked
    /// where the device knows them), and the kernel touches only memory that it may. Arrays that it
    /// uses live until it has ended.
    pub unsafe fn launch(&self, config: LaunchConfig, args: &[&dyn KernelArg]) -> Result<()> {
        self.device.pe.quiet()?;
        // SAFETY: the caller's promise.
        unsafe { self.queue(&*self.device.kernels.stream, config, args) }
    }

    /// Queues the kernel behind the stream's earlier work, and returns.
    ///
    /// # Safety
    /// As for [`launch`](Self::launch).
    pub unsafe fn launch_on(
        &self,
        stream: &Stream<'_>,
        config: LaunchConfig,
        args: &[&dyn KernelArg],
    ) -> Result<()> {
        self.device.pe.check_owns(stream.device.pe)?;
        // SAFETY: the caller's promise.
        unsafe { self.queue(&*stream.queue, config, args) }
    }

    /// # Safety
    /// As for [`launch`](Self::launch).
    unsafe fn queue(
        &self,
        stream: &dyn backend::Stream,
        config: LaunchConfig,
        args: &[&dyn KernelArg],
    ) -> Result<()> {
        let encoded =
            args.iter().map(|arg| arg.encode(&self.device)).collect::<Result<Vec<_>>>()?;
        let args: Vec<&[u8]> = encoded.iter().map(|arg| &*arg.0).collect();
        check_sizes(&self.name, &*self.code, args.iter().map(|arg| arg.len()).collect())?;
        self.device.pe.space().health.check()?;
        // SAFETY: the caller's promise.
        Ok(unsafe { stream.launch(&self.code, config, &args) }?)
    }
}

/// Refuses arguments that are not of the sizes of a kernel's parameters, if those are known.
pub(crate) fn check_sizes(name: &str, code: &dyn backend::Kernel, given: Vec<usize>) -> Result<()> {
    let Some(wanted) = code.parameter_sizes().filter(|wanted| **wanted != given) else {
        return Ok(());
    };
    let message =
        format!("kernel {name} takes arguments of {wanted:?} bytes, but was given {given:?}");
    Err(Error::new(ErrorKind::InvalidArgument, message))
}

/// An argument's bytes. Users cannot name it, which seals [`KernelArg`].
pub struct Encoded(Vec<u8>);

/// What a kernel can be given: a [`Pod`] value as itself, a [`Pe`] as `symheap::Pe`, and an
/// [`Array`], [`Slice`] or [`Element`] as a pointer.
pub trait KernelArg {
    #[doc(hidden)]
    fn encode(&self, device: &Device<'_>) -> Result<Encoded>;
}

impl<T: Pod> KernelArg for T {
    fn encode(&self, _: &Device<'_>) -> Result<Encoded> {
        Ok(Encoded(bytemuck::bytes_of(self).to_vec()))
    }
}

impl KernelArg for Pe {
    fn encode(&self, device: &Device<'_>) -> Result<Encoded> {
        device.pe.check_owns(self)?;
        device.handle().encode(device)
    }
}

impl<T: Pod> KernelArg for Slice<'_, T> {
    fn encode(&self, device: &Device<'_>) -> Result<Encoded> {
        device.pe.check_owns(self.pe)?;
        self.address().encode(device)
    }
}

impl<T: Pod> KernelArg for Array<'_, T> {
    fn encode(&self, device: &Device<'_>) -> Result<Encoded> {
        (**self).encode(device)
    }
}

impl<T: Pod> KernelArg for Element<'_, T> {
    fn encode(&self, device: &Device<'_>) -> Result<Encoded> {
        self.as_slice().encode(device)
    }
}

impl std::fmt::Debug for Device<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

impl std::fmt::Debug for Kernel<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
