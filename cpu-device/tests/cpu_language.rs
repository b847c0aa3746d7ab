//! The CUDA language on the CPU device.

mod cpu_support;

use cpu_support::{kernel, plain};
use symheap_cuda_device::{LaunchConfig, Result};

const KERNELS: &[&str] = &[
    "coordinates<0>",
    "coordinates<47>",
    "coordinates<1024>",
    "tree_sum",
    "reverse<unsigned>",
    "barrier_votes",
    "shuffles",
    "warp_votes",
    "atomics",
    "spin_lock",
    "relay",
    "intrinsics",
    "traps",
    "asserts",
    "divergent_barriers",
    "foreign_mask",
    "overflows",
    "leaps",
    "overruns",
    "preempted",
];
const TEXT: &str = include_str!("cpu_support/language.cu");

fn try_run(name: &str, config: LaunchConfig, words: usize) -> Result<Vec<u32>> {
    let device = plain();
    cpu_support::run(&*device, &kernel(&*device, TEXT, KERNELS, name), config, words)
}

fn run(name: &str, blocks: u32, threads: u32, words: usize) -> Vec<u32> {
    try_run(name, LaunchConfig::new(blocks, threads), words).unwrap()
}

fn assert_fails(name: &str, blocks: u32, threads: u32, words: &str) {
    let error = try_run(name, LaunchConfig::new(blocks, threads), 1).unwrap_err().to_string();
    assert!(error.contains(name) && error.contains(words), "{error}");
}

#[test]
fn each_thread_of_a_3d_grid_runs_once() {
    let points = |[x, y, z]: [u32; 3]| {
        (0..x * y * z).map(move |i| ((i / x / y) << 8) | ((i / x % y) << 4) | (i % x))
    };
    let (grid, block) = ([11, 13, 9], [5, 7, 3]);
    let expected: Vec<u32> = points(grid)
        .flat_map(|outer| points(block).map(move |inner| (1 << 24) | (outer << 12) | inner))
        .collect();
    for name in &KERNELS[..3] {
        let found = try_run(name, LaunchConfig::shaped(grid, block), expected.len()).unwrap();
        assert!(found == expected, "{name}");
    }
}

#[test]
fn blocks_reduce_in_shared_memory() {
    let expected: Vec<u32> = (0..100).map(|block| (block * 256..(block + 1) * 256).sum()).collect();
    assert_eq!(run("tree_sum", 100, 256, 100), expected);
}

#[test]
fn dynamic_shared_arrays_name_one_memory_in_each_block() {
    let config = LaunchConfig::new(20, 1024).shared_bytes(4096);
    let expected: Vec<u32> = (0..20 * 1024).map(|i| i / 1024 * 1000 + 1023 - i % 1024).collect();
    assert!(try_run("reverse<unsigned>", config, expected.len()).unwrap() == expected);
}

#[test]
fn barriers_count_the_votes_of_live_threads() {
    for (thread, found) in run("barrier_votes", 1, 100, 500).chunks(5).enumerate() {
        assert_eq!(found, if thread % 10 == 9 { [0; 5] } else { [45, 1, 0, 1, 0] });
    }
}

#[test]
fn shuffles_read_the_right_lanes() {
    for (me, found) in (0..).zip(run("shuffles", 1, 96, 96 * 8).chunks(8)) {
        let up = if me % 16 >= 3 { me - 3 } else { me };
        let down = if me % 8 + 5 < 8 { me + 5 } else { me };
        let (warp, eighth) = (me & !31, me & !7);
        let expected = [warp + 3, eighth + 1, up, down, me ^ 17, me & !8, (me ^ 1) * 2 + 1, me ^ 2];
        assert_eq!(found, expected, "thread {me}");
    }
}

