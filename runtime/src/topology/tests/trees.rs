//! Reading made-up trees of `/sys`, `/proc` and `/dev`.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use super::*;
use crate::topology::sysfs::Root;
use crate::topology::{RdmaPort, Survey, names};

struct Tree(tempfile::TempDir);

impl Tree {
    /// Each node has two cores of two threads, and each socket two nodes.
    fn new(nodes: usize) -> Self {
        let tree = Self(tempfile::tempdir().unwrap());
        let system =
            |file: String, text: String| tree.write(&format!("sys/devices/system/{file}"), &text);
        system("cpu/online".into(), format!("0-{},8-{}", 2 * nodes - 1, 2 * nodes + 7));
        system("node/online".into(), format!("0-{}", nodes - 1));
        for node in 0..nodes {
            let (a, b) = (2 * node, 2 * node + 1);
            system(format!("node/node{node}/cpulist"), format!("{a}-{b},{}-{}", a + 8, b + 8));
            let costs: Vec<_> =
                (0..nodes).map(|to| (10 + 6 * node.abs_diff(to)).to_string()).collect();
            system(format!("node/node{node}/distance"), costs.join(" "));
            for cpu in [a, b, a + 8, b + 8] {
                let file = |name| format!("cpu/cpu{cpu}/topology/{name}");
                system(file("thread_siblings_list"), format!("{},{}", cpu % 8, cpu % 8 + 8));
                system(file("physical_package_id"), (node / 2).to_string());
            }
        }
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), format!("{text}\n")).unwrap();
    }

    /// `buses` are those of the root, the bridges and the device.
    fn device(&self, node: i32, buses: &[u8]) -> PathBuf {
        let chain: Vec<_> = buses[1..].iter().map(|&bus| id(bus).to_string()).collect();
        let folder = format!("sys/devices/pci0000:{:02x}/{}", buses[0], chain.join("/"));
        self.write(&format!("{folder}/numa_node"), &node.to_string());
        let link = format!("sys/bus/pci/devices/{}", chain.last().unwrap());
        symlink(self.path(&folder), self.path(&link)).unwrap();
        self.path(&folder)
    }

    fn gpu(&self, node: i32, buses: &[u8]) {
        let bus = *buses.last().unwrap();
        let link = self.path(&format!("sys/bus/pci/drivers/nvidia/{}", id(bus)));
        symlink(self.device(node, buses), link).unwrap();
        let facts =
            format!("Model: \t\t Made up\nGPU UUID: \t GPU-{bus:02x}ab\nDevice Minor: \t {bus}");
        self.write(&format!("proc/driver/nvidia/gpus/{}/information", id(bus)), &facts);
        self.write(&format!("dev/nvidia{bus}"), "");
    }

    fn nic(&self, name: &str, node: i32, buses: &[u8]) {
        let link = self.path(&format!("sys/class/infiniband/{name}/device"));
        symlink(self.device(node, buses), link).unwrap();
    }

    fn root(&self) -> Root {
        Root(self.0.path().into())
    }

    fn machine(&self, nics: &[&str], file: Option<&str>) -> Machine {
        let port = |name: &&str| RdmaPort {
            device: name.to_string(),
            number: 1,
            roce: false,
            problem: None,
        };
        let file = file.map(|text| TopologyFile::parse(text.as_bytes()).unwrap());
        let mut survey = Survey::under(self.root(), file);
        survey.set_nics(&nics.iter().map(port).collect::<Vec<_>>());
        survey.machine
    }

    fn plan(&self, pes: usize, nics: &[&str], file: Option<&str>) -> Vec<String> {
        spelled(&plan(&self.machine(nics, file), pes, &Settings::default()))
    }
}

