//! What can go wrong with a device.

/// The result of a device call.
pub type Result<T> = std::result::Result<T, Error>;

/// A device call that failed.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The device, or a library or tool that it needs, is not on this machine.
    #[error("{0}")]
    Unavailable(String),
    /// The device has too little memory left.
    #[error("the device cannot provide {0} more bytes")]
    OutOfMemory(u64),
    /// A kernel's source did not compile.
    #[error("{name} did not compile:\n{log}")]
    Compile {
        /// The source's name.
        name: String,
        /// What the compiler printed.
        log: String,
    },
    /// The request is one that the device can never serve.
    #[error("{0}")]
    Invalid(String),
    /// The launch is one that a GPU would take, but this device lacks something for it.
    #[error("{0}")]
    Unsupported(String),
    /// A kernel failed on a device that can tell why.
    #[error("a kernel failed: {0}")]
    Kernel(#[source] KernelFailure),
    /// The operating system refused a call.
    #[error("{call} failed: {cause}")]
    System {
        /// The call's name.
        call: &'static str,
        /// The system's error.
        #[source]
        cause: std::sync::Arc<std::io::Error>,
    },
    /// The driver or a library refused a call.
    #[error("{call} failed: {reason}")]
    Call {
        /// The call's name.
        call: &'static str,
        /// The cause, as the driver words it.
        reason: String,
    },
}

impl Error {
    /// The operating system refused `call`.
    pub fn system(call: &'static str, cause: impl Into<std::io::Error>) -> Self {
        Self::System { call, cause: cause.into().into() }
    }

    /// What a CUDA program is told when this error ends a stream's work.
    pub fn failure_cause(&self) -> FailureCause {
        if let Self::Kernel(failure) = self { failure.cause } else { FailureCause::Other }
    }
}

/// Why a kernel cannot go on.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{reason}")]
pub struct KernelFailure {
    /// What a CUDA program is told.
    pub cause: FailureCause,
    /// What its user is told.
    pub reason: String,
}

impl From<String> for KernelFailure {
    fn from(reason: String) -> Self {
        Self { cause: FailureCause::Other, reason }
    }
}

/// The failures that CUDA tells apart. Each value is CUDA's error code, which is the same in its
/// driver and runtime APIs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(i32)]
pub enum FailureCause {
    /// An access or a call outside what the kernel may touch.
    IllegalAddress = 700,
    /// A failed `assert`.
    Assert = 710,
    /// An instruction that the device lacks.
    IllegalInstruction = 715,
    /// An access that is not aligned to its size.
    MisalignedAddress = 716,
    /// A trap, a deadlock or anything else.
    Other = 719,
}
