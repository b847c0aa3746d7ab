//! A wrong call is reported, writes nothing, and leaves the job running.

use anyhow::Result;
use symheap::ErrorKind;

use super::HEAP_BYTES;
use crate::selftest::interpreter::{Initiator, Op, Step};
use crate::selftest::trial::{Buffer, Contents, Trial};

const LEN: usize = 64;

pub fn bad_input(trial: &Trial<'_>) -> Result<()> {
    use ErrorKind::*;
    let (rank, next, nobody) = (trial.pe.rank(), trial.next(), trial.pe.size());
    let call = |op, pe| Step::new(op, pe).bytes(0, 0, LEN).word(0, 5u64);
    let mut calls = vec![
        (call(Op::Put, nobody), NoSuchPe),
        (call(Op::GetNbi, usize::MAX), NoSuchPe),
        (call(Op::PutSignal, nobody), NoSuchPe),
        (call(Op::PutValue, nobody), NoSuchPe),
        (call(Op::FetchAdd, nobody), NoSuchPe),
    ];
    // The Rust API checks a range against its array, and has no way to say the others.
    if trial.initiator == Initiator::Host {
        calls.push((Step { remote: 1, ..call(Op::Put, next) }, OutOfRange));
        calls.push((call(Op::PutSignal, next).word(2, 5u64), OutOfRange));
    } else {
        calls.extend([
            (Step { len: 2 * HEAP_BYTES, ..call(Op::Put, next) }, OutOfRange),
            (Step { len: usize::MAX, ..call(Op::Get, next) }, OutOfRange),
            (Step { remote: 1 << 60, ..call(Op::PutNbi, next) }, NotSymmetric),
            (Step { word: 4, ..call(Op::Add, next) }, Misaligned),
            (Step { word: 4, ..call(Op::PutSignal, next) }, Misaligned),
            (Step { word: 1 << 60, ..call(Op::Wait, rank) }, NotSymmetric),
        ]);
    }

    let mut scene = trial.scene(Contents {
        data: trial.bytes(rank, 0, LEN),
        source: trial.bytes(rank, 1, LEN),
        sink: trial.bytes(rank, 2, LEN),
        words: vec![1u64, 2],
        signals: vec![3, 4],
    });
    scene.buffer = Buffer::Private;
    for (step, kind) in calls {
        // A kernel's call returns its `symheap::Status`, or zero in place of a value.
        let returns = match kind {
            _ if step.op == Op::FetchAdd => 0,
            NoSuchPe => 2,
            NotSymmetric => 3,
            OutOfRange => 4,
            _ => 5,
        };
        (scene.steps, scene.refusal) = (vec![Step { returns, ..step }], Some(kind));
        trial.play(&scene)?;
    }
    Ok(())
}
