//! `symheap info`: what this machine has, and what a job would make of it.

mod data_path;
mod plan;
mod tree;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde_json::{Value, json};
use symheap::internal::topology::Preview;
use symheap::internal::{Nic, choose_interface, describe_settings, list_nics};
use symheap::{DeviceChoice, Settings, TransportChoice};
use symheap_cuda_device::cuda::{self, Gpu};

use self::data_path::Trial;
use self::plan::Plan;
use crate::options::JobOptions;

#[derive(clap::Args)]
pub struct Args {
    /// Describe the machine of this NCCL_TOPO_FILE instead
    #[arg(long, value_name = "FILE")]
    topology: Option<PathBuf>,
    /// Place this many PEs [default: one for each visible GPU, or 2]
    #[arg(long, short = 'n', value_name = "N")]
    pes: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: JobOptions,
}

/// A transport or device.
struct Choice {
    name: &'static str,
    selected: bool,
    unavailable: Option<String>,
}

impl Choice {
    fn json(&self) -> Value {
        let available = self.unavailable.is_none();
        json!({"name": self.name, "selected": self.selected, "available": available, "reason": self.unavailable})
    }

    fn line(&self) -> String {
        let state = match (&self.unavailable, self.selected) {
            (None, true) => "selected".into(),
            (None, false) => "available".into(),
            (Some(why), true) => format!("asked for, but unavailable: {why}"),
            (Some(why), false) => format!("unavailable: {why}"),
        };
        format!("{:<6} {state}", self.name)
    }
}

struct Report {
    gpus: Vec<Gpu>,
    nics: Vec<Nic>,
    /// The interface that a job across hosts would use, or why there is none.
    interface: Result<String, String>,
    transports: [Choice; 3],
    devices: [Choice; 2],
    /// Initiator, memory, and the way to another PE.
    routes: [[&'static str; 3]; 4],
    data_path: Trial,
    settings: Settings,
}

impl Report {
    fn gather(settings: Settings) -> Self {
        let (gpus, nics) = (cuda::list(), list_nics());
        let no_gpu = gpus.as_ref().err().map(ToString::to_string);
        let no_verbs = symheap::internal::verbs_obstacle(&settings).map(|error| error.to_string());
        let verbs = settings.transport == TransportChoice::Verbs;
        let tcp = settings.transport == TransportChoice::Tcp;
        let interface = choose_interface(settings.interface.as_deref());
        let cuda = settings.device == DeviceChoice::Cuda
            || (settings.device == DeviceChoice::Auto && no_gpu.is_none());
        let (mapped, by_nic) =
            ("loads and stores", "RDMA; atomics by the target's progress thread");
        let from_host = |by_device| match (verbs, by_device) {
            (true, _) => by_nic,
            (_, true) if tcp => "socket, then copy engine; atomics by a kernel",
            _ if tcp => "socket",
            (_, true) => "copy engine; atomics by a kernel",
            _ => mapped,
        };
        let from_kernel = |by_ring| match (verbs, by_ring) {
            (true, _) => "ring, proxy, then verbs",
            _ if tcp => "ring, proxy, then tcp",
            (_, true) => "ring, proxy, then mapped memory",
            _ => mapped,
        };
        Self {
            data_path: Trial::run(&settings, no_verbs.is_none(), cuda),
            gpus: gpus.unwrap_or_default(),
            nics: nics.unwrap_or_default(),
            interface: interface.map(|it| it.to_string()).map_err(|why| why.to_string()),
            transports: [
                Choice { name: "shm", selected: !verbs && !tcp, unavailable: None },
                Choice { name: "verbs", selected: verbs, unavailable: no_verbs },
                Choice { name: "tcp", selected: tcp, unavailable: None },
            ],
            devices: [
                Choice { name: "cuda", selected: cuda, unavailable: no_gpu },
                Choice { name: "cpu", selected: !cuda, unavailable: None },
            ],
            routes: [
                ["host", "host", from_host(false)],
                ["host", "device", from_host(cuda || settings.cpu_discrete)],
                ["kernel", "host", from_kernel(true)],
                ["kernel", "device", from_kernel(settings.proxy)],
            ],
            settings,
        }
    }

    fn json(&self) -> Value {
        let gpu = |gpu: &Gpu| {
            json!({"ordinal": gpu.ordinal, "name": gpu.name, "bus_id": gpu.bus_id, "memory": gpu.memory,
                   "compute_capability": gpu.compute_capability.to_string()})
        };
        let setting = |(name, value, _): (&str, String, _)| {
            (name.to_owned(), json!((!value.is_empty()).then_some(value)))
        };
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "gpus": self.gpus.iter().map(gpu).collect::<Value>(),
            "nics": self.nics,
            "interface": self.interface.as_ref().ok(),
            "transports": self.transports.each_ref().map(Choice::json),
            "devices": self.devices.each_ref().map(Choice::json),
            "routes": self.routes.map(|[from, to, path]| json!({"initiator": from, "memory": to, "path": path})),
            "data_path": self.data_path.json(),
            "settings": describe_settings(&self.settings).into_iter().map(setting).collect::<serde_json::Map<_, _>>(),
        })
    }

