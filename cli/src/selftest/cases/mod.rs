//! The cases. Unless one says otherwise, every PE acts on the next at the same time.

mod driver;
pub mod families;
mod heap;
mod ordering;
mod refusals;
mod streams;
mod stress;
mod transfers;
mod words;

use anyhow::Result;
use symheap::{Memory, Settings, SignalOp};

use super::interpreter::{Initiator, Op};
use super::trial::{Buffer, MEMORIES, Trial, memory_name};
pub use heap::{HEAP_BYTES, grow_in_chunks};

type Body = Box<dyn Fn(&Trial<'_>) -> Result<()>>;

pub struct Case {
    /// As `block/device-heap/put/private`.
    pub name: String,
    pub memory: Memory,
    pub initiator: Initiator,
    pub run: Body,
}

/// The cases whose names contain one of `filters`; with none, all.
pub fn matching(filters: &[String]) -> Vec<Case> {
    let is_shuffled = Settings::from_env().is_ok_and(|settings| settings.shuffle.is_some());
    let mut cases = Vec::new();
    for initiator in Initiator::ALL {
        for memory in MEMORIES {
            let mut list = List { initiator, memory, cases: &mut cases };
            if is_shuffled {
                list.add_unguarded();
            }
            list.add_transfers();
            list.add_others();
        }
    }
    cases.retain(|case| filters.is_empty() || filters.iter().any(|it| case.name.contains(it)));
    cases
}

/// Takes the cases of one initiator and heap.
struct List<'a> {
    initiator: Initiator,
    memory: Memory,
    cases: &'a mut Vec<Case>,
}

impl List<'_> {
    fn add(&mut self, what: &str, run: impl Fn(&Trial<'_>) -> Result<()> + 'static) {
        let Self { initiator, memory, .. } = *self;
        let name = format!("{}/{}-heap/{what}", initiator.name(), memory_name(memory));
        self.cases.push(Case { name, memory, initiator, run: Box::new(run) });
    }

    /// The ordering cases, which must fail without their guards. Most routes are too orderly to show
    /// that unless the job is shuffled.
    fn add_unguarded(&mut self) {
        let has_atomics = self.initiator == Initiator::Thread;
        let mut add = |name: &str, case: fn(&Trial<'_>) -> Result<()>| {
            self.add(&format!("unguarded/{name}"), move |t| ordering::must_fail(t, case));
        };
        add("fence", |t| ordering::fence(t, t.memory));
        add("signal", |t| ordering::signal(t, SignalOp::Set, t.memory));
        add("quiet", |t| ordering::quiet(t, t.memory));
        add("barrier", ordering::barrier);
        add("source-reuse", |t| ordering::buffers(t, Op::PutNbi));
        add("early-read", |t| ordering::buffers(t, Op::GetNbi));
        if has_atomics {
            add("atomics", stress::contended_counters);
        }
    }

    fn add_transfers(&mut self) {
        use {Op::*, transfers::*};
        for (location, buffer) in [
            ("private", Buffer::Private),
            ("shared", Buffer::Shared),
            ("host-buffer", Buffer::Heap(Memory::Host)),
            ("device-buffer", Buffer::Heap(Memory::Device)),
        ] {
            if buffer == Buffer::Shared && self.initiator == Initiator::Host {
                continue;
            }
            for (name, op) in [("put", Put), ("put-nbi", PutNbi), ("get", Get), ("get-nbi", GetNbi)]
            {
                self.add(&format!("{name}/{location}"), move |t| every_size(t, op, buffer));
            }
            if buffer != Buffer::Shared {
                self.add(&format!("large-put/{location}"), move |t| {
                    large(t, [Put, PutNbi], buffer)
                });
                self.add(&format!("large-get/{location}"), move |t| {
                    large(t, [Get, GetNbi], buffer)
                });
            }
        }
    }

    fn add_others(&mut self) {
        let Self { initiator, memory, .. } = *self;
        for flags in MEMORIES {
            let flag = format!("{}-flag", memory_name(flags));
            for (name, op) in [("set", SignalOp::Set), ("add", SignalOp::Add)] {
                self.add(&format!("signal-{name}/{flag}"), move |t| ordering::signal(t, op, flags));
            }
            self.add(&format!("fence/{flag}"), move |t| ordering::fence(t, flags));
            self.add(&format!("quiet/{flag}"), move |t| ordering::quiet(t, flags));
        }
        self.add("barrier", ordering::barrier);
        self.add("source-reuse", |t| ordering::buffers(t, Op::PutNbi));
        self.add("early-read", |t| ordering::buffers(t, Op::GetNbi));
        self.add("wait", words::wait);
        self.add("bad-input", refusals::bad_input);
        // The host heap takes the same way from any group.
        let has_families = initiator == Initiator::Warp
            || initiator != Initiator::Host && memory == Memory::Device;
        for &(name, family) in families::ALL.iter().filter(|_| has_families) {
            self.add(name, move |t| families::exercise(t, family));
        }

        // A warp or block has no form of these calls but its threads'.
        if matches!(initiator, Initiator::Host | Initiator::Thread) {
            self.add("test", words::test);
            self.add("values", words::values);
            self.add("atomics/32-bit", words::integer_atomics::<u32, i32>);
            self.add("atomics/64-bit", words::integer_atomics::<u64, i64>);
            self.add("atomics/float", words::float_atomics);
        }
        match initiator {
            Initiator::Host => {
                self.add("stream/transfers", streams::transfers);
                self.add("stream/signals", streams::signals);
                if memory == Memory::Device {
                    self.add("stream/collectives", streams::collectives);
                }
                self.add("allocate", heap::allocate_and_free);
                self.add("align", heap::align);
                self.add("resize", heap::resize);
            }
            Initiator::Thread => {
                self.add("atomics/contended", stress::contended_counters);
                self.add("full-ring", stress::full_ring);
                if memory == Memory::Device {
                    use driver::{Call, blocked_in};
                    self.add("blocked-host/module-load", |t| blocked_in(t, Call::LoadModule));
                    self.add("blocked-host/free", |t| blocked_in(t, Call::Free));
                    self.add("blocked-host/launch-queue", |t| blocked_in(t, Call::FillLaunchQueue));
                }
            }
            Initiator::Warp => {}
            // Last, because a heap never shrinks, and growth is to be tested by a kernel too.
            Initiator::Block => {
                if memory == Memory::Device {
                    self.add("atomics/busy-device", stress::busy_device);
                }
                self.add("growth", heap::growth);
                self.add("full-heap", heap::full);
            }
        }
    }
}
