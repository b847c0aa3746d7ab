//! The calls that only code from NVIDIA's own compiler and headers makes.

use super::errors::{Code, Outcome, refuse};
use super::launch::{self, Dim3, Shape};
use super::properties::{self, Properties};
use super::{Handle, Out, binaries, give, kernels, require};

/// `cudaLaunchConfig_t`.
#[repr(C)]
struct LaunchConfig {
    shape: Shape,
    attributes: *const LaunchAttribute,
    count: u32,
}

/// `cudaLaunchAttribute`.
#[repr(C)]
struct LaunchAttribute {
    id: u32,
    _padding: std::mem::MaybeUninit<u32>,
    value: [std::mem::MaybeUninit<u32>; 16],
}

impl LaunchAttribute {
    /// Whether it asks for a cooperative launch.
    ///
    /// # Safety
    /// The program has set the value that goes with the id.
    unsafe fn is_cooperative(&self) -> Outcome<bool> {
        const COOPERATIVE: u32 = 2;
        const CLUSTER_DIMENSION: u32 = 4;
        // SAFETY: the caller's promise.
        let word = |index: usize| unsafe { self.value[index].assume_init() };
        let lacking = match self.id {
            COOPERATIVE => return Ok(word(0) != 0),
            CLUSTER_DIMENSION if (0..3).any(|axis| word(axis) > 1) => "clusters",
            7 => "cudaLaunchAttributeProgrammaticEvent",
            12 => "cudaLaunchAttributeLaunchCompletionEvent",
            13 => "cudaLaunchAttributeDeviceUpdatableKernelNode",
            // The others are hints, or permit an overlap that need not happen.
            id => return require(id <= 16, Code::InvalidValue).map(|()| false),
        };
        let why = format!("the CPU device does not have {lacking}");
        Err(refuse("cudaLaunchKernelEx", why, Code::NotSupported))
    }
}

/// A `cudaKernel_t` is the stub's address. The stub asks only once, so this must not fail.
pub(super) extern "C" fn __cudaGetKernel(
    kernel: &mut std::mem::MaybeUninit<usize>,
    stub: usize,
) -> Code {
    kernel.write(stub);
    Code::Success
}

calls! {
    unexported

    fn __cudaPushCallConfiguration(_, grid: Dim3, block: Dim3, shared_bytes: usize, stream: Handle) {
        launch::symheap_cuda_push_configuration(grid, block, shared_bytes, stream);
        Ok(())
    }

    fn __cudaPopCallConfiguration(
        _, grid: Out<'_, Dim3>, block: Out<'_, Dim3>,
        shared_bytes: Out<'_, usize>, stream: Out<'_, Handle>,
    ) {
        let shape = launch::pop_configuration()?;
        give(grid, || Ok(shape.grid))?;
        give(block, || Ok(shape.block))?;
        give(shared_bytes, || Ok(shape.shared_bytes))?;
        give(stream, || Ok(shape.stream))
    }

    fn cudaLaunchKernelExC(
        runtime, config: Option<&LaunchConfig>, stub: usize, arguments: *const *const u8,
    ) {
        let config = config.filter(|config| config.count == 0 || !config.attributes.is_null());
        let config = config.ok_or(Code::InvalidValue)?;
        let mut cooperative = false;
        for index in 0..config.count as usize {
            // SAFETY: the module's contract.
            cooperative |= unsafe { (*config.attributes.add(index)).is_cooperative() }?;
        }
        // SAFETY: the module's contract.
        unsafe { launch::launch(runtime, stub, config.shape, arguments, cooperative) }
    }

    fn cudaGetKernel(runtime, kernel: Out<'_, usize>, stub: usize) {
        give(kernel, || kernels::find(runtime, stub).map(|_| stub))
    }

    fn cudaGetSymbolSize(runtime, bytes: Out<'_, usize>, symbol: usize) {
        give(bytes, || Ok(binaries::variable(runtime, symbol)?.ok_or(Code::InvalidSymbol)?.len()))
    }

    fn cudaGetDeviceProperties(runtime, properties: Out<'_, Properties>, device: i32) {
        give(properties, || properties::all(runtime, device))
    }
}
