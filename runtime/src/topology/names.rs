//! The lists by which users name GPUs and NICs.

use super::sysfs::OpenGpu;
use super::{BusId, Machine, Nic};
use crate::base::settings::list_items as items;
use crate::{Error, ErrorKind, Result, Settings};

fn absent(kind: &str, name: &str, setting: &str, present: Vec<String>) -> Error {
    let present = if present.is_empty() { "none".into() } else { present.join(", ") };
    let message = format!("there is no {kind} \"{name}\" ({setting}); this machine has {present}");
    Error::new(ErrorKind::Unavailable, message)
}

pub(super) fn visible_devices() -> Option<String> {
    Some(std::env::var_os("CUDA_VISIBLE_DEVICES")?.to_string_lossy().into_owned())
}

/// Applies `CUDA_VISIBLE_DEVICES` as CUDA does: the list ends at its first bad entry.
pub(super) fn visible(gpus: &[OpenGpu], list: Option<&str>) -> Vec<BusId> {
    let Some(list) = list else { return gpus.iter().map(|gpu| gpu.bus_id).collect() };
    let find = |item: &str| match item.parse::<usize>() {
        Ok(ordinal) => gpus.get(ordinal),
        Err(_) if item.starts_with("GPU-") => {
            let begins = |uuid: &String| uuid.to_lowercase().starts_with(&item.to_lowercase());
            let mut matches = gpus.iter().filter(|gpu| gpu.uuid.as_ref().is_some_and(begins));
            matches.next().filter(|_| matches.next().is_none())
        }
        Err(_) => None,
    };
    list.split(',').map_while(|item| Some(find(item.trim())?.bus_id)).collect()
}

/// Which of the `visible` GPUs `SYMHEAP_GPU` gives to a PE, if it is set.
pub(super) fn named_gpu(
    settings: &Settings,
    visible: &[BusId],
    local_rank: usize,
) -> Result<Option<usize>> {
    let find = |name: &str| {
        let by_address = || visible.iter().position(|&gpu| name.parse() == Ok(gpu));
        name.parse().ok().filter(|&at| at < visible.len()).or_else(by_address).ok_or_else(|| {
            let present = visible.iter().enumerate().map(|(at, gpu)| format!("{at} ({gpu})"));
            let setting = match visible_devices() {
                Some(list) => format!("SYMHEAP_GPU, with CUDA_VISIBLE_DEVICES={list}"),
                None => "SYMHEAP_GPU".into(),
            };
            absent("GPU", name, &setting, present.collect())
        })
    };
    let named: Vec<usize> =
        items(settings.gpu.as_deref().unwrap_or_default()).map(find).collect::<Result<_>>()?;
    Ok(local_rank.checked_rem(named.len()).map(|turn| named[turn]))
}

fn is_called(nic: &Nic, name: &str) -> bool {
    nic.port.as_ref().is_some_and(|port| port.0 == name)
        || nic.to_string() == name
        || nic.bus_id.is_some_and(|bus_id| name.parse() == Ok(bus_id))
}

/// The NICs that a job may use: those named, if any are, that are up and on one kind of fabric.
/// It is an error if that leaves none of a machine's NICs.
pub(super) fn eligible_nics<'m>(machine: &'m Machine, settings: &Settings) -> Result<Vec<&'m Nic>> {
    let names: Vec<_> = items(settings.nic.as_deref().unwrap_or_default()).collect();
    let all = || machine.nics.iter();
    if let Some(name) = names.iter().find(|name| !all().any(|nic| is_called(nic, name))) {
        return Err(absent("NIC", name, "SYMHEAP_NIC", all().map(Nic::to_string).collect()));
    }
    let (usable, unusable): (Vec<_>, Vec<_>) = all()
        .filter(|nic| names.is_empty() || names.iter().any(|name| is_called(nic, name)))
        .partition(|nic| nic.problem.is_none());
    if usable.is_empty() && !unusable.is_empty() {
        let problems: Vec<_> = unusable.iter().filter_map(|nic| nic.problem.as_deref()).collect();
        let message = format!("no RDMA port is usable: {}", problems.join("; "));
        return Err(Error::new(ErrorKind::Unavailable, message));
    }
    // The fewer are likely for storage or management, and could not reach the others.
    let (roce, infiniband): (Vec<_>, Vec<_>) = usable.into_iter().partition(|nic| nic.roce);
    Ok(if roce.len() > infiniband.len() { roce } else { infiniband })
}
