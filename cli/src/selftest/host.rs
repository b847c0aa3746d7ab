//! Carries out a script through the Rust API.

use symheap::{AtomicInteger, AtomicValue, Compare, Element, Pe, Result, Scope, Slice, Source};

use super::script::{Op, Step, Word};
use super::trial::Operands;

/// A script's local buffers. Its gets fill the sink in ascending order.
pub enum Local<'a> {
    Private {
        source: &'a [u8],
        sink: &'a mut [u8],
        sink_used: usize,
    },
    /// Each step's own part of the source or sink.
    Symmetric(&'a [Slice<'a, u8>]),
}

/// Returns what each step returned.
pub fn play<'a, T: Word>(
    pe: &'a Pe,
    operands: &Operands<'_, T>,
    mut local: Local<'a>,
    steps: &[Step],
) -> Result<Vec<u64>> {
    let mut returned = Vec::new();
    // A scope ends with a quiet.
    for stretch in steps.split_inclusive(|step| step.op == Op::Quiet) {
        pe.nonblocking(|scope| {
            stretch.iter().try_for_each(|step| {
                let value = match step.op {
                    Op::Put | Op::PutNbi | Op::PutSignal | Op::PutSignalNbi => match local {
                        Local::Private { source, .. } => {
                            put(scope, operands, &source[step.local..][..step.len], step)
                        }
                        Local::Symmetric(parts) => {
                            put(scope, operands, &parts[returned.len()], step)
                        }
                    }
                    .map(|()| 0),
                    Op::Get | Op::GetNbi => {
                        get(scope, operands, &mut local, returned.len(), step).map(|()| 0)
                    }
                    _ => without_buffer(pe, operands, step),
                };
                value.map(|value| returned.push(value))
            })
        })?;
    }
    Ok(returned)
}

fn put<'a, T: Word>(
    scope: &Scope<'a>,
    operands: &Operands<'_, T>,
    from: impl Source<u8> + 'a,
    step: &Step,
) -> Result<()> {
    let to = operands.data.slice(step.remote..step.remote + step.len)?;
    let signal = || operands.signals.at(step.word / 8);
    match step.op {
        Op::Put => to.put(from, step.pe),
        Op::PutNbi => scope.put(&to, from, step.pe),
        Op::PutSignal => to.put_signal(from, signal()?, step.value, step.signal, step.pe),
        _ => scope.put_signal(&to, from, signal()?, step.value, step.signal, step.pe),
    }
}

fn get<'a, T: Word>(
    scope: &Scope<'a>,
    operands: &Operands<'_, T>,
    local: &mut Local<'a>,
    index: usize,
    step: &Step,
) -> Result<()> {
    let from = operands.data.slice(step.remote..step.remote + step.len)?;
    match (local, step.op) {
        (&mut Local::Symmetric(parts), Op::Get) => from.get(&parts[index], step.pe),
        (&mut Local::Symmetric(parts), _) => scope.get(&parts[index], &from, step.pe),
        (Local::Private { sink, sink_used, .. }, op) => {
            let unused = &mut std::mem::take(sink)[step.local - *sink_used..];
            let to;
            (to, *sink) = unused.split_at_mut(step.len);
            *sink_used = step.local + step.len;
            if op == Op::Get { from.get(to, step.pe) } else { scope.get(to, &from, step.pe) }
        }
    }
}

fn without_buffer<T: Word>(pe: &Pe, operands: &Operands<'_, T>, step: &Step) -> Result<u64> {
    let signal = || operands.signals.at(step.word / 8);
    match step.op {
        Op::Signal => signal()?.signal(step.value, step.signal, step.pe)?,
        Op::WaitSignal => _ = signal()?.wait_until(Compare::Ge, step.value)?,
        Op::Fence => pe.fence()?,
        Op::Quiet => pe.quiet()?,
        Op::Barrier => pe.barrier()?,
        Op::Sync => pe.world().sync()?,
        _ => return T::apply(operands.words.at(step.word / size_of::<T>())?, step),
    }
    Ok(0)
}

pub fn on_value<T: Word>(word: Element<'_, T>, step: &Step) -> Result<u64> {
    match step.op {
        Op::PutValue => word.put(T::of(step.value), step.pe).map(|()| 0),
        Op::GetValue => word.get(step.pe).map(T::bits),
        op => unreachable!("no case uses {op:?} on this type"),
    }
}

pub fn on_atomic<T: Word + AtomicValue>(word: Element<'_, T>, step: &Step) -> Result<u64> {
    let value = T::of(step.value);
    match step.op {
        Op::Fetch => word.fetch(step.pe).map(T::bits),
        Op::Set => word.set(value, step.pe).map(|()| 0),
        Op::Swap => word.swap(value, step.pe).map(T::bits),
        Op::Wait => word.wait_until(step.compare, value).map(|_| 0),
        Op::Test => word.test(step.compare, value).map(u64::from),
        _ => on_value(word, step),
    }
}

pub fn on_integer<T: Word + AtomicInteger>(word: Element<'_, T>, step: &Step) -> Result<u64> {
    let (value, pe) = (T::of(step.value), step.pe);
    match step.op {
        Op::CompareSwap => word.compare_swap(T::of(step.comparand), value, pe).map(T::bits),
        Op::Add => word.add(value, pe).map(|()| 0),
        Op::And => word.bit_and(value, pe).map(|()| 0),
        Op::Or => word.bit_or(value, pe).map(|()| 0),
        Op::Xor => word.bit_xor(value, pe).map(|()| 0),
        Op::FetchAdd => word.fetch_add(value, pe).map(T::bits),
        Op::FetchAnd => word.fetch_and(value, pe).map(T::bits),
        Op::FetchOr => word.fetch_or(value, pe).map(T::bits),
        Op::FetchXor => word.fetch_xor(value, pe).map(T::bits),
        _ => on_atomic(word, step),
    }
}
