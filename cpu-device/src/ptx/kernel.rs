//! Modules of PTX and their kernels, as the device's users see them.

use std::any::Any;
use std::collections::{BTreeSet, HashMap};
use std::ffi::CStr;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use cpp_demangle::DemangleOptions;
use parking_lot::Mutex;
use symheap_cuda_device::{DevicePtr, Error, Kernel, LaunchConfig, Module, Result};

use super::Environment;
use super::link::{Definition, Program};
use crate::Checked;
use crate::grid::{MAX_SHARED_BYTES, MAX_THREADS};
use crate::module::{Body, CpuKernel};

/// No real kernel's parameters take more.
const MAX_PARAMETER_BYTES: usize = 32764;

/// Linked PTX, with its own copy of each variable.
pub struct PtxModule(Arc<Program>);

impl PtxModule {
    pub(crate) fn link(environment: Arc<Environment>, units: &[&str]) -> Result<Self> {
        Ok(Self(Arc::new(Program::link(environment, units)?)))
    }

    /// Where a global or constant variable is, for as long as the module or a kernel of it lives.
    pub fn variable(&self, name: &str) -> Option<Range<u64>> {
        let Definition::Global { address, len } = self.0.find_anywhere(name)? else { return None };
        Some(address..address + len)
    }
}

impl Module for PtxModule {
    fn kernel(&self, symbol: &str) -> Result<Arc<dyn Kernel>> {
        let missing = || Error::Invalid(format!("the PTX has no kernel named {symbol}"));
        let Some(Definition::Function(index)) = self.0.find_anywhere(symbol) else {
            return Err(missing());
        };
        let entry = self.0.functions[index].kernel.as_ref().ok_or_else(missing)?;
        let parameter_sizes = entry.parameter_sizes.clone();
        let options = DemangleOptions::new().no_params().no_return_type();
        let demangled = cpp_demangle::Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"));
        let name = demangled.and_then(|it| it.demangle_with_options(&options).ok());
        let (needs, last_counts) = Default::default();
        let body = Body::Ptx(PtxKernel { program: self.0.clone(), index, needs, last_counts });
        let name = name.unwrap_or_else(|| symbol.into());
        Ok(Arc::new(CpuKernel { name, parameter_sizes, body, needs_multiprocessor: true }))
    }

    fn variable(&self, name: &CStr, size: usize) -> Result<Option<DevicePtr>> {
        let found = PtxModule::variable(self, &name.to_string_lossy());
        Ok(found.filter(|it| it.end - it.start == size as u64).map(|it| DevicePtr(it.start)))
    }
}

/// What a kernel asks of the device.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attributes {
    /// The shared variables that it and the functions it calls by name use.
    pub static_shared_bytes: u64,
    /// The local memory that its own code declares.
    pub local_bytes: u64,
    /// The most threads in a block.
    pub max_threads: u32,
}

/// What one launch did. Each thread's instructions and accesses count, and an atomic is both a load
/// and a store.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// PTX instructions, even those whose guard was false.
    pub instructions: u64,
    /// Loads from the device's own global memory. Constants are not among them.
    pub local_loads: u64,
    /// Loads and atomics that acquire, each of which empties a multiprocessor's cache.
    pub acquires: u64,
    /// Barriers of a block, once for all its threads.
    pub barriers: u64,
    /// Loads from pinned host memory.
    pub host_reads: u64,
    /// Loads from another PE's memory.
    pub peer_loads: u64,
    /// Stores to another PE's memory.
    pub peer_stores: u64,
    /// The bytes of those loads and stores.
    pub peer_bytes: u64,
    /// Fences and releases of system scope, once for the lanes of a warp that execute one together.
    pub system_fences: u64,
    /// Only in the weak mode: atomic, relaxed, acquire and release accesses to a word for which one
    /// of them has named a scope that leaves out another of the word's users.
    pub narrow_scopes: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.local_loads += other.local_loads;
        self.acquires += other.acquires;
        self.barriers += other.barriers;
        self.host_reads += other.host_reads;
        self.peer_loads += other.peer_loads;
        self.peer_stores += other.peer_stores;
        self.peer_bytes += other.peer_bytes;
        self.system_fences += other.system_fences;
        self.narrow_scopes += other.narrow_scopes;
    }
}

pub(crate) struct PtxKernel {
    pub(super) program: Arc<Program>,
    pub(super) index: usize,
    /// Or why it cannot run.
    needs: OnceLock<Checked<Attributes>>,
    last_counts: Mutex<Option<Counts>>,
}

