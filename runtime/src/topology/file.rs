//! Topology files, in the XML that clouds publish for `NCCL_TOPO_FILE`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;

use roxmltree::{Document, Node as Element, ParsingOptions};

use super::machine::{Cpu, Node};
use super::{BusId, Cpus, Gpu, Location, Machine, Nic};
use crate::{Error, ErrorKind, Result};

const MAX_BYTES: u64 = 1 << 20;
const MAX_DEPTH: usize = 32;
/// Of `<cpu>` and `<pci>` together.
const MAX_ELEMENTS: usize = 2048;

/// A line of the file, and what is wrong there.
type Flaw = (u32, String);

/// What a file says.
#[derive(Debug, Default, PartialEq)]
pub(super) struct TopologyFile {
    pub machine: Machine,
    /// Every `<pci>`: switches too, and devices that it gives no class.
    pub locations: BTreeMap<BusId, Location>,
}

impl TopologyFile {
    pub fn read(path: &Path) -> Result<Self> {
        let refuse = |why: String| {
            Error::new(ErrorKind::Setting, format!("the topology file {}{why}", path.display()))
        };
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|cause| refuse(format!(" cannot be read: {cause}")).with_source(cause))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(refuse(format!(" is larger than {} MiB", MAX_BYTES >> 20)));
        }
        Self::parse(&bytes).map_err(|(line, why)| refuse(format!(", line {line}: {why}")))
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Flaw> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(&text, options).map_err(|error| {
            use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
            let line = match error {
                NoRootNode | UnclosedRootNode | UnexpectedEndOfStream => {
                    text.lines().count().max(1) as u32
                }
                _ => error.pos().row,
            };
            (line, format!("it is not well-formed XML: {error}"))
        })?;
        let system = document.root_element();
        if !system.has_tag_name("system") {
            let found = system.tag_name().name();
            return Err(flaw(system, format!("expected <system>, not <{found}>")));
        }
        let mut reader = Reader::default();
        reader.children(system, &Location::default(), 0)?;
        if reader.elements == 0 {
            return Err(flaw(system, "<system> holds no <cpu> and no <pci>".into()));
        }
        reader.file.machine.tidy();
        Ok(reader.file)
    }
}

fn flaw(element: Element<'_, '_>, why: String) -> Flaw {
    (element.document().text_pos_at(element.range().start).row, why)
}

/// An empty attribute counts as absent: NCCL writes one for what it could not read.
fn attribute<T>(
    element: Element<'_, '_>,
    name: &str,
    expected: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<Option<T>, Flaw> {
    let given = element.attribute_node(name).filter(|given| !given.value().trim().is_empty());
    let Some(given) = given else { return Ok(None) };
    parse(given.value().trim()).map(Some).ok_or_else(|| {
        let line = element.document().text_pos_at(given.range().start).row;
        (line, format!("{name}={:?} is not valid: expected {expected}", given.value()))
    })
}

fn missing(element: Element<'_, '_>, name: &str) -> Flaw {
    flaw(element, format!("<{}> has no {name}", element.tag_name().name()))
}

/// The base class and subclass, from `0x030200` or `0x0302`.
fn class(text: &str) -> Option<u32> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    let code = u32::from_str_radix(digits, 16).ok().filter(|&code| code < 1 << 24)?;
    Some(if digits.len() > 4 { code >> 8 } else { code })
}

#[derive(Default)]
struct Reader {
    file: TopologyFile,
    devices: BTreeSet<BusId>,
    elements: usize,
}

impl Reader {
    fn children(&mut self, of: Element<'_, '_>, at: &Location, depth: usize) -> Result<(), Flaw> {
        if depth > MAX_DEPTH {
            return Err(flaw(of, format!("elements are nested more than {MAX_DEPTH} deep")));
        }
        for element in of.children().filter(Element::is_element) {
            let inside = match element.tag_name().name() {
                "cpu" => self.cpu(element)?,
                "pci" => self.pci(element, at)?,
                _ => at.clone(),
            };
            if self.elements > MAX_ELEMENTS {
                let why = format!("there are more than {MAX_ELEMENTS} <cpu> and <pci> elements");
                return Err(flaw(element, why));
            }
            self.children(element, &inside, depth + 1)?;
        }
        Ok(())
    }

    /// Returns where its children lie, as does [`pci`](Self::pci).
    fn cpu(&mut self, element: Element<'_, '_>) -> Result<Location, Flaw> {
        self.elements += 1;
        let number =
            |text: &str| if text == "-1" { Some(None) } else { text.parse().ok().map(Some) };
        let node = attribute(element, "numaid", "a node's number, or -1", number)?
            .ok_or_else(|| missing(element, "numaid"))?;
        let mask = "a hexadecimal mask such as 00000000,00ffffff";
        let cpus = attribute(element, "affinity", mask, Cpus::from_mask)?.unwrap_or_default();
        let machine = &mut self.file.machine;
        machine.nodes.extend(node.map(|node| (node, Node::default())));
        for &number in cpus.iter() {
            let cpu =
                machine.cpus.entry(number).or_insert(Cpu { core: number, node, memory: None });
            cpu.node = cpu.node.or(node);
        }
        Ok(Location { node, ..Location::default() })
    }

    fn pci(&mut self, element: Element<'_, '_>, at: &Location) -> Result<Location, Flaw> {
        self.elements += 1;
        let address = "a PCI address such as 0000:3b:00.0";
        let bus_id: BusId = attribute(element, "busid", address, |text| text.parse().ok())?
            .ok_or_else(|| missing(element, "busid"))?;
        let class = attribute(element, "class", "a PCI class such as 0x030200", class)?;
        let child = |name| element.children().find(|child| child.has_tag_name(name));
        // Switches are often made up, and may repeat.
        if child("pci").is_none() && class != Some(0x0604) && !self.devices.insert(bus_id) {
            return Err(flaw(element, format!("the device {bus_id} is listed twice")));
        }
        self.file.locations.insert(bus_id, at.clone());

        let (machine, location) = (&mut self.file.machine, at.clone());
        if matches!(class, Some(0x0300 | 0x0302)) || child("gpu").is_some() {
            machine.gpus.push(Gpu { bus_id, location });
        } else if matches!(class, Some(0x0200 | 0x0207 | 0x0c06)) || child("nic").is_some() {
            let mut ports = Vec::new();
            for net in child("nic").iter().flat_map(Element::children) {
                let port = attribute(net, "port", "a port's number", |text| text.parse().ok())?;
                let name = net.attribute("name").filter(|_| net.has_tag_name("net"));
                ports.extend(name.map(|name| Some((name.to_owned(), port.unwrap_or(1)))));
            }
            if ports.is_empty() {
                ports.push(None);
            }
            let nic = Nic { bus_id: Some(bus_id), location, ..Nic::default() };
            machine.nics.extend(ports.into_iter().map(|port| Nic { port, ..nic.clone() }));
        }
        Ok(Location { bridges: [&at.bridges[..], &[bus_id]].concat(), ..at.clone() })
    }
}
