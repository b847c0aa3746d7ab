//! The part of `symheap info` that shows a machine, and each PE's share of it.

use anyhow::Result;
use serde_json::{Value, json};
use symheap::Settings;
use symheap::internal::topology::{Distance, Location, Nic, Preview, Row};

use super::Report;
use crate::columns;
use crate::options::DEFAULT_PES;

/// As Linux spells it.
pub fn node_number(node: Option<u32>) -> i64 {
    node.map_or(-1, i64::from)
}

/// Adds the topology and the placement. Unless `pes` says otherwise, each visible GPU has a PE.
pub fn add_to(
    report: &mut Report,
    preview: &Preview,
    pes: Option<usize>,
    settings: &Settings,
) -> Result<()> {
    let Preview { machine, visible, .. } = preview;
    let gpus = Some(visible.len()).filter(|&count| count > 0);
    let rows = preview.plan(pes.or(gpus).unwrap_or(DEFAULT_PES), settings)?;
    let or_dash = |text: String| if text.is_empty() { "-".into() } else { text };
    let cells = |(pe, Row { share, nics }): (usize, &Row)| {
        let nics: Vec<_> = nics.iter().map(|(nic, far)| format!("{nic} ({far})")).collect();
        let gpu = share.gpu.map(|gpu| gpu.to_string()).unwrap_or_default();
        let node = share.node.map(|node| node.to_string()).unwrap_or_default();
        [pe.to_string(), gpu, node, share.cpus.to_string(), nics.join(", ")].map(or_dash)
    };
    let table =
        columns::align(["PE", "GPU", "NUMA", "Cores", "NICs"], rows.iter().enumerate().map(cells));
    report.section("Topology", super::tree::lines(preview));
    report.section("Placement", table);

    let device = |mut fields: Value, at: &Location| {
        fields["numa"] = node_number(at.node).into();
        fields["host_bridge"] = json!(at.host_bridge);
        fields["bridges"] = at.bridges.iter().map(ToString::to_string).collect();
        fields
    };
    let nodes = machine.cpus_by_node().into_iter();
    let nodes = nodes.map(|(node, cpus)| json!({"numa": node_number(node), "cores": *cpus}));
    let gpus = machine.gpus.iter().map(|gpu| {
        let ordinal = visible.iter().position(|&it| it == gpu.bus_id);
        device(json!({"bus_id": gpu.bus_id.to_string(), "ordinal": ordinal}), &gpu.location)
    });
    let nics = machine.nics.iter().map(|nic| {
        let fields = json!({"bus_id": address(nic), "port": port(nic), "problem": nic.problem});
        device(fields, &nic.location)
    });
    report.json["topology"] = json!({
        "nodes": nodes.collect::<Value>(),
        "gpus": gpus.collect::<Value>(),
        "nics": nics.collect::<Value>(),
    });
    report.json["pes"] = rows.iter().enumerate().map(|(pe, row)| row_json(pe, row)).collect();
    Ok(())
}

fn address(nic: &Nic) -> Value {
    json!(nic.bus_id.map(|bus_id| bus_id.to_string()))
}

fn port(nic: &Nic) -> Value {
    json!(nic.port.is_some().then(|| nic.to_string()))
}

fn row_json(pe: usize, Row { share, nics }: &Row) -> Value {
    json!({
        "pe": pe,
        "gpu": share.gpu.map(|gpu| gpu.to_string()),
        "numa": node_number(share.node),
        "cores": *share.cpus,
        "nics": nics.iter().map(|(nic, _)| address(nic)).collect::<Value>(),
        "ports": nics.iter().map(|(nic, _)| port(nic)).collect::<Value>(),
        "distances": nics.iter().map(|(_, far)| far.to_string()).collect::<Value>(),
        "crosses_sockets": nics.iter().any(|(_, far)| matches!(far, Distance::AcrossSockets(_))),
    })
}
