// What compiled kernels and the CPU device's executor know of each other.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace symheap_cpu {

constexpr unsigned warp_lanes = 32;
constexpr unsigned max_threads = 1024;

struct Index {
    unsigned x, y, z;
};

// Where in the source a barrier is. With no file, threads may meet at it from anywhere.
struct Place {
    const char* file;
    unsigned line;
};

struct WarpExchange {
    uint64_t value;   // the source lane's
    unsigned ballot;  // the lanes whose value was not zero
    unsigned lanes;   // the lanes that took part
};

// The running block. `rank` is the calling thread's place in it, with x counting fastest.
// Each call may run the block's other threads before it returns.
class Block {
public:
    // Returns the number of true votes.
    virtual unsigned barrier(unsigned rank, bool vote, Place place) = 0;
    virtual WarpExchange exchange(unsigned rank, unsigned mask, uint64_t value,
                                  unsigned source) = 0;
    // The lanes of the caller's warp that reach the same call together.
    virtual unsigned converge(unsigned rank) = 0;
    // The caller found nothing to do. If `meant`, it is in a wait that is known to be one.
    virtual void poll(unsigned rank, bool meant) = 0;
    // The same, in a loop that only another thread of the block can end.
    virtual void spin(unsigned rank, Place place) = 0;
    // Follows such a loop, and runs no other thread.
    virtual void end_spin(unsigned rank) = 0;
    // Fails the kernel, and does not return.
    virtual void trap(unsigned rank, const char* reason) = 0;

    Index index, size, grid_size;
    unsigned following;    // blocks after this one in x that are this OS thread's too
    void* dynamic_shared;  // the same for every block that this OS thread runs
    uint64_t* grid_arrivals;  // a counter for a cooperative grid, which begins at 0; else null
    bool progressed;
    bool running;  // between blocks, the OS thread may run host code

protected:
    ~Block() = default;
};

// Runs threads in order from rank `first`, up to and including the first that calls `block`. From
// rank 0, if none does, it may go on to the following blocks, and updates `block` as it does.
using RunThreads = void (*)(Block* block, const char* arguments, unsigned first);

// Mirrored by `Record` in cpu-device/src/executor.rs.
struct KernelRecord {
    RunThreads run;
    const size_t* parameter_sizes;
    size_t parameter_count;
};

}  // namespace symheap_cpu
