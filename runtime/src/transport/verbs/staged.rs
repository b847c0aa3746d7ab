//! Puts and gets on a peer's staged device heap, as the initiator sees them.
//!
//! Each is an active message that names memory here. The [target](super::rendezvous) reads or
//! writes that by RDMA, so it needs no buffer for each initiator, and a transfer of any size is
//! one request.

use super::domain::NicBuffer;
use super::endpoint::AfterGet;
use super::operations::piece_at;
use super::private::{PrivatePool, User};
use super::worker::VerbsWorker;
use crate::Result;
use crate::base::op::{Local, SymmetricAddress};
use crate::base::opaque;
use crate::transport::message::{Action, RendezvousRequest};

impl VerbsWorker {
    /// Returns whether the source is still in use.
    ///
    /// # Safety
    /// A private source is readable.
    pub(super) unsafe fn put_staged(
        &mut self,
        index: usize,
        to: SymmetricAddress,
        from: Local,
        len: u64,
    ) -> Result<bool> {
        if let (Local::Private(source), ..=8) = (from, len) {
            let mut bytes = [0; 8];
            // SAFETY: the caller's promise.
            unsafe { opaque::copy_out(bytes.as_mut_ptr(), source, len as usize) };
            let value = u64::from_le_bytes(bytes);
            return self.store_staged(index, to, value, len as u32, false).map(|()| false);
        }
        let mut done = 0;
        while done < len {
            let (address, key, piece) = match from + done {
                Local::Private(source) => {
                    let (address, key, piece) = self.lend_exposed(index, to + done, len - done)?;
                    self.count_copy(to, len, piece);
                    // SAFETY: the caller's promise, and the piece is this request's alone.
                    unsafe { opaque::copy_out(address as _, source, piece as usize) };
                    (address, key, piece)
                }
                source => {
                    let local = self.local_span(source)?;
                    self.open_batch(index)?;
                    (
                        local.address,
                        local.remote_key,
                        self.cut(index, to + done, len - done, local.len),
                    )
                }
            };
            self.ask(index, to + done, piece, Action::Pull { address, key });
            done += piece;
            let endpoint = &mut self.endpoints[index];
            endpoint.last_write_message = endpoint.outbox.issued();
            self.send_early(index, done < len)?;
        }
        Ok(!matches!(from, Local::Private(_)))
    }

    /// # Safety
    /// A private destination is writable until a later token is reached, or the worker dies.
    pub(super) unsafe fn get_staged(
        &mut self,
        index: usize,
        to: Local,
        from: SymmetricAddress,
        len: u64,
    ) -> Result<()> {
        let mut done = 0;
        while done < len {
            let (action, piece, after_get) = match to + done {
                Local::Private(to) => {
                    let (address, key, piece) =
                        self.lend_exposed(index, from + done, len - done)?;
                    self.count_copy(from, len, piece);
                    let copy = AfterGet::Copy { from: address as _, to, len: piece as usize };
                    (Action::Push { address, key, settle: false }, piece, Some(copy))
                }
                to => {
                    let local = self.local_span(to)?;
                    self.open_batch(index)?;
                    // The answer lands in host memory, so it could pass a write to the device.
                    let (address, key, settle) = (local.address, local.remote_key, local.on_device);
                    let flush = (!local.orders_writes).then_some(AfterGet::FlushNicWrites);
                    (
                        Action::Push { address, key, settle },
                        self.cut(index, from + done, len - done, local.len),
                        flush,
                    )
                }
            };
            self.ask(index, from + done, piece, action);
            done += piece;
            let endpoint = &mut self.endpoints[index];
            endpoint
                .after_staged_gets
                .extend(after_get.map(|after_get| (endpoint.outbox.issued(), after_get)));
            self.send_early(index, done < len)?;
        }
        Ok(())
    }

    /// Writes the low `len` bytes of `value`; if `ordered`, after all earlier operations.
    pub(super) fn store_staged(
        &mut self,
        index: usize,
        to: SymmetricAddress,
        value: u64,
        len: u32,
        ordered: bool,
    ) -> Result<()> {
        self.open_batch(index)?;
        let endpoint = &mut self.endpoints[index];
        let action = Action::Store { value, ordered };
        endpoint.outbox.push_transfer(RendezvousRequest { offset: to.offset, len, action });
        endpoint.last_write_message = endpoint.outbox.issued();
        Ok(())
    }

    /// The length of the next request, of which the local side has room for `most`.
    fn cut(&self, index: usize, remote: SymmetricAddress, left: u64, most: u64) -> u64 {
        piece_at(remote, left, most.min(self.endpoints[index].max_message))
    }

    /// Adds a request to the open batch.
    fn ask(&mut self, index: usize, remote: SymmetricAddress, len: u64, action: Action) {
        let transfer = RendezvousRequest { offset: remote.offset, len: len as u32, action };
        self.endpoints[index].outbox.push_transfer(transfer);
    }

    /// Lets the peer work on this piece while the next is made ready.
    fn send_early(&mut self, index: usize, more_to_come: bool) -> Result<()> {
        if more_to_come { self.send_batch(index).and_then(|()| self.post(index)) } else { Ok(()) }
    }

    /// Opens a batch, and gives its next request a buffer of the exposed pool: an address, a key and a
    /// length of at most `len`.
    fn lend_exposed(
        &mut self,
        index: usize,
        remote: SymmetricAddress,
        len: u64,
    ) -> Result<(u64, u32, u64)> {
        let bytes = self.limits.pool_bytes;
        if self.exposed_pool.is_none() {
            let (buffer, key) = NicBuffer::exposed(&self.shared.domain, bytes)?;
            self.exposed_pool = Some((PrivatePool::new(buffer, bytes), key));
        }
        let len = self.cut(index, remote, len, self.pool.piece_bytes() as u64);
        let has_room = |this: &Self| this.exposed_pool.iter().all(|it| it.0.has_room(len as usize));
        if !has_room(self) {
            self.wait_for_peer(self.endpoints[index].peer, has_room)?;
        }
        self.open_batch(index)?;
        let user = User { endpoint: index, request: self.endpoints[index].outbox.issued() + 1 };
        let (pool, key) = self.exposed_pool.as_mut().expect("it was made above");
        Ok((pool.lend(len as usize, user).addr, *key, len))
    }
}
