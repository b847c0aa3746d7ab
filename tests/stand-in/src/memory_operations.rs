//! The writes and waits that a stream makes by itself.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::time::Duration;

use parking_lot::Mutex;

use crate::codes::{Code, NOT_SUPPORTED, Result};
use crate::config::{CONFIG, attribute};
use crate::copy::{Extent, Side};
use crate::entry::{broken, exports, rule};
use crate::state::Handle;
use crate::stream::{Stream, lookup};

const POLL: Duration = Duration::from_micros(200);

// CUstreamWaitValue_flags
const GEQ: u32 = 0;
const EQ: u32 = 1;
const AND: u32 = 2;
const FLUSH: u32 = 1 << 30;

/// The first failure of a kernel in each context.
static FAULTS: Mutex<BTreeMap<Handle, Code>> = Mutex::new(BTreeMap::new());

/// Ends a context's waits with `code`, as a kernel's fault ends all of its work on a GPU.
pub fn end_waits(context: Handle, code: Code) {
    FAULTS.lock().entry(context).or_insert(code);
}

/// `CUstreamBatchMemOpParams`, for a write or a wait.
#[repr(C)]
struct Parameters {
    operation: u32,
    address: u64,
    value: u64,
    flags: u32,
    _rest: [u64; 2],
}

struct Operation {
    word: Extent,
    size: usize,
    value: u64,
    /// `None` for a write.
    comparison: Option<u32>,
}

impl Operation {
    fn new(
        &Parameters { operation, address, value, flags, .. }: &Parameters,
        gpu: i32,
    ) -> Result<Self> {
        let (size, waits) = match operation {
            1 | 2 => (4, operation == 1),
            4 | 5 => (8, operation == 4),
            _ => broken(&format!("memory operation {operation} is not modelled")),
        };
        rule!(waits || flags == 0, "a write takes no flag");
        rule!(matches!(flags & !FLUSH, GEQ | EQ | AND), "the flags {flags:#x} are not modelled");
        rule!(address % size as u64 == 0, "{address:#x} is not aligned");
        if (size == 8 && !CONFIG.has(attribute::WIDE_MEMORY_OPERATIONS))
            || (flags & FLUSH != 0 && !CONFIG.has(attribute::FLUSH_IN_WAITS))
        {
            return Err(NOT_SUPPORTED);
        }
        let word = Extent::new(address, size, Side::Device, gpu);
        rule!(!matches!(word, Extent::Variable(_)), "a module's variable is not modelled here");
        Ok(Self { word, size, value, comparison: waits.then_some(flags & !FLUSH) })
    }

    fn run(&self, context: Handle) -> Result {
        let (at, is_narrow) = (self.word.at(0).0, self.size == 4);
        // SAFETY: the word is aligned for its size, and the extent keeps it mapped.
        let (narrow, wide) = (
            || unsafe { AtomicU32::from_ptr(at.cast()) },
            || unsafe { AtomicU64::from_ptr(at.cast()) },
        );
        let Some(comparison) = self.comparison else {
            if is_narrow {
                narrow().store(self.value as u32, SeqCst)
            } else {
                wide().store(self.value, SeqCst)
            }
            return Ok(());
        };
        loop {
            // A narrow word is compared in the top half.
            let (word, value) = match is_narrow {
                true => (u64::from(narrow().load(SeqCst)) << 32, self.value << 32),
                false => (wide().load(SeqCst), self.value),
            };
            match comparison {
                GEQ if word.wrapping_sub(value) as i64 >= 0 => return Ok(()),
                EQ if word == value => return Ok(()),
                AND if word & value != 0 => return Ok(()),
                _ => FAULTS.lock().get(&context).map_or(Ok(()), |&code| Err(code))?,
            }
            std::thread::sleep(POLL);
        }
    }
}

exports! {
    fn cuStreamBatchMemOp_v2(stream: Handle, count: u32, parameters: *const Parameters, flags: u32) {
        let Stream { context, gpu, queue, .. } = lookup(stream);
        rule!((1..256).contains(&count) && flags == 0, "a batch has 1 to 255 operations, and no flag");
        // SAFETY: the caller passes that many.
        let parameters = unsafe { std::slice::from_raw_parts(parameters, count as usize) };
        let operations: Vec<_> = parameters.iter().map(|it| Operation::new(it, gpu)).collect::<Result<_>>()?;
        queue.submit(move || operations.iter().try_for_each(|it| it.run(context)))
    }
}
