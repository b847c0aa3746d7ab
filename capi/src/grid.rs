//! Launching one kernel across a team.

use std::ffi::{CStr, c_char};
use std::ptr::without_provenance;

use symheap::internal::{Raw, Replica, Use, grid_value, invalid};
use symheap::{Error, Footprint, GridArg, GridKernel, LaunchConfig, Result};

use crate::handles::Handles;
use crate::pointers::{elements, not_null};
use crate::team::{self, shmem_team_t};

pub type shmemx_grid_array_t = *const Replica<'static>;
pub type shmemx_grid_kernel_t = *const Kernel;

pub struct Kernel {
    kernel: GridKernel<'static>,
    members: usize,
}

#[repr(C)]
pub struct shmemx_grid_footprint_t {
    shape: [usize; 3],
    tile: [usize; 3],
    halo: [usize; 3],
    origin: [usize; 3],
    wraps: i32,
}

#[repr(C)]
pub struct shmemx_grid_arg_t {
    mark: i32,
    array: shmemx_grid_array_t,
    footprint: *const shmemx_grid_footprint_t,
    by_value: *const u8,
    size: usize,
}

#[repr(C)]
pub struct shmemx_grid_config_t {
    grid: [u32; 3],
    block: [u32; 3],
    shared_bytes: u32,
    weights: *const u32,
    unchecked: i32,
}

/// `SHMEMX_GRID_READ` and the constants after it. `SHMEMX_GRID_VALUE` is 0.
const USES: [Use; 8] = [
    Use::Read,
    Use::Write,
    Use::Write,
    Use::Add,
    Use::SignedMin,
    Use::SignedMax,
    Use::UnsignedMin,
    Use::UnsignedMax,
];

pub static ARRAYS: Handles<Replica<'static>> = Handles::new();
pub static KERNELS: Handles<Kernel> = Handles::new();

fn not_live<T>(name: &str, handle: *const T) -> Error {
    invalid(format!("{name} ({handle:p}) is null, or was destroyed already"))
}

pub unsafe fn find<T>(
    among: &'static Handles<T>,
    name: &str,
    handle: *const T,
) -> Result<&'static T> {
    // SAFETY: the crate's contract.
    let found = if handle.is_null() { None } else { unsafe { among.get(handle.addr()) } };
    found.ok_or_else(|| not_live(name, handle))
}

pub fn destroy<T>(among: &Handles<T>, name: &str, handle: *const T) -> Result<()> {
    let is_done = handle.is_null() || among.remove(handle.addr()).is_some();
    if is_done { Ok(()) } else { Err(not_live(name, handle)) }
}

pub fn destroy_all() {
    ARRAYS.remove_if(|_| true);
    KERNELS.remove_if(|_| true);
}

unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Result<&'a str> {
    not_null(name, pointer)?;
    // SAFETY: the crate's contract.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| invalid(format!("{name} is not UTF-8")))
}

pub unsafe fn create_array(
    on: Raw<'static>,
    team: shmem_team_t,
    name: *const c_char,
    memory: *mut u8,
    (count, size): (usize, usize),
) -> Result<shmemx_grid_array_t> {
    // SAFETY: the crate's contract.
    let (team, name) = unsafe { (team::valid(on, team)?, text("name", name)?) };
    let memory = on.symmetric("memory", memory, count.saturating_mul(size) as u64, 1);
    Ok(without_provenance(ARRAYS.insert(Replica::new(&team, name, memory, (count, size))?)))
}

/// Reads if there is no `root`, and otherwise writes.
pub unsafe fn transfer(
    on: Raw<'static>,
    array: shmemx_grid_array_t,
    (start, count): (usize, usize),
    (name, buffer): (&str, *const u8),
    root: Option<i32>,
) -> Result<()> {
    // SAFETY: the crate's contract.
    let array = unsafe { find(&ARRAYS, "array", array) }?;
    let root = root.map(|root| root as isize as usize);
    let buffer = match count == 0 || root.is_some_and(|root| root != array.team.rank()) {
        true => on.local(name, std::ptr::dangling::<u8>(), 0),
        false => on.local(name, buffer, array.element.saturating_mul(count as u64)),
    }?;
    // SAFETY: the crate's contract; a buffer that is not used was replaced.
    unsafe {
        match root {
            Some(root) => array.write(start, count, buffer, root),
            None => array.read(start, count, buffer),
        }
    }
}

pub unsafe fn compile(
    on: Raw<'static>,
    team: shmem_team_t,
    [file_name, source, name]: [*const c_char; 3],
) -> Result<shmemx_grid_kernel_t> {
    // SAFETY: the crate's contract.
    let (team, file_name, source, name) = unsafe {
        let team = team::valid(on, team)?;
        (team, text("file_name", file_name)?, text("source", source)?, text("name", name)?)
    };
    // SAFETY: the crate's contract.
    let [kernel] = unsafe { team.compile_grid(file_name, source, [name]) }?;
    Ok(without_provenance(KERNELS.insert(Kernel { kernel, members: team.size() })))
}

/// A size in y or z that an initialiser has left out is 1.
fn filled<T: Ord + From<u8>>([x, y, z]: [T; 3]) -> [T; 3] {
    [x, y.max(1.into()), z.max(1.into())]
}

unsafe fn argument(arg: &shmemx_grid_arg_t) -> Result<GridArg<'static>> {
    // SAFETY: the crate's contract.
    let (given, footprint) = unsafe {
        let given = match USES.get((arg.mark as usize).wrapping_sub(1)) {
            Some(usage) => find(&ARRAYS, "array", arg.array)?.argument(*usage),
            None if arg.mark == 0 => grid_value(elements("by_value", arg.by_value, arg.size)?),
            None => {
                return Err(invalid(format!("mark ({}) is no SHMEMX_GRID_ constant", arg.mark)));
            }
        };
        (given, arg.footprint.as_ref())
    };
    let Some(stated) = footprint else { return Ok(given) };
    let tiles = Footprint::tiles(filled(stated.shape), stated.tile);
    let footprint = tiles.halo(stated.halo).origin(stated.origin);
    Ok(given.within(if stated.wraps != 0 { footprint.wrapping() } else { footprint }))
}

pub unsafe fn launch(
    kernel: shmemx_grid_kernel_t,
    config: *const shmemx_grid_config_t,
    args: *const shmemx_grid_arg_t,
    count: usize,
) -> Result<()> {
    // SAFETY: the crate's contract, which for a launch is that of `GridKernel::launch`.
    unsafe {
        let Kernel { kernel, members } = find(&KERNELS, "kernel", kernel)?;
        let config = &elements("config", config, 1)?[0];
        let mut kernel = if config.unchecked != 0 { kernel.unchecked() } else { kernel.clone() };
        if !config.weights.is_null() {
            kernel = kernel.weighted(elements("weights", config.weights, *members)?);
        }
        let shape = LaunchConfig::shaped(filled(config.grid), filled(config.block));
        let args = elements("args", args, count)?.iter().map(|arg| argument(arg));
        kernel.launch(shape.shared_bytes(config.shared_bytes), &args.collect::<Result<Vec<_>>>()?)
    }
}
