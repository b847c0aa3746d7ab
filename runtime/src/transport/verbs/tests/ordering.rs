//! What must wait does, and nothing else does.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc;
use std::thread;

use super::super::Limits;
use super::job::{A_WHILE, Job, eventually, pattern};
use super::trace;
use crate::base::op::{Local, Op, Segment, SignalOp};
use crate::transport::message::CREDITS;
use crate::transport::mock::{device, host};

pub fn a_fence_holds_writes_behind_messages() {
    let job = Job::new(2, Limits::DEFAULT, 1);
    let (mut context, target) = (job.context(0), &job.hosts[1]);
    target.device_stalled.store(true, SeqCst);
    thread::scope(|scope| {
        scope.spawn(|| {
            context.add(1, device(0), 5);
            context.put_word(1, host(0), 1);
            context.0.fence();
            context.put_word(0, host(0), 2);
            context.add(1, host(8), 3);
            context.put_word(1, device(0), 100);
            context.quiet();
        });
        // The write before the fence, and the one to another peer, do not wait.
        eventually(|| target.word(host(0)) == 1 && job.hosts[0].word(host(0)) == 2);
        thread::sleep(A_WHILE);
        let early = [device(0), host(8)].map(|at| target.word(at));
        target.device_stalled.store(false, SeqCst);
        assert_eq!(early, [0, 0]);
    });
    assert_eq!([device(0), host(8)].map(|at| target.word(at)), [100, 3]);
}

pub fn a_stalled_device_holds_up_no_other_connection() {
    // The stalled connection sends more batches than the target has slots.
    let job = Job::new(2, Limits { server_slots: 2, ..Limits::DEFAULT }, 1);
    let (mut stalled, mut other, target) = (job.context(0), job.context(0), &job.hosts[1]);
    target.device_stalled.store(true, SeqCst);
    (0..200).for_each(|_| stalled.add(1, device(0), 1));
    let token = stalled.0.completion_token(1).unwrap();
    stalled.progress();
    eventually(|| target.times_busy.load(SeqCst) > 0);

    other.add(1, host(0), 1);
    other.quiet();
    assert_eq!(target.word(host(0)), 1);
    stalled.progress();
    assert!(!stalled.0.reached(token));
    assert_eq!(stalled.0.busy_peers(), [1]);

    target.device_stalled.store(false, SeqCst);
    stalled.quiet();
    assert!(stalled.0.reached(token));
    assert_eq!(target.word(device(0)), 200);
}

pub fn credits_run_out_and_come_back() {
    for (worker_credits, credits) in [(128, CREDITS), (3, 3)] {
        let job = Job::new(2, Limits { worker_credits, ..Limits::DEFAULT }, 1);
        let (mut context, target, sent) = (job.context(0), &job.hosts[1], AtomicUsize::new(0));
        target.device_stalled.store(true, SeqCst);
        thread::scope(|scope| {
            scope.spawn(|| {
                for _ in 0..50 {
                    context.add(1, device(0), 1);
                    context.progress();
                    sent.fetch_add(1, SeqCst);
                }
                context.quiet();
            });
            eventually(|| sent.load(SeqCst) >= credits);
            thread::sleep(A_WHILE);
            let early = sent.load(SeqCst);
            target.device_stalled.store(false, SeqCst);
            assert_eq!(early, credits);
        });
        assert_eq!(target.word(device(0)), 50);
    }
}

pub fn a_signal_never_passes_its_data() {
    let job = Job::new(2, Limits::DEFAULT, 1);
    let (mut context, target) = (job.context(0), &job.hosts[1]);
    let mut round = 0;
    for (data, flag) in [(host, host), (host, device), (device, host), (device, device)]
        as [(fn(u64) -> _, fn(u64) -> _); 4]
    {
        for op in [SignalOp::Set, SignalOp::Add] {
            round += 1;
            let (bytes, flag) = (pattern(round, 50_000), flag(8 * round as u64));
            // An open batch is already waiting when the put is queued.
            context.add(1, host(0), 1);
            context.put(1, data(1000), &bytes);
            context.signal(1, flag, op, 1);
            context.progress();
            eventually(|| target.word(flag) == 1);
            assert!(target.read(data(1000), bytes.len()) == bytes);
        }
    }
    context.quiet();
    assert_eq!(target.flushes.load(SeqCst), 0);
}

pub fn an_unordered_device_is_flushed() {
    let job = Job::bare(2, Limits::DEFAULT);
    job.grow(Segment::Host, 0, true);
    job.grow(Segment::Device, 0, false);
    let (mut context, target) = (job.context(0), &job.hosts[1]);
    // What each flush finds: the data, the device's flag and the host's flag.
    let (sender, flushes) = mpsc::channel();
    *target.on_flush.lock() = Some(Box::new(move |target| {
        thread::sleep(A_WHILE / 3);
        sender.send([device(0), device(8), host(8)].map(|at| target.word(at))).unwrap();
    }));
    let flushes = || flushes.try_iter().collect::<Vec<_>>();

    context.put_word(1, device(0), 1);
    context.signal(1, device(8), SignalOp::Set, 1);
    context.quiet();
    assert_eq!(flushes(), [[1, 0, 0]]);

    context.put_word(1, device(0), 2);
    context.signal(1, host(8), SignalOp::Set, 1);
    context.signal(1, host(8), SignalOp::Set, 2);
    context.quiet();
    assert_eq!(flushes(), [[2, 1, 0]]);

    context.put_word(1, device(0), 3);
    context.0.fence();
    context.put_word(1, device(8), 3);
    context.quiet();
    assert_eq!(flushes(), [[3, 1, 2], [3, 3, 2]]);

    context.put_word(1, host(0), 4);
    context.submit(1, Op::Get { to: Local::Symmetric(device(0)), from: device(0), len: 8 });
    context.quiet();
    assert!(flushes().is_empty());
    assert_eq!((job.hosts[0].flushes.load(SeqCst), job.hosts[0].word(device(0))), (1, 3));
}

/// Soft-RoCE keeps this order unasked, so the test looks at the work requests themselves.
pub fn writes_to_one_memory_settle_before_the_other() {
    let job = Job::new(2, Limits::DEFAULT, 1);
    let mut context = job.context(0);
    trace::take();

    context.put_word(1, device(0), 1);
    context.signal(1, device(8), SignalOp::Set, 1);
    context.put_word(1, host(0), 1);
    assert_eq!(trace::take(), "write write write");
    context.quiet();
    assert_eq!(trace::take(), "read read");

    context.put_word(1, device(0), 1);
    context.signal(1, host(8), SignalOp::Set, 1);
    assert_eq!(trace::take(), "write read fenced-write");
    context.0.fence();
    context.put_word(1, device(0), 1);
    context.put_word(1, device(8), 1);
    assert_eq!(trace::take(), "read fenced-write write");
    context.signal(1, host(8), SignalOp::Add, 1);
    context.quiet();
    assert_eq!(trace::take(), "read fenced-send");
}
