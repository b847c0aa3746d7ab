//! Opens the device that the program and the settings ask for.

use std::sync::{Arc, OnceLock};

use symheap_cuda_device::{self as backend, Device, cuda};

use crate::{DeviceChoice, Result, Settings};

type OpenDevice = fn() -> Result<Arc<dyn Device>>;

/// What a program may say of its device before that is opened.
#[derive(Default)]
pub(crate) struct DeviceRequest {
    /// The device that the program's kernels are tied to, if they are.
    pub given: OnceLock<OpenDevice>,
    /// Set by a promise that the program's own CUDA context outlives the PE.
    pub may_adopt_any_context: OnceLock<()>,
}

/// How the settings ask the CPU device to behave.
#[cfg(feature = "cpu-device")]
pub fn cpu_options(settings: &Settings) -> symheap_cpu_device::Options {
    symheap_cpu_device::Options {
        discrete: settings.cpu_discrete,
        multiprocessors: settings.cpu_multiprocessors,
        weak_seed: settings.shuffle,
        refuses_nic: !settings.cpu_rdma,
        print_counts: settings.ptx_counts,
        interprets_built_ins: false,
    }
}

/// The device that the settings ask for, and why it is not a GPU if `auto` fell back.
pub(super) fn open(
    settings: &Settings,
    request: &DeviceRequest,
    gpu: usize,
) -> Result<(Arc<dyn Device>, Option<String>)> {
    if let Some(open) = request.given.get() {
        return Ok((open()?, None));
    }
    let open_gpu = || match request.may_adopt_any_context.get() {
        // SAFETY: the program has promised its context.
        Some(()) => unsafe { cuda::CudaDevice::open_in_any_context(gpu) },
        None => cuda::CudaDevice::open(gpu),
    };
    let fallback = match settings.device {
        DeviceChoice::Cpu => None,
        choice => match open_gpu() {
            Ok(gpu) => return Ok((gpu, None)),
            Err(backend::Error::Unavailable(why)) if choice == DeviceChoice::Auto => Some(why),
            Err(error) => return Err(error.into()),
        },
    };
    #[cfg(feature = "cpu-device")]
    return Ok((symheap_cpu_device::CpuDevice::open(cpu_options(settings))?, fallback));
    #[cfg(not(feature = "cpu-device"))]
    {
        let no_gpu =
            fallback.map(|why| format!(", and there is no GPU: {why}")).unwrap_or_default();
        let why = format!("this build of symheap lacks the `cpu-device` feature{no_gpu}");
        Err(crate::Error::new(crate::ErrorKind::Unavailable, why))
    }
}
