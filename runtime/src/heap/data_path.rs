//! Chooses how the network reaches the device heap, by trying each way.

use std::sync::Arc;

use symheap_cuda_device::DevicePtr;

use crate::segment::Space;
use crate::transport::NicAccess;
use crate::{DataPath, Error, ErrorKind, Result, Settings};

/// In the order of their declaration, so that `path as usize` is an index.
pub(super) const BEST_FIRST: [DataPath; 3] =
    [DataPath::DmaBuf, DataPath::PeerMemory, DataPath::Staged];

/// The path that a PE takes.
#[derive(Debug, Clone)]
pub struct Choice {
    /// The path.
    pub path: DataPath,
    /// Each better one that was tried, with why it failed and what would mend that.
    pub obstacles: Vec<(DataPath, String)>,
}

/// What a PE knows once every PE has chosen.
pub(crate) struct DataPaths {
    pub own: Choice,
    pub of_pe: Box<[DataPath]>,
}

/// What a PE with these settings would choose, found by starting a job of one. Their transport is
/// verbs or TCP.
pub fn try_data_paths(settings: &Settings) -> Result<Choice> {
    let mut choices = crate::run_threads(1, settings, |pe| {
        pe.device()?;
        let paths = pe.space().data_paths.get();
        paths.map(|paths| paths.own.clone()).ok_or_else(|| {
            Error::new(ErrorKind::InvalidArgument, "a job with no network has no data path")
        })
    })?;
    Ok(choices.remove(0))
}

impl Space {
    /// None until the device heap is on a network.
    #[inline]
    pub fn data_path(&self, pe: usize) -> Option<DataPath> {
        Some(self.data_paths.get()?.of_pe[pe])
    }

    /// Has `register` give a range of device memory to the network: by this PE's path if it has
    /// one, and otherwise by the first that works.
    pub fn by_data_path<T>(
        &self,
        start: u64,
        len: u64,
        register: impl Fn(NicAccess) -> Result<T>,
    ) -> Result<(T, Choice)> {
        let attempt = |path| {
            let access = self.nic_access(path, start, len)?;
            register(access).map_err(|error| self.with_remedy(path, error))
        };
        if let Some(paths) = self.data_paths.get() {
            return Ok((attempt(paths.own.path)?, paths.own.clone()));
        }
        if let Some(path) = self.settings.data_path {
            let done = attempt(path).map_err(|error| {
                let why = format!("SYMHEAP_DATA_PATH={path} cannot be used: {error}");
                let is_final = error.kind() != ErrorKind::OutOfMemory;
                Error::new(if is_final { ErrorKind::Unavailable } else { error.kind() }, why)
            })?;
            return Ok((done, Choice { path, obstacles: Vec::new() }));
        }
        let [better @ .., last] = BEST_FIRST;
        let mut obstacles = Vec::new();
        for path in better {
            match attempt(path) {
                Ok(done) => return Ok((done, Choice { path, obstacles })),
                Err(error) => obstacles.push((path, error.to_string())),
            }
        }
        Ok((attempt(last)?, Choice { path: last, obstacles }))
    }

    fn nic_access(&self, path: DataPath, start: u64, len: u64) -> Result<NicAccess> {
        let device = &self.device.get().expect("device memory has a device").device;
        let refused = |why| Err(Error::new(ErrorKind::Unavailable, why));
        match path {
            DataPath::Staged => Ok(NicAccess::Staged),
            _ if !self.has_rdma() && !device.info().host_addressable => {
                refused("a socket cannot reach device memory; that takes an RDMA card and verbs")
            }
            DataPath::PeerMemory => Ok(device.admit_nic().map(|()| NicAccess::Address)?),
            DataPath::DmaBuf => {
                let page = rustix::param::page_size() as u64;
                let first = start - start % page;
                let len = (start + len).next_multiple_of(page) - first;
                Ok(NicAccess::DmaBuf(Arc::new(device.dma_buf(DevicePtr(first), len)?)))
            }
        }
    }

    fn with_remedy(&self, path: DataPath, error: Error) -> Error {
        match self.device.get().and_then(|memory| memory.device.info().peer_memory_remedy) {
            Some(remedy) if path == DataPath::PeerMemory && error.kind() == ErrorKind::Network => {
                Error::new(error.kind(), format!("{error}; {remedy}"))
            }
            _ => error,
        }
    }

    /// Records the job's paths, and reports a fallback that costs speed. Later calls do nothing.
    pub fn adopt_data_paths(&self, own: Choice, of_pe: Box<[DataPath]>) {
        self.data_paths.get_or_init(|| {
            let reasons = own.obstacles.iter().map(|(path, why)| format!("\n  not {path}: {why}"));
            let reasons: String = reasons.collect();
            self.debug(format_args!("the data path is {}{reasons}", own.path));
            let first_staged = of_pe.iter().position(|&path| path == DataPath::Staged);
            let has_nic = self.has_rdma();
            if has_nic && self.size > 1 && first_staged == Some(self.rank) && !reasons.is_empty() {
                crate::note!(
                    "PE {} stages its device heap through host memory \
                     (SYMHEAP_DATA_PATH=staged asks for that quietly):{reasons}",
                    self.rank
                );
            }
            DataPaths { own, of_pe }
        });
    }
}
