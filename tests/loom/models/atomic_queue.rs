//! The host's end of the atomic queue, against a model of `symheap_service`.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use symheap_cuda_device::link::{Atomic, AtomicOp, Width};

use crate::link::abi::QUEUE_SLOTS;
use crate::link::{KernelLink, abi};
use crate::sync::Ordering::{Acquire, Relaxed, Release, SeqCst};
use crate::sync::{Plain, Thread, fence, spawn, verify};
use crate::{BuiltIn, DevicePtr, LaunchConfig, Priority, Result};

product!("atomic_queue.rs");

pub trait Kernel {}

impl Kernel for () {}

pub trait Device {
    fn stream(&self, priority: Priority) -> Result<Box<dyn Stream>>;

    fn built_in(&self, _: BuiltIn) -> Result<Arc<dyn Kernel>> {
        Ok(Arc::new(()))
    }
}

pub trait Stream {
    /// # Safety
    /// None: the product's is unsafe.
    unsafe fn launch(&self, _: &Arc<dyn Kernel>, _: LaunchConfig, _: &[&[u8]]) -> Result<()>;

    fn is_idle(&self) -> Result<bool> {
        Ok(false)
    }
}

#[derive(Default)]
struct Memory {
    link: Arc<KernelLink>,
    word: Plain,
    done: Plain,
}

impl Memory {
    fn serve(&self) {
        let pinned = self.link.pinned();
        let started = &pinned.services_started.word;
        started.store(started.load(Relaxed) + 1, Relaxed);
        fence(SeqCst);
        let head = pinned.queue_head.word.load(Acquire);
        for index in (self.done.get()..head).map(|next| next as usize % QUEUE_SLOTS) {
            pinned.queue_results[index].store(self.word.get(), Relaxed);
            self.word.set(self.word.get() + pinned.queue[index].operand.load(Relaxed));
        }
        self.done.set(head);
        pinned.queue_done.word.store(head, Release);
    }
}

#[derive(Clone, Default)]
struct Gpu {
    memory: Arc<Memory>,
    last_kernel: Rc<RefCell<Option<Thread>>>,
}

impl Device for Gpu {
    fn stream(&self, _: Priority) -> Result<Box<dyn Stream>> {
        Ok(Box::new(self.clone()))
    }
}

impl Stream for Gpu {
    unsafe fn launch(&self, _: &Arc<dyn Kernel>, _: LaunchConfig, _: &[&[u8]]) -> Result<()> {
        let earlier = self.last_kernel.take();
        let kernel = spawn(&self.memory, |memory| {
            earlier.into_iter().for_each(|kernel| kernel.join().unwrap());
            memory.serve();
        });
        self.last_kernel.replace(Some(kernel));
        Ok(())
    }
}

#[test]
fn every_atomic_is_applied_once_with_no_further_call() {
    verify(3, || {
        let gpu = Gpu::default();
        gpu.memory.word.set(10);
        // SAFETY: the model follows no address.
        let (queue, tickets) = unsafe {
            let queue = product::AtomicQueue::new(&gpu, gpu.memory.link.clone()).unwrap();
            let tickets = [1, 2].map(|operand| {
                let add = Atomic { op: AtomicOp::Add, width: Width::Eight, operand, expected: 0 };
                queue.submit(DevicePtr(8), add, true).unwrap().unwrap()
            });
            (queue, tickets)
        };
        let early = queue.take(tickets[0]).unwrap();
        gpu.last_kernel.take().unwrap().join().unwrap();
        let [first, second] = tickets.map(|ticket| queue.take(ticket).unwrap());
        assert_eq!((early.xor(first), second, gpu.memory.word.get()), (Some(10), Some(11), 13));
    });
}
