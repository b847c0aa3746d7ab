//! The untyped front end, by address, for the C library. Every address is checked.

mod collective;
mod device;

use bytemuck::Pod;
pub use symheap_cuda_device::link::AtomicOp;

pub use self::collective::Arguments;
use crate::Settings;
use crate::api::element::{atomic, from_bits, to_bits};
use crate::bootstrap::Start;
use crate::diagnose::check::{Operand, Routine};
use crate::diagnose::trace::Category;
use crate::diagnose::waits::{Wait, word_wait};
use crate::error::invalid;
use crate::heap::globals::Globals;
use crate::lock::Lock;
use crate::op::{Local, Manner, Place, bytes_of};
use crate::opaque;
use crate::space::{Space, named};
use crate::{
    AtomicValue, Compare, Context, Error, ErrorKind, Memory, Pe, Result, SignalOp, Strides, route,
};

/// A PE's operations on raw addresses. `name` parameters are the arguments' names in messages.
#[derive(Clone, Copy)]
pub struct Raw<'pe> {
    pe: &'pe Pe,
    context: &'pe route::Context,
    /// Whether PEs are numbered as in the job, where that is known when compiling.
    on_world: bool,
    routine: Routine,
}

/// A checked symmetric address.
#[derive(Clone, Copy)]
pub struct Checked(pub(crate) Place);

/// A checked local buffer.
#[derive(Clone, Copy)]
pub struct Buffer(pub(crate) Local);

/// An aligned word of 1, 2, 4 or 8 bytes that host threads can address, to be used at once.
pub struct MappedWord<'pe, T>(*mut T, std::marker::PhantomData<&'pe Pe>);

/// The size of `T`, which does not compile unless it is a word's.
#[inline(always)]
const fn word_bytes<T>() -> usize {
    const { assert!(matches!(size_of::<T>(), 1 | 2 | 4 | 8)) };
    size_of::<T>()
}

impl<T: Pod> MappedWord<'_, T> {
    /// Puts a value.
    #[inline(always)]
    pub fn put(self, value: T) {
        // SAFETY: the word is committed.
        unsafe { opaque::store(self.0.cast(), size_of::<T>(), to_bits(value)) }
    }

    /// Gets the value.
    #[inline(always)]
    pub fn get(self) -> T {
        // SAFETY: the word is committed.
        from_bits(unsafe { opaque::load_acquire(self.0.cast(), size_of::<T>()) })
    }
}

impl<T: AtomicValue> MappedWord<'_, T> {
    /// Applies an atomic, and returns the old value.
    #[inline(always)]
    pub fn apply(self, op: AtomicOp, operand: T, expected: T) -> T {
        // SAFETY: the word is committed and aligned.
        from_bits(unsafe { opaque::apply(self.0.cast(), atomic(op, operand, expected)) })
    }
}

#[cold]
fn about(name: &str, address: u64, error: Error) -> Error {
    Error::new(error.kind(), format!("{name} ({address:#x}): {error}"))
}

#[cold]
fn not_symmetric(name: &str, address: u64, space: &Space) -> Error {
    let why = match &space.globals.obstacle {
        None => "nor among the executable's global and static variables".into(),
        Some(obstacle) => format!("and global variables are not symmetric: {obstacle}"),
    };
    Error::new(
        ErrorKind::NotSymmetric,
        format!("{name} ({address:#x}) is not in a symmetric heap, {why}"),
    )
}

/// As [`Pe::init`], with symmetric globals. `exit` ends the process when a peer asks for that.
///
/// # Safety
/// Peers may write all of `globals` at any time, and the CUDA context that the device adopts
/// outlives the PE.
pub unsafe fn init_for_c(start: Start<'_>, globals: Globals, exit: fn(i32) -> !) -> Result<Pe> {
    let pe = Pe::start(start, Settings::from_env(), Some(globals))?;
    pe.space().may_adopt_any_context.get_or_init(|| ());
    pe.space().control.on_exit.get_or_init(|| exit);
    Ok(pe)
}

impl<'pe> Raw<'pe> {
    /// On the default context.
    #[inline(always)]
    pub fn new(pe: &'pe Pe) -> Self {
        Self { pe, context: &pe.context, on_world: true, routine: Routine::None }
    }

    /// On `context`.
    #[inline(always)]
    pub fn on(context: &'pe Context<'pe>) -> Self {
        Self { pe: context.pe, context: &context.inner, on_world: false, routine: Routine::None }
    }

