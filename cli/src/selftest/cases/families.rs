//! The calls that only kernels have in this form. `families.cu` makes them, and checks them itself.

use anyhow::{Result, bail, ensure};
use symheap::{ErrorKind, Kernel, KernelArg, LaunchConfig, Memory, Pe};

use crate::selftest::interpreter::Initiator;
use crate::selftest::trial::{Trial, refused};

const SOURCE: &str = include_str!("families.cu");
/// `AREA_BYTES` of the source. Each of two blocks has two areas.
const AREA_BYTES: usize = 96 << 10;

/// `Family` of the source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Alignments,
    Strided,
    WaitSets,
    Collectives,
    Reductions,
    Refusals,
}

pub const ALL: &[(&str, Family)] = &[
    ("alignments", Family::Alignments),
    ("strided", Family::Strided),
    ("wait-sets", Family::WaitSets),
    ("team/movement", Family::Collectives),
    ("team/reductions", Family::Reductions),
    ("team/refusals", Family::Refusals),
];

pub fn compile(pe: &Pe) -> Result<[Kernel<'_>; 3]> {
    let names =
        ["exercise<symheap::Thread>", "exercise<symheap::Warp>", "exercise<symheap::Block>"];
    // SAFETY: the source holds only device code.
    Ok(unsafe { pe.device()?.compile("families.cu", SOURCE, names) }?)
}

pub fn exercise(trial: &Trial<'_>, family: Family) -> Result<()> {
    let pe = trial.pe;
    let kernel = &trial.kernels().families.as_ref().expect("they are compiled for this case")
        [trial.initiator as usize - 1];
    // A second block works on this team at the same time: up to the last three PEs, backwards.
    let team = pe.world().split_strided(pe.size() - 1, -1, pe.size().min(3))?;
    let number = team.as_ref().map_or(Ok(-1), |team| team.kernel_id())?;
    let on_teams = matches!(family, Family::Collectives | Family::Reductions);
    let blocks = 1 + u32::from(on_teams && team.is_some());

    let areas = pe.alloc::<u8>(trial.memory, 4 * AREA_BYTES)?;
    let failed_line = pe.alloc::<u32>(Memory::Device, 1)?;
    // The block has two whole warps and a short one. A second launch is by the short one, and
    // starts from whatever state the first left.
    let mut config = LaunchConfig::new(blocks, 1).cooperative();
    config.block = [4, 6, 3];
    let in_device_heap = u32::from(trial.memory == Memory::Device);
    let launches = 1 + usize::from(on_teams || trial.initiator == Initiator::Warp);
    for actor in [40u32, 70].into_iter().take(launches) {
        let args: &[&dyn KernelArg] =
            &[pe, &(family as u32), &actor, &number, &areas, &in_device_heap, &failed_line];
        // SAFETY: these are the kernel's parameters, it keeps within its areas, and all outlive
        // `synchronize`.
        unsafe { kernel.launch(config, args) }?;
    }
    let reported = pe.device()?.synchronize();
    match family {
        Family::Refusals => refused(reported, ErrorKind::InvalidArgument)?,
        _ => reported?,
    }
    let line = failed_line.at(0)?.get(pe.rank())? as usize;
    if let Some(text) = line.checked_sub(1).and_then(|index| SOURCE.lines().nth(index)) {
        bail!("not true at families.cu:{line}: {}", text.trim());
    }
    ensure!(line == 0, "the kernel's report was overwritten");
    Ok(pe.barrier()?)
}

#[cfg(test)]
mod tests {
    use symheap_cuda_device::Source;
    use symheap_cuda_device::cuda::{Compiler, ComputeCapability};

    /// One group of the three, which differ only in what `every_call.cu` compiles.
    #[test]
    #[ignore = "needs nvcc"]
    fn nvcc_accepts_the_kernel() {
        let kernels = &["exercise<symheap::Warp>"];
        let source = Source { name: "families.cu", text: super::SOURCE, kernels };
        let binary = Compiler::Nvcc.compile(source, ComputeCapability { major: 9, minor: 0 });
        assert_eq!(binary.unwrap().symbols.len(), 1);
    }
}
