//! The model, driven one operation at a time. The test itself plays the host.

mod litmus;
mod random;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use super::model::{Model, Threads};
use super::time::Time;
use crate::address_map::Region;
use crate::ptx::access::{Access, Order, Scope};

/// A block, and a thread of it.
type Thread = (usize, usize);

/// Two words that share a history.
#[derive(Default)]
#[repr(align(16))]
struct Pair([AtomicU64; 2]);

/// One launch of two blocks of two threads, over zeroed words.
struct Rig {
    model: Model,
    launch: Time,
    blocks: [Threads; 2],
    clock: Instant,
    words: Box<[Pair]>,
}

impl Rig {
    fn new(seed: u64, words: usize) -> Self {
        let (mut model, clock) = (Model::new(seed), Instant::now());
        let launch = model.start_launch(clock);
        let blocks = [(); 2].map(|()| model.start_block(launch, 2));
        Self {
            model,
            launch,
            blocks,
            clock,
            words: (0..words.div_ceil(2)).map(|_| Pair::default()).collect(),
        }
    }

    fn word(&self, word: usize) -> &AtomicU64 {
        &self.words[word / 2].0[word % 2]
    }

    fn access(&self, word: usize, order: Order, scope: Scope) -> Access {
        let address = self.word(word).as_ptr() as u64;
        Access { thread: 0, address, size: 8, order, scope, region: Region::Device }
    }

    fn load(&mut self, (block, thread): Thread, access: Access) -> u64 {
        // SAFETY: every access is to `words`, which outlives the model's last operation.
        unsafe { self.model.load(&mut self.blocks[block], Access { thread, ..access }) as u64 }
    }

    fn store(&mut self, (block, thread): Thread, access: Access, value: u64) {
        // SAFETY: as in `load`.
        unsafe {
            self.model.store(&mut self.blocks[block], Access { thread, ..access }, value.into())
        }
    }

    fn update(&mut self, (block, thread): Thread, access: Access, f: impl Fn(u64) -> u64) -> u64 {
        // SAFETY: as in `load`.
        unsafe { self.model.update(&mut self.blocks[block], Access { thread, ..access }, &f) }
    }

    fn fence(&mut self, (block, thread): Thread, order: Order, scope: Scope) {
        self.model.fence(&mut self.blocks[block], thread, order, scope);
    }

    fn barrier(&mut self, block: usize) {
        self.model.barrier(&mut self.blocks[block], &[0, 1]);
    }

    fn wait(&mut self, time: Duration) {
        self.clock += time;
        self.model.tick(self.clock);
    }

    fn host_load(&self, word: usize) -> u64 {
        self.word(word).load(SeqCst)
    }

    fn host_store(&self, word: usize, value: u64) {
        self.word(word).store(value, SeqCst);
    }
}
