//! Several transports as one. Each is a *rail*, and talks to the same rail of every peer.

mod channel;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::bounce::BouncePool;
use super::{
    Capabilities, Chunk, Host, LocalMemory, LocalRegistration, Reach, Registration, Started,
    Transport, Worker,
};
use crate::base::health::Health;
use crate::base::op::{Atomic, SymmetricAddress};
use crate::base::settings::MAX_RAILS;
use crate::{Error, ErrorKind, Result};

/// Opens `count` rails, as every PE must. One rail is used as it is.
pub(super) fn open(
    host: Arc<dyn Host>,
    count: usize,
    mut open_rail: impl FnMut(usize, Arc<dyn Host>) -> Result<Box<dyn Transport>>,
) -> Result<Box<dyn Transport>> {
    assert!((1..=MAX_RAILS).contains(&count));
    if count == 1 {
        return open_rail(0, host);
    }
    let rails = (0..count)
        .map(|rail| open_rail(rail, Arc::new(RailHost { host: host.clone(), rail: rail as u8 })));
    Ok(Box::new(Striped { rails: rails.collect::<Result<_>>()?, host }))
}

struct Striped {
    rails: Vec<Box<dyn Transport>>,
    host: Arc<dyn Host>,
}

impl Transport for Striped {
    fn capabilities(&self) -> Capabilities {
        self.rails[0].capabilities()
    }

    unsafe fn register(&self, chunk: Chunk) -> Result<Registration> {
        let register = |rail: &dyn Transport| {
            let access = chunk.access.clone();
            // SAFETY: the caller's promise, for each rail lives as long as this.
            unsafe { rail.register(Chunk { access, ..chunk }) }
        };
        let parts: Vec<_> =
            self.rails.iter().map(|rail| register(&**rail)).collect::<Result<_>>()?;
        let keys: Vec<_> = parts.iter().map(|part| &part.key).collect();
        let key = postcard::to_stdvec(&keys).expect("plain data always encodes");
        Ok(Registration { key, state: Box::new(parts) })
    }

    fn publish(&self, registration: Registration, keys: &[Vec<u8>]) -> Result<()> {
        let parts: Box<Vec<Registration>> =
            registration.state.downcast().expect("this transport made the registration");
        let mut by_rail = vec![Vec::new(); self.rails.len()];
        for (pe, key) in keys.iter().enumerate() {
            let keys = postcard::from_bytes::<Vec<Vec<u8>>>(key).ok();
            let keys = keys.filter(|keys| keys.len() == by_rail.len()).ok_or_else(|| {
                Error::new(ErrorKind::Network, format!("PE {pe} sent no key for some NIC"))
            })?;
            by_rail.iter_mut().zip(keys).for_each(|(rail, key)| rail.push(key));
        }
        let mut rails = self.rails.iter().zip(*parts).zip(&by_rail);
        rails.try_for_each(|((rail, part), keys)| rail.publish(part, keys))
    }

    unsafe fn register_local(&self, memory: &LocalMemory) -> Result<LocalRegistration> {
        // SAFETY: the caller's promise.
        let parts = self.rails.iter().map(|rail| unsafe { rail.register_local(memory) });
        Ok(Box::new(parts.collect::<Result<Vec<_>>>()?))
    }

    fn worker(&self) -> Result<Box<dyn Worker>> {
        let rails = self.rails.iter().map(|rail| rail.worker()).collect::<Result<_>>()?;
        Ok(Box::new(channel::StripedWorker::new(rails, &*self.host)))
    }

    fn deliver(&self, from: usize, message: &[u8]) {
        if let Some((&rail, message)) = message.split_first() {
            self.rails.get(usize::from(rail)).inspect(|rail| rail.deliver(from, message));
        }
    }

    fn describe(&self) -> String {
        let rails: Vec<_> = self.rails.iter().map(|rail| rail.describe()).collect();
        format!("{}, striped", rails.join(" and "))
    }
}

/// The PE as one rail sees it: what the rail sends is marked with its number.
struct RailHost {
    host: Arc<dyn Host>,
    rail: u8,
}

#[deny(clippy::missing_trait_methods)]
impl Host for RailHost {
    fn send(&self, to: usize, message: &[u8]) -> Result<()> {
        self.host.send(to, &[&[self.rail], message].concat())
    }

    fn size(&self) -> usize {
        self.host.size()
    }

    fn health(&self) -> &Arc<Health> {
        self.host.health()
    }

    fn fail(&self, error: Error) -> Error {
        self.host.fail(error)
    }

    fn start_atomic(&self, at: SymmetricAddress, atomic: Atomic) -> Result<Started> {
        self.host.start_atomic(at, atomic)
    }

    fn finish_atomic(&self, ticket: u64) -> Result<Option<u64>> {
        self.host.finish_atomic(ticket)
    }

    fn flush_nic_writes(&self) -> Result<()> {
        self.host.flush_nic_writes()
    }

    fn own_memory(&self, at: SymmetricAddress, len: u64) -> Result<Reach> {
        self.host.own_memory(at, len)
    }

    fn bounce_pool(&self) -> Result<BouncePool> {
        self.host.bounce_pool()
    }

    fn count_copy(&self, len: u64) {
        self.host.count_copy(len);
    }

    fn adopt_thread(&self) -> Result<()> {
        self.host.adopt_thread()
    }
}
