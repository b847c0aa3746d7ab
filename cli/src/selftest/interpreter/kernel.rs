//! Has a kernel carry out a script.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use symheap::{Array, Kernel, LaunchConfig, Memory, Pe, Result};

use super::step::OP_IN_CPP;
use super::{Initiator, Script, Step, Word};

/// The most private memory that a script may have: in a `__device__` array, and in shared memory.
const PRIVATE_BYTES: usize = 4 << 20;
const SHARED_BYTES: usize = 40 << 10;
/// Two whole warps and a short one.
const THREADS: u32 = 72;

/// The kernels of [`source`], for a thread, a warp and a block.
pub const NAMES: [&str; 3] =
    ["play<symheap::Thread>", "play<symheap::Warp>", "play<symheap::Block>"];

pub fn source() -> String {
    format!(
        "{OP_IN_CPP}\nconstexpr unsigned PRIVATE_BYTES = {PRIVATE_BYTES}, \
         SHARED_BYTES = {SHARED_BYTES};\n#line 1\n{}",
        include_str!("kernel.cu")
    )
}

/// `Step` of `kernel.cu`. The kernel leaves what the step returned in the last word.
type Encoded = [u64; 14];

fn encode<D: Pod, W: Word>(script: &Script<'_, D, W>, step: &Step) -> Encoded {
    assert!(step.strides.is_none(), "only the host interprets strided transfers");
    let word = match step.op.is_on_a_signal() {
        true => script.signals[step.flag].address(),
        false => script.words[step.array].address(),
    };
    [
        step.op as u64,
        step.pe as u64,
        script.data[step.array].address() + step.remote as u64,
        step.local_array.map_or(0, |array| script.data[array].address()),
        step.local as u64,
        step.len as u64,
        word + step.word as u64,
        step.value,
        step.comparand,
        step.compare as u64,
        step.signal as u64,
        step.caller.unwrap_or(0) as u64,
        step.caller.is_some().into(),
        u64::MAX,
    ]
}

/// The kernels, and the device memory through which they are given scripts.
pub struct Player<'a> {
    pe: &'a Pe,
    kernels: &'a [Kernel<'a>; 3],
    steps: Array<'a, Encoded>,
    private: Array<'a, u8>,
}

impl<'a> Player<'a> {
    /// Makes room for scripts of up to so many steps and private bytes. Every PE must call it.
    pub fn new(
        pe: &'a Pe,
        kernels: &'a [Kernel<'a>; 3],
        steps: usize,
        bytes: usize,
    ) -> Result<Self> {
        let (steps, private) = (pe.alloc(Memory::Device, steps)?, pe.alloc(Memory::Device, bytes)?);
        Ok(Self { pe, kernels, steps, private })
    }

    /// Returns what each step returned, and the wrong call that was reported, if any. The kernel
    /// works on a copy of `private`, which is in shared memory or else in a `__device__` array.
    pub fn play<D: Pod, W: Word>(
        &self,
        group: Initiator,
        script: &Script<'_, D, W>,
        private: &mut [D],
        is_shared: bool,
    ) -> Result<(Vec<u64>, Result<()>)> {
        let (pe, rank, bytes) = (self.pe, self.pe.rank(), size_of_val(private));
        assert!(bytes <= if is_shared { SHARED_BYTES } else { PRIVATE_BYTES });
        let encoded: Vec<_> = script.steps.iter().map(|step| encode(script, step)).collect();
        let (steps, copy) = (self.steps.slice(..encoded.len())?, self.private.slice(..bytes)?);
        steps.put(&encoded, rank)?;
        copy.put(cast_slice::<D, u8>(private), rank)?;
        let [count, bytes, is_shared] = [steps.len() as u32, bytes as u32, is_shared.into()];
        // SAFETY: these are the kernel's parameters, and the steps lie within their arrays or are
        // refused. All outlive `synchronize`.
        unsafe {
            self.kernels[group as usize - 1].launch(
                LaunchConfig::new(1, THREADS),
                &[pe, &steps, &count, &W::CODE, &copy, &bytes, &is_shared],
            )
        }?;
        let reported = pe.device()?.synchronize();
        copy.get(cast_slice_mut::<D, u8>(private), rank)?;
        Ok((steps.to_vec(rank)?.iter().map(|&[.., returned]| returned).collect(), reported))
    }
}
