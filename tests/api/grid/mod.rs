//! One kernel, launched across PEs.

mod errors;
mod random;

use bytemuck::{Pod, Zeroable};
use symheap::{
    Footprint, GridArg, GridArray, GridKernel, LaunchConfig, Memory, Reduction, Result, Settings,
    Team, TransportChoice,
};

use crate::{job, settings};

const SOURCE: &str = include_str!("../../cuda/grid.cu");
const KERNELS: [&str; 4] = ["store", "smear", "tally", "misbehave"];

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Store {
    block: i32,
    to: i32,
    from: i32,
    length: i32,
    value: i32,
}

#[derive(Debug, Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Tiling {
    shape: [u32; 3],
    tile: [u32; 3],
    halo: [u32; 3],
    origin: [u32; 3],
    wraps: u32,
}

impl Tiling {
    /// Of what `smear` reads, and of what it writes.
    fn footprints(self) -> [Footprint; 2] {
        let [shape, tile, halo, origin] =
            [self.shape, self.tile, self.halo, self.origin].map(|it| it.map(|it| it as usize));
        let tiles = Footprint::tiles(shape, tile).origin(origin);
        [if self.wraps != 0 { tiles.halo(halo).wrapping() } else { tiles.halo(halo) }, tiles]
    }

    fn config(self) -> LaunchConfig {
        let grid = [0, 1, 2].map(|axis| self.shape[axis].div_ceil(self.tile[axis]));
        LaunchConfig::shaped(grid, [1; 3])
    }

    fn smear(self, kernel: &GridKernel<'_>, [from, to]: [&GridArray<'_, u32>; 2]) -> Result<()> {
        let [read, written] = self.footprints();
        let args = [from.reads().within(read), to.writes().within(written), GridArg::value(self)];
        // SAFETY: these are the kernel's parameters, and the arrays are of the tiling's shape.
        unsafe { kernel.launch(self.config(), &args) }
    }
}

/// Mapped and over TCP, each on a plain and a discrete device.
fn routes() -> [Settings; 4] {
    [0, 1, 2, 3].map(|route| {
        let mut settings = settings();
        settings.device_size = Some(32 << 20);
        settings.cpu_discrete = route % 2 == 1;
        settings.transport = [TransportChoice::Shm, TransportChoice::Tcp][route / 2];
        settings
    })
}

fn kernels<'pe>(team: &Team<'pe>) -> Result<[GridKernel<'pe>; 4]> {
    // SAFETY: the source holds only device code.
    unsafe { team.compile_grid("grid.cu", SOURCE, KERNELS) }
}

/// For the world.
fn array<'pe, T: Pod>(pe: &'pe symheap::Pe, name: &str, len: usize) -> Result<GridArray<'pe, T>> {
    pe.world().grid_array(name, pe.alloc(Memory::Device, len)?)
}

/// Has block `block` of `blocks` fill `length` bytes at `to` with `value`, for each such row.
fn fill(
    pe: &symheap::Pe,
    kernel: &GridKernel<'_>,
    out: &GridArray<'_, u8>,
    rows: &[[i32; 4]],
) -> Result<()> {
    let store =
        |&[block, to, length, value]: &[i32; 4]| Store { block, to, from: -1, length, value };
    let stores = array(pe, "stores", rows.len())?;
    stores.write(0, &rows.iter().map(store).collect::<Vec<_>>(), 0)?;
    let args = [stores.reads(), GridArg::value(rows.len() as i32), out.reads(), out.writes()];
    // SAFETY: these are the kernel's parameters, and callers keep within the array.
    unsafe { kernel.launch(LaunchConfig::new(pe.size() as u32, 1), &args) }
}

#[test]
fn a_stencil_step_moves_its_halos_whatever_the_arrays_size() {
    job(3, &routes()[0], |pe| {
        let [_, smear, ..] = kernels(&pe.world())?;
        for height in [12, 120] {
            let (shape, tile) = ([128, height, 1], [32, 2, 1]);
            let tiling = Tiling { shape, tile, halo: [1, 1, 0], ..Tiling::zeroed() };
            let [even, odd] = ["even", "odd"].map(|name| array(pe, name, 128 * height as usize));
            let (even, odd) = (even?, odd?);
            tiling.smear(&smear, [&even, &odd])?;
            tiling.smear(&smear, [&odd, &even])?;
            let before = even.moved_bytes() + odd.moved_bytes();
            tiling.smear(&smear, [&even, &odd])?;
            let neighbours = if pe.rank() == 1 { 2 } else { 1 };
            assert_eq!(even.moved_bytes() + odd.moved_bytes() - before, neighbours * 128 * 4);
        }
        Ok(())
    });
}

