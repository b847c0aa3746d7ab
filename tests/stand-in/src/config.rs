//! The machine that the stand-in pretends to be, from `STAND_IN_*` variables.

use std::collections::HashMap;
use std::str::FromStr;
use std::sync::LazyLock;
use std::time::Duration;

pub const MEMORY: usize = 1 << 30;
pub const GRANULARITY: usize = 2 << 20;

/// Values of `CUdevice_attribute`.
pub mod attribute {
    pub const MULTIPROCESSORS: i32 = 16;
    pub const MAJOR: i32 = 75;
    pub const MINOR: i32 = 76;
    pub const COHERENT_LINK: i32 = 86;
    pub const SHARED_MEMORY_OPT_IN: i32 = 97;
    pub const FLUSH_IN_WAITS: i32 = 98;
    pub const VMM: i32 = 102;
    pub const DESCRIPTOR_HANDLES: i32 = 103;
    pub const RDMA_WITH_VMM: i32 = 110;
    pub const WRITES_ORDERING: i32 = 118;
    pub const WIDE_MEMORY_OPERATIONS: i32 = 122;
    pub const DMA_BUF: i32 = 124;
}

/// What one GPU can do in another's memory.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Peers {
    None,
    Access,
    Atomics,
}

pub struct Config {
    pub version: i32,
    /// Those that CUDA shows, which are the machine's from `first_gpu` on.
    pub gpus: i32,
    pub first_gpu: i32,
    pub machine_gpus: i32,
    /// The hidden GPUs cannot be opened at all.
    pub is_confined: bool,
    pub peers: Peers,
    /// In each context.
    pub hardware_queues: usize,
    pub attributes: HashMap<i32, i32>,
    /// How long a synchronising call waits before it is called a deadlock.
    pub patience: Duration,
}

pub static CONFIG: LazyLock<Config> = LazyLock::new(|| {
    use attribute::*;
    let mut attributes = HashMap::from([
        (MULTIPROCESSORS, 8),
        (MAJOR, 9),
        (MINOR, 0),
        (COHERENT_LINK, 0),
        (SHARED_MEMORY_OPT_IN, 99 << 10),
        (FLUSH_IN_WAITS, 0),
        (VMM, 1),
        (DESCRIPTOR_HANDLES, 1),
        (RDMA_WITH_VMM, 1),
        (WRITES_ORDERING, 0),
        (WIDE_MEMORY_OPERATIONS, 1),
        (DMA_BUF, 1),
    ]);
    for pair in variable("STAND_IN_ATTRIBUTES", String::new()).split_terminator(',') {
        let (key, value) = pair.split_once('=').expect("STAND_IN_ATTRIBUTES is NUMBER=VALUE,…");
        attributes.insert(parse(key), parse(value));
    }
    let machine_gpus = variable("STAND_IN_GPUS", 2);
    let own_gpu = || variable("SYMHEAP_RANK", 0) % machine_gpus;
    let (gpus, first_gpu, is_confined) =
        match variable("STAND_IN_VISIBLE", String::from("all")).as_str() {
            "all" => (machine_gpus, 0, false),
            "own" => (1, own_gpu(), false),
            "confined" => (1, own_gpu(), true),
            other => panic!("STAND_IN_VISIBLE is all, own or confined, not {other}"),
        };
    Config {
        version: variable("STAND_IN_VERSION", 13_000),
        gpus,
        first_gpu,
        machine_gpus,
        is_confined,
        peers: match variable("STAND_IN_PEERS", String::from("atomics")).as_str() {
            "none" => Peers::None,
            "access" => Peers::Access,
            "atomics" => Peers::Atomics,
            other => panic!("STAND_IN_PEERS is none, access or atomics, not {other}"),
        },
        hardware_queues: variable("CUDA_DEVICE_MAX_CONNECTIONS", 8),
        attributes,
        patience: Duration::from_secs_f64(variable("STAND_IN_PATIENCE", 60.0)),
    }
});

impl Config {
    pub fn has(&self, attribute: i32) -> bool {
        self.attributes[&attribute] != 0
    }
}

pub fn variable<T: FromStr>(name: &str, default: T) -> T {
    std::env::var(name).map_or(default, |text| parse(&text))
}

pub fn parse<T: FromStr>(text: &str) -> T {
    text.parse().unwrap_or_else(|_| panic!("a STAND_IN variable has the bad value {text:?}"))
}
