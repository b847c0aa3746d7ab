//! Signals, fence, quiet and barrier: a PE that has been told of data reads it at once.
//!
//! Each case also has an unguarded form, which shows that it can fail.

use anyhow::{Result, bail};
use symheap::{Memory, SignalOp};

use crate::selftest::interpreter::{Op, Step};
use crate::selftest::trial::{Buffer, Contents, Scene, Stale, Trial};

/// One for each round. A flag overtakes long data most easily, and short data takes other paths.
const LENGTHS: [usize; 6] = [65536, 16, 20000, 20000, 16, 65536];
/// The flag lies between two words that must not change.
const FLAG: usize = 1;

/// Repeats a case without its guard, until some PE finds wrong data.
pub fn must_fail(trial: &Trial<'_>, case: impl Fn(&Trial<'_>) -> Result<()>) -> Result<()> {
    // One attempt in a few is enough. If only one in twenty were, all would miss once in 10^44 runs.
    const ATTEMPTS: u32 = 2000;
    let pe = trial.pe;
    let findings = pe.alloc::<u32>(Memory::Host, 1)?;
    for _ in 0..ATTEMPTS {
        match case(&Trial { guarded: false, ..*trial }) {
            Err(error) if error.is::<Stale>() => findings.at(0)?.add(1, 0)?,
            outcome => outcome?,
        }
        pe.barrier()?;
        // The next attempt's barriers come before its findings.
        if findings.at(0)?.fetch(0)? > 0 {
            return Ok(pe.barrier()?);
        }
    }
    bail!("the case passed {ATTEMPTS} times without its guard, so it proves nothing")
}

/// The step that makes a case right, unless the trial goes without.
fn guard(trial: &Trial<'_>, op: Op) -> Option<Step> {
    trial.guarded.then(|| Step::new(op, trial.pe.rank()))
}

/// Appends one round of messages around the ring. Each PE but the first is waiting when its own comes.
pub fn pass_on(trial: &Trial<'_>, steps: &mut Vec<Step>, send: &[Step], receive: &[Step]) {
    let order = if trial.pe.rank() == 0 { [send, receive] } else { [receive, send] };
    steps.extend(order.concat());
}

/// The number of each round from 1, and a non-blocking put of its data to the next PE.
fn rounds(trial: &Trial<'_>) -> impl Iterator<Item = (u64, Step)> {
    let put = Step::new(Op::PutNbi, trial.next());
    let start = |round: usize| LENGTHS[..round].iter().sum();
    (0..LENGTHS.len())
        .map(move |round| (round as u64 + 1, put.bytes(start(round), start(round), LENGTHS[round])))
}

/// Reads what `put` wrote on `pe`.
fn read(put: Step, pe: usize) -> Step {
    Step { op: Op::Get, pe, ..put }
}

/// Each PE's source ends in the next PE's data, and that of `author` in this PE's sink.
fn scene(trial: &Trial<'_>, flags: Memory, author: usize) -> Scene<u64> {
    let (rank, len) = (trial.pe.rank(), LENGTHS.iter().sum());
    let mut scene = trial.scene(Contents {
        data: trial.bytes(rank, 0, len),
        source: trial.bytes(rank, 1, len),
        sink: trial.bytes(rank, 2, len),
        words: vec![u64::MAX, 0, u64::MAX],
        signals: vec![u64::MAX, 0, u64::MAX],
    });
    scene.after.data = trial.bytes(trial.previous(), 1, len);
    scene.after.sink = trial.bytes(author, 1, len);
    Scene { flags, ..scene }
}

/// A signal never overtakes its data. Unguarded, it is sent as a plain put.
pub fn signal(trial: &Trial<'_>, signal: SignalOp, flags: Memory) -> Result<()> {
    // Counts in both halves of the word.
    const UNIT: u64 = 1 << 32 | 1;
    let rank = trial.pe.rank();
    let buffers = [Buffer::Heap(trial.memory), Buffer::Private];
    for &buffer in &buffers[..if trial.guarded { 2 } else { 1 }] {
        let mut scene = Scene { buffer, ..scene(trial, flags, trial.previous()) };
        for (round, put) in rounds(trial) {
            let value = if signal == SignalOp::Set { round * UNIT } else { UNIT };
            let with = |op| Step { op, signal, ..put }.word(FLAG, value);
            let send = match round % 3 {
                _ if !trial.guarded => vec![put, with(Op::PutValue).word(FLAG, round * UNIT)],
                0 => vec![put, with(Op::Signal)],
                1 => vec![with(Op::PutSignalNbi)],
                _ => vec![with(Op::PutSignal)],
            };
            let (wait, after) = match trial.guarded {
                true => (Op::WaitSignal, &mut scene.after.signals),
                false => (Op::Wait, &mut scene.after.words),
            };
            after[FLAG] = round * UNIT;
            let wait = Step::new(wait, rank).word(FLAG, round * UNIT);
            pass_on(trial, &mut scene.steps, &send, &[wait, read(put, rank)]);
        }
        scene.steps.push(Step::new(Op::Quiet, rank));
        trial.play(&scene)?;
    }
    Ok(())
}

