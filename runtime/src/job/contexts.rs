//! A PE's contexts besides the default one.

use std::sync::Arc;

use super::Pe;
use crate::Result;
use crate::context::device_path::DevicePath;
use crate::context::observer::Origin;
use crate::context::paths::Paths;
use crate::context::{Context, Members, Sharing};
use crate::heap::device::DeviceMemory;

/// They are held here too, so that finalize completes even a leaked one.
#[derive(Default)]
pub(super) struct OtherContexts {
    open: Vec<Arc<Context>>,
    have_device_paths: bool,
    /// Those of closed contexts. Freeing one would wait for running kernels.
    spare_device_paths: Vec<DevicePath>,
}

impl Pe {
    /// A context with its own connections and completion, for the world or for `members`.
    pub(crate) fn open_context(
        &self,
        members: Option<Members>,
        sharing: Sharing,
    ) -> Result<crate::Context<'_>> {
        let space = &self.context.space;
        let mut paths = Paths::new(space, Origin::Host)?;
        let mut contexts = self.contexts.lock();
        if let Some(memory) = space.device.get().filter(|_| contexts.have_device_paths) {
            let spare = contexts.spare_device_paths.pop();
            paths.device = Some(spare.map_or_else(|| DevicePath::new(space, memory, false), Ok)?);
        }
        let inner = Arc::new(Context::new(paths, members, sharing));
        contexts.open.push(inner.clone());
        Ok(crate::Context { pe: self, inner })
    }

    pub(crate) fn forget_context(&self, context: &Arc<Context>) {
        let mut contexts = self.contexts.lock();
        contexts.open.retain(|open| !Arc::ptr_eq(open, context));
        contexts.spare_device_paths.extend(context.take_device_path());
    }

    /// For those that are open, and those to come.
    pub(super) fn give_contexts_device_paths(&self, memory: &DeviceMemory) -> Result<()> {
        let mut contexts = self.contexts.lock();
        for context in &contexts.open {
            context.set_device_path(DevicePath::new(&self.context.space, memory, false)?);
        }
        contexts.have_device_paths = true;
        Ok(())
    }

    /// Completes all but the serialized ones, which only their own callers may touch.
    pub(crate) fn quiet_shared_contexts(&self) -> Result<()> {
        let contexts = self.contexts.lock();
        contexts.open.iter().filter(|it| it.is_shared()).try_for_each(|context| context.quiet())
    }

    pub(super) fn quiet_other_contexts(&self) -> Result<()> {
        self.contexts.lock().open.iter().try_for_each(|context| context.quiet())
    }
}