impl PtxKernel {
    fn directives(&self) -> &HashMap<String, Vec<u64>> {
        &self.program.functions[self.index].kernel.as_ref().expect("it is a kernel").directives
    }

    /// Decodes the kernel and all that it calls by name.
    fn survey(&self) -> Checked<Attributes> {
        let (mut seen, mut shared) = (BTreeSet::from([self.index]), BTreeSet::new());
        let mut waiting = vec![self.index];
        let function = |index| self.program.function(index).map_err(ToString::to_string);
        while let Some(index) = waiting.pop() {
            let function = function(index)?;
            shared.extend(&function.shared_variables);
            waiting.extend(function.callees.iter().filter(|&&callee| seen.insert(callee)));
        }
        let bound = ["reqntid", "maxntid"].iter().find_map(|name| self.directives().get(*name));
        let threads =
            bound.map_or(u64::MAX, |it| it.iter().fold(1, |all, &n| n.saturating_mul(all)));
        let local_bytes = function(self.index)?.local_bytes;
        let sizes = self.program.shared_sizes.read();
        Ok(Attributes {
            static_shared_bytes: shared.into_iter().map(|index: usize| sizes[index]).sum(),
            local_bytes,
            max_threads: threads.min(MAX_THREADS.into()) as u32,
        })
    }

    pub(super) fn needs(&self) -> Checked<Attributes> {
        self.needs.get_or_init(|| self.survey()).clone()
    }

    /// Says why the interpreter cannot run it in any shape.
    pub fn check_supported(&self) -> Checked {
        self.needs()?;
        let has = |directive| self.directives().contains_key(directive);
        if has("reqnctapercluster") || has("explicitcluster") {
            return Err("it needs thread block clusters, which are unsupported".into());
        }
        Ok(())
    }

    /// Says why it cannot be launched in this shape, which is within the device's own limits.
    pub fn check_launch(&self, config: LaunchConfig, argument_bytes: usize) -> Checked {
        let (Attributes { static_shared_bytes, max_threads, .. }, block) =
            (self.needs()?, config.block);
        let required = self.directives().get("reqntid");
        let is_required =
            |it: &Vec<u64>| (0..3).all(|at| *it.get(at).unwrap_or(&1) == block[at].into());
        let shared = static_shared_bytes + u64::from(config.shared_bytes);
        if block.iter().product::<u32>() > max_threads {
            Err(format!("its launch bounds allow {max_threads} threads in a block, not {block:?}"))
        } else if let Some(required) = required.filter(|it| !is_required(it)) {
            Err(format!("it requires a block of {required:?}, not {block:?}"))
        } else if shared > MAX_SHARED_BYTES.into() {
            Err(format!(
                "a block has at most {MAX_SHARED_BYTES} bytes of shared memory, not {shared}"
            ))
        } else if argument_bytes > MAX_PARAMETER_BYTES {
            Err(format!("a kernel's parameters have at most {MAX_PARAMETER_BYTES} bytes"))
        } else {
            Ok(())
        }
    }

    /// Takes note of a launch that has ended.
    pub fn record(&self, name: &str, counts: Counts) {
        *self.last_counts.lock() = Some(counts);
        let Counts { instructions, host_reads, system_fences, .. } = counts;
        let Counts { peer_loads, peer_stores, peer_bytes, .. } = counts;
        if self.program.environment.options.print_counts {
            symheap_cuda_device::note!(
                "{name}: {instructions} instructions, {host_reads} reads of host memory, \
                 {peer_loads} loads from peers and {peer_stores} stores to them ({peer_bytes} \
                 bytes), {system_fences} system fences"
            );
        }
    }
}

fn interpreted(kernel: &dyn Kernel) -> Option<&PtxKernel> {
    let body = &(kernel as &dyn Any).downcast_ref::<CpuKernel>()?.body;
    if let Body::Ptx(kernel) = body { Some(kernel) } else { None }
}

/// What a kernel asks of the device, if it is PTX that can run.
pub fn attributes(kernel: &dyn Kernel) -> Option<Attributes> {
    interpreted(kernel)?.needs().ok()
}

/// What the latest launch to end did, if the kernel is PTX.
pub fn last_counts(kernel: &dyn Kernel) -> Option<Counts> {
    *interpreted(kernel)?.last_counts.lock()
}
