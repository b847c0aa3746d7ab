//! Random launches, reads and writes, against ordinary launches on one PE. `PROPTEST_CASES` sets
//! their number.

use proptest::collection::vec;
use proptest::prelude::*;
use symheap::{Array, GridArg, GridArray, KernelArg, LaunchConfig, Memory, Pe, Result};

use super::{KERNELS, SOURCE, Store, Tiling, array, kernels, routes};

const WORDS: usize = 1531;
const BYTES: i32 = 4 * WORDS as i32;
const MOST_STORES: usize = 24;

/// Each acts on one of two arrays, and a kernel reads the other. A member is taken modulo the size.
#[derive(Debug, Clone)]
enum Step {
    Write { start: usize, len: usize, value: u32, root: usize },
    Read { start: usize, len: usize, reader: usize },
    Stores { grid: [u32; 3], stores: Vec<Store> },
    Smear(Tiling),
}

/// No two overlap. Most are short and adjacent, and bytes have three values, so that a store often
/// repeats an older one.
fn stores() -> impl Strategy<Value = Vec<Store>> {
    let span = || prop_oneof![3 => 0..4, 1 => 0..700];
    vec((0..60, span(), span(), -BYTES..BYTES, 0..3), 0..MOST_STORES).prop_map(|wishes| {
        let mut end = 0;
        let place = |(block, gap, length, from, value): (i32, i32, i32, i32, i32)| {
            let to = BYTES.min(end + gap);
            end = BYTES.min(to + length);
            Store { block, to, from: from.min(BYTES - (end - to)), length: end - to, value }
        };
        wishes.into_iter().map(place).collect()
    })
}

fn tiling() -> impl Strategy<Value = Tiling> {
    let shapes = prop::sample::select(vec![[1531, 1, 1], [130, 11, 1], [70, 7, 3], [9, 13, 13]]);
    let small = || [0..3u32, 0..3, 0..3];
    (shapes, [1..6u32, 1..5, 1..4], small(), small(), 0..2u32).prop_map(
        |(shape, parts, halo, origin, wraps)| Tiling {
            shape,
            tile: [0, 1, 2].map(|axis| shape[axis].div_ceil(parts[axis])),
            halo,
            origin: [0, 1, 2].map(|axis| origin[axis] % shape[axis]),
            wraps,
        },
    )
}

fn step() -> impl Strategy<Value = Step> {
    let range = || (0..=WORDS).prop_flat_map(|start| (Just(start), 0..=WORDS - start, 0..5usize));
    // Often with fewer blocks than PEs.
    let grid = prop_oneof![[1..3u32, 1..3, 1..2], [1..5u32, 1..4, 1..4]];
    prop_oneof![
        1 => (range(), 0..3u32).prop_map(|((start, len, root), value)| Step::Write { start, len, value, root }),
        1 => range().prop_map(|(start, len, reader)| Step::Read { start, len, reader }),
        4 => (grid, stores()).prop_map(|(grid, stores)| Step::Stores { grid, stores }),
        2 => tiling().prop_map(Step::Smear),
    ]
}

/// A team-wide array, and what this PE has computed for it alone.
type Pair<'pe> = (GridArray<'pe, u32>, Array<'pe, u32>);

fn play(pe: &Pe, steps: &[(Step, bool, [u32; 5])]) -> Result<()> {
    let (me, size, device) = (pe.rank(), pe.size(), pe.device()?);
    // SAFETY: the source holds only device code.
    let ([store, smear, ..], [plain_store, plain_smear, ..]) =
        (kernels(&pe.world())?, unsafe { device.compile("grid.cu", SOURCE, KERNELS) }?);
    let pair =
        |name| Result::<Pair>::Ok((array(pe, name, WORDS)?, pe.alloc(Memory::Device, WORDS)?));
    let pairs = [pair("a")?, pair("b")?];
    let (list, own_list) =
        (array(pe, "stores", MOST_STORES)?, pe.alloc(Memory::Device, MOST_STORES)?);
    let check = |(shared, own): &Pair, start: usize, len: usize| {
        let mut found = vec![0; len];
        shared.read(start, &mut found)?;
        assert!(
            found == own.slice(start..start + len)?.to_vec(me)?,
            "{shared:?} differs on PE {me}"
        );
        Result::<()>::Ok(())
    };
    for (step, swapped, weights) in steps {
        let (from, to) = (&pairs[usize::from(*swapped)], &pairs[usize::from(!swapped)]);
        let weights = if weights[0] == 0 { &[1; 5][..size] } else { &weights[..size] };
        match *step {
            Step::Write { start, len, value, root } => {
                to.0.write(
                    start,
                    &vec![value; if me == root % size { len } else { 0 }],
                    root % size,
                )?;
                to.1.slice(start..start + len)?.put(&vec![value; len], me)?;
            }
            Step::Read { start, len, reader } if reader % size == me => check(to, start, len)?,
            Step::Read { .. } => {}
            Step::Stores { grid, ref stores } => {
                list.write(0, stores, size - 1)?;
                own_list.slice(..stores.len())?.put(stores, me)?;
                let (config, count) = (LaunchConfig::shaped(grid, [3, 1, 1]), stores.len() as i32);
                let args = [list.reads(), GridArg::value(count), from.0.reads(), to.0.writes()];
                let own_args: [&dyn KernelArg; 4] = [&own_list, &count, &from.1, &to.1];
                // SAFETY: these are the kernel's parameters, and the stores lie within the arrays.
                unsafe {
                    store.weighted(weights).launch(config, &args)?;
                    plain_store.launch(config, &own_args)?;
                }
            }
            Step::Smear(tiling) => {
                tiling.smear(&smear.weighted(weights), [&from.0, &to.0])?;
                // SAFETY: these are the kernel's parameters, and the arrays hold every shape.
                unsafe { plain_smear.launch(tiling.config(), &[&from.1, &to.1, &tiling]) }?;
            }
        }
        pe.quiet()?;
        device.synchronize()?;
    }
    pairs.iter().try_for_each(|pair| check(pair, 0, WORDS))
}

fn config() -> ProptestConfig {
    let default =
        ProptestConfig { max_shrink_iters: 200, failure_persistence: None, ..Default::default() };
    let is_set = std::env::var_os("PROPTEST_CASES").is_some();
    ProptestConfig { cases: if is_set { default.cases } else { 30 }, ..default }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_launches_give_what_one_pe_does(
        pes in 1..=5usize,
        route in 0..4usize,
        steps in vec((step(), any::<bool>(), prop::array::uniform5(0..4u32)), 1..30),
    ) {
        symheap::run_threads(pes, &routes()[route], |pe| play(pe, &steps)).unwrap();
    }
}
