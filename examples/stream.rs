//! PE 0 streams records into a ring in PE 1's device memory, where a running kernel checks them.
//! The kernel returns credits, so that nothing is overwritten however slow it is.
//!
//!     cargo build --release --example stream -p symheap-examples
//!     symheap run -n 2 target/release/examples/stream [RECORDS [PAUSE_MICROSECONDS]]
//!
//! The kernel sleeps for the pause, of up to 1000, before each batch.

use std::error::Error;
use std::time::Instant;

use symheap::{Compare, LaunchConfig, Memory, Pe, SignalOp, Slice};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
/// Its number, two words of payload, and a checksum.
type Record = [u64; 4];

const PRODUCER: usize = 0;
const CONSUMER: usize = 1;
const BATCH: usize = 8192;
const CAPACITY: usize = 8 * BATCH;
/// So many records go first, one at a time, to measure latency.
const PROBES: usize = 200;

fn record(number: usize) -> Record {
    let number = number as u64;
    let payload = [number.wrapping_mul(0x9e37_79b9_7f4a_7c15), !number << 7];
    [number, payload[0], payload[1], number ^ payload[0] ^ payload[1]]
}

fn argument(index: usize, default: usize, range: std::ops::RangeInclusive<usize>) -> Result<usize> {
    let Some(text) = std::env::args().nth(index) else { return Ok(default) };
    let number = text.parse().ok().filter(|number| range.contains(number));
    Ok(number.ok_or(format!(
        "{text:?} is not a number from {} to {}",
        range.start(),
        range.end()
    ))?)
}

fn main() -> Result<()> {
    let records = argument(1, 10_000_000, PROBES + 1..=1 << 40)?;
    let pause_ns = 1000 * argument(2, 0, 0..=1000)?;
    symheap::run(|pe| {
        if pe.size() < 2 {
            return Err("this needs two PEs: start it with `symheap run -n 2`".into());
        }
        let device = pe.device()?;
        // SAFETY: the source holds only device code.
        let [consume] =
            unsafe { device.compile("stream.cu", include_str!("stream.cu"), ["consume"]) }?;
        let ring = pe.alloc::<Record>(Memory::Device, CAPACITY)?;
        let sent = pe.alloc::<u64>(Memory::Device, 1)?;
        let results = pe.alloc::<u64>(Memory::Device, 2)?;
        let credit = pe.alloc::<u64>(Memory::Host, 1)?;
        // Registering can wait for running kernels, so it comes before any starts.
        let mut outbox = pe.register(vec![[0; 4]; BATCH])?;
        pe.barrier()?;

        let mut due = 0;
        if pe.rank() == CONSUMER {
            let plan = [records, PROBES, BATCH, CAPACITY, pause_ns].map(|value| value as u64);
            let shape = LaunchConfig::new(1, if device.is_gpu() { 512 } else { 1 });
            // SAFETY: the arguments are the kernel's, and outlive it.
            unsafe { consume.launch(shape, &[pe, &plan, &ring, &sent, &credit, &results]) }?;
            device.synchronize()?;
        } else if pe.rank() == PRODUCER {
            due = produce(pe, records, &mut outbox, &ring, &sent, &credit)?;
        }
        pe.barrier()?;

        if pe.rank() == PRODUCER {
            match results.to_vec(CONSUMER)?[..] {
                [0, sum] if sum == due => println!("all {records} records arrived intact"),
                ref found => return Err(format!("bad records and their sum: {found:?}").into()),
            }
        }
        Ok(pe.barrier()?)
    })
}

/// Sends the records and reports on that. Returns the sum that the consumer should find.
fn produce(
    pe: &Pe,
    records: usize,
    outbox: &mut [Record],
    ring: &Slice<'_, Record>,
    sent: &Slice<'_, u64>,
    credit: &Slice<'_, u64>,
) -> Result<u64> {
    let (before, mut sum) = (pe.counters(), 0u64);
    let await_consumed =
        |count: usize| credit.at(0)?.wait_until(Compare::Ge, count as u64).map(drop);
    let mut send = |start: usize, end: usize| {
        let batch = &mut outbox[..end - start];
        for (slot, number) in batch.iter_mut().zip(start..) {
            *slot = record(number);
            sum = sum.wrapping_add(slot[1]);
        }
        await_consumed(end.saturating_sub(CAPACITY))?;
        let slots = ring.slice(start % CAPACITY..start % CAPACITY + batch.len())?;
        slots.put_signal(&*batch, sent.at(0)?, end as u64, SignalOp::Set, CONSUMER)
    };

    let mut round_trips = Vec::new();
    for number in 0..PROBES {
        let start = Instant::now();
        send(number, number + 1)?;
        await_consumed(number + 1)?;
        round_trips.push(start.elapsed());
    }
    let (start, mut done) = (Instant::now(), PROBES);
    while done < records {
        let end = records.min((done / BATCH + 1) * BATCH);
        send(done, end)?;
        done = end;
    }
    await_consumed(records)?;
    let rate = (records - PROBES) as f64 / start.elapsed().as_secs_f64();

    round_trips.sort();
    let [median, slow] = [50, 99].map(|percent| round_trips[PROBES * percent / 100]);
    println!(
        "rate: {:.1} M records/s, {:.2} GB/s",
        rate / 1e6,
        rate * size_of::<Record>() as f64 / 1e9
    );
    println!("latency, from sending a record to its credit: median {median:.1?}, 99% {slow:.1?}");
    println!("bytes: {:?}", pe.counters().since(before));
    Ok(sum)
}
