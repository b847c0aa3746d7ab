//! What a case works with: it states the memory before, a script, and the memory after.

use anyhow::{Context, Result, bail, ensure};
use symheap::{Array, ErrorKind, Memory, Pe, Pod};

use super::interpreter::{Initiator, Script, Step, Word, host, kernel::Player};
use super::kernels::Kernels;

pub const MEMORIES: [Memory; 2] = [Memory::Host, Memory::Device];

pub fn memory_name(memory: Memory) -> &'static str {
    if memory == Memory::Host { "host" } else { "device" }
}

impl Initiator {
    pub const ALL: [Self; 4] = [Self::Host, Self::Thread, Self::Warp, Self::Block];

    pub fn name(self) -> &'static str {
        ["host", "thread", "warp", "block"][self as usize]
    }
}

/// Where the initiator's side of a transfer lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Buffer {
    /// Outside the heaps: host memory for the host, and a `__device__` array for a kernel.
    Private,
    /// A block's `__shared__` memory.
    Shared,
    Heap(Memory),
}

/// Bytes that look random, made by copying so that an unoptimised build is quick too.
pub struct Noise(Vec<u8>);

impl Noise {
    /// A prime, so that no shift by a power of two goes unseen.
    const PERIOD: usize = 65521;

    pub fn new() -> Self {
        Self((0..Self::PERIOD as u64).map(|index| scramble(index) as u8).collect())
    }

    fn take(&self, seed: u64, len: usize) -> Vec<u8> {
        let (head, tail) = self.0.split_at(scramble(seed) as usize % Self::PERIOD);
        let mut bytes = [tail, head].concat().repeat(len.div_ceil(Self::PERIOD));
        bytes.truncate(len);
        bytes
    }
}

fn scramble(seed: u64) -> u64 {
    let stir = |bits: u64| (bits ^ bits >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
    stir(stir(stir(seed + 1)))
}

/// One PE's memory around a script.
#[derive(Clone, Default)]
pub struct Contents<T> {
    /// The symmetric side of transfers.
    pub data: Vec<u8>,
    pub words: Vec<T>,
    pub signals: Vec<u64>,
    /// What puts read.
    pub source: Vec<u8>,
    /// What gets write.
    pub sink: Vec<u8>,
}

/// A script, and what it must do to this PE's memory while every other PE runs its own.
pub struct Scene<T> {
    pub before: Contents<T>,
    pub steps: Vec<Step>,
    pub after: Contents<T>,
    pub buffer: Buffer,
    /// Where the words and signals lie.
    pub flags: Memory,
    /// The error that the script must end in.
    pub refusal: Option<ErrorKind>,
}

/// One run of one case.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub pe: &'a Pe,
    pub memory: Memory,
    pub initiator: Initiator,
    pub kernels: Option<&'a Kernels<'a>>,
    pub noise: &'a Noise,
    /// Sets this case's data apart from what earlier ones left in memory.
    pub number: usize,
    /// If not, an ordering case leaves out the call that makes it right.
    pub guarded: bool,
}

/// Wrong data of the kind that a missing guard causes. No PE is still waiting for this one.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Stale(pub anyhow::Error);

impl<'a> Trial<'a> {
    pub fn next(&self) -> usize {
        (self.pe.rank() + 1) % self.pe.size()
    }

    pub fn previous(&self) -> usize {
        (self.pe.rank() + self.pe.size() - 1) % self.pe.size()
    }

    pub fn kernels(&self) -> &'a Kernels<'a> {
        self.kernels.expect("kernels are compiled for the cases that need them")
    }

    /// Bytes that any PE can work out, and that differ with `owner` and `purpose`.
    pub fn bytes(&self, owner: usize, purpose: u8, len: usize) -> Vec<u8> {
        self.noise.take(self.seed(owner, purpose), len)
    }

    /// As [`bytes`](Self::bytes), for one value.
    pub fn bits(&self, owner: usize, purpose: u8) -> u64 {
        scramble(self.seed(owner, purpose))
    }

    fn seed(&self, owner: usize, purpose: u8) -> u64 {
        (self.number as u64) << 40 | (owner as u64) << 8 | u64::from(purpose)
    }

    /// A scene in which nothing happens yet.
    pub fn scene<T: Word>(&self, before: Contents<T>) -> Scene<T> {
        let (buffer, flags) = (Buffer::Heap(self.memory), self.memory);
        Scene { after: before.clone(), before, steps: Vec::new(), buffer, flags, refusal: None }
    }

