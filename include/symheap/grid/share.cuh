// What a kernel knows of the launch across PEs that it is part of. The runtime includes the headers
// of this folder before the kernel's source; runtime/src/grid/abi.rs mirrors their layouts.
#pragma once

// Marks a function whose own loads and stores watch.h is not to check. In PTX its namespace says so.
#if !defined(SYMHEAP_GRID_WATCHED)
#define SYMHEAP_GRID_UNWATCHED __device__ inline
#elif defined(SYMHEAP_CPU_DEVICE)
#define SYMHEAP_GRID_UNWATCHED __attribute__((no_sanitize("kernel-address"))) inline
#else
#define SYMHEAP_GRID_UNWATCHED __device__ __noinline__ inline
#endif

namespace symheap_grid {

using Word = unsigned long long;

constexpr unsigned most_arrays = 64;

enum Use : Word { Read, Write, Add, SignedMin, SignedMax, UnsignedMin, UnsignedMax, NoUse };
enum Fault : Word { NoFault, WrongAtomic, FloatAtomic, UsedResult, StrayRead, StrayWrite, StrayAtomic };

// One direction of a footprint: in bytes for x. A tile of 0 is the whole axis.
struct Axis {
    Word size, tile, origin, halo;
};

struct Argument {
    Word begin, bytes, element;
    Use use;
    Word wraps;
    Axis axes[3];
};

struct Report {
    Fault fault;
    Word argument, offset, block[3];
};

// In pinned memory.
struct LaunchInfo {
    Report report;
    Word count;
    Argument arguments[most_arrays];
};

struct Share {
    unsigned first[3], grid[3];
    unsigned reported, count;
    Report* report;
    Argument arguments[most_arrays];
};

static __device__ Share share;

// Precedes each launch of a box of blocks, which begins at `first` in the whole `grid`.
__global__ void enter(LaunchInfo* launch_info, uint3 first, uint3 grid) {
    share.first[0] = first.x, share.first[1] = first.y, share.first[2] = first.z;
    share.grid[0] = grid.x, share.grid[1] = grid.y, share.grid[2] = grid.z;
    share.reported = launch_info->report.fault != NoFault;
    share.report = &launch_info->report;
    share.count = unsigned(launch_info->count);
    for (unsigned i = 0; i < share.count; ++i) share.arguments[i] = launch_info->arguments[i];
}

// Tells the host of the launch's first fault. The thread ends, since it may be in a spin.
__device__ inline void refuse(Fault fault, unsigned argument, Word offset, uint3 block) {
    if (atomicExch(&share.reported, 1u) == 0)
        *share.report = {fault, argument, offset, {block.x, block.y, block.z}};
#ifdef SYMHEAP_CPU_DEVICE
    __trap();
#else
    asm volatile("exit;");
#endif
}

}  // namespace symheap_grid
