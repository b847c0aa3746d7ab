//! The recent writes to 16 aligned bytes, which is the most that one access covers, and what a
//! given thread sees of them.
//!
//! Coherence order is the order in which writes reach real memory. Overlapping writes of one device
//! reach it in the order of their issue, so that order never contradicts causality.

use super::time::{ThreadId, Time, Times};
use crate::address_map::Region;
use crate::ptx::access::{self, Access, Modify, Order, Scope};

/// The writes that each of a history's two lists holds: enough for one to each byte.
const DEPTH: usize = 16;

/// The address of the history that covers an access.
pub(super) fn start_of(access: Access) -> u64 {
    access.address & !15
}

/// A mask of the bytes that an access covers.
#[derive(Clone, Copy)]
pub(super) struct Bytes(u128);

impl Bytes {
    pub const ALL: Self = Self(!0);

    pub fn of(access: Access) -> Self {
        Self(!0 >> (128 - 8 * access.size) << (access.address % 16 * 8))
    }

    fn extract(self, whole: u128) -> u128 {
        (whole & self.0) >> self.0.trailing_zeros()
    }

    fn insert(self, whole: u128, value: u128) -> u128 {
        whole & !self.0 | value << self.0.trailing_zeros() & self.0
    }

    /// The 8-byte words that have any of these bytes.
    fn words(self) -> impl Iterator<Item = usize> {
        (0..2).filter(move |word| (self.0 >> (64 * word)) as u64 != 0)
    }
}

struct Write {
    issued: Time,
    bytes: Bytes,
    value: u128,
    /// `None` for a change from outside, which stands for all 16 bytes as they were then found.
    author: Option<ThreadId>,
    published: Times,
}

impl Write {
    fn apply(&self, whole: u128) -> u128 {
        self.bytes.insert(whole, self.value)
    }

    fn is_visible(&self, reader: ThreadId, acquired: Times) -> bool {
        let is_in_block = self.author.is_some_and(|author| author.block == reader.block);
        self.author == Some(reader)
            || is_in_block && acquired.block > self.published.block
            || acquired.device > self.published.device
            || acquired.system > self.published.system
    }
}

/// Removes the chosen writes, with the earlier ones that they overlap, and returns them in order.
fn take(writes: &mut Vec<Write>, is_chosen: impl Fn(&Write) -> bool) -> Vec<Write> {
    let (mut taken, mut covered) = (Vec::new(), 0);
    for index in (0..writes.len()).rev() {
        if is_chosen(&writes[index]) || writes[index].bytes.0 & covered != 0 {
            covered |= writes[index].bytes.0;
            taken.insert(0, writes.remove(index));
        }
    }
    taken
}

/// Who uses an 8-byte word, and with what scope.
#[derive(Clone, Copy)]
struct Sharing {
    /// The first block to make a strong access.
    first: Option<Time>,
    /// The narrowest scope that holds all who are known to use it.
    needed: Scope,
    narrowest: Scope,
}

pub(super) struct History {
    start: u64,
    /// What a thread sees if it sees none of the writes below.
    base: u128,
    /// Writes that have reached real memory, in that order, and that some threads may not see.
    completed: Vec<Write>,
    /// Writes that have not, in the order of their issue.
    pending: Vec<Write>,
    /// What real memory held when it was last read or written, and when it was last read.
    real: u128,
    sampled: Time,
    /// Reads that have missed the latest value since the last [`settle`](Self::settle).
    pub stale_reads: u32,
    sharing: [Sharing; 2],
}

impl History {
    /// # Safety
    /// The start is aligned, and its page is mapped whenever it is sampled or a write completes.
    pub unsafe fn new(start: u64, now: Time) -> Self {
        let mut history = Self {
            start,
            base: 0,
            completed: Vec::new(),
            pending: Vec::new(),
            real: 0,
            sampled: now,
            stale_reads: 0,
            sharing: [Sharing { first: None, needed: Scope::Cta, narrowest: Scope::Sys }; 2],
        };
        history.real = history.read_real();
        history.base = history.real;
        history
    }

    /// An access to real memory. It may stand for any acquire or release, so it is both.
    fn access(&self, bytes: Bytes) -> Access {
        let [offset, size] = [bytes.0.trailing_zeros(), bytes.0.count_ones()].map(u64::from);
        let (address, size) = (self.start + offset / 8, size / 8);
        let (order, scope) = (Order::AcqRel, Scope::Sys);
        Access { thread: 0, address, size, order, scope, region: Region::Device }
    }

