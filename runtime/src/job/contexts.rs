//! A PE's contexts besides the default one.

use std::sync::Arc;

use super::Job;
use crate::Result;
use crate::context::device_path::DevicePath;
use crate::context::observer::Origin;
use crate::context::paths::Paths;
use crate::context::{Context, Members, Sharing};
use crate::device::DeviceMemory;

/// They are held here too, so that finalize completes even a leaked one.
#[derive(Default)]
pub(super) struct OtherContexts {
    open: Vec<Arc<Context>>,
    have_device_paths: bool,
    /// Those of closed contexts. Freeing one would wait for running kernels.
    spare_device_paths: Vec<DevicePath>,
}

impl OtherContexts {
    pub fn quiet(&self, which: impl Fn(&Context) -> bool) -> Result<()> {
        self.open.iter().filter(|it| which(it)).try_for_each(|context| context.quiet())
    }
}

impl Job {
    /// A context with its own connections and completion, for the world or for `members`.
    pub fn open_context(&self, members: Option<Members>, sharing: Sharing) -> Result<Arc<Context>> {
        let domain = &self.context.domain;
        let mut paths = Paths::new(domain, Origin::Host)?;
        let mut contexts = self.contexts.lock();
        if let Some(memory) = domain.device.get().filter(|_| contexts.have_device_paths) {
            let spare = contexts.spare_device_paths.pop();
            paths.set_device(spare.map_or_else(|| DevicePath::new(domain, memory), Ok)?);
        }
        let inner = Arc::new(Context::new(paths, members, sharing));
        contexts.open.push(inner.clone());
        Ok(inner)
    }

    pub fn forget_context(&self, context: &Arc<Context>) {
        let mut contexts = self.contexts.lock();
        contexts.open.retain(|open| !Arc::ptr_eq(open, context));
        contexts.spare_device_paths.extend(context.take_device_path());
    }

    /// For those that are open, and those to come.
    pub(super) fn give_contexts_device_paths(&self, memory: &DeviceMemory) -> Result<()> {
        let mut contexts = self.contexts.lock();
        for context in &contexts.open {
            context.set_device_path(DevicePath::new(&self.context.domain, memory)?);
        }
        contexts.have_device_paths = true;
        Ok(())
    }
}