#[test]
fn votes_cover_full_partial_and_split_warps() {
    for (thread, found) in (0..).zip(run("warp_votes", 1, 76, 76 * 8).chunks(8)) {
        let (lane, lanes) = (thread % 32, if thread < 64 { 32 } else { 12 });
        let live = u32::MAX >> (32 - lanes);
        let expected = [
            live,
            live & 0x4924_9249,
            if lanes == 32 { 2 } else { 1 },
            live & (0x5555_5555 << (lane % 2)),
            if lane % 4 == 1 { live & 0x2222_2222 } else { 0 },
            0xf << (lane & !3),
            (0..lanes).sum(),
            if lane < 5 { 0x1f } else { 0 },
        ];
        assert_eq!(found, expected, "thread {thread}");
    }
}

#[test]
fn atomics_lose_nothing() {
    let n = 200 * 250;
    let found = run("atomics", 200, 250, 16);
    let sum: u32 = (0..n).sum();
    let squares = (0..n).fold(0, |all, me| all ^ (me * me));
    let (minus, half) = (u32::wrapping_neg, (n as f32 / 2.0).to_bits());
    let expected =
        [sum, minus(2 * n), n - 1, minus(n - 1), 0x7fff_ffff, squares, n % 7, 7 - n % 7, half];
    assert_eq!(found[..9], expected);
    assert_eq!([found[9] + found[10], found[11], found[12]], [sum, 1, 1]);
    let wide: u64 = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&found[14..]));
    assert_eq!(wide, u64::from(n) << 31);
}

#[test]
fn a_spin_lock_works_within_and_between_blocks() {
    assert_eq!(run("spin_lock", 6, 70, 2), [0, 420]);
}

#[test]
fn a_spinning_thread_lets_later_threads_run() {
    assert_eq!(run("relay", 1, 40, 42)[..40], (1..=40).rev().collect::<Vec<u32>>());
}

#[test]
fn intrinsics_give_cudas_results() {
    let expected = [10, 41, 95, 0x1234_5678_u32.reverse_bits(), 7, 10, 1.5_f32.to_bits(), 10, 1];
    assert_eq!(run("intrinsics", 1, 1, 9), expected);
}

#[test]
fn a_trap_ends_the_whole_grid() {
    assert_fails("traps", 1000, 64, "thread (37, 0, 0) of block (1, 0, 0) called __trap()");
}

#[test]
#[cfg(target_env = "gnu")]
fn a_failed_assert_fails_the_kernel() {
    assert_fails("asserts", 1, 1, "assert(out[0] == 1) at test.cu:");
}

#[test]
fn a_barrier_that_cannot_complete_is_an_error() {
    assert_fails("divergent_barriers", 1, 64, "__syncthreads() at test.cu:148 and 31 in warp");
}

#[test]
fn a_mask_must_hold_its_caller() {
    assert_fails("foreign_mask", 1, 2, "a mask without its lane");
}

#[test]
fn a_stack_overflow_is_reported() {
    assert_fails("overflows", 1, 32, "thread (9, 0, 0) of block (0, 0, 0) overflowed its stack");
    assert_fails("leaps", 1, 32, "overflowed its stack");
}

#[test]
fn dynamic_shared_memory_ends_where_the_launch_says() {
    let device = plain();
    let kernel = kernel(&*device, TEXT, KERNELS, "overruns");
    // The last word that is written is number 1,024.
    for (bytes, fits) in [(4100, true), (4096, false), (4099, false), (0, false), (4100, true)] {
        let ran =
            cpu_support::run(&*device, &kernel, LaunchConfig::new(3, 513).shared_bytes(bytes), 1);
        let words = format!("outside the launch's {bytes} bytes");
        assert!(
            ran.map_or_else(|error| !fits && error.to_string().contains(&words), |_| fits),
            "{bytes}"
        );
    }
}

#[test]
fn each_thread_runs_once_though_some_are_preempted() {
    let found = try_run("preempted", LaunchConfig::shaped([1; 3], [7, 9, 11]), 694).unwrap();
    assert!(found[1..].iter().copied().eq(1..=693));
}
