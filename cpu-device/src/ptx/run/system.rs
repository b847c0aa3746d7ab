//! The functions that a GPU's driver provides: `printf`, `assert`, `malloc` and `free`.

use std::ffi::{CString, c_int};

use symheap_cuda_device::{DeviceBuffer, FailureCause};

use super::{Executed, Fault, Memory, Pointer, Semantics};
use crate::address_map::Region;
use crate::memory::Buffer;

/// Is given the calling lane and its arguments.
pub type SystemCall = fn(&mut Memory<'_>, usize, &[u64]) -> Executed<u64>;

pub fn system_call(name: &str, arguments: usize) -> Option<SystemCall> {
    Some(match (name, arguments) {
        ("vprintf", 2) => print,
        ("__assertfail", 5) => fail_assertion,
        ("malloc", 1) => allocate,
        ("free", 1) => free,
        _ => return None,
    })
}

impl Memory<'_> {
    fn word(&mut self, lane: usize, address: u64, size: u64) -> Executed<u64> {
        Ok(self.load(Pointer { address, space: None, lane }, size, Semantics::WEAK)? as u64)
    }

    /// The C string at `address`, or its first `most` bytes.
    fn string(&mut self, lane: usize, address: u64, most: usize) -> Executed<Vec<u8>> {
        let bytes = (address..=u64::MAX).take(most).map(|at| Ok(self.word(lane, at, 1)? as u8));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }
}

fn fail_assertion(memory: &mut Memory<'_>, lane: usize, arguments: &[u64]) -> Executed<u64> {
    let condition = memory.string(lane, arguments[0], usize::MAX)?;
    let file = memory.string(lane, arguments[1], usize::MAX)?;
    let [condition, file] = [&condition, &file].map(|text| String::from_utf8_lossy(text));
    let what = format!("failed assert({condition}) of {file}:{}", arguments[2]);
    Err(Fault::new(lane, what).caused_by(FailureCause::Assert))
}

fn allocate(memory: &mut Memory<'_>, _: usize, arguments: &[u64]) -> Executed<u64> {
    let environment = &memory.block.program.environment;
    let buffer = Buffer::new(arguments[0] as usize, Region::Device, true, &environment.addresses);
    let Ok(buffer) = buffer else { return Ok(0) };
    let address = buffer.ptr().0;
    environment.heap.lock().insert(address, buffer);
    Ok(address)
}

fn free(memory: &mut Memory<'_>, lane: usize, arguments: &[u64]) -> Executed<u64> {
    let address = arguments[0];
    if memory.block.program.environment.heap.lock().remove(&address).is_none() && address != 0 {
        let what = format!("freed the illegal address {address:#x}, which malloc did not give");
        return Err(Fault::new(lane, what).caused_by(FailureCause::IllegalAddress));
    }
    memory.block.forget_mappings();
    Ok(0)
}

/// The arguments of `printf`, each aligned to its size.
struct Arguments<'m, 'a> {
    memory: &'m mut Memory<'a>,
    lane: usize,
    next: u64,
    count: u64,
}

/// Formats one value as C does, with a conversion that suits its type.
macro_rules! format_in_c {
    ($conversion:expr, $value:expr) => {{
        let (conversion, value) = (CString::new($conversion).unwrap_or_default(), $value);
        // SAFETY: the conversion takes one argument, of this type, and the buffer has its length.
        unsafe {
            let len = libc::snprintf(std::ptr::null_mut(), 0, conversion.as_ptr(), value).max(0);
            let mut text = vec![0u8; len as usize + 1];
            libc::snprintf(text.as_mut_ptr().cast(), text.len(), conversion.as_ptr(), value);
            text.pop();
            text
        }
    }};
}

impl Arguments<'_, '_> {
    fn take(&mut self, size: u64) -> Executed<u64> {
        let address = self.next.checked_next_multiple_of(size).unwrap_or_default();
        (self.next, self.count) = (address.wrapping_add(size), self.count + 1);
        self.memory.word(self.lane, address, size)
    }

    /// Formats the next argument. `options` is what stands between the `%` and the `letter`.
    fn convert(&mut self, options: &[u8], letter: u8) -> Executed<Vec<u8>> {
        let (mut conversion, mut is_long) = (String::from("%"), false);
        for &option in options {
            match option {
                b'*' => match self.take(4)? as c_int {
                    // A negative precision is no precision.
                    ..0 if conversion.ends_with('.') => drop(conversion.pop()),
                    number => conversion += &number.to_string(),
                },
                b'l' | b'z' | b'j' | b't' | b'L' => is_long = true,
                _ => conversion.push(option.into()),
            }
        }
        let with = |length: &str| format!("{conversion}{length}{}", char::from(letter));
        Ok(match letter {
            b'%' => vec![letter],
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' if is_long => {
                format_in_c!(with("l"), self.take(8)?)
            }
            b'd' | b'i' | b'o' | b'u' | b'x' | b'X' | b'c' => {
                format_in_c!(with(""), self.take(4)? as c_int)
            }
            b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'a' | b'A' => {
                format_in_c!(with(""), f64::from_bits(self.take(8)?))
            }
            b'p' => format_in_c!(with(""), self.take(8)? as *const u8),
            b's' => {
                let precision = conversion.split_once('.').map(|it| it.1.parse().unwrap_or(0));
                let most = precision.unwrap_or(usize::MAX);
                let bytes = match self.take(8)? {
                    0 => b"(null)".into(),
                    address => self.memory.string(self.lane, address, most)?,
                };
                let text = CString::new(bytes).unwrap_or_default();
                format_in_c!(with(""), text.as_ptr())
            }
            _ => [b"%", options, &[letter]].concat(),
        })
    }
}

/// Returns how many arguments it read, as CUDA's `printf` does.
fn print(memory: &mut Memory<'_>, lane: usize, arguments: &[u64]) -> Executed<u64> {
    if arguments[0] == 0 {
        return Ok(u64::MAX);
    }
    let (format, mut text) = (memory.string(lane, arguments[0], usize::MAX)?, Vec::new());
    let (mut values, mut rest) =
        (Arguments { memory, lane, next: arguments[1], count: 0 }, &format[..]);
    while let Some((&byte, after)) = rest.split_first() {
        let options = after.iter().position(|it| !b"-+ #0123456789.*hlzjtL".contains(it));
        match options.filter(|_| byte == b'%') {
            Some(len) => {
                text.extend(values.convert(&after[..len], after[len])?);
                rest = &after[len + 1..];
            }
            None => {
                text.push(byte);
                rest = after;
            }
        }
    }
    // SAFETY: the C library keeps `stdout` valid and locks it, and the text has this length.
    unsafe { libc::fwrite(text.as_ptr().cast(), 1, text.len(), crate::module::stdout) };
    Ok(values.count)
}
