//! A one-sided (PGAS, SHMEM-style) memory runtime for GPU clusters.
//!
//! Each member of a job, a [`Pe`], holds the same [`Array`]s, on its host and on its device. Any PE
//! reads, writes and updates any other's without that PE taking part, from host code or from a
//! [`Kernel`].
//!
//! ```
//! use symheap::{Compare, Memory, Settings, SignalOp};
//!
//! symheap::run_threads(4, &Settings::default(), |pe| {
//!     let inbox = pe.alloc::<usize>(Memory::Host, 2)?;
//!     let flags = pe.alloc::<u64>(Memory::Host, 1)?;
//!     let next = (pe.rank() + 1) % pe.size();
//!
//!     inbox.put_signal(&[pe.rank(), next], flags.at(0)?, 1, SignalOp::Set, next)?;
//!     flags.at(0)?.wait_until(Compare::Eq, 1)?;
//!     assert_eq!(inbox.at(1)?.get(pe.rank())?, pe.rank());
//!     Ok::<(), symheap::Error>(())
//! })?;
//! # Ok::<(), symheap::Error>(())
//! ```
//!
//! For PEs that are processes, call [`run`] and start the program with `symheap run -n 4`.
//!
//! # Where things are
//!
//! | To | See |
//! |---|---|
//! | Join a job | [`run`], [`run_threads`], [`Pe`], [`Settings`] |
//! | Allocate, put and get | [`Array`], [`Slice`], [`Pe::nonblocking`] |
//! | Use atomics, signals, waits and locks | [`Element`] |
//! | Order and complete operations | [`Pe::fence`], [`Pe::quiet`], [`Pe::barrier`], [`Context`] |
//! | Run collectives | [`Team`], [`Request`] |
//! | Use a GPU | [`Device`], [`Kernel`], [`Stream`] |
//! | Share one kernel's blocks among PEs | [`GridKernel`] |
//!
//! # Names
//!
//! Operations have OpenSHMEM's names, and those of devices and streams CUDA's: `sync` is a meeting
//! of a team, and `synchronize` waits for a device. A *rank* is a PE's number in the job or in a
//! team. An operation's last argument is the rank of the PE that it acts on, and a destination comes
//! before its source. Lengths count elements unless they say bytes. A `start_…` call does not wait.
//!
//! # Compatibility
//!
//! Later releases keep what these pages show. That includes [`Pod`], of `bytemuck` 1, and
//! [`f16`](struct@f16) and [`bf16`], of `half` 2. Hidden items, such as `symheap::internal`, and the
//! wording of messages may change. The crate's own traits cannot be implemented outside it.

#![cfg_attr(not(test), warn(clippy::print_stderr))]

mod api;
mod base;
mod bootstrap;
mod collective;
mod context;
mod control;
mod device;
mod grid;
mod heap;
mod job;
mod lock;
mod net;
mod proxy;
mod raw;
mod segment;
mod stream;
mod team;
#[cfg(test)]
mod tests;
mod tools;
mod topology;
mod transport;

pub use api::{
    Array, AtomicInteger, AtomicValue, Context, Destination, Device, DeviceBuffer, Element,
    HostBuffer, Kernel, KernelArg, LockGuard, Number, Pe, Request, Scope, Slice, Source, Stream,
    Strides, Team, run, run_threads,
};
pub use base::counters::Counters;
pub use base::error::{Error, ErrorKind, Result};
pub use base::settings::{
    BootstrapChoice, DataPath, DeviceChoice, NicChoice, Settings, TransportChoice,
};
pub use bootstrap::UniqueId;
pub use bytemuck::Pod;
pub use grid::{Footprint, GridArg, GridArray, GridKernel};
pub use half::{bf16, f16};
pub use heap::Memory;

pub use symheap_cuda_device::LaunchConfig;
pub use symheap_cuda_device::combine::Reduction;
pub use symheap_cuda_device::link::{Compare, SignalOp};

use base::{MAX_HEAP_BYTES, MAX_PES, spawn};
use symheap_cuda_device::note;

/// For symheap's own C library and command. No part of the API: it changes without notice.
#[doc(hidden)]
pub mod internal {

    pub use crate::api::try_data_paths;
    pub use crate::base::error::{exit_status, in_forked_child, invalid};
    pub use crate::base::op::bytes_of;
    pub use crate::base::routine::Routine;
    pub use crate::base::settings::size::{format as format_size, parse as parse_size};
    pub use crate::base::settings::{describe as describe_settings, settings_with};
    pub use crate::base::shortage::with_remedy;
    pub use crate::base::wait::Wait;
    pub use crate::bootstrap::{Start, announce_unknown_variables, has_launcher, leave_launcher};
    pub use crate::collective::Operation;
    pub use crate::context::Operand;
    pub use crate::control::launcher::LaunchInfo;
    pub use crate::device::data_path::Choice as DataPathChoice;
    pub use crate::grid::{Replica, Use, cuda_form as cuda_grid_form, grid_value};
    pub use crate::job::cpu_options;
    pub use crate::job::network_choice::{preview_here, verbs_obstacle};
    pub use crate::net::interface::choose as choose_interface;
    pub use crate::raw::{Arguments, Checked, Raw, init_for_c};
    pub use crate::segment::globals::Globals;
    pub use crate::stream::build as on_stream;
    pub use crate::tools::broker::Launcher;
    pub use crate::tools::check::with_caller;
    pub use crate::transport::verbs::{Nic, list as list_nics};

    /// A machine, and each PE's share of it.
    pub mod topology {
        pub use crate::topology::{Distance, Location, Nic, Preview, Row};

        /// What a running PE has been given.
        pub fn row_of(pe: &crate::Pe) -> Row {
            pe.job.placement.row()
        }
    }
}
