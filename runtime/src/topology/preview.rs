//! The plan of a job that has not started: for `symheap info` and `symheap run`.

use std::path::Path;

use symheap_cuda_device::cuda;

use super::file::TopologyFile;
use super::placement::{address_of, likely_choice};
use super::plan::{self, Bounds, Share};
use super::sysfs::OpenGpu;
use super::{BusId, Cpus, Machine, RdmaPort, Row, Survey, binding, names};
use crate::base::error::check_job_size;
use crate::{DeviceChoice, Result, Settings};

/// A machine, and what a job started from this process would have of it.
pub struct Preview {
    /// The machine.
    pub machine: Machine,
    /// The GPUs that the job would see, in CUDA's order.
    pub visible: Vec<BusId>,
    allowed: Cpus,
}

impl Preview {
    /// This machine, given what CUDA and verbs list.
    pub(crate) fn here(
        settings: &Settings,
        gpus: &[cuda::Gpu],
        ports: &[RdmaPort],
    ) -> Result<Self> {
        let mut survey = Survey::take(settings)?;
        let visible: Vec<_> = gpus.iter().map(address_of).collect();
        survey.add_gpus(&visible);
        survey.set_nics(ports);
        let allowed = binding::affinity(None).unwrap_or_default();
        Ok(Self { machine: survey.machine, visible, allowed })
    }

    /// The machine that a topology file describes, with `CUDA_VISIBLE_DEVICES` applied to it.
    pub fn of_file(path: &Path) -> Result<Self> {
        Ok(Self::whole(TopologyFile::read(path)?.machine, names::visible_devices().as_deref()))
    }

    pub(super) fn whole(machine: Machine, visible_devices: Option<&str>) -> Self {
        let gpus: Vec<_> =
            machine.gpus.iter().map(|gpu| OpenGpu { bus_id: gpu.bus_id, uuid: None }).collect();
        let allowed = machine.cpus.keys().copied().collect();
        Self { visible: names::visible(&gpus, visible_devices), allowed, machine }
    }

    /// What each of `pes` PEs would be given, if none chose its own GPU.
    pub fn plan(&self, pes: usize, settings: &Settings) -> Result<Vec<Row>> {
        check_job_size(pes)?;
        let Self { machine, visible, allowed } = self;
        let bounds = |pe| {
            let gpus = match settings.device {
                DeviceChoice::Cpu => Vec::new(),
                _ => names::named_gpu(settings, visible, pe)?
                    .map_or_else(|| visible.clone(), |ordinal| vec![visible[ordinal]]),
            };
            Ok(Bounds { cpus: allowed.clone(), gpus })
        };
        let pes: Vec<_> = (0..pes).map(bounds).collect::<Result<_>>()?;
        let eligible = match names::eligible_nics(machine, settings) {
            // A job would go on without verbs.
            Err(_) if settings.nic.is_none() => Vec::new(),
            eligible => eligible?,
        };
        let row = |share: Share| {
            let nics = plan::nics(machine, &eligible, &share, settings);
            Row::new(machine, share, nics)
        };
        Ok(plan::shares(machine, &pes).into_iter().map(row).collect())
    }
}

/// The processors that this process may use, and each PE's share of them. It loads no library.
pub(crate) fn launch_cores(pes: usize, settings: &Settings) -> Result<(Cpus, Vec<Cpus>)> {
    check_job_size(pes)?;
    let survey = Survey::take(settings)?;
    let (pool, likely) =
        (binding::affinity(None).unwrap_or_default(), survey.likely_gpus(settings));
    let bounds = |pe| Bounds { cpus: pool.clone(), gpus: likely_choice(&likely, settings, pe) };
    let shares = plan::shares(&survey.machine, &(0..pes).map(bounds).collect::<Vec<_>>());
    Ok((pool, shares.into_iter().map(|share| share.cpus).collect()))
}
