//! The rings that carry collectives' messages.

use std::sync::Arc;

use crate::context::job;
use crate::sync::{check, spawn, spin, verify};

product!("mailbox.rs");
use product::{INLINE, Mailbox};

mod tag {
    #[derive(Clone, Copy)]
    pub struct Tag(pub [u64; WORDS]);

    pub const WORDS: usize = 4;
}

const TEAM: u64 = 9;

/// An eager buffer's slot. Four hold the longest payload.
const SLOT: usize = 64;
const EAGER: usize = 4 * SLOT;

fn mailboxes() -> Arc<[Mailbox; 2]> {
    Arc::new(job().map(|context| Mailbox::new(context, SLOT as u64)))
}

/// Two messages of `INLINE` or of `EAGER` bytes fill a ring.
fn send(mailboxes: &[Mailbox; 2], from: usize, value: u64, len: usize) -> Option<()> {
    let (words, tag) = ([value; EAGER / 8], tag::Tag([value; tag::WORDS]));
    // SAFETY: there are so many bytes.
    let sent = unsafe {
        mailboxes[from].try_open()?.send(1 - from, (TEAM, tag), words.as_ptr().cast(), len)
    };
    sent.unwrap().then_some(())
}

fn receive(mailboxes: &[Mailbox; 2], to: usize, value: u64, len: usize) -> Option<()> {
    let mut words = [0u64; EAGER / 8];
    // SAFETY: there are so many bytes.
    let tag =
        unsafe { mailboxes[to].try_open()?.receive(1 - to, TEAM, words.as_mut_ptr().cast(), len) };
    tag.unwrap()
        .map(|tag| assert!(words[..len / 8].iter().chain(&tag.0).all(|word| *word == value)))
}

fn three_messages<const LEN: usize>() {
    let mailboxes = mailboxes();
    let sender = spawn(&mailboxes, |it| (1..=3).for_each(|value| spin(|| send(it, 0, value, LEN))));
    (1..=3).for_each(|value| spin(|| receive(&mailboxes, 1, value, LEN)));
    sender.join().unwrap();
}

#[test]
fn a_receipt_makes_room_once_the_lines_are_read() {
    check(three_messages::<INLINE>);
}

#[test]
fn a_receipt_makes_room_once_the_eager_slots_are_read() {
    check(three_messages::<EAGER>);
}

/// The news that a message was read passes through four threads, none of which waits.
#[test]
fn another_threads_answer_makes_room_too() {
    verify(2, || {
        let mailboxes = mailboxes();
        (1..=2).for_each(|value| send(&mailboxes, 0, value, EAGER).unwrap());
        let steps: [fn(&_) -> _; 4] = [
            |it| receive(it, 1, 1, EAGER),
            |it| send(it, 1, 7, INLINE),
            |it| receive(it, 0, 7, INLINE),
            |it| send(it, 0, 3, EAGER),
        ];
        let threads = steps.map(|step| spawn(&mailboxes, move |it| step(it).unwrap_or(())));
        threads.into_iter().for_each(|thread| thread.join().unwrap());
    });
}
