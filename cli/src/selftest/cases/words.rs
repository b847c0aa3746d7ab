//! Single values, atomics, waits and tests. Every other word is a neighbour that must not change.

use anyhow::{Context, Result};
use symheap::Compare;

use super::ordering::pass_on;
use crate::selftest::interpreter::{Op, Step, Word};
use crate::selftest::trial::{Contents, Trial};

/// Runs a generic case for each type, and names the type in its error.
macro_rules! for_types {
    ($case:ident $args:tt: $($ty:ty),*) => {{
        $($case::<$ty> $args.context(std::any::type_name::<$ty>())?;)*
        Ok(())
    }};
}

pub fn values(trial: &Trial<'_>) -> Result<()> {
    for_types!(updates(trial, &[Op::PutValue, Op::GetValue]): u8, u16, u32, u64, f32, f64)
}

pub fn float_atomics(trial: &Trial<'_>) -> Result<()> {
    for_types!(updates(trial, &[Op::Fetch, Op::Set, Op::Swap]): f32, f64)
}

pub fn integer_atomics<Unsigned: Word, Signed: Word>(trial: &Trial<'_>) -> Result<()> {
    use Op::*;
    let ops =
        [Fetch, Set, Swap, CompareSwap, Add, FetchAdd, And, FetchAnd, Or, FetchOr, Xor, FetchXor];
    for_types!(updates(trial, &ops): Unsigned, Signed)
}

/// Applies each operation to three words, which lie in both halves of wider ones.
fn updates<T: Word>(trial: &Trial<'_>, ops: &[Op]) -> Result<()> {
    let (rank, count) = (trial.pe.rank(), 3 * ops.len());
    // The top bit of every byte is set, so that sums carry out of the word.
    let random = |pe, purpose: usize| T::of(trial.bits(pe, purpose as u8) | 0x8080_8080_8080_8080);
    let initial = |pe| (0..3 * count).map(|index| random(pe, index)).collect::<Vec<T>>();
    let script = |from: usize, to: usize| {
        let mut words = initial(to);
        let mut steps = Vec::new();
        for (number, &op) in ops.iter().flat_map(|op| [op; 3]).enumerate() {
            let index = 3 * number + 1;
            // A compare-swap matches once, and misses by the lowest bit and by the highest.
            let miss = [0, 1, 1 << (8 * size_of::<T>() - 1)][number % 3];
            let step = Step::new(op, to).word(index, random(from, 3 * count + number));
            let step = Step { comparand: words[index].bits() ^ miss, ..step };
            let (new, returns) = step.effect(words[index].bits());
            words[index] = T::of(new);
            steps.push(Step { returns, ..step });
        }
        (steps, words)
    };
    let mut scene = trial.scene(Contents { words: initial(rank), ..Contents::default() });
    (scene.steps, _) = script(rank, trial.next());
    (_, scene.after.words) = script(trial.previous(), rank);
    trial.play(&scene)
}

/// Three values in ascending order, which a comparison of the wrong sign or width misorders.
trait Ladder: Word {
    const RUNGS: [Self; 3];
}

macro_rules! ladders {
    ($($ty:ty: $rungs:expr),*) => { $(impl Ladder for $ty { const RUNGS: [Self; 3] = $rungs; })* };
}

ladders! {
    u32: [1, 2, 1 << 31], i32: [-3, 2, 1 << 16], f32: [-2.5, -1.5, 0.5],
    u64: [3, 1 << 32 | 2, 1 << 63], i64: [-3, 2, 1 << 32], f64: [-2.5, -1.5, 0.5]
}

/// Whether each comparison holds for a word below, at and above the value.
const TRUTH: [(Compare, [bool; 3]); 6] = [
    (Compare::Eq, [false, true, false]),
    (Compare::Ne, [true, false, true]),
    (Compare::Gt, [false, false, true]),
    (Compare::Ge, [false, true, true]),
    (Compare::Lt, [true, false, false]),
    (Compare::Le, [true, true, false]),
];

pub fn test(trial: &Trial<'_>) -> Result<()> {
    for_types!(test_each(trial): u32, i32, u64, i64, f32, f64)
}

fn test_each<T: Ladder>(trial: &Trial<'_>) -> Result<()> {
    let mut scene = trial.scene(Contents { words: T::RUNGS.into(), ..Contents::default() });
    for (compare, holds) in TRUTH {
        scene.steps.extend((0..3).map(|rung| {
            let step = Step::new(Op::Test, trial.pe.rank()).word(rung, T::RUNGS[1]);
            Step { compare, returns: holds[rung].into(), ..step }
        }));
    }
    trial.play(&scene)
}

pub fn wait(trial: &Trial<'_>) -> Result<()> {
    for_types!(wait_each(trial): u32, i32, u64, i64, f32, f64)
}

/// Each word starts where its comparison fails, and the previous PE moves it to where it holds.
fn wait_each<T: Ladder>(trial: &Trial<'_>) -> Result<()> {
    let rank = trial.pe.rank();
    let rungs = |wanted: bool| {
        let rung = |holds: [bool; 3]| holds.iter().position(|&holds| holds == wanted);
        TRUTH.map(|(_, holds)| T::RUNGS[rung(holds).expect("no comparison is constant")])
    };
    let mut scene = trial.scene(Contents { words: rungs(false).into(), ..Contents::default() });
    scene.after.words = rungs(true).into();
    for (index, ((compare, _), goal)) in TRUTH.into_iter().zip(rungs(true)).enumerate() {
        let set = Step::new(Op::Set, trial.next()).word(index, goal);
        let wait = Step { compare, ..Step::new(Op::Wait, rank).word(index, T::RUNGS[1]) };
        let look = Step { op: Op::GetValue, ..wait }.returning(goal);
        pass_on(trial, &mut scene.steps, &[set], &[wait, look]);
    }
    trial.play(&scene)
}
