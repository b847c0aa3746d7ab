//! The parser, and both of its users, on any bytes. `PROPTEST_CASES` lengthens the run, and
//! `scripts/fuzz` guides it by coverage.

use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::super::connection::{Resources, TcpConnection};
use super::super::endpoint::TcpEndpoint;
use super::super::frame::{Frame, HEADER, WHOLE};
use super::super::span::HostSpan;
use super::Job;
use crate::base::op::{AtomicOp, Segment, SymAddr};
use crate::transport::Host;
use crate::transport::message::{BATCH_BYTES, Outbox};
use crate::transport::mock::{SEGMENT_BYTES, atomic, device, host};

/// Lends its sockets, which are never used, and its memory.
static JOB: LazyLock<(Job, std::net::TcpStream)> = LazyLock::new(|| {
    let job = Job::new(2);
    let socket = job.call_as_member(1);
    (job, socket)
});

pub fn encoded(frames: &[Frame<'_>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    frames.iter().for_each(|frame| frame.append_to(&mut bytes));
    bytes
}

/// A well-formed frame with its payload, though perhaps for an address that is not there.
fn frame() -> impl Strategy<Value = Vec<u8>> {
    let offset =
        prop_oneof![8 => 0..4096u64, 2 => SEGMENT_BYTES - 2048..=SEGMENT_BYTES, 1 => any::<u64>()];
    let segment = prop_oneof![9 => select(&Segment::ALL[..2]), 1 => select(Segment::ALL.to_vec())];
    let len = prop_oneof![Just(8), 1..2 * WHOLE];
    (0..11, segment, offset, len).prop_map(|(kind, segment, offset, len)| {
        let (at, payload) = (SymAddr { segment, offset }, vec![1; len as usize]);
        let mut batch = Outbox::new();
        // SAFETY: there is no buffer.
        unsafe { batch.push_atomic(at, atomic(AtomicOp::Add, 1), std::ptr::null_mut()) };
        match kind {
            0 | 1 => [encoded(&[Frame::Put { to: at, len, ordered: kind == 1 }]), payload].concat(),
            2 => encoded(&[Frame::Get { from: at, len }]),
            3 | 4 => encoded(&[Frame::Atomics(batch.open_batch())]),
            5 => encoded(&[Frame::Flush]),
            6 => [encoded(&[Frame::Data { len }]), payload].concat(),
            7 => encoded(&[Frame::Reply(bytemuck::bytes_of(&[1u64.to_le(), offset]))]),
            8 => encoded(&[Frame::Ack]),
            9 => encoded(&[Frame::Padding]),
            _ => encoded(&[Frame::Hello { pe: 0, for_collectives: len == 8 }]),
        }
    })
}

/// Frames of the kinds for which `keep` holds, with a few bytes changed.
fn damaged(keep: fn(Frame<'_>) -> bool) -> impl Strategy<Value = Vec<u8>> {
    let damage = vec((any::<Index>(), any::<Index>(), any::<u8>()), 0..3);
    (vec(frame(), 1..12), damage).prop_map(move |(mut frames, damage)| {
        frames.retain(|bytes| keep(Frame::parse(bytes).unwrap().unwrap().0));
        for (frame, at, byte) in damage.into_iter().take(frames.len()) {
            let frame = frame.get_mut(&mut frames);
            let at = at.index(frame.len().min(3 * HEADER));
            frame[at] = byte;
        }
        frames.concat()
    })
}

fn is_answer(frame: Frame<'_>) -> bool {
    matches!(frame, Frame::Data { .. } | Frame::Reply(_) | Frame::Ack)
}

fn check_parser(bytes: &[u8]) {
    match Frame::parse(bytes) {
        Ok(Some((frame, rest))) => assert_eq!([&encoded(&[frame]), rest].concat(), bytes),
        Ok(None) => assert!(bytes.len() < HEADER + BATCH_BYTES.max(WHOLE as usize)),
        Err(_) => assert!(bytes.len() >= HEADER),
    }
}

fn check_target(bytes: &[u8], piece: usize) {
    let outcome = |piece: usize| {
        let (job, socket) = &*JOB;
        let mock = crate::transport::mock::MockHost::new(1, &job.switchboard);
        let mut pool = mock.bounce_pool().unwrap();
        let mut resources = Resources {
            host: &mock,
            pool: Some(&mut pool),
            may_use_device: true,
            wanted_device: false,
            happened: false,
        };
        let mut connection = TcpConnection::new(socket.try_clone().unwrap());
        let mut held = encoded(&[Frame::Hello { pe: 0, for_collectives: false }]);
        let flowing = bytes.chunks(piece).try_fold(true, |flowing, more| {
            held.extend(more);
            let piece = loop {
                if let Some(piece) = resources.pool.as_mut().unwrap().take(held.len())? {
                    break piece;
                }
            };
            // SAFETY: the piece is ours, and has that length.
            let pinned = unsafe { std::slice::from_raw_parts_mut(piece.start, piece.len) };
            pinned.copy_from_slice(&held);
            let mut rest = &*pinned;
            // SAFETY: they lie in the piece.
            let flowing = flowing && unsafe { connection.consume(&mut resources, &mut rest) }?;
            held = rest.to_vec();
            Ok::<_, crate::Error>(flowing)
        });
        (flowing.map_err(|error| error.to_string()), connection.out.bytes, mock.read(host(0), 8192))
    };
    assert_eq!(outcome(piece), outcome(usize::MAX));
}

fn check_initiator(bytes: &[u8], fetch: bool) {
    let (job, socket) = &*JOB;
    let (mut endpoint, mut words) = (
        TcpEndpoint::new(&job.transports[0].shared, 1, socket.try_clone().unwrap(), false),
        [0u64; 5],
    );
    let word = |index| words.as_mut_ptr().wrapping_add(index).cast::<u8>();
    let [first, second] = [1, 3].map(word);
    // SAFETY: the words outlive the endpoint's use.
    unsafe {
        endpoint.get(HostSpan::at(first, 8, host(0)), host(0));
        if fetch {
            endpoint.atomic(host(0), atomic(AtomicOp::Add, 1), second);
        }
    }
    let token = endpoint.completion_token();
    let _ = endpoint.consume(&job.transports[0].shared, bytes);
    assert!(endpoint.answered <= token);
    assert_eq!([words[0], words[2], words[4], if fetch { 0 } else { words[3] }], [0; 4]);
}

#[test]
fn a_payload_that_comes_byte_by_byte_lands_word_by_word() {
    let (job, socket) = &*JOB;
    let (start, len) = (3, WHOLE as usize + 30);
    let assert_whole = |memory: &[u8]| {
        let landed = start + memory.iter().filter(|&&byte| byte == 1).count();
        assert!(landed == start || landed.is_multiple_of(8) || landed == start + len, "{landed}");
        landed - start
    };
    for at in [host(start as u64), device(start as u64)] {
        let mock = crate::transport::mock::MockHost::new(1, &job.switchboard);
        let mut pool = mock.bounce_pool().unwrap();
        let piece = pool.take(len).unwrap().unwrap();
        // SAFETY: the piece is ours, and has that length.
        let payload = unsafe { std::slice::from_raw_parts_mut(piece.start, len) };
        payload.fill(1);
        let (pool, may_use_device) = (Some(&mut pool), true);
        let mut resources =
            Resources { host: &mock, pool, may_use_device, wanted_device: false, happened: false };
        let mut connection = TcpConnection::new(socket.try_clone().unwrap());
        let put = Frame::Put { to: at, len: len as u64, ordered: false };
        // SAFETY: there is no payload to upload.
        unsafe {
            connection.consume(
                &mut resources,
                &mut &*encoded(&[Frame::Hello { pe: 0, for_collectives: false }, put]),
            )
        }
        .unwrap();
        let mut landed = 0;
        for come in 1..=len {
            // SAFETY: the bytes lie in the piece.
            let flows = unsafe { connection.consume(&mut resources, &mut &payload[landed..come]) };
            assert!(flows.unwrap());
            while !resources.pool.as_mut().unwrap().poll().unwrap() {}
            landed = assert_whole(&mock.read(SymAddr { offset: 0, ..at }, 2 * len));
        }
        assert_eq!(landed, len);
    }

    let (shared, mut words) = (&job.transports[0].shared, vec![0u64; len / 4]);
    let mut endpoint = TcpEndpoint::new(shared, 1, socket.try_clone().unwrap(), false);
    let to = words.as_mut_ptr().cast::<u8>().wrapping_add(start);
    // SAFETY: the words outlive the endpoint's use.
    unsafe { endpoint.get(HostSpan::at(to, len as u64, host(0)), host(0)) };
    endpoint.consume(shared, &encoded(&[Frame::Data { len: len as u64 }])).unwrap();
    let mut landed = 0;
    for come in 1..=len {
        endpoint.consume(shared, &vec![1; come - landed]).unwrap();
        landed = assert_whole(bytemuck::cast_slice(&words));
    }
    assert_eq!((landed, endpoint.answered), (len, 1));
}

#[test]
fn an_answer_that_overtakes_a_reply_is_refused() {
    let (job, socket) = &*JOB;
    let (mut endpoint, mut old) =
        (TcpEndpoint::new(&job.transports[0].shared, 1, socket.try_clone().unwrap(), false), 0u64);
    // SAFETY: the word outlives the endpoint.
    unsafe { endpoint.atomic(host(0), atomic(AtomicOp::Add, 1), (&raw mut old).cast()) };
    let token = endpoint.completion_token();
    assert!(endpoint.consume(&job.transports[0].shared, &encoded(&[Frame::Ack])).is_err());
    assert!(endpoint.answered < token);
}

proptest! {
    #[test]
    fn a_frame_is_not_parsed_before_its_short_payload_has_come(bytes in frame(), cut: Index) {
        let (frame, payload) = Frame::parse(&bytes)?.unwrap();
        prop_assert_eq!(&[&encoded(&[frame]), payload].concat(), &bytes);
        let cut = cut.index(bytes.len());
        let early = payload.len() as u64 > WHOLE && cut >= HEADER;
        prop_assert_eq!(Frame::parse(&bytes[..cut])?.map(|it| it.0), early.then_some(frame));
    }

    #[test]
    fn bytes_mean_one_frame_or_none(bytes in prop_oneof![damaged(|_| true), vec(any::<u8>(), 0..64)]) {
        check_parser(&bytes);
    }

    /// The mock asserts that what is touched is in range.
    #[test]
    fn a_target_does_the_same_however_the_bytes_are_cut(
        bytes in damaged(|frame| !is_answer(frame) && !matches!(frame, Frame::Hello { .. })),
        piece in 1..300usize,
    ) {
        check_target(&bytes, piece);
    }

    #[test]
    fn an_initiator_writes_only_where_it_asked(bytes in damaged(is_answer), fetch: bool) {
        check_initiator(&bytes, fetch);
    }
}

#[test]
#[cfg(feature = "fuzzing")]
fn fuzz_frames() {
    crate::base::fuzz::run(
        damaged(|frame| !is_answer(frame)).boxed().prop_union(damaged(is_answer).boxed()),
        |bytes| {
            check_parser(bytes);
            check_target(bytes, 1 + bytes.len() % 97);
            check_initiator(bytes, bytes.len() % 2 == 0);
        },
    );
}
