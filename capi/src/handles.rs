//! Values that C holds by handle. A lookup tells a destroyed handle from a live one, with no lock.

use std::cell::UnsafeCell;
use std::collections::BTreeSet;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

/// Linux gives a process no higher address unless it asks for one.
const ONE_USE: usize = 1 << 48;

/// A handle is its slot's address, and above that how often the slot has been used, modulo 65,536.
/// Slots are never freed.
struct Slot<T> {
    /// The live handle, or 0. Relaxed: the program orders a handle's making, uses and end.
    handle: AtomicUsize,
    value: UnsafeCell<Option<T>>,
}

impl<T> Slot<T> {
    /// # Safety
    /// A `Handles<T>` gave out `handle`.
    #[inline(always)]
    unsafe fn of<'a>(handle: usize) -> &'a Self {
        // SAFETY: the caller's promise, and slots are never freed.
        unsafe { &*std::ptr::with_exposed_provenance(handle % ONE_USE) }
    }
}

struct SlotTable {
    live: BTreeSet<usize>,
    /// The next handles of the empty slots.
    spare: Vec<usize>,
    /// Plain addresses, so that a leak checker finds the slots.
    slots: Vec<usize>,
}

pub struct Handles<T> {
    table: Mutex<SlotTable>,
    values: std::marker::PhantomData<Mutex<T>>,
}

impl<T> Handles<T> {
    pub const fn new() -> Self {
        let table = SlotTable { live: BTreeSet::new(), spare: Vec::new(), slots: Vec::new() };
        Self { table: Mutex::new(table), values: std::marker::PhantomData }
    }

    pub fn insert(&self, value: T) -> usize {
        let mut table = self.table.lock();
        let handle = table.spare.pop().unwrap_or_else(|| {
            let slot = Slot::<T> { handle: AtomicUsize::new(0), value: UnsafeCell::new(None) };
            let address = Box::into_raw(Box::new(slot)).expose_provenance();
            assert!(address < ONE_USE);
            table.slots.push(address);
            address
        });
        // SAFETY: the slot is ours, and no live handle names it.
        unsafe {
            let slot = Slot::of(handle);
            *slot.value.get() = Some(value);
            slot.handle.store(handle, Relaxed);
        }
        table.live.insert(handle);
        handle
    }

    /// None if `handle` has been removed.
    ///
    /// # Safety
    /// It came from `insert`, and is not removed while the result is in use.
    #[inline(always)]
    pub unsafe fn get(&self, handle: usize) -> Option<&T> {
        // SAFETY: the caller's promise. A slot with a live handle has a value.
        unsafe {
            let slot = Slot::<T>::of(handle);
            (slot.handle.load(Relaxed) == handle)
                .then(|| (*slot.value.get()).as_ref().unwrap_unchecked())
        }
    }

    /// None unless `handle` is live. Any number may be given.
    pub fn remove(&self, handle: usize) -> Option<T> {
        self.table.lock().remove(handle)
    }

    pub fn remove_if(&self, unwanted: impl Fn(&T) -> bool) -> Vec<T> {
        let mut table = self.table.lock();
        // SAFETY: these are live, and stay so under the lock.
        let is_unwanted = |handle: &usize| unsafe { self.get(*handle) }.is_some_and(&unwanted);
        let handles: Vec<_> = table.live.iter().copied().filter(is_unwanted).collect();
        handles.into_iter().filter_map(|handle| table.remove(handle)).collect()
    }
}

impl SlotTable {
    fn remove<T>(&mut self, handle: usize) -> Option<T> {
        self.live.take(&handle)?;
        self.spare.push(handle.wrapping_add(ONE_USE));
        // SAFETY: it was live, and by the contract of `get` its value is not in use.
        unsafe {
            let slot = Slot::of(handle);
            slot.handle.store(0, Relaxed);
            (*slot.value.get()).take()
        }
    }
}
