// What compiled kernels and the CPU device's executor know of each other.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <time.h>

namespace symheap_cpu {

constexpr unsigned warp_lanes = 32;
constexpr unsigned max_threads = 1024;

inline long long nanoseconds() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

struct Index {
    unsigned x, y, z;
};

// Where in the source a barrier is. With no file, it matches any other barrier.
struct SourceLocation {
    const char* file;
    unsigned line;
};

struct WarpExchange {
    uint64_t value;   // the source lane's
    unsigned ballot;  // the lanes whose value was not zero
    unsigned lanes;   // the lanes that took part
};

class Block;

// The executable or shared object that a kernel is in.
struct Code {
    const char *begin, *end;
    // Calls the block's `preempt`, and then puts back what other threads have overwritten.
    void (*preempt)(Block* block);
    // If the kernel's lanes are followed: where to put the function that each basic block calls.
    void (**step)();
};

// The running block. Most calls may run its other threads before they return.
class Block {
public:
    // Lets threads be preempted while they run `code`.
    virtual void admit(const Code& code) = 0;
    // Returns the number of true votes.
    virtual unsigned barrier(bool vote, SourceLocation location) = 0;
    virtual WarpExchange exchange(unsigned mask, uint64_t value, unsigned source) = 0;
    // Precedes a thread whose lane is followed. `frame` is the caller's frame pointer.
    virtual void begin_path(const void* frame) = 0;
    // The lanes of the caller's warp that come the same way to the function with this frame.
    virtual unsigned converge(const void* frame, SourceLocation location) = 0;
    // The caller found nothing to do. If `meant`, it is in a wait that is known to be one.
    virtual void poll(bool meant) = 0;
    virtual void preempt() = 0;
    // These fail the kernel, and do not return.
    virtual void trap(const char* reason) = 0;
    virtual void fail_assertion(const char* reason) = 0;

    Index index, size, grid_size;
    // The running thread's rank in the block, with x counting fastest, and the first that its
    // fiber must not run. A signal handler reads the one and lowers the other.
    volatile unsigned rank, limit;
    const Code* code;         // null until it is admitted
    void* dynamic_shared;     // the same for every block that this OS thread runs
    uint64_t* grid_arrivals;  // a counter for a cooperative grid, which begins at 0; else null
    bool progressed;
    bool running = false;  // between launches, the OS thread may run host code

protected:
    ~Block() = default;
};

// Runs threads in order from rank `first`, while they are below the block's limit.
using RunThreads = void (*)(Block* block, const char* arguments, unsigned first);

// Mirrored by `Record` in cpu-device/src/executor.rs.
struct KernelRecord {
    RunThreads run;
    const size_t* parameter_sizes;
    size_t parameter_count;
};

}  // namespace symheap_cpu
