//! Takes the place of the tools in a build without them, and refuses the settings that need them.

use std::sync::Arc;

use crate::context::Domain;
use crate::context::observer::Observer;
use crate::control::broker::Extension;
use crate::control::{Control, NoteHandler};
use crate::{Error, ErrorKind, Result, Settings};

pub(crate) struct Tools;
pub(crate) struct ToolThreads;

pub(crate) fn broker_extension() -> Box<dyn Extension> {
    Box::new(())
}

impl NoteHandler for Tools {}

impl Tools {
    pub fn new(_rank: usize, _size: usize, _: &Settings, _is_c: bool) -> Arc<Self> {
        Arc::new(Self)
    }

    pub fn install(&self, _: &Control) -> Option<Arc<dyn Observer>> {
        None
    }

    /// Collective.
    pub fn start(&self, domain: &Domain) -> Result<ToolThreads> {
        let why = "SYMHEAP_CHECK, SYMHEAP_SHUFFLE, SYMHEAP_TRACE and SYMHEAP_TIMEOUT need the \
                   `tools` feature, which this build of symheap lacks";
        let is_wanted = domain.settings.is_observed() || domain.settings.timeout.is_some();
        let refusal = is_wanted.then(|| Error::new(ErrorKind::Unavailable, why));
        domain.control.agree(refusal.map_or(Ok(()), Err)).map(|_| ToolThreads)
    }
}

impl ToolThreads {
    pub fn finish(&self) {}
}