#[test]
fn only_changed_pages_move_and_only_once_they_are_needed() {
    job(2, &routes()[2], |pe| {
        let [store, ..] = kernels(&pe.world())?;
        let (input, out) = (array::<u8>(pe, "input", 100_000)?, array::<u8>(pe, "out", 100_000)?);
        let stores = array(pe, "stores", 1)?;
        stores.write(0, &[Store { block: 1, to: 700, from: 5, length: 2, value: 0 }], 0)?;
        input.write(0, &vec![1; 100_000], 0)?;
        assert_eq!(input.moved_bytes(), 0);
        for _ in 0..3 {
            let args = [stores.reads(), GridArg::value(1), input.reads(), out.writes()];
            // SAFETY: these are the kernel's parameters.
            unsafe { store.weighted(&[0, 1]).launch(LaunchConfig::new(2, 1), &args) }?;
        }
        assert_eq!([input.moved_bytes(), out.moved_bytes()], [[0, 0], [100_000, 0]][pe.rank()]);
        for _ in 0..2 {
            assert_eq!(out.to_vec()?[699..703], [0, 1, 1, 0]);
            assert_eq!(out.moved_bytes(), [256, 0][pe.rank()]);
        }
        Ok(())
    });
}

#[test]
fn a_store_of_a_stale_value_is_not_lost() {
    job(2, &routes()[0], |pe| {
        let ([store, ..], out) = (kernels(&pe.world())?, array(pe, "out", 9)?);
        fill(pe, &store, &out, &[[0, 8, 1, 2]])?;
        fill(pe, &store, &out, &[[1, 8, 1, 0]])?;
        assert_eq!(out.to_vec()?, [0; 9]);
        Ok(())
    });
}

#[test]
fn changes_that_are_many_or_larger_than_the_scratch_are_merged() {
    const LEN: usize = 9 << 20;
    job(2, &routes()[3], |pe| {
        let ([store, ..], out) = (kernels(&pe.world())?, array(pe, "out", LEN)?);
        let bytes = |offset, value, step| {
            (0..LEN as i32).step_by(step).map(move |to| [value, to + offset, 1, value])
        };
        // Every page has both writers; then every fourth has one, and every eighth both.
        let dense: Vec<_> = bytes(0, 1, 256).chain(bytes(1, 2, 256)).collect();
        let sparse: Vec<_> = bytes(2, 1, 1024).chain(bytes(3, 2, 2048)).collect();
        let mut expected = vec![0; LEN];
        for rows in [dense, sparse] {
            fill(pe, &store, &out, &rows)?;
            rows.iter().for_each(|&[_, to, _, value]| expected[to as usize] = value as u8);
        }
        assert!(out.to_vec()? == expected);
        Ok(())
    });
}

#[test]
fn each_column_accumulates_on_its_own() {
    for settings in [&routes()[0], &routes()[3]] {
        job(5, settings, |pe| {
            pe.device()?;
            let (_, team) = pe.world().split_2d(2)?;
            let [.., tally, _] = kernels(&team)?;
            let sums = team.grid_array("sums", pe.alloc::<u64>(Memory::Device, 100)?)?;
            let least = team.grid_array("least", pe.alloc::<i32>(Memory::Device, 1)?)?;
            let greatest = team.grid_array("greatest", pe.alloc::<i64>(Memory::Device, 1)?)?;
            let highest = team.grid_array("highest", pe.alloc::<u32>(Memory::Device, 1)?)?;
            sums.write(0, &[7; 100], 1)?;
            least.write(0, &[i32::MAX], 0)?;
            greatest.write(0, &[i64::MIN], 1)?;
            let args = [
                sums.accumulates(Reduction::Sum),
                least.accumulates(Reduction::Min),
                greatest.accumulates(Reduction::Max),
                highest.accumulates(Reduction::Max),
            ];
            let (blocks, mut expected) = (50 + pe.rank() as u32 % 2, [7; 100]);
            for blocks in [2, blocks] {
                // SAFETY: these are the kernel's parameters.
                unsafe { tally.launch(LaunchConfig::new(blocks, 4), &args) }?;
                (0..4 * u64::from(blocks))
                    .for_each(|at| expected[at as usize % 100] += 1 << 33 | at);
                let last = 4 * blocks - 1;
                assert_eq!(sums.to_vec()?, expected);
                assert_eq!(least.to_vec()?, [50 - last as i32]);
                assert_eq!(greatest.to_vec()?, [i64::from(last) - 5]);
                assert_eq!(highest.to_vec()?, [last << 24]);
            }
            Ok(())
        });
    }
}
