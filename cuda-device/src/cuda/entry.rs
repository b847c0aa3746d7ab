//! The functions of NVIDIA's libraries, with their status as a plain number.
//!
//! cudarc declares each to return a Rust enum. A newer library may return a code which that enum
//! lacks, and that would be undefined behaviour. So only the parameters' types are cudarc's.

/// A function of unknown type.
pub(super) type Address = unsafe extern "C" fn();

/// The type of one of cudarc's functions.
pub(super) trait Declared {
    /// The library's own function.
    type Entry;

    /// # Safety
    /// The function at `address` has these parameters, and returns a C enum.
    unsafe fn at(self, address: Address) -> Self::Entry;
}

/// For this many parameters, and for each smaller number.
macro_rules! declared {
    ($($parameter:ident)*) => {
        impl<Status, $($parameter),*> Declared for unsafe fn($($parameter),*) -> Status {
            type Entry = unsafe extern "C" fn($($parameter),*) -> u32;

            #[inline(always)]
            unsafe fn at(self, address: Address) -> Self::Entry {
                // SAFETY: the caller's promise.
                unsafe { std::mem::transmute::<Address, Self::Entry>(address) }
            }
        }
        declared!(@fewer $($parameter)*);
    };
    (@fewer) => {};
    (@fewer $first:ident $($rest:ident)*) => { declared!($($rest)*); };
}
declared!(A B C D E F G H I J K);

/// Calls a function of cudarc's `driver` or `nvrtc`, whose library is present. Gives its status, or
/// `None` if the library lacks it.
macro_rules! status_of {
    (@type_of $arg:expr) => { _ };
    ($library:ident::$name:ident($($arg:expr),*)) => {{
        use $crate::cuda::entry::{Address, Declared};
        static ADDRESS: std::sync::OnceLock<Option<Address>> = std::sync::OnceLock::new();
        let find = || cudarc::$library::sys::culib().get(stringify!($name).as_bytes()).ok().map(|it| *it);
        let declared: unsafe fn($($crate::cuda::entry::status_of!(@type_of $arg)),*) -> _ = cudarc::$library::sys::$name;
        match *ADDRESS.get_or_init(find) {
            Some(address) => Some(declared.at(address)($($arg),*)),
            None => None,
        }
    }};
}
pub(super) use status_of;
