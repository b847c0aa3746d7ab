//! Compiling and launching kernels.

use std::sync::Arc;

use bytemuck::Pod;
use symheap_cuda_device as backend;
use symheap_cuda_device::link::InfoCopy;
use symheap_cuda_device::link::abi::PeInfo;
use symheap_cuda_device::process::making_files;

use crate::base::error::invalid;
use crate::{Array, Device, Element, LaunchConfig, Pe, Result, Slice, Stream};

/// The device variable in which `nvshmem.h` looks for its PE.
pub(crate) const NVSHMEM_INFO: &std::ffi::CStr = c"symheap_nv_info";

/// A compiled `__global__` function, from [`Device::compile`] or [`Device::load_ptx`].
///
/// ```
/// use symheap::{LaunchConfig, Memory};
///
/// let source = "__global__ void count(int* out, int from) { out[threadIdx.x] = from + threadIdx.x; }";
/// # let pe = symheap::Pe::init()?;
/// let (device, out) = (pe.device()?, pe.alloc::<i32>(Memory::Device, 3)?);
/// // SAFETY: the source holds only device code, and `out` has an element for each thread.
/// unsafe {
///     let [count] = device.compile("count.cu", source, ["count"])?;
///     count.launch(LaunchConfig::new(1, 3), &[&out, &5])?;
/// }
/// device.synchronize()?;
/// assert_eq!(out.to_vec(pe.rank())?, [5, 6, 7]);
/// # Ok::<(), symheap::Error>(())
/// ```
#[derive(Clone)]
pub struct Kernel<'pe> {
    device: Device<'pe>,
    name: String,
    /// Dropped before the code, whose variable it writes.
    _info: Arc<Option<InfoCopy>>,
    code: Arc<dyn backend::Kernel>,
}

impl<'pe> Device<'pe> {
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
        let source = backend::Source { name: file_name, text: source, kernels: &kernels };
        // SAFETY: the caller's promise.
        let module = making_files(|| unsafe { self.memory.device.compile(source) })?;
        self.kernels_of(&*module, kernels)
    }

    /// Loads PTX, and returns the kernels that have these names in it. The CPU device interprets it.
    pub fn load_ptx<const N: usize>(
        &self,
        ptx: &str,
        kernels: [&str; N],
    ) -> Result<[Kernel<'pe>; N]> {
        self.kernels_of(&*making_files(|| self.memory.device.load_ptx(ptx, &kernels))?, kernels)
    }

    fn kernels_of<const N: usize>(
        &self,
        module: &dyn backend::Module,
        kernels: [&str; N],
    ) -> Result<[Kernel<'pe>; N]> {
        let variable = module.variable(NVSHMEM_INFO, size_of::<PeInfo>())?;
        // SAFETY: `nvshmem.h` gives this name to a `PeInfo`, and each kernel keeps the module loaded.
        let info = variable.map(|variable| unsafe { self.memory.link.copy_info(variable) });
        let info = Arc::new(info.transpose()?);
        let load = |name: &&str| {
            let code = module.kernel(name)?;
            Ok(Kernel { device: *self, name: (*name).to_owned(), _info: info.clone(), code })
        };
        let loaded = kernels.iter().map(load).collect::<Result<Vec<_>>>()?;
        Ok(loaded.try_into().unwrap_or_else(|_| unreachable!("one kernel for each name")))
    }
}

impl Kernel<'_> {
    /// Queues the kernel behind this PE's earlier ones, after a [`quiet`](Pe::quiet), and returns.
    ///
    /// # Safety
    /// The arguments have the types of the kernel's parameters (their number and sizes are checked
    /// where the device knows them), and the kernel touches only memory that it may. An array that
    /// an argument points into may be dropped at once. Any other that it uses lives until it has ended.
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
        self.device.pe.domain().health.check()?;
        // SAFETY: the caller's promise.
        unsafe { stream.launch(&self.code, config, &args) }?;
        // Any aligned word of an argument may be a pointer.
        let words = args.iter().flat_map(|arg| arg.as_chunks().0).copied().map(u64::from_ne_bytes);
        self.device.pe.job.heaps.hold_addresses(words, || Ok(stream.record()?))
    }
}

/// Refuses arguments that are not of the sizes of a kernel's parameters, if those are known.
pub(crate) fn check_sizes(name: &str, code: &dyn backend::Kernel, given: Vec<usize>) -> Result<()> {
    let Some(wanted) = code.parameter_sizes().filter(|wanted| **wanted != given) else {
        return Ok(());
    };
    let message =
        format!("kernel {name} takes arguments of {wanted:?} bytes, but was given {given:?}");
    Err(invalid(message))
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
        device.own_handle().encode(device)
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

impl std::fmt::Debug for Kernel<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
