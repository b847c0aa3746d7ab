//! A C program's global and static variables, as a segment.

use std::os::fd::{AsFd, BorrowedFd};

use super::host::SharedMap;
use crate::Result;
use crate::control::Control;

/// The pages of a process's globals, which stay mapped and writable for its whole life.
pub struct Globals {
    /// The first page's address.
    pub base: u64,
    /// Bytes in all the pages.
    pub len: u64,
    /// Tells executables apart, whose globals may have one size and different layouts.
    pub executable: u64,
    /// The memory file behind them, or why there is none.
    pub file: Result<BorrowedFd<'static>, String>,
}

/// Every PE's globals, as this one reaches them.
#[derive(Default)]
pub(crate) struct GlobalsMap {
    /// For each PE, where they are mapped here, or 0. Empty if they are not symmetric.
    pub bases: Vec<u64>,
    pub len: u64,
    /// Why they are not symmetric, if they are not.
    pub obstacle: Option<String>,
    _peers: Vec<SharedMap>,
}

impl GlobalsMap {
    /// Collective. With `mapped` this PE maps those of its host; a network reaches the rest in place.
    pub fn attach(control: &Control, own: Option<Globals>, mapped: bool) -> Result<Self> {
        let file = Err("it is not a C program".into());
        let own = own.unwrap_or(Globals { base: 0, len: 0, executable: 0, file });
        let obstacle = own.file.as_ref().err().filter(|_| mapped || own.len == 0).cloned();
        let offer = ((own.len, own.executable), obstacle);
        let offers = control.agree_with_fd(Ok((offer, own.file.ok().filter(|_| mapped))))?;
        let obstacle =
            offers.iter().enumerate().find_map(|(pe, ((program, obstacle), _))| match obstacle {
                Some(why) => Some(format!("on PE {pe}, {why}")),
                None => (*program != (own.len, own.executable))
                    .then(|| format!("PE {pe} runs another executable")),
            });
        if obstacle.is_some() {
            return Ok(Self { obstacle, ..Self::default() });
        }
        let mut map = Self { bases: vec![0; offers.len()], len: own.len, ..Self::default() };
        map.bases[control.rank] = own.base;
        for (pe, (_, file)) in offers.iter().enumerate().filter(|(pe, _)| *pe != control.rank) {
            let Some(file) = file else { continue };
            let peer = SharedMap::new(file.as_fd(), None)
                .map_err(|error| control.fail(&format!("failed: {error}")))?;
            map.bases[pe] = peer.pages.as_mut_ptr().expose_provenance() as u64;
            map._peers.push(peer);
        }
        Ok(map)
    }
}
