//! NVIDIA's management library, loaded at run time. It knows the GPUs that `CUDA_VISIBLE_DEVICES` hides.

use std::ffi::{CString, c_char, c_uint, c_void};
use std::mem::ManuallyDrop;

use libloading::Library;

use super::driver::starting;
use super::gpu::until_nul;

/// `NVML_SUCCESS`, and `NVML_P2P_STATUS_OK`.
const OK: c_uint = 0;
/// `NVML_P2P_STATUS_UNKNOWN`
const UNKNOWN: c_uint = 6;

/// `nvmlDevice_t`
type Device = *mut c_void;

/// `nvmlGpuP2PCapsIndex_t`
#[derive(Clone, Copy)]
#[repr(u32)]
pub(super) enum Capability {
    Read = 0,
    Write = 1,
    Atomics = 3,
}

/// Calls a function with the given types of parameters. Gives `Some` if it exists and succeeds.
macro_rules! nvml {
    ($library:expr, $name:ident($($arg:expr => $type:ty),*)) => {
        $library.get::<unsafe extern "C" fn($($type),*) -> c_uint>(stringify!($name).as_bytes())
            .is_ok_and(|function| function($($arg),*) == OK)
            .then_some(())
    };
}

/// NVML's name for a GPU.
pub(super) fn name_of(uuid: [u8; 16]) -> String {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    format!("GPU-{}", [0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex(&uuid[part])).join("-"))
}

/// The library is never unloaded, since it may have started threads.
pub(super) struct Nvml(ManuallyDrop<Library>);

impl Nvml {
    /// `None` if the library is missing or does not start.
    pub fn open() -> Option<Self> {
        // SAFETY: it runs only the library's own initialisers, and the function takes nothing.
        starting(|| unsafe {
            let library = ManuallyDrop::new(Library::new("libnvidia-ml.so.1").ok()?);
            nvml!(library, nvmlInit_v2()).map(|()| Self(library))
        })
    }

    /// The GPUs that this process may open, whether or not CUDA shows them.
    pub fn names(&self) -> Vec<String> {
        let name = |index| {
            let (mut device, mut name): (Device, _) = (std::ptr::null_mut(), [0u8; 96]);
            // SAFETY: these are the functions' types, and each writes no more than its result.
            unsafe {
                nvml!(self.0, nvmlDeviceGetHandleByIndex_v2(index => c_uint, &mut device => *mut Device))?;
                nvml!(self.0, nvmlDeviceGetUUID(device => Device, name.as_mut_ptr() => *mut u8, name.len() as _ => c_uint))?;
            }
            Some(until_nul(&name))
        };
        let mut count = 0;
        // SAFETY: as above.
        unsafe { nvml!(self.0, nvmlDeviceGetCount_v2(&mut count => *mut c_uint)) };
        (0..count).filter_map(name).collect()
    }

    /// Whether GPU `own` has this capability in `peer`'s memory, if NVML knows.
    pub fn has(&self, own: &str, peer: &str, capability: Capability) -> Option<bool> {
        let (own, peer, mut status) = (self.device(own)?, self.device(peer)?, UNKNOWN);
        // SAFETY: that is the function's type, and it writes only its result.
        unsafe {
            nvml!(self.0, nvmlDeviceGetP2PStatus(own => Device, peer => Device, capability => Capability, &mut status => *mut c_uint))
        }?;
        (status != UNKNOWN).then_some(status == OK)
    }

    fn device(&self, name: &str) -> Option<Device> {
        let (name, mut device) = (CString::new(name).ok()?, std::ptr::null_mut());
        // SAFETY: that is the function's type, and it writes only its result.
        unsafe {
            nvml!(self.0, nvmlDeviceGetHandleByUUID(name.as_ptr() => *const c_char, &mut device => *mut Device))
        }?;
        Some(device)
    }
}

impl Drop for Nvml {
    fn drop(&mut self) {
        // SAFETY: it takes nothing, and pairs with the start in `open`.
        unsafe { nvml!(self.0, nvmlShutdown()) };
    }
}
