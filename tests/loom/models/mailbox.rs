//! The rings that carry collectives' small messages.

use std::sync::Arc;

use crate::context::job;
use crate::sync::{check, spawn, spin, verify};

product!("mailbox.rs");
use product::{Mailbox, PAYLOAD};

mod tag {
    #[derive(Clone, Copy)]
    pub struct Tag(pub [u64; WORDS]);

    pub const WORDS: usize = 4;
}

const TEAM: u64 = 9;

/// Two of the longest messages fill a ring.
fn send(mailboxes: &[Mailbox; 2], from: usize, value: u64) -> Option<()> {
    let (words, tag) = ([value; PAYLOAD / 8], tag::Tag([value; tag::WORDS]));
    // SAFETY: there are so many bytes.
    let sent =
        unsafe { mailboxes[from].send(1 - from, (TEAM, tag), words.as_ptr().cast(), PAYLOAD) };
    sent.unwrap().then_some(())
}

fn receive(mailboxes: &[Mailbox; 2], to: usize, value: u64) -> Option<()> {
    let mut words = [0u64; PAYLOAD / 8];
    // SAFETY: there are so many bytes.
    let tag = unsafe { mailboxes[to].receive(1 - to, TEAM, words.as_mut_ptr().cast(), PAYLOAD) };
    tag.unwrap().map(|tag| assert!(words.iter().chain(&tag.0).all(|word| *word == value)))
}

#[test]
fn a_receipt_makes_room_once_the_lines_are_read() {
    check(|| {
        let mailboxes = Arc::new(job().map(Mailbox::new));
        let sender = spawn(&mailboxes, |it| (1..=3).for_each(|value| spin(|| send(it, 0, value))));
        (1..=3).for_each(|value| spin(|| receive(&mailboxes, 1, value)));
        sender.join().unwrap();
    });
}

/// The news that a message was read passes through four threads, none of which waits.
#[test]
fn another_threads_answer_makes_room_too() {
    verify(4, || {
        let mailboxes = Arc::new(job().map(Mailbox::new));
        (1..=2).for_each(|value| send(&mailboxes, 0, value).unwrap());
        let steps: [fn(&_) -> _; 4] = [
            |it| receive(it, 1, 1),
            |it| send(it, 1, 7),
            |it| receive(it, 0, 7),
            |it| send(it, 0, 3),
        ];
        let threads = steps.map(|step| spawn(&mailboxes, move |it| step(it).unwrap_or(())));
        threads.into_iter().for_each(|thread| thread.join().unwrap());
    });
}