    fn read_real(&self) -> u128 {
        // SAFETY: promised to `new`. Bytes beyond an allocation's end are on its page, and unused.
        unsafe { access::load(self.access(Bytes::ALL)) }
    }

    /// Looks for a change from outside.
    pub fn sample(&mut self, now: Time) {
        let value = self.read_real();
        if value != self.real {
            Bytes(value ^ self.real).words().for_each(|it| self.sharing[it].needed = Scope::Sys);
            // It may have happened at any time since the last look, so it is dated as early as that.
            let published = Times { system: self.sampled, ..Times::NEVER };
            self.record(Write { issued: 0, bytes: Bytes::ALL, value, author: None, published });
        }
        self.sampled = now;
    }

    /// Adds a write that is in real memory.
    fn record(&mut self, write: Write) {
        if self.completed.len() == DEPTH {
            self.base = self.completed.remove(0).apply(self.base);
        }
        self.real = write.apply(self.real);
        self.completed.push(write);
    }

    /// What `reader` sees, unless that is the latest value.
    pub fn stale(&self, bytes: Bytes, reader: ThreadId, acquired: Times) -> Option<u128> {
        let writes = self.completed.iter().chain(&self.pending);
        let visible = writes.filter(|write| write.is_visible(reader, acquired));
        let seen = bytes.extract(visible.fold(self.base, |whole, write| write.apply(whole)));
        (seen != self.latest(bytes)).then_some(seen)
    }

    pub fn latest(&self, bytes: Bytes) -> u128 {
        bytes.extract(self.pending.iter().fold(self.real, |whole, write| write.apply(whole)))
    }

    /// Adds a write, issued at the time of the last sample.
    pub fn write(&mut self, bytes: Bytes, value: u128, author: ThreadId) {
        let (issued, author) = (self.sampled, Some(author));
        if self.pending.len() == DEPTH {
            self.complete(self.pending[0].issued, issued);
        }
        self.pending.push(Write { issued, bytes, value, author, published: Times::NEVER });
    }

    /// Applies an atomic, issued at the time of the last sample, and returns the old value. It acts
    /// on real memory, since the word's other users may be anywhere.
    pub fn update(&mut self, bytes: Bytes, new: Modify<'_>, author: ThreadId) -> u64 {
        let (issued, author) = (self.sampled, Some(author));
        self.settle(bytes);
        // SAFETY: promised to `new`.
        let old = unsafe { access::update(self.access(bytes), new) };
        self.base = bytes.insert(self.base, old.into());
        let published = Times { system: issued, ..Times::NEVER };
        self.record(Write { issued, bytes, value: new(old).into(), author, published });
        old
    }

    /// When a write was published, unless every thread sees it already.
    pub fn published(&mut self, issued: Time) -> Option<&mut Times> {
        let mut writes = self.completed.iter_mut().chain(&mut self.pending);
        writes.find(|write| write.issued == issued).map(|write| &mut write.published)
    }

    /// Takes a write to real memory, if it is not there yet.
    pub fn complete(&mut self, issued: Time, now: Time) {
        self.complete_where(now, |write| write.issued == issued);
    }

    pub fn complete_launch(&mut self, launch: Time, now: Time) {
        self.complete_where(now, |write| write.author.is_some_and(|it| it.launch == launch));
    }

    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Lets every thread see the latest value of these bytes.
    pub fn settle(&mut self, bytes: Bytes) {
        let overlaps = |write: &Write| write.bytes.0 & bytes.0 != 0;
        self.complete_where(self.sampled, overlaps);
        let settled = take(&mut self.completed, overlaps);
        self.base = settled.iter().fold(self.base, |whole, write| write.apply(whole));
        self.stale_reads = 0;
    }

    fn complete_where(&mut self, now: Time, is_chosen: impl Fn(&Write) -> bool) {
        for mut write in take(&mut self.pending, is_chosen) {
            // The write might otherwise cover up an outside change that threads are bound to see.
            self.sample(now);
            // SAFETY: promised to `new`.
            unsafe { access::store(self.access(write.bytes), write.value) };
            write.published.system = now;
            self.record(write);
        }
    }

    /// Notes a strong access. Returns whether it or an earlier one has left out a user of its word.
    pub fn is_scope_too_narrow(&mut self, access: Access, block: Time) -> bool {
        let word = &mut self.sharing[access.address as usize / 8 % 2];
        word.narrowest = word.narrowest.min(access.scope);
        if access.region != Region::Device {
            word.needed = Scope::Sys;
        } else if *word.first.get_or_insert(block) != block {
            word.needed = word.needed.max(Scope::Gpu);
        }
        word.narrowest < word.needed
    }
}
