//! Random programs, judged by the ISA's causality order, which is tracked here with no regard to
//! how the model works. No read may return a write that one which precedes it has replaced.

use std::time::Duration;

use super::Rig;
use crate::ptx::access::Order::{self, AcqRel, Acquire, Relaxed, Release, Sc, Weak};
use crate::ptx::access::Scope::{self, Cta, Gpu, Sys};

const WORDS: usize = 3;
/// Threads 0 and 1 are one block, and 2 and 3 the other.
const HOST: usize = 4;

/// A set of writes. A write's number is also the value that it stores.
type Writes = u128;

/// A thread, with the scope of one of its operations.
type Party = (usize, Scope);

fn are_morally_strong(a: Party, b: Party) -> bool {
    let needed = match (a.0, b.0) {
        (a, b) if a == b => return true,
        (HOST, _) | (_, HOST) => Sys,
        (a, b) if a / 2 == b / 2 => Cta,
        _ => Gpu,
    };
    a.1.min(b.1) >= needed
}

/// The start of a release pattern, and what precedes it.
type Message = (Party, Writes);

#[derive(Default)]
struct Write {
    word: usize,
    /// `None` for a weak one.
    party: Option<Party>,
    follows: Writes,
    messages: Vec<Message>,
}

#[derive(Default)]
struct Oracle {
    writes: Vec<Write>,
    /// For each thread: the writes that precede its next operation, its release fences, and the
    /// release patterns that its strong reads have met.
    known: [Writes; 5],
    fences: [Vec<Message>; 5],
    met: [Vec<Message>; 5],
    sc_fences: Vec<Message>,
    stale_reads: u32,
}

impl Oracle {
    fn acquire(&mut self, party: Party, messages: &[Message]) {
        let strong = messages.iter().filter(|(from, _)| are_morally_strong(*from, party));
        self.known[party.0] |= strong.fold(0, |all, (_, writes)| all | writes);
    }

    /// Returns the release patterns that the read has met.
    fn read(&mut self, party: Party, order: Order, word: usize, value: u64) -> Vec<Message> {
        let value = value as usize;
        assert!(value == 0 || self.writes[value].word == word);
        for (number, write) in self.writes.iter().enumerate().skip(1) {
            let replaces = write.word == word && (value == 0 || write.follows >> value & 1 != 0);
            assert!(!replaces || self.known[party.0] >> number & 1 == 0, "{value} after {number}");
            self.stale_reads += u32::from(replaces);
        }
        let source = &self.writes[value];
        if order == Weak || !source.party.is_some_and(|from| are_morally_strong(from, party)) {
            return Vec::new();
        }
        let messages = source.messages.clone();
        self.known[party.0] |= 1 << value;
        self.met[party.0].extend(&messages);
        if matches!(order, Acquire | AcqRel) {
            self.acquire(party, &messages);
        }
        messages
    }

    fn write(&mut self, party: Party, order: Order, word: usize, mut messages: Vec<Message>) {
        let follows = self.known[party.0];
        messages.extend(&self.fences[party.0]);
        messages.extend(matches!(order, Release | AcqRel).then_some((party, follows)));
        self.known[party.0] |= 1 << self.writes.len();
        self.writes.push(Write {
            word,
            party: (order != Weak).then_some(party),
            follows,
            messages,
        });
    }

    fn fence(&mut self, party: Party, order: Order) {
        self.acquire(party, &self.met[party.0].clone());
        if order == Sc {
            self.acquire(party, &self.sc_fences.clone());
            self.sc_fences.push((party, self.known[party.0]));
        }
        self.fences[party.0].push((party, self.known[party.0]));
    }
}

fn run(seed: u64) -> u32 {
    let (mut rig, mut random) = (Rig::new(seed, WORDS), fastrand::Rng::with_seed(!seed));
    let mut oracle = Oracle { writes: vec![Write::default()], ..Oracle::default() };
    while oracle.writes.len() < 64 {
        let (who, word, value) = (random.usize(..5), random.usize(..WORDS), oracle.writes.len());
        let scope = if who == HOST { Sys } else { [Cta, Gpu, Sys][random.usize(..3)] };
        let (party, thread, value) = ((who, scope), (who / 2, who % 2), value as u64);
        match (random.u8(..16), who) {
            (0..8, HOST) => drop(oracle.read(party, Acquire, word, rig.host_load(word))),
            (8..12, HOST) => {
                rig.host_store(word, value);
                oracle.write(party, Release, word, Vec::new());
            }
            (12 | 13, HOST) => oracle.fence(party, Sc),
            (_, HOST) => rig.wait(Duration::from_micros(random.u64(..500))),
            (0..8, _) => {
                let order = [Weak, Relaxed, Acquire][random.usize(..3)];
                oracle.read(party, order, word, rig.load(thread, rig.access(word, order, scope)));
            }
            (8..12, _) => {
                let order = [Weak, Relaxed, Release][random.usize(..3)];
                rig.store(thread, rig.access(word, order, scope), value);
                oracle.write(party, order, word, Vec::new());
            }
            (12, _) => {
                let order = [Relaxed, Acquire, Release, AcqRel][random.usize(..4)];
                let old = rig.update(thread, rig.access(word, order, scope), |_| value);
                let messages = oracle.read(party, order, word, old);
                oracle.write(party, order, word, messages);
            }
            (13 | 14, _) => {
                let order = [AcqRel, Sc][random.usize(..2)];
                rig.fence(thread, order, scope);
                oracle.fence(party, order);
            }
            _ => {
                rig.barrier(thread.0);
                let both = oracle.known[who] | oracle.known[who ^ 1];
                (oracle.known[who], oracle.known[who ^ 1]) = (both, both);
            }
        }
    }
    rig.model.end_launch(rig.launch);
    oracle.known[HOST] = !0;
    (0..WORDS).for_each(|word| drop(oracle.read((HOST, Sys), Weak, word, rig.host_load(word))));
    oracle.stale_reads
}

#[test]
fn no_read_contradicts_causality() {
    let stale_reads: u32 = (0..1000).map(run).sum();
    assert!(stale_reads > 1000, "the programs meet too little disorder: {stale_reads}");
}
