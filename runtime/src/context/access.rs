//! How threads take turns with a context's paths.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;

use super::device_path::DevicePath;
use super::observer::Event;
use super::paths::Paths;

/// Whether a context's callers have promised never to overlap.
#[derive(Clone, Copy)]
pub(crate) struct Sharing {
    serialized: bool,
}

impl Sharing {
    pub const FREE: Self = Self { serialized: false };

    /// # Safety
    /// Each use of the context, its PE's finalize included, happens before the next.
    pub unsafe fn serialized() -> Self {
        Self { serialized: true }
    }
}

pub(crate) struct Access {
    pub paths: Arc<Mutex<Paths>>,
    pub needs_lock: bool,
    /// Left by the thread that opened the device, which is no party to the callers' promise.
    arrival: Mutex<Option<DevicePath>>,
    /// Relaxed: whoever uses the device has already learned that it is open.
    has_arrival: AtomicBool,
}

impl Access {
    pub fn new(paths: Paths, sharing: Sharing) -> Self {
        // An observed job has threads of its own, and is where a broken promise must do no harm.
        let needs_lock = !sharing.serialized || paths.observer.is_some();
        let (domain, paths) = (paths.domain.clone(), Arc::new(Mutex::new(paths)));
        domain.inform(Event::ContextOpened(&paths));
        Self { paths, needs_lock, arrival: Mutex::default(), has_arrival: AtomicBool::new(false) }
    }

    #[inline(always)]
    pub fn with<T>(&self, work: impl FnOnce(&mut Paths) -> T) -> T {
        let mut guard;
        let paths = if self.needs_lock {
            guard = self.paths.lock();
            &mut *guard
        } else {
            // SAFETY: the promise of `Sharing::serialized`, and no other thread takes the lock.
            let paths = unsafe { &mut *self.paths.data_ptr() };
            if self.has_arrival.load(Relaxed) {
                self.has_arrival.store(false, Relaxed);
                self.arrival.lock().take().into_iter().for_each(|path| paths.set_device(path));
            }
            paths
        };
        work(paths)
    }

    /// Any thread may call it, once.
    pub fn set_device_path(&self, path: DevicePath) {
        if self.needs_lock {
            self.paths.lock().set_device(path);
        } else {
            *self.arrival.lock() = Some(path);
            self.has_arrival.store(true, Relaxed);
        }
    }
}
