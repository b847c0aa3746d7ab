// Threads that wait for later threads of their block, in loops that call nothing. None needs lanes
// in lockstep, so under SYMHEAP_CPU_DEVICE there is nothing to warn of.
#pragma once

#include "common.cuh"

template <class Pointer>
__device__ unsigned await(Pointer flag) {
    while (*flag == 0) {}
    return *flag;
}
KERNEL(spin_in_a_template) {
    volatile unsigned* flag = SCRATCH;
    if (threadIdx.x == 63) *flag = 7;
    out[ME] = await(flag);
}

template <class T>
struct Watched {
    T* word;
    __device__ bool operator!() const { return *word == 0; }
};
KERNEL(spin_by_goto) {
    const Watched<volatile unsigned> flag{SCRATCH};
    if (threadIdx.x == 32) *flag.word = 1;
again:
    if (threadIdx.x == 0 && !flag) goto again;
    out[ME] += 1;
}

KERNEL(spin_that_counts) {
    volatile unsigned* flag = SCRATCH;
    unsigned long long looks = 1;
    if (threadIdx.x == 40) *flag = 1;
    for (; threadIdx.x < 3 && *flag == 0; ++looks) {}
    out[ME] = looks > 0;
}

KERNEL(spin_on_the_clock) {
    volatile unsigned* flag = SCRATCH;
    if (threadIdx.x == 40) *flag = 1;
    while (threadIdx.x == 0 && clock64() >= 0 && *flag == 0) {}
    out[ME] = threadIdx.x;
}

// From the last thread to the first.
KERNEL(relay) {
    __shared__ volatile unsigned holder;
    if (threadIdx.x == 0) holder = 63;
    __syncthreads();
    while (holder != threadIdx.x) {}
    out[ME] = atomicAdd(SCRATCH, 1);
    __threadfence();
    holder = threadIdx.x - 1;
}

KERNEL(ping_pong) {
    volatile unsigned* ball = SCRATCH;
    if (threadIdx.x % 32) return;
    for (unsigned turn = threadIdx.x / 32; turn < 100; turn += 2) {
        while (*ball != turn) {}
        *ball = turn + 1;
        out[ME] += turn;
    }
}
