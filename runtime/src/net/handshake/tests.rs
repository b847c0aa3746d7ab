use std::os::unix::net::UnixStream;
use std::time::Duration;

use proptest::prelude::*;

use super::*;

fn end(role: Role, secret: &str, purpose: &str) -> Handshake {
    Handshake::new(role, &Secret::from_text(secret), purpose).unwrap()
}

fn meet(caller: Handshake, listener: Handshake) -> [Result<(), Refusal>; 2] {
    let (near, far) = UnixStream::pair().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    let listening = std::thread::spawn(move || listener.complete(far, deadline));
    [caller.complete(near, deadline), listening.join().unwrap()]
}

/// What a fresh listener makes of `bytes`, and all that it says.
fn listen_to(bytes: &[u8]) -> (Result<Step, Refusal>, Vec<u8>) {
    let (mut near, far) = UnixStream::pair().unwrap();
    near.write_all(bytes).unwrap();
    far.set_nonblocking(true).unwrap();
    let outcome = end(Role::Listener, "s", "p").advance(&far);
    let mut said = vec![0; 256];
    let count = near.read(&mut said).unwrap();
    (outcome, said[..count].to_vec())
}

#[test]
fn ends_meet_only_with_one_secret_and_purpose() {
    assert!(matches!(
        meet(end(Role::Caller, "s", "p"), end(Role::Listener, "s", "p")),
        [Ok(()), Ok(())]
    ));
    for (secret, purpose) in [("other", "p"), ("s", "other")] {
        let outcomes = meet(end(Role::Caller, secret, purpose), end(Role::Listener, "s", "p"));
        assert!(matches!(outcomes, [Err(Refusal::WrongSecret), Err(Refusal::WrongSecret)]));
    }
}

#[test]
fn what_follows_is_left_unread_and_a_recording_proves_nothing() {
    let (mut near, mut far) = UnixStream::pair().unwrap();
    near.set_nonblocking(true).unwrap();
    far.set_nonblocking(true).unwrap();
    let (mut caller, mut listener) = (end(Role::Caller, "s", "p"), end(Role::Listener, "s", "p"));
    assert_eq!(listener.advance(&far).unwrap(), Step::Wants(PollFlags::IN));
    assert_eq!(caller.advance(&near).unwrap(), Step::Wants(PollFlags::IN));
    near.write_all(b"next").unwrap();
    assert_eq!(listener.advance(&far).unwrap(), Step::Done);
    assert_eq!(caller.advance(&near).unwrap(), Step::Done);
    assert_eq!(far.read(&mut [0; 16]).unwrap(), 4);

    let (outcome, said) = listen_to(&caller.ours);
    assert!(matches!(outcome, Err(Refusal::WrongSecret)));
    assert_eq!(said.len(), HELLO, "the listener proves nothing to a stranger");
}

#[test]
fn another_version_or_protocol_is_named() {
    let mut hello = end(Role::Caller, "s", "p").ours;
    hello[MAGIC.len()..][..4].copy_from_slice(&999u32.to_le_bytes());
    assert!(matches!(listen_to(&hello).0, Err(Refusal::Version(999))));
    assert!(matches!(listen_to(b"GET").0, Err(Refusal::Stranger)));
}

#[test]
fn silence_ends_at_the_deadline() {
    let (near, _far) = UnixStream::pair().unwrap();
    let deadline = Instant::now() + Duration::from_millis(20);
    assert!(matches!(end(Role::Caller, "s", "p").complete(near, deadline), Err(Refusal::TimedOut)));
}

proptest! {
    #[test]
    fn no_bytes_pass_for_a_proof(genuine in 0..=HELLO, rest in prop::collection::vec(any::<u8>(), 0..128)) {
        let bytes = [&end(Role::Caller, "s", "p").ours[..genuine], &rest].concat();
        prop_assert!(!matches!(listen_to(&bytes).0, Ok(Step::Done)));
    }
}
