//! Decides, for a whole job, how PEs of different hosts reach each other.

use crate::control::Control;
use crate::{Error, ErrorKind, Result, Settings, TransportChoice, topology};

impl TransportChoice {
    /// Whether PEs of one host map each other's memory.
    pub(crate) fn maps_peers(self) -> bool {
        matches!(self, Self::Auto | Self::Shm)
    }
}

/// Collective. The transport between hosts, or what was asked for if there is one host.
pub(crate) fn between_hosts(
    control: &Control,
    rank: usize,
    settings: &Settings,
) -> Result<TransportChoice> {
    match (settings.transport, control.layout.first_remote()) {
        (TransportChoice::Shm, Some(remote)) => {
            let why = format!(
                "SYMHEAP_TRANSPORT=shm needs all PEs on one host, but PEs 0 and {remote} cannot \
                 share memory: they are on different machines, or in different network namespaces"
            );
            Err(Error::new(ErrorKind::Unavailable, why))
        }
        (TransportChoice::Auto, Some(_)) => {
            let obstacle = topology::verbs_obstacle(settings);
            let nic_is_named = control.agree(Ok(settings.nic.is_some()))?.contains(&true);
            match control.agree(obstacle.map_or(Ok(()), Err)) {
                Ok(_) => Ok(TransportChoice::Verbs),
                Err(error) if nic_is_named || error.kind() == ErrorKind::JobFailed => Err(error),
                Err(why) => {
                    if rank == 0 {
                        crate::note!("using TCP between hosts, since verbs is not usable: {why}");
                    }
                    Ok(TransportChoice::Tcp)
                }
            }
        }
        (asked, _) => Ok(asked),
    }
}