/// After a fence, neither a put nor an atomic overtakes the data.
pub fn fence(trial: &Trial<'_>, flags: Memory) -> Result<()> {
    let (rank, next) = (trial.pe.rank(), trial.next());
    let mut scene = scene(trial, flags, trial.previous());
    for (round, put) in rounds(trial) {
        let flag = match round % 3 {
            0 => Step::new(Op::Add, next).word(FLAG, 1u64),
            1 => Step::new(Op::PutValue, next).word(FLAG, round),
            _ => Step::new(Op::Set, next).word(FLAG, round),
        };
        let wait = Step::new(Op::Wait, rank).word(FLAG, round);
        let send: Vec<_> =
            [Some(put), guard(trial, Op::Fence), Some(flag)].into_iter().flatten().collect();
        pass_on(trial, &mut scene.steps, &send, &[wait, read(put, rank)]);
        scene.after.words[FLAG] = round;
    }
    scene.steps.push(Step::new(Op::Quiet, rank));
    trial.play(&scene)
}

/// After a quiet, the data is there for a third PE, which is told by another connection.
pub fn quiet(trial: &Trial<'_>, flags: Memory) -> Result<()> {
    let (rank, size) = (trial.pe.rank(), trial.pe.size());
    let mut scene = scene(trial, flags, (rank + 2 * size - 2) % size);
    // A flag for each round, since without the quiet they could pass each other.
    scene.before.words = vec![0; LENGTHS.len() + 1];
    scene.after.words = (0..=LENGTHS.len() as u64).collect();
    for (round, put) in rounds(trial) {
        scene.steps.push(put);
        scene.steps.extend(guard(trial, Op::Quiet));
        scene.steps.extend([
            Step::new(Op::PutValue, (rank + 2) % size).word(round as usize, round),
            Step::new(Op::Wait, rank).word(round as usize, round),
            read(put, trial.previous()),
        ]);
    }
    trial.play(&scene)
}

/// A barrier completes each PE's puts, and lets none through before all have added to PE 0's count.
/// Unguarded, it is a sync.
pub fn barrier(trial: &Trial<'_>) -> Result<()> {
    let (rank, size) = (trial.pe.rank(), trial.pe.size() as u64);
    let mut scene = scene(trial, trial.memory, trial.previous());
    let barrier = Step::new(Op::Barrier, rank);
    for (round, put) in rounds(trial) {
        let sync = if trial.guarded { barrier } else { Step::new(Op::Sync, rank) };
        scene.steps.extend([put, Step::new(Op::Add, 0).word(FLAG, 1u64), sync, read(put, rank)]);
        let count = guard(trial, Op::Fetch).map(|fetch| Step { pe: 0, ..fetch }.word(FLAG, 0u64));
        scene.steps.extend(count.map(|count| count.returning(round * size)));
        scene.steps.push(barrier);
        scene.after.words[FLAG] = if rank == 0 { round * size } else { 0 };
    }
    trial.play(&scene)
}

/// After a quiet, a non-blocking get's buffer is filled, and a non-blocking put's may be reused.
pub fn buffers(trial: &Trial<'_>, op: Op) -> Result<()> {
    const LEN: usize = 2000;
    let (rank, next) = (trial.pe.rank(), trial.next());
    // The data is what to forward, other bytes, and room. The sink is the buffer, and the result.
    let mut scene: Scene<u64> = trial.scene(Contents {
        data: trial.bytes(rank, 0, 3 * LEN),
        sink: trial.bytes(rank, 1, 2 * LEN),
        ..Contents::default()
    });
    // With no source, a put reads the sink.
    let step = |op, remote, local| Step::new(op, next).bytes(remote * LEN, local * LEN, LEN);
    let (guard, quiet) = (guard(trial, Op::Quiet), Step::new(Op::Quiet, rank));
    let forward = match op {
        Op::GetNbi => [Some(step(op, 0, 0)), guard, Some(step(Op::Put, 2, 0)), Some(quiet)],
        _ => [Some(step(Op::Get, 0, 0)), Some(step(op, 2, 0)), guard, None],
    };
    scene.steps.extend(forward.into_iter().flatten());
    scene.steps.extend([step(Op::Get, 1, 0), quiet, step(Op::Get, 2, 1)]);
    // The room is written again, so that a stale buffer shows in the result alone.
    scene.steps.extend([step(Op::Put, 2, 0), quiet]);
    scene.after.data.copy_within(LEN..2 * LEN, 2 * LEN);
    let far = trial.bytes(next, 0, 2 * LEN);
    scene.after.sink = [&far[LEN..], &far[..LEN]].concat();
    trial.play(&scene)
}