#[test]
fn nearness_goes_by_switch_host_bridge_node_socket_and_cost() {
    let tree = Tree::new(4);
    tree.gpu(0, &[0, 0x10, 0x11, 0x12, 0x13, 0x14]);
    // The farthest has the lowest address.
    tree.nic("inner", 0, &[0, 0x10, 0x11, 0x12, 0x18, 0xf8]);
    tree.nic("outer", 0, &[0, 0x10, 0x11, 0x19, 0xf7]);
    tree.nic("bridge", 0, &[0, 0x20, 0xf6]);
    tree.nic("node", 0, &[0x30, 0x31, 0xf5]);
    tree.nic("unknown", -1, &[0x40, 0xf4]);
    tree.nic("socket", 1, &[0x50, 0xf3]);
    tree.nic("far", 2, &[0x60, 0xf2]);
    tree.nic("farther", 3, &[0x70, 0xf1]);
    let (names, distances): (Vec<_>, Vec<_>) = [
        ("inner", "same switch"),
        ("outer", "same switch"),
        ("bridge", "same host bridge"),
        ("node", "same NUMA node"),
        ("unknown", "unknown distance"),
        ("socket", "same socket"),
        ("far", "crosses sockets"),
        ("farther", "crosses sockets"),
    ]
    .into_iter()
    .unzip();
    for (at, (name, distance)) in names.iter().zip(distances).enumerate() {
        let expected = format!("cores 0-1,8-9 of NUMA node 0, GPU 14, NIC {name}:1 ({distance})");
        assert_eq!(tree.plan(1, &names[at..], None), [expected]);
    }
}

#[test]
fn pes_get_whole_cores_and_soft_roce_lies_where_its_interface_does() {
    let tree = Tree::new(2);
    let virtio = tree.device(1, &[0x80, 0x81]).join("virtio2");
    fs::create_dir(&virtio).unwrap();
    symlink(virtio, tree.path("sys/class/net/eth0/device")).unwrap();
    tree.write("sys/class/infiniband/rxe0/parent", "eth0");
    assert_eq!(
        tree.plan(3, &["rxe0"], None),
        [
            "cores 0,8 of NUMA node 0, NIC rxe0:1 (same socket)",
            "cores 1,9 of NUMA node 0, NIC rxe0:1 (same socket)",
            "cores 2-3,10-11 of NUMA node 1, NIC rxe0:1 (same NUMA node)",
        ]
    );
}

#[test]
fn a_node_of_minus_one_and_an_empty_tree_are_ordinary() {
    let tree = Tree::new(1);
    tree.gpu(-1, &[0, 1]);
    tree.nic("mlx5_0", -1, &[2, 3]);
    let expected = "cores 0-1,8-9 of NUMA node 0, GPU 01, NIC mlx5_0:1 (same NUMA node)";
    assert_eq!(tree.plan(1, &["mlx5_0"], None), [expected]);

    let rows = Tree(tempfile::tempdir().unwrap()).plan(2, &["mlx5_0"], None);
    assert!(rows.iter().all(|row| row.ends_with("NIC mlx5_0:1 (unknown distance)")), "{rows:?}");
}

#[test]
fn a_file_shows_the_tree_that_a_virtual_machine_hides() {
    let tree = Tree::new(1);
    tree.gpu(-1, &[0, 0x10]);
    tree.gpu(-1, &[0, 0x02, 0x11]);
    tree.nic("a", -1, &[0, 0x20]);
    tree.nic("b", -1, &[0, 0x21]);
    // It leaves out the second GPU but not its switch, and has a NIC that the machine lacks.
    let file =
        system(&[&[switch(2, &[nic(0x20)])], &[switch(1, &[gpu(0x10), nic(0x21), nic(0x22)])]]);
    assert_eq!(
        tree.plan(2, &["a", "b"], Some(&file)),
        [
            "cores 8-9 of NUMA node 1, GPU 10, NIC b:1 (same switch)",
            "cores 0-1 of NUMA node 0, GPU 11, NIC a:1 (same switch)",
        ]
    );
}

#[test]
fn visible_gpus_are_found_without_cuda() {
    let tree = Tree::new(1);
    [0x10, 0x11, 0x12, 0x20].into_iter().for_each(|bus| tree.gpu(0, &[0, bus]));
    fs::remove_file(tree.path("dev/nvidia17")).unwrap();
    assert_eq!(tree.machine(&[], None).gpus.len(), 4);
    for (list, buses) in [
        (None, &[0x10, 0x12, 0x20][..]),
        (Some("2,1"), &[0x20, 0x12]),
        (Some("0,-1,1"), &[0x10]),
        (Some("GPU-20AB,GPU-12,GPU-1,0"), &[0x20, 0x12]),
        (Some(""), &[]),
    ] {
        let expected: Vec<_> = buses.iter().map(|&bus| id(bus)).collect();
        assert_eq!(names::visible(&tree.root().open_gpus(), list), expected, "{list:?}");
    }
}
