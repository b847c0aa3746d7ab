//! Strangers change nothing, and what goes wrong is named.

use std::io::{Read, Write};
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::thread;
use std::time::{Duration, Instant};

use super::super::frame::Frame;
use super::super::server::CALLERS;
use super::super::{Tcp, TcpPort, purpose};
use super::frames::encoded;
use super::{A_WHILE, HOST_TIMEOUT, Job, SECRET};
use crate::base::op::{Local, Op, Segment, SymAddr};
use crate::net::Secret;
use crate::net::handshake::{Handshake, Refusal, Role};
use crate::transport::mock::driver::{Context, assert_mentions, eventually, pattern};
use crate::transport::mock::{MockHost, SEGMENT_BYTES, Switchboard, device, host};
use crate::transport::{GRACE, Transport};
use crate::{Error, ErrorKind};

const HELLO: Frame<'_> = Frame::Hello { pe: 0, for_collectives: false };

fn put(to: SymAddr, len: u64) -> Frame<'static> {
    Frame::Put { to, len, ordered: false }
}

#[test]
fn strangers_do_not_disturb_the_job() {
    let job = Job::new(2);
    let mut silent: Vec<_> = (0..CALLERS + 10).map(|_| job.call(1)).collect();
    silent.last().unwrap().write_all(b"symh").unwrap();
    let unproven = [encoded(&[HELLO, put(host(0), 8)]), vec![9; 8]].concat();
    for garbage in [&pattern(0, 5000)[..], b"GET / HTTP/1.1\r\n\r\n", &unproven] {
        let mut stranger = job.call(1);
        let _ = stranger.write_all(garbage);
        // It returns when the PE hangs up.
        let _ = stranger.read_to_end(&mut Vec::new());
    }
    assert!(matches!(job.call_with(1, "a guess", &purpose(1)), Err(Refusal::WrongSecret)));
    assert!(matches!(job.call_with(1, SECRET, &purpose(0)), Err(Refusal::WrongSecret)));

    let mut context = job.context(0);
    context.add(1, host(0), 1);
    context.quiet();
    assert_eq!(job.hosts[1].word(host(0)), 1);
    // The oldest was pushed out, and the newest runs out of time.
    for stranger in [0, CALLERS + 9] {
        silent[stranger].set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        silent[stranger].read_to_end(&mut Vec::new()).unwrap();
    }
    assert!(job.failure().is_none());
}

#[test]
fn a_members_bad_frame_fails_the_job_and_writes_nothing() {
    let globals = SymAddr { segment: Segment::Globals, offset: 0 };
    let cases = [
        (encoded(&[HELLO, put(host(SEGMENT_BYTES - 8), 9)]), "past the end"),
        (encoded(&[HELLO, put(host(u64::MAX - 3), 8)]), "past the end"),
        (encoded(&[HELLO, put(globals, 8)]), "past the end"),
        (encoded(&[HELLO, Frame::Get { from: device(8), len: SEGMENT_BYTES }]), "past the end"),
        (encoded(&[HELLO, Frame::Atomics(&[0; 32])]), "unknown kind"),
        (encoded(&[HELLO, Frame::Ack]), "out of place"),
        (encoded(&[HELLO, HELLO]), "out of place"),
        (encoded(&[Frame::Hello { pe: 2, for_collectives: false }]), "out of place"),
        (encoded(&[put(host(SEGMENT_BYTES - 8), 8)]), "out of place"),
        (encoded(&[HELLO]), "malformed header"),
    ];
    for (bytes, reason) in cases {
        let job = Job::new(2);
        let mut member = job.call_as_member(1);
        member.write_all(&[bytes, vec![0xff; 16]].concat()).unwrap();
        assert_mentions(&job.await_failure(), &["PE 1", "over TCP", reason]);
        assert_eq!(job.hosts[1].word(host(SEGMENT_BYTES - 8)), 0);
    }
}

#[test]
fn a_connection_that_ends_inside_a_frame_is_reported_and_no_other() {
    let job = Job::new(2);
    job.call_as_member(1).write_all(&encoded(&[HELLO])).unwrap();
    thread::sleep(GRACE + A_WHILE);
    assert!(job.failure().is_none());
    job.call_as_member(1).write_all(&encoded(&[HELLO, put(host(0), 100_000)])).unwrap();
    assert_mentions(&job.await_failure(), &["cannot serve PE 0 (127.0.0.1:", "closed"]);
}

