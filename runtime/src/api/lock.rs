//! Locks between PEs.

use crate::lock::Lock;
use crate::{Element, Result};

/// Holds a lock. Dropping it completes the default context's operations, and hands the lock on.
#[must_use = "the lock is released at once if this is not kept"]
pub struct LockGuard<'a>(Lock<'a>);

impl<'a> Element<'a, u64> {
    /// Waits for the lock in this word; PEs get it in the order in which they ask.
    ///
    /// The word starts as zero and serves no other purpose. It keeps PEs apart, not the threads of
    /// one PE: a PE that asks again while it holds the lock fails the job.
    ///
    /// ```
    /// # let pe = symheap::Pe::init()?;
    /// let words = pe.alloc::<u64>(symheap::Memory::Host, 2)?;
    /// let (lock, total) = (words.at(0)?, words.at(1)?);
    /// let guard = lock.lock()?;
    /// total.put(total.get(0)? + 1, 0)?;
    /// assert!(lock.try_lock()?.is_none());
    /// drop(guard);
    /// # Ok::<(), symheap::Error>(())
    /// ```
    pub fn lock(self) -> Result<LockGuard<'a>> {
        let lock = Lock::new(&self.pe.job.context, self.sym_addr);
        lock.acquire()?;
        Ok(LockGuard(lock))
    }

    /// As [`lock`](Self::lock), but gives `None` at once if the lock is held.
    pub fn try_lock(self) -> Result<Option<LockGuard<'a>>> {
        let lock = Lock::new(&self.pe.job.context, self.sym_addr);
        Ok(lock.try_acquire()?.then(|| LockGuard(lock)))
    }
}

impl Drop for LockGuard<'_> {
    fn drop(&mut self) {
        // It fails only with the job, which the PE's next wait reports.
        let _ = self.0.release();
    }
}

impl std::fmt::Debug for LockGuard<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a held lock")
    }
}
