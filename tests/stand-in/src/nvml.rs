//! What `libnvidia-ml` says of the machine's GPUs. A handle is a GPU's number plus 1.

use std::ffi::{CStr, c_char};
use std::ops::Range;

use crate::codes::Code;
use crate::config::{CONFIG, Peers};
use crate::device::{uuid_byte, write_text};
use crate::entry::{broken, exports};

/// `NVML_ERROR_NOT_FOUND`
const NOT_FOUND: Code = 6;
/// `NVML_P2P_STATUS_NOT_SUPPORTED`
const NOT_SUPPORTED: u32 = 5;

fn known() -> Range<i32> {
    if CONFIG.is_confined { CONFIG.first_gpu..CONFIG.first_gpu + 1 } else { 0..CONFIG.machine_gpus }
}

fn name(gpu: i32) -> String {
    format!(
        "GPU-{}",
        [4, 2, 2, 2, 6].map(|bytes| format!("{:02x}", uuid_byte(gpu)).repeat(bytes)).join("-")
    )
}

exports! {
    fn nvmlInit_v2() {
        Ok(())
    }

    fn nvmlShutdown() {
        Ok(())
    }

    fn nvmlDeviceGetCount_v2(count: &mut u32) {
        *count = known().len() as u32;
        Ok(())
    }

    fn nvmlDeviceGetHandleByIndex_v2(index: u32, device: &mut usize) {
        *device = known().nth(index as usize).ok_or(NOT_FOUND)? as usize + 1;
        Ok(())
    }

    fn nvmlDeviceGetHandleByUUID(uuid: *const c_char, device: &mut usize) {
        // SAFETY: the caller passes a C string.
        let uuid = unsafe { CStr::from_ptr(uuid) }.to_string_lossy();
        *device = known().find(|&gpu| name(gpu) == uuid).ok_or(NOT_FOUND)? as usize + 1;
        Ok(())
    }

    fn nvmlDeviceGetUUID(device: usize, uuid: *mut c_char, len: i32) {
        // SAFETY: the caller gives `len` bytes.
        unsafe { write_text(uuid, len, &name(device as i32 - 1)) };
        Ok(())
    }

    fn nvmlDeviceGetP2PStatus(_own: usize, _peer: usize, capability: u32, status: &mut u32) {
        let needed = match capability {
            0 | 1 => Peers::Access,
            3 => Peers::Atomics,
            _ => broken(&format!("capability {capability} is not modelled")),
        };
        *status = if CONFIG.peers >= needed { 0 } else { NOT_SUPPORTED };
        Ok(())
    }
}