/// PE 0 of a job whose PE 1 is a bare port that `peer` looks after.
fn with_peer(peer: impl FnOnce(TcpPort, &Switchboard) + Send) -> crate::Result<()> {
    let switchboard = Switchboard::new(2);
    let [ours, theirs] = [(); 2].map(|()| TcpPort::bind(Ipv4Addr::LOCALHOST.into()).unwrap());
    let (mock, addresses) = (MockHost::new(0, &switchboard), vec![ours.address, theirs.address]);
    let tcp =
        Tcp::open(Arc::new(mock), 0, ours, addresses, Secret::from_text(SECRET), HOST_TIMEOUT)
            .unwrap();
    thread::scope(|scope| {
        scope.spawn(|| peer(theirs, &switchboard));
        let mut context = Context(tcp.worker().unwrap());
        let get = Op::Get { to: Local::Symmetric(host(0)), from: host(0), len: 8 };
        let outcome = context.try_submit(1, get).and_then(|_| context.try_complete(1));
        assert_eq!(context.try_submit(0, get).is_err(), outcome.is_err(), "an error is final");
        outcome.inspect_err(|error| drop(switchboard.health.fail(error.clone())))
    })
}

/// Takes a call, and reads up to the end of its first question.
fn hear_question(port: &TcpPort) -> std::net::TcpStream {
    port.listener.set_nonblocking(false).unwrap();
    let mut socket = port.listener.accept().unwrap().0;
    let handshake = Handshake::new(Role::Listener, &Secret::from_text(SECRET), &purpose(1));
    handshake.unwrap().complete(&socket, Instant::now() + Duration::from_secs(60)).unwrap();
    socket.read_exact(&mut [0; 32]).unwrap();
    socket
}

#[test]
fn a_broken_connection_names_the_peer_and_its_address() {
    let error = with_peer(|port, _| drop(hear_question(&port))).unwrap_err();
    assert_eq!((error.kind(), error.lost_pe()), (ErrorKind::Network, Some(1)));
    assert_mentions(&error, &["receive from PE 1 (127.0.0.1:", "closed"]);
    assert_mentions(&with_peer(|_, _| ()).unwrap_err(), &["connect to PE 1", "refused"]);
}

#[test]
fn a_dead_peer_is_named_rather_than_the_network() {
    let error = with_peer(|port, job| {
        drop(hear_question(&port));
        thread::sleep(GRACE / 50);
        job.health.fail(Error::job_failed(1, "died"));
    });
    assert_eq!(error.unwrap_err().failed_pe(), Some(1));
}

#[test]
fn an_answer_of_the_wrong_length_is_refused() {
    let answer = [encoded(&[Frame::Data { len: 9 }]), vec![0; 9]].concat();
    let error = with_peer(|port, _| hear_question(&port).write_all(&answer).unwrap());
    assert_mentions(&error.unwrap_err(), &["PE 1", "does not match"]);
}

#[test]
fn a_peer_that_hangs_up_on_a_caller_is_called_again() {
    let outcome = with_peer(|port, _| {
        port.listener.set_nonblocking(false).unwrap();
        (0..20).for_each(|_| drop(port.listener.accept()));
        let answer = [encoded(&[Frame::Data { len: 8 }]), vec![0; 8]].concat();
        hear_question(&port).write_all(&answer).unwrap();
    });
    outcome.unwrap();
}

#[test]
fn a_peer_that_always_hangs_up_is_given_up_on() {
    let outcome = with_peer(|port, job| {
        while job.health.check().is_ok() {
            drop(port.listener.accept());
            thread::sleep(Duration::from_millis(1));
        }
    });
    assert_eq!(outcome.unwrap_err().lost_pe(), Some(1));
}

#[test]
fn an_abandoned_worker_forgets_its_buffers() {
    let job = Job::new(2);
    let (mut context, target, mut word) = (job.context(0), &job.hosts[1], 7u64);
    target.device_stalled.store(true, SeqCst);
    context.add(1, device(0), 1);
    context
        .submit(1, Op::Get { to: Local::Private((&raw mut word).cast()), from: host(0), len: 8 });
    context.progress();
    context.0.abandon();
    target.device_stalled.store(false, SeqCst);
    eventually(|| target.word(device(0)) == 1);
    thread::sleep(A_WHILE);
    assert!(context.0.progress().is_err());
    assert_eq!(word, 7);
}