    /// Allocates an array, and puts this PE's `elements` in it.
    pub fn filled<T: Pod>(&self, memory: Memory, elements: &[T]) -> Result<Array<'a, T>> {
        let array = self.pe.alloc(memory, elements.len())?;
        array.put(elements, self.pe.rank())?;
        Ok(array)
    }

    /// Has the initiator carry out the script, and checks every result and every byte.
    pub fn play<T: Word>(&self, scene: &Scene<T>) -> Result<()> {
        let (Scene { before, steps, after, .. }, pe, rank) = (scene, self.pe, self.pe.rank());
        let data = self.filled(self.memory, &before.data)?;
        let words = self.filled(scene.flags, &before.words)?;
        let signals = self.filled(scene.flags, &before.signals)?;
        // The source and the sink are one buffer: the script's second data, or its private memory.
        let (mut local, split) = ([&before.source[..], &before.sink].concat(), before.source.len());
        let (in_heap, private) = match scene.buffer {
            Buffer::Heap(memory) => (Some(self.filled(memory, &local)?), &mut [][..]),
            _ => (None, &mut local[..]),
        };
        let located = |step: &Step| Step {
            local_array: in_heap.is_some().then_some(1),
            local: step.local + if step.op.is_get() { split } else { 0 },
            ..*step
        };
        let script = Script {
            steps: &steps.iter().map(located).collect::<Vec<_>>(),
            data: &[data.slice(..)?, in_heap.as_ref().unwrap_or(&data).slice(..)?],
            words: &[words.slice(..)?],
            signals: &[signals.slice(..)?],
        };
        let player = || Player::new(pe, &self.kernels().play, steps.len(), private.len());
        let player = (self.initiator != Initiator::Host).then(player).transpose()?;
        pe.barrier()?;

        let (returned, outcome) = match &player {
            Some(player) => {
                player.play(self.initiator, &script, private, scene.buffer == Buffer::Shared)?
            }
            None => match host::play(pe, None, &script, private) {
                Ok(returned) => (returned, Ok(())),
                Err(error) => (Vec::new(), Err(error)),
            },
        };
        match scene.refusal {
            Some(kind) => refused(outcome, kind).with_context(|| format!("{steps:?}"))?,
            None => outcome?,
        }
        for (index, (&Step { op, pe, returns, .. }, &value)) in
            steps.iter().zip(&returned).enumerate()
        {
            ensure!(
                value == returns,
                "step {index}, {op:?} on PE {pe}, returned {value:#x} and not {returns:#x}"
            );
        }

        // The buffers are read first: they must be complete with no help from the barrier.
        in_heap.iter().try_for_each(|array| array.get(&mut local, rank))?;
        same("the source", &local[..split], &after.source)?;
        pe.barrier()?;
        same("the symmetric data", &data.to_vec(rank)?, &after.data)?;
        same("the words", &words.to_vec(rank)?, &after.words)?;
        same("the signals", &signals.to_vec(rank)?, &after.signals)?;
        Ok(same("what was got", &local[split..], &after.sink).map_err(Stale)?)
    }
}

/// Checks that a call ended in an error of this kind.
pub fn refused<T>(outcome: symheap::Result<T>, kind: ErrorKind) -> Result<()> {
    match outcome {
        Err(error) if error.kind() == kind => Ok(()),
        Err(error) => Err(error).context(format!("expected the error {kind:?}")),
        Ok(_) => bail!("expected the error {kind:?}, but there was none"),
    }
}

/// Compares bit patterns, and names the first difference.
pub fn same<T: Word>(what: &str, found: &[T], expected: &[T]) -> Result<()> {
    if bytemuck::cast_slice::<T, u8>(found) == bytemuck::cast_slice::<T, u8>(expected) {
        return Ok(());
    }
    let len = expected.len();
    ensure!(found.len() == len, "{what}: {} elements, and not {len}", found.len());
    let mut wrong = (0..len).filter(|&at| found[at].bits() != expected[at].bits());
    let first = wrong.next().expect("the bytes differ");
    bail!(
        "wrong data in {what}: {} of {len} elements differ; element {first} is {:#x} and not {:#x}",
        1 + wrong.count(),
        found[first].bits(),
        expected[first].bits()
    )
}
