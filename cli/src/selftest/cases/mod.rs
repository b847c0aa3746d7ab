//! The cases. Unless one says otherwise, every PE acts on the next at the same time.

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

impl Case {
    pub fn needs_kernels(&self) -> bool {
        self.initiator != Initiator::Host
    }

    pub fn needs_families(&self) -> bool {
        families::ALL.iter().any(|(name, _)| self.name.ends_with(name))
    }
}

/// The cases whose names contain one of `filters`; with none, all.
pub fn matching(filters: &[String]) -> Vec<Case> {
    let is_shuffled = Settings::from_env().is_ok_and(|settings| settings.shuffle.is_some());
    let mut cases = Vec::new();
    for initiator in Initiator::ALL {
        for memory in MEMORIES {
            let unguarded = if is_shuffled { unguarded_cases(initiator) } else { Vec::new() };
            for (what, run) in unguarded.into_iter().chain(cases_of(initiator, memory)) {
                let name = format!("{}/{}-heap/{what}", initiator.name(), memory_name(memory));
                if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
                    cases.push(Case { name, memory, initiator, run });
                }
            }
        }
    }
    cases
}

/// The ordering cases, which must fail without their guards. Most routes are too orderly to show that
/// unless the job is shuffled.
fn unguarded_cases(initiator: Initiator) -> Vec<(String, Body)> {
    type Plain = fn(&Trial<'_>) -> Result<()>;
    let cases: [(&str, Plain); 7] = [
        ("fence", |t| ordering::fence(t, t.memory)),
        ("signal", |t| ordering::signal(t, SignalOp::Set, t.memory)),
        ("quiet", |t| ordering::quiet(t, t.memory)),
        ("barrier", ordering::barrier),
        ("source-reuse", |t| ordering::buffers(t, Op::PutNbi)),
        ("early-read", |t| ordering::buffers(t, Op::GetNbi)),
        ("atomics", stress::contended_counters),
    ];
    let has = |&(name, _): &(&str, Plain)| name != "atomics" || initiator == Initiator::Thread;
    let unguarded = |(name, case): (&str, Plain)| -> (String, Body) {
        (format!("unguarded/{name}"), Box::new(move |t| ordering::must_fail(t, case)))
    };
    cases.into_iter().filter(has).map(unguarded).collect()
}

fn cases_of(initiator: Initiator, memory: Memory) -> Vec<(String, Body)> {
    let mut cases: Vec<(String, Body)> = Vec::new();
    let mut add = |name: &str, body: Body| cases.push((name.into(), body));

    let buffers = [
        ("private", Buffer::Private),
        ("shared", Buffer::Shared),
        ("host-buffer", Buffer::Heap(Memory::Host)),
        ("device-buffer", Buffer::Heap(Memory::Device)),
    ];
    for (location, buffer) in buffers {
        if buffer == Buffer::Shared && initiator == Initiator::Host {
            continue;
        }
        let ops =
            [("put", Op::Put), ("put-nbi", Op::PutNbi), ("get", Op::Get), ("get-nbi", Op::GetNbi)];
        for (name, op) in ops {
            add(
                &format!("{name}/{location}"),
                Box::new(move |t| transfers::every_size(t, op, buffer)),
            );
        }
        for (name, ops) in [("put", [Op::Put, Op::PutNbi]), ("get", [Op::Get, Op::GetNbi])] {
            if buffer != Buffer::Shared {
                let name = format!("large-{name}/{location}");
                add(&name, Box::new(move |t| transfers::large(t, ops, buffer)));
            }
        }
    }

    for flags in MEMORIES {
        let flag = format!("{}-flag", memory_name(flags));
        for (name, op) in [("set", SignalOp::Set), ("add", SignalOp::Add)] {
            add(
                &format!("signal-{name}/{flag}"),
                Box::new(move |t| ordering::signal(t, op, flags)),
            );
        }
        add(&format!("fence/{flag}"), Box::new(move |t| ordering::fence(t, flags)));
        add(&format!("quiet/{flag}"), Box::new(move |t| ordering::quiet(t, flags)));
    }
    add("barrier", Box::new(ordering::barrier));
    add("source-reuse", Box::new(|t| ordering::buffers(t, Op::PutNbi)));
    add("early-read", Box::new(|t| ordering::buffers(t, Op::GetNbi)));
    add("wait", Box::new(words::wait));
    add("bad-input", Box::new(refusals::bad_input));
    // The host heap takes the same way from any group.
    let has_families =
        initiator == Initiator::Warp || initiator != Initiator::Host && memory == Memory::Device;
    for &(name, family) in families::ALL.iter().filter(|_| has_families) {
        add(name, Box::new(move |t| families::exercise(t, family)));
    }

    // A warp or block has no form of these calls but its threads'.
    if matches!(initiator, Initiator::Host | Initiator::Thread) {
        add("test", Box::new(words::test));
        add("values", Box::new(words::values));
        add("atomics/32-bit", Box::new(words::integer_atomics::<u32, i32>));
        add("atomics/64-bit", Box::new(words::integer_atomics::<u64, i64>));
        add("atomics/float", Box::new(words::float_atomics));
    }
    match initiator {
        Initiator::Host => {
            add("stream/transfers", Box::new(streams::transfers));
            add("stream/signals", Box::new(streams::signals));
            if memory == Memory::Device {
                add("stream/collectives", Box::new(streams::collectives));
            }
            add("allocate", Box::new(heap::allocate_and_free));
            add("align", Box::new(heap::align));
            add("resize", Box::new(heap::resize));
        }
        Initiator::Thread => {
            add("atomics/contended", Box::new(stress::contended_counters));
            add("full-ring", Box::new(stress::full_ring));
        }
        Initiator::Warp => {}
        // Last, because a heap never shrinks, and growth is to be tested by a kernel too.
        Initiator::Block => {
            if memory == Memory::Device {
                add("atomics/busy-device", Box::new(stress::busy_device));
            }
            add("growth", Box::new(heap::growth));
            add("full-heap", Box::new(heap::full));
        }
    }
    cases
}
