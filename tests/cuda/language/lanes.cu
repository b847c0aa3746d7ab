// Which lanes are active together. A warp meets again after each branch and loop.
#include <cooperative_groups.h>

#include "common.cuh"

__device__ unsigned active() { return __activemask(); }

KERNEL(one_helper_in_two_branches) {
    if (threadIdx.x % 2) out[ME] = active() & 0xffff;
    else out[ME] = active() >> 16;
}

// A compiler that threads jumps gives each half its own copy of the call.
KERNEL(between_like_branches) {
    const bool is_low = threadIdx.x % 32 < 9;
    if (is_low) SCRATCH[threadIdx.x] = 1;
    out[ME] = __activemask();
    if (is_low) SCRATCH[threadIdx.x + 64] = 2;
}

KERNEL(after_an_inner_call) {
    if (threadIdx.x % 4 == 0) SCRATCH[threadIdx.x] = active();
    out[ME] = active() - SCRATCH[threadIdx.x];
}

KERNEL(after_uneven_loops) {
    for (unsigned i = 0; i < threadIdx.x % 5; ++i) atomicAdd(SCRATCH + i, 1);
    out[ME] = __activemask();
}

KERNEL(after_some_return) {
    if (threadIdx.x % 32 >= 20) return;
    out[ME] = __activemask();
}

__device__ unsigned take_ticket(unsigned* counter) {
    const auto group = cooperative_groups::coalesced_threads();
    unsigned first = 0;
    if (group.thread_rank() == 0) first = atomicAdd(counter, group.size());
    return group.shfl(first, 0) + group.thread_rank();
}

KERNEL(tickets_in_branches) {
    if (threadIdx.x % 4) take_ticket(SCRATCH);
    else take_ticket(SCRATCH + 1);
    __syncthreads();
    out[ME] = SCRATCH[threadIdx.x % 2];
}

// Lanes come to one call in different turns of the loops.
KERNEL(tickets_in_turns) {
    for (unsigned row = 0; row < 2; ++row) {
        for (unsigned column = 0; column < 3; ++column) {
            if (threadIdx.x % 8 != 3 * row + column) continue;
            take_ticket(SCRATCH + 3 * row + column);
        }
    }
    __syncthreads();
    out[ME] = SCRATCH[threadIdx.x % 8];
}

KERNEL(leaving_one_by_one) {
    for (unsigned i = 0; i <= threadIdx.x % 4; ++i) out[ME] += __popc(__activemask());
}

KERNEL(after_long_work) {
    volatile unsigned sum = 0;
    for (unsigned i = 0; i < 3000; ++i) sum = sum + 1;
    out[ME] = __activemask() - sum;
}

// The first lane waits for the others, which must not wait for it.
KERNEL(beside_a_spin) {
    volatile unsigned* flag = SCRATCH + threadIdx.x / 32;
    if (threadIdx.x % 32 == 0) {
        while (*flag == 0) {}
    } else {
        *flag = out[ME] = __activemask();
    }
}
