//! Copies and arithmetic on a schedule's bytes, wherever they lie.
//! Start with [`Engine::combine`], which chooses between the `host` and the kernel.

mod host;
mod long_double;
#[cfg(test)]
mod tests;

use symheap_cuda_device::combine::{DataType, Reduction};

use super::{Engine, pieces};
use crate::Result;
use crate::base::op::Local;
use crate::base::opaque;
use crate::context::observer::Event;
use crate::segment::Route;

/// What a reduction combines, and how.
pub(super) type Arithmetic = (DataType, Reduction);

/// The room for each operand that has to be staged.
const STAGE: u64 = 128 << 10;
pub(super) const STAGED_BYTES: usize = 3 * STAGE as usize;

/// A byte of symmetric memory on any PE, or of this PE's private memory.
#[derive(Clone, Copy)]
pub(super) struct RemoteAddress {
    pub local: Local,
    pub pe: usize,
}

impl std::ops::Add<u64> for RemoteAddress {
    type Output = Self;

    #[inline(always)]
    fn add(self, bytes: u64) -> Self {
        Self { local: self.local + bytes, ..self }
    }
}

impl Engine {
    /// Starts a copy, of which at least one side is this PE's.
    ///
    /// # Safety
    /// Both ranges are valid until the next quiet.
    #[inline(always)]
    pub(super) unsafe fn copy(
        &self,
        to: RemoteAddress,
        from: RemoteAddress,
        len: u64,
    ) -> Result<()> {
        let context = &self.mailbox.context;
        // SAFETY: the caller's promise.
        unsafe {
            match (to.local, from.local) {
                // A collective in place.
                (Local::Symmetric(a), Local::Symmetric(b)) if (a, to.pe) == (b, from.pe) => {}
                (_, Local::Symmetric(at)) if to.pe == self.domain().rank => {
                    context.get(to.local, at, len, from.pe, false)?
                }
                (Local::Symmetric(at), _) => context.put(at, from.local, len, to.pe, false)?,
                (Local::Private(to), Local::Private(from)) => opaque::copy(to, from, len as usize),
                _ => unreachable!("private memory is this PE's"),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn route(&self, operand: RemoteAddress) -> Result<Route> {
        match operand.local {
            Local::Symmetric(at) => match self.domain().segments.mapped(at, operand.pe) {
                Some(address) => Ok(Route::Direct(address)),
                None => self.domain().segments.route(at, operand.pe),
            },
            local => self.domain().segments.local_route(local),
        }
    }

    /// Makes the first of `operands` the combination of the other two.
    ///
    /// # Safety
    /// The ranges are valid, aligned and on this host, and the first equals each other or lies
    /// apart from it.
    #[inline(always)]
    pub(super) unsafe fn combine(
        &self,
        how: Arithmetic,
        operands: [RemoteAddress; 3],
        len: u64,
    ) -> Result<()> {
        let routes = [self.route(operands[0])?, self.route(operands[1])?, self.route(operands[2])?];
        // SAFETY: the caller's promise.
        unsafe {
            let [Route::Direct(to), Route::Direct(left), Route::Direct(right)] = routes else {
                return self.combine_with_device(how, operands, routes, len);
            };
            host::combine(how, to, [left, right], len as usize);
        }
        self.count_in_place(operands, [true; 3], len);
        Ok(())
    }

    /// Widens `len` bytes of 16-bit floats at the second of `operands` to `f32` at the first, or
    /// rounds as many back.
    ///
    /// # Safety
    /// The ranges are valid, aligned, apart, and in this host's host memory.
    pub(super) unsafe fn convert(
        &self,
        number: DataType,
        widens: bool,
        operands: [RemoteAddress; 2],
        len: u64,
    ) {
        let [to, from] = operands.map(|operand| match self.route(operand) {
            Ok(Route::Direct(address)) => address,
            _ => unreachable!("only host memory is converted"),
        });
        // SAFETY: the caller's promise.
        unsafe { host::convert(number, widens, to, from, len as usize / 2) };
        self.count_in_place([operands[0], operands[1], operands[1]], [true, true, false], len);
    }

    /// Shows a trace those of a combination's operands that it reaches `in_place` on a peer.
    #[inline(always)]
    fn count_in_place(&self, operands: [RemoteAddress; 3], in_place: [bool; 3], len: u64) {
        if self.domain().observer.is_none() {
            return;
        }
        for (index, RemoteAddress { local, pe }) in operands.into_iter().enumerate() {
            let is_remote = in_place[index] && pe != self.domain().rank;
            if let (Local::Symmetric(at), true) = (local, is_remote) {
                self.domain().inform(Event::AccessedInPlace { pe, at, len, stores: index == 0 });
            }
        }
    }

    /// Runs the kernel, or for `long double` the host's loop. What that cannot address is staged.
    ///
    /// # Safety
    /// As for [`combine`](Self::combine).
    #[inline(never)]
    unsafe fn combine_with_device(
        &self,
        how: Arithmetic,
        operands: [RemoteAddress; 3],
        routes: [Route; 3],
        len: u64,
    ) -> Result<()> {
        let device = self.on_device();
        let staging = device.operands.lock();
        let (domain, in_kernel) = (self.domain(), how.0 != DataType::LongDouble);
        let in_place = routes.map(|route| match route {
            Route::Device(address) if in_kernel => Some(address),
            _ => None,
        });
        self.count_in_place(operands, in_place.map(|it| it.is_some()), len);
        let piece = if in_place.iter().all(Option::is_some) { len } else { STAGE };
        let on_host_side = |i: usize| staging.host().as_ptr().wrapping_add(i * STAGE as usize);
        let staged = |i| RemoteAddress { local: Local::Private(on_host_side(i)), pe: domain.rank };
        let about =
            || "in a wait for a reduction's kernel, which needs a free multiprocessor".into();
        for (done, part) in pieces(len, piece) {
            let on_device_side = |i: usize| {
                in_place[i].map_or(staging.device() + i as u64 * STAGE, |first| first + done)
            };
            // SAFETY: the caller's promise; the lock makes the staging memory ours, and each use
            // of it has ended before the next.
            unsafe {
                for i in [1, 2].into_iter().filter(|&i| in_place[i].is_none()) {
                    self.copy(staged(i), operands[i] + done, part)?;
                    self.mailbox.context.quiet()?;
                }
                if in_kernel {
                    let operands = [0, 1, 2].map(on_device_side);
                    device.launcher.combine(&*device.stream, how, operands, part)?;
                    domain.health.wait_until(about, || Ok(device.stream.is_idle()?))?;
                } else {
                    let inputs = [1, 2].map(|i| on_host_side(i).cast_const());
                    host::combine(how, on_host_side(0), inputs, part as usize);
                }
                if in_place[0].is_none() {
                    self.copy(operands[0] + done, staged(0), part)?;
                    self.mailbox.context.quiet()?;
                }
            }
        }
        Ok(())
    }
}
