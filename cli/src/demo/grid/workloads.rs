//! Each kernel's data and launches, described once for one PE and for all.

use symheap::{Footprint, LaunchConfig};

/// Also the names of the kernels, in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    Multiply,
    BlackScholes,
    Stencil,
    Histogram,
    Scatter,
}

pub const KERNELS: [&str; 5] = ["multiply", "black_scholes", "stencil", "histogram", "scatter"];

const THREADS: usize = 256;
const SCENARIOS: usize = 16;
const STENCIL_WIDTH: usize = 1024;
const STENCIL_STEPS: usize = 40;

/// The host sees every array as 32-bit words, whatever the kernel takes it for.
pub struct Data {
    pub name: &'static str,
    pub words: usize,
    /// The kernel stores single bytes in it.
    pub is_bytes: bool,
    /// Makes each word of an input from a random one. Other arrays start as zeros.
    input: Option<fn(u32) -> u32>,
}

#[derive(Clone, Copy)]
pub enum Access {
    Read,
    Write,
    Update,
    Sum,
}

pub enum Arg {
    Word(u32),
    /// An index into the workload's arrays.
    Array(usize, Access, Option<Footprint>),
}

pub struct Workload {
    pub kind: Kind,
    pub title: String,
    pub arrays: Vec<Data>,
    /// The indices of the arrays that hold the answer.
    pub results: Vec<usize>,
    pub config: LaunchConfig,
    pub launches: Vec<Vec<Arg>>,
}

fn input(name: &'static str, words: usize, from_random: fn(u32) -> u32) -> Data {
    Data { name, words, is_bytes: false, input: Some(from_random) }
}

fn zeros(name: &'static str, words: usize) -> Data {
    Data { name, words, is_bytes: false, input: None }
}

/// The bits of a float from `LOW` to `HIGH`.
fn between<const LOW: i32, const HIGH: i32>(random: u32) -> u32 {
    (LOW as f32 + (HIGH - LOW) as f32 * (random as f32 / u32::MAX as f32)).to_bits()
}

fn blocks(elements: usize, each: usize) -> u32 {
    elements.div_ceil(each) as u32
}

impl Workload {
    /// `scale` multiplies the size of the data.
    pub fn new(kind: Kind, scale: f64) -> Self {
        use {Access::*, Arg::*};
        let scaled = |size: usize| ((size as f64 * scale) as usize).max(1);
        let linear = |n: usize| LaunchConfig::new(blocks(n, THREADS), THREADS as u32);
        let whole = |index, access| Array(index, access, None);
        let (title, arrays, results, config, launches) = match kind {
            Kind::Multiply => {
                let n = scaled(768 * 768).isqrt();
                let factor = |name| input(name, n * n, between::<-1, 1>);
                (
                    format!("matrix multiplication, {n} x {n}"),
                    vec![factor("a"), factor("b"), zeros("c", n * n)],
                    vec![2],
                    LaunchConfig::shaped([blocks(n, 16), blocks(n, 16), 1], [16, 16, 1]),
                    vec![vec![whole(0, Read), whole(1, Read), whole(2, Write), Word(n as u32)]],
                )
            }
            Kind::BlackScholes => {
                let n = scaled(500_000);
                let own =
                    |index, access| Array(index, access, Some(Footprint::tiles([n], [THREADS])));
                let scenario = |number: usize| {
                    let volatility = 0.1 + 0.02 * number as f32;
                    let floats = [0.03, volatility, 1.0 / SCENARIOS as f32].map(f32::to_bits);
                    let arrays =
                        (0..5).map(|index| own(index, if index < 3 { Read } else { Update }));
                    arrays.chain(floats.map(Word)).chain([Word(n as u32)]).collect()
                };
                let terms = [
                    input("spot", n, between::<80, 120>),
                    input("strike", n, between::<80, 120>),
                    input("years", n, between::<1, 5>),
                ];
                (
                    format!("Black-Scholes, {n} options, {SCENARIOS} launches"),
                    terms.into_iter().chain([zeros("call", n), zeros("put", n)]).collect(),
                    vec![3, 4],
                    linear(n),
                    (0..SCENARIOS).map(scenario).collect(),
                )
            }
            Kind::Stencil => {
                let (width, height) = (STENCIL_WIDTH, scaled(1024));
                let tiles = Footprint::tiles([width, height], [128, 2]);
                let step = |step: usize| {
                    let now = Array(step % 2, Read, Some(tiles.halo([1, 1])));
                    let next = Array(1 - step % 2, Write, Some(tiles));
                    vec![now, next, Word(width as u32), Word(height as u32)]
                };
                let cells = width * height;
                (
                    format!("stencil, {width} x {height}, {STENCIL_STEPS} launches"),
                    vec![input("even", cells, between::<0, 100>), zeros("odd", cells)],
                    vec![STENCIL_STEPS % 2],
                    LaunchConfig::shaped([blocks(width, 128), blocks(height, 2), 1], [128, 2, 1]),
                    (0..STENCIL_STEPS).map(step).collect(),
                )
            }
            Kind::Histogram => {
                let n = 4 * scaled(1 << 20);
                (
                    format!("histogram, {n} bytes"),
                    vec![input("samples", n / 4, |random| random), zeros("counts", 256)],
                    vec![1],
                    LaunchConfig::new(blocks(n, 4 * THREADS).min(1024), THREADS as u32),
                    vec![vec![whole(0, Read), whole(1, Sum), Word(n as u32)]],
                )
            }
            Kind::Scatter => {
                let n = scaled(1 << 20);
                (
                    format!("scatter, {n} of {} bytes", 4 * n),
                    vec![
                        input("targets", n, |random| random),
                        Data { is_bytes: true, ..zeros("bytes", n) },
                    ],
                    vec![1],
                    linear(n),
                    vec![vec![whole(0, Read), whole(1, Write), Word(n as u32)]],
                )
            }
        };
        Self { kind, title, arrays, results, config, launches }
    }

    /// Each array's first contents, which are empty if it starts as zeros.
    pub fn inputs(&self) -> Vec<Vec<u32>> {
        let mut state = 0x2545_f491_4f6c_dd1d_u64;
        let mut random = move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 32) as u32
        };
        let fill = |data: &Data| match data.input {
            Some(word) => (0..data.words).map(|_| word(random())).collect(),
            None => Vec::new(),
        };
        let mut inputs: Vec<Vec<u32>> = self.arrays.iter().map(fill).collect();
        if self.kind == Kind::Scatter {
            // The start of a shuffle of all offsets, so that no two are the same.
            let targets = &mut inputs[0];
            let mut offsets: Vec<_> = (0..4 * targets.len() as u32).collect();
            for target in targets {
                *target = offsets.swap_remove(*target as usize % offsets.len());
            }
        }
        inputs
    }
}
