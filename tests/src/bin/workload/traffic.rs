//! Rounds of mixed operations round a ring. Whatever a call returns without an error is checked.

use symheap::{
    Array, Compare, Kernel, LaunchConfig, Memory, Pe, Reduction, Result, SignalOp, Stream,
};

const WORDS: usize = 4096;
const SIGNAL: usize = 0;
const COUNTER: usize = 1;
const LOCK: usize = 2;
const GUARDED: usize = 3;
const SUM: usize = 4;

/// As in `traffic.cu`.
fn pattern(round: u64, pe: usize) -> Vec<u64> {
    (0..1 + round * 997 % WORDS as u64).map(|at| round << 32 | (pe as u64) << 16 | at).collect()
}

#[track_caller]
fn check(is_right: bool) {
    assert!(is_right, "wrong data");
}

pub struct Traffic<'pe> {
    pe: &'pe Pe,
    inbox: Array<'pe, u64>,
    words: Array<'pe, u64>,
    kernels: Option<Kernels<'pe>>,
}

struct Kernels<'pe> {
    pass_on: Kernel<'pe>,
    spin: Kernel<'pe>,
    stream: Stream<'pe>,
    /// An inbox, and then an outbox.
    boxes: Array<'pe, u64>,
    /// The kernels' signal, the streams', and a count of spinning kernels.
    flags: Array<'pe, u64>,
}

impl<'pe> Traffic<'pe> {
    pub fn new(pe: &'pe Pe, with_kernels: bool) -> Result<Self> {
        let (inbox, words) = (pe.alloc(Memory::Host, WORDS)?, pe.alloc(Memory::Host, SUM + 1)?);
        let kernels = || -> Result<_> {
            let (device, source) = (pe.device()?, include_str!("traffic.cu"));
            // SAFETY: the source holds only device code.
            let [pass_on, spin] =
                unsafe { device.compile("traffic.cu", source, ["pass_on", "spin"]) }?;
            let (boxes, flags) =
                (pe.alloc(Memory::Device, 2 * WORDS)?, pe.alloc(Memory::Device, 3)?);
            Ok(Kernels { pass_on, spin, stream: device.stream()?, boxes, flags })
        };
        Ok(Self { pe, inbox, words, kernels: with_kernels.then(kernels).transpose()? })
    }

    /// Collective. Rounds count from 1.
    pub fn round(&self, round: u64) -> Result<()> {
        let Self { pe, inbox, words, .. } = self;
        let (me, size) = (pe.rank(), pe.size() as u64);
        let (left, right) = ((me + pe.size() - 1) % pe.size(), (me + 1) % pe.size());
        let (mine, theirs) = (pattern(round, me), pattern(round, left));
        let part = inbox.slice(..mine.len())?;
        part.put_signal(&mine[..], words.at(SIGNAL)?, round, SignalOp::Set, right)?;
        words.at(SIGNAL)?.wait_until(Compare::Eq, round)?;
        check(part.to_vec(me)? == theirs);
        pe.quiet()?;
        check(part.to_vec(right)? == mine);
        check(words.at(COUNTER)?.fetch_add(1, 0)? / size == round - 1);

        let guard = words.at(LOCK)?.lock()?;
        let turns = words.at(GUARDED)?.get(0)?;
        check(turns / size == round - 1);
        words.at(GUARDED)?.put(turns + 1, 0)?;
        drop(guard);

        if let Some(Kernels { pass_on, stream, boxes, flags, .. }) = &self.kernels {
            let len = mine.len() as u64;
            // SAFETY: these are the kernel's parameters, and the heap outlives the kernel.
            unsafe { pass_on.launch(LaunchConfig::new(1, 2), &[*pe, boxes, flags, &round, &len]) }?;
            stream.signal(flags.at(1)?, round, SignalOp::Set, right)?;
            stream.wait_until(flags.at(1)?, Compare::Eq, round)?;
            pe.device()?.synchronize()?;
            check(boxes.slice(..theirs.len())?.to_vec(me)? == theirs);
        }
        let sum = words.slice(SUM..)?;
        sum.put(&[round + me as u64], me)?;
        pe.world().reduce(&sum, &sum, Reduction::Sum)?;
        check(sum.to_vec(me)? == [size * round + size * (size - 1) / 2]);
        pe.barrier()
    }

    /// Starts a kernel and a stream's wait that only the job's failure ends.
    pub fn spin_in_kernels(&self) -> Result<()> {
        let Kernels { spin, stream, flags, .. } = self.kernels.as_ref().unwrap();
        stream.wait_until(flags.at(1)?, Compare::Eq, u64::MAX)?;
        // SAFETY: as in `round`.
        unsafe { spin.launch(LaunchConfig::new(1, 1), &[self.pe, flags]) }
    }

    /// After round 1, and the failure of `culprit`.
    pub fn check_only_own_data_is_left(&self, culprit: usize) -> Result<()> {
        let (me, word) = (self.pe.rank(), self.inbox.at(0)?);
        let other = (me + 1) % self.pe.size();
        for refused in [word.get(other).map(drop), word.put(0, other), word.fetch(me).map(drop)] {
            assert_eq!(refused.unwrap_err().failed_pe(), Some(culprit));
        }
        check(self.words.at(SIGNAL)?.get(me)? == 1);
        Ok(())
    }

    /// On the last PE, waits until every PE's kernel spins.
    pub fn await_spinners(&self) -> Result<()> {
        let flags = &self.kernels.as_ref().unwrap().flags;
        flags.at(2)?.wait_until(Compare::Eq, self.pe.size() as u64).map(drop)
    }
}
