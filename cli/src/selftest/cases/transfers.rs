//! Puts and gets.

use anyhow::Result;

use crate::selftest::interpreter::{Initiator, Op, Step};
use crate::selftest::trial::{Buffer, Contents, Trial};

/// Around each width of a copy, the longest inline write, and a group's longest short put.
const SHORT: [usize; 19] =
    [0, 1, 2, 3, 4, 7, 8, 9, 15, 16, 17, 31, 32, 33, 100, 128, 129, 255, 257];
const MEDIUM: [usize; 5] = [1024, 1025, 2304, 2305, 4097];
/// Around one and two of a kernel's bounce buffers.
const LONG: [usize; 4] = [8193, 8191, 8192, 16387];
/// How far the remote and the local side are from a multiple of 16: one pair for each width of copy.
const SKEWS: [(usize, usize); 5] = [(0, 0), (3, 6), (5, 5), (8, 0), (1, 13)];

/// Lays out transfers with untouched bytes between them.
#[derive(Default)]
struct Layout {
    steps: Vec<Step>,
    end: usize,
}

impl Layout {
    fn add(&mut self, step: Step, (remote, local): (usize, usize), len: usize) {
        let start = self.end + 16;
        self.steps.push(step.bytes(start + remote, start + local, len));
        self.end = (start + 16 + len).next_multiple_of(16);
    }
}

pub fn every_size(trial: &Trial<'_>, op: Op, buffer: Buffer) -> Result<()> {
    let (step, mut layout) = (Step::new(op, trial.next()), Layout::default());
    let roomy = buffer != Buffer::Shared;
    for (lengths, skews) in [
        (&SHORT[..], &SKEWS[..]),
        (&MEDIUM[..], &SKEWS[..2]),
        (&LONG[..if roomy { LONG.len() } else { 1 }], &SKEWS[usize::from(!roomy)..2]),
    ] {
        for &len in lengths {
            skews.iter().for_each(|&skew| layout.add(step, skew, len));
        }
    }
    play(trial, layout, buffer)
}

/// Across several of a host's bounce buffers and chunks of the heaps, and more than all of a kernel's.
pub fn large(trial: &Trial<'_>, [blocking, nonblocking]: [Op; 2], buffer: Buffer) -> Result<()> {
    let mut layout = Layout::default();
    // One thread of a GPU would take seconds to copy this much a byte at a time.
    let skew = if trial.initiator == Initiator::Thread { (0, 0) } else { (3, 6) };
    layout.add(Step::new(nonblocking, trial.next()), skew, (520 << 10) + 1);
    layout.add(Step::new(blocking, trial.next()), (0, 0), (3 << 20) + 4099);
    play(trial, layout, buffer)
}

fn play(trial: &Trial<'_>, Layout { steps, end }: Layout, buffer: Buffer) -> Result<()> {
    let (data, local) = (|pe| trial.bytes(pe, 0, end), |pe| trial.bytes(pe, 1, end));
    let (rank, putting) = (trial.pe.rank(), !steps[0].op.is_get());
    let mut before = Contents::<u64> { data: data(rank), ..Contents::default() };
    *(if putting { &mut before.source } else { &mut before.sink }) = local(rank);
    let mut scene = trial.scene(before);

    let origin = if putting { local(trial.previous()) } else { data(trial.next()) };
    for &Step { remote, local, len, .. } in &steps {
        match putting {
            true => scene.after.data[remote..][..len].copy_from_slice(&origin[local..][..len]),
            false => scene.after.sink[local..][..len].copy_from_slice(&origin[remote..][..len]),
        }
    }
    let unfinished = steps.iter().any(|step| matches!(step.op, Op::PutNbi | Op::GetNbi));
    scene.steps = steps;
    scene.steps.extend(unfinished.then(|| Step::new(Op::Quiet, rank)));
    scene.buffer = buffer;
    trial.play(&scene)
}