    fn text(&self, plan: &Plan) -> String {
        let mut out = format!("symheap {}\n", env!("CARGO_PKG_VERSION"));
        let mut section = |title: &str, lines: Vec<String>| out += &section_text(title, &lines);
        let gpu = |gpu: &Gpu| {
            format!("{}: {}, {} MiB, at {}", gpu.ordinal, gpu.name, gpu.memory >> 20, gpu.bus_id)
        };
        let route =
            |[from, to, path]: [&str; 3]| format!("{:<22} {path}", format!("{from} to {to} heap"));
        let setting = |(name, value, _): (&str, String, _)| {
            format!("{name:<22} {}", if value.is_empty() { "unset" } else { &value })
        };
        section("GPUs", self.gpus.iter().map(gpu).collect());
        section("NICs", self.nics.iter().map(ToString::to_string).collect());
        plan.sections().into_iter().for_each(|(title, lines)| section(title, lines));
        section("Interface between hosts", vec![self.interface.clone().unwrap_or_else(|why| why)]);
        section("Transports", self.transports.iter().map(Choice::line).collect());
        section("Devices", self.devices.iter().map(Choice::line).collect());
        section("Routes to another PE", self.routes.map(route).into());
        section(&self.data_path.title(), self.data_path.lines());
        section("Settings", describe_settings(&self.settings).into_iter().map(setting).collect());
        out
    }
}

fn section_text(title: &str, lines: &[String]) -> String {
    let body = if lines.is_empty() { "none".into() } else { lines.join("\n  ") };
    format!("\n{title}\n  {body}\n")
}

pub fn main(args: Args) -> Result<ExitCode> {
    let settings = args.options.settings()?;
    let (plan, mut json, text);
    if let Some(file) = &args.topology {
        plan = Plan::new(Preview::of_file(file)?, args.pes, &settings)?;
        json = json!({"version": env!("CARGO_PKG_VERSION")});
        let sections = plan.sections().map(|(title, lines)| section_text(title, &lines));
        text = format!("symheap {}\n{}", env!("CARGO_PKG_VERSION"), sections.concat());
    } else {
        let report = Report::gather(settings.clone());
        let preview = symheap::internal::preview_here(&settings, &report.gpus, &report.nics)?;
        plan = Plan::new(preview, args.pes, &settings)?;
        (json, text) = (report.json(), report.text(&plan));
    }
    plan.add_to(&mut json);
    let output = if args.json { format!("{json:#}\n") } else { text };
    crate::console::Console::Output.print(output);
    Ok(ExitCode::SUCCESS)
}
