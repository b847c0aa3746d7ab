//! Which device the suites that run on any use.

use symheap::{DeviceChoice, Settings};

/// The one that `SYMHEAP_DEVICE` names, or else the CPU device.
pub fn device_under_test() -> DeviceChoice {
    match Settings::from_env().unwrap().device {
        DeviceChoice::Auto => DeviceChoice::Cpu,
        named => named,
    }
}
