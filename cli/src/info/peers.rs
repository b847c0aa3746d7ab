//! The route between each pair of the machine's GPUs.

use anyhow::Result;
use serde_json::json;
use symheap::internal::PeerRoute;
use symheap::{PeerAccess, Settings};
use symheap_cuda_device::cuda::{self, Gpu};

use super::Report;

pub fn add_to(report: &mut Report, gpus: &[Gpu], settings: &Settings) -> Result<()> {
    let (mut lines, mut objects) = (Vec::new(), Vec::new());
    for gpu in gpus {
        for (peer, link) in cuda::links_of(gpu)? {
            let PeerRoute { access, obstacle, is_unconfirmed } =
                PeerRoute::over(&link, settings.peer_access);
            let way = match access {
                PeerAccess::Atomics => "loads, stores and atomics",
                PeerAccess::LoadStore => "loads and stores; the owner applies atomics",
                _ => "through host memory, by the owner",
            };
            let condition = if is_unconfirmed { ", if its memory can be imported" } else { "" };
            let reason = obstacle.as_ref().map(|why| format!(" ({why})")).unwrap_or_default();
            lines.push(format!("{} to {peer}: {way}{condition}{reason}", gpu.ordinal));
            objects.push(json!({"from": gpu.ordinal, "to": peer, "access": access.to_string(),
                                "hidden": link.is_hidden, "reason": obstacle}));
        }
    }
    if !lines.is_empty() {
        report.section("Routes between GPUs", lines);
    }
    report.json["gpu_routes"] = objects.into();
    Ok(())
}
