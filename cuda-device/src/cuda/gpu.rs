//! What the driver says of a GPU without making a context on it.

use std::ffi::{CStr, c_int};
use std::fmt;

use cudarc::driver::sys::{CUdevice, CUdevice_attribute, CUdevice_attribute::*};

use super::driver::{self, call, query};
use crate::Result;

/// A GPU's architecture.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ComputeCapability {
    /// 9 for `sm_90`.
    pub major: u32,
    /// 6 for `sm_86`.
    pub minor: u32,
}

impl fmt::Display for ComputeCapability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// A GPU that this process can see.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gpu {
    /// Its number in this process, after `CUDA_VISIBLE_DEVICES`.
    pub ordinal: usize,
    /// Its product name.
    pub name: String,
    /// Its PCI address as sysfs spells it, such as `0000:3b:00.0`.
    pub bus_id: String,
    /// Bytes of memory.
    pub memory: u64,
    /// Its architecture.
    pub compute_capability: ComputeCapability,
}

/// The GPUs that this process can see: at least one. Creates no context.
///
/// # Errors
/// [`Error::Unavailable`](crate::Error), with a remedy, if there is no usable driver or no GPU.
pub fn list() -> Result<Vec<Gpu>> {
    (0..driver::init()?).map(|ordinal| Handle::at(ordinal)?.describe()).collect()
}

/// The driver's name for a GPU.
#[derive(Debug, Clone, Copy)]
pub(super) struct Handle {
    pub raw: CUdevice,
    pub ordinal: c_int,
}

impl Handle {
    pub fn at(ordinal: c_int) -> Result<Self> {
        // SAFETY: writes only its result.
        Ok(Self { raw: unsafe { query!(cuDeviceGet(_, ordinal))? }, ordinal })
    }

    /// The first visible GPU that is `wanted`.
    pub fn find(mut wanted: impl FnMut(Self) -> Result<bool>) -> Result<Option<Self>> {
        // SAFETY: writes only its result.
        for ordinal in 0..unsafe { query!(cuDeviceGetCount(_))? } {
            let gpu = Self::at(ordinal)?;
            if wanted(gpu)? {
                return Ok(Some(gpu));
            }
        }
        Ok(None)
    }

    pub fn attribute(self, attribute: CUdevice_attribute) -> Result<u32> {
        // SAFETY: writes only its result.
        Ok(unsafe { query!(cuDeviceGetAttribute(_, attribute, self.raw))? } as u32)
    }

    pub fn has(self, attribute: CUdevice_attribute) -> Result<bool> {
        Ok(self.attribute(attribute)? != 0)
    }

    /// Tells MIG instances of one GPU apart, too.
    pub fn uuid(self) -> Result<[u8; 16]> {
        // SAFETY: writes only its result.
        Ok(bytemuck::cast(unsafe { query!(cuDeviceGetUuid_v2(_, self.raw))? }.bytes))
    }

    pub fn describe(self) -> Result<Gpu> {
        let (mut name, mut bus_id) = ([0u8; 256], [0u8; 32]);
        // SAFETY: each writes no more than the length it is given.
        let memory = unsafe {
            call!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as _, self.raw))?;
            call!(cuDeviceGetPCIBusId(bus_id.as_mut_ptr().cast(), bus_id.len() as _, self.raw))?;
            query!(cuDeviceTotalMem_v2(_, self.raw))?
        };
        Ok(Gpu {
            ordinal: self.ordinal as usize,
            name: until_nul(&name),
            bus_id: until_nul(&bus_id).to_ascii_lowercase(),
            memory: memory as u64,
            compute_capability: ComputeCapability {
                major: self.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?,
                minor: self.attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?,
            },
        })
    }
}

/// The text that C code left in a buffer.
pub(super) fn until_nul(buffer: &[u8]) -> String {
    let text = CStr::from_bytes_until_nul(buffer).map_or(buffer, CStr::to_bytes);
    String::from_utf8_lossy(text).into_owned()
}
