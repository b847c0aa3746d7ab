//! Carries a plan out on one PE, and compares the PE's memory with the model after each step.

use bytemuck::{bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use symheap::{
    Array, AtomicInteger, Element, Kernel, LaunchConfig, Memory, Pe, Pod, Result, Scope, Slice,
};

use crate::plan::{Action, Op, Step};
use crate::wishes::{Initiator, Kind, LONGEST_BYTES, MOST_OPS};

const POOL_BYTES: usize = MOST_OPS * LONGEST_BYTES;
/// As in `tests/cuda/interpreter.cu`.
type Instruction = [u64; 10];

pub trait Word: Pod {
    fn atomic(word: Element<'_, Self>, op: &Op) -> Result<Option<Self>>;
}

impl Word for u8 {
    fn atomic(_: Element<'_, u8>, _: &Op) -> Result<Option<u8>> {
        unreachable!("the plan has no atomics on bytes")
    }
}

impl Word for u32 {
    fn atomic(word: Element<'_, u32>, op: &Op) -> Result<Option<u32>> {
        atomic(word, op)
    }
}

impl Word for u64 {
    fn atomic(word: Element<'_, u64>, op: &Op) -> Result<Option<u64>> {
        atomic(word, op)
    }
}

fn narrow<T: Pod>(value: u64) -> T {
    pod_read_unaligned(&bytes_of(&value)[..size_of::<T>()])
}

fn atomic<T: AtomicInteger>(word: Element<'_, T>, op: &Op) -> Result<Option<T>> {
    let (value, pe) = (narrow(op.value), op.pe);
    match op.kind {
        Kind::Fetch => word.fetch(pe).map(Some),
        Kind::Swap => word.swap(value, pe).map(Some),
        Kind::CompareSwap => word.compare_swap(narrow(op.expected), value, pe).map(Some),
        Kind::FetchAdd => word.fetch_add(value, pe).map(Some),
        Kind::FetchAnd => word.fetch_and(value, pe).map(Some),
        Kind::FetchOr => word.fetch_or(value, pe).map(Some),
        Kind::FetchXor => word.fetch_xor(value, pe).map(Some),
        Kind::Set => word.set(value, pe).map(|()| None),
        Kind::Add => word.add(value, pe).map(|()| None),
        Kind::And => word.bit_and(value, pe).map(|()| None),
        Kind::Or => word.bit_or(value, pe).map(|()| None),
        Kind::Xor => word.bit_xor(value, pe).map(|()| None),
        kind => unreachable!("{kind:?} is no atomic"),
    }
}

#[track_caller]
fn assert_same(seen: &[u8], wanted: &[u8], what: std::fmt::Arguments<'_>) {
    let first = || seen.iter().zip(wanted).position(|(seen, wanted)| seen != wanted);
    assert!(seen == wanted, "{what} differs from the model, first at byte {:?}", first());
}

/// Starts one operation. `remote` and `flag` are on the context of `scope`.
fn start<'a, T: Word>(
    scope: &Scope<'a>,
    op: &Op,
    (remote, flag): (&Slice<'_, T>, Element<'_, u64>),
    (local, private): (Option<&'a Slice<'a, T>>, &'a mut Vec<T>),
) -> Result<()> {
    let Op { pe, value, signal, strides, .. } = *op;
    macro_rules! with {
        ($buffer:ident = $private:expr => $call:expr) => {
            match local {
                Some($buffer) => $call,
                None => {
                    let $buffer = $private;
                    $call
                }
            }
        };
    }
    match op.kind {
        Kind::Put => with!(from = &*private => remote.put(from, pe)),
        Kind::PutLater => with!(from = &*private => scope.put(remote, from, pe)),
        Kind::PutSignal => {
            with!(from = &*private => remote.put_signal(from, flag, value, signal, pe))
        }
        Kind::PutSignalLater => {
            with!(from = &*private => scope.put_signal(remote, from, flag, value, signal, pe))
        }
        Kind::PutStrided => with!(from = &*private => remote.put_strided(from, strides, pe)),
        Kind::Get => with!(to = private => remote.get(to, pe)),
        Kind::GetLater => with!(to = private => scope.get(to, remote, pe)),
        Kind::GetStrided => with!(to = private => remote.get_strided(to, strides, pe)),
        Kind::Signal => flag.signal(value, signal, pe),
        Kind::PutValue => remote.at(0)?.put(narrow(value), pe),
        Kind::GetValue => remote.at(0)?.get(pe).map(|got| private[0] = got),
        _ => T::atomic(remote.at(0)?, op).map(|old| private[0] = old.unwrap_or(private[0])),
    }
}

struct Executor<'pe, T: Pod> {
    pe: &'pe Pe,
    /// Each with its alignment.
    arrays: Vec<(Array<'pe, T>, usize)>,
    flags: [Array<'pe, u64>; 2],
    kernels: [Kernel<'pe>; 3],
    script: Array<'pe, Instruction>,
    pool: Array<'pe, u8>,
}

impl<T: Word> Executor<'_, T> {
    fn part(&self, (array, range): &(usize, std::ops::Range<usize>)) -> Result<Slice<'_, T>> {
        self.arrays[*array].0.slice(range.clone())
    }

    /// Operations with no quiet among them, and then a quiet.
    fn on_host(&self, ops: &[Op], context: Option<&symheap::Context<'_>>) -> Result<()> {
        let private = |op: &Op| {
            let mut buffer = vec![T::zeroed(); op.buffer[0].len() / size_of::<T>()];
            cast_slice_mut(&mut buffer).copy_from_slice(&op.buffer[0]);
            buffer
        };
        let mut buffers: Vec<_> = ops.iter().map(private).collect();
        let locals = ops.iter().map(|op| op.local.as_ref().map(|it| self.part(it)).transpose());
        let locals = locals.collect::<Result<Vec<_>>>()?;
        let mut sides = locals.iter().map(Option::as_ref).zip(&mut buffers);
        let work = |scope: &_| {
            ops.iter().zip(&mut sides).try_for_each(|(op, local)| {
                let (remote, flag) = (self.part(&op.remote)?, &self.flags[op.flag]);
                match (op.kind, context) {
                    (Kind::Fence, Some(context)) => context.fence(),
                    (Kind::Fence, None) => self.pe.fence(),
                    (_, Some(on)) => {
                        start(scope, op, (&remote.via(on)?, flag.via(on)?.at(0)?), local)
                    }
                    (_, None) => start(scope, op, (&remote, flag.at(0)?), local),
                }
            })
        };
        match context {
            Some(context) => context.nonblocking(work),
            None => self.pe.nonblocking(work),
        }?;
        for (op, buffer) in ops.iter().zip(&buffers) {
            assert_same(cast_slice(buffer), &op.buffer[1], format_args!("{:?}'s buffer", op.kind));
        }
        Ok(())
    }

    fn in_kernel(&self, ops: &[Op], kernel: usize, threads: u32) -> Result<()> {
        let (mut script, mut pools) = (Vec::<Instruction>::new(), [Vec::new(), Vec::new()]);
        for op in ops {
            script.push([
                op.kind as u64,
                op.pe as u64,
                self.part(&op.remote)?.address(),
                op.local.as_ref().map_or(Ok(0), |local| self.part(local).map(|it| it.address()))?,
                pools[0].len() as u64,
                (op.remote.1.len() * size_of::<T>()) as u64,
                op.value,
                op.expected,
                self.flags[op.flag].address(),
                op.signal as u64,
            ]);
            pools.iter_mut().zip(&op.buffer).for_each(|(pool, buffer)| pool.extend(buffer));
        }
        let (rank, pool) = (self.pe.rank(), self.pool.slice(..pools[0].len())?);
        self.script.slice(..script.len())?.put(&script, rank)?;
        pool.put(&pools[0], rank)?;
        let (count, bytes) = (script.len() as u64, pool.len() as u64);
        // SAFETY: these are the interpreter's parameters, and the script's addresses are valid.
        unsafe {
            let config = LaunchConfig::new(1, threads);
            self.kernels[kernel]
                .launch(config, &[self.pe, &self.script, &count, &self.pool, &bytes])
        }?;
        self.pe.device()?.synchronize()?;
        assert_same(&pool.to_vec(rank)?, &pools[1], format_args!("a kernel's private memory"));
        Ok(())
    }

    fn act(&mut self, action: &Action) -> Result<()> {
        match *action {
            Action::Allocate { memory, len, align } => {
                self.arrays.push((self.pe.alloc_aligned(memory, len, align)?, align));
            }
            Action::Resize { array, len } => self.arrays[array].0.resize(len)?,
            Action::Free { array, by_drop: true } => drop(self.arrays.remove(array)),
            Action::Free { array, by_drop: false } => self.arrays.remove(array).0.free()?,
            Action::Turn { pe, .. } if pe != self.pe.rank() => {}
            Action::Turn { by: Initiator::Thread, ref ops, .. } => self.in_kernel(ops, 0, 1)?,
            Action::Turn { by: Initiator::Warp, ref ops, .. } => self.in_kernel(ops, 1, 32)?,
            Action::Turn { by: Initiator::Block, ref ops, .. } => self.in_kernel(ops, 2, 70)?,
            Action::Turn { by, ref ops, .. } => {
                let context = (by == Initiator::Context).then(|| self.pe.context()).transpose()?;
                for batch in ops.split(|op| op.kind == Kind::Quiet) {
                    self.on_host(batch, context.as_ref())?;
                }
            }
        }
        Ok(())
    }
}

pub fn execute<T: Word>(pe: &Pe, steps: &[Step]) -> Result<()> {
    let source = include_str!("../cuda/interpreter.cu");
    let source = format!("#define POOL_BYTES {POOL_BYTES}\n{source}");
    let mut executor = Executor::<T> {
        pe,
        arrays: Vec::new(),
        flags: [pe.alloc(Memory::Host, 1)?, pe.alloc(Memory::Device, 1)?],
        // SAFETY: the source holds only device code.
        kernels: unsafe {
            pe.device()?.compile("interpreter.cu", &source, ["by_thread", "by_warp", "by_block"])
        }?,
        script: pe.alloc(Memory::Device, 2 * MOST_OPS)?,
        pool: pe.alloc(Memory::Device, POOL_BYTES)?,
    };
    let rank = pe.rank();
    for (number, Step { action, after }) in steps.iter().enumerate() {
        executor.act(action)?;
        pe.barrier()?;
        for (index, ((array, align), wanted)) in
            executor.arrays.iter().zip(&after[rank].arrays).enumerate()
        {
            let what = format!("after step {number}, array {index} on PE {rank}");
            assert_same(cast_slice(&array.to_vec(rank)?), wanted, format_args!("{what}"));
            assert_eq!(array.address() % *align as u64, 0);
        }
        for (flag, wanted) in executor.flags.iter().zip(after[rank].flags) {
            assert_eq!(flag.to_vec(rank)?, [wanted], "after step {number}, a flag on PE {rank}");
        }
        pe.barrier()?;
    }
    Ok(())
}
