//! The special registers, such as `%tid`.

use std::sync::LazyLock;
use std::time::{Instant, UNIX_EPOCH};

use super::block::BlockState;
use crate::ptx::link::{Definition, RESERVED_SHARED};

/// Gives a register's value for a thread of the block, along an axis if the register has three.
pub type Special = fn(&BlockState, u32, usize) -> u64;

pub fn special_register(name: &str) -> Option<Special> {
    Some(match name.strip_prefix('%')? {
        "tid" => |block, thread, axis| block.thread_indices[thread as usize][axis].into(),
        "ntid" => |block, _, axis| block.config.block[axis].into(),
        // Every block is a cluster of its own.
        "ctaid" | "clusterid" => |block, _, axis| block.index[axis].into(),
        "nctaid" | "nclusterid" => |block, _, axis| block.config.grid[axis].into(),
        "cluster_ctaid" | "cluster_ctarank" => |_, _, _| 0,
        "cluster_nctaid" | "cluster_nctarank" => |_, _, _| 1,
        "laneid" => |_, thread, _| (thread % 32).into(),
        "warpid" => |_, thread, _| (thread / 32).into(),
        "nwarpid" => |_, _, _| 64,
        "smid" => |block, _, _| block.number % u64::from(block.multiprocessors),
        "nsmid" => |block, _, _| block.multiprocessors.into(),
        "gridid" => |block, _, _| block.launch_number,
        "lanemask_eq" => |_, thread, _| 1 << (thread % 32),
        "lanemask_lt" => |_, thread, _| (1 << (thread % 32)) - 1,
        "lanemask_le" => |_, thread, _| (2 << (thread % 32)) - 1,
        "lanemask_ge" => |_, thread, _| !0 << (thread % 32),
        "lanemask_gt" => |_, thread, _| !1 << (thread % 32),
        "clock" | "clock64" => |_, _, _| cycles(),
        "clock_hi" => |_, _, _| cycles() >> 32,
        "globaltimer" | "globaltimer_lo" => |_, _, _| nanoseconds(),
        "globaltimer_hi" => |_, _, _| nanoseconds() >> 32,
        "dynamic_smem_size" => |block, _, _| block.config.shared_bytes.into(),
        "total_smem_size" | "aggr_smem_size" => {
            |block, _, _| block.static_shared_bytes + u64::from(block.config.shared_bytes)
        }
        "reserved_smem_offset_1" => |_, _, _| Definition::Shared(RESERVED_SHARED).address(),
        "current_graph_exec" => |_, _, _| 0,
        // Cooperative groups find a grid's barrier through these, and trap if they are zero.
        "envreg1" => |block, _, _| block.grid_workspace >> 32,
        "envreg2" => |block, _, _| block.grid_workspace,
        other if other.strip_prefix("envreg").is_some_and(|it| it.parse::<u8>().is_ok()) => {
            |_, _, _| 0
        }
        _ => return None,
    })
}

/// The clock runs at 1 GHz.
fn cycles() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

fn nanoseconds() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64
}
