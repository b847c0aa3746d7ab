//! The self-test's kernels, and how one is given a script.

use anyhow::Result;
use symheap::{Kernel, LaunchConfig, Memory, Pe, Slice};

use super::cases::families;
use super::script::{OP_IN_CPP, Step, Word};
use super::trial::{Buffer, Initiator, Operands};

/// What a script's source and sink may take together, outside the heaps and in shared memory.
pub const PRIVATE_BYTES: usize = 4 << 20;
pub const SHARED_BYTES: usize = 40 << 10;
/// Values that `flood` puts.
pub const FLOOD_VALUES: usize = 40 << 10;
/// Two whole warps and a short one.
const SCRIPT_THREADS: u32 = 72;

const NAMES: [&str; 6] = [
    "play<symheap::Thread>",
    "play<symheap::Warp>",
    "play<symheap::Block>",
    "contend",
    "flood",
    "occupy",
];

fn source() -> String {
    format!(
        "{OP_IN_CPP}\nconstexpr unsigned PRIVATE_BYTES = {PRIVATE_BYTES}, \
         SHARED_BYTES = {SHARED_BYTES}, FLOOD_VALUES = {FLOOD_VALUES};\n#line 1\n{}",
        include_str!("kernels.cu")
    )
}

pub struct Kernels<'pe> {
    pe: &'pe Pe,
    /// For a thread, a warp and a block.
    play: [Kernel<'pe>; 3],
    pub contend: Kernel<'pe>,
    pub flood: Kernel<'pe>,
    pub occupy: Kernel<'pe>,
    /// For a thread, a warp and a block. Compiled only for the cases that need them.
    pub families: Option<[Kernel<'pe>; 3]>,
}

/// `Step` of `kernels.cu`.
fn encode(step: &Step) -> [u64; 10] {
    let &Step { op, pe, remote, local, len, word, value, comparand, compare, signal, .. } = step;
    let [pe, remote, local, len, word] = [pe, remote, local, len, word].map(|field| field as u64);
    [op as u64, pe, remote, local, len, word, value, comparand, compare as u64, signal as u64]
}

impl<'pe> Kernels<'pe> {
    pub fn compile(pe: &'pe Pe, with_families: bool) -> Result<Self> {
        // SAFETY: the source holds only device code.
        let [thread, warp, block, contend, flood, occupy] =
            unsafe { pe.device()?.compile("kernels.cu", &source(), NAMES) }?;
        let families = with_families.then(|| families::compile(pe)).transpose()?;
        Ok(Self { pe, play: [thread, warp, block], contend, flood, occupy, families })
    }

    /// Returns what each step returned, and the wrong call that was reported, if any. `local` holds
    /// the source and then the sink; for a `buffer` outside the heaps, the kernel works on a copy.
    pub fn play<T: Word>(
        &self,
        initiator: Initiator,
        operands: &Operands<'_, T>,
        (buffer, local, source_len): (Buffer, &Slice<'_, u8>, usize),
        steps: &[Step],
    ) -> Result<(Vec<u64>, symheap::Result<()>)> {
        let pe = self.pe;
        let (copy_in, room): (u32, _) = match buffer {
            Buffer::Heap(_) => (0, usize::MAX),
            Buffer::Private => (1, PRIVATE_BYTES),
            Buffer::Shared => (2, SHARED_BYTES),
        };
        assert!(local.len() <= room, "a script's buffers are too large for {buffer:?}");
        let encoded = pe.alloc::<[u64; 10]>(Memory::Device, steps.len())?;
        let returned = pe.alloc::<u64>(Memory::Device, steps.len())?;
        encoded.put(&steps.iter().map(encode).collect::<Vec<_>>(), pe.rank())?;
        let [count, local_len, source_len] =
            [steps.len(), local.len(), source_len].map(|n| n as u32);
        let Operands { data, words, signals } = operands;
        // SAFETY: these are the kernel's parameters. It dereferences `local` only if that is device
        // memory, and the steps lie within their arrays or are refused. All outlive `synchronize`.
        unsafe {
            self.play[initiator as usize - 1].launch(
                LaunchConfig::new(1, SCRIPT_THREADS),
                &[
                    pe,
                    &encoded,
                    &returned,
                    &count,
                    data,
                    words,
                    &T::CODE,
                    signals,
                    local,
                    &local_len,
                    &source_len,
                    &copy_in,
                ],
            )
        }?;
        let reported = pe.device()?.synchronize();
        Ok((returned.to_vec(pe.rank())?, reported))
    }
}

#[cfg(test)]
mod tests {
    use symheap_cuda_device::Source;
    use symheap_cuda_device::cuda::{Compiler, ComputeCapability};

    fn accepts_the_kernels(compiler: Compiler, major: u32) {
        let source = Source { name: "kernels.cu", text: &super::source(), kernels: &super::NAMES };
        let binary = compiler.compile(source, ComputeCapability { major, minor: 0 }).unwrap();
        assert_eq!(binary.symbols.len(), super::NAMES.len());
        assert!(binary.cubin.starts_with(b"\x7fELF"));
    }

    #[test]
    #[ignore = "needs nvcc"]
    fn nvcc_accepts_the_kernels() {
        accepts_the_kernels(Compiler::Nvcc, 8);
    }

    #[test]
    #[ignore = "needs NVRTC"]
    fn nvrtc_accepts_the_kernels() {
        accepts_the_kernels(Compiler::Nvrtc, 9);
    }
}
