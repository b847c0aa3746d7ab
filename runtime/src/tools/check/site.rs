//! Where in the program a call was made.

use std::ffi::{CStr, c_void};
use std::fmt;
use std::panic::Location;

use symheap_cuda_device::link::Position;

use super::executable::executable;
use crate::base::routine::Routine;
use crate::{Error, ErrorKind};

/// Enough to get out of the library in a build that inlines nothing.
const FRAMES: usize = 48;

/// Return addresses, from the innermost.
pub(crate) struct Stack([usize; FRAMES]);

pub(crate) enum Site {
    C(Box<(String, Stack)>),
    Rust(&'static str, Option<&'static Location<'static>>),
    Kernel(Position),
}

impl Site {
    /// The running C routine, or else the Rust method `name`, called at `location`.
    pub fn here(name: &'static str, location: Option<&'static Location<'static>>) -> Self {
        let Some(routine) = Routine::running() else { return Self::Rust(name, location) };
        Self::C(Box::new((routine, Stack::here())))
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::C(call) => match call.1.caller_of(&call.0) {
                Some(caller) => write!(f, "{} {caller}", call.0),
                None => f.write_str(&call.0),
            },
            Self::Rust(name, Some(at)) => write!(f, "{name} at {}:{}", at.file(), at.line()),
            Self::Rust(name, None) => f.write_str(name),
            Self::Kernel(position) => write!(f, "a kernel's {position}"),
        }
    }
}

/// Adds to a finding where the program has called `routine`, which is running.
pub fn with_caller(routine: &str, error: Error) -> Error {
    let is_finding = error.kind() == ErrorKind::CheckFailed;
    match is_finding.then(|| Stack::here().caller_of(routine)).flatten() {
        Some(caller) => Error::caused(error.kind(), format_args!("called {caller}"), error),
        None => error,
    }
}

impl Stack {
    fn here() -> Self {
        let mut frames = [0; FRAMES];
        // SAFETY: the array has room for so many addresses.
        unsafe { libc::backtrace(frames.as_mut_ptr().cast(), FRAMES as i32) };
        Self(frames)
    }

    /// The first frame outside the library, which may be linked into the executable, as `addr2line`
    /// takes it.
    fn caller_of(&self, routine: &str) -> Option<String> {
        let library = object_at(Self::here as *const () as usize).map(|it| it.dli_fbase);
        // A return address may be the next line's, so each is moved back into its call.
        self.0.iter().filter_map(|frame| frame.checked_sub(1)).find_map(|call| {
            let (program, address) = (executable(), call as u64);
            if !program.span.contains(&address) {
                let object = object_at(call).filter(|it| Some(it.dli_fbase) != library)?;
                // SAFETY: the loader keeps the name while the object is loaded.
                let file = unsafe { CStr::from_ptr(object.dli_fname) }.to_string_lossy();
                return Some(format!("at {:#x} of {file}", call - object.dli_fbase.addr()));
            }
            let at = format!("at {:#x}", address - program.bias);
            match program.function_at(address) {
                Some(function) if is_ours(&function.name, routine) => None,
                Some(function) => Some(format!("in {} {at}", function.name)),
                None => (!program.span.contains(&(Self::here as *const () as u64))).then_some(at),
            }
        })
    }
}

/// Whether a function of the executable is the routine itself, or what a static library adds.
fn is_ours(function: &str, routine: &str) -> bool {
    let is_rust =
        function.starts_with("_R") || function.starts_with("_ZN") && function.contains("17h");
    is_rust || function.contains(routine) || function.contains("symheap")
}

fn object_at(address: usize) -> Option<libc::Dl_info> {
    // SAFETY: the struct is only pointers, and the address is not followed.
    unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        let found = libc::dladdr(address as *const c_void, &mut info) != 0;
        (found && !info.dli_fname.is_null()).then_some(info)
    }
}
