//! The functions that a GPU's driver provides: `printf`, `assert`, `malloc` and `free`.

use std::ffi::{CString, c_int};

use symheap_cuda_device::DeviceBuffer;

use symheap_cuda_device::FailureCause;

use super::{Fault, Memory, Pointer, Semantics};
use crate::memory::Buffer;
use crate::ptx::code::Slot;

/// Is given the calling lane and its arguments.
pub type SystemCall = fn(&mut Memory<'_>, usize, &[u64]) -> Result<u64, Fault>;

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
    pub fn call(
        &mut self,
        lane: usize,
        function: SystemCall,
        arguments: &[Slot],
        result: Option<Slot>,
    ) -> Result<(), Fault> {
        let size = |slot: &Slot| if slot.len == 4 { 4 } else { 8 };
        let load = |slot: &Slot| {
            Ok(self.load(self.in_frame(lane, slot.offset), size(slot), Semantics::WEAK)? as u64)
        };
        let arguments = arguments.iter().map(load).collect::<Result<Vec<_>, _>>()?;
        let value = function(self, lane, &arguments)?.into();
        result.map_or(Ok(()), |it| {
            self.store(self.in_frame(lane, it.offset), size(&it), Semantics::WEAK, value)
        })
    }

    fn word(&mut self, lane: usize, address: u64, size: u64) -> Result<u64, Fault> {
        Ok(self.load(Pointer { address, space: None, lane }, size, Semantics::WEAK)? as u64)
    }

    /// The C string at `address`, or its first `most` bytes.
    fn string(&mut self, lane: usize, address: u64, most: usize) -> Result<Vec<u8>, Fault> {
        let bytes =
            (address..=u64::MAX).take(most).map(|at| self.word(lane, at, 1).map(|byte| byte as u8));
        bytes.take_while(|byte| !matches!(byte, Ok(0))).collect()
    }
}

fn fail_assertion(memory: &mut Memory<'_>, lane: usize, arguments: &[u64]) -> Result<u64, Fault> {
    let mut text = |at| {
        memory.string(lane, at, usize::MAX).map(|it| String::from_utf8_lossy(&it).into_owned())
    };
    let (condition, file) = (text(arguments[0])?, text(arguments[1])?);
    let what = format!("failed assert({condition}) of {file}:{}", arguments[2]);
    Err(Fault::new(lane, what).caused_by(FailureCause::Assert))
}

fn allocate(memory: &mut Memory<'_>, _: usize, arguments: &[u64]) -> Result<u64, Fault> {
    let environment = &memory.block.program.environment;
    let Ok(buffer) = Buffer::new(arguments[0] as usize, true, &environment.addresses) else {
        return Ok(0);
    };
    let address = buffer.ptr().0;
    environment.heap.lock().insert(address, buffer);
    Ok(address)
}

fn free(memory: &mut Memory<'_>, lane: usize, arguments: &[u64]) -> Result<u64, Fault> {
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
    fn take(&mut self, size: u64) -> Result<u64, Fault> {
        let address = self.next.checked_next_multiple_of(size).unwrap_or_default();
        (self.next, self.count) = (address.wrapping_add(size), self.count + 1);
        self.memory.word(self.lane, address, size)
    }

    /// Formats the next argument. `options` is what stands between the `%` and the `letter`.
    fn convert(&mut self, options: &[u8], letter: u8) -> Result<Vec<u8>, Fault> {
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
                let bytes = match self.take(8)? {
                    0 => b"(null)".into(),
                    address => {
                        self.memory.string(self.lane, address, precision.unwrap_or(usize::MAX))?
                    }
                };
                let text = CString::new(bytes).unwrap_or_default();
                format_in_c!(with(""), text.as_ptr())
            }
            _ => [b"%", options, &[letter]].concat(),
        })
    }
}

/// Returns how many arguments it read, as CUDA's `printf` does.
fn print(memory: &mut Memory<'_>, lane: usize, arguments: &[u64]) -> Result<u64, Fault> {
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