    /// The PE, which the context belongs to.
    #[inline(always)]
    pub fn pe(self) -> &'pe Pe {
        self.pe
    }

    /// For the work of `routine`, which a checked job's later reports may name.
    #[inline(always)]
    pub fn for_routine(self, routine: Routine) -> Self {
        Self { routine, ..self }
    }

    /// In a checked job, refuses operands that leave their allocations, or that overlap.
    #[inline(always)]
    pub fn examine<const N: usize>(
        self,
        call: &str,
        operands: impl FnOnce() -> [Operand; N],
    ) -> Result<()> {
        let space = self.pe.space();
        space.checker.as_ref().map_or(Ok(()), |it| it.examine(space, call, &operands()))
    }

    /// A negative number becomes one that no job has, and reads as itself in messages.
    #[inline(always)]
    fn index(self, pe: i32) -> Result<usize> {
        let pe = pe as isize as usize;
        if self.on_world { Ok(pe) } else { self.context.world_pe(pe) }
    }

    /// The job's settings.
    pub fn settings(self) -> &'pe Settings {
        &self.pe.space().settings
    }

    /// Puts the device heap on `device`, unless it is open already.
    pub fn use_device(self, device: std::sync::Arc<dyn symheap_cuda_device::Device>) {
        self.pe.space().given_device.get_or_init(|| device);
    }

    /// Whether `address` lies in a device heap that this PE's device maps.
    pub fn is_on_device(self, address: u64) -> bool {
        let space = self.pe.space();
        let len = space.committed(crate::op::Segment::Device);
        let mut bases = (0..space.size).filter_map(|pe| space.device.get()?.base_of(pe));
        bases.any(|base| address.wrapping_sub(base.0) < len)
    }

    /// How many PEs this host has.
    pub fn local_size(self) -> usize {
        let space = self.pe.space();
        (0..space.size).filter(|&pe| space.host_of(pe) == space.host_of(space.rank)).count()
    }

    /// Ends the job on purpose: every other PE exits with `status`.
    pub fn announce_exit(self, status: i32) {
        self.pe.space().control.exit(status);
    }

    /// Refuses a PE that the context does not reach.
    #[inline(always)]
    pub fn check_pe(self, pe: i32) -> Result<()> {
        self.context.space.check_pe(self.index(pe)?)
    }

    /// Orders the context's operations to each PE.
    #[inline(always)]
    pub fn fence(self) -> Result<()> {
        self.context.fence()
    }

    /// Completes the context's operations.
    #[inline(always)]
    pub fn quiet(self) -> Result<()> {
        self.context.quiet()
    }

    /// Completes the context's operations on one PE.
    pub fn quiet_pe(self, pe: i32) -> Result<()> {
        self.context.quiet_pe(self.index(pe)?)
    }

    /// Copies blocks to or from `pe`. Each side is a name and a pointer.
    ///
    /// # Safety
    /// `local` is valid for the extent that `strides` give it.
    pub unsafe fn strided<T>(
        self,
        put: bool,
        remote: (&str, *const T),
        local: (&str, *const T),
        strides: Strides,
        pe: i32,
    ) -> Result<()> {
        let (remote_extent, local_extent) = strides.extents()?;
        let remote = self.symmetric(remote.0, remote.1, bytes_of::<T>(remote_extent), 1)?.0;
        let local = self.local(local.0, local.1, bytes_of::<T>(local_extent))?.0;
        // SAFETY: the caller's promise, and the checks.
        unsafe {
            strides.transfer(self.context, put, remote, local, size_of::<T>(), self.index(pe)?)
        }
    }

    /// The lock in a 64-bit word.
    pub fn lock(self, name: &str, word: *mut i64) -> Result<Lock<'pe>> {
        Ok(Lock::new(&self.pe.context, self.word(name, word)?.0))
    }

    /// Checks `len` symmetric bytes, aligned to `align`, a power of two.
    #[inline(always)]
    pub fn symmetric<T>(
        self,
        name: &str,
        pointer: *const T,
        len: u64,
        align: u64,
    ) -> Result<Checked> {
        let (space, address) = (self.pe.space(), pointer.addr() as u64);
        let Some(place) = space.locate(address) else {
            return Err(not_symmetric(name, address, space));
        };
        match space.check_range(place, len, align) {
            Ok(()) => Ok(Checked(place)),
            Err(error) => Err(about(name, address, error)),
        }
    }

    /// Checks one aligned symmetric word.
    #[inline(always)]
    pub fn word<T>(self, name: &str, pointer: *const T) -> Result<Checked> {
        self.symmetric(name, pointer, size_of::<T>() as u64, size_of::<T>() as u64)
    }

    /// Checks a local buffer of `len` bytes, in any host or device memory.
    #[inline(always)]
    pub fn local<T>(self, name: &str, pointer: *const T, len: u64) -> Result<Buffer> {
        if self.pe.space().locate(pointer.addr() as u64).is_some() {
            Ok(Buffer(Local::Symmetric(self.symmetric(name, pointer, len, 1)?.0)))
        } else if pointer.is_null() {
            Err(invalid(format!("{name} is a null pointer")))
        } else if len > isize::MAX as u64 {
            Err(invalid(format!("{name} would have {len} bytes or more, which no memory has")))
        } else {
            let found = self.pe.space().foreign(pointer.cast_mut().cast(), len);
            found.map(Buffer).map_err(|error| about(name, pointer.addr() as u64, error))
        }
    }

    /// Registers a local buffer.
    ///
    /// # Safety
    /// It stays valid until it is unregistered, or the PE has ended.
    pub unsafe fn register(self, name: &str, pointer: *const u8, len: u64) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.pe.space().register_buffer(self.local(name, pointer, len)?.0, len) }
    }

    /// Completes the context's operations, and undoes [`register`](Self::register).
    pub fn unregister(self, pointer: *const u8) -> Result<()> {
        self.context.quiet()?;
        self.pe.space().buffers.unregister(pointer.addr() as u64)
    }

    /// Copies to `pe`.
    ///
    /// # Safety
    /// Both sides were checked for `len` bytes; `from` is valid until the call returns or, unless
    /// `blocking`, until the next quiet.
    #[inline(always)]
    pub unsafe fn put(
        self,
        to: Checked,
        from: Buffer,
        len: u64,
        pe: i32,
        blocking: bool,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.context.put_for(self.routine, to.0, from.0, len, self.index(pe)?, blocking) }
    }

    /// Copies from `pe`.
    ///
    /// # Safety
    /// As for [`put`](Self::put).
    #[inline(always)]
    pub unsafe fn get(
        self,
        to: Buffer,
        from: Checked,
        len: u64,
        pe: i32,
        blocking: bool,
    ) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.context.get(to.0, from.0, len, self.index(pe)?, blocking) }
    }

    /// `pointer`'s copy on `pe`, if all is well with both and it is mapped host memory. It builds
    /// no error, so that its caller needs no stack frame; the general calls handle the rest.
    #[inline(always)]
    pub fn mapped_word<T: Pod>(self, pointer: *const T, pe: i32) -> Option<MappedWord<'pe, T>> {
        let pe = pe as isize as usize;
        let pe = if self.on_world { pe } else { self.context.try_world_pe(pe)? };
        let word =
            self.context.space.mapped_word(pointer.addr() as u64, word_bytes::<T>() as u64, pe)?;
        Some(MappedWord(word.cast(), std::marker::PhantomData))
    }

    /// Puts a value of 1, 2, 4 or 8 bytes.
    #[inline(always)]
    pub fn put_word<T: Pod>(self, name: &str, to: *mut T, value: T, pe: i32) -> Result<()> {
        let to = self.symmetric(name, to, size_of::<T>() as u64, 1)?;
        self.context.put_word(to.0, to_bits(value), word_bytes::<T>(), self.index(pe)?)
    }

    /// Gets a value of 1, 2, 4 or 8 bytes.
    #[inline(always)]
    pub fn get_word<T: Pod>(self, name: &str, from: *const T, pe: i32) -> Result<T> {
        let from = self.symmetric(name, from, size_of::<T>() as u64, 1)?;
        self.context.get_word(from.0, word_bytes::<T>(), self.index(pe)?).map(from_bits)
    }

    /// Applies an atomic, and returns the old value.
    #[inline(always)]
    pub fn fetch<T: AtomicValue>(
        self,
        name: &str,
        at: *const T,
        op: AtomicOp,
        operand: T,
        expected: T,
        pe: i32,
    ) -> Result<T> {
        self.context
            .fetch(self.word(name, at)?.0, atomic(op, operand, expected), self.index(pe)?)
            .map(from_bits)
    }

    /// Starts an atomic whose old value is not wanted.
    #[inline(always)]
    pub fn update<T: AtomicValue>(
        self,
        name: &str,
        at: *mut T,
        op: AtomicOp,
        operand: T,
        pe: i32,
    ) -> Result<()> {
        self.context.update(self.word(name, at)?.0, atomic(op, operand, operand), self.index(pe)?)
    }

    /// Starts an atomic whose old value is in `old` after the next quiet.
    ///
    /// # Safety
    /// `at` was checked as a word of `T`, and `old` for that many bytes, which are valid until then.
    #[inline(always)]
    pub unsafe fn fetch_later<T: AtomicValue>(
        self,
        old: Buffer,
        at: Checked,
        op: AtomicOp,
        operand: T,
        expected: T,
        pe: i32,
    ) -> Result<()> {
        let (context, atomic) = (self.context, atomic(op, operand, expected));
        let pe = self.index(pe)?;
        // SAFETY: the caller's promise.
        unsafe {
            match self.pe.space().local_address(old.0) {
                Some(old) => context.fetch_later(at.0, atomic, old, pe),
                None => {
                    context.store_locally(old.0, context.fetch(at.0, atomic, pe)?, size_of::<T>())
                }
            }
        }
    }

    /// Updates a signal word.
    ///
    /// # Safety
    /// `at` was checked as a 64-bit word.
    #[inline(always)]
    pub unsafe fn signal(self, at: Checked, op: SignalOp, value: u64, pe: i32) -> Result<()> {
        self.context.signal_as(Manner::LoneSignal, at.0, op, value, self.index(pe)?)
    }

    /// Updates a signal word, after the put to `pe` that this thread has just made.
    ///
    /// # Safety
    /// As for [`signal`](Self::signal).
    #[inline(always)]
    pub unsafe fn signal_put(self, at: Checked, op: SignalOp, value: u64, pe: i32) -> Result<()> {
        self.context.signal_as(Manner::SignalOfPut, at.0, op, value, self.index(pe)?)
    }

    /// Reads word `index` of this PE's words at `first`, and sees what was delivered before it.
    ///
    /// # Safety
    /// `first` was checked for that many aligned words of `T`, which has at most 8 bytes.
    #[inline(always)]
    pub unsafe fn observe<T: Pod>(self, first: Checked, index: usize) -> Result<T> {
        self.context
            .observe(first.0 + (index * size_of::<T>()) as u64, size_of::<T>())
            .map(from_bits)
    }

    /// Describes `call`'s wait on word `index`.
    ///
    /// # Safety
    /// As for [`observe`](Self::observe).
    #[cold]
    pub unsafe fn about_word<T: Pod + std::fmt::Debug>(
        self,
        call: &str,
        (first, index): (Checked, usize),
        compare: Compare,
        value: T,
    ) -> Wait {
        let at = named(first.0 + (index * size_of::<T>()) as u64);
        // SAFETY: the caller's promise.
        word_wait(call, &at, unsafe { self.observe(first, index) }, compare, value)
    }

    /// Runs `call`, which blocks until kernels have ended. `what` continues "PE 3 …" in a report.
    pub fn blocked<T>(self, what: &'static str, call: impl FnOnce() -> T) -> T {
        let health = &self.pe.space().health;
        let _span = health.trace.get().and_then(|it| it.span(Category::Wait, &|| what.into()));
        health.waits.blocked(what, call)
    }

    /// Polls until `poll` gives a value, or the job fails.
    #[inline(always)]
    pub fn wait_for<T>(
        self,
        about: impl Fn() -> Wait,
        poll: impl FnMut() -> Result<Option<T>>,
    ) -> Result<T> {
        self.context.wait_for(about, poll)
    }

    /// One poll of a wait that the caller repeats.
    #[inline(always)]
    pub fn test<T>(
        self,
        about: impl Fn() -> Wait,
        poll: impl FnOnce() -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.context.test(about, poll)
    }

    /// Where host threads can load and store `pointer`'s copy on `pe`, if anywhere.
    pub fn direct<T>(self, pointer: *const T, pe: i32) -> Option<*mut T> {
        let space = self.pe.space();
        let pe = self.index(pe).ok()?;
        let address = space.mapped(space.locate(pointer.addr() as u64)?, pe)?;
        space.shuffler.iter().for_each(|shuffler| shuffler.expose(pe));
        Some(address.cast())
    }

    /// Whether `pointer` lies in a symmetric heap.
    pub fn is_symmetric<T>(self, pointer: *const T) -> bool {
        self.pe.space().locate(pointer.addr() as u64).is_some()
    }

    /// Allocates. Collective.
    pub fn allocate(self, memory: Memory, len: u64, align: u64, zeroed: bool) -> Result<*mut u8> {
        Ok(self.pointer(self.routine.run(|| self.pe.allocate(memory, len, align, zeroed))?))
    }

    /// Resizes an allocation, or after an error leaves it. Collective.
    pub fn reallocate(self, name: &str, block: *mut u8, len: u64) -> Result<*mut u8> {
        let old = self.symmetric(name, block, 0, 1)?.0;
        Ok(self.pointer(self.routine.run(|| self.pe.reallocate(old, len, len))?))
    }

    /// Frees an allocation. Collective.
    pub fn free(self, name: &str, block: *mut u8) -> Result<()> {
        let place = self.symmetric(name, block, 0, 1)?.0;
        self.routine.run(|| self.pe.deallocate(place))
    }

    fn pointer(self, place: Place) -> *mut u8 {
        std::ptr::with_exposed_provenance_mut(
            (self.pe.space().own_address(place.segment) + place.offset) as usize,
        )
    }
}
